//! A [`Core`] is a Career Core that can be called.

use std::{
    collections::HashMap,
    env::consts::EXE_SUFFIX,
    fs, io,
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use career_cases::{
    RequirementId as Id,
    core::{CoreCall, CoreCase},
};
use career_matrix::{Operation, Release, Schema, Version};
use fake_career::{Faults, Stage, honest};
use jsonschema::{ValidationError, Validator, draft202012};
use process_boundary::{
    Bounds, CancellationToken, Child, Ending, Environment, Outcome as Output, Program,
    time::timeout,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{
    CoreCommand, Install, Reply,
    delivery::{run_with_stdout_closed, send_bytewise},
    name_subject_in_failure, quote, requirement_failure,
    scratch::{Scratch, ScratchPool},
};
use crate::{
    model::{CaseResult, NotPassed, Outcome},
    temp::TempFolder,
};

/// The id of the schema of Core's errors.
pub(crate) const ERROR_SCHEMA: &str = "career.error.v1";

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_STDOUT_BYTES: usize = 33_554_432;
const MAX_STDERR_BYTES: usize = 16_384;

/// Once this many different calls of one operation have hung or flooded, no new one is made.
const MAX_STOPS_OF_OPERATION: usize = 3;
/// The same limit for all operations together. With both, a run always ends soon.
const MAX_STOPS: usize = 12;

/// A Core under test. Clones share what has been learned about it.
#[derive(Clone)]
pub(crate) struct Core {
    pub command: CoreCommand,
    /// The release that it is judged against.
    pub release: Arc<Release>,
    pub install: Option<Install>,
    /// The known release that `release` was copied from, if this Core's own version is unknown.
    pub fallback_release: Option<Version>,
    /// The launcher, if `command` is the binary that it verified.
    pub bypassed_launcher: Option<CoreCommand>,
    pub time_scale: f64,
    shared: Arc<Shared>,
}

struct Shared {
    /// Each bundle is fetched and compiled once.
    validators: Mutex<HashMap<String, Arc<LazyValidator>>>,
    /// The different calls that have had to be stopped.
    stopped: Mutex<Vec<CoreCall>>,
    /// One pool for each locale, so that a call which is repeated in the other gets another folder.
    scratch: [ScratchPool; 2],
    can_judge: OnceCell<bool>,
    /// Only the fake has a stage, and a folder that holds it.
    stage: Option<(Stage, TempFolder)>,
    scripts_installed: AtomicUsize,
}

type LazyValidator = OnceCell<Outcome<Arc<Validator>>>;

/// A way to make a call. None of them may change its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunMode {
    Plain,
    /// The call is made in another locale, time zone and folder.
    OtherLocale,
    SplitStdin,
    FromFile,
}

impl Core {
    pub(super) fn new(
        command: CoreCommand,
        release: Release,
        install: Option<Install>,
        stage: Option<(Stage, TempFolder)>,
        time_scale: f64,
    ) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            validators: Mutex::default(),
            stopped: Mutex::default(),
            scratch: [ScratchPool::new()?, ScratchPool::new()?],
            can_judge: OnceCell::new(),
            stage,
            scripts_installed: AtomicUsize::new(0),
        });
        let release = Arc::new(release);
        Ok(Self {
            command,
            release,
            install,
            fallback_release: None,
            bypassed_launcher: None,
            time_scale,
            shared,
        })
    }

    /// The same Core, judged against another release.
    pub(crate) fn with_release(&self, release: Release) -> Self {
        Self { release: Arc::new(release), ..self.clone() }
    }

    /// The same Core, started in another way.
    pub(crate) fn with_command(&self, command: CoreCommand) -> Self {
        Self { command, ..self.clone() }
    }

    /// Has later calls go straight to the binary, since starting Node takes far longer than a call.
    ///
    /// That is done only once the launcher has verified the install, run, and printed just what the
    /// binary prints. An adapter must never do this: it leaves each start to the launcher.
    pub(super) async fn bypass_launcher(self) -> Self {
        let Some(install) = self.install.as_ref().filter(|it| it.launcher.is_some()) else {
            return self;
        };
        let (native, call) = (self.with_command(install.binary().into()), CoreCall::version());
        if let Ok(direct @ Reply::Text { exit: 0, .. }) = native.ask(&call).await
            && self.ask(&call).await.is_ok_and(|launched| launched == direct)
        {
            return Self { bypassed_launcher: Some(self.command), ..native };
        }
        self
    }

    /// Whether its scores come from reading a document. The fake says that its own do not, wherever
    /// it has been staged.
    pub(crate) async fn can_judge(&self) -> bool {
        let ask = async || {
            let output = self.run(&CoreCall::of(Operation::ResumeEvaluate), RunMode::Plain).await;
            !output.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains(honest::SYNTHETIC))
        };
        self.shared.stage.is_none() && *self.shared.can_judge.get_or_init(ask).await
    }

    /// The fake, scripted to answer as `case` says. A real Core is returned as it is.
    pub(crate) fn scripted_for(&self, case: &CoreCase) -> Outcome<Self> {
        let (Some((stage, _)), Some(operation), [_, ..]) =
            (&self.shared.stage, &case.call.operation, &case.fake[..])
        else {
            return Ok(self.clone());
        };
        let number = self.shared.scripts_installed.fetch_add(1, Relaxed);
        let script = stage.script("core", Faults::on(operation.id(), case.fake.clone()));
        let program = stage.install(format!("scripted/{number}/career{EXE_SUFFIX}"), &script)?;
        Ok(self.with_command(program.into()))
    }

    /// The native executable, unless this is the fake.
    pub(crate) fn real_executable(&self) -> Option<PathBuf> {
        let native = || self.install.as_ref().map_or(self.command.program.clone(), Install::binary);
        self.shared.stage.is_none().then(native)
    }

    pub(crate) fn timeout(&self, call: &CoreCall) -> Duration {
        call.timeout_ms.map_or(TIMEOUT, Duration::from_millis).mul_f64(self.time_scale)
    }

    /// Makes `call` once, and requires only that the answer be well formed.
    pub(crate) async fn ask(&self, call: &CoreCall) -> Outcome<Reply> {
        Reply::read(&self.run(call, RunMode::Plain).await?, call.format, &self.release)
    }

    /// Runs `call` to its end, and requires only that it leave no file.
    pub(crate) async fn run(&self, call: &CoreCall, mode: RunMode) -> Outcome<Output> {
        let mut stdin = call.stdin(&self.release).map_err(NotPassed::Error)?;
        let (scratch, mut child) = self.spawn(call, mode, &mut stdin)?;
        let limit = self.timeout(call);
        let output = if call.close_stdout {
            run_with_stdout_closed(child, &stdin, limit, MAX_STDERR_BYTES).await?
        } else {
            let bounds = Bounds::within(limit).stdout(MAX_STDOUT_BYTES).stderr(MAX_STDERR_BYTES);
            if mode == RunMode::SplitStdin {
                // A Core that stalls here meets the same deadline below.
                let _ =
                    timeout(limit, send_bytewise(&mut child, &std::mem::take(&mut stdin))).await;
            }
            child.run(&stdin, bounds, &CancellationToken::new()).await
        };
        if let Ending::Stopped(_) = output.ending {
            let mut stopped = self.shared.stopped.lock().unwrap_or_else(PoisonError::into_inner);
            if !stopped.contains(call) {
                stopped.push(call.clone());
            }
        }
        scratch.require_empty()?;
        if matches!(output.ending, Ending::Exited(_)) && mode != RunMode::FromFile {
            self.scratch_pool(mode).put_back(scratch);
        }
        Ok(output)
    }

    /// Starts `call` in empty folders. To run it from a file, this takes the bytes out of `stdin`.
    pub(crate) fn spawn(
        &self,
        call: &CoreCall,
        mode: RunMode,
        stdin: &mut Vec<u8>,
    ) -> Outcome<(Scratch, Child)> {
        self.refuse_after_stops(call)?;
        let scratch = self.scratch_pool(mode).take()?;
        let mut input = PathBuf::from("-");
        if mode == RunMode::FromFile {
            input = scratch.root().join("the input é.json");
            fs::write(&input, std::mem::take(stdin))?;
        }
        let arguments =
            call.arguments(&self.release, &input.to_string_lossy()).ok_or_else(|| {
                NotPassed::NotApplicable(format!(
                    "release {} lacks this operation",
                    self.release.version
                ))
            })?;
        let (locale, zone) = match mode {
            RunMode::OtherLocale => ("tr_TR.ISO-8859-9", "Pacific/Kiritimati"),
            _ => ("C", "UTC"),
        };
        let [working, home, temp] = scratch.folders();
        let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
        let environment = environment.with("LANG", locale).with("LC_ALL", locale).with("TZ", zone);
        let homes = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].map(|name| (name, &home));
        let temps = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temp));
        let child = Program::new(&self.command.program)
            .args(&self.command.arguments)
            .args(arguments)
            .env(&environment)
            .env(&homes.into_iter().chain(temps).collect())
            .current_dir(working)
            .spawn()
            .map_err(|error| NotPassed::Error(format!("Core did not start: {error}")))?;
        Ok((scratch, child))
    }

    fn scratch_pool(&self, mode: RunMode) -> &ScratchPool {
        &self.shared.scratch[usize::from(mode == RunMode::OtherLocale)]
    }

    /// A call that was stopped before may be made again, so that `--repeat` gets its verdict.
    fn refuse_after_stops(&self, call: &CoreCall) -> Outcome {
        let stopped = self.shared.stopped.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = stopped.iter().filter(|it| it.operation == call.operation).count();
        let is_hopeless = alike >= MAX_STOPS_OF_OPERATION || stopped.len() >= MAX_STOPS;
        if is_hopeless && !stopped.contains(call) {
            return Err(NotPassed::Error(CaseResult::CORE_HANGS.into()));
        }
        Ok(())
    }

    /// The result of an operation that takes no document.
    pub(crate) async fn discover<T: DeserializeOwned>(
        &self,
        operation: Operation,
        schema_id: Option<&str>,
    ) -> Outcome<T> {
        let requirement = if schema_id.is_some() { Id::COR_2 } else { Id::COR_1 };
        let subject = format!("{operation} {}", schema_id.unwrap_or_default());
        let call = CoreCall { schema_id: schema_id.map(String::from), ..CoreCall::of(operation) };
        let found = self.ask(&call).await.and_then(|reply| match reply {
            Reply::Result(result) => serde_json::from_value(result).map_err(|error| {
                requirement_failure(requirement, "the usual members", quote(error.to_string()))
            }),
            other => Err(requirement_failure(requirement, "a result", other)),
        });
        found.map_err(name_subject_in_failure(subject.trim_end()))
    }

    pub(crate) async fn listed_schemas(&self) -> Outcome<Vec<Schema>> {
        #[derive(Deserialize)]
        struct List {
            schemas: Vec<Listed>,
        }
        #[derive(Deserialize)]
        struct Listed {
            id: String,
            file_name: String,
        }
        let List { schemas } = self.discover(Operation::SchemaList, None).await?;
        Ok(schemas.into_iter().map(|Listed { id, file_name }| Schema { id, file_name }).collect())
    }

    pub(crate) async fn error_codes(&self) -> Outcome<Vec<String>> {
        let schema: Value = self.discover(Operation::SchemaExport, Some(ERROR_SCHEMA)).await?;
        Vec::deserialize(&schema["properties"]["code"]["enum"]).map_err(|_| {
            requirement_failure(Id::COR_1, format!("an enum of codes in {ERROR_SCHEMA}"), "none")
        })
    }

    /// The validator of the schema that this Core bundles as `id`.
    pub(crate) async fn validator(&self, id: &str) -> Outcome<Arc<Validator>> {
        let cell = {
            let mut cells = self.shared.validators.lock().unwrap_or_else(PoisonError::into_inner);
            cells.entry(id.to_owned()).or_default().clone()
        };
        let compile = async || {
            let bundle = self.discover(Operation::SchemaBundle, Some(id)).await?;
            // jsonschema is built without the means to fetch, so a remote reference fails here.
            draft202012::new(&bundle).map(Arc::new).map_err(|error| {
                requirement_failure(
                    Id::COR_2,
                    format!("a valid bundle of {id}"),
                    describe_schema_error(&error),
                )
            })
        };
        cell.get_or_init(compile).await.clone()
    }
}

/// Where a value breaks a schema, and how. The value itself is left out.
pub(crate) fn describe_schema_error(error: &ValidationError<'_>) -> String {
    format!("at {}, {}", quote(error.instance_path().as_str()), quote(error.masked().to_string()))
}
