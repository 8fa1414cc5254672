//! A [`StagedCase`] is the fakes and files of one case, on disk.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs::{self, File},
    io::{self, Read, Seek, Write},
    net::{Ipv4Addr, TcpListener},
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use career_cases::adapter::{AdapterCase, CoreSpec, DiskChange, StageSpec, Step};
use career_matrix::Target;
use fake_career::{Edit, FakeBinary, Faults, Role, Script, Stage, Variables, journal::POLL};
use process_boundary::{
    Bounds, CancellationToken, Ending, Environment, Program,
    time::{Instant, sleep},
};

use super::{CANARY, DECOY, RunConfig, SECRET, config::text, plan::change_env};
use crate::{
    host::Host,
    model::{NotPassed, Outcome},
    os,
    protocol::Start,
};

/// How long the system, or its virus scanner, may hold on to a program that has exited.
const RELEASE_WAIT: Duration = Duration::from_secs(5);

/// A fake that no adapter is told of, and that keeps a journal of its own.
const IDLE_FAKE: &str = "journal/idle/career${exe}";

pub(super) struct StagedCase {
    pub(super) stage: Stage,
    /// The message that describes the stage to a driver. Its environment is kept up to date.
    pub(super) start: Start,
    listener: Option<TcpListener>,
    /// Executables that are kept open for writing.
    occupied: Vec<File>,
}

impl StagedCase {
    pub(super) async fn build(
        case: &AdapterCase,
        is_slow: bool,
        config: &RunConfig,
        binary: FakeBinary,
        folder: &Path,
    ) -> Outcome<Self> {
        let spec = &case.stage;
        let shell = os::stage::setup_shell(spec);
        if os::stage::shell_setup(spec).is_some() && !shell.is_file() {
            return Err(NotPassed::NotApplicable(format!("there is no {}", shell.display())));
        }
        let mut stage =
            Stage::at(&folder.join(spec.folder.as_deref().unwrap_or_default()), binary)?
                .with_release(&config.release)?;
        if env::join_paths([stage.root()]).is_err() {
            let cause = format!("{} cannot be an entry of PATH", stage.root().display());
            return Err(NotPassed::Error(cause));
        }
        let lifetime = config.scaled(Duration::from_secs(if is_slow { 180 } else { 60 }));
        stage.template.lifetime_seconds = lifetime.as_secs();
        stage.template.time_scale = config.time_scale;
        stage.template.records_descriptors = spec.open_file;
        stage.template.real_core = config.real_core.clone();
        let node = text(&stage.locate(spec.node.as_deref().unwrap_or(os::stage::NODE).as_ref()));
        let npm = text(&stage.locate(spec.npm.at.as_deref().unwrap_or(os::stage::NPM).as_ref()));
        let system_root = env::var("SystemRoot").unwrap_or_default();
        for (name, value) in [
            ("canary", CANARY),
            ("secret", SECRET),
            ("decoy", DECOY),
            ("sep", os::stage::PATH_SEPARATOR),
            ("/", MAIN_SEPARATOR_STR),
            ("node", &node),
            ("npm", &npm),
            ("system_root", &system_root),
        ] {
            stage.template.variables.set(name, value);
        }

        let listener =
            spec.listens.then(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).transpose()?;
        if let Some(listener) = &listener {
            listener.set_nonblocking(true)?;
            stage.template.variables.set("listener", format!("http://{}", listener.local_addr()?));
        }

        let start = config.start(stage.root())?;
        let mut staged = Self { stage, start, listener, occupied: Vec::new() };
        staged.install_cores(case)?;
        staged.install_node_and_launchers(spec)?;
        for change in &spec.changes {
            staged.change_disk(change).await?;
        }
        change_env(&mut staged.start.env, &spec.env, &staged.stage.template.variables);
        Ok(staged)
    }

    /// What each `${name}` of the case stands for.
    pub(super) fn variables(&self) -> &Variables {
        &self.stage.template.variables
    }

