//! Random inputs under the rules for every call. A failing one is shrunk, and printed as a case.

use std::num::NonZero;

use career_cases::core::{CoreCall, CoreInput, ExpectedAnswer, generate};
use proptest::strategy::{Strategy, ValueTree};

use super::rules::Rules;
use crate::{
    model::{NotPassed, Outcome},
    subject::core::breached_requirement,
    text::printable,
};

/// The most calls spent on making a failing input smaller.
const SHRINK_STEPS: usize = 300;

/// Which inputs to generate for each operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
pub(crate) struct Generation {
    /// The seed of the inputs that the core/generated cases make, and of the sequence cases
    #[arg(long, value_name = "N", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// How many inputs they make for each operation. A sequence counts as eight
    #[arg(long, value_name = "N", default_value_t = Self::default().inputs)]
    pub inputs: NonZero<u32>,
}

impl Default for Generation {
    fn default() -> Self {
        Self { seed: 0, inputs: const { NonZero::new(16).unwrap() } }
    }
}

pub(super) async fn judge(rules: Rules<'_>, call: &CoreCall, generation: Generation) -> Outcome {
    let Generation { seed, inputs } = generation;
    let operation =
        call.operation.as_ref().ok_or(NotPassed::Error("no operation is named".into()))?;
    let strategy = generate::inputs(operation).map_err(NotPassed::Error)?;
    let mut runner = generate::runner(seed, inputs.get());
    let attempt = async |input| {
        let call = CoreCall { input, ..call.clone() };
        rules.call(&call, &ExpectedAnswer::default()).await.err().map(|failure| (call, failure))
    };
    for _ in 0..inputs.get() {
        let mut tree =
            strategy.new_tree(&mut runner).map_err(|why| NotPassed::Error(why.to_string()))?;
        let Some(first) = attempt(tree.current()).await else { continue };
        let (call, mut failure) = shrink(&mut tree, first, attempt).await;
        if let Some(requirement) = breached_requirement(&failure)
            && let NotPassed::Failed { findings, .. } = &mut failure
        {
            let case = generate::as_case(&call, requirement, seed);
            findings[0].seen += &printable(&format!("; as a case file: {case}"));
        }
        return Err(failure);
    }
    Ok(())
}

/// Looks for a smaller input that breaks the same requirement. proptest's own loop cannot await.
async fn shrink(
    tree: &mut impl ValueTree<Value = CoreInput>,
    mut smallest: (CoreCall, NotPassed),
    attempt: impl AsyncFn(CoreInput) -> Option<(CoreCall, NotPassed)>,
) -> (CoreCall, NotPassed) {
    let Some(requirement) = breached_requirement(&smallest.1) else { return smallest };
    let mut failed = true;
    for _ in 0..SHRINK_STEPS {
        if !(if failed { tree.simplify() } else { tree.complicate() }) {
            break;
        }
        let failure = attempt(tree.current()).await;
        let failure = failure.filter(|it| breached_requirement(&it.1) == Some(requirement));
        failed = failure.is_some();
        smallest = failure.unwrap_or(smallest);
    }
    smallest
}
