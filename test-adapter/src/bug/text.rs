//! Faulty code that reads or changes text as some language's library does.

use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::error::{Code, Error};

/// Reads an object as Go's `encoding/json` fills a struct: a key sets the field of `fields` that it
/// matches in any letter case, and a later key wins.
pub(crate) fn fields_in_any_case(text: &str, fields: &Value) -> Option<Value> {
    struct AnyCase<'a>(&'a Map<String, Value>);

    impl<'de> Visitor<'de> for AnyCase<'_> {
        type Value = Value;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
            let mut object = Map::new();
            while let Some((key, value)) = members.next_entry::<String, Value>()? {
                let field = self.0.keys().find(|field| field.eq_ignore_ascii_case(&key));
                object.insert(field.cloned().unwrap_or(key), value);
            }
            Ok(object.into())
        }
    }

    serde_json::Deserializer::from_str(text).deserialize_map(AnyCase(fields.as_object()?)).ok()
}

/// Makes the numbers that only Python's JSON has into ones that the grammar allows.
pub(crate) fn non_finite_as_zero(text: &str) -> String {
    text.replace("NaN", "0").replace("Infinity", "0")
}

/// An error whose message ends with the start of `text`.
pub(crate) fn quoting(code: Code, text: &str) -> Error {
    let mut error = Error::from(code);
    error.message = format!("{} It began: {text:.200}", error.message);
    error
}

/// Escapes the characters that Go's `encoding/json` keeps out of HTML.
pub(crate) fn html_escaped(json: &str) -> String {
    json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
}
