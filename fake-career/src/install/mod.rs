//! An npm install of the fake: the launcher package, its native package, and a Node to run them.
//!
//! The files are laid out and worded as the real ones are, and the launcher refuses to run once they
//! have been tampered with. The native "binary" is only a header for the target: the launcher
//! verifies it and then plays Core itself.

mod native;
mod verify;

use std::{env::consts::EXE_SUFFIX, fs, io, path::PathBuf};

use career_matrix::Target;

pub(crate) use self::verify::refusal;
use crate::{Faults, Role, Script, Stage, os};

/// Where [`Stage::install_packages`] put things.
#[derive(Clone, Debug)]
pub struct Packages {
    /// The fake Node, which alone can run the launcher.
    pub node: PathBuf,
    /// The launcher package's folder.
    pub launcher: PathBuf,
    /// The native package's folder.
    pub native: PathBuf,
}

impl Stage {
    /// Installs the release's packages for `target` under `npm/node_modules`.
    pub fn install_packages(&self, target: &Target, faults: Faults) -> io::Result<Packages> {
        let release = self.release();
        let role = Role::Launcher { target: target.key.clone() };
        let script = Script { role, ..self.script("launcher", faults) };
        let launcher = self.install_launcher("npm/node_modules", &script)?;
        fs::write(
            launcher.join(&release.launcher.target_catalog),
            native::target_catalog(release),
        )?;

        let native = self
            .locate(format!("npm/node_modules/{}", release.platform_package(&target.key)).as_ref());
        let (binary, path) = (native::binary(target), native.join(target.native().binary_file));
        fs::create_dir_all(&native)?;
        fs::write(native.join("package.json"), native::manifest(release, target).to_string())?;
        fs::write(
            native.join("provenance.json"),
            native::provenance(release, target, &binary).to_string(),
        )?;
        fs::write(&path, binary)?;
        os::set_executable(&path, true)?;

        let script = Script { role: Role::Node, ..self.script("node", Faults::default()) };
        let node = self.install(format!("npm/bin/node{EXE_SUFFIX}"), &script)?;
        Ok(Packages { node, launcher, native })
    }
}
