use std::ops::ControlFlow;

use fake_career::{Action, Bytes, Stream};
use process_boundary::{CancellationToken, Ending, Pipes, Stop};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::fixture::{Fixture, LARGE, generous_bounds};

fn many(times: usize) -> Bytes {
    Bytes::Repeat { repeat: "x".into(), times }
}

#[test_support::test]
async fn run_gives_both_outputs_and_the_status_and_debug_hides_them() {
    let (out, err) = (Action::Stdout("out ${stdin}".into()), Action::Stderr("err ${stdin}".into()));
    let outcome = Fixture::new([Action::ReadStdin, out, err, Action::Exit(7)])
        .run(b"secret", generous_bounds())
        .await;
    assert_eq!(
        (&outcome.stdout[..], &outcome.stderr[..]),
        (&b"out secret"[..], &b"err secret"[..])
    );
    assert_eq!(
        format!("{outcome:?}"),
        "Outcome { ending: Exited(7), stdout_bytes: 10, stderr_bytes: 10, input_delivered: true, stragglers: false }"
    );
}

#[test_support::test]
async fn output_may_come_before_a_large_input_is_read() {
    let fixture = Fixture::new([
        Action::Write(many(LARGE)),
        Action::WriteStderr(many(LARGE)),
        Action::ReadStdin,
    ]);
    let outcome = fixture.run(&vec![b'i'; LARGE], generous_bounds().stderr(LARGE)).await;
    assert_eq!((outcome.ending, outcome.input_delivered), (Ending::Exited(0), true));
    assert_eq!((outcome.stdout.len(), outcome.stderr.len()), (LARGE, LARGE));
}

#[test_support::test]
async fn input_that_is_not_read_is_reported() {
    let outcome =
        Fixture::new([Action::ReadOnly(10)]).run(&vec![b'i'; 2 * LARGE], generous_bounds()).await;
    assert_eq!((outcome.ending, outcome.input_delivered), (Ending::Exited(0), false));
}

#[test_support::test]
async fn the_start_of_the_input_can_be_sent_ahead() {
    let fixture = Fixture::new([Action::ReadStdin, Action::Stdout("${stdin}".into())]);
    let mut child = fixture.spawn();
    assert!(child.send(b"first ").await && child.is_running());
    assert_eq!(
        child.run(b"last", generous_bounds(), &CancellationToken::new()).await.stdout,
        b"first last"
    );
}

#[test_support::test]
async fn each_ceiling_holds_to_the_byte() {
    let fixture = Fixture::new([Action::Stdout(many(70_000)), Action::Stderr(many(1))]);
    let endings = [
        (70_000, 1, Ending::Exited(0)),
        (usize::MAX, usize::MAX, Ending::Exited(0)),
        (69_999, 1, Ending::Stopped(Stop::StdoutOverflow)),
        (70_000, 0, Ending::Stopped(Stop::StderrOverflow)),
    ];
    for (stdout, stderr, ending) in endings {
        assert_eq!(
            fixture.run(b"", generous_bounds().stdout(stdout).stderr(stderr)).await.ending,
            ending
        );
    }
}

#[test_support::test]
async fn a_flood_is_stopped_at_the_ceiling() {
    let fixture = Fixture::new([Action::Flood(Stream::Stdout)]);
    let outcome = fixture.run(b"", generous_bounds().stdout(100)).await;
    assert_eq!(
        (outcome.ending, outcome.stdout.len()),
        (Ending::Stopped(Stop::StdoutOverflow), 101)
    );
    assert_eq!(fixture.survivors(), 0);
}

#[test_support::test]
async fn stream_hands_over_output_as_it_arrives() {
    let (first, last) = (Action::Write("first ".into()), Action::Write("last".into()));
    let fixture = Fixture::new([first, Action::WaitFor("seen".into()), last]);
    let mut seen = Vec::new();
    let consume = |bytes: &[u8]| {
        seen.extend_from_slice(bytes);
        fixture.stage.journal().open_gate("seen").unwrap();
        ControlFlow::Continue(())
    };
    let outcome =
        fixture.spawn().stream(b"", generous_bounds(), &CancellationToken::new(), consume).await;
    assert_eq!(
        (outcome.ending, outcome.stdout, seen),
        (Ending::Exited(0), vec![], b"first last".into())
    );
}

#[test_support::test]
async fn stream_counts_what_it_does_not_keep() {
    let (fixture, never) =
        (Fixture::new([Action::Flood(Stream::Stdout)]), CancellationToken::new());
    let outcome =
        fixture.spawn().stream(b"", generous_bounds(), &never, |_| ControlFlow::Continue(())).await;
    assert_eq!(outcome.ending, Ending::Stopped(Stop::StdoutOverflow));
}

#[test_support::test]
async fn a_consumer_can_break_off() {
    let (fixture, never) =
        (Fixture::new([Action::Write(many(1)), Action::Hang]), CancellationToken::new());
    let outcome =
        fixture.spawn().stream(b"", generous_bounds(), &never, |_| ControlFlow::Break(())).await;
    assert_eq!((outcome.ending, fixture.survivors()), (Ending::Stopped(Stop::Refused), 0));
}

#[test_support::test]
async fn into_parts_allows_a_conversation() {
    let fixture = Fixture::new([
        Action::Write("?".into()),
        Action::ReadStdin,
        Action::Stdout("${stdin}".into()),
    ]);
    let (mut tree, Pipes { mut stdin, mut stdout, .. }) = fixture.spawn().into_parts();
    assert_eq!(stdout.read_u8().await.unwrap(), b'?');
    stdin.write_all(b"!").await.unwrap();
    stdin.flush().await.unwrap();
    drop(stdin);
    assert_eq!(stdout.read_u8().await.unwrap(), b'!');
    assert!(tree.wait().await.unwrap().success() && !tree.is_running());
}
