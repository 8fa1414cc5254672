//! What the tests share: a folder of resumes, a fake Core, and a model's side of a session.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use career_adapter::{Career, Environment};
use career_agent::{Document, Library, Persistence, Session, Settings};
use fake_career::{
    Faults, Stage,
    journal::{POLL, Process},
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_career-agent");
pub(crate) const RESUME: &str = include_str!("../data/resume.md");
pub(crate) const VACANCY: &str = include_str!("../data/vacancy.txt");
/// Line 11 of the resume.
pub(crate) const OLD_LINE: &str = "- Maintained nightly loads for port schedules.";
pub(crate) const NEW_LINE: &str = "- Ran nightly Airflow loads for port schedules.";

/// A temporary folder whose name has a space and an accent.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    _temporary: TempDir,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let temporary = TempDir::with_prefix("my résumés ").unwrap();
        Self { path: dunce::canonicalize(temporary.path()).unwrap(), _temporary: temporary }
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path: PathBuf = self.path.join(name).components().collect();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub(crate) fn library(&self) -> Library {
        Library::new([&self.path]).pdf_reader(PROGRAM)
    }

    /// Each notice of a scan, as `file name: code`.
    pub(crate) async fn notices(&self) -> Vec<String> {
        let notices = self.library().scan().await.unwrap().notices.into_iter();
        let name = |path: PathBuf| path.file_name().unwrap().to_string_lossy().into_owned();
        notices.map(|notice| format!("{}: {}", name(notice.path), notice.cause.code())).collect()
    }
}

/// A fake Core, and a library of one resume.
pub(crate) struct Fixture {
    pub(crate) stage: Stage,
    pub(crate) core: PathBuf,
    pub(crate) resumes: Folder,
    /// Holds `vacancy.txt` and the config file, and is where the program runs.
    pub(crate) home: Folder,
}

impl Fixture {
    pub(crate) fn new(faults: Faults) -> Self {
        let (stage, resumes, home) = (Stage::new().unwrap(), Folder::new(), Folder::new());
        resumes.write("cv.md", RESUME);
        home.write("vacancy.txt", VACANCY);
        Self { core: stage.core(faults).unwrap(), stage, resumes, home }
    }

    pub(crate) fn honest() -> Self {
        Self::new(Faults::default())
    }

    pub(crate) fn settings(&self) -> Settings {
        let vacancy = Some(Document::vacancy(VACANCY).unwrap());
        Settings { library: self.resumes.library(), vacancy, ..Settings::default() }
    }

    pub(crate) fn model(&self, settings: Settings) -> Model {
        Model(Session::new(Career::builder().environment(self.environment()).build(), settings))
    }

    /// A transient session that has run `context`, and the resume's handle.
    pub(crate) async fn ready(&self) -> (Model, Value) {
        let model = self.model(Settings { persistence: Persistence::Transient, ..self.settings() });
        let resume = model.context().await;
        (model, resume)
    }

    pub(crate) fn program(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(PROGRAM);
        command.args(arguments);
        command
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment().iter());
        command.current_dir(&self.home.path).kill_on_drop(true);
        command
    }

    fn environment(&self) -> Environment {
        Environment::of_this_process()
            .allowing(Environment::SYSTEM)
            .with("PI_OFFLINE", "1")
            .with("CAREER_CLI_PATH", &self.core)
            .with("CAREER_AGENT_CONFIG", self.home.path.join("config.json"))
    }

    /// Every run of Core but the probes.
    pub(crate) fn operations(&self) -> Vec<Process> {
        self.stage
            .journal()
            .processes()
            .unwrap()
            .into_iter()
            .filter(Process::is_operation)
            .collect()
    }

    pub(crate) async fn until_core_waits(&self) {
        until(|| self.operations().iter().any(Process::has_waited)).await;
    }

    pub(crate) async fn until_core_is_gone(&self) {
        until(|| !self.operations().iter().any(|it| self.stage.journal().is_alive(it))).await;
    }
}

/// Polls under a deadline that is well short of Core's timeout and of the fake's lifetime.
pub(crate) async fn until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        tokio::time::sleep(POLL).await;
    }
}

/// Calls `career_run` as a model would.
pub(crate) struct Model(pub(crate) Session);

impl Model {
    pub(crate) async fn ok(&self, arguments: Value) -> Value {
        serde_json::from_str(&self.0.run(arguments).await.unwrap()).unwrap()
    }

    pub(crate) async fn error(&self, arguments: Value) -> Value {
        serde_json::to_value(self.0.run(arguments).await.unwrap_err()).unwrap()
    }

    pub(crate) async fn code(&self, arguments: Value) -> Value {
        self.error(arguments).await["code"].take()
    }

    /// Runs `context`, and gives the first resume's handle.
    pub(crate) async fn context(&self) -> Value {
        self.ok(json!({"command": "context"})).await["resumes"][0]["handle"].take()
    }
}

pub(crate) fn consent(answer: &str) -> Value {
    json!({"command": "consent", "payload": answer})
}

pub(crate) fn analyze(resume: &Value) -> Value {
    json!({"command": "analyze", "handle": resume})
}

pub(crate) fn detail(handle: &Value, section: &str) -> Value {
    json!({"command": "detail", "handle": handle, "payload": {"section": section}})
}

pub(crate) fn variant_review(resume: &Value) -> Value {
    json!({"command": "variant-review", "handle": resume, "payload": {"changes": [{
        "section": "experience", "start_line": 11, "end_line": 11,
        "original_text": OLD_LINE, "proposed_text": NEW_LINE,
        "resume_evidence": ["nightly loads"], "vacancy_evidence": ["Airflow"],
    }]}})
}

pub(crate) fn materialize(review: &Value, id: &str) -> Value {
    json!({"command": "materialize", "handle": review, "payload": {"selected_change_ids": [id]}})
}

pub(crate) fn vacancy(text: &str) -> Value {
    json!({"command": "vacancy", "payload": {"text": text}})
}

pub(crate) fn save(variant: &Value, name: &str) -> Value {
    json!({"command": "save", "handle": variant, "payload": {"name": name}})
}
