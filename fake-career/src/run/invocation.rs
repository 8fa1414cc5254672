use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
    thread,
};

use career_matrix::Release;

use super::{descendant, node, npm};
use crate::{
    Action, Descendant, ProcessOutput, Role, Script, honest, install,
    journal::{Event, Journal, Kind, PendingFault, Start, Writer},
    os,
};

/// One run of the fake: what it stands in for, as its script and arguments decide.
pub(super) struct Invocation {
    pub(super) script: Script,
    /// The executable or Node script that `script` belongs to.
    pub(super) file: PathBuf,
    pub(super) executable: PathBuf,
    release: Release,
    kind: Kind,
    called_as: PathBuf,
    arguments: Vec<OsString>,
    /// A descendant's actions come from its parent.
    descendant_actions: Option<Vec<Action>>,
}

impl Invocation {
    pub(super) fn parse(
        executable: PathBuf,
        mut script: Script,
        mut argv: impl Iterator<Item = OsString>,
    ) -> io::Result<Self> {
        let called_as = argv.next().unwrap_or_default().into();
        let mut arguments: Vec<OsString> = argv.collect();
        let mut file = executable.clone();
        let mut descendant: Option<Descendant> = None;
        match &arguments[..] {
            [flag, parent, descendant_actions] if flag == descendant::FLAG => {
                descendant = Some(serde_json::from_slice(descendant_actions.as_encoded_bytes())?);
                file = parent.into();
                arguments.clear();
            }
            [js, ..] if script.role == Role::Node && is_runnable_by_node(js.as_ref()) => {
                file = arguments.remove(0).into();
            }
            _ => {}
        }
        if file != executable {
            script = Script::beside(&file)?.ok_or(io::ErrorKind::NotFound)?;
        }
        script.variables.set("pid", process::id().to_string());
        let release = script.release.as_deref().map(Release::select).transpose();
        let release = release.map_err(io::Error::other)?.unwrap_or_default();
        let kind = match (&descendant, &script.role) {
            (Some(Descendant { escapes: true, .. }), _) => Kind::Escapee,
            (Some(_), _) => Kind::Descendant,
            (None, Role::Core | Role::Launcher { .. }) => {
                Kind::Core(honest::operation_of(&release, &arguments))
            }
            (None, Role::Node) => Kind::Node,
            (None, Role::Npm { .. }) => Kind::Npm,
        };
        let descendant_actions = descendant.map(|descendant| descendant.actions);
        Ok(Self {
            script,
            file,
            executable,
            release,
            kind,
            called_as,
            arguments,
            descendant_actions,
        })
    }

    /// Records this run's start in the journal.
    pub(super) fn start(&self) -> io::Result<Writer> {
        let text = |text: &OsString| text.to_string_lossy().into_owned();
        let start = Start {
            name: self.script.name.clone(),
            kind: self.kind.clone(),
            pid: process::id(),
            parent_pid: os::parent_pid(),
            inherited_descriptors: if self.script.records_descriptors {
                os::inherited_descriptors()
            } else {
                Vec::new()
            },
            streams_on_disk: os::streams_on_disk(),
            executable: self.executable.clone(),
            node_script: (self.file != self.executable).then(|| self.file.display().to_string()),
            argv: self.arguments.iter().map(text).collect(),
            env: env::vars_os().map(|(name, value)| (text(&name), text(&value))).collect(),
            cwd: env::current_dir().unwrap_or_default(),
        };
        let writer = Writer::start(Journal::at(&self.script.journal), start)?;
        if self.kind == Kind::Npm {
            writer.append(Event::Npm(self.npm().settings(&self.release)))?;
        }
        Ok(writer)
    }

    /// The actions of a pending fault for this run, or else of its script's most specific trigger.
    pub(super) fn actions(&self, writer: &Writer) -> io::Result<Vec<Action>> {
        if let Some(descendant_actions) = &self.descendant_actions {
            return Ok(descendant_actions.clone());
        }
        for trigger in self.triggers() {
            if let Some(PendingFault { label, actions }) = writer.claim_fault(&trigger)? {
                writer.append(Event::Fault(label))?;
                return Ok(actions);
            }
        }
        let faults = &self.script.on.0;
        for trigger in self.triggers() {
            let nth = format!("{trigger}#");
            let counted = faults.keys().any(|key| key.starts_with(&nth));
            let turn = counted
                .then(|| writer.journal.count_run(&format!("{} {trigger}", self.script.name)));
            let nth =
                turn.transpose()?.and_then(|turn| faults.get_key_value(&format!("{nth}{turn}")));
            if let Some((key, actions)) = nth.or(faults.get_key_value(&trigger)) {
                writer.append(Event::Fault(key.clone()))?;
                return Ok(actions.clone());
            }
        }
        Ok(Vec::new())
    }

