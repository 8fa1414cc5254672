//! Dropping a call or its runtime leaves no process behind.

use std::{env, thread};

use assert_cmd::Command;
use career_adapter::Career;
use fake_career::{Action, Descendant, Faults, journal::Process};
use tokio::runtime::Runtime;

use crate::{
    SOAK_FLAG,
    fixture::{ANALYZE, Fixture, analyze, begin},
};

/// A Core that has a child, both of which ignore SIGTERM.
fn ignoring_sigterm(trigger: &str) -> Fixture {
    let actions = vec![Action::IgnoreSigterm, Action::Hang];
    let child = Action::Spawn(Descendant { actions: actions.clone(), ..Descendant::default() });
    Fixture::new(Faults::on(trigger, [vec![child], actions].concat()))
}

async fn tree(fixture: &Fixture) -> [Process; 2] {
    let core = fixture.wait_for(|it| it.has_waited() && !it.is_descendant()).await;
    [core, fixture.wait_for(Process::is_descendant).await]
}

async fn drop_a_call_and_call_again(fixture: &Fixture, career: &Career) {
    let call = begin(career, analyze());
    let tree = tree(fixture).await;
    call.abort();
    call.await.unwrap_err();
    tree.iter().for_each(|process| fixture.wait_until_gone(process));
    career.call(analyze()).await.unwrap();
}

#[test_support::test]
async fn a_call_ends_its_tree_and_frees_its_slot() {
    let fixture = ignoring_sigterm("resume.analyze#1");
    drop_a_call_and_call_again(&fixture, &fixture.builder("bin").max_children(1).build()).await;
    assert_eq!(fixture.probes(), 1);
}

#[test_support::test]
async fn the_only_caller_ends_the_probe() {
    let fixture = ignoring_sigterm("core.operations#1");
    drop_a_call_and_call_again(&fixture, &fixture.builder("bin").max_children(1).build()).await;
    assert_eq!(fixture.probes(), 2);
}

#[test_support::test]
async fn the_runtime_ends_the_tree() {
    let fixture = ignoring_sigterm(ANALYZE);
    let (runtime, career) = (Runtime::new().unwrap(), fixture.career());
    runtime.spawn(async move { career.call(analyze()).await });
    let tree = tree(&fixture).await;
    thread::spawn(|| drop(runtime)).join().unwrap();
    tree.iter().for_each(|process| fixture.wait_until_gone(process));
}

#[test_support::test]
async fn at_random_leaves_no_process_descriptor_or_thread() {
    Command::new(env::current_exe().unwrap()).arg(SOAK_FLAG).assert().success();
}
