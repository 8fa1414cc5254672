//! The `career-agent` command line, with one module for each subcommand.
//!
//! Each but `serve` and `pi` returns a report, which is printed for people or as JSON.

mod analyze;
mod config;
mod core;
mod find;
mod json_lines;
mod library;
mod live_config;
mod os;
mod output;
mod pi;
mod progress;
mod rank;
mod reader;
mod serve;
mod setup;
mod sources;
mod vacancy;
mod workbench;

use std::{alloc::System, process::ExitCode};

use anyhow::{Context, Result};
use cap::Cap;
use clap::{Parser, Subcommand};

use crate::library::{extract, reader_protocol};
use output::Style;

/// Career Core for agents, and for the people whose resumes they work on
#[derive(Parser)]
#[command(name = "career-agent", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of text, errors included
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Offer career_run to an agent, as an MCP server on stdio
    Serve(serve::Serve),
    /// Work for the Pi package, which starts this itself
    Pi(pi::Pi),
    /// Save or show your resume folders and other settings
    Setup(setup::Setup),
    /// List the resumes, and every file that cannot be used
    Library(library::List),
    /// Show what Core reads in a vacancy
    Vacancy(vacancy::Check),
    /// Score one resume
    Analyze(analyze::Analyze),
    /// Rank resumes against a vacancy
    Match(rank::Rank),
    /// Print a prompt that puts an agent to work on a resume. Sends nothing
    Workbench(workbench::Workbench),
    #[command(name = reader_protocol::READ_PDF, hide = true)]
    ReadPdf,
    #[command(name = reader_protocol::READ_DOCX, hide = true)]
    ReadDocx,
}

/// Runs the program, whose global allocator is `heap`.
pub fn main(heap: &Cap<System>) -> ExitCode {
    process_boundary::prepare_process();
    let Cli { command, json } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            return Style::Text.exit_status(help.print().map_err(output::stdout_write_error));
        }
    };
    match command {
        Command::ReadPdf => return reader::main(heap, extract::pdf::lines),
        Command::ReadDocx => return reader::main(heap, extract::docx::lines),
        _ => {}
    }
    let style = if json { Style::Json } else { Style::Text };
    style.exit_status(until_interrupted(Box::pin(command.run(style))))
}

impl Command {
    async fn run(self, style: Style) -> Result<()> {
        match self {
            Self::Serve(serve) => serve.run().await,
            Self::Pi(pi) => pi.run().await,
            Self::Setup(setup) => style.print(&setup.run()?),
            Self::Library(list) => style.print(&list.run().await?),
            Self::Vacancy(check) => style.print(&check.run().await?),
            Self::Analyze(analyze) => style.print(&analyze.run().await?),
            Self::Match(rank) => style.print(&rank.run().await?),
            Self::Workbench(workbench) => style.print(&workbench.run().await?),
            Self::ReadPdf | Self::ReadDocx => unreachable!("it runs without a runtime"),
        }
    }
}

/// Runs `work` until it is done or a signal comes. Children are in groups of their own and get no
/// signal from the terminal, so they are ended by dropping the work and then the runtime.
fn until_interrupted(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        // Left alone, the pool grows to a hundred threads over a few scans of a large library.
        .max_blocking_threads(8)
        .enable_all()
        .build()
        .context("cannot start")?;
    let result = runtime.block_on(async {
        let interrupt = process_boundary::cancel_on_interrupt()?;
        interrupt.run_until_cancelled(work).await.context("interrupted")?
    });
    // A plain drop would wait for a read of stdin that may never return.
    runtime.shutdown_background();
    result
}
