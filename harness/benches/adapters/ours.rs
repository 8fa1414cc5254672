//! The Rust adapter, called as a host calls it.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use career_adapter::{Career, Error, Operation, Release, Request};
use tokio::{
    runtime::{Builder, Runtime},
    task::JoinSet,
};

use crate::{
    AT_ONCE, CALLS_EACH, Caller,
    fixture::{self, Fixture},
};

const ROLE: &str = "one-adapter-call";

/// Stands for the time in which a host waits for its user.
const IDLE: Duration = Duration::from_millis(300);

pub(crate) struct Ours {
    fixture: Fixture,
    career: Career,
    runtime: Runtime,
    starts_ahead: bool,
}

pub(crate) fn run_if_one_call() -> Result<()> {
    Fixture::run_if(ROLE, |fixture, operation| Ours::new(&fixture, false)?.call(operation))
}

impl Ours {
    pub(crate) fn new(fixture: &Fixture, starts_ahead: bool) -> Result<Self> {
        let mut builder = Career::builder().release(Release::select(&fixture.release)?);
        if let Some((node, _)) = &fixture.launcher {
            builder = builder.node(node).package_root(&fixture.folder);
        }
        let career = builder.environment(fixture.variables().into_iter().collect()).build();
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { fixture: fixture.clone(), career, runtime, starts_ahead })
    }
}

impl Caller for Ours {
    fn call(&mut self, operation: &Operation) -> Result<Duration> {
        self.runtime.block_on(async {
            let mut standby = None;
            if self.starts_ahead {
                standby = Some(self.career.start_ahead(operation.clone()).await?);
                thread::sleep(IDLE);
            }
            let started = Instant::now();
            let _output = match standby {
                Some(standby) => standby.call(request(operation)?).await?,
                None => self.career.call(request(operation)?).await?,
            };
            Ok(started.elapsed())
        })
    }

    fn calls_at_once(&mut self) -> Result<Duration> {
        Builder::new_multi_thread().enable_all().build()?.block_on(async {
            let started = Instant::now();
            let caller = |career: Career| async move {
                for _ in 0..CALLS_EACH {
                    career.call(request(&fixture::SMALL)?).await?;
                }
                Ok::<_, Error>(())
            };
            let callers: JoinSet<_> = (0..AT_ONCE).map(|_| caller(self.career.clone())).collect();
            callers.join_all().await.into_iter().collect::<Result<(), _>>()?;
            Ok(started.elapsed())
        })
    }

    fn first_call(&mut self, operation: &Operation) -> Result<(Duration, Option<u64>)> {
        self.fixture.one_call(ROLE, operation)
    }
}

fn request(operation: &Operation) -> Result<Request, Error> {
    Request::document(operation.clone(), fixture::document(operation))
}
