use std::{fmt, fs, process};

/// What this process holds, as Linux's `/proc` tells it. Elsewhere every count is zero.
pub(super) struct ResourceCounts {
    /// Zombies count too.
    children: usize,
    descriptors: usize,
    threads: usize,
    pub(super) resident_kib: usize,
}

impl ResourceCounts {
    pub(super) fn take() -> Self {
        let entries = |folder| fs::read_dir(folder).into_iter().flatten().flatten();
        let parents = entries("/proc")
            .filter_map(|entry| status(&entry.file_name().to_string_lossy(), "PPid:"));
        Self {
            children: parents.filter(|parent| *parent == process::id() as usize).count(),
            descriptors: entries("/proc/self/fd").count(),
            threads: status("self", "Threads:").unwrap_or_default(),
            resident_kib: status("self", "VmRSS:").unwrap_or_default(),
        }
    }

    pub(super) fn holds_no_more_than(&self, before: &Self) -> bool {
        self.children == 0
            && self.descriptors <= before.descriptors
            && self.threads <= before.threads
    }
}

fn status(process: &str, field: &str) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(field))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

impl fmt::Display for ResourceCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { children, descriptors, threads, resident_kib } = self;
        write!(
            f,
            "{children} children, {descriptors} descriptors, {threads} threads, {resident_kib} KiB"
        )
    }
}
