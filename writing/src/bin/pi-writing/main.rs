//! The `pi-writing` command: `args` parses the command line into a request, and `output` prints the one line of
//! JSON that answers it.

mod args;
mod output;

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use pi_writing::{Action, Code, Error, Fingerprint, Runner, Source};
use process_boundary::cancel_on_interrupt;

use crate::{args::Request, output::Output};

fn main() -> ExitCode {
    process_boundary::prepare_process();
    let status = Request::of_this_process().and_then(|request| match request {
        Request::List => Ok(Output::List { actions: Action::ALL }.print()),
        Request::Prepare(runner, action) => Ok(Output::Preview(runner.prepare(action)?).print()),
        Request::Run(runner, action, expected) => run(&runner, action, expected),
    });
    status.unwrap_or_else(|error| Output::Failure { error }.print())
}

fn run(runner: &Runner, action: Action, expected: Fingerprint) -> Result<ExitCode, Error> {
    let exhausted = |_| Code::Process.because("The system is out of descriptors or memory.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(exhausted)?;
    let status = runtime.block_on(async {
        let cancel = cancel_on_interrupt().map_err(exhausted)?;
        let confirmed = runner.confirm(action, expected)?;
        Code::Input.unless(!io::stdin().is_terminal(), "Pipe the text in: stdin is a terminal.")?;
        let source = Source::read_stdin(&cancel).await?;
        let answer = confirmed.send(&source, &cancel).await?;
        Ok(Output::Answer(answer).print())
    });
    // A blocked read cannot be interrupted, and an ordinary shutdown would wait for it.
    runtime.shutdown_background();
    status
}
