use std::time::Duration;

use career_adapter::{CancellationToken, Career, Error, ErrorCode, Operation, Output, Request};
use fake_career::{Action, Descendant, Faults, ScriptedOutput, Stream};
use tokio::time::{sleep, timeout};

/// What Core does. Each has an operation of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Behaviour {
    Echoes,
    LeavesAChild,
    Refuses,
    Floods,
    CutsItsOutput,
    Hangs,
    IgnoresTheStop,
}

/// What the caller does meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Caller {
    Waits,
    Cancels,
    TimesOut,
    Drops,
}

use Behaviour::*;

/// Each behaviour, with the number of calls in a hundred that have it.
const BEHAVIOURS: [(Behaviour, usize); 7] = [
    (Echoes, 70),
    (LeavesAChild, 3),
    (Refuses, 6),
    (Floods, 5),
    (CutsItsOutput, 5),
    (Hangs, 10),
    (IgnoresTheStop, 1),
];

impl Behaviour {
    fn operation(self) -> Operation {
        match self {
            Echoes => Operation::ResumeAnalyze,
            LeavesAChild => Operation::JobMatch,
            Refuses => Operation::ResumeEvaluate,
            Floods => Operation::JobNormalize,
            CutsItsOutput => Operation::ResumeVariantReview,
            Hangs => Operation::ResumeNormalize,
            IgnoresTheStop => Operation::ResumeEnrich,
        }
    }

    fn actions(self) -> Vec<Action> {
        let print = |text: &str| {
            Action::Answer(ScriptedOutput { stdout: text.into(), ..ScriptedOutput::default() })
        };
        let child = Descendant { actions: vec![Action::Hang], ..Descendant::default() };
        match self {
            Echoes => vec![Action::ReadStdin, print("${stdin}\n")],
            LeavesAChild => vec![Action::ReadStdin, Action::Spawn(child), print("${stdin}\n")],
            Refuses => vec![],
            Floods => vec![Action::Flood(Stream::Stderr)],
            CutsItsOutput => vec![Action::ReadStdin, print("${stdin}")],
            Hangs => vec![Action::Hang],
            IgnoresTheStop => vec![Action::IgnoreSigterm, Action::Hang],
        }
    }

    fn error(self) -> Option<ErrorCode> {
        match self {
            Refuses => Some(ErrorCode::CareerCliError),
            Floods => Some(ErrorCode::StderrOverflow),
            CutsItsOutput => Some(ErrorCode::MalformedResult),
            Echoes | LeavesAChild | Hangs | IgnoresTheStop => None,
        }
    }
}

pub(super) fn faults() -> Faults {
    Faults(BEHAVIOURS.map(|(it, _)| (it.operation().to_string(), it.actions())).into())
}

#[derive(Debug)]
pub(super) struct RandomCall {
    id: usize,
    behaviour: Behaviour,
    caller: Caller,
    after: Duration,
    padding: usize,
    ahead: bool,
}

impl RandomCall {
    /// The same id always draws the same call.
    pub(super) fn draw(id: usize) -> Self {
        let mut dice = fastrand::Rng::with_seed(id as u64);
        let mut hundred = BEHAVIOURS.into_iter().flat_map(|(it, n)| std::iter::repeat_n(it, n));
        let behaviour = hundred.nth(dice.usize(..100)).unwrap_or(Echoes);
        let ends = !matches!(behaviour, Hangs | IgnoresTheStop);
        let caller = if ends && dice.u8(..3) > 0 {
            Caller::Waits
        } else {
            [Caller::Cancels, Caller::TimesOut, Caller::Drops][dice.usize(..3)]
        };
        // The delay spans many orders of magnitude, to land in every phase of a call on any machine.
        let scale = dice.u32(8..17);
        let after = Duration::from_micros(dice.u64(..1 << scale));
        // Some documents are more than a pipe holds.
        let padding = if dice.u8(..20) == 0 { 70_000 } else { dice.usize(..2_000) };
        Self { id, behaviour, caller, after, padding, ahead: dice.u8(..10) == 0 }
    }

    /// How the call ended, or what was wrong with that.
    pub(super) async fn make(self, career: &Career) -> Result<&'static str, String> {
        let document = format!(r#"{{"id":{},"pad":"{}"}}"#, self.id, "x".repeat(self.padding));
        let cancel = CancellationToken::new();
        let call = self.send(career, document.clone(), cancel.clone());
        let result = match self.caller {
            Caller::Waits | Caller::TimesOut => call.await,
            Caller::Cancels => {
                let cancel = async {
                    sleep(self.after).await;
                    cancel.cancel();
                };
                tokio::join!(call, cancel).0
            }
            Caller::Drops => match timeout(self.after, call).await {
                Ok(result) => result,
                Err(_) => return Ok("dropped"),
            },
        };
        let echoes = matches!(self.behaviour, Echoes | LeavesAChild);
        match (result.map_err(|error| error.code()), self.caller) {
            (Ok(output), _) if echoes && output.as_str() == document => Ok("result"),
            (Err(code @ ErrorCode::Cancelled), Caller::Cancels)
            | (Err(code @ ErrorCode::Timeout), Caller::TimesOut) => Ok(code.as_str()),
            (Err(code), _) if Some(code) == self.behaviour.error() => Ok(code.as_str()),
            (wrong, _) => Err(format!("{self:?} gave {wrong:?}")),
        }
    }

    async fn send(
        &self,
        career: &Career,
        document: String,
        cancel: CancellationToken,
    ) -> Result<Output, Error> {
        let operation = self.behaviour.operation();
        let mut request = Request::document(operation.clone(), document)?.cancel_on(cancel);
        if self.caller == Caller::TimesOut {
            request = request.timeout(self.after);
        }
        if self.ahead {
            career.start_ahead(operation).await?.call(request).await
        } else {
            career.call(request).await
        }
    }
}
