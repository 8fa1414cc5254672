use std::{io, sync::Arc};

use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::Transport,
};
use tokio::sync::{Mutex, mpsc};
use tokio_util::task::TaskTracker;

use crate::{
    cli::json_lines::{self, Unreadable},
    library::run_on_blocking_thread,
};

/// MCP on stdin and stdout.
///
/// rmcp's own transport drops a line that it cannot parse, which leaves the client waiting, and
/// only logs a failed write. This one answers such a line, and reports the write.
pub(super) struct StdioTransport {
    input: mpsc::Receiver<Result<ClientJsonRpcMessage, Unreadable>>,
    /// Keeps messages in order, and lets a client that has stopped reading hold up only one thread.
    write_lock: Arc<Mutex<()>>,
    failed_writes: mpsc::UnboundedSender<io::Error>,
    /// Tasks send the replies to unreadable lines, because rmcp may drop `receive` at any await.
    refusals: TaskTracker,
}

impl StdioTransport {
    pub(super) fn new(failed_writes: mpsc::UnboundedSender<io::Error>) -> io::Result<Self> {
        Ok(Self {
            input: json_lines::from_stdin()?,
            write_lock: Arc::default(),
            failed_writes,
            refusals: TaskTracker::new(),
        })
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (write_lock, failed_writes) = (self.write_lock.clone(), self.failed_writes.clone());
        async move {
            let _lock = write_lock.lock().await;
            run_on_blocking_thread(move || json_lines::to_stdout(&message)).await.map_err(|error| {
                let kind = error.kind();
                let _ = failed_writes.send(error);
                kind.into()
            })
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let Unreadable { id, method, result } = match self.input.recv().await {
                Some(Ok(message)) => return Some(message),
                Some(Err(unreadable)) => unreadable,
                None => {
                    self.refusals.close();
                    self.refusals.wait().await;
                    return None;
                }
            };
            let is_notification = id.is_none() && method.is_some();
            let id = id.and_then(|id| serde_json::from_value::<RequestId>(id).ok());
            let error = ErrorData::invalid_request(Unreadable::MESSAGE, None);
            if result.is_some() && method.is_none() {
                // It answers a request of the server's, which would otherwise wait for ever.
                return Some(ClientJsonRpcMessage::error(error, id));
            }
            if !is_notification {
                let sending = self.send(ServerJsonRpcMessage::error(error, id));
                self.refusals.spawn(sending);
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
