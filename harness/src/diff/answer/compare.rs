//! What the difference between two answers to one request means, as [`AnswerChange`]s.

use std::{borrow::Cow, cell::LazyCell};

use career_cases::core::JsonData;
use serde_json::Value;

use super::{
    Conclusion, Ending, LiveAnswer, StoredAnswer,
    wording::{is_disclaimer, is_sentence, numbers_in, sentence_digest},
};
use crate::diff::{
    change::ChangeKind,
    digest::Digest,
    request::DiffRequest,
    walk::{Difference, Pair, differences, pair},
};

/// One side's answer to a request.
pub(in crate::diff) enum EitherAnswer<'a> {
    Live(LiveAnswer),
    /// An answer from a baseline, and whether that baseline has its disclaimers.
    Stored(&'a StoredAnswer, bool),
}

/// One way in which an answer differs from another.
#[derive(Clone, Debug)]
pub(in crate::diff) struct AnswerChange {
    pub kind: ChangeKind,
    pub path: String,
    pub detail: String,
    /// The part of `detail` that is the same in each answer which shows this change.
    pub gist: String,
    /// For a change of wording, the new sentences. If the old Core says all of them too, in other
    /// answers, then nothing was reworded: Core has come to another conclusion.
    pub new_sentences: Vec<Digest>,
}

impl EitherAnswer<'_> {
    pub(in crate::diff) fn conclusion(&self) -> Option<&Conclusion> {
        match self {
            Self::Live(answer) => answer.conclusion.as_ref(),
            Self::Stored(answer, _) => answer.conclusion.as_ref(),
        }
    }

    /// How `new` differs from this answer. Only with `shows_text` does it quote a user's document.
    pub(in crate::diff) fn changes_to(
        &self,
        new: &Self,
        request: &DiffRequest<'_>,
        shows_text: bool,
    ) -> Vec<AnswerChange> {
        match (self, new) {
            (Self::Live(old), Self::Live(new)) => compare_values(old, new, request, shows_text),
            _ => self.stored_changes_to(new, request),
        }
    }

    /// The same, by the digests that a baseline keeps.
    pub(in crate::diff) fn stored_changes_to(
        &self,
        new: &Self,
        request: &DiffRequest<'_>,
    ) -> Vec<AnswerChange> {
        let (was, is) = (self.to_stored(request), new.to_stored(request));
        if was.ending != is.ending {
            return vec![AnswerChange::of_ending(&was.ending, &is.ending)];
        }
        let mut changes = Vec::new();
        for (at, parts) in pair(&was.parts, &is.parts) {
            changes.extend(match parts {
                Pair::Both(old, new) if old == new => None,
                Pair::Both(..) => Some(AnswerChange::of_part(at)),
                Pair::Removed(_) => Some(AnswerChange::new(ChangeKind::Breaking, at, "removed")),
                Pair::Added(_) => Some(AnswerChange::new(ChangeKind::Additive, at, "added")),
            });
        }
        if ![self, new].iter().any(|answer| matches!(answer, Self::Stored(_, false))) {
            for (at, texts) in pair(&was.disclaimers, &is.disclaimers) {
                let detail = match texts {
                    Pair::Both(old, new) if old == new => continue,
                    Pair::Both(..) => "its text changed",
                    Pair::Removed(_) => "removed",
                    Pair::Added(_) => "added",
                };
                changes.push(AnswerChange::new(ChangeKind::Behavioural, at, detail));
            }
        }
        if changes.is_empty() && was.bytes != is.bytes {
            let mut change = AnswerChange::of_layout();
            if let (Self::Live(new), Some(_)) =
                (new, was.wording.filter(|_| was.wording != is.wording))
            {
                change.new_sentences.clone_from(&new.sentences);
            }
            changes.push(change);
        }
        changes
    }

    fn to_stored(&self, request: &DiffRequest<'_>) -> Cow<'_, StoredAnswer> {
        match self {
            Self::Live(answer) => Cow::Owned(answer.to_stored(request)),
            Self::Stored(answer, _) => Cow::Borrowed(answer),
        }
    }
}

