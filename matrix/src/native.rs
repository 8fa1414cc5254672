use serde::Serialize;

use crate::{Arch, Libc, Os, Target};

/// How a target's npm package describes itself and its binary, in that package's own words.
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

impl Target {
    /// What this target's native package must say.
    pub fn native(&self) -> Native {
        let binary_architecture = match self.arch {
            Arch::X64 => "x86_64",
            Arch::Arm64 => "aarch64",
        };
        let container = match self.os {
            Os::Darwin => "mach-o-64",
            Os::Linux => "elf-64",
            Os::Win32 => "pe32+",
        };
        let (binary_file, file_invariant, executable_mode) = match self.os {
            Os::Win32 => ("career.exe", "windows_regular_non_symlink_exe", None),
            _ => ("career", "unix_regular_non_symlink_mode_0755", Some("0755")),
        };
        Native {
            platform_key: self.key.clone(),
            node_platform: self.os,
            node_arch: self.arch,
            libc_family: self.libc,
            rust_target: self.rust_target.clone(),
            binary_file,
            binary_format: format!("{container}-{binary_architecture}"),
            binary_architecture,
            file_invariant,
            archive_mode: executable_mode.unwrap_or("0644"),
            executable_mode,
            maximum_binary_size_bytes: 16_777_216,
            minimum_glibc_version: (self.libc == Some(Libc::Glibc)).then_some("2.35"),
        }
    }
}
