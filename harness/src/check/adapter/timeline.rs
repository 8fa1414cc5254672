//! The journal and the harness's own steps as one list, which a failure shows.

use std::{
    collections::HashMap,
    time::{SystemTime, UNIX_EPOCH},
};

use fake_career::journal::{Entry, Event, Kind, Start};

use crate::{model::Moment, text::excerpt};

/// An adapter that spawns in a loop should not swell the report.
const MAX_MOMENTS: usize = 200;

/// `notes` are what the harness did, and `entries` what the fakes did.
pub(super) fn timeline(notes: &[(SystemTime, String)], entries: &[Entry]) -> Vec<Moment> {
    let micros =
        |at: &SystemTime| at.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
    let mut moments = Vec::from_iter(
        notes.iter().map(|(at, what)| (micros(at), "harness".to_owned(), what.clone())),
    );
    let mut names = HashMap::new();
    for Entry { process, at, event } in entries {
        if let Event::Start(Start { name, .. }) = event {
            names.insert(process, format!("{name}#{}", names.len() + 1));
        }
        moments.push((*at, names.get(process).cloned().unwrap_or_default(), describe(event)));
    }
    moments.sort_by_key(|(at, ..)| *at);
    let first = moments.first().map_or(0, |(at, ..)| *at);
    let moments = moments.into_iter().take(MAX_MOMENTS);
    moments
        .map(|(at, who, what)| Moment {
            at_ms: (at - first) / 1000,
            who,
            what: excerpt(&what),
            routine: false,
        })
        .collect()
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
