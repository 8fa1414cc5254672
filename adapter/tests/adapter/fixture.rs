//! A stage with a fake Core, and the shorthand that the tests share.

use std::{env::consts::EXE_SUFFIX, fmt::Debug, fs, path::PathBuf, process::Command};

use career_adapter::{Builder, Career, Environment, Error, ErrorCode, Operation, Output, Request};
use fake_career::{Action, Faults, Role, Script, Stage, journal::Process};
use tokio::task::{JoinHandle, spawn_blocking};

pub(crate) const ANALYZE: &str = "resume.analyze";
pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_career-adapter");
pub(crate) const CANARY: &str = "canary-7f3a";
pub(crate) const RESUME: &str = r#"{"schema_version":"career.resume_input.v1",
 "text":"Zoë Varga\nSUMMARY\nData engineer.\nSKILLS\nSQL, Rust",
 "metadata":{"document_id":"canary-7f3a"}}"#;

pub(crate) struct Fixture {
    pub(crate) stage: Stage,
    pub(crate) core: PathBuf,
}

impl Fixture {
    pub(crate) fn new(faults: Faults) -> Self {
        let stage = Stage::new().unwrap();
        Self { core: stage.core(faults).unwrap(), stage }
    }

    pub(crate) fn honest() -> Self {
        Self::new(Faults::default())
    }

    /// `path` within the stage.
    pub(crate) fn at(&self, path: &str) -> PathBuf {
        self.stage.locate(path.as_ref())
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.at(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Offline, with only this folder of the stage on `PATH`. The Core is in `bin`.
    pub(crate) fn environment(&self, folder: &str) -> Environment {
        let system = Environment::of_this_process().allowing(Environment::SYSTEM);
        system.with("PATH", self.at(folder)).with("PI_OFFLINE", "1")
    }

    pub(crate) fn builder(&self, folder: &str) -> Builder {
        Career::builder().environment(self.environment(folder)).without_package_root()
    }

    pub(crate) fn career(&self) -> Career {
        self.builder("bin").build()
    }

    /// `career-adapter`, with the Core on its `PATH`.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).env_clear().envs(self.environment("bin").iter());
        command.current_dir(self.stage.root());
        command
    }

    /// Puts another Core where the first one was.
    pub(crate) fn replace_core(&self, name: &str, faults: Faults) {
        fs::remove_file(&self.core).unwrap();
        self.stage.install_copy(&self.core, &self.stage.script(name, faults)).unwrap();
    }

    /// Installs a Node called `name` in the folder of that name.
    pub(crate) fn node(&self, name: &str, faults: Faults) -> PathBuf {
        let script = Script { role: Role::Node, ..self.stage.script(name, faults) };
        self.stage.install(format!("{name}/node{EXE_SUFFIX}"), &script).unwrap()
    }

    /// Installs a launcher called `name` under the package root of that name.
    pub(crate) fn launcher(&self, name: &str) -> PathBuf {
        let script = self.stage.script(name, Faults::default());
        self.stage.install_launcher(format!("{name}/node_modules"), &script).unwrap();
        self.at(name)
    }

    pub(crate) fn processes(&self, wanted: impl Fn(&Process) -> bool) -> Vec<Process> {
        self.stage.journal().processes().unwrap().into_iter().filter(wanted).collect()
    }

    /// How many searches have got as far as asking for a catalog.
    pub(crate) fn probes(&self) -> usize {
        self.processes(|it| it.operation() == Some(&Operation::CoreOperations)).len()
    }

    /// The name of each fake that was given a document.
    pub(crate) fn readers(&self) -> Vec<String> {
        self.processes(Process::has_read).into_iter().map(|it| it.start.name).collect()
    }

    /// The first fake that is `wanted`. Other tasks run meanwhile.
    pub(crate) async fn wait_for(
        &self,
        wanted: impl Fn(&Process) -> bool + Send + 'static,
    ) -> Process {
        let journal = self.stage.journal().clone();
        spawn_blocking(move || journal.wait_for(wanted)).await.unwrap().unwrap()
    }

    /// Blocks until `process` has gone, so the runtime has no part in that.
    pub(crate) fn wait_until_gone(&self, process: &Process) {
        let journal = self.stage.journal();
        journal.wait_for(|it| it.id == process.id && !journal.is_alive(it)).unwrap();
    }

    pub(crate) fn open_the_gate(&self) {
        self.stage.journal().open_gate("go").unwrap();
    }
}

/// Has runs of `trigger` wait for [`Fixture::open_the_gate`].
pub(crate) fn gated(trigger: &str) -> Faults {
    Faults::on(trigger, [Action::WaitFor("go".into())])
}

pub(crate) fn analyze() -> Request {
    Request::document(Operation::ResumeAnalyze, RESUME).unwrap()
}

/// Starts a call as a task.
pub(crate) fn begin(career: &Career, request: Request) -> JoinHandle<Result<Output, Error>> {
    let career = career.clone();
    tokio::spawn(async move { career.call(request).await })
}

pub(crate) fn code(result: Result<impl Debug, Error>) -> ErrorCode {
    result.unwrap_err().code()
}
