//! Asking each system what hardware is really under it.

#![allow(unsafe_code, reason = "no safe crate sees through Rosetta, Windows on Arm or Wine")]

use crate::host::Machine;

#[cfg(not(any(target_os = "macos", windows)))]
pub(crate) fn machine() -> Machine {
    Machine::linux("/".as_ref())
}

#[cfg(target_os = "macos")]
pub(crate) fn machine() -> Machine {
    use career_matrix::{Arch, Os};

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
    use career_matrix::{Arch, Os};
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
