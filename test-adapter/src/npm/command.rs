//! [`Npm`] builds the command that installs the launcher and prints where it is.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use crate::bug::Bug;
use crate::environment::Environment;
use crate::os;
use crate::release::Release;

/// The empty folder that npm takes for its project, so that it looks in no parent folder.
pub(super) const PROJECT_FOLDER: &str = "project";

pub(super) struct Npm<'a> {
    pub(super) node: &'a Path,
    pub(super) cli: &'a Path,
    pub(super) folder: &'a Path,
    pub(super) release: &'a Release,
}

impl Npm<'_> {
    pub(super) fn command(&self, env: &Environment) -> Command {
        let mut command = Command::new(self.node);
        command.arg(self.cli).arg(if Bug::NpmView.is_on() { "view" } else { "exec" });
        command.args(self.install_flags()).args(self.isolation_flags());
        command.arg("--").arg(self.node);
        command
            .args([if Bug::NpmNeverPrintsPath.is_on() { "-e" } else { "-p" }, "process.env.PATH"]);

        command.current_dir(self.folder.join(PROJECT_FOLDER));
        command.env_clear().envs(env.for_npm()).env("PATH", self.search_path());
        if Bug::NpmGetsCallersPath.is_on()
            && let Some(path) = env.get("PATH")
        {
            command.env("PATH", [&*self.search_path(), path.as_ref()].join(OsStr::new(":")));
        }
        // The launcher refuses a binary whose mode is not 0755.
        if !Bug::NpmKeepsHostUmask.is_on() {
            os::set_umask(&mut command, 0o022);
        }
        command
    }

    fn install_flags(&self) -> Vec<String> {
        let package =
            format!("--package={}@{}", self.release.launcher.package, self.release.version);
        let mut flags = vec![
            if Bug::NpmDeclinesInstall.is_on() { "--no" } else { "--yes" },
            "--ignore-scripts",
            "--include=optional",
            "--node-options=",
            "--script-shell=/bin/sh",
            "--no-audit",
            "--no-fund",
            "--no-update-notifier",
            &package,
        ];
        if Bug::NpmOffline.is_on() {
            flags.push("--offline");
        }
        flags.into_iter().map(str::to_owned).collect()
    }

    /// With none of the caller's settings in reach, npm uses its built-in registry.
    fn isolation_flags(&self) -> [OsString; 4] {
        [
            ("--userconfig=", "no-user-settings"),
            ("--globalconfig=", "no-global-settings"),
            ("--prefix=", PROJECT_FOLDER),
            ("--cache=", "cache"),
        ]
        .map(|(flag, name)| {
            [flag.as_ref(), self.folder.join(name).as_os_str()].into_iter().collect()
        })
    }

    fn search_path(&self) -> OsString {
        let node_folder = self.node.parent().unwrap_or(self.node);
        [node_folder.as_os_str(), ":/usr/bin:/bin".as_ref()].into_iter().collect()
    }
}
