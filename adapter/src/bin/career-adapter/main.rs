//! The adapter on the command line.

mod call;
mod doctor;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use career_adapter::{Career, Release};
use clap::{Parser, Subcommand};

/// Find Career Core, prove it compatible, and call it
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The release of Core to accept: a known version, or a release file
    #[arg(long, global = true, value_name = "VERSION|FILE", value_parser = Release::select)]
    release: Option<Release>,
    /// The folder whose node_modules may hold the launcher
    #[arg(long, global = true, value_name = "DIR")]
    package_root: Option<PathBuf>,
    /// Acquire Core from this npm mirror
    #[arg(long, global = true, value_name = "URL")]
    registry: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Run one operation and print Core's JSON
    Call(call::Call),
    /// Show which route to Core is chosen, and why each earlier one was not
    Doctor,
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        if error.kind() != io::ErrorKind::BrokenPipe {
            let _ = writeln!(io::stderr(), "error: {error}");
        }
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> io::Result<ExitCode> {
    let mut builder = Career::builder();
    if let Some(release) = cli.release {
        builder = builder.release(release);
    }
    if let Some(root) = cli.package_root {
        builder = builder.package_root(root);
    }
    if let Some(url) = cli.registry {
        builder = builder.registry(url);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let status = match cli.command {
        Command::Call(call) => runtime.block_on(call.run(&builder.build())),
        Command::Doctor => runtime.block_on(doctor::run(&builder.build())),
    };
    // An interrupted write to stdout may never finish.
    runtime.shutdown_background();
    status
}
