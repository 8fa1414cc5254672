use std::path::PathBuf;

use anyhow::{Context, ensure};
use career_adapter::{CancellationToken, Career};
use career_matrix::Release;

use crate::check::core::package::Manifest;

/// Has the adapter's own acquisition fetch `release`, and returns the launcher's folder.
pub(super) async fn acquire(release: Release, registry: Option<&str>) -> anyhow::Result<PathBuf> {
    let wanted = format!("{}@{}", release.launcher.package, release.version);
    let version = release.version.to_string();
    let mut builder = Career::builder().release(release);
    if let Some(registry) = registry {
        builder = builder.registry(registry);
    }
    let acquired = builder.build().acquire(CancellationToken::new()).await;
    let launcher = acquired.with_context(|| format!("npm could not supply {wanted}"))?;
    let supplied = Manifest::of(&launcher).and_then(|it| it.version).unwrap_or_default();
    ensure!(supplied == version, "npm supplied version {supplied:?} in place of {wanted}");
    Ok(launcher)
}
