//! The case that a waiting Core, or its launcher, ends on SIGTERM.

use std::time::Duration;

use career_cases::{RequirementId, core::CoreCall};
use process_boundary::time::{sleep, timeout};

use crate::{
    model::{NotPassed, Outcome},
    os,
    subject::core::{Core, PIPE_FILLER, RunMode, require},
};

/// How long Core may take to end.
const GRACE: Duration = Duration::from_secs(3);

/// Core may be reading before its launcher has set up the forwarding of signals. Nothing outside
/// the launcher shows when it has, so it is given this long.
const LAUNCHER_HEAD_START: Duration = Duration::from_millis(250);

/// Sends SIGTERM to the process that was started, and to no other, while it awaits a document.
pub(super) async fn judge(core: &Core, call: &CoreCall, requirement: RequirementId) -> Outcome {
    if !os::HAS_SIGTERM {
        return Err(NotPassed::NotApplicable("this system has no SIGTERM".into()));
    }
    let (_scratch, mut child) = core.spawn(call, RunMode::Plain, &mut Vec::new())?;
    let is_reading =
        matches!(timeout(core.timeout(call), child.send(&PIPE_FILLER)).await, Ok(true));
    if !core.command.arguments.is_empty() {
        sleep(LAUNCHER_HEAD_START.mul_f64(core.time_scale)).await;
    }
    // Its stdin stays open, so that only the signal can end it.
    let (mut tree, _pipes) = child.into_parts();
    let expected = "a Core that waits for the rest of its document";
    require!(is_reading && tree.terminate_child(), requirement, expected, "one that did not");
    let grace = GRACE.mul_f64(core.time_scale);
    require!(
        tree.goes_within(grace).await,
        requirement,
        format!("every process gone within {grace:?} of SIGTERM"),
        if tree.is_running() { "it still running" } else { "a descendant left behind" },
    );
    Ok(())
}
