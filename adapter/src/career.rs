use std::{fmt, future, path::PathBuf, sync::Arc};

use career_matrix::{Descriptor, Transport};
use process_boundary::Child;

use crate::{
    Builder, CancellationToken, CoreSource, Diagnosis, Environment, Error, ErrorCode, Operation,
    Output, Release, Request, Standby,
    check::{self, OutputLimits},
    config::Config,
    request::{self, WaitLimits},
    resolve::{Resolver, Route},
};

/// A client of Career Core. Clones are cheap, and share one route and one cap on children.
#[derive(Clone)]
pub struct Career {
    pub(crate) resolver: Arc<Resolver>,
}

impl Career {
    /// A client of the default release, in this process's environment.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// A builder, for a client with other settings.
    pub fn builder() -> Builder {
        Builder::new()
    }

    pub(crate) fn with(config: Config, environment: Environment) -> Self {
        Self { resolver: Arc::new(Resolver::new(Arc::new(config), environment)) }
    }

    /// This client in another environment. It keeps its route unless `CAREER_CLI_PATH` or `PATH`
    /// differs.
    #[must_use]
    pub fn with_environment(&self, environment: Environment) -> Self {
        Self { resolver: Arc::new(self.resolver.with_environment(environment)) }
    }

    /// The release that this client accepts.
    pub fn release(&self) -> &Release {
        &self.resolver.config.release
    }

    /// Runs one operation. Once Core has started, nothing is retried.
    pub async fn call(&self, request: Request) -> Result<Output, Error> {
        let descriptor = request.descriptor(self.release())?;
        let arguments = request::arguments(descriptor, request.schema_id());
        let slot = || self.resolver.config.slot(&request.wait.cancel);
        let (_, child, _slot) = self.start(&arguments, &request.wait, slot).await?;
        self.finish(child, descriptor, &request).await
    }

    /// Finds and probes Core now, so that the first call is as quick as the rest.
    pub async fn ready(&self) -> Result<CoreSource, Error> {
        let wait = WaitLimits::default();
        let mut route = self.resolver.route(&wait).await?;
        if !self.resolver.is_current(&route) {
            route = self.resolver.route(&wait).await?;
        }
        Ok(route.source)
    }

    /// Starts `operation`'s process before its document exists. See [`Standby`].
    pub async fn start_ahead(&self, operation: Operation) -> Result<Standby, Error> {
        let descriptor = request::descriptor(&operation, self.release())?;
        if descriptor.input_transport != Transport::Document {
            let message = "Only an operation that waits for a document can be started ahead.";
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        let arguments = request::arguments(descriptor, None);
        let no_slot = || future::ready(Ok(()));
        let (route, child, ()) = self.start(&arguments, &WaitLimits::default(), no_slot).await?;
        Ok(Standby::new(self.clone(), operation, route, child))
    }

    /// Searches afresh, and tells which route is chosen and why each earlier one was not.
    pub async fn diagnose(&self, cancel: CancellationToken) -> Diagnosis {
        self.resolver.diagnose(&WaitLimits { cancel, ..WaitLimits::default() }).await
    }

    /// Has npm fetch the release's launcher package, and returns its folder unchecked. A cached
    /// install that has changed, or lacks its native package, is fetched again.
    ///
    /// This is for tools that examine a package. A call acquires Core by itself when it must.
    pub async fn acquire(&self, cancel: CancellationToken) -> Result<PathBuf, Error> {
        self.resolver.acquire(cancel).await
    }

    /// Starts a child of a probed route once `wait_for_slot` returns. If the route has changed, or
    /// was found by searching and will not start, the search is repeated once.
    async fn start<Slot, Waiting: Future<Output = Result<Slot, Error>>>(
        &self,
        arguments: &[&str],
        wait: &WaitLimits,
        wait_for_slot: impl Fn() -> Waiting,
    ) -> Result<(Arc<Route>, Child, Slot), Error> {
        let mut retried = false;
        loop {
            let route = self.resolver.route(wait).await?;
            let slot = wait_for_slot().await?;
            match self.resolver.spawn(&route, arguments) {
                Ok(child) => return Ok((route, child, slot)),
                Err(failure) if failure.worth_retrying && !retried => retried = true,
                Err(failure) => return Err(failure.error),
            }
        }
    }

    /// Hands the request's input to its started process, and judges what comes back.
    pub(crate) async fn finish(
        &self,
        child: Child,
        descriptor: &Descriptor,
        request: &Request,
    ) -> Result<Output, Error> {
        let limits = OutputLimits::new(descriptor, request.mode);
        let WaitLimits { timeout, cancel } = &request.wait;
        let outcome = child.run(request.stdin(), limits.bounds(*timeout), cancel).await;
        check::result(outcome, limits, self.release())
    }
}

impl Default for Career {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Career {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release = format_args!("{}", self.release().version);
        f.debug_struct("Career").field("release", &release).finish_non_exhaustive()
    }
}
