use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use anyhow::Context;
use process_boundary::{Pipes, Tree};
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    process::{ChildStderr, ChildStdin},
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, timeout, timeout_at},
};

use super::{
    DriverCommand, DriverFault,
    reader::{Line, read_messages},
};
use crate::{
    protocol::{self, AdapterError, Failure, FromDriver, Hello, Start, Success, ToDriver},
    text::excerpt,
};

const KEPT_STDERR_BYTES: u64 = 1 << 20;

/// How long a driver that has stopped talking gets to finish dying, so that we can say how it did.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// What a call gave: Core's JSON, or the adapter's error.
pub(crate) type Answer = Result<String, AdapterError>;

/// One running driver. Dropping it kills the driver.
pub(crate) struct Connection {
    tree: Tree,
    stdin: Option<ChildStdin>,
    messages: mpsc::Receiver<Line>,
    stderr: Option<JoinHandle<Vec<u8>>>,
    patience: Duration,
    open: BTreeSet<u64>,
    answers: BTreeMap<u64, Answer>,
}

impl Connection {
    /// Starts a driver. `patience` is how long it may take to read a line, say hello or exit.
    pub(crate) fn spawn(command: &DriverCommand, patience: Duration) -> anyhow::Result<Self> {
        let child = command.program().spawn();
        let child = child
            .with_context(|| format!("cannot start the driver {}", command.path().display()))?;
        let (tree, Pipes { stdin, stdout, stderr }) = child.into_parts();
        let (sender, messages) = mpsc::channel(8);
        tokio::spawn(read_messages(stdout, sender));
        let stderr = Some(tokio::spawn(keep_start(stderr)));
        let (open, answers) = Default::default();
        Ok(Self { tree, stdin: Some(stdin), messages, stderr, patience, open, answers })
    }

    pub(crate) async fn greet(&mut self, start: Start) -> Result<Hello, DriverFault> {
        self.send(&ToDriver::Start(start)).await?;
        let fault = match timeout(self.patience, self.receive()).await {
            Ok(line) => match line? {
                (_, FromDriver::Hello(hello)) if hello.protocol == protocol::VERSION => {
                    return Ok(hello);
                }
                (line, FromDriver::Hello(Hello { protocol, .. })) => format!(
                    "line {line} of the driver's output is wrong: member `protocol`: it is {protocol}, and we speak {}",
                    protocol::VERSION
                ),
                (line, _) => format!(
                    "line {line} of the driver's output is wrong: member `type`: `hello` must come first"
                ),
            },
            Err(_) => format!(
                "the driver did not say `hello` within {:.0?}; does it flush each line?",
                self.patience
            ),
        };
        Err(DriverFault(fault))
    }

    pub(crate) async fn send(&mut self, message: &ToDriver) -> Result<(), DriverFault> {
        if let ToDriver::Invoke(invoke) = message {
            self.open.insert(invoke.id);
        }
        let mut line =
            serde_json::to_vec(message).map_err(|error| DriverFault(error.to_string()))?;
        line.push(b'\n');
        let Some(stdin) = &mut self.stdin else { return Ok(()) };
        let write = async { stdin.write_all(&line).await.and(stdin.flush().await) };
        // A write that fails is no news by itself: what the driver printed, or how it died, is.
        let stuck =
            |_| DriverFault(format!("the driver did not read its stdin for {:.0?}", self.patience));
        timeout(self.patience, write).await.map(drop).map_err(stuck)
    }

    /// Whether the call has been answered, waiting no longer than `deadline`.
    pub(crate) async fn is_answered(
        &mut self,
        id: u64,
        deadline: Instant,
    ) -> Result<bool, DriverFault> {
        while self.open.contains(&id) {
            match timeout_at(deadline, self.messages.recv()).await {
                Ok(Some(line)) => self.file(line?)?,
                Ok(None) => return Err(self.obituary().await),
                Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    pub(crate) fn take_answer(&mut self, id: u64) -> Option<Answer> {
        self.answers.remove(&id)
    }

    /// Ends the conversation. With `politely`, the driver must exit by itself and say no more.
    ///
    /// Returns its stderr.
    pub(crate) async fn close(mut self, politely: bool) -> (String, Result<(), DriverFault>) {
        self.stdin = None;
        let mut parting = Ok(());
        if politely && timeout(self.patience, self.tree.wait()).await.is_err() {
            parting =
                Err(DriverFault("the driver did not exit at the end of its stdin".to_owned()));
        }
        let stderr = self.last_stderr().await;
        if politely && let Ok(Some(line)) = timeout(LAST_WORDS, self.messages.recv()).await {
            parting = line.and_then(|line| self.file(line));
        }
        (stderr, parting)
    }

    async fn receive(&mut self) -> Line {
        match self.messages.recv().await {
            Some(line) => line,
            None => Err(self.obituary().await),
        }
    }

    fn file(&mut self, (line, message): (usize, FromDriver)) -> Result<(), DriverFault> {
        let wrong = |cause: String| {
            DriverFault(format!("line {line} of the driver's output is wrong: {cause}"))
        };
        let (id, answer) = match message {
            FromDriver::Result(Success { id, json, .. }) => (id, Ok(json)),
            FromDriver::Error(Failure { id, error }) => (id, Err(error)),
            FromDriver::Hello(_) => {
                return Err(wrong("member `type`: `hello` comes only once".to_owned()));
            }
        };
        if !self.open.remove(&id) {
            return Err(wrong(format!("member `id`: no call with the id {id} is open")));
        }
        self.answers.insert(id, answer);
        Ok(())
    }

    async fn obituary(&mut self) -> DriverFault {
        let how = match timeout(LAST_WORDS, self.tree.wait()).await {
            Ok(Ok(status)) => format!("ended ({status})"),
            _ => "closed its stdout".to_owned(),
        };
        let stderr = self.last_stderr().await;
        // Some runtimes put the cause first and some last, so both ends are shown.
        let lines: Vec<&str> =
            stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let (head, tail) = lines.split_at(lines.len().min(4));
        let shown =
            head.iter().chain(&tail[tail.len().saturating_sub(4)..]).map(|line| excerpt(line));
        let said = Some(shown.collect::<Vec<_>>().join(" | ")).filter(|said| !said.is_empty());
        let said = said.map(|said| format!("; its stderr: {said}")).unwrap_or_default();
        DriverFault(format!("the driver {how} before it answered{said}"))
    }

    async fn last_stderr(&mut self) -> String {
        self.tree.stop(Duration::from_millis(250)).await;
        let Some(stderr) = self.stderr.take() else { return String::new() };
        let bytes = timeout(LAST_WORDS, stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Keeps the start of `stderr` and drains the rest, so that a talkative driver never blocks.
async fn keep_start(mut stderr: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::new();
    let _ = (&mut stderr).take(KEPT_STDERR_BYTES).read_to_end(&mut kept).await;
    let _ = io::copy(&mut stderr, &mut io::sink()).await;
    kept
}
