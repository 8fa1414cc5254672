use std::time::Duration;

use career_cases::core::Call;
use tokio::time::{sleep, timeout};

use super::{Core, Halt, Judged, ensure, process::Manner, scratch::Scratch, trickle::PRIMER};

/// How long a Core that obeys at all is given to go.
const GRACE: Duration = Duration::from_secs(3);

const LAUNCHER_HEAD_START: Duration = Duration::from_millis(250);

impl Core {
    /// Sends SIGTERM to the process that was started, and to no other, while it awaits a document.
    pub(crate) async fn ends_on_sigterm(&self, call: &Call, requirement: &str) -> Judged {
        if cfg!(windows) {
            return Err(Halt::NotApplicable("Windows has no SIGTERM".into()));
        }
        let scratch = Scratch::new()?;
        let mut child = self.spawn(call, "-", &scratch, Manner::Plain)?;
        let is_reading = timeout(self.patience(call), child.send(&PRIMER)).await == Ok(true);
        if self.start.script.is_some() {
            // Core may be reading before its launcher has set up the forwarding, and nothing
            // outside the launcher shows when it has.
            sleep(LAUNCHER_HEAD_START.mul_f64(self.time_scale)).await;
        }
        // Its stdin stays open, so that only the signal can end it.
        let (mut tree, _pipes) = child.into_parts();
        let expected = "a Core that waits for the rest of its document";
        ensure!(is_reading && tree.terminate_child(), requirement, expected, "one that did not");
        let grace = GRACE.mul_f64(self.time_scale);
        ensure!(
            tree.goes_within(grace).await,
            requirement,
            format!("every process gone within {grace:?} of SIGTERM"),
            if tree.is_running() { "it still running" } else { "a descendant left behind" },
        );
        Ok(())
    }
}
