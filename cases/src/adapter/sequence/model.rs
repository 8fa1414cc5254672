//! A [`Model`] of the contract's rules for finding Core. It shares no logic with any adapter.
//!
//! The contract leaves some choices open, such as whether a route is still remembered after
//! `PI_OFFLINE` changes. So the model keeps every state that a right adapter could be in.

use std::collections::BTreeSet;

use super::event::{CoreId, Install, Layout, Override};
use crate::adapter::ErrorCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    Core(CoreId),
    Local,
    Acquired,
}

/// A route that an adapter remembers, with the two variables under which it was found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Remembered {
    route: Route,
    explicit: Override,
    path: Vec<CoreId>,
}

/// A fault during the search for Core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchFault {
    FirstProbe,
    Npm,
}

/// All that a right adapter may do about the route of one call.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Resolution {
    pub(super) routes: BTreeSet<Route>,
    pub(super) errors: Vec<ErrorCode>,
    pub(super) may_search: bool,
    pub(super) may_remember: bool,
}

#[derive(Clone)]
pub(super) struct Model {
    pub(super) layout: Layout,
    /// What the adapter may be remembering. `None` is an adapter that remembers nothing.
    memories: BTreeSet<Option<Remembered>>,
}

impl Model {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, memories: [None].into() }
    }

    /// From now on the adapter may also have forgotten its route.
    pub(super) fn may_forget(&mut self) {
        self.memories.insert(None);
    }

    /// From now on the adapter must have forgotten `route`.
    pub(super) fn must_forget(&mut self, route: Route) {
        self.memories.retain(|memory| memory.as_ref().is_none_or(|it| it.route != route));
        self.may_forget();
    }

    /// What a call could resolve to now, without making the call.
    pub(super) fn peek(&self) -> Resolution {
        self.clone().resolve(None)
    }

    /// What a call may resolve to. The model then holds what the adapter may remember after it.
    pub(super) fn resolve(&mut self, fault: Option<SearchFault>) -> Resolution {
        let Layout { explicit, path, .. } = self.layout.clone();
        let mut resolution = Resolution::default();
        for memory in std::mem::take(&mut self.memories) {
            let current = memory.as_ref().filter(|it| it.explicit == explicit && it.path == path);
            let mut outcomes = Vec::new();
            match current.map(|it| it.route) {
                Some(route) if self.install(route) != Install::Absent => {
                    resolution.may_remember = true;
                    outcomes.push(Ok(route));
                }
                lost => {
                    resolution.may_search = true;
                    outcomes.push(self.search(fault, true));
                    // If npm fails, an adapter may run it again and succeed within the same call.
                    outcomes
                        .extend((fault == Some(SearchFault::Npm)).then(|| self.search(None, true)));
                    // A route on PATH that has gone may give way to the next without a new search.
                    outcomes.extend(lost.map(|_| self.search(fault, false)));
                }
            }
            for outcome in outcomes {
                match outcome {
                    Ok(route) => {
                        resolution.routes.insert(route);
                        self.memories.insert(Some(Remembered {
                            route,
                            explicit,
                            path: path.clone(),
                        }));
                    }
                    Err(code) => {
                        resolution
                            .errors
                            .extend((!resolution.errors.contains(&code)).then_some(code));
                        self.memories.extend([memory.clone(), None]);
                    }
                }
            }
        }
        resolution
    }

    /// The contract's order of routes.
    fn search(&self, fault: Option<SearchFault>, tries_path: bool) -> Result<Route, ErrorCode> {
        let mut next_probe_fails = fault == Some(SearchFault::FirstProbe);
        let mut passes_probe = |route| {
            !std::mem::take(&mut next_probe_fails) && self.install(route) == Install::Compatible
        };
        let Layout { cores, local, is_offline, explicit, path, .. } = &self.layout;
        match *explicit {
            Override::Relative => return Err(ErrorCode::InvalidExecutableOverride),
            Override::Core(core) if cores[core] == Install::Absent => {
                return Err(ErrorCode::MissingExecutable);
            }
            Override::Core(core) if passes_probe(Route::Core(core)) => {
                return Ok(Route::Core(core));
            }
            Override::Core(_) => return Err(ErrorCode::ManagedContractInvalid),
            Override::Unset => {}
        }
        let first_hit = path.iter().find(|core| tries_path && cores[**core] != Install::Absent);
        let launcher = (*local != Install::Absent).then_some(Route::Local);
        let mut installed = first_hit.map(|core| Route::Core(*core)).into_iter().chain(launcher);
        match installed.find(|route| passes_probe(*route)) {
            Some(route) => Ok(route),
            None if *is_offline => Err(ErrorCode::RuntimeUnavailable),
            None if fault == Some(SearchFault::Npm) => Err(ErrorCode::RuntimeAcquisitionFailed),
            None if passes_probe(Route::Acquired) => Ok(Route::Acquired),
            None => Err(ErrorCode::RuntimeUnavailable),
        }
    }

    fn install(&self, route: Route) -> Install {
        match route {
            Route::Core(core) => self.layout.cores[core],
            Route::Local => self.layout.local,
            Route::Acquired => Install::Compatible,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(path: &[CoreId]) -> Model {
        Model::new(Layout {
            cores: [Install::Compatible, Install::Compatible, Install::Incompatible],
            local: Install::Compatible,
            has_npm: false,
            is_offline: true,
            explicit: Override::Unset,
            path: path.to_vec(),
            folder: None,
        })
    }

    #[test]
    fn a_route_is_searched_for_once_and_again_after_path_changes() {
        let mut model = model(&[0, 1]);
        assert!(!model.resolve(None).may_remember);
        assert!(!model.resolve(None).may_search);
        model.layout.path = vec![1];
        let resolution = model.resolve(None);
        assert_eq!((resolution.routes, resolution.may_remember), ([Route::Core(1)].into(), false));
    }

    #[test]
    fn an_incompatible_first_hit_gives_way_to_the_next_route_and_not_the_next_entry() {
        assert_eq!(model(&[2, 0]).peek().routes, [Route::Local].into());
    }

    #[test]
    fn after_a_removal_both_a_new_search_and_the_next_route_are_right() {
        let mut model = model(&[0, 1]);
        model.resolve(None);
        model.layout.cores[0] = Install::Absent;
        assert_eq!(model.peek().routes, [Route::Core(1), Route::Local].into());
    }

    #[test]
    fn an_override_that_fails_its_probe_never_falls_back() {
        let mut model = model(&[0]);
        model.layout.explicit = Override::Core(1);
        let resolution = model.resolve(Some(SearchFault::FirstProbe));
        assert_eq!(resolution.errors, [ErrorCode::ManagedContractInvalid]);
        assert!(resolution.routes.is_empty());
    }
}
