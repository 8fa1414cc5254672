//! Finds the npm that belongs to the real Node.

use std::path::{Path, PathBuf};

use crate::bug::Bug;
use crate::environment::Environment;

/// Where npm is under Node's prefix: upstream's layout, Debian's, and Homebrew's keg.
const LAYOUTS: &[&str] = &["lib/node_modules", "share/nodejs", "libexec/lib/node_modules"];

/// The real path of `npm-cli.js`, unless `npm_execpath` names another or is set in two spellings.
pub(super) fn npm_cli(node: &Path, env: &Environment) -> Option<PathBuf> {
    let node = if Bug::NodeLinkNotFollowed.is_on() {
        node.to_owned()
    } else {
        node.canonicalize().ok()?
    };
    let prefix = node.ancestors().nth(2)?;
    let mut installed = (LAYOUTS.iter().map(|layout| prefix.join(layout)))
        .chain(homebrew_modules(prefix))
        .filter_map(|modules| modules.join("npm/bin/npm-cli.js").canonicalize().ok())
        .filter(|cli| cli.is_file());

    let named: Vec<_> = (env.all())
        .filter(|(name, _)| name.eq_ignore_ascii_case("npm_execpath"))
        .map(|(_, value)| Path::new(value))
        .collect();
    match named[..] {
        [] => installed.next(),
        [path] => installed.find(|cli| names(path, cli)),
        _ => None,
    }
}

/// Homebrew's global modules, if `keg` is `PREFIX/Cellar/FORMULA/VERSION`.
fn homebrew_modules(keg: &Path) -> Option<PathBuf> {
    let cellar = keg.ancestors().nth(2).filter(|folder| folder.ends_with("Cellar"))?;
    Some(cellar.with_file_name("lib").join("node_modules"))
}

fn names(path: &Path, real_path: &Path) -> bool {
    path.is_absolute() && path.canonicalize().is_ok_and(|path| path == real_path)
}
