//! An [`Instant`], timers and timeouts that leave out the time for which this process was
//! suspended, as by Ctrl-Z, `SIGSTOP` or a frozen container. They replace Tokio's, name for name.
//!
//! A suspended process reads no pipes, so a deadline that ran on would blame the child for the
//! wait. No signal announces every suspension, and a library may not catch signals anyway. So while
//! the clock is in use a thread wakes every 50 ms, and a gap of more than 250 ms is left out.

use std::{
    future,
    ops::{Add, Sub},
    pin::pin,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{self, Duration},
};

const TICK: Duration = Duration::from_millis(50);
const SHORTEST_SUSPENSION: Duration = Duration::from_millis(250);
/// A pending timer reads the clock this often, which keeps the thread running.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
/// The thread ends after this many ticks in which nobody read the clock.
const IDLE_TICKS: u32 = 40;

/// A moment on the clock that stands still while this process is suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(tokio::time::Instant);

impl Instant {
    /// The present moment.
    pub fn now() -> Self {
        // Read in this order, a suspension between the two makes the moment early, never late.
        let now = tokio::time::Instant::now();
        Self(now - suspended())
    }

    /// The time since this moment.
    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }

    /// The moment `duration` later, unless the clock cannot count that far.
    pub fn checked_add(&self, duration: Duration) -> Option<Self> {
        self.0.checked_add(duration).map(Self)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration)
    }
}

/// The difference is zero if the right side is the later moment.
impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0 - earlier.0
    }
}

/// The error of a [`timeout`] whose time ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the time ran out")]
pub struct Elapsed;

/// Waits until `deadline`.
pub async fn sleep_until(deadline: Instant) {
    while let left = deadline - Instant::now()
        && !left.is_zero()
    {
        tokio::time::sleep(left.min(LONGEST_SLEEP)).await;
    }
}

/// Waits for `duration`, counted from this call. [`Duration::MAX`] never passes.
pub fn sleep(duration: Duration) -> impl Future<Output = ()> + Send + use<> {
    sleep_until_or_forever(Instant::now().checked_add(duration))
}

pub(crate) async fn sleep_until_or_forever(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => sleep_until(deadline).await,
        None => future::pending().await,
    }
}

/// Runs `work` for at most `duration`. Work that is ready is never reported as late.
pub fn timeout<F: IntoFuture>(
    duration: Duration,
    work: F,
) -> impl Future<Output = Result<F::Output, Elapsed>> {
    race(sleep(duration), work.into_future())
}

/// Runs `work` until `deadline` at the latest.
pub fn timeout_at<F: IntoFuture>(
    deadline: Instant,
    work: F,
) -> impl Future<Output = Result<F::Output, Elapsed>> {
    race(sleep_until(deadline), work.into_future())
}

async fn race<T>(timer: impl Future, work: impl Future<Output = T>) -> Result<T, Elapsed> {
    // Work that is always busy uses up the task's budget, which must not stop the timer.
    let timer = pin!(tokio::task::coop::unconstrained(timer));
    tokio::select! {
        biased;
        output = work => Ok(output),
        _ = timer => Err(Elapsed),
    }
}

/// The total time for which this process was suspended while the clock was in use.
///
/// Children run on meanwhile. A caller that judges their timing compares two readings, and repeats
/// the measurement if they differ.
pub fn suspended() -> Duration {
    let mut gaps = lock_gaps();
    let now = time::Instant::now();
    gaps.idle_ticks = 0;
    if gaps.last_seen.is_some() {
        gaps.observe(now);
    } else if thread::Builder::new().name("suspension-watch".into()).spawn(watch).is_ok() {
        gaps.last_seen = Some(now);
    }
    gaps.total
}

/// The gaps between the moments at which this process was seen to run.
struct Gaps {
    /// `None` while no thread is watching, when a gap would mean nothing.
    last_seen: Option<time::Instant>,
    total: Duration,
    idle_ticks: u32,
}

impl Gaps {
    const NONE: Self = Self { last_seen: None, total: Duration::ZERO, idle_ticks: 0 };

    fn observe(&mut self, now: time::Instant) {
        let gap = self.last_seen.replace(now).map_or(Duration::ZERO, |last| now - last);
        if gap > SHORTEST_SUSPENSION {
            self.total += gap;
        }
    }
}

fn lock_gaps() -> MutexGuard<'static, Gaps> {
    static GAPS: Mutex<Gaps> = Mutex::new(Gaps::NONE);
    GAPS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch() {
    loop {
        thread::sleep(TICK);
        let mut gaps = lock_gaps();
        gaps.observe(time::Instant::now());
        gaps.idle_ticks += 1;
        if gaps.idle_ticks > IDLE_TICKS {
            gaps.last_seen = None;
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gap_is_a_suspension_and_it_counts_once() {
        let (mut gaps, start) = (Gaps::NONE, time::Instant::now());
        for millis in [0, 50, 300, 12_300, 12_300, 12_350] {
            gaps.observe(start + Duration::from_millis(millis));
        }
        assert_eq!(gaps.total, Duration::from_secs(12));
    }

    #[tokio::test(start_paused = true)]
    async fn a_timeout_passes_only_for_work_that_is_not_ready() {
        assert_eq!(timeout(Duration::ZERO, async { 1 }).await, Ok(1));
        assert_eq!(timeout(Duration::from_secs(90), sleep(Duration::MAX)).await, Err(Elapsed));
    }
}
