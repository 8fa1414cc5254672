//! The cases that compare the binary with its provenance and its target.

use std::fs;

use career_cases::{
    RequirementId as Id,
    package::{BinaryProperty, PackagePart},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    model::{NotPassed, Outcome},
    os,
    subject::core::{Install, quote, require, requirement_failure},
};

const REQUIREMENT: Id = Id::PKG_2;

pub(super) fn judge(property: &BinaryProperty, install: &Install) -> Outcome {
    let provenance = install.json(PackagePart::Provenance)?;
    let as_claimed = |member: &str, seen: Value| {
        let claimed = &provenance["executable"][member];
        let expected = format_args!("the provenance's {member}, {}", quote(claimed.to_string()));
        require!(*claimed == seen, REQUIREMENT, expected, seen);
        Ok(())
    };
    let metadata = fs::symlink_metadata(install.binary());
    let metadata = metadata.map_err(|error| requirement_failure(REQUIREMENT, "a binary", error))?;
    let bytes = || install.read(PackagePart::Binary, REQUIREMENT);
    match property {
        BinaryProperty::FileType => {
            let seen = if metadata.is_symlink() { "a symbolic link" } else { "something else" };
            require!(metadata.is_file(), REQUIREMENT, "a regular file", seen);
            Ok(())
        }
        BinaryProperty::Mode => {
            as_claimed("mode", json!(os::mode(&metadata).map(|it| format!("{it:04o}"))))
        }
        BinaryProperty::Size => as_claimed("size_bytes", json!(bytes()?.len())),
        BinaryProperty::Sha256 => {
            as_claimed("sha256", json!(hex::encode(Sha256::digest(bytes()?))))
        }
        BinaryProperty::Format => {
            let format = format_and_processor(&bytes()?)
                .map(|(container, cpu)| format!("{container}-{cpu}"));
            as_claimed("binary_format", json!(format))
        }
        BinaryProperty::Architecture => {
            as_claimed("binary_architecture", json!(format_and_processor(&bytes()?).map(|it| it.1)))
        }
        BinaryProperty::Glibc => {
            let not_gnu = || NotPassed::NotApplicable("this target has no GNU libc".into());
            let allowed = install.target.native().minimum_glibc_version.ok_or_else(not_gnu)?;
            let bytes = bytes()?;
            let needed = glibc_versions(&bytes)
                .max_by_key(|version| version_numbers(version))
                .unwrap_or("0");
            let expected = format_args!("no need of a glibc above {allowed}");
            require!(
                version_numbers(needed) <= version_numbers(allowed),
                REQUIREMENT,
                expected,
                format!("GLIBC_{needed}")
            );
            Ok(())
        }
    }
}

/// The container and the processor that a 64-bit little-endian executable's header names.
fn format_and_processor(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (container, machine, [x86_64, aarch64]) = match bytes {
        [0x7f, b'E', b'L', b'F', 2, 1, ..] => ("elf-64", word(18)? & 0xffff, [62, 183]),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => ("mach-o-64", word(4)?, [0x0100_0007, 0x0100_000c]),
        [b'M', b'Z', ..] => {
            let header = word(60)? as usize;
            let is_pe32_plus = word(header)? == 0x4550 && word(header + 24)? & 0xffff == 0x20b;
            (is_pe32_plus.then_some("pe32+")?, word(header + 4)? & 0xffff, [0x8664, 0xaa64])
        }
        _ => return None,
    };
    let cpus = [(x86_64, "x86_64"), (aarch64, "aarch64")];
    cpus.into_iter().find(|(number, _)| *number == machine).map(|(_, cpu)| (container, cpu))
}

/// The symbol versions in the binary's string tables, where each is a whole C string.
fn glibc_versions(bytes: &[u8]) -> impl Iterator<Item = &str> {
    const PREFIX: &[u8] = b"\0GLIBC_";
    memchr::memmem::find_iter(bytes, PREFIX).filter_map(|start| {
        std::ffi::CStr::from_bytes_until_nul(&bytes[start + PREFIX.len()..]).ok()?.to_str().ok()
    })
}

/// The numbers of a version. A name such as `PRIVATE` has none.
fn version_numbers(version: &str) -> Vec<u32> {
    version.split('.').map_while(|number| number.parse().ok()).collect()
}
