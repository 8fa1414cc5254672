//! The line that Pi shows the user in place of a tool's JSON, until they expand it.

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    arguments::Command,
    cli::output::{escape_lines, variant_as_words},
};

/// The members of any reply that its line mentions.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    command: Option<Command>,
    consent: String,
    resume_count: Option<usize>,
    vacancy: Option<Labelled>,
    label: String,
    overall_score: u8,
    #[serde(alias = "suggestions", alias = "replacements", alias = "selected_changes")]
    changes: Vec<IgnoredAny>,
    #[serde(alias = "discarded_suggestions", alias = "discarded_replacements")]
    discarded_changes: Vec<IgnoredAny>,
    file_name: String,
}

#[derive(Deserialize)]
struct Labelled {
    label: String,
}

pub(super) fn of(json: &str) -> String {
    let reply: Reply = serde_json::from_str(json).unwrap_or_default();
    let (kept, discarded) = (reply.changes.len(), reply.discarded_changes.len());
    let vacancy = reply.vacancy.map_or("none".into(), |it| it.label);
    let reviewed = format!("Edits kept: {kept}. Discarded: {discarded}.");
    escape_lines(&match (reply.command, reply.resume_count) {
        (Some(Command::Context), Some(0)) => {
            "There are no resumes yet. Add a folder with /career-setup.".into()
        }
        (Some(Command::Context), Some(count)) => format!("Resumes: {count}. Vacancy: {vacancy}"),
        (Some(Command::Context | Command::Consent), _) => {
            format!("Consent: {}.", variant_as_words(reply.consent.trim_start_matches("consent_")))
        }
        (Some(Command::Vacancy), _) => format!("The vacancy is now: {vacancy}"),
        (Some(Command::Read), _) => format!("The model read: {}", reply.label),
        (Some(Command::Analyze), _) => format!("Resume score: {}.", reply.overall_score),
        (Some(Command::Match), _) => format!("Match score: {}.", reply.overall_score),
        (Some(Command::VariantReview), _) if kept > 0 => {
            format!("{reviewed} Choose among them with /career-review.")
        }
        (
            Some(Command::VariantReview | Command::SuggestionReview | Command::ReplacementReview),
            _,
        ) => reviewed,
        (Some(Command::Materialize), _) => {
            format!("Changes made: {kept}. Save the variant with /career-save.")
        }
        (Some(Command::Save), _) => format!("Saved as {}", reply.file_name),
        (Some(Command::Detail) | None, _) => {
            format!("The model read {} bytes of a result.", json.len())
        }
    })
}
