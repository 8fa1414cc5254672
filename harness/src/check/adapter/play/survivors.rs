//! Finding the fakes that outlive a call. This is done while the driver still runs, since its exit
//! could take them along and hide them.

use std::time::Duration;

use anyhow::Result;
use fake_career::journal::{Kind, POLL, Process};
use tokio::time::{Instant, sleep};

use crate::check::adapter::{Setting, record::Record};

/// How long a process that has been killed may take to go.
const DYING: Duration = Duration::from_secs(2);

impl Record {
    /// The adapter's own children must be gone the moment that it answers.
    pub(super) fn find_surviving_children(&mut self) -> Result<()> {
        self.survivors = self.living()?;
        self.survivors.retain(|process| process.start.kind != Kind::Descendant);
        Ok(())
    }

    /// Any others get a moment to die.
    pub(super) async fn find_survivors(&mut self, setting: &Setting) -> Result<()> {
        let deadline = Instant::now() + setting.scaled(DYING);
        let mut living = self.living()?;
        while !living.is_empty() && Instant::now() < deadline {
            sleep(POLL).await;
            living.retain(|process| self.scene.stage.journal().is_alive(process));
        }
        living.retain(|process| self.survivors.iter().all(|known| known.id != process.id));
        self.survivors.extend(living);
        Ok(())
    }

    fn living(&self) -> Result<Vec<Process>> {
        let mut living = self.scene.stage.journal().survivors()?;
        living.retain(|process| process.start.kind != Kind::Escapee);
        Ok(living)
    }
}
