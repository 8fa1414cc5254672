//! Playing a case's steps through a driver, and recording what happens. Nothing is judged here.

mod calls;
mod survivors;

use std::{collections::BTreeMap, mem};

use anyhow::Result;
use career_cases::{
    Case,
    adapter::{AdapterCase, Call, Codes, MAIN_CALL, Step},
};
use career_matrix::Operation;
use fake_career::Faults;

use super::{Scene, record::Record};
use crate::{run::Session, subject::driver::Connection};

pub(super) struct Player<'a> {
    case: &'a Case,
    body: &'a AdapterCase,
    session: &'a Session,
    drivers: Vec<Connection>,
    awaited: BTreeMap<&'a str, usize>,
    record: Record,
}

/// The case cannot go on, and the record shows why.
#[derive(Debug, thiserror::Error)]
#[error("the case was cut short")]
struct CutShort;

impl<'a> Player<'a> {
    pub(super) fn new(
        case: &'a Case,
        body: &'a AdapterCase,
        scene: Scene,
        session: &'a Session,
    ) -> Self {
        let record = Record::new(scene);
        Self { case, body, session, drivers: Vec::new(), awaited: BTreeMap::new(), record }
    }

    pub(super) async fn play(mut self) -> Result<Record> {
        let played = self.play_steps().await;
        let whole = played.is_ok();
        if let Err(error) = played
            && !error.is::<CutShort>()
        {
            self.record.driver_fault = Some(error.downcast()?);
        }
        if whole {
            self.record.find_survivors(&self.session.setting).await?;
        }
        self.record.processes = self.record.journalled()?;
        self.record.scene.stage.journal().end_all();
        for driver in mem::take(&mut self.drivers) {
            let (stderr, parting) = driver.close(whole).await;
            self.record.driver_stderr += &stderr;
            self.record.driver_fault = self.record.driver_fault.or(parting.err());
        }
        Ok(self.record)
    }

    async fn play_steps(&mut self) -> Result<()> {
        let body = self.body;
        self.connect(0).await?;
        self.steps(&body.before).await?;
        self.begin(MAIN_CALL, &body.call, Codes::default(), 0).await?;
        self.steps(&body.during).await?;
        self.finish(MAIN_CALL).await?;
        if self.case.covers("PRC-3") && self.open_calls().is_empty() {
            self.record.find_surviving_children()?;
        }
        self.steps(&body.after).await?;
        for name in self.open_calls() {
            self.finish(&name).await?;
        }
        if self.record.journalled()?.is_empty() {
            self.control().await?;
        }
        Ok(())
    }

    async fn steps(&mut self, steps: &'a [Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Warm => self.uncounted_call("warm-up").await?,
                Step::Call(call) => {
                    self.begin_side_call(call).await?;
                    self.finish(&call.name).await?;
                }
                Step::Begin(call) => self.begin_side_call(call).await?,
                Step::Finish(name) => self.finish(name).await?,
                Step::Cancel(name) => self.cancel(name).await?,
                Step::Await(fake) => self.await_waiting(fake).await?,
                Step::Open(gate) => {
                    self.record.note(format!("opens the gate {gate}"));
                    self.record.scene.stage.journal().open_gate(gate)?;
                }
                Step::Env(changes) => {
                    self.record.note(format!(
                        "changes {}",
                        changes.keys().cloned().collect::<Vec<_>>().join(", ")
                    ));
                    self.record.scene.change_env(changes);
                    self.send_env().await?;
                }
                Step::Change(change) => {
                    self.record.note(format!("changes the disk: {change:?}"));
                    self.record.scene.change(change)?;
                }
            }
        }
        Ok(())
    }

    /// When no fake ever ran, the refusal proves nothing until the same driver gets a result out
    /// of a good world.
    async fn control(&mut self) -> Result<()> {
        let scene = &mut self.record.scene;
        let core = scene.stage.install(
            scene.path("control/career${exe}")?,
            &scene.stage.script("control", Faults::default()),
        )?;
        scene.start.env.insert("CAREER_CLI_PATH".into(), core.to_string_lossy().into_owned());
        self.send_env().await?;
        self.uncounted_call("control").await
    }

    async fn uncounted_call(&mut self, name: &str) -> Result<()> {
        let before = self.record.journalled()?.len();
        let call = Call { operation: Operation::CoreCapabilities, ..Call::default() };
        self.begin(name, &call, Codes::default(), 0).await?;
        self.finish(name).await?;
        let started = self.record.journalled()?.into_iter().skip(before);
        self.record.uncounted.extend(started.map(|process| process.id));
        Ok(())
    }
}
