use std::time::Duration;

use career_adapter::{Career, ErrorCode, Operation, Request, Standby};
use fake_career::{Action, Faults, ScriptedOutput, journal::Process};

use crate::fixture::{ANALYZE, Fixture, RESUME, analyze, code};

async fn start(fixture: &Fixture, career: &Career) -> (Standby, Process) {
    let standby = career.start_ahead(Operation::ResumeAnalyze).await.unwrap();
    (standby, fixture.wait_for(Process::is_operation).await)
}

#[test_support::test]
async fn is_probed_first_and_gets_the_document_itself() {
    let fixture = Fixture::honest();
    let career = fixture.career();
    let (standby, process) = start(&fixture, &career).await;
    assert_eq!(fixture.processes(|_| true).last().unwrap().id, process.id);
    assert_eq!((fixture.probes(), standby.operation()), (1, &Operation::ResumeAnalyze));

    let output = standby.call(analyze()).await.unwrap();
    assert_eq!(fixture.stage.journal().stdin(&process), RESUME.as_bytes());
    assert_eq!(fixture.processes(Process::is_operation).len(), 1);
    assert_eq!(fixture.stage.journal().survivors().unwrap(), []);
    assert_eq!(output, career.call(analyze()).await.unwrap());
}

#[test_support::test]
async fn is_never_started_from_a_core_that_fails_the_probe() {
    let fixture = Fixture::new(Faults::on("schema.bundle", [Action::Exit(1)]));
    let standby = fixture.career().start_ahead(Operation::ResumeAnalyze).await;
    assert_eq!(code(standby), ErrorCode::RuntimeUnavailable);
    assert_eq!(fixture.processes(Process::is_operation), []);
}

#[test_support::test]
async fn is_only_for_operations_that_take_a_document() {
    let fixture = Fixture::honest();
    for operation in [Operation::CoreCapabilities, Operation::SchemaExport, Operation::from_id("x")]
    {
        assert_eq!(code(fixture.career().start_ahead(operation).await), ErrorCode::InvalidRequest);
    }
    assert_eq!(fixture.processes(|_| true), []);
}

#[test_support::test]
async fn has_its_timeout_from_the_hand_over() {
    let fixture = Fixture::honest();
    let (standby, process) = start(&fixture, &fixture.career()).await;
    let request = analyze();
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(3_600)).await;
    tokio::time::resume();
    standby.call(request).await.unwrap();
    assert_eq!(fixture.stage.journal().stdin(&process), RESUME.as_bytes());
}

#[test_support::test]
async fn is_stopped_by_that_timeout() {
    let fixture = Fixture::new(Faults::on(ANALYZE, [Action::Hang]));
    let (standby, _) = start(&fixture, &fixture.career()).await;
    let result = standby.call(analyze().timeout(Duration::from_millis(10))).await;
    assert_eq!(code(result), ErrorCode::Timeout);
    assert_eq!(fixture.stage.journal().survivors().unwrap(), []);
    assert_eq!(fixture.processes(Process::is_operation).len(), 1);
}

#[test_support::test]
async fn is_ended_by_a_drop() {
    let fixture = Fixture::new(Faults::on(ANALYZE, [Action::Hang]));
    let (standby, process) = start(&fixture, &fixture.career()).await;
    drop(standby);
    fixture.wait_until_gone(&process);
}

#[test_support::test]
async fn holds_no_slot_while_it_waits() {
    let fixture = Fixture::honest();
    let career = fixture.builder("bin").max_children(1).build();
    let (standby, _) = start(&fixture, &career).await;
    career.call(analyze()).await.unwrap();
    standby.call(analyze()).await.unwrap();
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn that_has_died_gives_way_to_an_ordinary_call() {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    let dies = [
        Action::ReadOnly(0),
        Action::Answer(ScriptedOutput { exit: 1, ..ScriptedOutput::default() }),
    ];
    let fixture = Fixture::new(Faults::on("resume.analyze#1", dies));
    let (standby, process) = start(&fixture, &fixture.career()).await;
    let pid = Pid::from_raw(process.start.pid.cast_signed()).unwrap();
    waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();

    standby.call(analyze()).await.unwrap();
    assert_eq!((fixture.processes(Process::is_operation).len(), fixture.probes()), (2, 1));
}

/// Windows does not let a running executable be removed.
#[cfg(unix)]
#[test_support::test]
async fn whose_route_has_changed_gets_no_document() {
    let fixture = Fixture::honest();
    let (standby, process) = start(&fixture, &fixture.career()).await;
    fixture.replace_core("new", Faults::default());
    standby.call(analyze()).await.unwrap();
    fixture.wait_until_gone(&process);
    assert_eq!((fixture.readers(), fixture.probes()), (vec!["new".to_owned()], 2));
}

#[test_support::test]
async fn for_another_operation_gets_no_document() {
    let fixture = Fixture::new(Faults::on(
        ANALYZE,
        [Action::ReadStdin, Action::Answer(ScriptedOutput::default())],
    ));
    let (standby, process) = start(&fixture, &fixture.career()).await;
    standby.call(Request::document(Operation::ResumeEvaluate, RESUME).unwrap()).await.unwrap();
    fixture.wait_until_gone(&process);
    assert_eq!(fixture.stage.journal().stdin(&process), b"");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn advances_from_a_route_that_will_not_start() {
    let fixture = Fixture::honest();
    let node = fixture.node("node", Faults::default());
    let career = fixture.builder("bin").node(node).package_root(fixture.launcher("app")).build();
    fixture.replace_core("core", Faults::default());
    career.ready().await.unwrap();

    let _busy = std::fs::File::options().write(true).open(&fixture.core).unwrap();
    start(&fixture, &career).await.0.call(analyze()).await.unwrap();
    assert_eq!(fixture.readers(), ["app"]);
}
