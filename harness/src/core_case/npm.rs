use std::path::PathBuf;

use anyhow::{Context, ensure};
use career_adapter::{CancellationToken, Career};
use career_matrix::{Release, Target};

use crate::package_case::find_native;

/// Has the adapter's own acquisition fetch `release`, and returns the launcher's folder.
pub(super) async fn acquire(
    release: Release,
    registry: Option<&str>,
    target: &Target,
) -> anyhow::Result<PathBuf> {
    let wanted = format!("{}@{}", release.launcher.package, release.version);
    let native = release.platform_package(&target.key);
    let mut builder = Career::builder().release(release);
    if let Some(registry) = registry {
        builder = builder.registry(registry);
    }
    let acquired = builder.build().acquire(CancellationToken::new()).await;
    let launcher = acquired.with_context(|| format!("npm could not supply {wanted}"))?;
    ensure!(find_native(&launcher, &native).is_some(), "npm supplied {wanted} without {native}");
    Ok(launcher)
}
