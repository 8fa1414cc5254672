use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail, ensure};
use career_cases::Body;

use super::stdout::print;
use crate::{
    check::adapter::Directions,
    run::{Options, RunContext, Selection},
};

#[derive(clap::Args)]
#[command(mut_args = hide_unless_it_shapes_a_stage)]
pub(super) struct Stage {
    /// The whole id of an adapter case
    case: String,
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Stage {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let Self { case, folder, options } = self;
        let suite = Selection::load(&options.cases)?;
        let case = Selection::find(&suite, &case)?;
        let body = match &case.body {
            Body::Adapter(body) => body,
            Body::Sequences(_) => {
                bail!("{} generates cases; run it, and stage the one that it writes", case.id)
            }
            _ => bail!("{} tests Core itself, and only an adapter case has a stage", case.id),
        };
        ensure!(case.applies_here(), "{} is for another operating system", case.id);
        let is_vacant = fs::read_dir(&folder).map_or(true, |mut files| files.next().is_none());
        ensure!(is_vacant, "{} is not empty; remove it, or name a new folder", folder.display());

        let context = RunContext::open(options, &suite, super::cancel_on_interrupt()?)?;
        let staged = crate::run::runtime()?.block_on(Directions::stage(
            case,
            body,
            &context.config,
            &folder,
        ));
        print(staged.with_context(|| format!("cannot stage in {}", folder.display()))?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// All of `run`'s options are taken, so that the command which repeats a case can be pasted.
fn hide_unless_it_shapes_a_stage(argument: clap::Arg) -> clap::Arg {
    let only_judges = ["strict", "known_failures", "seed", "inputs", "jobs", "no_reuse"]
        .contains(&argument.get_id().as_str());
    argument.hide(only_judges)
}
