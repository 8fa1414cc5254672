//! Changing a scene's disk.

use std::{
    fs::{self, File},
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail};
use career_cases::adapter::Change;
use fake_career::{Edit, FakeBinary, journal::POLL};

use super::Scene;
use crate::{os, run::NotApplicable};

/// How long the system, or its virus scanner, may hold on to a program that has exited.
const RELEASE: Duration = Duration::from_secs(5);

impl Scene {
    pub(super) fn change(&mut self, change: &Change) -> Result<()> {
        let deadline = Instant::now() + RELEASE;
        loop {
            match self.apply(change) {
                Err(error)
                    if error.downcast_ref().is_some_and(os::is_in_use)
                        && Instant::now() < deadline =>
                {
                    thread::sleep(POLL);
                }
                applied => return applied.with_context(|| format!("cannot apply {change:?}")),
            }
        }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::Folder(path) => fs::create_dir_all(self.path(path)?)?,
            Change::Write(path, bytes) => {
                let bytes = bytes.render(&self.stage.template.variables);
                write_through(&self.vacate(path)?, |file| file.write_all(&bytes))?;
            }
            Change::Edit(path, edit) => self.edit(&self.path(path)?, edit)?,
            Change::Rewrite(path) => rewrite(&self.path(path)?)?,
            Change::Executable(path, executable) => {
                fake_career::set_executable(&self.path(path)?, *executable)?;
            }
            Change::Link(path, target) => os::symlink(&self.path(target)?, &self.vacate(path)?)?,
            Change::Rename(from, to) => fs::rename(self.path(from)?, self.vacate(to)?)?,
            Change::Remove(path) => remove(&self.path(path)?)?,
            Change::Occupy(path) => self.occupy(&self.path(path)?)?,
            Change::Install { at, name, on } => {
                // A copy, because a link would be the very file that it replaces.
                self.stage.install_copy(self.vacate(at)?, &self.stage.script(name, on.clone()))?;
            }
            Change::Become { at, name, on } => {
                self.stage.script(name, on.clone()).write_beside(&self.path(at)?)?;
            }
        }
        Ok(())
    }

    pub(super) fn edit(&self, path: &Path, edit: &Edit) -> Result<()> {
        let mut bytes = fs::read(path)?;
        edit.apply(&mut bytes, &self.stage.template.variables).map_err(|cause| anyhow!(cause))?;
        write_through(path, |file| {
            file.write_all(&bytes).and_then(|()| file.set_len(bytes.len() as u64))
        })
    }

    /// Makes room for a new file.
    fn vacate(&self, written: &str) -> Result<PathBuf> {
        let path = self.path(written)?;
        fs::create_dir_all(path.with_file_name(""))?;
        if path.symlink_metadata().is_ok() {
            remove(&path)?;
        }
        Ok(path)
    }

    fn occupy(&mut self, path: &Path) -> Result<()> {
        self.occupied.push(File::options().write(true).open(path)?);
        if Command::new(path).arg("--version").output().is_ok_and(|ran| ran.status.success()) {
            bail!(NotApplicable("this system runs a file that is open for writing".into()));
        }
        Ok(())
    }
}

fn remove(path: &Path) -> std::io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// Leaves only the change time to show that the file was written.
fn rewrite(path: &Path) -> Result<()> {
    let modified = || path.metadata()?.modified();
    let write = || {
        write_through(path, |file| {
            let mut first = [0];
            file.read_exact(&mut first)?;
            file.rewind()?;
            file.write_all(&first)
        })
    };
    let original = modified()?;
    write()?;
    // A file system's clock may tick only every few milliseconds.
    let now = modified()?;
    while modified()? == now {
        write()?;
    }
    write_through(path, |file| file.set_modified(original))
}

/// Writes in place, and returns once the file could be run.
fn write_through(path: &Path, write: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    write(&mut file)?;
    Ok(FakeBinary::close_everywhere(file, path)?)
}
