//! The adapter on the command line.

mod call;
mod doctor;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use career_adapter::{Career, ErrorCode, MirrorArgs, Release};
use clap::{Parser, Subcommand};
use process_boundary::stderr;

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
    #[command(flatten)]
    mirror: MirrorArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Run one operation and print Core's JSON
    Call(call::CallArgs),
    /// Show which route to Core is chosen, and why each earlier one was not
    Doctor,
}

fn main() -> ExitCode {
    process_boundary::prepare_process();
    let status = match Cli::try_parse() {
        Ok(cli) => run(cli),
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => help.print().map(|()| ExitCode::SUCCESS),
    };
    status.unwrap_or_else(|error| {
        if error.kind() != io::ErrorKind::BrokenPipe {
            let _ = writeln!(stderr(), "error: the output could not be written: {error}");
        }
        ExitCode::FAILURE
    })
}

/// Fails only if output was lost.
fn run(cli: Cli) -> io::Result<ExitCode> {
    let mut builder = Career::builder().mirror(cli.mirror.registry);
    if let Some(release) = cli.release {
        builder = builder.release(release);
    }
    if let Some(root) = cli.package_root {
        builder = builder.package_root(root);
    }
    let career = builder.build();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    // Until there is a child to end, Ctrl-C keeps its usual meaning. So the input is read first.
    let request = match cli.command {
        Command::Call(call) => Some(call.request(&career)),
        Command::Doctor => None,
    };
    let run = async {
        match (request, process_boundary::cancel_on_interrupt()) {
            (_, Err(_)) => call::print_error(&ErrorCode::ProcessFailure.into()),
            (Some(Err(error)), _) => call::print_error(&error),
            (Some(Ok(request)), Ok(cancel)) => call::run(&career, request.cancel_on(cancel)).await,
            (None, Ok(cancel)) => doctor::run(&career, cancel).await,
        }
    };
    match runtime {
        Ok(runtime) => runtime.block_on(run),
        Err(_) => call::print_error(&ErrorCode::ProcessFailure.into()),
    }
}
