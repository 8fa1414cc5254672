//! The cases that run the launcher from a damaged copy of the install.

use std::{fs, io, path::Path};

use career_cases::{
    RequirementId as Id,
    core::CoreCall,
    package::{Damage, PackagePart, Tamper},
};
use career_matrix::Operation;
use fake_career::Variables;
use process_boundary::Ending;
use walkdir::WalkDir;

use crate::{
    model::{NotPassed, Outcome},
    os,
    subject::core::{Core, Install, RunMode, quote, require},
    temp::TempFolder,
};

pub(super) async fn judge(tamper: &Tamper, core: &Core, install: &Install) -> Outcome {
    let mut launcher = install.launcher()?.clone();
    // A binary above the size limit is refused here, before it is copied.
    install.read(PackagePart::Binary, Id::PKG_2)?;
    let root = TempFolder::new()?;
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
            .map_err(|error| NotPassed::Error(format!("cannot damage the copy: {error}")))?;
    }

    let output = core
        .with_command(copy.command())
        .run(&CoreCall::of(Operation::CoreOperations), RunMode::Plain)
        .await?;
    let seen = format!(
        "{:?}, {} bytes of stdout, and on stderr {}",
        output.ending,
        output.stdout.len(),
        quote(&output.stderr)
    );
    match &tamper.refused_with {
        None => require!(output.ending == Ending::Exited(0), Id::PKG_3, "a working copy", seen),
        Some(code) => {
            let names_code = String::from_utf8_lossy(&output.stderr).contains(&format!("[{code}]"));
            let refused = output.ending == Ending::Exited(1) && output.stdout.is_empty();
            require!(
                refused && names_code,
                Id::PKG_3,
                format!("exit 1, no stdout, and {code}"),
                seen
            );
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
