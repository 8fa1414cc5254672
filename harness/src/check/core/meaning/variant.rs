//! The rule that a variant differs from its resume only in the selected lines.

use career_cases::{RequirementId as Id, corpus::DocumentKind};
use serde::Deserialize;
use serde_json::Value;

use super::parse_for_rule;
use crate::{
    check::core::compare::{require_same_bytes, require_same_names},
    model::Outcome,
    subject::core::require,
};

/// New text for some lines, as a request proposes it and a result repeats it.
#[derive(PartialEq, Deserialize)]
struct LineEdit {
    start_line: usize,
    end_line: usize,
    proposed_text: String,
}

pub(super) fn check_review(request: &Value, result: &Value) -> Outcome {
    check(request, result, &result["changes"], &result["proposed_preview_text"])
}

pub(super) fn check_materialization(request: &Value, result: &Value) -> Outcome {
    let applied = &result["selected_changes"];
    if let Some(selected) = request["selected_change_ids"].as_array() {
        let ids = applied.as_array().into_iter().flatten().map(|change| &change["change_id"]);
        require_same_names(Id::COR_18, "the selected changes", selected, ids)?;
    }
    check(&request["review_input"], result, applied, &result["assisted_resume_text"])
}

fn check(review_input: &Value, result: &Value, applied: &Value, variant: &Value) -> Outcome {
    let proposed = Vec::<LineEdit>::deserialize(&review_input["proposal"]["changes"]);
    let (Some(resume), Ok(proposed)) = (DocumentKind::Resume.text_in(review_input), proposed)
    else {
        return Ok(());
    };
    let applied: Vec<LineEdit> = parse_for_rule(applied, Id::COR_18)?;
    let were_proposed = applied.iter().all(|edit| proposed.contains(edit));
    require!(were_proposed, Id::COR_18, "only changes that were proposed", "another change");

    let baseline = &result["baseline_resume"]["text"];
    for (expected, seen, what) in [
        (resume, baseline, "as the request's resume in baseline_resume"),
        (&apply(&applied, resume), variant, "as the resume with only its changed lines replaced"),
    ] {
        let seen = seen.as_str().unwrap_or_default();
        require_same_bytes(Id::COR_18, expected.as_bytes(), seen.as_bytes(), what)?;
    }
    Ok(())
}

/// `resume` with the lines of each edit replaced. The last of those lines keeps its line end.
fn apply(edits: &[LineEdit], resume: &str) -> String {
    let mut variant = String::new();
    for ((whole, content), number) in resume.split_inclusive('\n').zip(resume.lines()).zip(1..) {
        match edits.iter().find(|edit| (edit.start_line..=edit.end_line).contains(&number)) {
            None => variant += whole,
            Some(edit) if number < edit.end_line => {}
            Some(edit) => variant.extend([&edit.proposed_text, &whole[content.len()..]]),
        }
    }
    variant
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_are_not_selected_keep_their_bytes() {
        let edit =
            |start_line, end_line| LineEdit { start_line, end_line, proposed_text: "X".into() };
        assert_eq!(apply(&[edit(2, 3), edit(5, 5)], "a \r\nb\nc\r\n\ne"), "a \r\nX\r\n\nX");
    }
}