    /// A path as the case writes it, which may not lead out of the stage.
    pub(super) fn path(&self, written: &str) -> Result<PathBuf> {
        let path = self.stage.locate(self.variables().expand(written).as_ref());
        let is_within = path
            .strip_prefix(self.stage.root())
            .is_ok_and(|rest| rest.iter().all(|part| part != ".."));
        ensure!(is_within, "the path {written:?} leads out of the stage");
        Ok(path)
    }

    pub(super) fn core_path(&self, name: &str, core: &CoreSpec) -> Result<PathBuf> {
        self.path(&core.at.clone().unwrap_or(format!("{name}/career{EXE_SUFFIX}")))
    }

    /// Whether anything has connected to the case's loopback port.
    pub(super) fn was_contacted(&self) -> bool {
        self.listener.as_ref().is_some_and(|listener| listener.accept().is_ok())
    }

    /// Installs an honest Core, and names it in `CAREER_CLI_PATH`.
    pub(super) fn install_control(&mut self) -> Result<()> {
        let script = self.stage.script("control", Faults::default());
        let core = self.stage.install(self.path("control/career${exe}")?, &script)?;
        self.start.env.insert("CAREER_CLI_PATH".into(), text(&core));
        Ok(())
    }

    /// Runs a fake that does nothing, which takes as long as the host now needs for a process.
    pub(super) async fn run_idle_fake(&self) -> Result<()> {
        ensure!(can_run(&self.path(IDLE_FAKE)?).await, "cannot run the fake");
        Ok(())
    }

    pub(super) async fn change_disk(&mut self, change: &DiskChange) -> Outcome {
        let deadline = Instant::now() + RELEASE_WAIT;
        while let Err(error) = self.apply(change) {
            if !os::is_in_use(&error) || Instant::now() > deadline {
                return Err(NotPassed::Error(format!("cannot apply {change:?}: {error}")));
            }
            sleep(POLL).await;
        }
        if let DiskChange::Occupy(path) = change
            && can_run(&self.path(path)?).await
        {
            let reason = "this system runs a file that is open for writing";
            return Err(NotPassed::NotApplicable(reason.into()));
        }
        Ok(())
    }

    fn install_cores(&mut self, case: &AdapterCase) -> Result<()> {
        for (name, core) in case.stage.cores() {
            let path = self.core_path(name, core)?;
            let script = Script {
                answers_to: core.answers_to.clone(),
                ..self.stage.script(name, core.on.clone())
            };
            let mut altered = case.changes().filter_map(DiskChange::alters);
            match (core.shebang, altered.any(|it| self.path(it).is_ok_and(|it| it == path))) {
                (true, _) => self.stage.install_for_node(&path, &script)?,
                (false, true) => self.stage.install_copy(&path, &script)?,
                (false, false) => self.stage.install(&path, &script)?,
            };
            if name == "explicit" {
                self.start.env.insert("CAREER_CLI_PATH".into(), text(&path));
            }
        }
        // A link that is made later would change the change time of every other fake.
        if case.steps().any(|step| *step == Step::Settle) {
            self.stage.install(self.path(IDLE_FAKE)?, &Script::default())?;
        }
        Ok(())
    }

    fn install_node_and_launchers(&mut self, spec: &StageSpec) -> Result<()> {
        if !spec.has_node() {
            return Ok(());
        }
        let node = Script { role: Role::Node, ..self.stage.script("node", Faults::default()) };
        self.start.node = Some(self.stage.install(self.path("${node}")?, &node)?);
        let role = Role::Npm { supplies: self.path("acquired/node_modules")? };
        let npm = Script { role, ..self.stage.script("npm", spec.npm.on.clone()) };
        self.stage.install_for_node(self.path("${npm}")?, &npm)?;

        for (name, modules, launcher) in spec.launchers() {
            let script = self.stage.script(name, launcher.on.clone());
            let package = match Target::named(Host::here().target_key()).filter(|_| launcher.native)
            {
                Some(target) => self.stage.install_with_native(modules, target, script)?.0,
                None => self.stage.install_launcher(modules, &script)?,
            };
            let manifest = package.join("package.json");
            for edit in &launcher.manifest {
                self.edit(&manifest, edit)
                    .with_context(|| format!("cannot edit {name}'s manifest"))?;
            }
        }
        if spec.local.is_some() {
            self.start.package_root = Some(self.path("app")?);
        }
        if spec.acquired.is_some() {
            self.start.env.remove("PI_OFFLINE");
            // Should a driver wrongly use the machine's own npm, this keeps it off the network.
            self.start.env.insert("HTTPS_PROXY".into(), "http://127.0.0.1:9".into());
        }
        Ok(())
    }

