//! One case's world, left on disk, with what a person needs to play it without the harness.

mod change;
mod directions;

use std::{fs, path::Path};

use anyhow::Result;
use career_cases::{
    Case,
    adapter::{AdapterCase, Call, MAIN_CALL, Step},
};
use career_matrix::Operation;
use fake_career::FakeBinary;

use super::Scene;
use crate::{
    protocol::{Invoke, ToDriver},
    run::Session,
    text::quoted,
};

const MESSAGES: &str = "messages.jsonl";
const INPUT: &str = "input.json";
const CASE: &str = "case.json";

/// A staged case. It displays as the directions for playing it.
pub(crate) struct ByHand<'a> {
    case: &'a Case,
    body: &'a AdapterCase,
    session: &'a Session,
    scene: Scene,
    /// What the harness would send, in order. The first is `start`.
    messages: Vec<ToDriver>,
    /// What the harness would do, in words.
    steps: Vec<String>,
    /// The calls so far, by name.
    calls: Vec<(String, Invoke)>,
}

impl<'a> ByHand<'a> {
    pub(crate) fn stage(
        case: &'a Case,
        body: &'a AdapterCase,
        session: &'a Session,
        folder: &Path,
    ) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let binary = FakeBinary::of_this_program(&folder.join("fake"))?;
        let scene = Scene::build(body, case.slow, &session.setting, binary, folder)?;

        let (messages, steps, calls) = Default::default();
        let mut staged = Self { case, body, session, scene, messages, steps, calls };
        staged.send(ToDriver::Start(staged.scene.start.clone()), "start");
        body.before.iter().try_for_each(|step| staged.step(step))?;
        staged.begin(MAIN_CALL, &body.call, "the case's own call")?;
        body.during.iter().try_for_each(|step| staged.step(step))?;
        staged.finish(MAIN_CALL);
        body.after.iter().try_for_each(|step| staged.step(step))?;
        staged.write_files()?;
        fs::remove_file(folder.join("fake"))?;
        Ok(staged)
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Warm => {
                let call = Call { operation: Operation::CoreCapabilities, ..Call::default() };
                self.begin("warm-up", &call, "a call that warms the route")?;
                self.finish("warm-up");
            }
            Step::Call(call) | Step::Begin(call) => {
                let host = if call.second_host { ", to a second driver after line 1" } else { "" };
                let what = format!(
                    "a call that must give {}{host}",
                    call.error.describe(call.error.is_empty())
                );
                self.begin(&call.name, &call.call(), &what)?;
                if matches!(step, Step::Call(_)) {
                    self.finish(&call.name);
                }
            }
            Step::Finish(name) => self.finish(name),
            Step::Cancel(name) => {
                let id = self.call(name).map_or(0, |call| call.id);
                self.send(ToDriver::Cancel { id }, &format!("cancel call {id}"));
            }
            Step::Await(fake) => self
                .steps
                .push(format!("wait until the journal shows one more run of {fake} waiting")),
            Step::Open(gate) => {
                let file = self.scene.stage.journal().gate_file(gate);
                self.steps.push(format!("create the file {}", word(&file)));
            }
            Step::Env(changes) => {
                self.scene.change_env(changes);
                let env = self.scene.start.env.clone();
                self.send(ToDriver::Env { env }, "a new environment");
            }
            Step::Change(change) => {
                let spare = format!("step-{}", self.steps.len() + 1);
                self.steps.push(self.scene.prepare(change, &spare)?);
            }
        }
        Ok(())
    }

    fn begin(&mut self, name: &str, call: &Call, what: &str) -> Result<()> {
        let invoke = self.scene.invoke(self.calls.len() as u64 + 1, call)?;
        self.send(ToDriver::Invoke(invoke.clone()), what);
        self.calls.push((name.to_owned(), invoke));
        Ok(())
    }

    fn finish(&mut self, name: &str) {
        self.steps
            .extend(self.call(name).map(|call| format!("wait for the answer with id {}", call.id)));
    }

    fn send(&mut self, message: ToDriver, what: &str) {
        self.messages.push(message);
        self.steps.push(format!("send line {}: {what}", self.messages.len()));
    }

    fn call(&self, name: &str) -> Option<&Invoke> {
        self.calls.iter().rfind(|(called, _)| called == name).map(|(_, invoke)| invoke)
    }

    fn write_files(&self) -> Result<()> {
        let root = self.scene.stage.root();
        let lines = self.messages.iter().map(|message| Ok(serde_json::to_string(message)? + "\n"));
        fs::write(root.join(MESSAGES), lines.collect::<Result<String>>()?)?;
        fs::write(root.join(CASE), serde_json::to_string_pretty(self.case)? + "\n")?;
        let input = self.call(MAIN_CALL).and_then(|call| call.input.as_ref());
        Ok(input.into_iter().try_for_each(|input| fs::write(root.join(INPUT), input))?)
    }
}

fn word(path: &Path) -> String {
    quoted(&path.to_string_lossy()).into_owned()
}
