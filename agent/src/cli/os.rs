//! All that differs between systems.

#[cfg(unix)]
pub(super) fn forbid_core_dump() {
    use rustix::process::{Resource, Rlimit, setrlimit};

    // Lowering a limit needs no privilege.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

/// Windows has no such limit.
#[cfg(not(unix))]
pub(super) fn forbid_core_dump() {}
