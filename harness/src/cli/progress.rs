//! [`Progress`]: a bar on a terminal, and a line every few seconds in a log.
//!
//! The bar is drawn here because indicatif's estimates need the maths library, and loading that
//! would slow each of the thousands of starts that a run makes of this program.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::stdout::print;
use crate::{
    model::{CaseResult, DisplayStatus},
    render::style::{self, DIM, GOOD},
};

const BAR_CELLS: usize = 30;
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// A comparison takes only a few of the intervals above.
const REQUESTS_LOG_INTERVAL: Duration = Duration::from_secs(3);

/// Counts cases, or requests, as they finish.
pub(super) struct Progress {
    total: usize,
    done: usize,
    noted: usize,
    /// What is said of those that are noted, such as `failed`.
    note: &'static str,
    log_interval: Duration,
    /// Whether each case gets a line.
    verbose: bool,
    has_bar: bool,
    last_line: Instant,
}

impl Progress {
    pub(super) fn start(total: usize, verbose: bool) -> Self {
        let (has_bar, last_line) = (io::stdout().is_terminal(), Instant::now());
        Self {
            total,
            done: 0,
            noted: 0,
            note: "failed",
            log_interval: LOG_INTERVAL,
            verbose,
            has_bar,
            last_line,
        }
    }

    pub(super) fn of_requests(total: usize, note: &'static str) -> Self {
        let mut progress = Self::start(total, false);
        (progress.note, progress.log_interval) = (note, REQUESTS_LOG_INTERVAL);
        progress
    }

    pub(super) fn show(&mut self, result: &CaseResult, strict: bool) -> Result<()> {
        if self.verbose {
            let status = DisplayStatus::of(result, strict);
            let (style, label) = (style::of(status.tone()), status.label());
            self.erase_bar()?;
            print(format_args!("{style}{label:>18}{style:#} {}\n", result.id))?;
        }
        self.advance(result.fails_the_run(strict))
    }

    pub(super) fn advance(&mut self, is_noted: bool) -> Result<()> {
        self.done += 1;
        self.noted += usize::from(is_noted);
        if self.has_bar {
            let filled = BAR_CELLS * self.done / self.total;
            let (behind, ahead) = ("━".repeat(filled), "─".repeat(BAR_CELLS - filled));
            // The cursor goes back to the start, so that the next line overwrites this one.
            print(format_args!("{GOOD}{behind}{GOOD:#}{DIM}{ahead}{DIM:#} {}\r", self.counts()))?;
        } else if !self.verbose && self.last_line.elapsed() >= self.log_interval {
            self.last_line = Instant::now();
            print(format_args!("{}\n", self.counts()))?;
        }
        Ok(())
    }

    fn counts(&self) -> String {
        format!("{}/{} done, {} {}", self.done, self.total, self.noted, self.note)
    }

    fn erase_bar(&self) -> Result<()> {
        if !self.has_bar {
            return Ok(());
        }
        print(format_args!("{}\r", " ".repeat(BAR_CELLS + 1 + self.counts().len())))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        // If stdout has failed, whatever is printed next reports it.
        let _ = self.erase_bar();
    }
}
