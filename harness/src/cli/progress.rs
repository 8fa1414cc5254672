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

/// Counts cases as they finish.
pub(super) struct Progress {
    total: usize,
    done: usize,
    failed: usize,
    /// Whether each case gets a line.
    verbose: bool,
    has_bar: bool,
    last_line: Instant,
}

impl Progress {
    pub(super) fn start(total: usize, verbose: bool) -> Self {
        let (has_bar, last_line) = (io::stdout().is_terminal(), Instant::now());
        Self { total, done: 0, failed: 0, verbose, has_bar, last_line }
    }

    pub(super) fn show(&mut self, result: &CaseResult, strict: bool) -> Result<()> {
        self.done += 1;
        self.failed += usize::from(result.fails_the_run(strict));
        if self.verbose {
            let status = DisplayStatus::of(result, strict);
            let (style, label) = (style::of(status.tone()), status.label());
            self.erase_bar()?;
            print(format_args!("{style}{label:>18}{style:#} {}\n", result.id))?;
        }
        if self.has_bar {
            let filled = BAR_CELLS * self.done / self.total;
            let (behind, ahead) = ("━".repeat(filled), "─".repeat(BAR_CELLS - filled));
            // The cursor goes back to the start, so that the next line overwrites this one.
            print(format_args!("{GOOD}{behind}{GOOD:#}{DIM}{ahead}{DIM:#} {}\r", self.counts()))?;
        } else if !self.verbose && self.last_line.elapsed() >= LOG_INTERVAL {
            self.last_line = Instant::now();
            print(format_args!("{}\n", self.counts()))?;
        }
        Ok(())
    }

    fn counts(&self) -> String {
        format!("{}/{} done, {} failed", self.done, self.total, self.failed)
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
