//! What is left when a caller walks away.

use std::{env, thread};

use assert_cmd::Command;
use career_adapter::Career;
use fake_career::{Action, Descendant, Faults, journal::Process};
use tokio::runtime::Runtime;

use crate::{
    SOAK_FLAG,
    world::{ANALYZE, World, analyze, begin},
};

/// A Core that has a child, where neither would obey a polite stop.
fn stubborn(trigger: &str) -> World {
    let actions = vec![Action::IgnoreSigterm, Action::Hang];
    let child = Action::Spawn(Descendant { actions: actions.clone(), ..Descendant::default() });
    World::new(Faults::on(trigger, [vec![child], actions].concat()))
}

async fn tree(world: &World) -> [Process; 2] {
    let core = world.wait_for(|it| it.has_waited() && !it.is_descendant()).await;
    [core, world.wait_for(Process::is_descendant).await]
}

async fn drop_a_call_and_call_again(world: &World, career: &Career) {
    let call = begin(career, analyze());
    let tree = tree(world).await;
    call.abort();
    call.await.unwrap_err();
    tree.iter().for_each(|process| world.wait_until_gone(process));
    career.call(analyze()).await.unwrap();
}

#[test_support::test]
async fn a_call_ends_its_tree_and_frees_its_slot() {
    let world = stubborn("resume.analyze#1");
    drop_a_call_and_call_again(&world, &world.builder("bin").max_children(1).build()).await;
    assert_eq!(world.probes(), 1);
}

#[test_support::test]
async fn the_only_caller_ends_the_probe() {
    let world = stubborn("core.operations#1");
    drop_a_call_and_call_again(&world, &world.builder("bin").max_children(1).build()).await;
    assert_eq!(world.probes(), 2);
}

#[test_support::test]
async fn the_runtime_ends_the_tree() {
    let world = stubborn(ANALYZE);
    let (runtime, career) = (Runtime::new().unwrap(), world.career());
    runtime.spawn(async move { career.call(analyze()).await });
    let tree = tree(&world).await;
    thread::spawn(|| drop(runtime)).join().unwrap();
    tree.iter().for_each(|process| world.wait_until_gone(process));
}

#[test_support::test]
async fn at_random_leaves_no_process_descriptor_or_thread() {
    Command::new(env::current_exe().unwrap()).arg(SOAK_FLAG).assert().success();
}
