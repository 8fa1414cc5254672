//! `ready`, `diagnose`, and the search that callers share.

use std::{pin::pin, thread};

use career_adapter::{CancellationToken, ErrorCode, Source};
use fake_career::{Action, Faults, journal::Process};
use futures_util::FutureExt;
use tokio::runtime;

use crate::world::{World, analyze, begin, code, gated};

#[test_support::test]
async fn ready_probes_once_for_every_clone() {
    let world = World::honest();
    let career = world.career();
    let clone = career.clone();
    assert_eq!(career.ready().await, Ok(Source::Path));
    assert_eq!(world.processes(|it| !it.is_probe()), []);
    clone.call(analyze()).await.unwrap();
    assert_eq!((clone.ready().await, world.probes()), (Ok(Source::Path), 1));
}

#[test_support::test]
async fn ready_notices_a_replaced_core() {
    let world = World::honest();
    let career = world.career();
    career.ready().await.unwrap();
    world.replace_core("impostor", Faults::on("*", [Action::Exit(1)]));
    assert_eq!(code(career.ready().await), ErrorCode::RuntimeUnavailable);
}

#[test_support::test]
async fn diagnose_tells_each_miss_and_searches_afresh() {
    let world = World::new(Faults::on("core.operations#1", [Action::Exit(1)]));
    let node = world.node("node", Faults::default());
    let career = world.builder("bin").node(node).package_root(world.launcher("app")).build();

    let first = career.diagnose(CancellationToken::new()).await;
    let misses: Vec<_> =
        first.misses().iter().map(|(source, error)| (*source, error.code())).collect();
    let expected = [
        (Source::Explicit, ErrorCode::RuntimeUnavailable),
        (Source::Path, ErrorCode::ManagedContractInvalid),
    ];
    assert_eq!(misses, expected);
    assert_eq!(first.chosen().unwrap().0, Source::PackageLocal);

    let second = career.diagnose(CancellationToken::new()).await;
    assert_eq!(second.chosen(), Ok((Source::Path, world.core.as_path())));
}

#[test_support::test]
async fn a_cancelled_diagnosis_says_where_it_stopped() {
    let world = World::new(gated("core.operations"));
    let (career, cancel) = (world.career(), CancellationToken::new());
    let (diagnosis, ()) = tokio::join!(career.diagnose(cancel.clone()), async {
        world.wait_for(Process::has_waited).await;
        cancel.cancel();
    });
    assert_eq!(diagnosis.misses().last(), Some(&(Source::Path, ErrorCode::Cancelled.into())));
    assert_eq!(world.stage.journal().survivors().unwrap(), []);
}

#[test_support::test]
async fn a_call_that_is_already_cancelled_starts_nothing() {
    let world = World::honest();
    let cancel = CancellationToken::new();
    cancel.cancel();
    assert_eq!(code(world.career().call(analyze().cancel_on(cancel)).await), ErrorCode::Cancelled);
    assert_eq!(world.processes(|_| true), []);
}

#[test_support::test]
async fn dropping_the_first_caller_leaves_the_search_to_the_second() {
    let world = World::new(gated("core.operations"));
    let career = world.career();
    let first = begin(&career, analyze());
    world.wait_for(Process::has_waited).await;
    let mut second = pin!(career.call(analyze()));
    assert!(second.as_mut().now_or_never().is_none());

    first.abort();
    first.await.unwrap_err();
    world.open_the_gate();
    second.await.unwrap();
    assert_eq!(world.probes(), 1);
}

#[test_support::test]
async fn a_search_does_not_depend_on_another_runtime() {
    let world = World::new(gated("core.operations"));
    let career = world.career();
    let elsewhere =
        runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let theirs = career.clone();
    elsewhere.spawn(async move { theirs.ready().await });
    world.wait_for(Process::has_waited).await;
    let mut ours = pin!(career.call(analyze()));
    assert!(ours.as_mut().now_or_never().is_none());

    thread::spawn(|| drop(elsewhere)).join().unwrap();
    world.open_the_gate();
    ours.await.unwrap();
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_route_that_would_not_start_is_not_held_against_later_calls() {
    let world = World::honest();
    let node = world.node("node", Faults::default());
    let career = world.builder("bin").node(node).package_root(world.launcher("app")).build();
    world.replace_core("core", Faults::default());
    career.ready().await.unwrap();

    // A file that is open for writing is "busy", though it has not changed.
    let writer = std::fs::File::options().write(true).open(&world.core).unwrap();
    drop(career.start_ahead(career_adapter::Operation::ResumeAnalyze).now_or_never());
    fake_career::FakeBinary::close_everywhere(writer, &world.core).unwrap();
    assert_eq!(career.ready().await, Ok(Source::Path));
}
