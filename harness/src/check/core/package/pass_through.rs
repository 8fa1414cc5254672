//! The case that the launcher prints just what its binary prints.

use career_cases::{
    core::{CoreCall, OutputFormat, Padding},
    sample,
};
use career_matrix::Operation;

use crate::{
    check::core::rules::require_launcher_agrees,
    model::{NotPassed, Outcome},
    subject::core::{Core, Install, RunMode},
};

pub(super) async fn judge(core: &Core, install: &Install) -> Outcome {
    let launcher = install.launcher()?.command();
    let native = core.real_executable().map_or(core.clone(), |path| core.with_command(path.into()));
    if let Err(NotPassed::Error(cause)) = native.ask(&CoreCall::version()).await {
        return Err(NotPassed::NotApplicable(format!("its binary does not run alone: {cause}")));
    }

    let offered = core.release.operations.iter().map(|it| it.operation_id.clone());
    let mut calls = Vec::from_iter(offered.filter(|it| sample(it).is_some()).map(CoreCall::of));
    if core.release.descriptor(&Operation::JobMatch).is_some() {
        let mut calls_of_match = [(); 3].map(|()| CoreCall::of(Operation::JobMatch));
        let [large, refused, text] = &mut calls_of_match;
        large.input.pad = Some(Padding::AtLimit);
        refused.input.remove.push("/job".into());
        text.format = OutputFormat::Text;
        calls.extend(calls_of_match);
    }
    for call in calls.into_iter().chain([CoreCall::version()]) {
        let output = native.run(&call, RunMode::Plain).await?;
        require_launcher_agrees(&native, &launcher, &call, &output).await?;
    }
    Ok(())
}
