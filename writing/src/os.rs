//! All that differs between systems. A run is refused on any but Unix, before it needs these.

pub(crate) use system::{is_same_file, keep_private};

pub(crate) const IS_SUPPORTED: bool = cfg!(unix);

#[cfg(unix)]
mod system {
    use std::{
        fs::{Metadata, Permissions},
        os::unix::fs::{MetadataExt, PermissionsExt},
    };

    pub(crate) fn keep_private(folder: &mut tempfile::Builder<'_, '_>) {
        folder.permissions(Permissions::from_mode(0o700));
    }

    pub(crate) fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
        (a.dev(), a.ino()) == (b.dev(), b.ino())
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::Metadata;

    pub(crate) fn keep_private(_: &mut tempfile::Builder<'_, '_>) {}

    pub(crate) fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
        false
    }
}
