//! Playing a case's steps through a driver, and recording what happens. Nothing is judged here.

use std::{
    collections::BTreeMap,
    mem,
    time::{Duration, SystemTime},
};

use anyhow::Result;
use career_cases::{
    Case,
    adapter::{AdapterCase, Call, Codes, MAIN_CALL, SideCall, Step},
};
use career_matrix::Operation;
use fake_career::{
    Faults,
    journal::{Kind, POLL, Process},
};
use tokio::time::{Instant, sleep};

use super::{
    Scene,
    record::{Exchange, Outcome, Record},
};
use crate::{driver::Connection, protocol::ToDriver, run::Session};

/// How long a call with no timeout, or a step, may take before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(25);
/// How long past its timeout or cancellation a call may return. It is never scaled, so that it
/// stays below the default timeout that a faulty adapter would fall back on.
const OVERTIME: Duration = Duration::from_secs(8);
/// How long a process that has been killed may take to go.
const DYING: Duration = Duration::from_secs(2);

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
            self.find_survivors().await?;
        }
        self.record.processes = self.processes()?;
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
            let children =
                self.living()?.into_iter().filter(|it| it.start.kind != Kind::Descendant);
            self.record.survivors = children.collect();
        }
        self.steps(&body.after).await?;
        for name in self.open_calls() {
            self.finish(&name).await?;
        }
        if self.processes()?.is_empty() {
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
                    self.note(format!("opens the gate {gate}"));
                    self.record.scene.stage.journal().open_gate(gate)?;
                }
                Step::Env(changes) => {
                    self.note(format!(
                        "changes {}",
                        changes.keys().cloned().collect::<Vec<_>>().join(", ")
                    ));
                    self.record.scene.change_env(changes);
                    self.send_env().await?;
                }
                Step::Change(change) => {
                    self.note(format!("changes the disk: {change:?}"));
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
        let before = self.processes()?.len();
        let call = Call { operation: Operation::CoreCapabilities, ..Call::default() };
        self.begin(name, &call, Codes::default(), 0).await?;
        self.finish(name).await?;
        let started = self.processes()?.into_iter().skip(before);
        self.record.uncounted.extend(started.map(|process| process.id));
        Ok(())
    }

    async fn connect(&mut self, host: usize) -> Result<()> {
        while self.drivers.len() <= host {
            let start = self.record.scene.start.clone();
            self.drivers.push_mut(self.session.spawn_driver()?).greet(start).await?;
        }
        Ok(())
    }

    async fn begin_side_call(&mut self, call: &SideCall) -> Result<()> {
        self.begin(&call.name, &call.call(), call.error.clone(), call.second_host.into()).await
    }

    async fn begin(&mut self, name: &str, call: &Call, error: Codes, host: usize) -> Result<()> {
        self.connect(host).await?;
        let invoke = self.record.scene.invoke(self.record.exchanges.len() as u64 + 1, call)?;
        self.note(format!("sends the {name} call: {}", call.operation));
        let since = Instant::now();
        self.drivers[host].send(&ToDriver::Invoke(invoke.clone())).await?;
        let least = Duration::from_millis(self.body.expect.at_least_ms.unwrap_or_default());
        let allowed = match invoke.timeout_ms {
            Some(timeout) => Duration::from_millis(timeout).max(least) + OVERTIME,
            None => least + self.session.setting.scaled(PATIENCE),
        };
        let (name, outcome, deadline) = (name.to_owned(), Outcome::Open, since + allowed);
        self.record.exchanges.push(Exchange {
            name,
            invoke,
            error,
            outcome,
            host,
            since,
            deadline,
        });
        Ok(())
    }

    async fn cancel(&mut self, name: &str) -> Result<()> {
        self.note(format!("cancels the {name} call"));
        let Some(exchange) = open(&mut self.record.exchanges, name) else { return Ok(()) };
        exchange.since = Instant::now();
        exchange.deadline = exchange.since + OVERTIME;
        Ok(self.drivers[exchange.host].send(&ToDriver::Cancel { id: exchange.invoke.id }).await?)
    }

    async fn finish(&mut self, name: &str) -> Result<()> {
        let Some(exchange) = open(&mut self.record.exchanges, name) else { return Ok(()) };
        let driver = &mut self.drivers[exchange.host];
        driver.is_answered(exchange.invoke.id, exchange.deadline).await?;
        let after = exchange.since.elapsed();
        let Some(answer) = driver.take_answer(exchange.invoke.id) else {
            exchange.outcome = Outcome::Hung { after };
            return Err(CutShort.into());
        };
        let gave =
            answer.as_ref().map_or_else(|error| error.code.to_string(), |_| "a result".to_owned());
        exchange.outcome = Outcome::Answered { answer, after };
        self.note(format!("has {gave} for the {name} call"));
        Ok(())
    }

    /// Also goes on once every call is answered or overdue. The fault is then judged as not reached.
    async fn await_waiting(&mut self, fake: &'a str) -> Result<()> {
        let wanted = *self.awaited.entry(fake).and_modify(|count| *count += 1).or_insert(1);
        let is_waiting =
            |it: &&Process| it.start.name == fake && !it.is_descendant() && it.has_waited();
        while self.processes()?.iter().filter(is_waiting).count() < wanted {
            let mut hope = false;
            for exchange in
                self.record.exchanges.iter().filter(|it| matches!(it.outcome, Outcome::Open))
            {
                let answered = self.drivers[exchange.host]
                    .is_answered(exchange.invoke.id, Instant::now() + POLL)
                    .await?;
                hope |= !answered && Instant::now() < exchange.deadline;
            }
            if !hope {
                break;
            }
        }
        Ok(())
    }

    async fn send_env(&mut self) -> Result<()> {
        let env = self.record.scene.start.env.clone();
        Ok(self.drivers[0].send(&ToDriver::Env { env }).await?)
    }

    /// Looks while the driver still runs, since its exit could take survivors along and hide them.
    async fn find_survivors(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.session.setting.scaled(DYING);
        let mut living = self.living()?;
        while !living.is_empty() && Instant::now() < deadline {
            sleep(POLL).await;
            living.retain(|process| self.record.scene.stage.journal().is_alive(process));
        }
        living.retain(|process| self.record.survivors.iter().all(|known| known.id != process.id));
        self.record.survivors.extend(living);
        Ok(())
    }

    fn living(&self) -> Result<Vec<Process>> {
        let mut processes = self.processes()?;
        let journal = self.record.scene.stage.journal();
        processes
            .retain(|process| process.start.kind != Kind::Escapee && journal.is_alive(process));
        Ok(processes)
    }

    fn processes(&self) -> Result<Vec<Process>> {
        Ok(self.record.scene.stage.journal().processes()?)
    }

    fn open_calls(&self) -> Vec<String> {
        let open = self.record.exchanges.iter().filter(|it| matches!(it.outcome, Outcome::Open));
        open.map(|exchange| exchange.name.clone()).collect()
    }

    fn note(&mut self, what: String) {
        self.record.notes.push((SystemTime::now(), what));
    }
}

fn open<'e>(exchanges: &'e mut [Exchange], name: &str) -> Option<&'e mut Exchange> {
    exchanges.iter_mut().find(|it| it.name == name && matches!(it.outcome, Outcome::Open))
}
