//! Random [`CoreInput`]s: an operation's sample with a few edits, most of them near some rule.

use career_matrix::Operation;
use fake_career::{Bytes, Edit};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::select,
    strategy::Union,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde::Deserialize;
use serde_json::{Value, json};

pub use super::found::as_case;
use super::{CoreInput, JsonData};
use crate::CANARY;

/// Core's limits on the lengths of texts.
const LENGTHS: &[usize] = &[128, 240, 300, 500, 600, 1_000, 2_000, 4_000, 10_000, 50_000];

/// Core's limits on the lengths of lists.
const COUNTS: &[usize] = &[1, 2, 3, 5, 10, 15, 20, 50, 50];

/// Line ends, odd spaces, controls, letters whose length or case surprises, and a section.
const ODD_TEXTS: &[&str] = &[
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\0",
    "\u{1b}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{200b}",
    "\u{feff}",
    "\"",
    "\\",
    ",",
    "- ",
    "é",
    "e\u{301}",
    "İ",
    "ß",
    "Σ",
    "日本",
    "🦀",
    "x\n",
    "\nSKILLS\nSQL\n",
];

/// A runner that tries `count` inputs, the same ones for the same `seed`, and writes no file.
pub fn runner(seed: u64, count: u32) -> TestRunner {
    TestRunner::new(Config {
        cases: count,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Inputs for `operation`, or why there are none: it has no sample.
pub fn inputs(operation: &Operation) -> Result<impl Strategy<Value = CoreInput> + use<>, String> {
    let sample = JsonData::sample(operation.id())?;
    let resume = ["/text", "/resume/text", "/review_input/resume/text"]
        .into_iter()
        .find_map(|pointer| sample.pointer(pointer)?.as_str());
    let source = SourceLines(resume.unwrap_or("text").lines().map(str::to_owned).collect());
    let mut edits = Vec::new();
    source.collect_edits("", &sample, &mut edits);

    let junk = || vec(any::<u8>(), 1..4).prop_map(|hex| Bytes::Hex { hex });
    let inside = |junk| Edit::Replace(CANARY.into(), Bytes::Parts(vec![CANARY.into(), junk]));
    let damage = prop_oneof![
        junk().prop_map(inside),
        junk().prop_map(Edit::Append),
        (1..40usize).prop_map(Edit::Cut)
    ];
    let edited = (vec(Union::new_weighted(edits), 1..4), option::weighted(0.06, damage)).prop_map(
        |(edits, damage)| {
            let mut input = CoreInput { edit: Vec::from_iter(damage), ..CoreInput::default() };
            for (pointer, data) in edits {
                match data {
                    Some(data) => drop(input.set.insert(pointer, data)),
                    None => input.remove.push(pointer),
                }
            }
            input
        },
    );
    let operation = operation.clone();
    Ok(edited
        .prop_filter("one edit undid another", move |input| input.render(&operation, 0).is_ok()))
}

/// A JSON pointer, and the value to put there. `None` removes the member.
type MemberEdit = (String, Option<JsonData>);

/// The lines of the sample's resume or vacancy, which proposals have to quote.
#[derive(Clone)]
struct SourceLines(Vec<String>);

impl SourceLines {
    /// Weighted ways to edit `value` and all within it. Few break its type, which ends a call early.
    fn collect_edits(
        &self,
        at: &str,
        value: &Value,
        edits: &mut Vec<(u32, BoxedStrategy<MemberEdit>)>,
    ) {
        let mut add = |weight, pointer: String, data: BoxedStrategy<JsonData>| {
            edits.push((weight, data.prop_map(move |data| (pointer.clone(), Some(data))).boxed()));
        };
        let name = at.rsplit('/').next().unwrap_or_default();
        match value {
            Value::String(_) if name.ends_with("_version") => add(4, at.into(), self.text()),
            Value::String(_) if matches!(name, "section" | "basis_check_id") => {}
            Value::String(_) if name == "document_id" => add(20, at.into(), self.text()),
            Value::String(own) => {
                let own = JsonData::Text(own.clone());
                let longer = self
                    .text()
                    .prop_map(move |more| JsonData::Join { join: vec![own.clone(), more] });
                add(30, at.into(), prop_oneof![1 => self.text(), 2 => longer].boxed());
            }
            Value::Number(_) => add(10, at.into(), (-1..20i64).prop_map(JsonData::Integer).boxed()),
            Value::Array(items) => add(30, at.into(), self.list(items)),
            _ => add(1, format!("{at}/unknown"), self.text()),
        }
        if !at.is_empty() {
            let wrong_type = select(&["null", "0", "1.5", "true", "\"\"", "[]", "{}"]);
            add(
                1,
                at.into(),
                wrong_type.prop_map(|json| JsonData::Json { json: json.into() }).boxed(),
            );
            edits.push((1, Just((at.to_owned(), None)).boxed()));
        }
        for (name, member) in value.as_object().into_iter().flatten() {
            self.collect_edits(&format!("{at}/{name}"), member, edits);
        }
        if let Some(first) = value.get(0) {
            self.collect_edits(&format!("{at}/0"), first, edits);
        }
    }

    fn text(&self) -> BoxedStrategy<JsonData> {
        let line = || select(self.0.clone());
        let near_limit = (select(&["x", "é", "🦀", " ", "x\n"]), select(LENGTHS), 0..3usize);
        let piece = prop_oneof![
            3 => line().prop_map(JsonData::Text),
            1 => line().prop_map(|line| JsonData::Text(line.to_uppercase().replace(' ', "\t "))),
            3 => select(ODD_TEXTS).prop_map(|text| JsonData::Text(text.into())),
            1 => vec(any::<char>(), 0..8).prop_map(|text| JsonData::Text(String::from_iter(text))),
            2 => near_limit.prop_map(|(unit, limit, step)| repeat(JsonData::Text(unit.into()), limit + step - 1)),
        ];
        prop_oneof![piece.clone(), vec(piece, 0..6).prop_map(|join| JsonData::Join { join })]
            .boxed()
    }

    fn list(&self, items: &[Value]) -> BoxedStrategy<JsonData> {
        // The only list that a sample leaves empty is an enrichment's education.
        let school = || json!({ "raw_text": "Lakeside University", "institution": "Lakeside", "degree": "", "date_range": "" });
        let first = items.first().cloned().unwrap_or_else(school);
        let once = JsonData::List(vec![literal(&first)]);
        let repeated = (select(COUNTS), select(&[0, 1, 1]))
            .prop_map(move |(limit, over)| repeat(once.clone(), limit + over));
        let item = if first.get("start_line").is_some() {
            let source = self.clone();
            let lines = (1..=self.0.len(), 0..2usize);
            lines.prop_map(move |(start, more)| source.retarget(first.clone(), start, more)).boxed()
        } else if first.is_string() {
            prop_oneof![Just(literal(&first)), self.text()].boxed()
        } else {
            Just(literal(&first)).boxed()
        };
        prop_oneof![repeated, vec(item, 0..4).prop_map(JsonData::List)].boxed()
    }

    /// A proposed `edit`, moved to other lines and still quoting them exactly.
    fn retarget(&self, mut edit: Value, start: usize, more: usize) -> JsonData {
        let end = (start + more).min(self.0.len());
        let target =
            if edit.get("original_text").is_some() { "original_text" } else { "source_target" };
        edit["start_line"] = json!(start);
        edit["end_line"] = json!(end);
        edit[target] = json!(self.0[start - 1..end].join("\n"));
        literal(&edit)
    }
}

fn repeat(data: JsonData, times: usize) -> JsonData {
    JsonData::Repeat { repeat: Box::new(data), times }
}

fn literal(value: &Value) -> JsonData {
    JsonData::deserialize(value).unwrap_or_else(|_| JsonData::Json { json: value.to_string() })
}
