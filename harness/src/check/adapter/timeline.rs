//! The journal and the harness's own steps as one list, which a failure shows.

use std::{
    collections::HashMap,
    time::{SystemTime, UNIX_EPOCH},
};

use fake_career::journal::{Entry, Event, Kind, Process, Start};

use crate::{
    model::Moment,
    text::{count, excerpt},
};

/// How many events are kept at each end. An adapter that spawns in a loop should not swell the report.
const EVENTS_AT_EACH_END: usize = 100;

/// `notes` are what the harness did. `entries` are what the fakes did, and `processes` the same by run.
pub(super) fn timeline(
    notes: &[(SystemTime, String)],
    entries: &[Entry],
    processes: &[Process],
) -> Vec<Moment> {
    let micros =
        |at: &SystemTime| at.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
    let runs: HashMap<_, _> = (processes.iter().zip(1..))
        .map(|(run, number)| {
            (&run.id, (format!("{}#{number}", run.start.name), is_good_probe(run)))
        })
        .collect();
    let own =
        notes.iter().map(|(at, what)| (micros(at), "harness".to_owned(), what.clone(), false));
    let fakes = entries.iter().map(|Entry { process, at, event }| {
        let (who, routine) = runs.get(process).cloned().unwrap_or_default();
        (*at, who, describe(event), routine)
    });
    let mut events = Vec::from_iter(own.chain(fakes));
    events.sort_by_key(|(at, ..)| *at);
    if let excess @ 1.. = events.len().saturating_sub(2 * EVENTS_AT_EACH_END) {
        let what = format!("leaves out {} here", count(excess, "event"));
        let mark = (events[EVENTS_AT_EACH_END].0, "harness".to_owned(), what, false);
        events.splice(EVENTS_AT_EACH_END..EVENTS_AT_EACH_END + excess, [mark]);
    }
    let first = events.first().map_or(0, |(at, ..)| *at);
    let moment = |(at, who, what, routine): (u64, _, String, _)| Moment {
        at_ms: (at - first) / 1000,
        who,
        what: excerpt(&what),
        routine,
    };
    events.into_iter().map(moment).collect()
}

/// Whether `run` is a probe that only gave its honest answer.
fn is_good_probe(run: &Process) -> bool {
    run.is_probe() && matches!(run.events[..], [Event::Exit { status: 0, .. }])
}

fn describe(event: &Event) -> String {
    match event {
        Event::Start(Start { kind: Kind::Descendant | Kind::Escapee, .. }) => {
            "starts as a descendant".to_owned()
        }
        Event::Start(Start { argv, .. }) => format!("starts: {}", argv.join(" ")),
        Event::Fault(trigger) => format!("follows its script for {trigger}"),
        Event::Stdin(bytes) => format!("reads {bytes} bytes"),
        Event::Npm(settings) => {
            let registry = settings.registry.as_deref().unwrap_or("its default registry");
            format!("would fetch {} from {registry}", settings.packages.join(" "))
        }
        Event::Waiting => "waits".to_owned(),
        Event::Signal(_) => "gets the polite stop".to_owned(),
        Event::Broken(cause) => format!("cannot follow its script: {cause}"),
        Event::Exit { status, stdout, stderr } => {
            format!(
                "exits {status} with {} bytes of stdout and {} of stderr",
                stdout.bytes,
                stderr.len()
            )
        }
    }
}
