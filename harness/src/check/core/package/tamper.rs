//! PKG-3: the launcher, run from a damaged copy of the install.

use std::{fs, io, path::Path};

use career_cases::{
    core::Call,
    package::{Damage, Part, Tamper},
};
use career_matrix::Operation;
use fake_career::Variables;
use process_boundary::Ending;
use walkdir::WalkDir;

use super::Install;
use crate::{
    check::core::{Core, Halt, Judged, ensure, excerpt},
    os,
};

pub(super) async fn judge(tamper: &Tamper, core: &Core, install: &Install) -> Judged {
    let mut launcher = install.launcher()?.clone();
    // This bounds what is copied and rewritten.
    install.read(Part::Binary, "PKG-2")?;
    let root = tempfile::Builder::new().prefix("career-package-").tempdir()?;
    let modules = root.path().join("node_modules");
    let native = modules.join(core.release.platform_package(&install.target.key));
    let original =
        std::mem::replace(&mut launcher.folder, modules.join(&core.release.launcher.package));
    copy(&original, &launcher.folder)?;
    copy(&install.native, &native)?;
    let copy = Install { launcher: Some(launcher), native, target: install.target };
    if let Some(damage) = &tamper.by {
        let path = copy.path(tamper.with)?;
        apply(damage, &path)
            .map_err(|error| Halt::Error(format!("cannot damage the copy: {error}")))?;
    }

    let outcome = core.started_by(copy.start()).run(&Call::of(Operation::CoreOperations)).await?;
    let seen = format!(
        "{:?}, {} bytes of stdout, and on stderr {}",
        outcome.ending,
        outcome.stdout.len(),
        excerpt(&outcome.stderr)
    );
    match &tamper.refused_with {
        None => ensure!(outcome.ending == Ending::Exited(0), "PKG-3", "a working copy", seen),
        Some(code) => {
            let names_code =
                String::from_utf8_lossy(&outcome.stderr).contains(&format!("[{code}]"));
            let refused = outcome.ending == Ending::Exited(1) && outcome.stdout.is_empty();
            ensure!(refused && names_code, "PKG-3", format!("exit 1, no stdout, and {code}"), seen);
        }
    }
    Ok(())
}

/// Copies a package without those nested in it, which Node would find first.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(|it| it.file_name() != "node_modules")
    {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.path().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

fn apply(damage: &Damage, path: &Path) -> io::Result<()> {
    let rewrite = |change: &dyn Fn(&mut Vec<u8>) -> Result<(), String>| {
        let mut bytes = fs::read(path)?;
        change(&mut bytes).map_err(io::Error::other)?;
        fs::write(path, bytes)
    };
    match damage {
        Damage::Delete if path.is_dir() => fs::remove_dir_all(path),
        Damage::Delete => fs::remove_file(path),
        Damage::Edit(edit) => rewrite(&|bytes| edit.apply(bytes, &Variables::default())),
        Damage::Flip(offset) => rewrite(&|bytes| {
            bytes.get_mut(*offset).map(|byte| *byte ^= 1).ok_or("it is too short".into())
        }),
        Damage::Mode(mode) => os::set_mode(path, *mode),
        Damage::Symlink => {
            let moved = path.with_added_extension("moved");
            fs::rename(path, &moved)?;
            os::symlink(&moved, path)
        }
    }
}
