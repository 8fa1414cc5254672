#![allow(unsafe_code, reason = "the standard library has no stable change time or file id")]

use std::{
    fs::{self, File},
    io,
    os::windows::{fs::OpenOptionsExt, io::AsRawHandle},
    path::{Path, PathBuf},
};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FileBasicInfo,
    GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::absolute_path_variable;
use crate::Environment;

/// Tells one file from another, and from itself rewritten.
#[derive(PartialEq, Eq)]
pub(crate) struct FileIdentity {
    id: [u32; 3],
    size: [u32; 2],
    changed: i64,
    /// FAT keeps no change time.
    written: i64,
}

impl FileIdentity {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        // Asking only for attributes conflicts with no other open, not even an exclusive one.
        let file = File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).ok()?;
        let (mut facts, mut times) =
            (BY_HANDLE_FILE_INFORMATION::default(), FILE_BASIC_INFO::default());
        let (handle, size) = (file.as_raw_handle(), size_of_val(&times) as u32);
        // SAFETY: the handle is open, and each buffer has the type and size that its call fills.
        let known = unsafe {
            GetFileInformationByHandle(handle, &raw mut facts) != 0
                && GetFileInformationByHandleEx(
                    handle,
                    FileBasicInfo,
                    (&raw mut times).cast(),
                    size,
                ) != 0
        };
        known.then_some(Self {
            id: [facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow],
            size: [facts.nFileSizeHigh, facts.nFileSizeLow],
            changed: times.ChangeTime,
            written: times.LastWriteTime,
        })
    }
}

/// The file that Windows would start in place of `program`, if it existed.
pub(crate) fn shadowing_file(program: &Path) -> Option<PathBuf> {
    let is_exe = program.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"));
    (!is_exe).then(|| program.with_added_extension("exe"))
}

/// The shell that npm may use.
pub(crate) struct Shell {
    root: PathBuf,
    system32: PathBuf,
    cmd: PathBuf,
}

impl Shell {
    /// npm runs this with `cmd /s /c`, which strips the quotes from a command that starts with one.
    pub(crate) const PRINT_PATH: &str = r#"@"%CAREER_NODE%" -p process.env.PATH"#;

    pub(crate) fn pinned(environment: &Environment) -> Result<Self, &'static str> {
        let invalid = "SystemRoot is not the Windows folder. Correct it.";
        let root = absolute_path_variable(environment, "SystemRoot")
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
            && !absolute_path_variable(environment, "ComSpec").is_some_and(is_cmd)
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
    let chosen = absolute_path_variable(environment, "LOCALAPPDATA").map(PathBuf::from);
    chosen.or_else(|| {
        Some(absolute_path_variable(environment, "USERPROFILE")?.join("AppData").join("Local"))
    })
}

/// A folder in the user's profile inherits an access list that already keeps others out.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Windows has no umask.
pub(crate) fn undo_umask(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}
