//! The command line. Each subcommand has a file, and holds no logic of its own.

mod capture;
mod corpus;
mod diff;
mod export;
mod files;
mod list;
mod live_core;
mod matrix;
mod measure;
mod outputs;
mod progress;
mod run;
mod show;
mod stage;
mod stdout;

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::Result;
use career_matrix::Target;
use clap::{
    Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use process_boundary::{CancellationToken, SpawnError};

use crate::{model::Verdict, subject::driver, text::printable};

/// The harness could not do its job. A failing verdict is 1.
const NO_VERDICT: u8 = 2;

/// How long a command has to clean up after a signal. Its children are killed first, so only
/// something like an output that nobody reads can hold it longer.
const CLEANUP_TIME: Duration = Duration::from_secs(5);

/// Certify an adapter for Career Core, or a Core release
#[derive(Parser)]
#[command(
    name = "career-conformance",
    version,
    after_help = "Exit status: 0 pass, 1 fail, 2 the harness could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the cases and give a verdict
    Run(Box<run::Run>),
    /// List the cases
    List(list::List),
    /// Say what one case does, and why
    Show(show::Show),
    /// Write one case's stage to disk, and say how to run it by hand
    Stage(Box<stage::Stage>),
    /// Write the cases as JSON, with the schemas of every format and the release files
    Export(export::Export),
    /// Plan a CI matrix, or gate on its reports
    #[command(subcommand)]
    Matrix(matrix::Matrix),
    /// List what changed between two Cores
    Diff(Box<diff::Diff>),
    /// Write the release file and baseline of a Core
    Capture(capture::Capture),
    /// Print the resumes, vacancies and proposals that are built in
    Corpus(corpus::Corpus),
    #[command(hide = true)]
    Measure(measure::Measure),
    /// Serve the Rust adapter over the driver protocol, on stdin and stdout
    Driver,
}

/// Runs the `career-conformance` command.
pub fn main() -> ExitCode {
    process_boundary::prepare_process();
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(mistake) if mistake.use_stderr() => {
            outputs::remove_earlier_reports(&Vec::from_iter(std::env::args_os().skip(1)));
            mistake.exit()
        }
        Err(help) => {
            return exit_code(stdout::print(help.render().ansi()).map(|()| ExitCode::SUCCESS));
        }
    };
    exit_code(match command {
        Command::Run(run) => run.execute(),
        Command::List(list) => list.execute(),
        Command::Show(show) => show.execute(),
        Command::Stage(stage) => stage.execute(),
        Command::Export(export) => export.execute(),
        Command::Matrix(matrix) => matrix.execute(),
        Command::Diff(diff) => diff.execute(),
        Command::Capture(capture) => capture.execute(),
        Command::Corpus(corpus) => corpus.execute(),
        Command::Measure(measure) => measure.execute(),
        Command::Driver => serve_driver(),
    })
}

fn exit_code(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        let text = match resource_shortage(&error) {
            Some(cause) => format!("{cause}; raise the system's limit, or run fewer cases at once"),
            None => format!("{error:#}"),
        };
        let _ = writeln!(process_boundary::stderr(), "error: {}", printable(&text));
        ExitCode::from(NO_VERDICT)
    })
}

/// When the system runs short, whatever we were doing at the time is not to blame.
fn resource_shortage(error: &anyhow::Error) -> Option<&io::Error> {
    error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(SpawnError::Exhausted(cause)) => Some(cause),
        _ => cause.downcast_ref().filter(|cause| process_boundary::is_exhaustion(cause)),
    })
}

impl From<Verdict> for ExitCode {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::SUCCESS,
            Verdict::Fail => Self::FAILURE,
        }
    }
}

fn serve_driver() -> Result<ExitCode> {
    crate::run::runtime()?.block_on(driver::built_in::serve()).map(|()| ExitCode::SUCCESS)
}

/// Parses a target's key, and lists them all in `--help` and after a typo.
fn target_parser() -> impl TypedValueParser<Value = &'static Target> {
    PossibleValuesParser::new(Target::all().iter().map(|target| target.key.as_str()))
        .try_map(|key| Target::named(&key).ok_or("it is not a target"))
}

/// A token that fires on Ctrl-C and its like, watched by a thread of its own.
fn cancel_on_interrupt() -> Result<CancellationToken> {
    let (sender, token) = mpsc::channel();
    let runtime = crate::run::runtime()?;
    thread::Builder::new().spawn(move || {
        runtime.block_on(async {
            let token = process_boundary::cancel_on_interrupt();
            // The command gets a child, which it may also cancel for reasons of its own.
            let signalled = token.as_ref().ok().cloned();
            let _ = sender.send(token.map(|token| token.child_token()));
            signalled.unwrap_or_default().cancelled().await;
            process_boundary::time::sleep(CLEANUP_TIME).await;
            std::process::exit(NO_VERDICT.into());
        });
    })?;
    Ok(token.recv()??)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A flattened struct's doc comment can take its place.
    #[test]
    fn a_subcommands_help_opens_with_its_own_summary() {
        let help = Cli::try_parse_from(["career-conformance", "run", "--help"]).err().unwrap();
        assert!(help.to_string().starts_with("Run the cases"), "{help}");
    }
}
