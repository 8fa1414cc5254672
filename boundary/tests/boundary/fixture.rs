use std::{path::PathBuf, time::Duration};

use fake_career::{Action, Descendant, Faults, ScriptedOutput, Stage, Stream, journal::Process};
use process_boundary::{Bounds, CancellationToken, Child, Environment, Outcome, Program};

/// More than any system's pipe holds.
pub(crate) const LARGE: usize = 2_000_000;

/// A program that follows a list of actions.
pub(crate) struct Fixture {
    pub(crate) stage: Stage,
    pub(crate) path: PathBuf,
}

impl Fixture {
    /// After `actions` it exits with 0, and prints nothing more.
    pub(crate) fn new(actions: impl IntoIterator<Item = Action>) -> Self {
        let stage = Stage::new().unwrap();
        let actions = [Action::Answer(ScriptedOutput::default())].into_iter().chain(actions);
        Self { path: stage.core(Faults::on("*", Vec::from_iter(actions))).unwrap(), stage }
    }

    pub(crate) fn program(&self) -> Program {
        Program::new(&self.path).env(&Environment::of_this_process().allowing(Environment::SYSTEM))
    }

    pub(crate) fn spawn(&self) -> Child {
        self.program().spawn().unwrap()
    }

    pub(crate) async fn run(&self, input: &[u8], bounds: Bounds) -> Outcome {
        self.spawn().run(input, bounds, &CancellationToken::new()).await
    }

    /// Blocks until the child itself is waiting.
    pub(crate) fn waiting(&self) -> Process {
        self.stage.journal().wait_for(|it| it.has_waited() && !it.is_descendant()).unwrap()
    }

    pub(crate) fn survivors(&self) -> usize {
        self.stage.journal().survivors().unwrap().len()
    }

    /// Blocks until no fake runs and the child has been reaped, so no runtime has a part in that.
    pub(crate) fn wait_until_gone(&self) {
        let gone = |it: &Process| !it.is_descendant() && self.survivors() == 0 && is_reaped(it);
        self.stage.journal().wait_for(gone).unwrap();
    }
}

/// A zombie can still be signalled.
#[cfg(unix)]
fn is_reaped(process: &Process) -> bool {
    use rustix::process::{Pid, test_kill_process};
    test_kill_process(Pid::from_raw(process.start.pid.cast_signed()).unwrap()).is_err()
}

#[cfg(windows)]
fn is_reaped(_: &Process) -> bool {
    true
}

pub(crate) fn generous_bounds() -> Bounds {
    Bounds::within(Duration::from_secs(30)).stdout(LARGE)
}

/// Starts a descendant that only force will end.
pub(crate) fn straggler(holds: &[Stream]) -> Action {
    let actions = vec![Action::IgnoreSigterm, Action::Hang];
    Action::Spawn(Descendant { actions, holds: holds.to_vec(), escapes: false })
}
