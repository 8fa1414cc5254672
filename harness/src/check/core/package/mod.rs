//! Judging an installed npm package of Core: a launcher with its native package, or that alone.
//!
//! The install itself is only read. A case that damages one damages a copy.

mod binary;
mod install;
mod members;
mod tamper;

use career_cases::{core::Call, package::PackageCheck};
use career_matrix::Operation;

pub(crate) use self::install::{Install, Manifest};
use crate::check::core::{Core, Halt, Judged};

pub(crate) async fn judge(core: &Core, check: &PackageCheck) -> Judged {
    let Some(install) = &core.install else {
        return Err(Halt::NotApplicable("this Core is not an installed npm package".into()));
    };
    match check {
        PackageCheck::Members(members) => members::judge(members, install, &core.release),
        PackageCheck::Launcher => members::launcher(install, &core.release),
        PackageCheck::Targets => members::targets(install, &core.release),
        PackageCheck::Binary(aspect) => binary::judge(aspect, install),
        PackageCheck::Tamper(tamper) => tamper::judge(tamper, core, install).await,
        PackageCheck::Sigterm => {
            let launcher = core.started_by(install.launcher()?.start());
            launcher.ends_on_sigterm(&Call::of(Operation::ResumeAnalyze), "PKG-3").await
        }
    }
}
