//! The machine under this program, which need not be the one that it was built for.

use std::{
    fmt,
    fs::{self, File},
    io::Read,
    path::Path,
    sync::LazyLock,
};

use anyhow::{Result, ensure};
use career_matrix::{Arch, Libc, Os, Target};
use memchr::memmem;

use crate::{os, text::excerpt};

/// What reports call a platform that is none of the targets.
pub(crate) const UNKNOWN: &str = "unknown";

/// Where a run takes place.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Host {
    /// The machine's own target.
    pub(crate) target: Option<&'static Target>,
    /// The one that this program was compiled for.
    pub(crate) build: Option<&'static Target>,
    /// What stands between the two, if anything does.
    pub(crate) emulator: Option<String>,
}

/// What the system gives away about itself.
pub(crate) struct Machine {
    pub(crate) os: Os,
    pub(crate) arch: Option<Arch>,
    pub(crate) libc: Option<Libc>,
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

impl Machine {
    /// The Linux system whose files are under `root`. It reads files and not `uname`, which an
    /// emulator answers for itself.
    #[cfg_attr(all(target_os = "macos", not(test)), expect(dead_code))]
    pub(crate) fn linux(root: &Path) -> Self {
        let path = |path: &str| path.split('/').fold(root.to_owned(), |whole, it| whole.join(it));
        // qemu-user shows its guest as the first of these, and leaves the second to the kernel.
        let [shown, running] =
            ["proc/self/exe", "proc/thread-self/exe"].map(|it| fs::read_link(path(it)).ok());
        let emulator = running.filter(|running| shown.is_some_and(|shown| shown != *running));

        let shell = first_page(&path("bin/sh"));
        let arch = match fs::read_to_string(path("proc/sys/kernel/arch")).as_deref().map(str::trim)
        {
            Ok("x86_64") => Some(Arch::X64),
            Ok("aarch64") => Some(Arch::Arm64),
            Ok(_) => None,
            // Linux has had that file since 6.1.
            Err(_) if emulator.is_some() => elf_arch(&first_page(&path("proc/thread-self/exe"))),
            Err(_) => elf_arch(&shell),
        };
        // A system may have both loaders installed. Its own is the one that its shell names.
        let libc = [("/ld-musl-", Libc::Musl), ("/ld-linux-", Libc::Glibc)]
            .into_iter()
            .find_map(|(loader, libc)| memmem::find(&shell, loader.as_bytes()).map(|_| libc));
        let emulator =
            emulator.map(|it| excerpt(&it.file_name().unwrap_or_default().to_string_lossy()));
        Self { os: Os::Linux, arch, libc, emulator }
    }
}

/// The start of an executable, which holds its header and its loader's name. Empty if unreadable.
fn first_page(path: &Path) -> Vec<u8> {
    let mut page = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut page));
    page
}

fn elf_arch(header: &[u8]) -> Option<Arch> {
    match header.strip_prefix(b"\x7fELF")?.get(14..16)? {
        [62, 0] => Some(Arch::X64),
        [183, 0] => Some(Arch::Arm64),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
