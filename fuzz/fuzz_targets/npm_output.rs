//! What `npm exec` prints.

#![no_main]

mod adapter;

use adapter::{Patches, fuzz, oracle};

libfuzzer_sys::fuzz_target!(|patches: Patches<'_>| fuzz(&oracle::NPM_OUTPUT, &patches));
