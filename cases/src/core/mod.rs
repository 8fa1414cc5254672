//! Cases about Core itself.
//!
//! Most make one [`CoreCall`] and have one [`ExpectedAnswer`]. The call's [`CoreInput`] is a sample
//! document with a few edits, so a case shows only what it is about. [`generate`] makes random inputs
//! of the same form, which is why a failing one can be printed as a case.

mod call;
mod data;
mod found;
pub mod generate;
mod input;

use std::collections::BTreeMap;

use fake_career::Action;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    call::{CoreCall, OutputFormat},
    data::JsonData,
    input::{CoreInput, Padding},
};

/// What a `core/` case does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoreCase {
    /// What is checked.
    pub check: CoreCheck,
    /// How Core is run.
    pub call: CoreCall,
    /// What it must answer.
    pub expect: ExpectedAnswer,
    /// Other ways to make the call, which must give the same answer.
    pub same: Vec<CallVariation>,
    /// Another input, whose result must agree with this one's in some places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<OtherInput>,
    /// Whether it depends on how Core reads and scores a document, which the fake does not imitate.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_real_core: bool,
    /// What the fake does for `call.operation`, where it knows no rule that gives the answer.
    pub fake: Vec<Action>,
}

/// An input for the same operation, whose result is compared with the case's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherInput {
    /// The input. Like the case's own, it starts from the operation's sample.
    #[serde(default)]
    pub input: CoreInput,
    /// The JSON pointers at which both results must have the same value.
    pub at: Vec<String>,
}

/// The kinds of Core case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CoreCheck {
    /// `call` gives what `expect` says.
    #[default]
    Answer,
    /// The rules for every answer hold for random inputs to `call.operation`.
    Generated,
    /// The rules for every answer hold for the corpus's requests to `call.operation`.
    Corpus,
    /// `call`, waiting for its document, ends on SIGTERM and leaves no process.
    Sigterm,
    /// The catalog is the release's.
    Catalog,
    /// `capabilities` names the catalog's capabilities and version.
    Capabilities,
    /// `schema list` names the release's schemas, and so all that the catalog refers to.
    SchemaList,
    /// `--version` names the catalog's version.
    Version,
    /// The error schema allows exactly the release's codes.
    ErrorCodes,
    /// Every listed schema exports.
    Exports,
    /// Every listed schema bundles.
    Bundles,
    /// Some case expects a result from each operation.
    OperationsReached,
    /// Some case expects each error code.
    ErrorCodesReached,
}

/// The answer that a case expects. Without `error`, it is a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ExpectedAnswer {
    /// The envelope's code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The envelope's `field_path`, below `call.input.within`. Null if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_path: Option<String>,
    /// The exit status of an error code that is not documented yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<i32>,
    /// Parts of the result, by JSON pointer.
    pub result: BTreeMap<String, JsonData>,
    /// Whether any result or error will do, so long as it follows the rules for every answer.
    pub any: bool,
}

/// Another way to make a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CallVariation {
    /// The document arrives a byte at a time.
    SplitStdin,
    /// `--input` names a file.
    FromFile,
    /// Each indented format, which must give the same values.
    Pretty,
}

impl CoreCase {
    /// Says what is wrong with the case, if it could never be run as written.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let Self { check, call, expect, .. } = self;
        let needs_operation =
            matches!(check, CoreCheck::Generated | CoreCheck::Corpus | CoreCheck::Sigterm)
                || self.same_as.is_some()
                || !self.fake.is_empty()
                || (*check == CoreCheck::Answer && call.args.is_none());
        if needs_operation && call.operation.is_none() {
            return Err("`call.operation` is missing".into());
        }
        if !expect.result.is_empty()
            && (expect.error.is_some() || call.format == OutputFormat::Text)
        {
            return Err("`expect.result` needs a result in JSON".into());
        }
        expect.result.values().try_for_each(|data| data.value().map(drop))?;
        if self.same_as.as_ref().is_some_and(|other| other.at.is_empty()) {
            return Err("`same_as.at` names no place to compare".into());
        }
        let Some(operation) = &call.operation else { return Ok(()) };
        let inputs = self.same_as.iter().map(|other| &other.input).chain([&call.input]);
        let mut edited = inputs.filter(|input| **input != CoreInput::default());
        edited.try_for_each(|input| input.render(operation, 0).map(drop))
    }
}

impl ExpectedAnswer {
    /// The exit status that goes with an error code.
    pub fn exit_for(&self, code: &str) -> i32 {
        let own = self.exit.filter(|_| self.error.as_deref() == Some(code));
        own.unwrap_or(match code {
            "invalid_arguments" => 2,
            "input_read_failed" | "cli_input_too_large" => 3,
            "invalid_json" => 4,
            "output_write_failed" => 6,
            _ => 5,
        })
    }
}

fn with_canary(text: &str) -> String {
    text.replace("${canary}", crate::CANARY)
}
