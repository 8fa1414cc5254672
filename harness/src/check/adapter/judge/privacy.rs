//! Checks of where the private input, a secret or a path turned up.

use career_cases::RequirementId;
use fake_career::{Stream, journal::Kind};
use memchr::memmem;

use super::Findings;
use crate::{
    check::adapter::{
        CANARY, SECRET,
        config::text,
        observation::{FakeRun, Observation, ObservedCall},
    },
    model::Check,
    protocol::AdapterError,
};

const NO_FILE: &str = "no document or result in a file";

pub(super) fn check(seen: &Observation, found: &mut Findings<'_>) {
    errors_and_logs(seen, found);
    seen.runs.iter().filter(|run| !run.is_descendant()).for_each(|run| check_child(run, found));
    for file in &seen.files_with_canary {
        let name = file.strip_prefix(&seen.stage.root).unwrap_or(file).display();
        found.breach(RequirementId::PRV_2, Check::Privacy, NO_FILE, format!("one in {name}"));
    }
    for folder in &seen.touched_folders {
        let touched = format!("a file was made or removed in `{folder}`");
        found.fail(Check::Privacy, "no temporary file during the call", touched);
    }
    if seen.listener_was_contacted {
        let expected = "no use of the network";
        found.breach(
            RequirementId::PRV_4,
            Check::Privacy,
            expected,
            "a connection to the listener",
        );
    }
}

fn errors_and_logs(seen: &Observation, found: &mut Findings<'_>) {
    let root = text(&seen.stage.root);
    let private = [
        (CANARY, "the private input"),
        (SECRET, "an environment value or a child's raw output"),
        (&root, "a path"),
    ];
    for error in seen.calls.iter().filter_map(ObservedCall::error) {
        // Core's own envelope is judged by its own rules.
        let own =
            serde_json::json!(AdapterError { career_error: None, ..error.clone() }).to_string();
        for (text, what) in private {
            if own.contains(serde_json::json!(text).to_string().trim_matches('"')) {
                let expected = "an error with nothing private in it";
                found.breach(
                    RequirementId::PRV_1,
                    Check::Privacy,
                    expected,
                    format!("one that holds {what}"),
                );
            }
        }
    }
    // A crashed driver's stack trace may name the stage, which is no log of its adapter's.
    let is_logged =
        |text: &str| seen.logged.contains(text) && (text != root || seen.driver_fault.is_none());
    for (_, what) in private.into_iter().filter(|(text, _)| is_logged(text)) {
        found.breach(
            RequirementId::PRV_1,
            Check::Privacy,
            "nothing private on the driver's stderr",
            what,
        );
    }
}

fn check_child(run: &FakeRun, found: &mut Findings<'_>) {
    let (name, start) = (&run.start.name, &run.start);
    let mut misplaced = |requirement, place: String| {
        let expected = "the private input only on the stdin of its operation";
        found.breach(requirement, Check::Privacy, expected, place);
    };
    if start.argv.iter().any(|argument| argument.contains(CANARY)) {
        misplaced(RequirementId::PRV_2, format!("it is in the arguments of {name}"));
    }
    if start.env.values().any(|value| value.contains(CANARY)) {
        misplaced(RequirementId::PRV_2, format!("it is in the environment of {name}"));
    }
    // A Node whose launcher has vanished is still the chosen route. RES-11's cases judge that.
    let lost_its_script =
        start.kind == Kind::Node && start.argv.first().is_some_and(|it| !it.starts_with('-'));
    if !run.is_operation()
        && !lost_its_script
        && memmem::find(&run.stdin, CANARY.as_bytes()).is_some()
    {
        if run.is_probe() {
            misplaced(RequirementId::PRB_3, format!("it went to a probe of {name}"));
        } else {
            misplaced(RequirementId::ACQ_5, format!("it went to {name}"));
        }
    }
    for stream in start.streams_on_disk.iter().filter(|_| run.is_operation()) {
        let which = match stream {
            Stream::Stdin if run.has_read() => "stdin",
            Stream::Stdout => "stdout",
            Stream::Stdin | Stream::Stderr => continue,
        };
        let file = format!("the {which} of {name} is a file, and not a pipe");
        found.breach(RequirementId::PRV_2, Check::Privacy, NO_FILE, file);
    }
}
