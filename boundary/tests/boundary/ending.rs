use std::{thread, time::Duration};

use fake_career::{Action, Stream};
use process_boundary::{Bounds, CancellationToken, Ending, Stop};
use tokio::{runtime, time};

use crate::world::{World, ample, straggler};

fn stubborn() -> World {
    World::new([straggler(&[]), Action::IgnoreSigterm, Action::Hang])
}

#[test_support::test]
async fn the_deadline_is_absolute() {
    // This child would finish at once, but the time is up before its run begins.
    let (world, bounds) = (World::new([Action::ReadStdin]), ample());
    time::pause();
    time::advance(Duration::from_secs(3_600)).await;
    time::resume();
    assert_eq!(world.run(b"", bounds).await.ending, Ending::Stopped(Stop::TimedOut));
}

#[test_support::test]
async fn a_child_that_has_finished_is_never_late() {
    let world = World::new([Action::Stdout("done".into())]);
    let mut child = world.spawn();
    while child.is_running() {
        time::sleep(Duration::from_millis(1)).await;
    }
    let outcome = child.run(b"", Bounds::within(Duration::ZERO), &CancellationToken::new()).await;
    assert_eq!((outcome.ending, &outcome.stdout[..]), (Ending::Exited(0), &b"done"[..]));
}

#[test_support::test]
async fn an_endless_timeout_never_passes() {
    let outcome = World::new([]).run(b"", Bounds::within(Duration::MAX).grace(Duration::MAX)).await;
    assert_eq!(outcome.ending, Ending::Exited(0));
}

#[test_support::test]
async fn a_cancellation_beats_the_deadline_and_ends_the_tree() {
    let (world, cancel) = (stubborn(), CancellationToken::new());
    let child = world.spawn();
    world.waiting();
    cancel.cancel();
    let outcome =
        child.run(b"", Bounds::within(Duration::ZERO).grace(Duration::ZERO), &cancel).await;
    assert_eq!((outcome.ending, world.survivors()), (Ending::Stopped(Stop::Cancelled), 0));
}

#[test_support::test]
async fn stragglers_are_reported_and_ended() {
    let world = World::new([straggler(&[])]);
    let outcome = world.run(b"", ample().grace(Duration::ZERO)).await;
    assert_eq!(
        (outcome.ending, outcome.stragglers, world.survivors()),
        (Ending::Exited(0), true, 0)
    );
}

#[test_support::test]
async fn a_straggler_that_holds_the_pipes_costs_no_output() {
    let world =
        World::new([straggler(&[Stream::Stdout, Stream::Stderr]), Action::Stdout("all".into())]);
    let outcome = world.run(b"", ample()).await;
    assert_eq!((outcome.ending, &outcome.stdout[..]), (Ending::Exited(0), &b"all"[..]));
    assert_eq!((outcome.stragglers, world.survivors()), (true, 0));
}

#[cfg(unix)]
#[test_support::test]
async fn a_child_that_is_being_stopped_never_sees_its_input_end() {
    let world =
        World::new([Action::WriteStderr("x".into()), Action::AwaitSigterm, Action::ReadStdin]);
    let child = world.spawn();
    let process = world.waiting();
    let input = vec![b'i'; crate::world::LARGE];
    let outcome = child.run(&input, ample().stderr(0), &CancellationToken::new()).await;
    assert_eq!(outcome.ending, Ending::Stopped(Stop::StderrOverflow));
    // The fake journals its input only once that has ended.
    assert_eq!(world.stage.journal().stdin(&process).len(), 0);
}

#[cfg(unix)]
#[test_support::test]
async fn death_by_a_signal_is_told_apart() {
    let world = World::new([Action::Die(fake_career::Signal::Kill)]);
    assert_eq!(world.run(b"", ample()).await.ending, Ending::Signalled);
}

#[cfg(unix)]
#[test_support::test]
async fn the_child_alone_can_be_terminated() {
    let world = World::new([straggler(&[]), Action::Hang]);
    let (mut tree, _pipes) = world.spawn().into_parts();
    world.waiting();
    assert!(tree.terminate_child());
    assert_eq!(Ending::from(tree.wait().await.unwrap()), Ending::Signalled);
    assert!(!tree.terminate_child() && !tree.goes_within(Duration::from_millis(5)).await);
    drop(tree);
    world.wait_until_gone();
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_zombie_that_nobody_reaps_is_no_straggler() {
    use std::{os::unix::process::CommandExt, process::Command};

    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    let (world, other) = (World::new([Action::WaitFor("go".into())]), World::new([]));
    let child = world.spawn();
    let group = world.waiting().start.pid.cast_signed();
    let mut zombie = Command::new(&other.path).process_group(group).spawn().unwrap();
    waitid(WaitId::Pid(Pid::from_child(&zombie)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)
        .unwrap();
    world.stage.journal().open_gate("go").unwrap();
    let outcome = child.run(b"", ample(), &CancellationToken::new()).await;
    assert_eq!((outcome.ending, outcome.stragglers), (Ending::Exited(0), false));
    zombie.wait().unwrap();
}

#[test_support::test]
async fn stop_says_whether_anything_was_left() {
    let world = World::new([Action::Hang]);
    let (mut tree, _pipes) = world.spawn().into_parts();
    world.waiting();
    let grace = Duration::from_secs(1);
    assert_eq!([tree.stop(grace).await, tree.stop(grace).await], [true, false]);
    assert_eq!(world.survivors(), 0);
}

#[test_support::test]
async fn dropping_a_child_ends_and_reaps_its_tree() {
    let world = stubborn();
    let child = world.spawn();
    world.waiting();
    drop(child);
    world.wait_until_gone();
}

#[test_support::test]
async fn dropping_a_run_ends_and_reaps_its_tree() {
    let (world, never) = (stubborn(), CancellationToken::new());
    let run = world.spawn().run(b"", ample(), &never);
    world.waiting();
    time::timeout(Duration::from_millis(1), run).await.unwrap_err();
    world.wait_until_gone();
}

#[test_support::test]
async fn dropping_the_runtime_ends_and_reaps_the_tree() {
    let world = stubborn();
    let runtime =
        runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let program = world.program();
    runtime.spawn(async {
        program.spawn().unwrap().run(b"", ample(), &CancellationToken::new()).await
    });
    world.waiting();
    thread::spawn(|| drop(runtime)).join().unwrap();
    world.wait_until_gone();
}
