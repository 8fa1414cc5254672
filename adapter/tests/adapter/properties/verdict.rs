use std::thread;

use career_adapter::{
    Error, ErrorCode, Mode, Operation, Output,
    check::{self, OutputLimits},
};
use fake_career::{Action, Bytes, Faults, ProcessOutput, ScriptedOutput};
use process_boundary::{Ending, Outcome};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::{for_all, patches};
use crate::{
    fixture::{ANALYZE, CANARY, Fixture, analyze},
    oracle::{self, RELEASE, patched},
};

/// A result, a refusal or a mixture of them, a little damaged.
fn answer() -> impl Strategy<Value = ProcessOutput> {
    let result = format!("{{\"{CANARY}\":[\"é€😀\",-1.5,null]}}\n");
    let envelope = (oracle::ENVELOPE.sample)().replace("No.", CANARY);
    let stream = |text: &String| {
        let text = text.clone();
        patches().prop_map(move |patches| patched(&text, &patches))
    };
    let none = || Just(Vec::new());
    prop_oneof![
        3 => (stream(&result), none(), Just(0)),
        2 => (select(vec![vec![], b" \n".to_vec()]), stream(&envelope), 0..8),
        1 => (stream(&result), stream(&envelope), 0..3),
    ]
    .prop_map(|(stdout, stderr, exit)| ProcessOutput { stdout, stderr, exit })
}

/// The contract's order of precedence, for a small answer that is read whole.
fn plain_verdict(
    ProcessOutput { stdout, stderr, exit }: &ProcessOutput,
) -> Result<String, ErrorCode> {
    let (Ok(stdout), Ok(stderr)) = (str::from_utf8(stdout), str::from_utf8(stderr)) else {
        return Err(ErrorCode::MalformedResult);
    };
    let body = stdout.strip_suffix('\n').filter(|body| body.trim() == *body).unwrap_or_default();
    let is_object = serde_json::from_str::<Value>(body).is_ok_and(|value| value.is_object());
    Err(match exit {
        2..=6 if stdout.trim().is_empty() && oracle::envelope(stderr).is_some() => {
            ErrorCode::CareerCliError
        }
        0 if !stderr.is_empty() => ErrorCode::UnexpectedStderr,
        0 if stdout.lines().count() > 2 => ErrorCode::ResultTooManyLines,
        0 if is_object => return Ok(body.to_owned()),
        0 => ErrorCode::MalformedResult,
        _ => ErrorCode::CliFailure,
    })
}

fn compare(result: Result<Output, Error>, answer: &ProcessOutput) {
    if let Err(error) = &result {
        let mut serialised = serde_json::json!(error);
        serialised["career_error"].take();
        assert!(!format!("{error} {error:?} {serialised}").contains(CANARY));
    }
    assert_eq!(result.map(Output::into_string).map_err(|it| it.code()), plain_verdict(answer));
}

#[test_support::test]
async fn any_bytes_get_the_plain_verdict_and_no_error_holds_them() {
    let limits =
        OutputLimits::new(RELEASE.descriptor(&Operation::ResumeAnalyze).unwrap(), Mode::Managed);
    for_all(3_000, answer(), |answer| {
        let ProcessOutput { stdout, stderr, exit } = answer.clone();
        let ending = Ending::Exited(exit);
        let outcome = Outcome { ending, stdout, stderr, input_delivered: true, stragglers: false };
        compare(check::result(outcome, limits, &RELEASE), &answer);
    });
}

#[test_support::test]
async fn any_chunking_gets_the_plain_verdict() {
    let test = || {
        let (fixture, runtime) = (Fixture::honest(), Runtime::new().unwrap());
        let career = fixture.career();
        for_all(60, (answer(), vec(any::<(Index, Index)>(), 0..6)), |(answer, cuts)| {
            let faults = Faults::on(ANALYZE, in_pieces(answer.clone(), &cuts));
            fixture.stage.script("core", faults).write_beside(&fixture.core).unwrap();
            compare(runtime.block_on(career.call(analyze())), &answer);
        });
    };
    // proptest blocks, so this needs a thread that has no runtime yet.
    thread::spawn(test).join().unwrap();
}

/// Writes a piece of each stream for each cut, with pauses so that each is read by itself.
fn in_pieces(mut answer: ProcessOutput, cuts: &[(Index, Index)]) -> Vec<Action> {
    let piece = |rest: &mut Vec<u8>, cut: &Index| Bytes::Hex {
        hex: rest.drain(..cut.index(rest.len() + 1)).collect(),
    };
    let mut actions = Vec::new();
    for (out, err) in cuts {
        actions.push(Action::Write(piece(&mut answer.stdout, out)));
        actions.push(Action::WriteStderr(piece(&mut answer.stderr, err)));
        actions.push(Action::Sleep(1));
    }
    let [stdout, stderr] = [answer.stdout, answer.stderr].map(|hex| Bytes::Hex { hex });
    actions.push(Action::Answer(ScriptedOutput { stdout, stderr, exit: answer.exit }));
    actions
}
