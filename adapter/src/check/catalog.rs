use career_matrix::Catalog;

use super::json;
use crate::{Error, ErrorCode::ManagedContractInvalid, Release};

/// Checks that `text` is `release`'s catalog: its version and its descriptors, in any order, with
/// nothing missing and nothing extra.
pub fn catalog(text: &str, release: &Release) -> Result<(), Error> {
    let message = match json::parse_exact::<Catalog>(text) {
        None => "The executable did not print a Career Core catalog. Check what it is.",
        Some(catalog) if catalog.core_version != release.version.to_string() => {
            "The executable is another version of Career Core. Install the expected release, or select this one (--release)."
        }
        // The release's descriptors are distinct, so finding each in a list as long makes them equal.
        Some(Catalog { operations, .. })
            if operations.len() == release.operations.len()
                && release.operations.iter().all(|expected| operations.contains(expected)) =>
        {
            return Ok(());
        }
        Some(_) => "The executable's operations differ from its release's. Reinstall it.",
    };
    Err(ManagedContractInvalid.because(message))
}
