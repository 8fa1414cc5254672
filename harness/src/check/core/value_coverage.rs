//! [`ValueCoverage`] tells which of the values that Core's output schemas allow were never seen.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
    sync::{Mutex, PoisonError},
};

use career_matrix::{Operation, Transport};
use serde::Serialize;
use serde_json::Value;

use crate::{
    model::Outcome,
    subject::core::Core,
    text::{count, printable},
};

/// The values of each `enum`, boolean and nullable member of the results of document operations.
pub(crate) struct ValueCoverage {
    /// The subschemas that results can reach. They refer to each other by their index here.
    nodes: Vec<Node>,
    roots: HashMap<Operation, usize>,
    /// The index of each node and of each of its values that has been seen.
    seen: Mutex<BTreeSet<(usize, usize)>>,
}

/// What a [`ValueCoverage`] found.
#[derive(Debug, Serialize)]
pub(crate) struct UnseenValues {
    allowed: usize,
    /// The values that no result had, by the file name and JSON pointer of their subschema.
    never_seen: BTreeMap<String, Vec<Value>>,
}

#[derive(Default)]
struct Node {
    place: String,
    /// The values that it lists.
    values: Vec<Value>,
    /// The subschemas that apply to the same value, through a reference or a combination.
    same: Vec<usize>,
    members: Vec<(String, usize)>,
    items: Option<usize>,
}

/// Builds the nodes from a Core's exported schemas, which are kept by file name.
struct SchemaReader<'a> {
    files: &'a HashMap<String, Value>,
    nodes: Vec<Node>,
}

impl ValueCoverage {
    pub(crate) async fn of(core: &Core) -> Outcome<Self> {
        let (mut files, mut roots) = (HashMap::new(), HashMap::new());
        let schemas = core.listed_schemas().await?;
        for schema in &schemas {
            let export = core.discover(Operation::SchemaExport, Some(&schema.id)).await?;
            files.insert(schema.file_name.clone(), export);
        }
        let mut reader = SchemaReader { files: &files, nodes: Vec::new() };
        for descriptor in &core.release.operations {
            let schema = schemas.iter().find(|schema| schema.id == descriptor.output_schema_id);
            if let (Some(schema), Transport::Document) = (schema, descriptor.input_transport) {
                roots.insert(
                    descriptor.operation_id.clone(),
                    reader.node_index(&schema.file_name, ""),
                );
            }
        }
        Ok(Self { nodes: reader.nodes, roots, seen: Mutex::default() })
    }

    pub(crate) fn record(&self, operation: &Operation, result: &Value) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pending = Vec::from_iter(self.roots.get(operation).map(|root| (*root, result)));
        while let Some((index, value)) = pending.pop() {
            let Node { values, same, members, items, .. } = &self.nodes[index];
            seen.extend(values.iter().position(|it| it == value).map(|at| (index, at)));
            pending.extend(same.iter().map(|node| (*node, value)));
            pending
                .extend(members.iter().filter_map(|(name, node)| Some((*node, value.get(name)?))));
            if let (Some(node), Value::Array(list)) = (items, value) {
                pending.extend(list.iter().map(|item| (*node, item)));
            }
        }
    }

    pub(crate) fn unseen(&self) -> UnseenValues {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let mut never_seen = BTreeMap::<_, Vec<_>>::new();
        for (index, Node { place, values, .. }) in self.nodes.iter().enumerate() {
            for (_, value) in values.iter().enumerate().filter(|it| !seen.contains(&(index, it.0)))
            {
                never_seen.entry(place.clone()).or_default().push(value.clone());
            }
        }
        UnseenValues { allowed: self.nodes.iter().map(|it| it.values.len()).sum(), never_seen }
    }
}

