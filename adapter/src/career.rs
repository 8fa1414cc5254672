use std::{fmt, future, path::PathBuf, sync::Arc};

use career_matrix::{Descriptor, Transport};
use process_boundary::Child;

use crate::{
    Builder, CancellationToken, Diagnosis, Environment, Error, ErrorCode, Operation, Output,
    Release, Request, Source, Standby,
    check::{self, Limits},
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

    /// Starts a client with other choices.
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
        let turn = || self.resolver.config.slot(&request.wait.cancel);
        let (_, child, _slot) = self.start(&arguments, &request.wait, turn).await?;
        self.finish(child, descriptor, &request).await
    }

    /// Finds and probes Core now, so that the first call is as quick as the rest.
    pub async fn ready(&self) -> Result<Source, Error> {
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
        let at_once = || future::ready(Ok(()));
        let (route, child, ()) = self.start(&arguments, &WaitLimits::default(), at_once).await?;
        Ok(Standby::new(self.clone(), operation, route, child))
    }

    /// Searches afresh, and tells which route is chosen and why each earlier one was not.
    pub async fn diagnose(&self, cancel: CancellationToken) -> Diagnosis {
        self.resolver.diagnose(&WaitLimits { cancel, ..WaitLimits::default() }).await
    }

    /// Has npm fetch the release's launcher package, and returns its folder unchecked.
    ///
    /// This is for tools that examine a package. A call acquires Core by itself when it must.
    pub async fn acquire(&self, cancel: CancellationToken) -> Result<PathBuf, Error> {
        self.resolver.acquire(cancel).await
    }

    /// Starts a child of a probed route once its `turn` has come. A route that has changed, or an
    /// automatic one that will not start, is searched for again, once.
    async fn start<Turn, Waiting: Future<Output = Result<Turn, Error>>>(
        &self,
        arguments: &[&str],
        wait: &WaitLimits,
        turn: impl Fn() -> Waiting,
    ) -> Result<(Arc<Route>, Child, Turn), Error> {
        let mut retried = false;
        loop {
            let route = self.resolver.route(wait).await?;
            let turn = turn().await?;
            match self.resolver.spawn(&route, arguments) {
                Ok(child) => return Ok((route, child, turn)),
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
        let limits = Limits::new(descriptor, request.mode);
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
