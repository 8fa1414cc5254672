//! [`Machine`]: the real hardware and system, as seen through any emulator.

#![allow(unsafe_code, reason = "no safe crate sees through Rosetta, Windows on Arm or Wine")]

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use career_matrix::{Arch, Libc, Os};
use memchr::memmem;

use crate::text::excerpt;

/// What the system reports about itself.
pub(crate) struct Machine {
    pub(crate) os: Os,
    pub(crate) arch: Option<Arch>,
    pub(crate) libc: Option<Libc>,
    pub(crate) emulator: Option<String>,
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

#[cfg(not(any(target_os = "macos", windows)))]
pub(crate) fn machine() -> Machine {
    Machine::linux("/".as_ref())
}

#[cfg(target_os = "macos")]
pub(crate) fn machine() -> Machine {
    // An Intel Mac may lack the name, which leaves the value at 0.
    let (name, mut translated) = (c"sysctl.proc_translated", 0 as libc::c_int);
    let (value, mut size) = ((&raw mut translated).cast(), size_of::<libc::c_int>());
    // SAFETY: `name` ends in NUL, `value` points to `size` writable bytes, and nothing is set.
    unsafe { libc::sysctlbyname(name.as_ptr(), value, &mut size, std::ptr::null_mut(), 0) };
    let is_arm = cfg!(target_arch = "aarch64") || translated == 1;
    let arch = Some(if is_arm { Arch::Arm64 } else { Arch::X64 });
    Machine { os: Os::Darwin, arch, libc: None, emulator: None }
}

#[cfg(windows)]
pub(crate) fn machine() -> Machine {
    use windows_sys::{
        Win32::System::{
            LibraryLoader::{GetModuleHandleA, GetProcAddress},
            SystemInformation::{IMAGE_FILE_MACHINE_AMD64, IMAGE_FILE_MACHINE_ARM64},
            Threading::{GetCurrentProcess, IsWow64Process2},
        },
        s,
    };

    // SAFETY: both names end in NUL, ntdll is loaded in every process, and nothing found is called.
    let wine = unsafe { GetProcAddress(GetModuleHandleA(s!("ntdll.dll")), s!("wine_get_version")) };
    if wine.is_some() {
        // Wine shows the files of the system around it under this prefix.
        return Machine { emulator: Some("Wine".into()), ..Machine::linux(r"\\?\unix\".as_ref()) };
    }
    let (mut process, mut hardware) = (0, 0);
    // SAFETY: a process's handle to itself is always valid, and both pointers are to live integers.
    unsafe { IsWow64Process2(GetCurrentProcess(), &mut process, &mut hardware) };
    let arch = match hardware {
        IMAGE_FILE_MACHINE_AMD64 => Some(Arch::X64),
        IMAGE_FILE_MACHINE_ARM64 => Some(Arch::Arm64),
        _ => None,
    };
    Machine { os: Os::Win32, arch, libc: None, emulator: None }
}
