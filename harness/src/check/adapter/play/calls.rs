//! The steps that talk to a driver.

use std::time::Duration;

use anyhow::Result;
use career_cases::adapter::{Call, Codes, SideCall};
use fake_career::journal::{POLL, Process};
use tokio::time::Instant;

use super::{CutShort, Player};
use crate::{
    check::adapter::record::{Exchange, Outcome},
    protocol::ToDriver,
};

/// How long a call with no timeout, or a step, may take before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(25);
/// How long past its timeout or cancellation a call may return. It is never scaled, so that it
/// stays below the default timeout that a faulty adapter would fall back on.
const OVERTIME: Duration = Duration::from_secs(8);

impl<'a> Player<'a> {
    pub(super) async fn connect(&mut self, host: usize) -> Result<()> {
        while self.drivers.len() <= host {
            let start = self.record.scene.start.clone();
            self.drivers.push_mut(self.session.spawn_driver()?).greet(start).await?;
        }
        Ok(())
    }

    pub(super) async fn begin_side_call(&mut self, call: &SideCall) -> Result<()> {
        self.begin(&call.name, &call.call(), call.error.clone(), call.second_host.into()).await
    }

    pub(super) async fn begin(
        &mut self,
        name: &str,
        call: &Call,
        error: Codes,
        host: usize,
    ) -> Result<()> {
        self.connect(host).await?;
        let invoke = self.record.scene.invoke(self.record.exchanges.len() as u64 + 1, call)?;
        self.record.note(format!("sends the {name} call: {}", call.operation));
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

    pub(super) async fn cancel(&mut self, name: &str) -> Result<()> {
        self.record.note(format!("cancels the {name} call"));
        let Some(exchange) = open(&mut self.record.exchanges, name) else { return Ok(()) };
        exchange.since = Instant::now();
        exchange.deadline = exchange.since + OVERTIME;
        Ok(self.drivers[exchange.host].send(&ToDriver::Cancel { id: exchange.invoke.id }).await?)
    }

    pub(super) async fn finish(&mut self, name: &str) -> Result<()> {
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
        self.record.note(format!("has {gave} for the {name} call"));
        Ok(())
    }

    /// Also goes on once every call is answered or overdue. The fault is then judged as not reached.
    pub(super) async fn await_waiting(&mut self, fake: &'a str) -> Result<()> {
        let wanted = *self.awaited.entry(fake).and_modify(|count| *count += 1).or_insert(1);
        let is_waiting =
            |it: &&Process| it.start.name == fake && !it.is_descendant() && it.has_waited();
        while self.record.journalled()?.iter().filter(is_waiting).count() < wanted {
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

    pub(super) async fn send_env(&mut self) -> Result<()> {
        let env = self.record.scene.start.env.clone();
        Ok(self.drivers[0].send(&ToDriver::Env { env }).await?)
    }

    pub(super) fn open_calls(&self) -> Vec<String> {
        let open = self.record.exchanges.iter().filter(|it| matches!(it.outcome, Outcome::Open));
        open.map(|exchange| exchange.name.clone()).collect()
    }
}

fn open<'e>(exchanges: &'e mut [Exchange], name: &str) -> Option<&'e mut Exchange> {
    exchanges.iter_mut().find(|it| it.name == name && matches!(it.outcome, Outcome::Open))
}
