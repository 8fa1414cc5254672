use std::path::{Path, PathBuf};

use career_matrix::Version;
use serde::Deserialize;

const LAUNCHER_CODE_PREFIX: &str = "CAREER_NPM_";
const MAX_SHOWN_BYTES: usize = 64;

/// What a search saw of one source. Unlike an [`Error`](crate::Error), it holds a path.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub(super) path: Option<PathBuf>,
    version: Option<Version>,
    launcher_code: Option<String>,
}

impl Evidence {
    /// The executable or launcher script that was run, or the package that was refused unrun.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The version that its catalog or manifest gave.
    pub fn version(&self) -> Option<&Version> {
        self.version.as_ref()
    }

    /// The code with which the launcher refused to run Core, such as `CAREER_NPM_BINARY_MISSING`.
    pub fn launcher_code(&self) -> Option<&str> {
        self.launcher_code.as_deref()
    }

    /// Notes the version in a catalog or a manifest, whatever else is wrong with it.
    pub(super) fn note_version(&mut self, json: &str) {
        #[derive(Deserialize)]
        struct Versioned<'a> {
            #[serde(alias = "core_version")]
            version: &'a str,
        }
        let found = serde_json::from_str::<Versioned>(json).ok();
        let found = found.filter(|found| found.version.len() <= MAX_SHOWN_BYTES);
        self.version = found.and_then(|found| found.version.parse().ok()).or(self.version.take());
    }

    /// Notes the launcher's code, which it prints in square brackets.
    pub(super) fn note_stderr(&mut self, stderr: &[u8]) {
        let is_code = |word: &&str| {
            word.starts_with(LAUNCHER_CODE_PREFIX)
                && word.len() <= MAX_SHOWN_BYTES
                && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        };
        let stderr = String::from_utf8_lossy(stderr);
        self.launcher_code = stderr.split(['[', ']']).find(is_code).map(String::from);
    }

    /// Why the candidate could not describe itself, and what to do about it.
    pub(super) fn explanation(&self) -> &'static str {
        match self.launcher_code().and_then(|code| code.strip_prefix(LAUNCHER_CODE_PREFIX)) {
            Some("BINARY_MODE_MISMATCH") => {
                "The launcher's native binary does not have mode 0755, as happens when npm installs it under a umask other than 022. Run `chmod 755` on it, or reinstall under umask 022."
            }
            Some("PLATFORM_PACKAGE_MISSING") => {
                "The launcher's native package for this system is not installed. Reinstall with optional packages, from a registry that has it."
            }
            Some("UNSUPPORTED_PLATFORM" | "UNSUPPORTED_LIBC") => {
                "This release of Career Core does not support this system or its C library."
            }
            Some(_) => {
                "The launcher found its install damaged, and did not run Core. Reinstall it."
            }
            None => {
                "The executable failed when asked to describe itself. Run its `operations` command by hand to see why."
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_formed_code_or_version_is_kept() {
        let mut evidence = Evidence::default();
        evidence.note_stderr(b"[warn] launcher [CAREER_NPM_\x1b[2J]: no");
        evidence.note_version(r#"{"version": "1.0.0 and more"}"#);
        assert_eq!((evidence.launcher_code(), evidence.version()), (None, None));

        evidence.note_stderr(b"[warn] x\ncareer npm launcher [CAREER_NPM_BINARY_MISSING]: No.\n");
        evidence.note_version(r#"{"core_version": "9.0.0", "operations": 1}"#);
        assert_eq!(evidence.launcher_code(), Some("CAREER_NPM_BINARY_MISSING"));
        assert_eq!(evidence.version(), Some(&Version::new(9, 0, 0)));
    }
}
