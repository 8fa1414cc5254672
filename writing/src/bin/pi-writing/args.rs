use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process,
    time::Duration,
};

use clap::{CommandFactory, Parser, error::ErrorKind};
use pi_writing::{Action, Choice, Code, Environment, Error, Fingerprint, Runner};

use crate::output::was_written;

/// What the command line asks for.
pub(crate) enum Request {
    List,
    Prepare(Runner, Action),
    Run(Runner, Action, Fingerprint),
}

// These are not clap subcommands, because the error code depends on which word is wrong.
/// Send one text to OpenAI Codex through Pi, only after an explicit confirmation.
#[derive(Parser)]
#[command(
    version,
    override_usage = "pi-writing list\n       \
        pi-writing prepare ACTION\n       \
        pi-writing run ACTION --send --expect FINGERPRINT < TEXT",
    after_help = "Every command prints one line of JSON, and exits 0 if its \"ok\" is true, else 1."
)]
struct Args {
    /// list the actions, prepare a preview without sending, or run an action on stdin
    command: Option<String>,
    /// improve-writing, analyze-prose or summarize-micro
    action: Option<String>,
    /// Agree to send the text to the provider
    #[arg(long)]
    send: bool,
    /// The fingerprint of the preview that you reviewed
    #[arg(long, value_name = "FINGERPRINT")]
    expect: Option<String>,
    /// A JSON file whose "ai" object gives provider, model and thinking, in place of Pi's defaults
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// A private install of Pi: the folder that npm installed it into, or its pi command
    #[arg(long, value_name = "PATH")]
    pi: Option<PathBuf>,
    /// How long a run may take, such as 30s [default and most: 180s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Print only the JSON, with no usage on stderr after a wrong argument
    #[arg(long)]
    json: bool,
}

impl Request {
    pub(crate) fn of_this_process() -> Result<Self, Error> {
        let request = match Args::try_parse() {
            Ok(args) => args.request(),
            Err(help) if !help.use_stderr() => process::exit(i32::from(!was_written(help.print()))),
            // No other value is parsed here.
            Err(error) if error.kind() == ErrorKind::ValueValidation => {
                Err(Code::Options.because("The timeout needs a number and a unit, such as 30s."))
            }
            // clap's own message would quote the argument, which may be the private text.
            Err(_) => Err(Code::Options.because(
                "An argument is unknown, repeated or lacks a valid value. The text goes on stdin.",
            )),
        };
        if let Err(Error { code: Code::Action | Code::Options, .. }) = request
            && !env::args_os().any(|arg| arg == "--json")
        {
            let _ = writeln!(io::stderr(), "{}", Args::command().render_usage());
        }
        request
    }
}

impl Args {
    fn request(self) -> Result<Request, Error> {
        let action = self.action.as_deref().unwrap_or_default().parse();
        let confirms = self.send || self.expect.is_some();
        match self.command.as_deref() {
            Some("list") => {
                let bare = self.action.is_none() && !confirms;
                Code::Action.unless(bare, "list takes no action, --send or --expect.")?;
                Ok(Request::List)
            }
            Some("prepare") => {
                let action = action?;
                Code::Confirmation
                    .unless(!confirms, "prepare never sends: leave out --send and --expect.")?;
                Ok(Request::Prepare(self.runner()?, action))
            }
            Some("run") => {
                let action = action?;
                let expected = self.expect.as_deref().filter(|_| self.send).ok_or(
                    Code::Confirmation.because(
                        "run needs --send, and --expect with the fingerprint from prepare.",
                    ),
                )?;
                Ok(Request::Run(self.runner()?, action, expected.parse()?))
            }
            _ => Err(Code::Action.because("Name a command: list, prepare or run.")),
        }
    }

    fn runner(&self) -> Result<Runner, Error> {
        let mut runner = Runner::new(Environment::of_this_process());
        if let Some(timeout) = self.timeout {
            runner = runner.timeout(timeout)?;
        }
        if let Some(path) = &self.pi {
            runner = runner.pi(path);
        }
        if let Some(path) = &self.profile {
            runner = runner.profile(Choice::from_profile(path)?);
        }
        Ok(runner)
    }
}
