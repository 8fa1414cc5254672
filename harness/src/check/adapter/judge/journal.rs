//! What the fakes saw.

use career_cases::{
    Platform,
    adapter::{Count, EnvRule},
};
use career_matrix::Operation;
use fake_career::{
    Action,
    journal::{Event, Process},
};

use super::Judge;
use crate::{model::Check, text::excerpt};

impl<'a> Judge<'a> {
    pub(super) fn journal(&mut self) {
        self.counts();
        self.documents();
        self.argv();
        if !self.body.expect.faults_optional {
            self.faults_reached();
        }
        if self.body.expect.polite_stop {
            self.polite_stop();
        }
        for (fake, rule) in &self.body.expect.env {
            self.environment(fake, rule);
        }
    }

    /// Node cannot send CTRL_BREAK, so only the cases written for Windows ask for it.
    fn polite_stop(&mut self) {
        let (expected, seen) = if cfg!(unix) {
            ("SIGTERM before any SIGKILL", "no SIGTERM")
        } else if self.case.platforms.contains(&Platform::Windows) {
            ("CTRL_BREAK before the forced stop", "no CTRL_BREAK")
        } else {
            return;
        };
        let mut events = self.record.processes.iter().flat_map(|process| &process.events);
        if !events.any(|event| matches!(event, Event::Signal(_))) {
            self.fail(Check::Signal, expected, seen);
        }
    }

    fn counts(&mut self) {
        let (expect, record) = (&self.body.expect, self.record);
        let is_counted =
            |process: &Process| process.is_operation() && !record.uncounted.contains(&process.id);
        for (fake, _) in self.body.fakes() {
            let operations = expect.operations.get(fake).copied().unwrap_or(Count::Exactly(0));
            self.count(Check::Operations, "operations", fake, operations, is_counted);
        }
        for (fake, probes) in &expect.probes {
            self.count(Check::Probes, "catalog probes", fake, *probes, |it| {
                it.operation() == Some(&Operation::CoreOperations)
            });
        }
        for (fake, runs) in &expect.runs {
            self.count(Check::Runs, "runs", fake, *runs, |_| true);
        }
    }

    fn count(
        &mut self,
        check: Check,
        what: &str,
        fake: &'a str,
        expected: Count,
        counts: impl Fn(&Process) -> bool,
    ) {
        let seen = self.runs_of(fake).filter(|process| counts(process)).count();
        if !expected.admits(seen) {
            self.fail(check, format!("{what} of {fake}: {expected}"), seen.to_string());
        }
    }

    /// Core may have read only the start of a document if it chose to, or was stopped.
    fn documents(&mut self) {
        let mut actions = self.body.fakes().flat_map(|(_, faults)| faults.0.values().flatten());
        let may_be_cut = actions.any(|it| matches!(it, Action::ReadOnly(_)))
            || self.record.errors().next().is_some();
        let sent = || {
            self.record
                .exchanges
                .iter()
                .filter_map(|it| it.invoke.input.as_deref().map(str::as_bytes))
        };
        for process in self.record.processes.iter().filter(|it| it.is_operation() && it.has_read())
        {
            let read = self.record.scene.stage.journal().stdin(process);
            if !sent()
                .any(|document| document == read || (may_be_cut && document.starts_with(&read)))
            {
                let document = sent().next_back().unwrap_or_default();
                let same =
                    read.iter().zip(document).take_while(|(read, sent)| read == sent).count();
                let seen = format!(
                    "{} bytes for {}, the first {same} of them the same",
                    read.len(),
                    document.len()
                );
                self.breach(
                    "REQ-4",
                    Check::Document,
                    "the document on Core's stdin, byte for byte",
                    seen,
                );
            }
        }
    }

    fn argv(&mut self) {
        let Some(expected) = &self.body.expect.argv else { return };
        let expected = self.record.scene.render(expected);
        let runs = self
            .record
            .processes
            .iter()
            .filter(|it| it.operation() == Some(&self.body.call.operation));
        if !runs.clone().any(|run| run.start.argv.iter().eq(expected.split(' '))) {
            let seen = runs.map(|run| excerpt(&format!("{:?}", run.start.argv))).next_back();
            self.fail(
                Check::Argv,
                format!("career {expected}"),
                seen.as_deref().unwrap_or("no such run"),
            );
        }
    }

    /// Keeps a case from passing for the wrong reason.
    fn faults_reached(&mut self) {
        for (fake, faults) in self.body.fakes() {
            for (trigger, actions) in &faults.0 {
                let waits = actions.iter().any(Action::waits);
                let reached = |run: &Process| {
                    run.events.contains(&Event::Fault(trigger.clone()))
                        && (!waits || run.has_waited())
                };
                if !self.runs_of(fake).any(reached) {
                    self.fail(
                        Check::Unreached,
                        format!("{fake} to reach its fault for {trigger}"),
                        "it never did",
                    );
                }
            }
        }
    }

    fn environment(&mut self, fake: &'a str, rule: &EnvRule) {
        for run in self.runs_of(fake) {
            for name in &rule.keeps {
                let ours = self.record.scene.start.env.get(name).map(String::as_str);
                if run.variable(name) != ours {
                    let seen = run.variable(name).map_or("it is unset".to_owned(), excerpt);
                    self.fail(Check::Environment, format!("{name} passed on to {fake}"), seen);
                }
            }
            for name in rule.lacks.iter().filter(|name| run.variable(name).is_some()) {
                self.fail(
                    Check::Environment,
                    format!("{name} kept from {fake}"),
                    "it was passed on",
                );
            }
        }
    }
}
