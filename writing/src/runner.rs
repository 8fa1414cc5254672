use std::{
    fmt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use process_boundary::Bounds;
use serde::Serialize;

use crate::{
    Action, CancellationToken, Choice, Code, Environment, Error, Fingerprint, Preview, Source,
    Transcript,
    error::CANCELLED,
    limits::{LIMITS, MAX_TIMEOUT},
    pi,
    plan::Plan,
    workdir::Workdir,
};

/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(500);

/// Previews and confirms actions. It caches nothing: each step reads Pi's files afresh.
#[derive(Clone, Debug)]
#[must_use]
pub struct Runner {
    host: Environment,
    profile: Option<Choice>,
    pi: Option<PathBuf>,
    timeout: Duration,
}

/// A confirmed action, which can send one text once.
#[derive(Debug)]
#[must_use]
pub struct Confirmed<'a> {
    runner: &'a Runner,
    action: Action,
    fingerprint: Fingerprint,
}

/// The model's reply, which a person still has to review. `Debug` does not show it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    /// The preview that was confirmed.
    #[serde(flatten)]
    pub preview: Preview,
    /// The reply, untrimmed.
    pub text: String,
    /// How long the send took.
    pub duration_ms: u64,
}

impl Runner {
    /// A runner that finds Node, Pi and Pi's settings through `host`.
    pub fn new(host: Environment) -> Self {
        Self { host, profile: None, pi: None, timeout: MAX_TIMEOUT }
    }

    /// Uses `choice` in place of Pi's saved defaults, which stay as they are.
    pub fn profile(self, choice: Choice) -> Self {
        Self { profile: Some(choice), ..self }
    }

    /// Uses this Pi in place of the one on `PATH`: its command, or the folder that npm installed it
    /// into.
    pub fn pi(self, path: impl Into<PathBuf>) -> Self {
        Self { pi: Some(path.into()), ..self }
    }

    /// Gives a send less than the default of 180 seconds.
    pub fn timeout(self, timeout: Duration) -> Result<Self, Error> {
        let in_range = (Duration::from_millis(1)..=MAX_TIMEOUT).contains(&timeout);
        Code::Options.unless(in_range, "The timeout must be from 1 ms to 180 s.")?;
        Ok(Self { timeout, ..self })
    }

    /// Says where a text would go. It starts no process, writes nothing, and reads no credential.
    pub fn prepare(&self, action: Action) -> Result<Preview, Error> {
        Ok(self.plan(action)?.preview)
    }

    /// Accepts the `fingerprint` of a reviewed preview, if nothing has changed since.
    pub fn confirm(
        &self,
        action: Action,
        fingerprint: Fingerprint,
    ) -> Result<Confirmed<'_>, Error> {
        let confirmed = Confirmed { runner: self, action, fingerprint };
        confirmed.unchanged_plan().map(|_| confirmed)
    }

    fn plan(&self, action: Action) -> Result<Plan, Error> {
        Plan::resolve(action, &self.host, self.profile.as_ref(), self.pi.as_deref())
    }
}

impl Confirmed<'_> {
    /// Sends `source` to the provider, and never tries again.
    ///
    /// Pi's process group has been ended when this returns. Dropping the future kills it.
    pub async fn send(self, source: &Source, cancel: &CancellationToken) -> Result<Answer, Error> {
        let started = Instant::now();
        let bounds = Bounds::within(self.runner.timeout)
            .grace(GRACE)
            .stdout(LIMITS.stream_bytes)
            .stderr(LIMITS.stderr_bytes);
        // Any time may have passed since the confirmation, and a sent text cannot be taken back.
        let plan = self.unchanged_plan()?;

        let workdir = Workdir::create(&self.runner.host)?;
        let text = run_pi(&plan, source, workdir.path(), bounds, cancel).await;
        workdir.remove()?;
        let text = text?;

        self.unchanged_plan().map_err(|error| {
            error.code.because(
                "Pi or its configuration changed during the run. The text was sent, but the answer \
                 is withheld. Run prepare again.",
            )
        })?;
        if cancel.is_cancelled() {
            return Err(CANCELLED);
        }
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        Ok(Answer { preview: plan.preview, text, duration_ms })
    }

    fn unchanged_plan(&self) -> Result<Plan, Error> {
        let plan = self.runner.plan(self.action)?;
        Code::Confirmation.unless(
            plan.preview.fingerprint == self.fingerprint,
            "The fingerprint is not that of the present setup, so nothing was sent. Run prepare \
             again and review it.",
        )?;
        Ok(plan)
    }
}

async fn run_pi(
    plan: &Plan,
    source: &Source,
    workdir: &Path,
    bounds: Bounds,
    cancel: &CancellationToken,
) -> Result<String, Error> {
    let node = plan.node.real(bounds, cancel).await?;
    let envelope = source.envelope(plan.preview.action);
    let mut transcript = Transcript::new(&envelope, &plan.preview.choice.model);
    if let Some(system_prompt) = plan.reported_system_prompt {
        transcript = transcript.with_system_message(system_prompt);
    }
    let child = plan.invocation.spawn(&node, workdir)?;
    let outcome =
        child.stream(envelope.as_bytes(), bounds, cancel, |bytes| transcript.feed(bytes)).await;
    pi::check_ending(&outcome)?;
    transcript.finish()
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("preview", &self.preview).finish_non_exhaustive()
    }
}
