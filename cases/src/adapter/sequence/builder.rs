//! The [`Builder`] writes a sequence's events as the steps of a case, and asks the model what each
//! call may give.

use career_matrix::Operation;
use fake_career::{Action, Bytes, Faults, ScriptedOutput};

use super::{
    event::{CoreId, Event, Install, Layout, Override},
    model::{Model, Route, SearchFault},
    request::{Behaviour, Request, incompatible},
};
use crate::{
    Level,
    adapter::{
        AdapterCase, CallSpec, CoreSpec, Count, DiskChange, EnvRule, ErrorCode, ErrorCodes,
        Expectations, LauncherSpec, NpmRule, OptionalText, SideCall, StageSpec, Step,
    },
};

const CORES: [&str; 3] = ["first", "second", "third"];
const SHORT_TIMEOUT_MS: u64 = 100;
/// Variables that a hardened adapter keeps from every child.
const WITHHELD: [&str; 2] = ["OPENAI_API_KEY", "NODE_OPTIONS"];

pub(super) fn build(layout: &Layout, events: &[Event], level: Level) -> AdapterCase {
    let model = Model::new(layout.clone());
    let mut builder = Builder { model, level, steps: Vec::new(), calls: 0, held: None };
    let stage = builder.stage();
    events.iter().for_each(|event| builder.event(event));
    builder.release();

    let last = builder.with_expectations(SideCall::default(), None, None);
    let expect = Expectations {
        error: last.error,
        result: last.result,
        npm: vec![
            NpmRule::ExactPackage,
            NpmRule::IncludesOptional,
            NpmRule::IgnoresScripts,
            NpmRule::PinnedShell,
            NpmRule::NoDecoy,
        ],
        faults_optional: true,
        ..Expectations::default()
    };
    let (before, call) = (builder.steps, CallSpec::default());
    let mut case =
        AdapterCase { stage, before, call, during: Vec::new(), after: Vec::new(), expect };
    for fake in Vec::from_iter(case.fakes().map(|(name, _)| name.to_owned())) {
        // Each call's `run_by` is what limits these.
        case.expect.operations.insert(fake.clone(), Count::Between(0, builder.calls + 1));
        if level == Level::Hardened {
            let lacks = WITHHELD.map(String::from).into();
            case.expect.env.insert(fake, EnvRule { lacks, ..EnvRule::default() });
        }
    }
    case
}

struct Builder {
    model: Model,
    level: Level,
    steps: Vec<Step>,
    calls: usize,
    /// The name of the call whose Core is waiting, which is also the name of its gate.
    held: Option<String>,
}

