//! What the model is shown.

use std::{collections::BTreeMap, io::Cursor};

use career_adapter::Operation;
use serde::Serialize;

use super::{
    settings::{Application, Persistence, Settings},
    state::Consent,
};
use crate::{
    Format, Handle, Listing, Refusal, Scan,
    arguments::{Command, payload::DetailRequest},
    result::{AnyProjection, Detail, Summary},
};

const MAX_BYTES: usize = 50_000;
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
        part: &'a DetailRequest,
        /// Always true: a section that does not fit is an error.
        complete: bool,
        #[serde(flatten)]
        detail: Detail<'a>,
    },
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
        core_version: String,
        persistence: Persistence,
        consent: Consent,
        #[serde(flatten)]
        view: ContextView<'a>,
    },
    Stored {
        /// One member, named for the kind of handle.
        #[serde(flatten)]
        handle: BTreeMap<&'a str, &'a Handle>,
        #[serde(flatten)]
        summary: &'a Summary<AnyProjection>,
    },
}

/// What `context` shows of the user's files. Never a path.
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

    pub(super) fn of(scan: &'a Scan, settings: &'a Settings) -> Self {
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
            vacancy: settings
                .vacancy
                .as_ref()
                .map(|vacancy| ListedDocument::vacancy(vacancy.label())),
            application: settings.application.as_ref(),
            notices: scan.notices.len(),
        }
    }
}

impl<'a> ListedDocument<'a> {
    fn resume(Listing { handle, label, format, .. }: &'a Listing) -> Self {
        Self { handle: handle.as_str(), label, format: Some(*format) }
    }

    fn vacancy(label: &'a str) -> Self {
        Self { handle: "vacancy:current", label, format: None }
    }
}

impl Reply<'_> {
    /// Writes into a buffer of the limit's size, so that a huge section is never copied whole.
    pub(super) fn to_json(&self) -> Result<String, Refusal> {
        let mut buffer = Cursor::new(vec![0; MAX_BYTES].into_boxed_slice());
        serde_json::to_writer(&mut buffer, self).map_err(|_| Refusal::DetailTooLarge)?;
        let json = &buffer.get_ref()[..buffer.position() as usize];
        Ok(str::from_utf8(json).expect("JSON is UTF-8").to_owned())
    }
}
