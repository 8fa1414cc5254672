//! A [`Reply`] is the JSON that the model is shown.

use std::{collections::BTreeMap, io::Cursor};

use career_adapter::Operation;
use serde::Serialize;

use super::{
    parts::Part,
    settings::{Application, Persistence},
    state::Consent,
};
use crate::{
    Document, Format, Handle, Listing, Refusal, Scan,
    arguments::{Command, payload::DetailRequest},
    result::{AnyProjection, Labels, Normalization, SectionValue, Summary},
};

const MAX_BYTES: usize = 50_000;
/// With less room than this beside the warnings, a section would need too many parts.
const MIN_PART_BYTES: usize = 1_000;
const MAX_LISTED: usize = 100;
/// Even if escaping doubles them, labels of this many bytes leave room for the rest of `context`.
const MAX_LABEL_BYTES: usize = 20_000;

#[derive(Serialize)]
#[serde(tag = "schema_version")]
pub(super) enum Reply<'a> {
    #[serde(rename = "pi.career.run_result.v1")]
    Result {
        command: Command,
        #[serde(flatten)]
        body: Body<'a>,
    },
    #[serde(rename = "pi.career.run_detail.v1")]
    Detail {
        result: &'a Handle,
        operation: &'a Operation,
        #[serde(flatten)]
        request: &'a DetailRequest,
        complete: bool,
        #[serde(flatten)]
        labels: &'a Labels<'a>,
        #[serde(flatten)]
        content: Content<'a>,
    },
}

/// A whole section, or one part of it.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Content<'a> {
    Whole { value: &'a SectionValue<'a> },
    Part(Part<'a>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Body<'a> {
    Consent {
        persistence: Persistence,
        consent: Consent,
        next_action: &'a str,
    },
    Context {
        #[serde(skip_serializing_if = "Option::is_none")]
        session: Option<&'a Handle>,
        core_version: String,
        persistence: Persistence,
        consent: Consent,
        #[serde(flatten)]
        view: ContextView<'a>,
    },
    Stored {
        /// This has one member, which is named for the kind of handle.
        #[serde(flatten)]
        handle: BTreeMap<&'a str, &'a Handle>,
        #[serde(flatten)]
        summary: &'a Summary<AnyProjection>,
    },
    Vacancy {
        vacancy: ListedDocument<'a>,
        #[serde(flatten)]
        summary: &'a Summary<Normalization>,
    },
    Read {
        label: &'a str,
        #[serde(flatten)]
        part: Part<'a>,
    },
    Saved {
        file_name: String,
        next_action: &'a str,
    },
}

/// What `context` shows of the user's files. It never holds a path.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum ContextView<'a> {
    Withheld {
        resumes: [(); 0],
        next_action: String,
    },
    Shown {
        resume_count: usize,
        resumes: Vec<ListedDocument<'a>>,
        resumes_omitted: usize,
        vacancy: Option<ListedDocument<'a>>,
        application: Option<&'a Application>,
        notices: usize,
    },
}

#[derive(Serialize)]
pub(super) struct ListedDocument<'a> {
    handle: &'a str,
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
}

impl<'a> ContextView<'a> {
    pub(super) fn withheld(why: Refusal) -> Self {
        Self::Withheld { resumes: [], next_action: why.to_string() }
    }

    pub(super) fn of(
        scan: &'a Scan,
        vacancy: Option<&'a Document>,
        application: Option<&'a Application>,
    ) -> Self {
        let mut label_bytes = 0;
        let fitting = scan.resumes.iter().take(MAX_LISTED).take_while(|resume| {
            label_bytes += resume.label.len();
            label_bytes <= MAX_LABEL_BYTES
        });
        let resumes: Vec<_> = fitting.map(ListedDocument::resume).collect();
        Self::Shown {
            resume_count: scan.resumes.len(),
            resumes_omitted: scan.resumes.len() - resumes.len(),
            resumes,
            vacancy: vacancy.map(ListedDocument::vacancy),
            application,
            notices: scan.notices.len(),
        }
    }
}

impl<'a> ListedDocument<'a> {
    fn resume(Listing { handle, label, format, .. }: &'a Listing) -> Self {
        Self { handle: handle.as_str(), label, format: Some(*format) }
    }

    pub(super) fn vacancy(vacancy: &'a Document) -> Self {
        Self { handle: Handle::VACANCY, label: vacancy.label(), format: None }
    }
}

impl<'a> Reply<'a> {
    /// The JSON of the `reply` that holds part `number` of `text`, or else its first part.
    pub(super) fn with_part(
        text: &'a str,
        number: Option<usize>,
        reply: impl Fn(Part<'a>) -> Self,
    ) -> Result<String, Refusal> {
        let room = MAX_BYTES - reply(Part::EMPTY).to_json()?.len();
        if room < MIN_PART_BYTES {
            return Err(Refusal::DetailTooLarge);
        }
        let no_such_part = "There is no such part. They count from 1 up to the reply's parts.";
        let part = Part::of(text, room, number.unwrap_or(1));
        reply(part.ok_or(Refusal::InvalidRequest(no_such_part))?).to_json()
    }

    /// Writes into a buffer of the limit's size, so that a huge section is never copied whole.
    pub(super) fn to_json(&self) -> Result<String, Refusal> {
        let mut buffer = Cursor::new(vec![0; MAX_BYTES].into_boxed_slice());
        serde_json::to_writer(&mut buffer, self).map_err(|_| Refusal::DetailTooLarge)?;
        let json = &buffer.get_ref()[..buffer.position() as usize];
        Ok(str::from_utf8(json).expect("JSON is UTF-8").to_owned())
    }
}