impl SchemaReader<'_> {
    /// The index of the node for the subschema of `file` at `pointer`.
    fn node_index(&mut self, file: &str, pointer: &str) -> usize {
        let place = format!("{file}#{pointer}");
        if let Some(known) = self.nodes.iter().position(|node| node.place == place) {
            return known;
        }
        let index = self.nodes.len();
        self.nodes.push(Node { place, ..Node::default() });
        let Some(schema) = self.files.get(file).and_then(|it| it.pointer(pointer)) else {
            return index;
        };

        let mut same = Vec::new();
        if let Some(reference) = schema["$ref"].as_str() {
            let (address, pointer) = reference.split_once('#').unwrap_or((reference, ""));
            let other = address.rsplit('/').next().filter(|name| !name.is_empty());
            same.push(self.node_index(other.unwrap_or(file), pointer));
        }
        for keyword in ["allOf", "anyOf", "oneOf"] {
            for branch in 0..schema[keyword].as_array().map_or(0, Vec::len) {
                same.push(self.node_index(file, &format!("{pointer}/{keyword}/{branch}")));
            }
        }
        // Drop each reference that leads back here without entering a member, since following
        // it would loop forever.
        same.retain(|node| !self.leads_to(*node, index));
        let names = schema["properties"].as_object().into_iter().flat_map(|it| it.keys());
        let member = |name: &String| {
            (name.clone(), self.node_index(file, &format!("{pointer}/properties/{name}")))
        };
        let members = names.map(member).collect();
        // A list of fixed length has a schema for each item. Its first says what they all share.
        let items = ["/items", "/prefixItems/0"]
            .into_iter()
            .find(|at| schema.pointer(at).is_some_and(Value::is_object));
        let items = items.map(|at| self.node_index(file, &format!("{pointer}{at}")));

        let place = std::mem::take(&mut self.nodes[index].place);
        self.nodes[index] = Node { place, values: listed_values(schema), same, members, items };
        index
    }

    fn leads_to(&self, from: usize, to: usize) -> bool {
        from == to || self.nodes[from].same.iter().any(|next| self.leads_to(*next, to))
    }
}

fn listed_values(schema: &Value) -> Vec<Value> {
    let types =
        schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let of_type = |name: &Value| match name.as_str() {
        Some("boolean") => vec![false.into(), true.into()],
        Some("null") => vec![Value::Null],
        _ => Vec::new(),
    };
    match (schema.get("const"), schema["enum"].as_array()) {
        (Some(_), _) => Vec::new(),
        (None, Some(values)) => values.clone(),
        (None, None) => types.iter().flat_map(of_type).collect(),
    }
}

impl UnseenValues {
    /// Each subschema that has values which were never seen, with those values.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.never_seen.iter().map(|(place, values)| {
            let values = Vec::from_iter(values.iter().map(Value::to_string)).join(", ");
            printable(&format!("{place}: {values}"))
        })
    }

    /// One sentence that says how many were seen.
    pub(crate) fn summary(&self) -> String {
        let seen = self.allowed - self.never_seen.values().map(Vec::len).sum::<usize>();
        format!(
            "The results held {seen} of the {} that the output schemas list.",
            count(self.allowed, "value")
        )
    }
}

impl fmt::Display for UnseenValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", self.summary())?;
        self.lines().try_for_each(|line| writeln!(f, "  never seen  {line}"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_followed_through_references_lists_and_choices() {
        let root = json!({
            "$ref": "#",
            "properties": {
                "grades": { "items": { "$ref": "https://example.org/b.json#/$defs/grade" } },
                "done": { "anyOf": [{ "type": "boolean" }, { "type": "null" }] },
            },
        });
        let other =
            json!({ "$defs": { "grade": { "enum": ["a", "b"] }, "unused": { "enum": [1] } } });
        let files = [("a.json".to_owned(), root), ("b.json".to_owned(), other)].into();
        let mut reader = SchemaReader { files: &files, nodes: Vec::new() };
        let roots = [(Operation::JobMatch, reader.node_index("a.json", ""))].into();
        let coverage = ValueCoverage { nodes: reader.nodes, roots, seen: Mutex::default() };

        coverage.record(&Operation::JobMatch, &json!({ "grades": ["a"], "done": true }));
        coverage.record(&Operation::JobMatch, &json!({ "done": null }));
        assert_eq!(
            json!(coverage.unseen()),
            json!({ "allowed": 5, "never_seen": {
                "a.json#/properties/done/anyOf/0": [false], "b.json#/$defs/grade": ["b"],
            } })
        );
    }
}
