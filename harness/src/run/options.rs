use std::{num::NonZero, path::PathBuf};

use anyhow::{Result, ensure};
use career_adapter::MirrorArgs;

use super::calibration::MAX_TIME_SCALE;
use crate::{
    check::core::Generation,
    os::quoted,
    subject::{core::CoreChoice, driver::CommandLine},
};

/// What is tested, and how it is judged.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Options {
    /// The Core to test and to take honest answers from: the built-in fake, what npm supplies, an
    /// executable or an installed npm package
    #[arg(long, value_name = "fake|npm[:VERSION]|PATH", default_value_t)]
    pub(crate) core: CoreChoice,
    /// The driver of the adapter to test [default: the Rust adapter's]
    #[arg(long, value_name = "'COMMAND ARGS'")]
    pub(crate) adapter: Option<CommandLine>,
    /// The release to hold them to [default: what the Core or the driver reports]
    #[arg(long, value_name = "VERSION|FILE")]
    pub(crate) release: Option<String>,
    /// Count hardened cases toward the verdict too
    #[arg(long)]
    pub(crate) strict: bool,
    /// Add your own case files
    #[arg(long, value_name = "DIR")]
    pub(crate) cases: Vec<PathBuf>,
    /// Excuse the cases that fail just as this file says. A stale entry fails the run
    #[arg(long, value_name = "FILE")]
    pub(crate) known_failures: Option<PathBuf>,
    /// How many cases to run at once [default: eight per core, at most 32; four on a slow host]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZero<usize>>,
    /// Start a new driver for every case, even if the driver can restart
    #[arg(long)]
    pub(crate) no_reuse: bool,
    /// Stretch timeouts by at least this factor. A slow or emulated host gets more by itself
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = time_scale)]
    pub(crate) time_scale: f64,
    #[command(flatten)]
    pub(crate) mirror: MirrorArgs,
    #[command(flatten)]
    pub(crate) generation: Generation,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            core: CoreChoice::Fake,
            adapter: None,
            release: None,
            strict: false,
            cases: Vec::new(),
            known_failures: None,
            jobs: None,
            no_reuse: false,
            time_scale: 1.0,
            mirror: MirrorArgs::default(),
            generation: Generation::default(),
        }
    }
}

impl Options {
    /// The arguments that say which adapter and Core are tested.
    pub(crate) fn subject_arguments(&self) -> Vec<String> {
        flags([
            ("--core", (self.core != CoreChoice::Fake).then(|| self.core.to_string())),
            ("--adapter", self.adapter.as_ref().map(CommandLine::to_string)),
        ])
    }

    /// The command that runs one case again with these options.
    pub(crate) fn repeat_command(&self, id: &str, slow: bool) -> String {
        let (Generation { seed, inputs }, usual) = (self.generation, Generation::default());
        let mut words = vec![format!("career-conformance run {id}")];
        words.extend(self.subject_arguments());
        words.extend(flags([
            ("--release", self.release.clone()),
            ("--time-scale", (self.time_scale != 1.0).then(|| self.time_scale.to_string())),
            ("--registry", self.mirror.registry.as_ref().map(ToString::to_string)),
            ("--seed", (seed != usual.seed).then(|| seed.to_string())),
            ("--inputs", (inputs != usual.inputs).then(|| inputs.to_string())),
        ]));
        words
            .extend(flags(self.cases.iter().map(|it| ("--cases", Some(it.display().to_string())))));
        words.extend(self.strict.then(|| "--strict".to_owned()));
        words.extend(slow.then(|| "--slow".to_owned()));
        words.join(" ")
    }
}

/// Each flag that has a value, as a shell needs it written.
fn flags(flags: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<String> {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some(format!("{flag} {}", quoted(&value?))))
        .collect()
}

fn time_scale(text: &str) -> Result<f64> {
    let factor = text.parse()?;
    ensure!((1.0..=MAX_TIME_SCALE).contains(&factor), "it must be from 1 to {MAX_TIME_SCALE}");
    Ok(factor)
}
