use std::{
    fs, io,
    os::windows::fs::MetadataExt,
    path::{Path, PathBuf},
};

use super::absolute;
use crate::Environment;

/// Tells one file from another, and from itself rewritten.
#[derive(PartialEq, Eq)]
pub(crate) struct Identity {
    size: u64,
    created: u64,
    written: u64,
}

impl Identity {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self {
            size: file.len(),
            created: file.creation_time(),
            written: file.last_write_time(),
        })
    }
}

/// The shell that npm may use.
pub(crate) struct Shell {
    root: PathBuf,
    system32: PathBuf,
    cmd: PathBuf,
}

impl Shell {
    pub(crate) const PRINT_PATH: &str = r#""%CAREER_NODE%" -p process.env.PATH"#;

    pub(crate) fn pinned(environment: &Environment) -> Result<Self, &'static str> {
        let invalid = "SystemRoot is not the Windows folder. Correct it.";
        let root = absolute(environment, "SystemRoot")
            .filter(|root| fs::symlink_metadata(root).is_ok_and(|root| root.is_dir()))
            .and_then(|root| dunce::canonicalize(root).ok())
            .ok_or(invalid)?;
        let system32 = root.join("System32");
        let cmd = system32.join("cmd.exe");
        let is_cmd = |path: &Path| {
            dunce::canonicalize(path).is_ok_and(|real| real.as_os_str().eq_ignore_ascii_case(&cmd))
        };
        if !(cmd.is_file() && is_cmd(&cmd)) {
            return Err(invalid);
        }
        if environment.get("ComSpec").is_some()
            && !absolute(environment, "ComSpec").is_some_and(is_cmd)
        {
            return Err("ComSpec is not the system's cmd.exe. Correct or unset it.");
        }
        Ok(Self { root, system32, cmd })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.cmd
    }

    pub(crate) fn environment(&self, environment: Environment, node: &Path) -> Environment {
        super::with_node(environment, node, [&self.system32, &self.root])
            .with("ComSpec", &self.cmd)
            .with("SystemRoot", &self.root)
            .with("windir", &self.root)
            .with("PATHEXT", ".COM;.EXE;.BAT;.CMD")
    }
}

/// Where the installers of `node` put npm.
pub(crate) fn npm_folders(node: &Path) -> Vec<PathBuf> {
    vec![node.with_file_name("node_modules").join("npm")]
}

pub(crate) fn cache_home(environment: &Environment) -> Option<PathBuf> {
    let chosen = absolute(environment, "LOCALAPPDATA").map(PathBuf::from);
    chosen.or_else(|| Some(absolute(environment, "USERPROFILE")?.join("AppData").join("Local")))
}

/// A folder in the user's profile inherits an access list that already keeps others out.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}