fn compare_values(
    old: &LiveAnswer,
    new: &LiveAnswer,
    request: &DiffRequest<'_>,
    shows_text: bool,
) -> Vec<AnswerChange> {
    if old.ending != new.ending {
        return vec![AnswerChange::of_ending(&old.ending, &new.ending)];
    }
    let document = LazyCell::new(|| match &request.call.input.document {
        Some(JsonData::Json { json }) => json.to_lowercase(),
        _ => String::new(),
    });
    // One of Core's labels, such as `apply_now`, tells nothing about a person.
    let is_label = |text: &str| {
        text.contains('_')
            && text.bytes().all(|it| matches!(it, b'a'..=b'z' | b'_'))
            && !document.contains(text)
    };
    let may_show = |text: &str| shows_text || !request.is_own || is_label(text);

    let mut changes = Vec::new();
    let mut add = |path: &str, difference: Difference<'_>| {
        changes.push(AnswerChange::of_difference(path, difference, &may_show));
    };
    for (at, parts) in pair(&old.parts, &new.parts) {
        match parts {
            Pair::Both(old, new) if at.is_empty() && old != new => {
                return vec![AnswerChange::of_part(at)];
            }
            Pair::Both(old, new) => differences(old, new, at, &mut add),
            Pair::Removed(_) => add(at, Difference::MemberRemoved),
            Pair::Added(_) => add(at, Difference::MemberAdded),
        }
    }
    if changes.is_empty() && old.bytes != new.bytes {
        changes.push(AnswerChange::of_layout());
    }
    changes
}

impl AnswerChange {
    fn new(kind: ChangeKind, path: &str, detail: &str) -> Self {
        let (path, detail) = (path.to_owned(), detail.to_owned());
        Self { kind, path, gist: detail.clone(), detail, new_sentences: Vec::new() }
    }

    fn of_ending(old: &Ending, new: &Ending) -> Self {
        let kind = match (old, new) {
            (_, Ending::Breach(_)) => ChangeKind::Breaking,
            (Ending::Breach(_), _) => ChangeKind::Behavioural,
            (_, Ending::Result) => ChangeKind::Additive,
            _ => ChangeKind::Breaking,
        };
        Self::new(kind, "", &format!("{old} -> {new}"))
    }

    fn of_part(at: &str) -> Self {
        let detail = if at.is_empty() { "the figures in its text changed" } else { "changed" };
        Self::new(ChangeKind::Behavioural, at, detail)
    }

    fn of_layout() -> Self {
        Self::new(ChangeKind::Cosmetic, "", "wording or layout")
    }

    fn of_difference(
        path: &str,
        difference: Difference<'_>,
        may_show: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut new_sentences = Vec::new();
        let (kind, gist) = match difference {
            Difference::MemberRemoved => (ChangeKind::Breaking, "removed"),
            Difference::MemberAdded => (ChangeKind::Additive, "added"),
            Difference::ItemRemoved(_) => (ChangeKind::Behavioural, "removed"),
            Difference::ItemAdded(_) => (ChangeKind::Behavioural, "added"),
            Difference::Reordered => (ChangeKind::Behavioural, "reordered"),
            Difference::Changed(Value::String(old), Value::String(new))
                if is_sentence(path, old)
                    && is_sentence(path, new)
                    && !is_disclaimer(path)
                    && numbers_in(old).eq(numbers_in(new)) =>
            {
                new_sentences.push(sentence_digest(new));
                (ChangeKind::Cosmetic, "changed")
            }
            Difference::Changed(..) => (ChangeKind::Behavioural, "changed"),
        };
        Self { detail: difference.describe(may_show), new_sentences, ..Self::new(kind, path, gist) }
    }
}
