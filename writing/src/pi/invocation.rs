use std::{ffi::OsString, path::Path};

use process_boundary::{Child, Environment, Program};

use super::{AGENT_DIR_VARIABLE, Install, PiConfig, failure::not_started};
use crate::{Choice, Error, fingerprint::FingerprintBuilder};

const FLAGS: [&str; 12] = [
    // `-p` would take a plain word after it as the prompt, so a flag follows.
    "-p",
    "--mode",
    "json",
    "--no-session",
    "--no-tools",
    "--no-extensions",
    "--no-skills",
    "--no-context-files",
    "--no-prompt-templates",
    "--no-themes",
    "--no-approve",
    "--offline",
];

/// Node's arguments and environment. Neither holds the text.
pub(crate) struct Invocation {
    args: Vec<OsString>,
    environment: Environment,
}

impl Invocation {
    pub(crate) fn new(
        host: &Environment,
        config: &PiConfig,
        install: &Install,
        choice: &Choice,
        system_prompt: &str,
    ) -> Self {
        let Choice { provider, model, thinking } = choice;
        let scope = format!("{provider}/{model}");
        let options = [
            ["--provider", provider],
            ["--model", model],
            ["--models", &scope],
            ["--thinking", thinking.as_str()],
            ["--system-prompt", system_prompt],
            // Without this, APPEND_SYSTEM.md is sent in spite of `--no-context-files`.
            ["--append-system-prompt", ""],
        ];
        let mut args = vec![install.entry().into_os_string()];
        args.extend(FLAGS.iter().chain(options.as_flattened()).map(OsString::from));
        args.extend(install.release.extra_flags.iter().map(OsString::from));

        let allowed = [&["HOME"], Environment::LOCALE, Environment::NETWORK].concat();
        let environment = host.allowing(allowed).with(AGENT_DIR_VARIABLE, &config.agent_dir);
        let extra_variables = install.release.extra_variables.iter();
        let environment =
            extra_variables.fold(environment, |all, (name, value)| all.with(name, value));
        Self { args, environment }
    }

    pub(crate) fn add_to(&self, fingerprint: &mut FingerprintBuilder) {
        self.args.iter().for_each(|arg| fingerprint.add_os("argument", arg));
        fingerprint.add_environment(&self.environment);
    }

    pub(crate) fn spawn(&self, node: &Path, workdir: &Path) -> Result<Child, Error> {
        let program = Program::new(node).args(&self.args).env(&self.environment);
        program.current_dir(workdir).spawn().map_err(not_started)
    }
}
