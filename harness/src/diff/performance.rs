//! A [`Measurement`] compares the time and the peak memory of two live Cores on one input.
//!
//! Each call is made by a small process of its own, which is this program's `measure` command. A
//! system counts the memory of the process that started a child toward the child's peak, and the
//! harness is far larger than Core.

use std::{
    env,
    ffi::OsString,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result};
use career_cases::{core::CoreCall, corpus::Corpus};
use serde::{Deserialize, Serialize};

use super::change::{Area, ChangeKind, ChangeLog, CoreChange};
use crate::{
    os,
    subject::core::{Core, CoreCommand, RunMode},
};

/// A new Core that takes this many times the time or the memory is flagged.
const FLAGGED_RATIO: u64 = 2;
/// Every input gets this many calls of each Core.
const LEAST_ROUNDS: usize = 2;
/// An input that looks slower gets calls until it no longer does, or has had this many.
const MOST_ROUNDS: usize = 16;

/// What one call used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(super) microseconds: u64,
    /// Windows gives none.
    pub(super) peak_bytes: Option<u64>,
}

/// The least that each Core used on one input, since a busy machine only ever adds to a time.
#[derive(Debug, Serialize)]
pub(super) struct Measurement {
    pub operation: String,
    /// `small` or `largest`.
    pub input: &'static str,
    pub old: Usage,
    pub new: Usage,
    pub is_slower: bool,
    pub is_larger: bool,
}

impl Usage {
    /// Runs `program` to its end. This process must have started no other child.
    pub(crate) fn of(program: &OsString, arguments: &[OsString]) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let peak_bytes = os::run_for_peak_memory(&mut command)?;
        Ok(Self { microseconds: started.elapsed().as_micros() as u64, peak_bytes })
    }

    pub(super) fn time(self) -> String {
        format!("{:.1} ms", self.microseconds as f64 / 1e3)
    }

    pub(super) fn memory(self) -> String {
        let mebibytes = |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20));
        self.peak_bytes.map_or("unknown".to_owned(), mebibytes)
    }
}

/// Measures each operation that both have, on its sample and on the largest documents.
pub(super) async fn compare(old: &Core, new: &Core) -> Result<Vec<Measurement>> {
    let mut measurements = Vec::new();
    let operations = old.release.operations.iter().map(|descriptor| &descriptor.operation_id);
    for operation in operations.filter(|it| new.release.descriptor(it).is_some()) {
        let Some(largest) = Corpus::built_in().largest(operation) else { continue };
        for (input, call) in
            [("small", CoreCall::of(operation.clone())), ("largest", largest.call())]
        {
            let (mut of_old, mut of_new) = (Vec::new(), Vec::new());
            let measurement = loop {
                let failed = || format!("cannot time {operation} on the {input} input");
                of_old.push(measure(old, &call).await.with_context(failed)?);
                of_new.push(measure(new, &call).await.with_context(failed)?);
                let so_far = Measurement::of(operation.to_string(), input, &of_old, &of_new);
                let is_suspect = so_far.is_slower || so_far.is_larger;
                if of_old.len() >= if is_suspect { MOST_ROUNDS } else { LEAST_ROUNDS } {
                    break so_far;
                }
            };
            measurements.push(measurement);
        }
    }
    Ok(measurements)
}

async fn measure(core: &Core, call: &CoreCall) -> Result<Usage> {
    let CoreCommand { program, arguments } = core.command.clone();
    let arguments = ["measure".into(), "--".into(), program.into()].into_iter().chain(arguments);
    let command = CoreCommand { program: env::current_exe()?, arguments: arguments.collect() };
    // From a file, Core does not wait for the harness to write.
    let output = core.with_command(command).run(call, RunMode::FromFile).await?;
    serde_json::from_slice(&output.stdout).context("it did not end in time")
}

impl Measurement {
    /// Takes the least time and memory of each side. `old` and `new` must each hold a call.
    fn of(operation: String, input: &'static str, old: &[Usage], new: &[Usage]) -> Self {
        let least = |calls: &[Usage]| Usage {
            microseconds: calls.iter().map(|it| it.microseconds).min().unwrap_or_default(),
            peak_bytes: calls.iter().filter_map(|it| it.peak_bytes).min(),
        };
        let (was, is) = (least(old), least(new));
        // One lucky call of the old Core must not make the new one look slow.
        let beaten = old.iter().filter(|call| call.microseconds < is.microseconds).count();
        Self {
            operation,
            input,
            old: was,
            new: is,
            is_slower: is.microseconds >= FLAGGED_RATIO * was.microseconds
                && 2 * beaten >= old.len(),
            is_larger: was
                .peak_bytes
                .zip(is.peak_bytes)
                .is_some_and(|(was, is)| is >= FLAGGED_RATIO * was),
        }
    }

    pub(super) fn flag(&self, changes: &mut Vec<CoreChange>) {
        let Self { input, old, new, .. } = self;
        let mut log = ChangeLog::new(changes, Area::Performance, &self.operation);
        for (is_flagged, what, old, new) in [
            (self.is_slower, "slow", old.time(), new.time()),
            (self.is_larger, "large in memory", old.memory(), new.memory()),
        ] {
            if is_flagged {
                let detail =
                    format_args!("at least twice as {what} on the {input} input: {old} -> {new}");
                log.add(ChangeKind::Behavioural, "", detail);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_slower(old: &[u64], new: &[u64]) -> bool {
        let [old, new] = [old, new].map(|times| {
            Vec::from_iter(
                times.iter().map(|&microseconds| Usage { microseconds, peak_bytes: None }),
            )
        });
        Measurement::of(String::new(), "small", &old, &new).is_slower
    }

    #[test]
    fn twice_the_best_time_is_flagged_unless_that_time_was_luck() {
        assert!(is_slower(&[10, 11, 90], &[20, 21, 22]));
        assert!(!is_slower(&[10, 11, 12], &[19, 90, 90]));
        assert!(!is_slower(&[10, 50, 60], &[40, 55, 70]));
    }
}
