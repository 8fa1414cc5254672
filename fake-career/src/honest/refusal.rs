use schemars::JsonSchema;
use serde::Serialize;

use super::format::Format;
use crate::ProcessOutput;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Code {
    InvalidArguments,
    InputReadFailed,
    CliInputTooLarge,
    InvalidJson,
    OutputWriteFailed,
    UnsupportedSchemaVersion,
    SourceTextEmpty,
    SourceTextTooLarge,
    SourceLineCountExceeded,
    SourceLineTooLong,
    DocumentIdEmpty,
    DocumentIdTooLong,
    UnsupportedEnrichmentInputSchemaVersion,
    UnsupportedEnrichmentProposalSchemaVersion,
    EnrichmentNotEligible,
    EnrichmentProposalTooLarge,
    EnrichmentNonTargetPopulated,
    EnrichmentFieldEmpty,
    EnrichmentFieldTooLong,
    EnrichmentListTooLong,
    EnrichmentValueNotGrounded,
    EnrichmentEntryInvalid,
    UnsupportedAnalysisSuggestionReviewInputSchemaVersion,
    UnsupportedAnalysisSuggestionProposalSchemaVersion,
    UnsupportedAnalysisSuggestionAnalysisPolicyVersion,
    AnalysisSuggestionProposalTooLarge,
    AnalysisSuggestionListTooLong,
    UnsupportedAnalysisReplacementReviewInputSchemaVersion,
    UnsupportedAnalysisReplacementProposalSchemaVersion,
    UnsupportedAnalysisReplacementAnalysisPolicyVersion,
    AnalysisReplacementProposalTooLarge,
    AnalysisReplacementListTooLong,
    UnsupportedVariantReviewInputSchemaVersion,
    UnsupportedVariantProposalSchemaVersion,
    UnsupportedVariantMaterializationInputSchemaVersion,
    UnsupportedVariantPolicyVersion,
    VariantProposalTooLarge,
    VariantChangeListTooLong,
    VariantPreviewInvalid,
    VariantSelectionEmpty,
    VariantSelectionTooLong,
    VariantSelectionInvalid,
}

impl Code {
    pub(super) fn at(self, field_path: impl Into<String>) -> Refusal {
        Refusal { field_path: Some(field_path.into()), ..Refusal::new(self) }
    }

    /// Refuses with this code if a rule is `broken`.
    pub(super) fn when(self, broken: bool, field_path: &str) -> Result<(), Refusal> {
        if broken { Err(self.at(field_path)) } else { Ok(()) }
    }

    fn exit_and_message(self) -> (i32, &'static str) {
        match self {
            Self::InvalidArguments => (2, "That is not a command of this program; try --help."),
            Self::InputReadFailed => (3, "The document could not be opened or read."),
            Self::CliInputTooLarge => (3, "The document has more bytes than this operation takes."),
            Self::InvalidJson => (4, "The document is not JSON of this operation's shape."),
            Self::OutputWriteFailed => (6, "Standard output would not take the result."),
            _ => (5, "The document breaks the rule that the code names."),
        }
    }
}

/// Why there is no result.
#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Refusal {
    schema_version: &'static str,
    #[schemars(with = "String")]
    code: Code,
    message: &'static str,
    field_path: Option<String>,
}

impl Refusal {
    pub(super) fn new(code: Code) -> Self {
        let (_, message) = code.exit_and_message();
        Self { schema_version: "career.error.v1", code, message, field_path: None }
    }

    /// The same refusal, of a document that is the member `parent` of another.
    pub(super) fn under(self, parent: &str) -> Self {
        Self { field_path: self.field_path.map(|path| format!("{parent}.{path}")), ..self }
    }

    pub(super) fn answer(&self, format: Format) -> ProcessOutput {
        let stderr = if format == Format::Text {
            let code = serde_json::json!(self.code);
            let code = code.as_str().unwrap_or_default();
            let place = self.field_path.as_ref().map(|path| format!(" (field: {path})"));
            format!("career [{code}]: {}{}\n", self.message, place.unwrap_or_default()).into_bytes()
        } else {
            format.render(self)
        };
        ProcessOutput { stdout: Vec::new(), stderr, exit: self.code.exit_and_message().0 }
    }
}
