use std::time::Duration;

use career_cases::{Body, Case, Suite, adapter::AdapterCase};
use career_matrix::Operation;
use fake_career::{
    Stream,
    journal::{Digest, Event, Kind, Process, Start},
};

use super::judge;
use crate::{
    check::adapter::{
        CANARY,
        observation::{CallEnding, FakeRun, Observation, ObservedCall, StageFacts},
        plan::{Plan, PlannedCall},
    },
    model::{Check, NotPassed},
};

/// A case of two overlapping calls, and what a right adapter would show in it.
struct Example {
    case: Case,
    body: AdapterCase,
    seen: Observation,
}

impl Example {
    fn new(more: &str) -> Self {
        let mut suite = Suite::default();
        let header =
            "[[case]]\nid = 'it'\ncovers = ['FRM-1']\nwhy = 'A test.'\nstage.explicit = {}";
        let text = format!(
            "{header}\nduring = [{{ begin = {{}} }}]\nexpect.operations.explicit = 2\n{more}"
        );
        suite.add_text("it.toml", &text).unwrap();
        let case = suite.get("it").unwrap().clone();
        let Body::Adapter(body) = case.body.clone() else { panic!() };

        let stage = StageFacts { root: "/stage".into(), time_scale: 1.0, ..StageFacts::default() };
        let calls = Plan::new(&body, &stage.variables, &stage.env, 1.0).unwrap().calls;
        let runs = calls.iter().map(run).collect();
        let calls = calls.into_iter().map(|plan| answered(plan, 1_000)).collect();
        Self {
            case,
            body: *body,
            seen: Observation { stage, calls, runs, ..Observation::default() },
        }
    }

    fn checks(&self) -> Vec<Check> {
        match judge(&self.case, &self.body, &self.seen) {
            Ok(()) => Vec::new(),
            Err(NotPassed::Failed { findings, .. }) => findings.iter().map(|it| it.check).collect(),
            Err(other) => panic!("{other}"),
        }
    }
}

fn result(call: &PlannedCall) -> String {
    format!(r#"{{"for":{}}}"#, call.invoke.id)
}

fn answered(plan: PlannedCall, milliseconds: u64) -> ObservedCall {
    let (answer, after) = (Ok(result(&plan)), Duration::from_millis(milliseconds));
    ObservedCall {
        plan,
        ending: CallEnding::Answered { answer, after },
        window: 0..usize::MAX,
        start_delay: Duration::ZERO,
    }
}

fn run(call: &PlannedCall) -> FakeRun {
    let stdin = call.document().unwrap_or_default().to_vec();
    let start = Start {
        name: "explicit".into(),
        kind: Kind::Core(Some(Operation::from_id(&call.invoke.operation))),
        argv: call.arguments(&Default::default()).unwrap().into_iter().map(String::from).collect(),
        pid: 2,
        parent_pid: Some(1),
        inherited_descriptors: Vec::new(),
        streams_on_disk: Vec::new(),
        executable: "career".into(),
        node_script: None,
        env: Default::default(),
        cwd: "cwd".into(),
    };
    let stdout = Digest::of((result(call) + "\n").as_bytes());
    let events =
        vec![Event::Stdin(stdin.len()), Event::Exit { status: 0, stdout, stderr: String::new() }];
    FakeRun {
        process: Process { id: call.invoke.id.to_string(), start, events },
        stdin,
        stdout: Vec::new(),
    }
}

#[test]
fn a_right_adapter_has_no_findings() {
    assert_eq!(Example::new("").checks(), []);
}

#[test]
fn each_result_must_come_from_the_run_that_read_its_document() {
    let mut swapped = Example::new("");
    let [main, other] = &mut swapped.seen.calls[..] else { panic!() };
    std::mem::swap(&mut main.ending, &mut other.ending);
    assert_eq!(swapped.checks(), [Check::Result, Check::Result]);

    let mut sent_twice = Example::new("");
    sent_twice.seen.runs[1].stdin = sent_twice.seen.runs[0].stdin.clone();
    assert_eq!(sent_twice.checks(), [Check::Result]);
}

#[test]
fn a_run_from_before_the_call_cannot_answer_it() {
    let mut example = Example::new("");
    example.seen.calls[1].window = 2..2;
    assert_eq!(example.checks(), [Check::Result]);
}

#[test]
fn a_cut_document_is_found_when_its_call_succeeds() {
    let mut example = Example::new("");
    example.seen.runs[0].stdin.pop();
    assert_eq!(example.checks(), [Check::Document]);
}

#[test]
fn every_operation_has_its_fixed_arguments() {
    let mut example = Example::new("");
    example.seen.runs[1].process.start.argv.pop();
    assert_eq!(example.checks(), [Check::Argv]);
}

#[test]
fn an_answer_is_late_only_beyond_what_an_ordinary_call_takes() {
    for (control_ms, checks) in [(10, &[Check::Late][..]), (600, &[])] {
        let mut example = Example::new("expect.at_most_ms = 500");
        let control = PlannedCall::control(2).unwrap();
        example.seen.runs.push(run(&control));
        example.seen.calls.push(ObservedCall { window: 2..3, ..answered(control, control_ms) });
        assert_eq!(example.checks(), checks);
    }
}

#[test]
fn what_is_left_behind_or_leaked_is_found() {
    type Flaw = fn(&mut Observation);
    let flaws: [(Flaw, Check); 6] = [
        (|seen| seen.runs[0].process.start.streams_on_disk.push(Stream::Stdin), Check::Privacy),
        (|seen| _ = seen.logged.insert(CANARY.into()), Check::Privacy),
        (|seen| _ = seen.files_with_canary.insert("/stage/tmp/copy".into()), Check::Privacy),
        (|seen| seen.survivors.push(seen.runs[0].process.clone()), Check::Survivor),
        (|seen| seen.zombies.push(seen.runs[0].process.clone()), Check::Leak),
        (|seen| seen.descriptor_leaks.push((33, 33)), Check::Leak),
    ];
    for (flaw, check) in flaws {
        let mut example = Example::new("");
        flaw(&mut example.seen);
        assert_eq!(example.checks(), [check]);
    }
}

#[test]
fn a_fault_that_no_run_reached_fails_the_case() {
    let example = Example::new("call.on.'resume.analyze' = ['read-stdin']");
    assert_eq!(example.checks(), [Check::Unreached]);
}
