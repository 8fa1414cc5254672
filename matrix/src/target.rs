use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// A platform that Core is, or has been, built for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The name that ends its npm package's, such as `linux-x64-gnu`.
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
    /// The image to run in, where the runner's own C library is another.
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

    /// The target that this program was compiled for, which an emulator or a static build may run
    /// on another.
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
}
