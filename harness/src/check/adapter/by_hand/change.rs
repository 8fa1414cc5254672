use std::path::Path;

use anyhow::Result;
use career_cases::adapter::Change;

use super::{Scene, word};

impl Scene {
    /// Says how a person makes `change`. Any new files are made ready in the folder `spare`.
    pub(super) fn prepare(&mut self, change: &Change, spare: &str) -> Result<String> {
        let shown = |written: &str| self.path(written).map(|path| word(&path));
        let mut aside = change.clone();
        Ok(match &mut aside {
            Change::Folder(path) => format!("make the folder {}", shown(path)?),
            Change::Edit(path, edit) => {
                format!("edit {}: {}", shown(path)?, serde_json::to_string(edit)?)
            }
            Change::Rewrite(path) => {
                format!("write the bytes of {} over it, in place", shown(path)?)
            }
            Change::Executable(path, true) => format!("chmod +x {}", shown(path)?),
            Change::Executable(path, false) => format!("chmod -x {}", shown(path)?),
            Change::Link(path, target) => format!("ln -sfn {} {}", shown(target)?, shown(path)?),
            Change::Rename(from, to) => format!("move {} to {}", shown(from)?, shown(to)?),
            Change::Remove(path) => format!("remove {}", shown(path)?),
            Change::Occupy(path) => format!("keep {} open for writing", shown(path)?),
            Change::Write(at, _) | Change::Install { at, .. } | Change::Become { at, .. } => {
                let (place, from) = (self.path(at)?, self.path(spare)?);
                let name = place.file_name().unwrap_or_default();
                *at = Path::new(spare).join(name).to_string_lossy().into_owned();
                std::fs::create_dir_all(&from)?;
                std::fs::create_dir_all(place.with_file_name(""))?;
                self.change(&aside)?;
                format!(
                    "move the files in {} into {}",
                    word(&from),
                    word(&place.with_file_name(""))
                )
            }
        })
    }
}
