use std::{ops::ControlFlow, pin::pin, process::ExitStatus};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    process::{ChildStderr, ChildStdin, ChildStdout},
};

use crate::{Bounds, CancellationToken, Ending, Outcome, Stop, Tree, time::timeout};

/// A started process that has been given no input. Dropping it kills its tree.
#[must_use]
pub struct Child {
    tree: Tree,
    pipes: Pipes,
}

/// Our ends of a child's three streams.
pub struct Pipes {
    /// Dropping it closes the child's input.
    pub stdin: ChildStdin,
    /// The child's output.
    pub stdout: ChildStdout,
    /// The child's diagnostics.
    pub stderr: ChildStderr,
}

impl Child {
    pub(crate) fn new(tree: Tree, pipes: Pipes) -> Self {
        Self { tree, pipes }
    }

    /// Whether the child is still running.
    pub fn is_running(&mut self) -> bool {
        self.tree.is_running()
    }

    /// Writes the start of the input now, and returns whether the child took it. This has no
    /// deadline of its own.
    pub async fn send(&mut self, input: &[u8]) -> bool {
        write_stdin(&mut self.pipes.stdin, input).await
    }

    /// Gives the pipes to a caller that exchanges many messages, and sets its own limits.
    pub fn into_parts(self) -> (Tree, Pipes) {
        (self.tree, self.pipes)
    }

    /// Writes `input`, closes stdin and collects both outputs.
    ///
    /// Whatever happens, the tree has been ended when this returns.
    pub async fn run(self, input: &[u8], bounds: Bounds, cancel: &CancellationToken) -> Outcome {
        self.exchange(input, bounds, cancel, keep).await
    }

    /// Like [`run`](Self::run), but hands stdout to `consume` as it arrives and keeps none of it.
    ///
    /// A `Break` stops the child with [`Stop::Refused`].
    pub async fn stream(
        self,
        input: &[u8],
        bounds: Bounds,
        cancel: &CancellationToken,
        mut consume: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Outcome {
        let hand_over = |buffer: &mut Vec<u8>| {
            let flow = consume(buffer);
            buffer.clear();
            flow
        };
        self.exchange(input, bounds, cancel, hand_over).await
    }

    async fn exchange(
        self,
        input: &[u8],
        bounds: Bounds,
        cancel: &CancellationToken,
        on_stdout: impl FnMut(&mut Vec<u8>) -> ControlFlow<()>,
    ) -> Outcome {
        // stdin stays open until the input is whole or the tree has been ended, even by a drop:
        // closing it sooner would hand the child half a document as if that were all.
        let mut stdin = Some(self.pipes.stdin);
        let (mut out_pipe, mut err_pipe) = (self.pipes.stdout, self.pipes.stderr);
        let mut tree = self.tree;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let (mut input_delivered, mut stragglers) = (false, false);
        let ending = {
            let mut streams = pin!(async {
                let feed = async {
                    if let Some(pipe) = &mut stdin {
                        input_delivered = write_stdin(pipe, input).await;
                    }
                    stdin = None;
                    Ok(())
                };
                let out = StreamLimit { bytes: bounds.stdout, overflow: Stop::StdoutOverflow };
                let err = StreamLimit { bytes: bounds.stderr, overflow: Stop::StderrOverflow };
                tokio::try_join!(
                    feed,
                    out.drain(&mut out_pipe, &mut stdout, on_stdout),
                    err.drain(&mut err_pipe, &mut stderr, keep),
                )
                .map(drop)
            });
            let finished = tokio::select! {
                biased;
                () = cancel.cancelled() => Err(Stop::Cancelled),
                finished = wait_for_exit_and_output(&mut tree, &mut streams, bounds, &mut stragglers) => finished,
            };
            if finished.is_err() {
                tree.stop(bounds.grace).await;
            }
            finished.unwrap_or_else(Ending::Stopped)
        };
        Outcome { ending, stdout, stderr, input_delivered, stragglers }
    }
}

/// Waits for the child to end by itself and for its output to be whole.
async fn wait_for_exit_and_output(
    tree: &mut Tree,
    mut streams: impl Future<Output = Result<(), Stop>> + Unpin,
    bounds: Bounds,
    stragglers: &mut bool,
) -> Result<Ending, Stop> {
    let grace = bounds.grace;
    let closed = tokio::select! {
        biased;
        status = wait_for_exit(tree, bounds) => {
            status?;
            // A descendant may be relaying the last of the output, so it gets the grace period.
            timeout(grace, &mut streams).await.ok()
        }
        result = &mut streams => Some(result),
    };
    let closed = closed.transpose()?.is_some();
    let status = wait_for_exit(tree, bounds).await?;
    *stragglers = tree.sweep(grace).await;
    if !closed {
        // All that the tree wrote is in the pipes now. Only a process that left it can still hold
        // them open, and that one is not waited for.
        timeout(grace, streams).await.unwrap_or(Ok(()))?;
    }
    Ok(status.into())
}

/// A child that has exited by the time that we see its deadline pass has not timed out.
async fn wait_for_exit(tree: &mut Tree, bounds: Bounds) -> Result<ExitStatus, Stop> {
    tokio::select! {
        biased;
        status = tree.wait() => return status.map_err(|_| Stop::Io),
        () = bounds.expired() => {}
    }
    if tree.is_running() { Err(Stop::TimedOut) } else { tree.wait().await.map_err(|_| Stop::Io) }
}

async fn write_stdin(mut stdin: impl AsyncWrite + Unpin, input: &[u8]) -> bool {
    // Windows reports a failed write only at the flush.
    stdin.write_all(input).await.is_ok() && stdin.flush().await.is_ok()
}

fn keep(_: &mut Vec<u8>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

struct StreamLimit {
    bytes: usize,
    overflow: Stop,
}

impl StreamLimit {
    /// Most outputs fit in one read of this size.
    const READ: usize = 16_384;

    /// Reads `pipe` to its end, showing `buffer` to `on_read` each time that it has grown.
    async fn drain(
        self,
        pipe: impl AsyncRead + Unpin,
        buffer: &mut Vec<u8>,
        mut on_read: impl FnMut(&mut Vec<u8>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut pipe = pipe.take((self.bytes as u64).saturating_add(1));
        loop {
            buffer.reserve(Self::READ);
            match pipe.read_buf(buffer).await {
                Ok(0) => return Ok(()),
                Ok(_) if pipe.limit() == 0 => return Err(self.overflow),
                Ok(_) if on_read(buffer).is_break() => return Err(Stop::Refused),
                Ok(_) => {}
                Err(_) => return Err(Stop::Io),
            }
        }
    }
}