    fn triggers(&self) -> Vec<String> {
        let mut triggers = Vec::new();
        if let Kind::Core(Some(operation)) = &self.kind {
            let id = self.arguments.iter().skip_while(|argument| *argument != "--id").nth(1);
            triggers.extend(id.map(|id| format!("{operation}:{}", id.display())));
            triggers.push(operation.to_string());
        }
        triggers.extend((self.kind == Kind::Npm).then(|| "npm".to_owned()));
        triggers.push("*".to_owned());
        triggers
    }

    /// Whether its honest answer depends on a document or another program, which may never come.
    pub(super) fn may_block(&self) -> bool {
        self.input_limit().is_some() || self.script.real_core.is_some() || self.kind == Kind::Npm
    }

    fn input_limit(&self) -> Option<usize> {
        let Kind::Core(Some(operation)) = &self.kind else { return None };
        self.release.descriptor(operation)?.maximum_input_bytes
    }

    /// How much of stdin Core would read: one byte past the limit of the document named `-`.
    pub(super) fn stdin_limit(&self) -> Option<u64> {
        let limit = self.input_limit()?;
        let piped =
            self.arguments.iter().any(|argument| argument == "-" || argument == "--input=-");
        piped.then_some(limit as u64 + 1)
    }

    /// What the real program would answer, given these bytes of stdin.
    pub(super) fn honest_answer(&self, mut stdin: &[u8]) -> io::Result<ProcessOutput> {
        let called_as = self.called_as.file_stem().unwrap_or_default();
        Ok(match (&self.script.role, &self.script.real_core) {
            _ if self.descendant_actions.is_some() => ProcessOutput::default(),
            _ if self.script.answers_to.as_deref().is_some_and(|name| called_as != name) => {
                ProcessOutput::failure("this shim knows no tool of that name")
            }
            (Role::Core, Some(core)) => pass_through(core, &self.arguments, stdin)?,
            (Role::Core, None) => honest::answer(&self.release, &self.arguments, &mut stdin),
            (Role::Launcher { target }, _) => install::refusal(&self.file, &self.release, target)
                .unwrap_or_else(|| honest::answer(&self.release, &self.arguments, &mut stdin)),
            (Role::Node, _) => node::run(&self.arguments, &self.executable),
            (Role::Npm { supplies }, _) => self.npm().run(supplies, &self.release),
        })
    }

    pub(super) fn answer_to_closed_stdout(&self) -> ProcessOutput {
        honest::output_write_failed(&self.release, &self.arguments)
    }

    fn npm(&self) -> npm::Npm {
        let stage = self.script.journal.parent().unwrap_or(&self.script.journal);
        npm::Npm::configure(&self.arguments, os::node_prefix(&self.executable), stage)
    }

    /// Where npm marks its cache as half-written.
    pub(super) fn half_written_marker(&self) -> PathBuf {
        self.npm().settings(&self.release).cache.join("half-written")
    }
}

/// Like the real Node, the fake one runs neither a folder nor a file that is missing.
fn is_runnable_by_node(file: &Path) -> bool {
    file.is_file() && Script::path_for(file).is_file()
}

fn pass_through(core: &Path, arguments: &[OsString], stdin: &[u8]) -> io::Result<ProcessOutput> {
    let mut child = Command::new(core)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let pipe = child.stdin.take();
    let output = thread::scope(|scope| {
        // Core may stop reading early, which is part of its answer and no failure of ours.
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(stdin)));
        child.wait_with_output()
    })?;
    let exit = output.status.code().ok_or_else(|| io::Error::other("the real Core was killed"))?;
    Ok(ProcessOutput { stdout: output.stdout, stderr: output.stderr, exit })
}
