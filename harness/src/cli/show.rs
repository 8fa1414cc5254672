use std::{fmt::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;
use career_cases::{Body, Case};

use super::stdout::print;
use crate::{check::adapter, run::Selection, text::printable};

#[derive(clap::Args)]
pub(super) struct Show {
    /// The whole id of a case
    case: String,
    /// Add your own case files
    #[arg(long, value_name = "DIR")]
    cases: Vec<PathBuf>,
}

impl Show {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let suite = Selection::load(&self.cases)?;
        print(show(Selection::find(&suite, &self.case)?)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn show(case: &Case) -> Result<String> {
    let mut text = format!("{} ({})\n  {}\n", case.id, case.level, printable(&case.why));
    let mut section = |title: &str, lines: Vec<String>| {
        writeln!(text, "\n{title}:")?;
        lines.iter().try_for_each(|line| writeln!(text, "  {}", printable(line)))
    };
    let requirements = case.covers.iter().map(|id| id.get());
    let requirements = requirements.map(|it| format!("{} ({}): {}", it.id, it.level, it.text));
    section("Requirements", requirements.collect())?;
    if let Body::Adapter(body) = &case.body {
        let answers = body.expect.error.describe(body.expect.accepts_result());
        let mut sentences = adapter::describe(body);
        sentences.push(format!("The call must give {answers}."));
        section("What happens", sentences)?;
    }
    let definition = toml::Table::try_from(case)?;
    let is_said = |key: &str| ["id", "covers", "level", "why"].contains(&key);
    let keys = definition.iter().filter(|(key, _)| !is_said(key));
    section("Definition", keys.map(|(key, value)| format!("{key} = {value}")).collect())?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use career_cases::Suite;

    use super::*;

    #[test]
    fn every_case_is_shown_with_its_requirements() {
        for case in Suite::built_in().unwrap().cases() {
            let text = show(case).unwrap_or_else(|error| panic!("{}: {error}", case.id));
            assert!(case.covers.iter().all(|id| text.contains(&format!("{id} ("))), "{text}");
        }
    }
}
