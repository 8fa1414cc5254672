//! What the adapter's targets share. No seed is needed: the input replaces stretches of a good
//! sample, and the adapter's verdict is compared with the plain reading that its tests use.

#[path = "../../adapter/tests/adapter/oracle/mod.rs"]
#[allow(dead_code, unused_imports, reason = "each target uses one format")]
pub(crate) mod oracle;

use std::sync::OnceLock;

pub(crate) type Patches<'a> = Vec<(u16, u8, &'a [u8])>;

pub(crate) fn fuzz(format: &oracle::Format, patches: &Patches<'_>) {
    static SAMPLE: OnceLock<String> = OnceLock::new();
    (format.judge)(&oracle::patched(SAMPLE.get_or_init(format.sample), patches));
}
