use std::str::FromStr;

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::{Code, Error};

/// What to do with a text. It serialises as its id, title, disposition and prompt's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Edit it for correctness and clarity.
    ImproveWriting,
    /// Assess it and recommend changes.
    AnalyzeProse,
    /// Summarise it in a few lines of Markdown.
    SummarizeMicro,
}

/// What an action's answer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Disposition {
    /// A proposed replacement, to be reviewed before it is applied.
    ReviewRewrite,
    /// Notes that never replace the text.
    Scratch,
}

#[derive(Serialize)]
struct Definition {
    id: &'static str,
    title: &'static str,
    disposition: Disposition,
    prompt: Prompt,
}

#[derive(Serialize)]
struct Prompt {
    #[serde(skip)]
    text: &'static str,
    sha256: &'static str,
    /// This goes up with every change of the text.
    revision: &'static str,
}

/// The rules that all actions share, then one action's own.
macro_rules! prompt_text {
    ($file:literal) => {
        concat!(include_str!("../prompts/rules.md"), include_str!(concat!("../prompts/", $file)))
    };
}

impl Action {
    /// Every action.
    pub const ALL: [Self; 3] = [Self::ImproveWriting, Self::AnalyzeProse, Self::SummarizeMicro];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        self.definition().id
    }

    /// Its name in a menu.
    pub fn title(self) -> &'static str {
        self.definition().title
    }

    /// What its answer is for.
    pub fn disposition(self) -> Disposition {
        self.definition().disposition
    }

    /// The whole system prompt, if it is the one whose hash the preview shows.
    pub(crate) fn system_prompt(self) -> Result<&'static str, Error> {
        let Prompt { text, sha256, .. } = self.definition().prompt;
        Code::Prompt.unless(
            hex::encode(Sha256::digest(text)) == sha256,
            "This build's prompt does not match its pinned hash. Build from an unchanged checkout.",
        )?;
        Ok(text)
    }

    fn definition(self) -> Definition {
        match self {
            Self::ImproveWriting => Definition {
                id: "improve-writing",
                title: "Improve writing",
                disposition: Disposition::ReviewRewrite,
                prompt: Prompt {
                    text: prompt_text!("improve-writing.md"),
                    sha256: "0ecaa3483ba9f90f6bf6a2655240ff7ff1ba2bc84a4455243539214091e6892d",
                    revision: "1",
                },
            },
            Self::AnalyzeProse => Definition {
                id: "analyze-prose",
                title: "Analyze prose",
                disposition: Disposition::Scratch,
                prompt: Prompt {
                    text: prompt_text!("analyze-prose.md"),
                    sha256: "cd929fa73320bdf74dea3e5f98c236e76061409a458e7c4fc287d85c09ac6791",
                    revision: "1",
                },
            },
            Self::SummarizeMicro => Definition {
                id: "summarize-micro",
                title: "Summarize briefly",
                disposition: Disposition::Scratch,
                prompt: Prompt {
                    text: prompt_text!("summarize-micro.md"),
                    sha256: "c7534af2f7d97d770631206231c43e53d3817916ea9ea58a746d76b15a427e94",
                    revision: "1",
                },
            },
        }
    }
}

impl FromStr for Action {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|action| action.id() == id);
        known.ok_or(
            Code::Action
                .because("Name an action: improve-writing, analyze-prose or summarize-micro."),
        )
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.definition().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prompt_matches_its_pinned_hash() {
        for action in Action::ALL {
            assert!(action.system_prompt().is_ok(), "pin the new hash and revision of {action:?}");
        }
    }
}
