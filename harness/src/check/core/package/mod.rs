//! Judging an installed npm package of Core: a launcher with its native package, or that alone.
//!
//! The install itself is only read. A case that damages one damages a copy.

mod binary;
mod files;
mod members;
mod pass_through;
mod tamper;

use career_cases::{RequirementId, core::CoreCall, package::PackageCheck};
use career_matrix::Operation;

use super::sigterm;
use crate::{
    model::{NotPassed, Outcome},
    subject::core::Core,
};

pub(super) async fn judge(core: &Core, check: &PackageCheck) -> Outcome {
    let Some(install) = &core.install else {
        return Err(NotPassed::NotApplicable("this Core is not an installed npm package".into()));
    };
    match check {
        PackageCheck::Members(members) => members::judge(members, install, &core.release),
        PackageCheck::Launcher => members::check_launcher(install, &core.release),
        PackageCheck::Targets => members::check_targets(install, &core.release),
        PackageCheck::Files(manifest) => files::judge(*manifest, install),
        PackageCheck::PassThrough => pass_through::judge(core, install).await,
        PackageCheck::Binary(property) => binary::judge(property, install),
        PackageCheck::Tamper(tamper) => tamper::judge(tamper, core, install).await,
        PackageCheck::Sigterm => {
            let launcher = core.with_command(install.launcher()?.command());
            sigterm::judge(&launcher, &CoreCall::of(Operation::ResumeAnalyze), RequirementId::PKG_3)
                .await
        }
    }
}
