//! All that differs between Unix and Windows. Both files export the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub(crate) use system::{
    FileIdentity, Shell, cache_home, create_private_folder, npm_folders, shadowing_file, undo_umask,
};

use std::path::Path;

use crate::Environment;

/// Carries Node's path to npm's shell, where no character in it can be read as syntax.
const NODE_VARIABLE: &str = "CAREER_NODE";

fn absolute_path_variable<'a>(environment: &'a Environment, name: &str) -> Option<&'a Path> {
    environment.get(name).map(Path::new).filter(|path| path.is_absolute())
}

/// `environment` with a `PATH` of Node's own folder and then the system's.
fn with_node(environment: Environment, node: &Path, system: [&Path; 2]) -> Environment {
    let path = std::env::join_paths(node.parent().into_iter().chain(system))
        .or_else(|_| std::env::join_paths(system));
    environment.with("PATH", path.unwrap_or_default()).with(NODE_VARIABLE, node)
}
