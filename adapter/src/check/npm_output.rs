use std::{env, path::PathBuf};

/// The `node_modules` folder that `npm exec` installed into, given the `PATH` that it printed.
///
/// Exactly one line must begin with an absolute `node_modules/.bin`. The rest are npm's banners.
pub fn npm_output(stdout: &[u8]) -> Option<PathBuf> {
    let mut found = str::from_utf8(stdout)
        .ok()?
        .lines()
        .filter_map(|line| env::split_paths(line).next())
        .filter(|entry| entry.is_absolute() && entry.ends_with("node_modules/.bin"));
    match (found.next(), found.next()) {
        (Some(only), None) => only.parent().map(PathBuf::from),
        _ => None,
    }
}
