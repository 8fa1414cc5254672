use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{
    Cause, Format, Notice,
    document::resume_id,
    limits::{MAX_DEPTH, MAX_ENTRIES, MAX_FILES, MAX_FILES_PER_ROOT},
};
use crate::Handle;

/// The files of a library, not yet read.
#[derive(Debug)]
pub struct Files {
    /// Each file's handle and canonical path, root by root and then by path.
    pub found: Vec<(Handle, PathBuf)>,
    /// What was passed over.
    pub notices: Vec<Notice>,
}

pub(super) fn walk(roots: &[PathBuf]) -> Result<Files, Notice> {
    let (mut paths, mut notices) = (Vec::new(), Vec::new());
    // Roots may overlap.
    let mut seen = HashSet::new();
    for root in roots {
        let mut files = find_resume_files(root, &mut notices);
        files.retain(|path| !seen.contains(path));
        files.sort();
        let room = MAX_FILES_PER_ROOT.min(MAX_FILES - paths.len());
        if files.len() > room {
            let cause = Cause::TooManyFiles(files.len() - room);
            notices.push(Notice { path: root.clone(), cause });
            files.truncate(room);
        }
        seen.extend(files.iter().cloned());
        paths.append(&mut files);
    }
    if let Some(shortage) = notices.iter().position(|notice| notice.cause.is_exhaustion()) {
        return Err(notices.swap_remove(shortage));
    }
    notices.sort_by(|a, b| a.path.cmp(&b.path));
    notices.dedup_by(|a, b| a.path == b.path && a.cause.code() == b.cause.code());
    let ids: Vec<_> = paths.iter().map(|path| resume_id(path)).collect();
    Ok(Files { found: Handle::of_resumes(&ids).zip(paths).collect(), notices })
}

/// The canonical path of a folder that can be a root.
pub(crate) fn canonical_root(root: &Path) -> Result<PathBuf, Cause> {
    Some(dunce::canonicalize(root)?).filter(|root| root.is_dir()).ok_or(Cause::NotAFolder)
}

/// The files under `root` that are named like resumes, in no order.
fn find_resume_files(root: &Path, notices: &mut Vec<Notice>) -> Vec<PathBuf> {
    let mut note = |path: &Path, cause| notices.push(Notice { path: path.to_owned(), cause });
    let mut files = Vec::new();
    let root = match canonical_root(root) {
        Ok(root) => root,
        Err(cause) => {
            note(root, cause);
            return files;
        }
    };
    // Unsorted, because sorting would read all of a huge folder before the limit could apply.
    let mut entries = WalkDir::new(&root).min_depth(1).max_depth(MAX_DEPTH + 1).into_iter();
    for entry in entries.by_ref().take(MAX_ENTRIES) {
        match entry {
            Ok(entry) => match is_candidate(&entry) {
                Ok(true) => files.push(entry.into_path()),
                Ok(false) => {}
                Err(cause) => note(entry.path(), cause),
            },
            Err(error) => {
                let path = error.path().unwrap_or(&root).to_owned();
                let error = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                note(&path, error.into());
            }
        }
    }
    if entries.next().is_some() {
        note(&root, Cause::TooManyEntries);
    }
    files
}

/// Whether the entry is named like a resume. It is an error if its owner may expect it to be in the
/// library, and it cannot be.
fn is_candidate(entry: &DirEntry) -> Result<bool, Cause> {
    let (path, kind) = (entry.path(), entry.file_type());
    if kind.is_dir() {
        return if entry.depth() > MAX_DEPTH { Err(Cause::TooDeep) } else { Ok(false) };
    }
    // Word keeps a lock file of this name beside a document that is open.
    if entry.file_name().as_encoded_bytes().starts_with(b"~$") {
        return Ok(false);
    }
    let named_as_resume = Format::of(path)?.is_some();
    if kind.is_symlink() && (named_as_resume || path.is_dir()) {
        Err(Cause::Link)
    } else {
        Ok(named_as_resume)
    }
}

/// Since the walk, a file or a folder above it may have become a link that leads elsewhere.
pub(super) fn check_in_place(path: &Path) -> Result<(), Cause> {
    if path.ancestors().any(Path::is_symlink) {
        Err(Cause::Link)
    } else if path.metadata()?.is_file() {
        Ok(())
    } else {
        // Opening a pipe would wait for a writer.
        Err(Cause::NotAFile)
    }
}
