use career_matrix::Operation;

use super::{Entry, Event, Kind, Start};
use crate::os;

/// The journal's entries for one fake.
#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    /// The id that its entries carry.
    pub id: String,
    /// How it was started.
    pub start: Start,
    /// What it saw and did after that.
    pub events: Vec<Event>,
}

impl Process {
    /// Adds each of `entries` to its process, or as a new process at the end.
    pub fn apply_entries(processes: &mut Vec<Self>, entries: impl IntoIterator<Item = Entry>) {
        for Entry { process: id, event, .. } in entries {
            if let Event::Start(start) = event {
                processes.push(Self { id, start, events: Vec::new() });
            } else if let Some(process) = processes.iter_mut().rfind(|process| process.id == id) {
                process.events.push(event);
            }
        }
    }

    /// The operation that it was started for, as Core.
    pub fn operation(&self) -> Option<&Operation> {
        if let Kind::Core(operation) = &self.start.kind { operation.as_ref() } else { None }
    }

    /// Whether it was asked for the catalog or a bundle, as an adapter's probe asks.
    pub fn is_probe(&self) -> bool {
        matches!(self.operation(), Some(Operation::CoreOperations | Operation::SchemaBundle))
    }

    /// Whether it ran as Core for anything but a probe.
    pub fn is_operation(&self) -> bool {
        matches!(self.start.kind, Kind::Core(_)) && !self.is_probe()
    }

    /// Whether another fake started it.
    pub fn is_descendant(&self) -> bool {
        matches!(self.start.kind, Kind::Descendant | Kind::Escapee)
    }

    /// The value of one of its variables. Windows ignores the case of names.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let mut variables = self.start.env.iter();
        variables
            .find(|(ours, _)| os::is_same_variable(ours, name))
            .map(|(_, value)| value.as_str())
    }

    /// Whether it read anything from stdin.
    pub fn has_read(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Stdin(_)))
    }

    /// Whether it got as far as waiting for something outside it.
    pub fn has_waited(&self) -> bool {
        self.events.contains(&Event::Waiting)
    }
}
