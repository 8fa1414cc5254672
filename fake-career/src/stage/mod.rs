//! A [`Stage`] is a folder of fakes on disk.

mod binary;
mod launcher;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use career_matrix::Release;
use tempfile::TempDir;

pub use self::binary::FakeBinary;
pub(crate) use self::launcher::manifest as launcher_manifest;
use crate::{Faults, Script, journal::Journal, os};

static DEFAULT: LazyLock<Release> = LazyLock::new(Release::default);

/// A folder of fakes with one journal. Dropping it ends any that are still running.
#[derive(Debug)]
pub struct Stage {
    root: PathBuf,
    binary: FakeBinary,
    journal: Journal,
    release: Release,
    /// What every script starts from.
    pub template: Script,
    /// The temporary folder. It is the last field, so it is removed once nothing runs from it.
    folder: Option<TempDir>,
}

impl Stage {
    /// A temporary stage whose fakes are this executable, so its `main` must begin with
    /// [`run_if_staged`](crate::run_if_staged).
    pub fn new() -> io::Result<Self> {
        Self::of(&os::this_executable()?)
    }

    /// A temporary stage whose fakes are `executable`, such as an installed `fake-career`.
    pub fn of(executable: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("fake-career-").tempdir()?;
        let binary = FakeBinary::copy(executable, &folder.path().join("binary"))?;
        let mut stage = Self::at(&folder.path().join("stage"), binary)?;
        stage.folder = Some(folder);
        Ok(stage)
    }

    /// A stage in `root`, which is created, and left in place afterwards.
    pub fn at(root: &Path, binary: FakeBinary) -> io::Result<Self> {
        fs::create_dir_all(root.join("journal"))?;
        let root = dunce::canonicalize(root)?;
        let mut template = Script { journal: root.join("journal"), ..Script::default() };
        template.variables.set("stage", root.to_string_lossy());
        template.variables.set("exe", EXE_SUFFIX);
        template.variables.set("version", DEFAULT.version.to_string());
        let journal = Journal::at(&template.journal);
        Ok(Self { root, binary, journal, release: DEFAULT.clone(), template, folder: None })
    }

    /// This stage, with the fakes that are installed from now on imitating `release`.
    pub fn with_release(mut self, release: &Release) -> io::Result<Self> {
        let version = release.version.to_string();
        self.template.variables.set("version", &version);
        self.template.release =
            Some(if Release::known(&release.version).as_ref() == Some(release) {
                version
            } else {
                let file = self.journal.folder().join("release.json");
                fs::write(&file, serde_json::to_vec(release)?)?;
                file.to_string_lossy().into_owned()
            });
        self.release = release.clone();
        Ok(self)
    }

    /// The stage's folder, with no links in it.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The release that its fakes imitate.
    pub fn release(&self) -> &Release {
        &self.release
    }

    /// What its fakes saw and did.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Installs a Core as `bin/career`, and returns its path.
    pub fn core(&self, faults: Faults) -> io::Result<PathBuf> {
        self.install(format!("bin/career{EXE_SUFFIX}"), &self.script("core", faults))
    }

    /// The template's script under another name and with other faults.
    pub fn script(&self, name: &str, on: Faults) -> Script {
        Script { name: name.to_owned(), on, ..self.template.clone() }
    }

    /// Links the fake at `path` within the stage. Never write to such a link or change its mode:
    /// that would change every other link too.
    pub fn install(&self, path: impl AsRef<Path>, script: &Script) -> io::Result<PathBuf> {
        let path = self.prepare(path.as_ref(), script)?;
        self.binary.link(&path).map(|()| path)
    }

    /// Like [`install`](Self::install), but as a file of its own that may be changed.
    pub fn install_copy(&self, path: impl AsRef<Path>, script: &Script) -> io::Result<PathBuf> {
        let path = self.prepare(path.as_ref(), script)?;
        self.binary.duplicate(&path).map(|()| path)
    }

    /// Installs a script for the fake Node to run.
    pub fn install_for_node(&self, path: impl AsRef<Path>, script: &Script) -> io::Result<PathBuf> {
        let path = self.prepare(path.as_ref(), script)?;
        fs::write(&path, "#!/usr/bin/env node\n// Only the fake Node can run this.\n")?;
        os::set_executable(&path, true).map(|()| path)
    }

    /// Installs the release's launcher package under `node_modules`, and returns its folder.
    pub fn install_launcher(
        &self,
        node_modules: impl AsRef<Path>,
        script: &Script,
    ) -> io::Result<PathBuf> {
        let package = self.locate(&node_modules.as_ref().join(&self.release.launcher.package));
        self.install_for_node(package.join(&self.release.launcher.script), script)?;
        fs::write(package.join("package.json"), launcher::manifest(&self.release)?)
            .map(|()| package)
    }

    /// `path` within the stage, with this system's separators.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.root.join(path).components().collect()
    }

    fn prepare(&self, path: &Path, script: &Script) -> io::Result<PathBuf> {
        let path = self.locate(path);
        fs::create_dir_all(path.with_file_name(""))?;
        script.write_beside(&path).map(|()| path)
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.journal.end_all();
    }
}
