use std::{
    fs::{self, DirBuilder, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use super::absolute_path_variable;
use crate::Environment;

/// Tells one file from another, and from itself rewritten: no program can set the change time.
#[derive(PartialEq, Eq)]
pub(crate) struct FileIdentity {
    inode: (u64, u64),
    size: u64,
    changed: (i64, i64),
}

impl FileIdentity {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        let changed = (file.ctime(), file.ctime_nsec());
        Some(Self { inode: (file.dev(), file.ino()), size: file.size(), changed })
    }
}

/// Unix starts only the file that is named.
pub(crate) fn shadowing_file(_: &Path) -> Option<PathBuf> {
    None
}

/// The shell that npm may use.
pub(crate) struct Shell;

impl Shell {
    pub(crate) const PRINT_PATH: &str = r#""$CAREER_NODE" -p process.env.PATH"#;

    pub(crate) fn pinned(_: &Environment) -> Result<Self, &'static str> {
        Ok(Self)
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new("/bin/sh")
    }

    pub(crate) fn environment(&self, environment: Environment, node: &Path) -> Environment {
        super::with_node(environment, node, ["/usr/bin", "/bin"].map(Path::new))
    }
}

/// Where the installers of `node` put npm: Node's own, Debian's, and Homebrew's two copies.
pub(crate) fn npm_folders(node: &Path) -> Vec<PathBuf> {
    let prefix = node.ancestors().nth(2).unwrap_or(node);
    let cellar = prefix.ancestors().nth(2).filter(|folder| folder.ends_with("Cellar"));
    let brew = cellar.and_then(Path::parent).map(|brew| brew.join("lib/node_modules/npm"));
    let own = ["lib/node_modules/npm", "share/nodejs/npm", "libexec/lib/node_modules/npm"];
    own.map(|folder| prefix.join(folder)).into_iter().chain(brew).collect()
}

pub(crate) fn cache_home(environment: &Environment) -> Option<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let chosen = absolute_path_variable(environment, "XDG_CACHE_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(absolute_path_variable(environment, "HOME")?.join(usual)))
}

/// Code is run from this folder, so one that another user made is refused.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    if fs::metadata(path)?.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// npm makes a packed mode of 0755 into 0777 less the umask, and the launcher insists on 0755. Any
/// other mode is the package's own fault, and stays.
///
/// The umask cannot be read without changing it, so a folder is made at `scratch` to see its effect.
pub(crate) fn undo_umask(program: &Path, scratch: &Path) -> io::Result<()> {
    let file = fs::symlink_metadata(program).ok().filter(fs::Metadata::is_file);
    let Some(mode) = file.map(|file| file.mode() & 0o7777).filter(|mode| *mode != 0o755) else {
        return Ok(());
    };
    let _ = fs::remove_dir(scratch);
    fs::create_dir(scratch)?;
    if mode == fs::metadata(scratch)?.mode() & 0o777 {
        fs::set_permissions(program, Permissions::from_mode(0o755))?;
    }
    fs::remove_dir(scratch)
}
