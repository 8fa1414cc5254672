use std::time::Duration;

use career_adapter::{Career, ErrorCode, Operation, Request, Standby};
use fake_career::{Action, Faults, ScriptedOutput, journal::Process};

use crate::world::{ANALYZE, RESUME, World, analyze, code};

async fn start(world: &World, career: &Career) -> (Standby, Process) {
    let standby = career.start_ahead(Operation::ResumeAnalyze).await.unwrap();
    (standby, world.wait_for(Process::is_operation).await)
}

#[test_support::test]
async fn is_probed_first_and_gets_the_document_itself() {
    let world = World::honest();
    let career = world.career();
    let (standby, process) = start(&world, &career).await;
    assert_eq!(world.processes(|_| true).last().unwrap().id, process.id);
    assert_eq!((world.probes(), standby.operation()), (1, &Operation::ResumeAnalyze));

    let output = standby.call(analyze()).await.unwrap();
    assert_eq!(world.stage.journal().stdin(&process), RESUME.as_bytes());
    assert_eq!(world.processes(Process::is_operation).len(), 1);
    assert_eq!(world.stage.journal().survivors().unwrap(), []);
    assert_eq!(output, career.call(analyze()).await.unwrap());
}

#[test_support::test]
async fn is_never_started_from_a_core_that_fails_the_probe() {
    let world = World::new(Faults::on("schema.bundle", [Action::Exit(1)]));
    let standby = world.career().start_ahead(Operation::ResumeAnalyze).await;
    assert_eq!(code(standby), ErrorCode::RuntimeUnavailable);
    assert_eq!(world.processes(Process::is_operation), []);
}

#[test_support::test]
async fn is_only_for_operations_that_take_a_document() {
    let world = World::honest();
    for operation in [Operation::CoreCapabilities, Operation::SchemaExport, Operation::from_id("x")]
    {
        assert_eq!(code(world.career().start_ahead(operation).await), ErrorCode::InvalidRequest);
    }
    assert_eq!(world.processes(|_| true), []);
}

#[test_support::test]
async fn has_its_timeout_from_the_hand_over() {
    let world = World::honest();
    let (standby, process) = start(&world, &world.career()).await;
    let request = analyze();
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(3_600)).await;
    tokio::time::resume();
    standby.call(request).await.unwrap();
    assert_eq!(world.stage.journal().stdin(&process), RESUME.as_bytes());
}

#[test_support::test]
async fn is_stopped_by_that_timeout() {
    let world = World::new(Faults::on(ANALYZE, [Action::Hang]));
    let (standby, _) = start(&world, &world.career()).await;
    let result = standby.call(analyze().timeout(Duration::from_millis(10))).await;
    assert_eq!(code(result), ErrorCode::Timeout);
    assert_eq!(world.stage.journal().survivors().unwrap(), []);
    assert_eq!(world.processes(Process::is_operation).len(), 1);
}

#[test_support::test]
async fn is_ended_by_a_drop() {
    let world = World::new(Faults::on(ANALYZE, [Action::Hang]));
    let (standby, process) = start(&world, &world.career()).await;
    drop(standby);
    world.wait_until_gone(&process);
}

#[test_support::test]
async fn holds_no_slot_while_it_waits() {
    let world = World::honest();
    let career = world.builder("bin").max_children(1).build();
    let (standby, _) = start(&world, &career).await;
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
    let world = World::new(Faults::on("resume.analyze#1", dies));
    let (standby, process) = start(&world, &world.career()).await;
    let pid = Pid::from_raw(process.start.pid.cast_signed()).unwrap();
    waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();

    standby.call(analyze()).await.unwrap();
    assert_eq!((world.processes(Process::is_operation).len(), world.probes()), (2, 1));
}

/// Windows does not let a running executable be removed.
#[cfg(unix)]
#[test_support::test]
async fn whose_route_has_changed_gets_no_document() {
    let world = World::honest();
    let (standby, process) = start(&world, &world.career()).await;
    world.replace_core("new", Faults::default());
    standby.call(analyze()).await.unwrap();
    world.wait_until_gone(&process);
    assert_eq!((world.readers(), world.probes()), (vec!["new".to_owned()], 2));
}

#[test_support::test]
async fn for_another_operation_gets_no_document() {
    let world = World::new(Faults::on(
        ANALYZE,
        [Action::ReadStdin, Action::Answer(ScriptedOutput::default())],
    ));
    let (standby, process) = start(&world, &world.career()).await;
    standby.call(Request::document(Operation::ResumeEvaluate, RESUME).unwrap()).await.unwrap();
    world.wait_until_gone(&process);
    assert_eq!(world.stage.journal().stdin(&process), b"");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn advances_from_a_route_that_will_not_start() {
    let world = World::honest();
    let node = world.node("node", Faults::default());
    let career = world.builder("bin").node(node).package_root(world.launcher("app")).build();
    world.replace_core("core", Faults::default());
    career.ready().await.unwrap();

    let _busy = std::fs::File::options().write(true).open(&world.core).unwrap();
    start(&world, &career).await.0.call(analyze()).await.unwrap();
    assert_eq!(world.readers(), ["app"]);
}
