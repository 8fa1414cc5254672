use serde::Serialize;

use crate::{Arch, Libc, Os};

/// How a target's npm package describes itself and its binary, with the member names of its manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Native {
    /// The target's key.
    pub platform_key: String,
    /// Its operating system.
    pub node_platform: Os,
    /// Its processor.
    pub node_arch: Arch,
    /// Its C library, on Linux.
    pub libc_family: Option<Libc>,
    /// Its Rust target triple.
    pub rust_target: String,
    /// The binary's file name.
    pub binary_file: &'static str,
    /// Its container and processor, such as `elf-64-x86_64`.
    pub binary_format: String,
    /// Its processor, as Rust names it.
    pub binary_architecture: &'static str,
    /// What kind of file it must be.
    pub file_invariant: &'static str,
    /// Its mode in the tarball.
    pub archive_mode: &'static str,
    /// Its mode once installed, where files have one.
    pub executable_mode: Option<&'static str>,
    /// Its largest size.
    pub maximum_binary_size_bytes: u64,
    /// The oldest GNU libc that it must run on.
    pub minimum_glibc_version: Option<&'static str>,
}
