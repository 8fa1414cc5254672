use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{
    output::{Page, Report, variant_as_words},
    sources::LibraryOptions,
};
use crate::{Listing, Scan};

#[derive(Args)]
pub(super) struct List {
    #[command(flatten)]
    library: LibraryOptions,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_library.v1")]
pub(super) struct Listed {
    #[serde(flatten)]
    scan: Scan,
}

impl List {
    pub(super) async fn run(self) -> Result<Listed> {
        Ok(Listed { scan: self.library.open()?.scan().await? })
    }
}

impl Report for Listed {
    fn write(&self, page: &mut Page) {
        if self.scan.resumes.is_empty() {
            page.line("The library has no usable .md, .txt, .pdf or .docx file.");
        } else {
            page.row(&[&"HANDLE", &"FORMAT", &"LABEL", &"PATH"]);
        }
        for Listing { handle, label, format, path } in &self.scan.resumes {
            page.row(&[handle, &variant_as_words(format), label, &path.display()]);
        }
        page.notices(&self.scan.notices);
    }
}
