//! `/career-review` and `/career-save`, which turn the model's proposed changes into a file.

use std::{path::PathBuf, sync::Arc};

use career_adapter::Operation;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::common::{Stop, ask_path, fail};
use crate::{
    cli::{
        output::{Page, variant_as_words},
        pi::{conversation::Conversation, protocol::Level},
    },
    library::run_on_blocking_thread,
    result,
    session::StoredResult,
    variant::{Destination, Variant},
};

/// The members of a variant review that the user chooses by.
#[derive(Deserialize)]
struct Review {
    changes: Vec<RetainedChange>,
    warnings: Vec<Box<RawValue>>,
}

#[derive(Deserialize)]
struct RetainedChange {
    change_id: String,
    section: String,
    start_line: u32,
    original_text: String,
    proposed_text: String,
    resume_evidence: Vec<String>,
    vacancy_evidence: Vec<String>,
}

/// The part of the review's summary that says what was discarded.
#[derive(Deserialize)]
struct Discards {
    discarded_changes: Vec<Discard>,
}

#[derive(Deserialize)]
struct Discard {
    code: String,
    reason: Option<String>,
}

#[derive(Clone, Copy)]
enum AfterChoosing {
    Materialize,
    AskModel,
    ChooseAgain,
}

#[derive(Clone, Copy)]
enum SaveAction {
    Save,
    Rename,
    Move,
}

pub(super) async fn review(conversation: &Conversation<'_>, handle: &str) -> Result<(), Stop> {
    let relay = conversation.relay;
    conversation.load_config()?;
    let Some(stored) = find_stored_result(conversation, &Operation::ResumeVariantReview, handle)
    else {
        return fail(
            "There is no such review. Ask the model to tailor a resume, as /career-workbench does.",
        );
    };
    let Review { changes, warnings } = result::parse_result_part(&stored.json)?;
    let Discards { discarded_changes } = result::parse_result_part(stored.summary.get())?;
    let overview = Page::text_of(|page| {
        page.line(format_args!("Changes that Career Core kept: {}", changes.len()));
        page.list(
            "Discarded",
            discarded_changes.into_iter().map(|it| it.reason.unwrap_or(variant_as_words(it.code))),
        );
        page.warnings(&warnings);
    });
    conversation.show_card("Review of the proposed changes", &overview);
    loop {
        let ids = choose_changes(conversation, &changes).await.ok_or(Stop::Cancelled)?;
        if ids.is_empty() {
            relay.notify(Level::Info, "No change was chosen, so no variant was made.");
            return Ok(());
        }
        let options = [
            ("Make the variant", AfterChoosing::Materialize),
            ("Write a message that asks the model to make it", AfterChoosing::AskModel),
            ("Choose again", AfterChoosing::ChooseAgain),
        ];
        let title = format!("You chose {} of {}.", ids.len(), changes.len());
        match relay.select(&title, options).await.ok_or(Stop::Cancelled)? {
            AfterChoosing::Materialize => {
                let making = conversation.session().materialize(&stored, ids);
                relay.unless_stopped(making).await.ok_or(Stop::Cancelled)??;
                return save(conversation, "").await;
            }
            AfterChoosing::AskModel => {
                let (review, ids) = (&stored.handle, ids.join(", "));
                relay.set_editor_text(&format!(
                    "Materialize {review} with exactly these changes: {ids}."
                ));
                return Ok(());
            }
            AfterChoosing::ChooseAgain => {}
        }
    }
}

/// Shows each change whole. The first option leaves it out, so none is included unread.
async fn choose_changes(
    conversation: &Conversation<'_>,
    changes: &[RetainedChange],
) -> Option<Vec<String>> {
    let mut ids = Vec::new();
    for (change, number) in changes.iter().zip(1..) {
        let RetainedChange { section, start_line, original_text, proposed_text, .. } = change;
        let title = format!(
            "Change {number} of {}: {section}, line {start_line}\n\nBefore:\n{original_text}\n\n\
             After:\n{proposed_text}\n\nFrom the resume: {}\nFrom the vacancy: {}\n\n\
             Include it only if it is true.",
            changes.len(),
            change.resume_evidence.join("; "),
            change.vacancy_evidence.join("; "),
        );
        if conversation
            .relay
            .select(&title, [("Leave it out", false), ("Include it", true)])
            .await?
        {
            ids.push(change.change_id.clone());
        }
    }
    Some(ids)
}

pub(super) async fn save(conversation: &Conversation<'_>, handle: &str) -> Result<(), Stop> {
    let relay = conversation.relay;
    let stored = find_stored_result(conversation, &Operation::ResumeVariantMaterialize, handle);
    let Some(variant) = stored.and_then(|stored| stored.variant().cloned()) else {
        return fail("There is no such variant. Make one with /career-review.");
    };
    let folder = conversation.load_config()?.config.variants_folder.clone();
    conversation.show_card("Tailored resume (assisted, not verified)", &variant.text);
    variant.layout_note.inspect(|note| relay.notify(Level::Warning, note));
    let Some(destination) = confirm_destination(conversation, &variant, folder).await? else {
        relay.notify(Level::Info, "Nothing was saved. /career-save offers this variant again.");
        return Ok(());
    };
    let path = destination.path();
    run_on_blocking_thread(move || variant.save(&destination)).await?;
    let note = "A model helped to write it, so read it before you send it.";
    conversation.show_card("Saved", &format!("{}\n{note}", path.display()));
    Ok(())
}

/// `None` unless the user says yes to one whole path.
async fn confirm_destination(
    conversation: &Conversation<'_>,
    variant: &Variant,
    folder: Option<PathBuf>,
) -> Result<Option<Destination>, Stop> {
    let relay = conversation.relay;
    let (mut folder, mut name) = (folder, None);
    loop {
        let destination = variant.destination(folder.as_deref(), name.as_deref());
        let mut options =
            vec![("Change the name", SaveAction::Rename), ("Change the folder", SaveAction::Move)];
        let title = match &destination {
            Ok(destination) => {
                options.insert(0, ("Save", SaveAction::Save));
                format!("Save it as this new file?\n{}", destination.path().display())
            }
            Err(refusal) => refusal.to_string(),
        };
        match relay.select(&title, options).await {
            Some(SaveAction::Save) => return Ok(Some(destination?)),
            Some(SaveAction::Rename) => {
                name = relay
                    .input("What should the file be called?")
                    .await
                    .filter(|it| !it.is_empty());
            }
            Some(SaveAction::Move) => {
                if let Ok(Some(typed)) = ask_path(conversation, "Which folder?").await {
                    folder = Some(std::path::absolute(typed)?);
                }
            }
            None => return Ok(None),
        }
    }
}

/// The result of `operation` with this handle, or its latest if the handle is empty.
fn find_stored_result(
    conversation: &Conversation,
    operation: &Operation,
    handle: &str,
) -> Option<Arc<StoredResult>> {
    let mut results = conversation.session().results(operation).into_iter();
    results.find(|stored| handle.is_empty() || stored.handle.as_str() == handle)
}
