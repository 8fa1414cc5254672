//! Starting Core in folders of its own, within bounds.

use std::{fs, path::PathBuf, sync::atomic::Ordering::Relaxed, time::Duration};

use career_cases::core::Call;
use process_boundary::{
    Bounds, CancellationToken, Child, Ending, Environment, Outcome, Pipes, Program, Stop,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};

use super::{Core, Halt, Judged, ensure, scratch::Scratch, trickle::trickle};

const TIMEOUT: Duration = Duration::from_secs(10);
const STDOUT_BYTES: usize = 33_554_432;
const STDERR_BYTES: usize = 16_384;

/// After this many calls have had to be stopped no more are made, so that a run always ends soon.
const MAX_STOPS: usize = 3;

/// What to run: an executable, or Node and a launcher's script.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub program: PathBuf,
    pub script: Option<PathBuf>,
}

/// The ways in which a call can be made. None may change its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    /// Another locale, time zone and folder.
    Abroad,
    SplitStdin,
    FromFile,
}

impl Core {
    pub(super) fn patience(&self, call: &Call) -> Duration {
        call.timeout_ms.map_or(TIMEOUT, Duration::from_millis).mul_f64(self.time_scale)
    }

    /// Runs `call` to its end, and checks only that it left no file.
    pub(crate) async fn run(&self, call: &Call) -> Judged<Outcome> {
        self.run_as(call, Manner::Plain).await
    }

    pub(super) async fn run_as(&self, call: &Call, manner: Manner) -> Judged<Outcome> {
        let spares = &self.shared.spares[usize::from(manner == Manner::Abroad)];
        let scratch = spares.take()?;
        let mut stdin = call.stdin(&self.release).map_err(Halt::Error)?;
        let mut input = PathBuf::from("-");
        if manner == Manner::FromFile {
            input = scratch.root().join("the input é.json");
            fs::write(&input, std::mem::take(&mut stdin))?;
        }
        let mut child = self.spawn(call, &input.to_string_lossy(), &scratch, manner)?;
        let bounds = Bounds::within(self.patience(call)).stdout(STDOUT_BYTES).stderr(STDERR_BYTES);
        let outcome = if call.close_stdout {
            unheard(child, &stdin, self.patience(call)).await?
        } else if manner == Manner::SplitStdin {
            // A Core that stalls here meets the same deadline below.
            let _ = timeout(self.patience(call), trickle(&mut child, &stdin)).await;
            child.run(&[], bounds, &CancellationToken::new()).await
        } else {
            child.run(&stdin, bounds, &CancellationToken::new()).await
        };
        if let Ending::Stopped(_) = outcome.ending {
            self.shared.stops.fetch_add(1, Relaxed);
        }
        scratch.check_empty()?;
        if matches!(outcome.ending, Ending::Exited(_)) && manner != Manner::FromFile {
            spares.put_back(scratch);
        }
        Ok(outcome)
    }

    pub(crate) fn is_given_up(&self) -> bool {
        self.shared.stops.load(Relaxed) >= MAX_STOPS
    }

    pub(super) fn spawn(
        &self,
        call: &Call,
        input: &str,
        scratch: &Scratch,
        manner: Manner,
    ) -> Judged<Child> {
        let arguments = call.arguments(&self.release, input).ok_or_else(|| {
            Halt::NotApplicable(format!("release {} lacks this operation", self.release.version))
        })?;
        ensure!(
            !self.is_given_up(),
            "COR-6",
            "a Core that ends by itself",
            format!("{MAX_STOPS} earlier calls hung or flooded, so this one was not made"),
        );
        let [working, home, temp] = scratch.folders();
        let (locale, zone) = match manner {
            Manner::Abroad => ("tr_TR.ISO-8859-9", "Pacific/Kiritimati"),
            _ => ("C", "UTC"),
        };
        let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
        let environment = environment.with("LANG", locale).with("LC_ALL", locale).with("TZ", zone);
        let homes = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].map(|name| (name, &home));
        let temps = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temp));
        Program::new(&self.start.program)
            .args(&self.start.script)
            .args(arguments)
            .env(&environment)
            .env(&homes.into_iter().chain(temps).collect())
            .current_dir(working)
            .spawn()
            .map_err(|error| Halt::Error(format!("Core did not start: {error}")))
    }
}

/// Runs `child` with its stdout closed before it has its document.
async fn unheard(child: Child, document: &[u8], patience: Duration) -> Judged<Outcome> {
    let (mut tree, Pipes { mut stdin, stdout, stderr: diagnostics }) = child.into_parts();
    drop(stdout);
    let (mut stderr, mut input_delivered) = (Vec::new(), false);
    let exchange = async {
        input_delivered = stdin.write_all(document).await.is_ok();
        drop(stdin);
        diagnostics.take(STDERR_BYTES as u64).read_to_end(&mut stderr).await?;
        tree.wait().await.map(Ending::from)
    };
    let ending =
        timeout(patience, exchange).await.unwrap_or(Ok(Ending::Stopped(Stop::TimedOut)))?;
    Ok(Outcome { ending, stdout: Vec::new(), stderr, input_delivered, stragglers: false })
}
