use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Native;

/// A platform that Core is, or has been, built for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The last part of its npm package's name, such as `linux-x64-gnu`.
    pub key: String,
    /// Its operating system.
    pub os: Os,
    /// Its processor.
    pub arch: Arch,
    /// Its C library, on Linux.
    pub libc: Option<Libc>,
    /// Its Rust target triple.
    pub rust_target: String,
    /// The GitHub-hosted runner that has this hardware.
    pub runner: String,
    /// The image to run in, if the runner has a different C library.
    pub container: Option<String>,
}

/// An operating system, as Node names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Os {
    /// macOS.
    Darwin,
    /// Linux.
    Linux,
    /// Windows.
    Win32,
}

/// A processor, as Node names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arch {
    /// x86-64.
    X64,
    /// AArch64.
    Arm64,
}

/// A Linux C library, as npm names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Libc {
    /// GNU libc.
    Glibc,
    /// musl.
    Musl,
}

impl Target {
    /// Every target, in the launcher's order.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../data/targets.json"))
                .expect("a test checks the built-in targets")
        });
        &ALL
    }

    /// The target called `key`.
    pub fn named(key: &str) -> Option<&'static Self> {
        Self::all().iter().find(|target| target.key == key)
    }

    /// The target that this program was compiled for, which under an emulator or in a static build
    /// may not be the machine's.
    pub fn of_this_build() -> Option<&'static Self> {
        let (os, libc) = match std::env::consts::OS {
            "macos" => (Os::Darwin, None),
            "windows" => (Os::Win32, None),
            "linux" if cfg!(target_env = "musl") => (Os::Linux, Some(Libc::Musl)),
            "linux" => (Os::Linux, Some(Libc::Glibc)),
            _ => return None,
        };
        let arch = match std::env::consts::ARCH {
            "x86_64" => Arch::X64,
            "aarch64" => Arch::Arm64,
            _ => return None,
        };
        Self::all().iter().find(|target| (target.os, target.arch, target.libc) == (os, arch, libc))
    }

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
