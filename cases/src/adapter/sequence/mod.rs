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
use super::{AdapterCase, CoreSpec, Count, Expectations, Feature, StageSpec};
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
    /// Random sequences. Shrinking one makes its events simpler, and keeps their number.
    pub fn strategy(&self, level: Level) -> impl Strategy<Value = Sequence> + use<> {
        let events = vec(Event::strategy(&self.features, level), Sequence::EVENTS);
        (Layout::strategy(&self.features), events).prop_map(move |(layout, events)| Sequence {
            level,
            layout,
            events,
        })
    }
}

impl Sequence {
    /// How many events a sequence has.
    pub const EVENTS: usize = 20;

    /// The events at these places, as an ordinary case.
    pub fn to_case(&self, places: &[usize]) -> AdapterCase {
        let events = Vec::from_iter(places.iter().map(|place| self.events[*place].clone()));
        builder::build(&self.layout, &events, self.level)
    }
}

/// The simplest case of all: one call of an honest Core that `CAREER_CLI_PATH` names.
pub fn plain_call() -> AdapterCase {
    let stage = StageSpec { explicit: Some(CoreSpec::default()), ..StageSpec::default() };
    let operations = [("explicit".to_owned(), Count::Exactly(1))].into();
    let expect = Expectations { operations, ..Expectations::default() };
    let (before, call, during, after) = Default::default();
    AdapterCase { stage, before, call, during, after, expect }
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
            for _ in 0..4 {
                let tree = sequences.strategy(case.level).new_tree(&mut runner).unwrap();
                let body = tree.current().to_case(&Vec::from_iter(0..Sequence::EVENTS));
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
