//! Random inputs under the rules for every call, with any failure shrunk to a case.

use std::num::NonZero;

use career_cases::core::{Call, Expect, Input, generate};
use proptest::strategy::{Strategy, ValueTree};

use super::{Core, Halt, Judged};

/// The most calls spent on making a failing input smaller.
const SHRINK_STEPS: usize = 300;

/// Which inputs to generate for each operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
pub(crate) struct Generation {
    /// The seed of the inputs that the core/generated cases make
    #[arg(long, value_name = "N", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// How many inputs they make for each operation
    #[arg(long, value_name = "N", default_value_t = Self::default().inputs)]
    pub inputs: NonZero<u32>,
}

impl Default for Generation {
    fn default() -> Self {
        Self { seed: 0, inputs: const { NonZero::new(16).unwrap() } }
    }
}

pub(super) async fn judge(
    core: &Core,
    call: &Call,
    Generation { seed, inputs }: Generation,
) -> Judged {
    let operation = call.operation.as_ref().ok_or(Halt::Error("no operation is named".into()))?;
    let strategy = generate::inputs(operation).map_err(Halt::Error)?;
    let mut runner = generate::runner(seed, inputs.get());
    let attempt = async |input| {
        let call = Call { input, ..call.clone() };
        core.examine(&call, &Expect::default()).await.err().map(|halt| (call, halt))
    };
    for _ in 0..inputs.get() {
        let mut tree =
            strategy.new_tree(&mut runner).map_err(|why| Halt::Error(why.to_string()))?;
        if let Some(failure) = attempt(tree.current()).await {
            let (call, mut halt) = shrink(core, &mut tree, failure, attempt).await;
            if let Halt::Missed { requirement, seen, .. } = &mut halt {
                *seen +=
                    &format!("; as a case file: {}", generate::as_case(&call, requirement, seed));
            }
            return Err(halt);
        }
    }
    Ok(())
}

/// proptest's own loop cannot await.
async fn shrink(
    core: &Core,
    tree: &mut impl ValueTree<Value = Input>,
    mut smallest: (Call, Halt),
    attempt: impl AsyncFn(Input) -> Option<(Call, Halt)>,
) -> (Call, Halt) {
    let mut failed = true;
    for _ in 0..SHRINK_STEPS {
        if core.is_given_up() || !(if failed { tree.simplify() } else { tree.complicate() }) {
            break;
        }
        let same = |(_, halt): &(Call, Halt)| halt.requirement() == smallest.1.requirement();
        let failure = attempt(tree.current()).await.filter(same).filter(|_| !core.is_given_up());
        failed = failure.is_some();
        smallest = failure.unwrap_or(smallest);
    }
    smallest
}