    fn apply(&mut self, change: &DiskChange) -> io::Result<()> {
        let path = |written: &str| self.path(written).map_err(io::Error::other);
        let vacant = |written: &str| make_room(path(written)?);
        match change {
            DiskChange::Folder(at) => fs::create_dir_all(path(at)?),
            DiskChange::Write(at, bytes) => {
                let bytes = bytes.render(self.variables());
                write_in_place(&vacant(at)?, |file| file.write_all(&bytes))
            }
            DiskChange::Edit(at, edit) => self.edit(&path(at)?, edit),
            DiskChange::Rewrite(at) => rewrite_keeping_metadata(&path(at)?),
            DiskChange::Executable(at, may_run) => {
                fake_career::set_executable(&path(at)?, *may_run)
            }
            DiskChange::Link(at, target) => os::symlink(&path(target)?, &vacant(at)?),
            DiskChange::Rename(from, to) => fs::rename(path(from)?, vacant(to)?),
            DiskChange::Remove(at) => remove(&path(at)?),
            DiskChange::Occupy(at) => {
                let file = File::options().write(true).open(path(at)?);
                file.map(|file| self.occupied.push(file))
            }
            // It is a copy, because a link would be the very file that it replaces.
            DiskChange::Install { at, name, on } => {
                self.stage.install_copy(vacant(at)?, &self.stage.script(name, on.clone())).map(drop)
            }
            DiskChange::Become { at, name, on } => {
                self.stage.script(name, on.clone()).write_beside(&path(at)?)
            }
        }
    }

    fn edit(&self, path: &Path, edit: &Edit) -> io::Result<()> {
        let mut bytes = fs::read(path)?;
        edit.apply(&mut bytes, self.variables()).map_err(io::Error::other)?;
        write_in_place(path, |file| {
            file.write_all(&bytes).and_then(|()| file.set_len(bytes.len() as u64))
        })
    }
}

/// Whether the fake at `path` starts and tells its version. It sees none of our secrets.
async fn can_run(path: &Path) -> bool {
    let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
    let Ok(child) = Program::new(path).arg("--version").env(&environment).spawn() else {
        return false;
    };
    let bounds = Bounds::within(Duration::from_secs(60));
    child.run(&[], bounds, &CancellationToken::new()).await.ending == Ending::Exited(0)
}

/// Makes the folder of `path`, and removes whatever is at `path`.
fn make_room(path: PathBuf) -> io::Result<PathBuf> {
    fs::create_dir_all(path.with_file_name(""))?;
    if path.symlink_metadata().is_ok() {
        remove(&path)?;
    }
    Ok(path)
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// Writes to a file so that only its change time shows it.
fn rewrite_keeping_metadata(path: &Path) -> io::Result<()> {
    let modified = || path.metadata()?.modified();
    let write = || {
        write_in_place(path, |file| {
            let mut first = [0];
            file.read_exact(&mut first)?;
            file.rewind()?;
            file.write_all(&first)
        })
    };
    let original = modified()?;
    write()?;
    // A file system's clock may tick only every few milliseconds.
    let now = modified()?;
    while modified()? == now {
        write()?;
    }
    write_in_place(path, |file| file.set_modified(original))
}

/// Writes without replacing the file, and returns once the file could be run.
fn write_in_place(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    write(&mut file)?;
    FakeBinary::close_everywhere(file, path)
}
