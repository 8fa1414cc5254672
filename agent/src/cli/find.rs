//! Which of the library's resumes a person means.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::{Format, Handle, Library, Scan};

const AMBIGUOUS_SHOWN: usize = 5;

/// The one resume that fits `wanted`.
pub(super) async fn find(library: &Library, wanted: &str) -> Result<PathBuf> {
    let Scan { resumes, notices } = resumes_matching(library, wanted).await?;
    match &resumes[..] {
        [only] => Ok(only.path.clone()),
        [] => match notices.into_iter().next() {
            Some(notice) => bail!(notice),
            None => bail!("found no resume {wanted:?}; `career-agent library` lists them"),
        },
        several => {
            let paths = several.iter().take(AMBIGUOUS_SHOWN).map(|it| it.path.to_string_lossy());
            let paths = paths.collect::<Vec<_>>().join(", ");
            bail!("{} resumes fit; name one, such as {paths}", several.len())
        }
    }
}

/// The files with this handle or name, or else those whose name or label holds it.
pub(super) async fn resumes_matching(library: &Library, wanted: &str) -> Result<Scan> {
    let needle = wanted.to_lowercase();
    let mut files = library.files().await?;
    let is_exact =
        |(handle, path): &(Handle, PathBuf)| handle.as_str() == needle || name(path) == needle;
    let is_named = |path: &Path| name(path).contains(&needle);
    files.notices.retain(|notice| is_named(&notice.path));
    if files.found.iter().any(is_exact) {
        files.found.retain(is_exact);
        files.notices.clear();
        return Ok(library.list(files).await?);
    }
    // Only Markdown has a label that its name does not give, so no other file need be read.
    let is_markdown = |path: &Path| matches!(Format::of(path), Ok(Some(Format::Markdown)));
    // Equal labels are told apart by the file's name.
    let is_in_label = |path: &Path| needle.contains(&name(path));
    files.found.retain(|(_, path)| is_named(path) || is_markdown(path) || is_in_label(path));
    let mut scan = library.list(files).await?;
    scan.resumes.retain(|it| is_named(&it.path) || it.label.to_lowercase().contains(&needle));
    scan.notices.retain(|notice| is_named(&notice.path));
    Ok(scan)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
