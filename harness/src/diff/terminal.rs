//! A diff for someone reading it.

use std::fmt;

use anstyle::Style;

use super::{
    Diff,
    change::{Change, Kind},
    gap::Gap,
    report::Side,
    snapshot::Source,
};
use crate::{
    render::style::{BAD, BOLD, DIM, GOOD, WARNING},
    text::{count, excerpt, printable},
};

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Comparing {} with {}", self.old, self.new)?;
        let mut tally = Vec::new();
        for changes in self.changes.chunk_by(|one, other| one.kind == other.kind) {
            let kind = changes[0].kind;
            writeln!(f, "\n{style}{kind}{style:#}", style = style(kind))?;
            changes.iter().try_for_each(|change| write!(f, "{change}"))?;
            tally.push(format!("{} {kind}", changes.len()));
        }
        if !self.not_compared.is_empty() {
            writeln!(f, "\n{WARNING}not compared{WARNING:#}")?;
        }
        for Gap { what, why } in &self.not_compared {
            writeln!(f, "  {what}: {}", printable(why))?;
        }

        let (style, word) = if self.changed { (BAD, "CHANGED") } else { (GOOD, "SAME") };
        let tally = if tally.is_empty() { "no change".to_owned() } else { tally.join(", ") };
        let compared = count(self.answers.compared, "answer");
        write!(f, "\n{style}{word}{style:#}: {tally}; {compared} compared")?;
        if !self.not_compared.is_empty() {
            let gaps = Vec::from_iter(self.not_compared.iter().map(|gap| gap.what.as_str()));
            write!(f, "; {WARNING}not compared{WARNING:#}: {}", gaps.join("; "))?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = match self.source {
            Source::BuiltIn => "built in",
            Source::File => "release file",
            Source::Binary => "live binary",
            Source::Launcher => "live package",
        };
        write!(f, "{BOLD}{}{BOLD:#} ({source})", self.version)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = excerpt(format!("{} {}", self.subject, self.path).trim_end());
        let (area, detail) = (self.area, printable(&self.detail));
        write!(f, "  {DIM}{area:<11}{DIM:#}  {BOLD}{place}{BOLD:#}: {detail}")?;
        match &self.cases[..] {
            [] => writeln!(f),
            [case] => writeln!(f, " {DIM}(in {}){DIM:#}", printable(case)),
            [case, more @ ..] => {
                writeln!(f, " {DIM}(in {} and {} more){DIM:#}", printable(case), more.len())
            }
        }
    }
}

fn style(kind: Kind) -> Style {
    match kind {
        Kind::Breaking => BAD,
        Kind::Behavioural => WARNING,
        Kind::Additive => GOOD,
        Kind::Cosmetic => BOLD,
    }
}
