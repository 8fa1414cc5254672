//! What reviews of suggestions and of replacements share.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AUTHORITY,
    screening::{self, DiscardReason, Discarded, Screening},
};
use crate::honest::{
    refusal::{Code, Refusal},
    report::{Warning, warnings},
    resume::{Analysis, Category, CheckId, Resume, analyze},
    source::{is_blank, length},
};

pub(super) const MAX_ITEMS: usize = 3;
pub(super) const MAX_WORDING: usize = 600;
const MAX_PROPOSAL: usize = 4_000;
const MAX_TARGET: usize = 500;

/// A resume, and advice on it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::honest) struct AdviceInput<P> {
    schema_version: String,
    #[schemars(extend("const" = Analysis::POLICY))]
    expected_analysis_policy_version: String,
    resume: Resume,
    pub(super) proposal: P,
}

/// The names and codes in which the two reviews differ.
pub(super) struct AdviceKind {
    /// `suggestion` or `replacement`.
    pub noun: &'static str,
    pub warning: &'static str,
    pub bad_input_version: Code,
    pub bad_proposal_version: Code,
    pub bad_policy_version: Code,
    pub too_many: Code,
    pub too_large: Code,
}

/// One suggestion or replacement.
pub(super) trait Advice: Clone {
    const KIND: AdviceKind;

    fn fields(&self) -> AdviceFields<'_>;

    fn check_wording(&self) -> Result<(), DiscardReason>;
}

pub(super) struct AdviceFields<'a> {
    pub basis: CheckId,
    pub lines: (usize, usize),
    pub target: &'a String,
    pub evidence: &'a [String],
    pub wording: &'a String,
}

/// The members that both results have.
#[derive(Serialize, JsonSchema)]
pub(super) struct Header {
    schema_version: String,
    policy_version: String,
    analysis_policy_version: &'static str,
    core_version: String,
    authority: &'static str,
    baseline_analysis: Analysis,
    warnings: Vec<Warning>,
}

/// Advice that was retained.
#[derive(Serialize, JsonSchema)]
pub(super) struct Ranked<T> {
    priority: usize,
    area: Category,
    status: &'static str,
    improvement_action: String,
    #[serde(flatten)]
    advice: T,
}

impl<T: Advice> Ranked<T> {
    pub(super) fn id(&self) -> String {
        format!("{}-{:04}", T::KIND.noun, self.priority)
    }
}

pub(super) struct Reviewed<T> {
    pub header: Header,
    pub kept: Vec<Ranked<T>>,
    pub discarded: Vec<Discarded>,
}

pub(super) fn review<P, T: Advice>(
    input: &AdviceInput<P>,
    proposal_version: &str,
    items: &[T],
    version: &str,
) -> Result<Reviewed<T>, Refusal> {
    let kind = T::KIND;
    let stem = format!("resume_analysis_{}", kind.noun);
    kind.bad_input_version
        .when(input.schema_version != format!("career.{stem}_review_input.v1"), "schema_version")?;
    kind.bad_proposal_version.when(
        proposal_version != format!("career.{stem}_proposal.v1"),
        "proposal.schema_version",
    )?;
    kind.bad_policy_version.when(
        input.expected_analysis_policy_version != Analysis::POLICY,
        "expected_analysis_policy_version",
    )?;
    kind.too_many.when(items.len() > MAX_ITEMS, &format!("proposal.{}s", kind.noun))?;
    let texts = items.iter().map(T::fields);
    let texts = texts.flat_map(|parts| parts.evidence.iter().chain([parts.target, parts.wording]));
    let size = length(proposal_version) + texts.map(|text| length(text)).sum::<usize>();
    kind.too_large.when(size > MAX_PROPOSAL, "proposal")?;

    let header = Header {
        schema_version: format!("career.{stem}_review.v1"),
        policy_version: format!("{stem}_review_v1"),
        analysis_policy_version: Analysis::POLICY,
        core_version: version.to_owned(),
        authority: AUTHORITY,
        baseline_analysis: analyze(&input.resume, version).map_err(|it| it.under("resume"))?,
        warnings: warnings(
            &[
                kind.warning,
                "evidence_occurrence_not_factual_or_rewrite_certification",
                "deterministic_analysis_preserved",
            ],
            None,
        ),
    };
    let (kept, discarded) = Screening::new(items, |advice| judge(advice, &input.resume.text))
        .finish(|one, other| one.fields().basis == other.fields().basis);
    let ranked = kept.into_iter().zip(1..).map(|((advice, _), priority)| Ranked {
        priority,
        area: advice.fields().basis.category(),
        status: "confirmed",
        improvement_action: advice.fields().basis.action(),
        advice: advice.clone(),
    });
    Ok(Reviewed { header, kept: ranked.collect(), discarded })
}

fn judge(advice: &impl Advice, resume: &str) -> Result<Range<usize>, DiscardReason> {
    let AdviceFields { lines: (first, last), target, evidence, wording, .. } = advice.fields();
    let range = screening::byte_range_of_lines(resume, first, last)?;
    DiscardReason::InvalidTarget.when(is_blank(target) || length(target) > MAX_TARGET)?;
    DiscardReason::TargetMismatch.when(resume[range.clone()] != **target)?;
    advice.check_wording()?;
    screening::check_printable(wording)?;
    DiscardReason::InvalidSourceEvidence
        .when(!screening::are_valid_quotes(evidence, resume, 2, 240))?;
    Ok(range)
}
