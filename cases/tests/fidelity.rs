//! The fake against the real Core, on random inputs and command lines.
//!
//! `FIDELITY_SEED` and `FIDELITY_COUNT` choose another, or a longer, run.

use std::{
    env,
    ffi::OsString,
    io::Write,
    process::{Command, Stdio},
};

use career_cases::core::{CoreCall, generate};
use career_matrix::{Operation, Release};
use fake_career::{ProcessOutput, honest};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::TestRunner};
use serde_json::{Value, json};

/// The codes that rest on Core's own parsing, for which the fake has a simpler rule.
const PARSING_CODES: [&str; 2] = ["enrichment_not_eligible", "enrichment_non_target_populated"];

/// The members of a result that follow from the input by rule, and not by scoring.
const RULED: [&str; 9] = [
    "schema_version",
    "core_version",
    "document_id",
    "baseline_resume",
    "changes",
    "discarded_changes",
    "proposed_preview_text",
    "selected_changes",
    "assisted_resume_text",
];

fn real(args: &[String], stdin: &[u8]) -> ProcessOutput {
    let mut command = Command::new(env::var_os("CAREER_REAL_CORE").expect("CAREER_REAL_CORE"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // Core stops reading at its limit, and writes nothing until it has stopped.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    ProcessOutput {
        exit: output.status.code().unwrap(),
        stdout: output.stdout,
        stderr: output.stderr,
    }
}

fn fake(release: &Release, args: &[String], mut stdin: &[u8]) -> ProcessOutput {
    honest::answer(release, &args.iter().map(OsString::from).collect::<Vec<_>>(), &mut stdin)
}

fn release() -> Release {
    let version = String::from_utf8(real(&["--version".into()], b"").stdout).unwrap();
    Release::select(version.trim().trim_start_matches("career ")).unwrap()
}

fn runner() -> TestRunner {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    generate::runner(number("FIDELITY_SEED", 1).into(), number("FIDELITY_COUNT", 150))
}

fn parsed(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap_or_default()
}

/// All of an answer that the fake promises to match.
fn verdict(answer: &ProcessOutput) -> Value {
    let (result, error) = (parsed(&answer.stdout), parsed(&answer.stderr));
    let is_one_line = |bytes: &[u8]| !bytes.trim_ascii_end().contains(&b'\n');
    json!({
        "exit": answer.exit,
        "code": error["code"],
        "field_path": error["field_path"],
        "silent": [answer.stdout.is_empty(), answer.stderr.is_empty()],
        "compact": [result.is_object() && is_one_line(&answer.stdout), is_one_line(&answer.stderr)],
        "result": RULED.map(|name| &result[name]),
    })
}

fn real_schema(release: &Release, id: &str) -> jsonschema::Validator {
    let call = CoreCall { schema_id: Some(id.into()), ..CoreCall::of(Operation::SchemaBundle) };
    let bundle = real(&call.arguments(release, "-").unwrap(), b"");
    jsonschema::validator_for(&parsed(&bundle.stdout)).unwrap()
}

#[test]
#[ignore = "needs the real Core"]
fn any_document_gets_the_real_verdict_and_a_result_under_the_real_schema() {
    let release = release();
    for descriptor in release.operations.iter().filter(|it| it.maximum_input_bytes.is_some()) {
        let operation = &descriptor.operation_id;
        let schema = real_schema(&release, &descriptor.output_schema_id);
        let outcome = runner().run(&generate::inputs(operation).unwrap(), |input| {
            let call = CoreCall { input, ..CoreCall::of(operation.clone()) };
            let (args, stdin) =
                (call.arguments(&release, "-").unwrap(), call.stdin(&release).unwrap());
            let (real, fake) = (verdict(&real(&args, &stdin)), fake(&release, &args, &stdin));
            if fake.exit == 0 {
                let result = parsed(&fake.stdout);
                prop_assert_eq!(schema.validate(&result).map_err(|it| it.to_string()), Ok(()));
            }
            let fake = verdict(&fake);
            let is_reparsed = call.input.set.contains_key("/resume/text")
                && PARSING_CODES.iter().any(|code| real["code"] == *code || fake["code"] == *code);
            prop_assert!(is_reparsed || real == fake, "real: {real}\nfake: {fake}");
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{operation}: {failure}"));
    }
}

#[test]
#[ignore = "needs the real Core"]
fn any_command_line_gets_the_real_verdict() {
    let release = release();
    let paths = release.operations.iter().map(|it| it.cli_path.join(" "));
    let paths: Vec<_> = paths.chain(["", "resume", "help", "job help"].map(String::from)).collect();
    let words = select(&[
        "--input -",
        "--input=-",
        "--input",
        "--input=",
        "--input .",
        "--input no-such-file",
        "--format json",
        "--format=json-compact",
        "--format json-pretty",
        "--format text",
        "--format JSON",
        "--format",
        "--id career.error.v1",
        "--id career.none.v1",
        "--",
        "-",
        "-h",
        "--help",
        "-V",
        "--version",
        "--inp -",
        "help",
        "list",
        "analyze",
        "job",
    ]);
    let stdin = CoreCall::of(Operation::ResumeAnalyze).stdin(&release).unwrap();
    let outcome = runner().run(&(select(paths), vec(words, 0..4)), |(path, words)| {
        let line = format!("{path} {}", words.join(" "));
        let args: Vec<_> = line.split_whitespace().map(String::from).collect();
        prop_assert_eq!(verdict(&real(&args, &stdin)), verdict(&fake(&release, &args, &stdin)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
#[ignore = "needs the real Core"]
fn discovery_results_and_errors_are_valid_under_the_real_schemas() {
    let release = release();
    for operation in [Operation::CoreCapabilities, Operation::CoreOperations, Operation::SchemaList]
    {
        let schema =
            real_schema(&release, &release.descriptor(&operation).unwrap().output_schema_id);
        let args = CoreCall::of(operation).arguments(&release, "-").unwrap();
        schema.validate(&parsed(&fake(&release, &args, b"").stdout)).unwrap();
    }
    let envelope = parsed(&fake(&release, &[], b"").stderr);
    real_schema(&release, "career.error.v1").validate(&envelope).unwrap();
}
