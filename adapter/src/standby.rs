use std::{fmt, sync::Arc};

use process_boundary::Child;

use crate::{Career, Error, Operation, Output, Request, resolve::Route};

/// A process of a probed Core that has been started and is waiting for its one document.
///
/// Through the npm launcher, starting Node is most of a call. A host that can guess its next
/// operation can start Node while it is idle:
///
/// ```no_run
/// # use career_adapter::{Career, Operation, Request};
/// # async fn demo(career: Career, json: String) -> Result<(), career_adapter::Error> {
/// let standby = career.start_ahead(Operation::ResumeAnalyze).await?;
/// // ...wait for the user...
/// let analysis = standby.call(Request::document(Operation::ResumeAnalyze, json)?).await?;
/// # Ok(()) }
/// ```
///
/// Dropping it kills the process. It counts toward the cap on children only once it is called, so
/// that an idle one never makes another call wait.
#[must_use]
pub struct Standby {
    career: Career,
    operation: Operation,
    route: Arc<Route>,
    child: Child,
}

impl Standby {
    pub(crate) fn new(
        career: Career,
        operation: Operation,
        route: Arc<Route>,
        child: Child,
    ) -> Self {
        Self { career, operation, route, child }
    }

    /// The operation that it was started for.
    pub fn operation(&self) -> &Operation {
        &self.operation
    }

    /// Like [`Career::call`], with the timeout running from now.
    ///
    /// If the process has died, its route has changed, or the request is for another operation, it
    /// is ended without a document and an ordinary call is made.
    pub async fn call(self, request: Request) -> Result<Output, Error> {
        let Self { career, operation, route, mut child } = self;
        let descriptor = request.descriptor(career.release())?;
        let slot = career.resolver.config.slot(&request.wait.cancel).await?;
        let fits = request.operation == operation;
        if fits && child.is_running() && career.resolver.is_current(&route) {
            return career.finish(child, descriptor, &request).await;
        }
        drop((child, slot));
        career.call(request).await
    }
}

impl fmt::Debug for Standby {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Standby").field("operation", &self.operation).finish_non_exhaustive()
    }
}
