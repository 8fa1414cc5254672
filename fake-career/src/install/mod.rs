//! An npm install of the fake: the launcher package, its native package, and a Node to run them.
//!
//! The files are laid out and worded as the real ones are, and the launcher refuses to run once they
//! have been tampered with. The native "binary" is only a header for the target: the launcher
//! verifies it and then answers as Core itself.

mod native;
mod verify;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
};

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
    /// Installs the release's packages for `target` under `npm/node_modules`, and a Node.
    pub fn install_packages(&self, target: &Target, faults: Faults) -> io::Result<Packages> {
        let script = self.script("launcher", faults);
        let (launcher, native) = self.install_with_native("npm/node_modules", target, script)?;
        let script = Script { role: Role::Node, ..self.script("node", Faults::default()) };
        let node = self.install(format!("npm/bin/node{EXE_SUFFIX}"), &script)?;
        Ok(Packages { node, launcher, native })
    }

    /// Installs a launcher that checks its native package for `target`, and that package. Returns
    /// their folders, in that order.
    pub fn install_with_native(
        &self,
        node_modules: &str,
        target: &Target,
        script: Script,
    ) -> io::Result<(PathBuf, PathBuf)> {
        let release = self.release();
        let script = Script { role: Role::Launcher { target: target.key.clone() }, ..script };
        let launcher = self.install_launcher(node_modules, &script)?;
        fs::write(
            launcher.join(&release.launcher.target_catalog),
            native::target_catalog(release),
        )?;

        let native =
            self.locate(&Path::new(node_modules).join(release.platform_package(&target.key)));
        let (binary, path) =
            (native::executable_header(target), native.join(target.native().binary_file));
        fs::create_dir_all(&native)?;
        fs::write(native.join("package.json"), native::manifest(release, target).to_string())?;
        fs::write(
            native.join("provenance.json"),
            native::provenance(release, target, &binary).to_string(),
        )?;
        fs::write(&path, binary)?;
        os::set_executable(&path, true)?;
        let listed = release.launcher.files.iter().map(|file| launcher.join(file));
        for file in listed.chain(native::NOTICES.map(|file| native.join(file))) {
            if !file.exists() {
                fs::create_dir_all(file.with_file_name(""))?;
                fs::write(file, "A stand-in for this file.\n")?;
            }
        }
        Ok((launcher, native))
    }
}
