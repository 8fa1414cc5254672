use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::{self, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGKILL, SIGTERM};

use super::{
    case::{Case, Step, StreamEdit},
    fixture::Fixture,
};

const SCRIPT: &str = "fake-pi.json";
/// Every process of the fake locks this file until it ends, which is how a survivor is found.
pub(super) const ALIVE: &str = "alive";
pub(super) const HANGING: &str = "hanging";
pub(super) const JOURNAL: &str = "journal.json";
pub(super) const STDIN: &str = "stdin";

#[derive(Serialize, Deserialize)]
pub(super) struct Script {
    node: String,
    steps: Vec<Step>,
    edits: Vec<StreamEdit>,
}

/// How the fake Pi was started.
#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    pub(super) args: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) cwd: PathBuf,
    pub(super) cwd_mode: u32,
    pub(super) cwd_entries: usize,
}

pub(crate) fn run_as_node_if_staged() {
    let Some(home) = env::var_os("HOME").map(PathBuf::from) else { return };
    if let Ok(script) = fs::read(home.join(SCRIPT)) {
        let script: Script = serde_json::from_slice(&script).unwrap();
        let root = home.parent().unwrap();
        if let Err(error) = script.run(root) {
            // The runner discards stderr, so the fault goes in the journal, which the checks read.
            fs::write(root.join(JOURNAL), format!("the fake failed: {error:#}")).unwrap();
        }
        process::exit(0);
    }
}

/// Whether any process of the fake is still running.
pub(super) fn survives(fixture: &Fixture) -> bool {
    File::open(fixture.root.join(ALIVE)).is_ok_and(|file| file.try_lock().is_err())
}

impl Script {
    pub(super) fn of(case: &Case) -> Self {
        Self { node: case.node.clone(), steps: case.pi.clone(), edits: case.stream.clone() }
    }

    pub(super) fn stage(&self, fixture: &Fixture) -> Result<()> {
        Ok(fs::write(fixture.root.join("home").join(SCRIPT), serde_json::to_vec(self)?)?)
    }

    fn run(&self, root: &Path) -> Result<()> {
        let alive = File::create(root.join(ALIVE))?;
        alive.lock_shared()?;
        match env::args().nth(1).context("no argument")?.as_str() {
            "-p" => println!("{}", env::current_exe()?.display()),
            "--version" => println!("{}", self.node),
            "stubborn-child" => {
                ignore_sigterm()?;
                println!();
                hang();
            }
            _ => self.run_as_pi(Fixture::at(root)?.0)?,
        }
        Ok(())
    }

    fn run_as_pi(&self, mut fixture: Fixture) -> Result<()> {
        let journal = Journal {
            args: env::args().skip(1).collect(),
            env: env::vars().collect(),
            cwd: env::current_dir()?,
            cwd_mode: fs::metadata(".")?.permissions().mode() & 0o777,
            cwd_entries: fs::read_dir(".")?.count(),
        };
        // A second start of Pi fails here.
        File::create_new(fixture.root.join(JOURNAL))?.write_all(&serde_json::to_vec(&journal)?)?;
        fixture.names.insert("cwd".into(), journal.cwd.display().to_string());

        let mut prompt = String::new();
        for step in &self.steps {
            match step {
                Step::Read => {
                    io::stdin().read_to_string(&mut prompt)?;
                    fs::write(fixture.root.join(STDIN), &prompt)?;
                }
                Step::Stream => {
                    let stream = self.stream(&fixture)?;
                    let stream =
                        stream.replace(r#""<<prompt>>""#, &serde_json::to_string(prompt.trim())?);
                    io::stdout().write_all(&fixture.expand(&stream))?;
                }
                Step::Stderr(text) => io::stderr().write_all(&fixture.expand(text))?,
                Step::Change(change) => fixture.apply(change)?,
                Step::IgnoreSigterm => ignore_sigterm()?,
                Step::StartStubbornChild => {
                    let mut command = Command::new(env::current_exe()?);
                    let child = command.arg("stubborn-child").stdout(Stdio::piped()).spawn()?;
                    child.stdout.context("no pipe")?.read_exact(&mut [0])?;
                }
                Step::Hang => {
                    File::create(fixture.root.join(HANGING))?;
                    hang();
                }
                Step::Exit(status) => process::exit(*status),
                Step::Die => signal_hook::low_level::raise(SIGKILL)?,
            }
        }
        Ok(io::stdout().flush()?)
    }

    fn stream(&self, fixture: &Fixture) -> Result<String> {
        let success = include_str!("../../data/success.jsonl").to_owned();
        self.edits.iter().try_fold(success, |stream, edit| {
            let is = |line: &str, kind| line.starts_with(&format!(r#"{{"type":"{kind}""#));
            let edit_line = |line: &str| match edit {
                StreamEdit::Everywhere(from, to) => line.replace(&fixture.text(from), to),
                StreamEdit::In(kind, from, to) if is(line, kind) => {
                    line.replace(&fixture.text(from), to)
                }
                StreamEdit::After(kind, added) if is(line, kind) => format!("{line}{added}\n"),
                _ => line.to_owned(),
            };
            let edited: String = stream.split_inclusive('\n').map(edit_line).collect();
            ensure!(edited != stream, "an edit changed nothing");
            Ok(edited)
        })
    }
}

fn ignore_sigterm() -> io::Result<()> {
    signal_hook::flag::register(SIGTERM, Arc::default()).map(drop)
}

/// Hangs for a minute and no longer, so that a broken runner leaks no process.
fn hang() {
    thread::sleep(Duration::from_secs(60));
}
