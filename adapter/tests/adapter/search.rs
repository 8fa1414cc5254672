//! `ready`, `diagnose`, and the search that callers share.

use std::{pin::pin, thread};

use career_adapter::{CancellationToken, CoreSource, ErrorCode};
use fake_career::{Action, Faults, journal::Process};
use futures_util::FutureExt;
use tokio::runtime;

use crate::fixture::{Fixture, analyze, begin, code, gated};

#[test_support::test]
async fn ready_probes_once_for_every_clone() {
    let fixture = Fixture::honest();
    let career = fixture.career();
    let clone = career.clone();
    assert_eq!(career.ready().await, Ok(CoreSource::Path));
    assert_eq!(fixture.processes(|it| !it.is_probe()), []);
    clone.call(analyze()).await.unwrap();
    assert_eq!((clone.ready().await, fixture.probes()), (Ok(CoreSource::Path), 1));
}

#[test_support::test]
async fn ready_notices_a_replaced_core() {
    let fixture = Fixture::honest();
    let career = fixture.career();
    career.ready().await.unwrap();
    fixture.replace_core("impostor", Faults::on("*", [Action::Exit(1)]));
    assert_eq!(code(career.ready().await), ErrorCode::RuntimeUnavailable);
}

#[test_support::test]
async fn diagnose_tells_each_miss_and_searches_afresh() {
    let fixture = Fixture::new(Faults::on("core.operations#1", [Action::Exit(1)]));
    let node = fixture.node("node", Faults::default());
    let career = fixture.builder("bin").node(node).package_root(fixture.launcher("app")).build();

    let first = career.diagnose(CancellationToken::new()).await;
    let misses: Vec<_> =
        first.misses().iter().map(|(source, error)| (*source, error.code())).collect();
    let expected = [
        (CoreSource::Explicit, ErrorCode::RuntimeUnavailable),
        (CoreSource::Path, ErrorCode::ManagedContractInvalid),
    ];
    assert_eq!(misses, expected);
    assert_eq!(first.chosen().unwrap().0, CoreSource::PackageLocal);

    let second = career.diagnose(CancellationToken::new()).await;
    assert_eq!(second.chosen(), Ok((CoreSource::Path, fixture.core.as_path())));
}

#[test_support::test]
async fn a_cancelled_diagnosis_says_where_it_stopped() {
    let fixture = Fixture::new(gated("core.operations"));
    let (career, cancel) = (fixture.career(), CancellationToken::new());
    let (diagnosis, ()) = tokio::join!(career.diagnose(cancel.clone()), async {
        fixture.wait_for(Process::has_waited).await;
        cancel.cancel();
    });
    assert_eq!(diagnosis.misses().last(), Some(&(CoreSource::Path, ErrorCode::Cancelled.into())));
    assert_eq!(fixture.stage.journal().survivors().unwrap(), []);
}

#[test_support::test]
async fn a_call_that_is_already_cancelled_starts_nothing() {
    let fixture = Fixture::honest();
    let cancel = CancellationToken::new();
    cancel.cancel();
    assert_eq!(
        code(fixture.career().call(analyze().cancel_on(cancel)).await),
        ErrorCode::Cancelled
    );
    assert_eq!(fixture.processes(|_| true), []);
}

#[test_support::test]
async fn dropping_the_first_caller_leaves_the_search_to_the_second() {
    let fixture = Fixture::new(gated("core.operations"));
    let career = fixture.career();
    let first = begin(&career, analyze());
    fixture.wait_for(Process::has_waited).await;
    let mut second = pin!(career.call(analyze()));
    assert!(second.as_mut().now_or_never().is_none());

    first.abort();
    first.await.unwrap_err();
    fixture.open_the_gate();
    second.await.unwrap();
    assert_eq!(fixture.probes(), 1);
}

#[test_support::test]
async fn a_search_does_not_depend_on_another_runtime() {
    let fixture = Fixture::new(gated("core.operations"));
    let career = fixture.career();
    let elsewhere =
        runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let theirs = career.clone();
    elsewhere.spawn(async move { theirs.ready().await });
    fixture.wait_for(Process::has_waited).await;
    let mut ours = pin!(career.call(analyze()));
    assert!(ours.as_mut().now_or_never().is_none());

    thread::spawn(|| drop(elsewhere)).join().unwrap();
    fixture.open_the_gate();
    ours.await.unwrap();
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_route_that_would_not_start_is_not_held_against_later_calls() {
    let fixture = Fixture::honest();
    let node = fixture.node("node", Faults::default());
    let career = fixture.builder("bin").node(node).package_root(fixture.launcher("app")).build();
    fixture.replace_core("core", Faults::default());
    career.ready().await.unwrap();

    // A file that is open for writing is "busy", though it has not changed.
    let writer = std::fs::File::options().write(true).open(&fixture.core).unwrap();
    drop(career.start_ahead(career_adapter::Operation::ResumeAnalyze).now_or_never());
    fake_career::FakeBinary::close_everywhere(writer, &fixture.core).unwrap();
    assert_eq!(career.ready().await, Ok(CoreSource::Path));
}
