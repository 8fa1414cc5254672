use std::{fmt, path::PathBuf, sync::Arc};

use career_matrix::Descriptor;
use process_boundary::Child;

use crate::{
    Builder, CancellationToken, Diagnosis, Environment, Error, Operation, Output, Release, Request,
    Source, Standby,
    check::{self, Limits},
    host::Host,
    request::{self, Patience},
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

    pub(crate) fn with(host: Host, environment: Environment) -> Self {
        Self { resolver: Arc::new(Resolver::new(Arc::new(host), environment)) }
    }

    /// This client in another environment. It keeps its route unless `CAREER_CLI_PATH` or `PATH`
    /// differs.
    #[must_use]
    pub fn with_environment(&self, environment: Environment) -> Self {
        Self { resolver: Arc::new(self.resolver.moved_to(environment)) }
    }

    /// The release that this client accepts.
    pub fn release(&self) -> &Release {
        &self.resolver.host.release
    }

    /// Runs one operation. Once Core has started, nothing is retried.
    pub async fn call(&self, request: Request) -> Result<Output, Error> {
        let descriptor = request.descriptor(self.release())?;
        let arguments = request::arguments(descriptor, request.schema_id());
        let mut retried = false;
        loop {
            let route = self.resolver.route(&request.patience).await?;
            let _slot = self.resolver.host.slot(&request.patience.cancel).await?;
            match self.resolver.spawn(&route, &arguments) {
                Ok(child) => return self.finish(child, descriptor, &request).await,
                Err(failure) if failure.worth_retrying && !retried => retried = true,
                Err(failure) => return Err(failure.error),
            }
        }
    }

    /// Finds and probes Core now, so that the first call is as quick as the rest.
    pub async fn ready(&self) -> Result<Source, Error> {
        Ok(self.fresh_route().await?.source)
    }

    /// Starts `operation`'s process before its document exists. See [`Standby`].
    pub async fn start_ahead(&self, operation: Operation) -> Result<Standby, Error> {
        let descriptor = request::descriptor(&operation, self.release())?;
        let route = self.fresh_route().await?;
        let arguments = request::arguments(descriptor, None);
        let child = self.resolver.spawn(&route, &arguments).map_err(|failure| failure.error)?;
        Ok(Standby::new(self.clone(), operation, route, child))
    }

    /// Searches afresh, and tells which route is chosen and why each earlier one was not.
    pub async fn diagnose(&self, cancel: CancellationToken) -> Diagnosis {
        self.resolver.diagnose(&Patience { cancel, ..Patience::default() }).await
    }

    /// Has npm fetch the release's launcher package, and returns its folder unchecked.
    ///
    /// This is for tools that examine a package. A call acquires Core by itself when it must.
    pub async fn acquire(&self, cancel: CancellationToken) -> Result<PathBuf, Error> {
        self.resolver.acquire(cancel).await
    }

    async fn fresh_route(&self) -> Result<Arc<Route>, Error> {
        let patience = Patience::default();
        let route = self.resolver.route(&patience).await?;
        if self.resolver.vouches_for(&route) {
            return Ok(route);
        }
        self.resolver.route(&patience).await
    }

    /// Hands the request's input to its started process, and judges what comes back.
    pub(crate) async fn finish(
        &self,
        child: Child,
        descriptor: &Descriptor,
        request: &Request,
    ) -> Result<Output, Error> {
        let limits = Limits::new(descriptor, request.mode);
        let Patience { timeout, cancel } = &request.patience;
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
