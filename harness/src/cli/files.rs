//! Writing a user's files without losing any.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

/// Refuses, before any work is done, to write over a folder, one of `inputs` or another output.
pub(super) fn check(
    inputs: impl IntoIterator<Item: AsRef<Path>>,
    outputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<()> {
    let mut taken: Vec<_> = inputs.into_iter().flat_map(|path| identity(path.as_ref())).collect();
    for path in outputs {
        let (file, name) = (identity(path.as_ref())?, path.as_ref().display());
        ensure!(!file.is_dir(), "cannot write {name}: it is a folder");
        ensure!(!taken.contains(&file), "cannot write {name}: this command has another use for it");
        taken.push(file);
    }
    Ok(())
}

/// Replaces `path` in one step, so that a reader never finds half a file.
pub(super) fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let old = path.metadata().ok();
        // Renaming over a device, a pipe or a link would put a file in its place.
        if old.as_ref().is_some_and(|it| !it.is_file()) {
            return fs::write(path, text);
        }
        let path = identity(path)?;
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        // Some mounts give every file the same permissions, and refuse to set any.
        let given = file.as_file().metadata()?.permissions();
        if let Some(kept) = old.map(|old| old.permissions()).filter(|kept| *kept != given) {
            file.as_file().set_permissions(kept)?;
        }
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn identity(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}
