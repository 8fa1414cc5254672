use std::{ffi::OsStr, fmt, str::FromStr};

use hex::FromHex;
use process_boundary::Environment;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Code, Error};

/// A SHA-256 of everything that decides where a text goes and what is done with it.
///
/// It shows a change between a preview and a send. It does not show who published Pi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Fingerprint(#[serde(with = "hex")] [u8; 32]);

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(digits: &str) -> Result<Self, Error> {
        let message = "A fingerprint is the 64 hexadecimal digits that prepare prints.";
        FromHex::from_hex(digits).map(Self).map_err(|_| Code::Confirmation.because(message))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// Hashes the parts that a fingerprint covers.
#[derive(Default)]
pub(crate) struct FingerprintBuilder(Sha256);

impl FingerprintBuilder {
    /// Each part is preceded by its length, so no byte can move between two of them unnoticed.
    pub(crate) fn add(&mut self, label: impl AsRef<OsStr>, content: impl AsRef<[u8]>) {
        for part in [label.as_ref().as_encoded_bytes(), content.as_ref()] {
            self.0.update((part.len() as u64).to_le_bytes());
            self.0.update(part);
        }
    }

    pub(crate) fn add_os(&mut self, label: impl AsRef<OsStr>, content: impl AsRef<OsStr>) {
        self.add(label, content.as_ref().as_encoded_bytes());
    }

    pub(crate) fn add_environment(&mut self, environment: &Environment) {
        environment.iter().for_each(|(name, value)| self.add_os(name, value));
    }

    pub(crate) fn finish(self) -> Fingerprint {
        Fingerprint(self.0.finalize().into())
    }
}
