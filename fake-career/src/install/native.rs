//! The content of each file that describes a native package.

use career_matrix::{Arch, Os, Release, Target};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// How many bytes at the binary's start say what it is.
pub(super) const HEADER_BYTES: usize = 128;

/// The files of a native package that are there only to be read by people.
pub(super) const NOTICES: [&str; 3] = ["LICENSE-MIT", "LICENSE-APACHE", "THIRD_PARTY_NOTICES.md"];

pub(super) fn target_catalog(release: &Release) -> String {
    let targets = release.targets.iter().map(|key| match Target::named(key) {
        Some(target) => json!(target.native()),
        // A release file may name a target of which nothing else is known.
        None => json!({ "platform_key": key }),
    });
    let targets: Vec<_> = targets.collect();
    json!({ "schema_version": "career.npm_target_catalog.v1", "targets": targets }).to_string()
}

pub(super) fn manifest(release: &Release, target: &Target) -> Value {
    let native = target.native();
    let mut block = json!(native);
    block["schema_version"] = json!("career.npm_native_package.v2");
    block["provenance_file"] = json!("provenance.json");
    let mut manifest = json!({
        "name": release.platform_package(&target.key),
        "version": release.version,
        "description": "A stand-in for the native package",
        "os": [target.os],
        "cpu": [target.arch],
        "files": ([&[native.binary_file, "provenance.json"][..], &NOTICES].concat()),
        "career_native": block,
    });
    if let Some(libc) = target.libc {
        manifest["libc"] = json!([libc]);
    }
    manifest
}

pub(super) fn provenance(release: &Release, target: &Target, binary: &[u8]) -> Value {
    let (native, version) = (target.native(), &release.version);
    json!({
        "schema_version": "career.npm_native_provenance.v2",
        "package": {
            "name": release.platform_package(&target.key),
            "version": version,
            "platform_key": native.platform_key,
            "node_platform": native.node_platform,
            "node_arch": native.node_arch,
            "libc_family": native.libc_family,
            "rust_target": native.rust_target,
            "minimum_glibc_version": native.minimum_glibc_version,
        },
        "source": {
            "repository": "https://fake-career.invalid",
            "git_sha": "0".repeat(40),
            "git_ref": format!("refs/tags/v{version}"),
            "git_tag": format!("v{version}"),
            "git_dirty": false,
            "publication_candidate": true,
        },
        "build": {
            "command": ["cargo", "build", "--release", "--locked", "-p", "career-cli", "--target", native.rust_target],
            "profile": "release",
            "locked": true,
            "rustc_version": "none",
            "cargo_version": "none",
            "runner": { "os": "none", "arch": "none", "image": "none", "libc": null },
        },
        "executable": {
            "file_name": native.binary_file,
            "binary_format": native.binary_format,
            "binary_architecture": native.binary_architecture,
            "file_invariant": native.file_invariant,
            "archive_mode": native.archive_mode,
            "mode": native.executable_mode,
            "size_bytes": binary.len(),
            "sha256": hex::encode(Sha256::digest(binary)),
        },
        "integrity": {
            "npm_registry_integrity": "external_to_launcher_runtime",
            "package_contained_sha256": "consistency_only",
            "independent_signature": "absent",
        },
    })
}

/// An executable's header for `target`, and nothing to execute.
pub(super) fn executable_header(target: &Target) -> Vec<u8> {
    let by_arch = |x64: &'static [u8], arm64| if target.arch == Arch::X64 { x64 } else { arm64 };
    let fields: &[(usize, &[u8])] = match target.os {
        Os::Linux => &[(0, b"\x7fELF\x02\x01\x01"), (18, by_arch(&[62], &[183]))],
        Os::Darwin => &[(0, b"\xcf\xfa\xed\xfe"), (4, by_arch(&[7, 0, 0, 1], &[12, 0, 0, 1]))],
        Os::Win32 => &[
            (0, b"MZ"),
            (60, &[64]),
            (64, b"PE"),
            (68, by_arch(&[0x64, 0x86], &[0x64, 0xaa])),
            (88, &[0x0b, 0x02]),
        ],
    };
    let glibc = target.native().minimum_glibc_version.map(|version| format!("GLIBC_{version}"));
    let mut bytes = vec![0; 4_096];
    for (at, field) in
        fields.iter().copied().chain(glibc.iter().map(|it| (HEADER_BYTES, it.as_bytes())))
    {
        bytes[at..][..field.len()].copy_from_slice(field);
    }
    bytes
}
