//! Seeded comparisons with the plain readings in `oracle`.

mod mutation;
mod verdict;

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};

fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Up to two small changes, for `oracle::patched`.
fn patches() -> impl Strategy<Value = Vec<(u16, u8, Vec<u8>)>> {
    let tokens =
        ["", " ", "\n", "\r\n", "\"", "\\", ",", ":", "{", "}", "{}", "/", "é", "\u{feff}"];
    let patch = prop_oneof![
        select(tokens.to_vec()).prop_map(Vec::from),
        any::<u8>().prop_map(|byte| vec![byte]),
    ];
    proptest::collection::vec((any::<u16>(), 0..3u8, patch), 0..3)
}
