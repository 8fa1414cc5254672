//! A run for someone watching it: a bar on a terminal, and plain lines elsewhere.
//!
//! The bar is drawn here because indicatif's estimates need the maths library, and loading that
//! would slow each of the thousands of starts that a run makes of this program.

use std::io::{self, IsTerminal, Write};

use super::terminal::{DIM, GOOD, label, print};
use crate::model::{CaseResult, Status};

const BAR_CELLS: usize = 30;

/// Shows cases as they finish.
pub(crate) struct Progress {
    done: usize,
    cases: usize,
    strict: bool,
    has_bar: bool,
}

impl Progress {
    pub(crate) fn start(cases: usize, strict: bool) -> Self {
        Self { done: 0, cases, strict, has_bar: io::stdout().is_terminal() }
    }

    pub(crate) fn show(&mut self, result: &CaseResult) {
        self.done += 1;
        if !self.has_bar || matches!(result.status, Status::Failed | Status::Error) {
            let (style, label) = label(result, self.strict);
            self.erase_bar();
            print(format_args!("{style}{label:>14}{style:#} {}\n", result.id));
        }
        let filled = BAR_CELLS * self.done / self.cases;
        let (behind, ahead) = ("━".repeat(filled), "─".repeat(BAR_CELLS - filled));
        self.draw(&format!("{GOOD}{behind}{GOOD:#}{DIM}{ahead}{DIM:#} {}", self.count(self.done)));
    }

    fn count(&self, done: usize) -> String {
        format!("{done}/{}", self.cases)
    }

    fn erase_bar(&self) {
        self.draw(&" ".repeat(BAR_CELLS + 1 + self.count(self.cases).len()));
    }

    /// Leaves the cursor at the start of `line`, so that what comes next overwrites it.
    fn draw(&self, line: &str) {
        if self.has_bar {
            print(format_args!("{line}\r"));
            let _ = io::stdout().flush();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.erase_bar();
    }
}
