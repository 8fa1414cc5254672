mod case;
mod command;
mod fake;
mod fixture;
mod library;

use std::{collections::BTreeMap, fs};

pub(crate) use fake::run_as_node_if_staged;
use libtest_mimic::Trial;

use self::case::Case;

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = test_support::trials();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cases")).unwrap() {
        let path = file.unwrap().path();
        let topic = path.file_stem().unwrap().display();
        let cases: BTreeMap<String, Case> = toml::from_str(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{topic}: {error}"));
        trials.extend(
            cases.into_iter().map(|(name, case)| {
                trial(format!("{topic}/{name}"), move || command::check(&case))
            }),
        );
    }
    trials
}

fn trial(name: String, test: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}
