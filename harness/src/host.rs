//! [`Host`]: the machine that runs this program, which need not be the one that it was built for.

use std::{fmt, sync::LazyLock};

use anyhow::{Result, ensure};
use career_matrix::{Os, Target};

use crate::os::{self, Machine};

/// What reports call a platform that is none of the targets.
pub(crate) const UNKNOWN: &str = "unknown";

/// Where a run takes place.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Host {
    /// The machine's own target.
    pub(crate) target: Option<&'static Target>,
    /// The one that this program was compiled for.
    pub(crate) build: Option<&'static Target>,
    /// The emulator that runs this program, if there is one.
    pub(crate) emulator: Option<String>,
}

impl Host {
    pub(crate) fn here() -> &'static Self {
        static HERE: LazyLock<Host> =
            LazyLock::new(|| Host::of(os::machine(), Target::of_this_build()));
        &HERE
    }

    fn of(machine: Machine, build: Option<&'static Target>) -> Self {
        let Machine { os, arch, libc, emulator } = machine;
        let target =
            Target::all().iter().find(|it| (it.os, Some(it.arch), it.libc) == (os, arch, libc));
        // Another C library is no emulation: a static build runs on the bare kernel.
        let is_foreign = build.zip(arch).is_some_and(|(build, arch)| build.arch != arch);
        let translator = match os {
            Os::Darwin => "Rosetta",
            Os::Linux => "an emulator",
            Os::Win32 => "Windows on Arm",
        };
        Self { target, build, emulator: emulator.or_else(|| is_foreign.then(|| translator.into())) }
    }

    /// The target whose Core belongs here: under an emulator, the one that is emulated.
    pub(crate) fn package_target(&self) -> Option<&'static Target> {
        if self.emulator.is_some() { self.build } else { self.target }
    }

    pub(crate) fn target_key(&self) -> &'static str {
        self.target.map_or(UNKNOWN, |target| &target.key)
    }

    pub(crate) fn build_key(&self) -> &'static str {
        self.build.map_or(UNKNOWN, |target| &target.key)
    }

    /// Fails unless a run here would be native evidence for `target`.
    pub(crate) fn expect(&self, target: &Target) -> Result<()> {
        ensure!(
            self.target == Some(target) && self.emulator.is_none(),
            "expected to run natively on {}, but this is {self}",
            target.key
        );
        Ok(())
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, build) = (self.target_key(), self.build_key());
        match &self.emulator {
            Some(emulator) => write!(f, "a {build} build under {emulator} on {target}"),
            None if target != build => write!(f, "a {build} build on {target}"),
            None => f.write_str(target),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use career_matrix::Arch;

    use super::*;

    const GNU_X64: (u8, &str) = (62, "/lib64/ld-linux-x86-64.so.2");
    const MUSL_ARM64: (u8, &str) = (183, "/lib/ld-musl-aarch64.so.1");

    fn linux((processor, loader): (u8, &str), kernel: Option<&str>) -> Machine {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        };
        write("bin/sh", &[b"\x7fELF", &[0; 14][..], &[processor, 0], loader.as_bytes()].concat());
        kernel.inspect(|arch| write("proc/sys/kernel/arch", format!("{arch}\n").as_bytes()));
        Machine::linux(root.path())
    }

    fn arm64(os: Os) -> Machine {
        Machine { os, arch: Some(Arch::Arm64), libc: None, emulator: None }
    }

    #[test]
    fn the_target_is_the_machines_whatever_the_build() {
        let wine = Machine { emulator: Some("Wine".into()), ..linux(GNU_X64, None) };
        let table = [
            (linux(GNU_X64, Some("x86_64")), "linux-x64-gnu", "linux-x64-gnu"),
            (linux(MUSL_ARM64, None), "linux-arm64-musl", "linux-arm64-musl"),
            (linux(GNU_X64, None), "linux-x64-musl", "a linux-x64-musl build on linux-x64-gnu"),
            (linux((62, ""), None), "linux-x64-musl", "a linux-x64-musl build on unknown"),
            (
                linux(MUSL_ARM64, Some("x86_64")),
                "linux-arm64-musl",
                "a linux-arm64-musl build under an emulator on linux-x64-musl",
            ),
            (arm64(Os::Darwin), "darwin-x64", "a darwin-x64 build under Rosetta on darwin-arm64"),
            (
                arm64(Os::Win32),
                "win32-x64-msvc",
                "a win32-x64-msvc build under Windows on Arm on win32-arm64-msvc",
            ),
            (wine, "win32-x64-msvc", "a win32-x64-msvc build under Wine on linux-x64-gnu"),
        ];
        for (machine, build, expected) in table {
            assert_eq!(Host::of(machine, Target::named(build)).to_string(), expected);
        }
    }

    #[test]
    fn only_a_native_run_meets_an_expectation() {
        let met = |host: Host| -> Vec<&str> {
            Target::all().iter().filter(|it| host.expect(it).is_ok()).map(|it| &*it.key).collect()
        };
        assert_eq!(
            met(Host::of(linux(GNU_X64, None), Target::named("linux-x64-musl"))),
            ["linux-x64-gnu"]
        );
        assert_eq!(met(Host::of(arm64(Os::Darwin), Target::named("darwin-x64"))), [""; 0]);
    }
}