impl Builder {
    fn stage(&self) -> StageSpec {
        let layout = &self.model.layout;
        let mut stage =
            StageSpec { folder: layout.folder.map(String::from), ..StageSpec::default() };
        for (core, install) in layout.cores.into_iter().enumerate() {
            let spec = |on| CoreSpec { on, ..CoreSpec::default() };
            stage.others.extend(faults(install).map(|on| (CORES[core].to_owned(), spec(on))));
        }
        stage.local = faults(layout.local).map(|on| LauncherSpec { on, ..LauncherSpec::default() });
        stage.acquired = layout.has_npm.then(LauncherSpec::default);
        stage.env.extend([self.override_variable(), self.path_variable()]);
        stage.env.extend(layout.has_npm.then(|| variable("npm_config_registry", Some("${decoy}"))));
        if self.level == Level::Hardened {
            stage.env.extend(WITHHELD.map(|name| variable(name, Some("${secret}"))));
        }
        stage
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::Call(request, behaviour) => self.call(request, *behaviour),
            Event::Refused(request, invalid) => {
                let mut call = request.to_invalid_call(&self.next_name(), *invalid);
                (call.error, call.run_by) =
                    (ErrorCodes(vec![ErrorCode::InvalidRequest]), Some(Vec::new()));
                self.steps.push(Step::Call(call.into()));
            }
            Event::TimedOut(request) => self.time_out(request),
            // A call that may be refused before it reaches Core cannot be waited for there.
            Event::Cancelled(request) | Event::Hold(request, _)
                if !self.model.peek().errors.is_empty() =>
            {
                self.call(request, Behaviour::Honest);
            }
            Event::Cancelled(request) => self.cancel(request),
            Event::ProbeFails(request) => self.fail_search(request, SearchFault::FirstProbe),
            Event::NpmFails(request) => self.fail_search(request, SearchFault::Npm),
            Event::Hold(request, behaviour) => self.hold(request, *behaviour),
            Event::Release => self.release(),
            Event::Burst(requests) => self.burst(requests),
            Event::SetOverride(value) => {
                self.model.layout.explicit = *value;
                self.set(self.override_variable());
            }
            Event::SetPath(cores) => {
                self.model.layout.path.clone_from(cores);
                self.set(self.path_variable());
            }
            Event::SetOffline(is_offline) => {
                self.model.layout.is_offline = *is_offline;
                self.set(variable("PI_OFFLINE", is_offline.then_some("1")));
            }
            Event::SetUnrelatedVariable => {
                self.steps.push(Step::Env([variable("LANG", Some("C"))].into()));
            }
            Event::Replace(core, install) => self.replace(*core, *install),
            Event::RemoveLauncher if self.model.layout.local == Install::Absent => {}
            Event::RemoveLauncher => {
                self.change_disk(DiskChange::Remove("app/node_modules".into()));
                self.model.layout.local = Install::Absent;
                self.model.must_forget(Route::Local);
            }
        }
    }

    fn call(&mut self, request: &Request, behaviour: Behaviour) {
        let (call, error) = request.to_faulty_call(&self.next_name(), &[], behaviour);
        let call = self.with_expectations(call, error, None);
        self.steps.push(Step::Call(call.into()));
    }

    /// A short timeout is for a remembered route only, since it could also end a probe.
    fn time_out(&mut self, request: &Request) {
        if self.model.peek().may_search {
            self.call(request, Behaviour::Honest);
        }
        if !self.model.peek().may_search {
            let (call, _) =
                request.to_faulty_call(&self.next_name(), &[Action::Hang], Behaviour::Honest);
            let call = SideCall { timeout_ms: Some(SHORT_TIMEOUT_MS), ..call };
            let call = self.with_expectations(call, Some(ErrorCode::Timeout), None);
            self.steps.push(Step::Call(call.into()));
        }
    }

    fn cancel(&mut self, request: &Request) {
        let name = self.next_name();
        let (call, _) = request.to_faulty_call(&name, &[Action::Hang], Behaviour::Honest);
        let call = self.with_expectations(call, Some(ErrorCode::Cancelled), None);
        let rest = [Step::AwaitCall, Step::Cancel, Step::Finish].map(|step| step(name.clone()));
        self.steps.extend([Step::Begin(call.into())].into_iter().chain(rest));
    }

    fn fail_search(&mut self, request: &Request, fault: SearchFault) {
        let trigger =
            if fault == SearchFault::Npm { "npm" } else { Operation::CoreOperations.id() };
        let failure =
            ScriptedOutput { stderr: "${secret}\n".into(), exit: 1, ..ScriptedOutput::default() };
        let on = Faults::on(trigger, [Action::Answer(failure)]);
        let call = SideCall { on, ..request.to_call(&self.next_name()) };
        let call = self.with_expectations(call, None, Some(fault));
        self.steps.push(Step::Call(call.into()));
    }

    fn hold(&mut self, request: &Request, behaviour: Behaviour) {
        self.release();
        let name = self.next_name();
        let wait = [Action::WaitFor(name.clone())];
        let (call, error) = request.with_a_document().to_faulty_call(&name, &wait, behaviour);
        // Other calls will probe while this one is open.
        let call = SideCall { probed: None, ..self.with_expectations(call, error, None) };
        self.steps.extend([Step::Begin(call.into()), Step::AwaitCall(name.clone())]);
        self.held = Some(name);
    }

    fn release(&mut self) {
        if let Some(name) = self.held.take() {
            self.steps.extend([Step::Open(name.clone()), Step::Finish(name)]);
        }
    }

    fn burst(&mut self, requests: &[Request]) {
        let names = Vec::from_iter(requests.iter().map(|_| self.next_name()));
        // Any of the calls may be the first to look for Core.
        let before = self.model.clone();
        for (request, name) in requests.iter().zip(&names) {
            self.model = before.clone();
            let call = self.with_expectations(request.with_a_document().to_call(name), None, None);
            self.steps.push(Step::Begin(SideCall { probed: None, ..call }.into()));
        }
        self.steps.extend(names.into_iter().rev().map(Step::Finish));
    }

    fn replace(&mut self, core: CoreId, install: Install) {
        let at = file(core);
        match faults(install) {
            None if self.model.layout.cores[core] == Install::Absent => return,
            None => self.change_disk(DiskChange::Remove(at)),
            Some(on) => {
                self.change_disk(DiskChange::Install { at, name: CORES[core].to_owned(), on });
                if self.level == Level::Hardened {
                    self.model.must_forget(Route::Core(core));
                }
            }
        }
        self.model.layout.cores[core] = install;
    }

    /// Windows cannot remove a program that is running, so no call stays open meanwhile.
    fn change_disk(&mut self, change: DiskChange) {
        self.release();
        self.steps.push(Step::Change(change));
        self.model.may_forget();
    }

    fn set(&mut self, variable: (String, OptionalText)) {
        self.steps.push(Step::Env([variable].into()));
        self.model.may_forget();
    }

    /// `call` with all that it may give. `error` is what it gives if it reaches a Core.
    fn with_expectations(
        &mut self,
        call: SideCall,
        error: Option<ErrorCode>,
        fault: Option<SearchFault>,
    ) -> SideCall {
        let resolution = self.model.resolve(fault);
        let may_run = !resolution.routes.is_empty();
        let errors = Vec::from_iter(error.filter(|_| may_run).into_iter().chain(resolution.errors));
        let run_by = resolution.routes.into_iter().map(|route| match route {
            Route::Core(core) => CORES[core],
            Route::Local => "local",
            Route::Acquired => "acquired",
        });
        let is_certain = may_run && resolution.may_search != resolution.may_remember;
        SideCall {
            result: (may_run && error.is_none() && !errors.is_empty()).then_some(true),
            error: ErrorCodes(errors),
            run_by: Some(run_by.map(String::from).collect()),
            probed: is_certain.then_some(resolution.may_search),
            ..call
        }
    }

    fn next_name(&mut self) -> String {
        self.calls += 1;
        let suffix = match (self.calls % 100, self.calls % 10) {
            (11..=13, _) | (_, 0 | 4..) => "th",
            (_, 1) => "st",
            (_, 2) => "nd",
            _ => "rd",
        };
        format!("{}{suffix}", self.calls)
    }

    fn override_variable(&self) -> (String, OptionalText) {
        let value = match self.model.layout.explicit {
            Override::Unset => None,
            Override::Core(core) => Some(file(core)),
            Override::Relative => Some("career${exe}".to_owned()),
        };
        variable("CAREER_CLI_PATH", value.as_deref())
    }

    fn path_variable(&self) -> (String, OptionalText) {
        let folders = self.model.layout.path.iter().map(|core| folder(*core) + "${sep}");
        variable("PATH", Some(&(String::from_iter(folders) + "${stage}${/}path")))
    }
}

/// The faults of the fake that stands for `install`, unless there is none.
fn faults(install: Install) -> Option<Faults> {
    match install {
        Install::Compatible => Some(Faults::default()),
        Install::Incompatible => Some(incompatible()),
        Install::Absent => None,
    }
}

fn variable(name: &str, value: Option<&str>) -> (String, OptionalText) {
    let value =
        value.map_or(OptionalText::Absent(false), |it| OptionalText::Given(Bytes::from(it)));
    (name.to_owned(), value)
}

fn folder(core: CoreId) -> String {
    format!("${{stage}}${{/}}{}", CORES[core])
}

fn file(core: CoreId) -> String {
    folder(core) + "${/}career${exe}"
}
