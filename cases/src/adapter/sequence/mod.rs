//! A [`Sequence`] is a random series of calls, faults, cancellations and changes.
//!
//! Some bugs show only on one route, above some size or after some history, and no list of cases
//! names them all. A sequence becomes an ordinary [`AdapterCase`], in which a model of the contract
//! has written what each call may give. So the one runner and judge serve it too.

mod builder;
mod event;
mod model;
mod request;

use std::{collections::BTreeSet, fmt::Write};

use proptest::{collection::vec, prelude::Strategy};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::event::{Event, Layout};
use super::{AdapterCase, Feature};
use crate::{Case, Level};

/// A case that runs generated sequences against an adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceCase {
    /// What the sequences may use. Those of a hardened case also ask for hardened behaviour.
    pub sequences: SequenceSpec,
}

/// The limits within which sequences are generated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceSpec {
    /// The features that the sequences use, and so that the adapter must have.
    pub features: BTreeSet<Feature>,
}

/// One generated sequence.
#[derive(Clone, Debug)]
pub struct Sequence {
    level: Level,
    layout: Layout,
    events: Vec<Event>,
}

impl SequenceSpec {
    /// Random sequences, which shrink by losing events and then by simplifying those that are left.
    pub fn strategy(&self, level: Level) -> impl Strategy<Value = Sequence> + use<> {
        // The count is drawn apart from the events, so that a long sequence can shrink to none.
        let event = proptest::option::weighted(0.95, Event::strategy(&self.features, level));
        (vec(event, 16..=24), Layout::strategy(&self.features)).prop_map(move |(events, layout)| {
            Sequence { level, layout, events: events.into_iter().flatten().collect() }
        })
    }
}

impl Sequence {
    /// The sequence as an ordinary case.
    pub fn to_case(&self) -> AdapterCase {
        builder::build(&self.layout, &self.events, self.level)
    }
}

/// The text of a case file that holds `body` under the name `id`, with the header of `origin`.
pub fn case_file(id: &str, origin: &Case, body: &AdapterCase) -> Result<String, toml::ser::Error> {
    let mut table = toml::Table::try_from(body)?;
    table.insert("id".into(), id.into());
    table.insert("covers".into(), toml::Value::try_from(&origin.covers)?);
    table.insert("level".into(), toml::Value::try_from(origin.level)?);
    table.insert("why".into(), format!("A sequence of {} failed in this way.", origin.id).into());

    let mut text = "[[case]]\n".to_owned();
    for key in ["id", "covers", "level", "why", "stage", "before", "call", "expect"] {
        let _ = match table.get(key) {
            Some(toml::Value::Array(steps)) if key == "before" => {
                let lines = String::from_iter(steps.iter().map(|step| format!("  {step},\n")));
                writeln!(text, "{key} = [\n{lines}]")
            }
            Some(value) => writeln!(text, "{key} = {value}"),
            None => continue,
        };
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use proptest::strategy::ValueTree;

    use super::*;
    use crate::{Body, Suite, core::generate::runner};

    #[test]
    fn every_sequence_is_a_valid_case_file_that_needs_only_its_features() {
        let suite = Suite::built_in().unwrap();
        let mut runner = runner(1, 1);
        let mut checked = 0;
        for case in suite.cases() {
            let Body::Sequences(SequenceCase { sequences }) = &case.body else { continue };
            for _ in 0..8 {
                let tree = sequences.strategy(case.level).new_tree(&mut runner).unwrap();
                let body = tree.current().to_case();
                assert!(body.needs().is_subset(&sequences.features), "{}", case.id);

                let mut loaded = Suite::default();
                loaded.add_text("found.toml", &case_file("found", case, &body).unwrap()).unwrap();
                assert_eq!(loaded.get("found").unwrap().body, Body::Adapter(Box::new(body)));
                checked += 1;
            }
        }
        assert!(checked > 0);
    }
}
