//! Generated inputs are worth running only if they get past the parser and near every rule.

use std::{collections::BTreeSet, ffi::OsString};

use career_cases::core::{CoreCall, generate};
use career_matrix::Release;
use fake_career::honest;
use proptest::strategy::{Strategy, ValueTree};
use serde_json::Value;

/// The codes that no document within the byte limit can provoke.
const ELSEWHERE: [&str; 4] =
    ["invalid_arguments", "input_read_failed", "cli_input_too_large", "output_write_failed"];

#[test]
fn they_reach_every_error_code_and_often_a_result() {
    let release = Release::default();
    let mut unreached: BTreeSet<_> = release
        .error_codes
        .iter()
        .filter(|code| !ELSEWHERE.contains(&code.as_str()))
        .cloned()
        .collect();
    for descriptor in release.operations.iter().filter(|it| it.maximum_input_bytes.is_some()) {
        const COUNT: u32 = 600;
        let operation = &descriptor.operation_id;
        let (inputs, mut runner) =
            (generate::inputs(operation).unwrap(), generate::runner(1, COUNT));
        let mut results = 0;
        for _ in 0..COUNT {
            let input = inputs.new_tree(&mut runner).unwrap().current();
            let call = CoreCall { input, ..CoreCall::of(operation.clone()) };
            let args: Vec<_> =
                call.arguments(&release, "-").unwrap().into_iter().map(OsString::from).collect();
            let answer = honest::answer(&release, &args, &mut &call.stdin(&release).unwrap()[..]);
            match serde_json::from_slice::<Value>(&answer.stderr) {
                Ok(envelope) => drop(unreached.remove(envelope["code"].as_str().unwrap())),
                Err(_) => results += 1,
            }
        }
        assert!(results >= COUNT / 10, "{operation} gave only {results} results");
    }
    assert_eq!(unreached, BTreeSet::new());
}
