use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{
    check::core::{FAKE, Generation},
    text::quoted,
};

/// What is tested, and how it is judged.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Options {
    /// The Core to test and to take honest answers from: the built-in fake, what npm supplies, an
    /// executable or an installed npm package
    #[arg(long, value_name = "fake|npm[:VERSION]|PATH", default_value = FAKE)]
    pub(crate) core: String,
    /// The driver of the adapter to test [default: the Rust adapter's]
    #[arg(long, value_name = "'COMMAND ARGS'")]
    pub(crate) adapter: Option<String>,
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
    /// Stretch timeouts by this factor, for a slow or emulated host
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = time_scale)]
    pub(crate) time_scale: f64,
    /// Acquire `--core npm` from this mirror
    #[arg(long, value_name = "URL")]
    pub(crate) registry: Option<String>,
    #[command(flatten)]
    pub(crate) generation: Generation,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            core: FAKE.into(),
            adapter: None,
            release: None,
            strict: false,
            cases: Vec::new(),
            known_failures: None,
            time_scale: 1.0,
            registry: None,
            generation: Generation::default(),
        }
    }
}

impl Options {
    /// The command that runs one case again with these options.
    pub(crate) fn repeat_command(&self, id: &str, slow: bool) -> String {
        let mut words = vec!["career-conformance".to_owned(), "run".to_owned(), id.to_owned()];
        let (Generation { seed, inputs }, usual) = (self.generation, Generation::default());
        let valued = [
            ("--core", Some(self.core.clone()).filter(|core| core != FAKE)),
            ("--adapter", self.adapter.clone()),
            ("--release", self.release.clone()),
            ("--time-scale", (self.time_scale != 1.0).then(|| self.time_scale.to_string())),
            ("--registry", self.registry.clone()),
            ("--seed", (seed != usual.seed).then(|| seed.to_string())),
            ("--inputs", (inputs != usual.inputs).then(|| inputs.to_string())),
        ];
        let folders =
            self.cases.iter().map(|folder| ("--cases", Some(folder.display().to_string())));
        for (flag, value) in valued.into_iter().chain(folders) {
            words.extend(
                value.into_iter().flat_map(|value| [flag.to_owned(), quoted(&value).into_owned()]),
            );
        }
        let switches = [("--strict", self.strict), ("--slow", slow)];
        words.extend(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.to_owned()));
        words.join(" ")
    }
}

fn time_scale(text: &str) -> Result<f64> {
    let factor = text.parse()?;
    ensure!((1.0..=100.0).contains(&factor), "it must be from 1 to 100");
    Ok(factor)
}
