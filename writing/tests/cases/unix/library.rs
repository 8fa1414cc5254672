//! What only a caller of the library can do.

use anyhow::{Result, ensure};
use pi_writing::{Action, CancellationToken, Code, Confirmed, Runner, Source};
use tokio::{runtime::Builder, task::yield_now};

use super::{
    case::{Case, FixtureChange, Step},
    fake::{self, HANGING, JOURNAL},
    fixture::{Fixture, wait_until},
};

#[test_support::test]
fn drift_after_confirming_sends_nothing() {
    confirmed(&Case::default(), async |fixture, confirmed, source| {
        fixture.apply(&FixtureChange::Replace(
            "<<agent>>/settings.json".into(),
            "low".into(),
            "high".into(),
        ))?;
        let refusal = confirmed.send(source, &CancellationToken::new()).await.unwrap_err();
        ensure!(refusal.code == Code::Confirmation && !fixture.root.join(JOURNAL).exists());
        Ok(())
    });
}

#[test_support::test]
fn cancelled_beforehand_sends_nothing() {
    confirmed(&Case::default(), async |fixture, confirmed, source| {
        let cancel = CancellationToken::new();
        cancel.cancel();
        let refusal = confirmed.send(source, &cancel).await.unwrap_err();
        ensure!(refusal.code == Code::Cancelled && !fixture.root.join(JOURNAL).exists());
        Ok(())
    });
}

#[test_support::test]
fn dropping_a_send_cleans_up() {
    let case =
        Case { pi: vec![Step::Read, Step::StartStubbornChild, Step::Hang], ..Case::default() };
    confirmed(&case, async |fixture, confirmed, source| {
        let cancel = CancellationToken::new();
        let hanging = async {
            while !fixture.root.join(HANGING).exists() {
                yield_now().await;
            }
        };
        tokio::select! {
            ended = confirmed.send(source, &cancel) => anyhow::bail!("the send ended: {ended:?}"),
            () = hanging => {}
        }
        ensure!(fixture.temporary_entries()? == 0);
        wait_until("Pi's group is gone", || !fake::survives(fixture))
    });
}

#[test_support::test]
fn debug_shows_no_text() {
    confirmed(&Case::default(), async |_, confirmed, source| {
        let before = format!("{confirmed:?} {source:?}");
        let answer = confirmed.send(source, &CancellationToken::new()).await?;
        ensure!(!before.contains("CANARY") && !format!("{answer:?}").contains(&answer.text));
        Ok(())
    });
}

fn confirmed(case: &Case, test: impl AsyncFnOnce(&mut Fixture, Confirmed, &Source) -> Result<()>) {
    try_confirmed(case, test).unwrap();
}

fn try_confirmed(
    case: &Case,
    test: impl AsyncFnOnce(&mut Fixture, Confirmed, &Source) -> Result<()>,
) -> Result<()> {
    let (mut fixture, _folder) = Fixture::stage(case)?;
    let runner = Runner::new(fixture.env.iter().collect());
    let preview = runner.prepare(Action::ImproveWriting)?;
    let confirmed = runner.confirm(preview.action, preview.fingerprint)?;
    let source = Source::new(case.stdin.as_str())?;
    Builder::new_current_thread().enable_all().build()?.block_on(test(
        &mut fixture,
        confirmed,
        &source,
    ))
}
