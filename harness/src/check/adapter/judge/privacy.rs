//! Where the private input, and other things that must not be repeated, turned up.

use std::fs;

use fake_career::{Script, journal::Kind};
use memchr::memmem;
use walkdir::WalkDir;

use super::Judge;
use crate::{
    check::adapter::{CANARY, SECRET},
    model::Check,
    protocol::AdapterError,
};

impl Judge<'_> {
    pub(super) fn privacy(&mut self) {
        self.errors_and_logs();
        self.children();
        self.files();
        if self.record.scene.listener.as_ref().is_some_and(|listener| listener.accept().is_ok()) {
            self.breach(
                "PRV-4",
                Check::Privacy,
                "no use of the network",
                "a connection to the listener",
            );
        }
    }

    fn errors_and_logs(&mut self) {
        let stage = serde_json::to_string(self.record.scene.stage.root()).unwrap_or_default();
        let private = [
            (CANARY, "the private input"),
            (SECRET, "an environment value or a child's raw output"),
        ];
        for error in self.record.errors() {
            // Core's own envelope is judged by its own rules.
            let own = serde_json::to_string(&AdapterError { career_error: None, ..error.clone() })
                .unwrap_or_default();
            for (text, what) in private.into_iter().chain([(stage.trim_matches('"'), "a path")]) {
                if own.contains(text) {
                    self.breach(
                        "PRV-1",
                        Check::Privacy,
                        "an error with nothing private in it",
                        format!("one that holds {what}"),
                    );
                }
            }
        }
        for (_, what) in
            private.into_iter().filter(|(text, _)| self.record.driver_stderr.contains(text))
        {
            self.breach("PRV-1", Check::Privacy, "nothing private on the driver's stderr", what);
        }
    }

    fn children(&mut self) {
        let expected = "the private input only on the stdin of its operation";
        for process in self.record.processes.iter().filter(|process| !process.is_descendant()) {
            let (name, start) = (&process.start.name, &process.start);
            if start.argv.iter().any(|argument| argument.contains(CANARY)) {
                self.breach(
                    "PRV-2",
                    Check::Privacy,
                    expected,
                    format!("it is in the arguments of {name}"),
                );
            }
            if start.env.values().any(|value| value.contains(CANARY)) {
                self.breach(
                    "PRV-2",
                    Check::Privacy,
                    expected,
                    format!("it is in the environment of {name}"),
                );
            }
            // A Node whose launcher has vanished is still the chosen route. RES-11's cases judge that.
            let lost_its_script = start.kind == Kind::Node
                && start.argv.first().is_some_and(|it| !it.starts_with('-'));
            let offered = !process.is_operation() && !lost_its_script && process.has_read();
            if offered && holds_canary(&self.record.scene.stage.journal().stdin(process)) {
                let (requirement, what) =
                    if process.is_probe() { ("PRB-3", "a probe of ") } else { ("ACQ-5", "") };
                self.breach(
                    requirement,
                    Check::Privacy,
                    expected,
                    format!("it went to {what}{name}"),
                );
            }
        }
    }

    fn files(&mut self) {
        let scene = &self.record.scene;
        let walk = WalkDir::new(scene.stage.root()).into_iter();
        let files =
            walk.filter_entry(|entry| entry.path() != scene.stage.journal().folder()).flatten();
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let path = file.path();
            // The fake is this program, so it and its scripts know the canary by right.
            let ours = Script::is_script(path) || Script::path_for(path).exists();
            if !ours && fs::read(path).is_ok_and(|bytes| holds_canary(&bytes)) {
                let name = path.strip_prefix(scene.stage.root()).unwrap_or(path).display();
                self.breach(
                    "PRV-2",
                    Check::Privacy,
                    "no document or result in a file",
                    format!("one in {name}"),
                );
            }
        }
    }
}

fn holds_canary(bytes: &[u8]) -> bool {
    memmem::find(bytes, CANARY.as_bytes()).is_some()
}
