//! [`Pace`]: how many cases to run at once and how far to stretch their timeouts, on this host.
//!
//! Cases assume that a fake starts in a few milliseconds. An emulator needs much longer, and so
//! does macOS, which scans every new executable, one at a time. A run therefore times some starts
//! first, so that a slow host gives a slow run and not a false failure.

use std::{env, num::NonZero, path::Path, thread, time::Duration};

use anyhow::{Context, Result, ensure};
use fake_career::{FakeBinary, Faults, Stage};
use process_boundary::{Bounds, CancellationToken, Environment, Program, time::Instant};

use crate::os;

/// A virus scanner can hold up the first start of a program for many seconds.
const START_LIMIT: Duration = Duration::from_secs(120);
const TIMED_STARTS: usize = 3;
/// A host that starts a fake within this time needs no allowance.
const QUICK_START: Duration = Duration::from_millis(15);
/// How long a case lets its fakes wait for their start, at a time scale of 1.
const START_ALLOWANCE: Duration = Duration::from_millis(100);
/// More jobs would only queue for their starts, and need longer timeouts.
const JOBS_ON_A_SLOW_HOST: usize = 4;
pub(super) const MAX_TIME_SCALE: f64 = 100.0;

/// The most files that a worker has open. The rest of the run needs as many again.
const FILES_PER_JOB: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    pub(crate) jobs: usize,
    pub(crate) time_scale: f64,
    /// How long a fake took to start, if that is why the run is slowed.
    pub(crate) slow_start: Option<Duration>,
}

impl Pace {
    /// Times starts in `folder`. `jobs` is kept if it is given, and `time_scale` is a minimum.
    pub(super) async fn measure(
        folder: &Path,
        jobs: Option<usize>,
        time_scale: f64,
    ) -> Result<Self> {
        let binary = prepare_fake(folder).await?;
        let mut starts = Vec::new();
        for number in 0..TIMED_STARTS {
            starts.push(time_start(&binary, &folder.join(number.to_string())).await?);
        }
        starts.sort();
        Ok(Self::fit(starts[TIMED_STARTS / 2], jobs, default_jobs(), time_scale))
    }

    fn fit(start: Duration, jobs: Option<usize>, default_jobs: usize, time_scale: f64) -> Self {
        if start <= QUICK_START {
            return Self { jobs: jobs.unwrap_or(default_jobs), time_scale, slow_start: None };
        }
        let jobs = jobs.unwrap_or(default_jobs.min(JOBS_ON_A_SLOW_HOST));
        // At worst a start waits for one of every other job.
        let needed = (start.div_duration_f64(START_ALLOWANCE) * jobs as f64).ceil();
        Self { jobs, time_scale: needed.clamp(time_scale, MAX_TIME_SCALE), slow_start: Some(start) }
    }
}

/// Cases spend most of their time waiting for processes and timers, so each core gets several.
fn default_jobs() -> usize {
    let room = (os::most_open_files() / FILES_PER_JOB).saturating_sub(1).clamp(1, 32);
    (thread::available_parallelism().map_or(1, NonZero::get) * 8).min(room as usize)
}

/// Copies the fake into the new `folder`, and runs it once.
///
/// If it cannot run at all, every case would blame the adapter. Windows also scans a program when
/// it first runs, which must not happen inside a case.
pub(super) async fn prepare_fake(folder: &Path) -> Result<FakeBinary> {
    let advice = |action: &str, remedy: &str| {
        format!("cannot {action} {}; set TMPDIR to a folder {remedy}", env::temp_dir().display())
    };
    let binary = std::fs::create_dir(folder)
        .and_then(|()| FakeBinary::of_this_program(&folder.join("fake")))
        .with_context(|| advice("copy the fake into", "with room"))?;
    time_start(&binary, &folder.join("first"))
        .await
        .with_context(|| advice("run the fake in", "that allows programs and hard links"))?;
    Ok(binary)
}

/// How long a newly staged fake takes to start and exit.
async fn time_start(binary: &FakeBinary, folder: &Path) -> Result<Duration> {
    let stage = Stage::at(folder, binary.clone())?;
    let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
    let fake = Program::new(stage.core(Faults::default())?).arg("--version").env(&environment);
    let started = Instant::now();
    fake.spawn()?.run(&[], Bounds::within(START_LIMIT), &CancellationToken::new()).await;
    let took = started.elapsed();
    ensure!(!stage.journal().processes()?.is_empty(), "it wrote no journal");
    Ok(took)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_starts_mean_fewer_jobs_and_longer_timeouts() {
        let fit = |start, jobs, least| {
            let pace = Pace::fit(Duration::from_millis(start), jobs, 16, least);
            (pace.jobs, pace.time_scale)
        };
        assert_eq!(fit(3, None, 1.0), (16, 1.0));
        assert_eq!(fit(160, None, 1.0), (4, 7.0));
        assert_eq!(fit(160, Some(16), 1.0), (16, 26.0));
        assert_eq!(fit(160, None, 20.0), (4, 20.0));
        assert_eq!(fit(60_000, None, 1.0), (4, MAX_TIME_SCALE));
    }
}
