//! Coverage by requirement, for a terminal.

use std::fmt;

use anstyle::Style;

use super::style::{BAD, DIM, GOOD, WARNING};
use crate::{
    model::{Coverage, Standing},
    text::count,
};

const WORST_FIRST: [Standing; 4] =
    [Standing::Broken, Standing::NotHardened, Standing::Untested, Standing::PartlyTested];

/// One line: how many requirements hold, and which do not.
pub(super) fn standings(requirements: &[Coverage]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let with = |standing| requirements.iter().filter(move |it| it.standing == standing);
        write!(
            f,
            "{}: {} held",
            count(requirements.len(), "requirement"),
            with(Standing::Holds).count()
        )?;
        for standing in WORST_FIRST {
            let ids: Vec<_> = with(standing).map(|requirement| requirement.id.as_str()).collect();
            if !ids.is_empty() {
                let style = style(standing);
                write!(f, "; {style}{}{style:#}: {}", standing.name(), ids.join(" "))?;
            }
        }
        writeln!(f)
    })
}

/// Each requirement, with the cases that cover it and those that break it.
pub(crate) fn table(requirements: &[Coverage]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        for Coverage { id, level, text, standing, cases, left_out, broken_by } in requirements {
            let style = style(*standing);
            writeln!(f, "\n{id} ({level}) {style}{}{style:#}: {text}", standing.name())?;
            for case in broken_by {
                writeln!(f, "  {style}broken by{style:#}  {case}")?;
            }
            for case in cases.iter().filter(|case| broken_by.binary_search(case).is_err()) {
                writeln!(f, "  {DIM}     case{DIM:#}  {case}")?;
            }
            if *left_out > 0 {
                writeln!(f, "  {DIM} left out{DIM:#}  {}", count(*left_out, "case"))?;
            }
        }
        Ok(())
    })
}

fn style(standing: Standing) -> Style {
    match standing {
        Standing::Holds => GOOD,
        Standing::Broken => BAD,
        Standing::PartlyTested | Standing::Untested | Standing::NotHardened => WARNING,
    }
}
