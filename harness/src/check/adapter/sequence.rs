//! A [`Search`] runs generated sequences until one fails, and shrinks that one to a case file.

use std::{fs, path::Path, time::Duration};

use anyhow::{Result, anyhow};
use career_cases::{
    Case,
    adapter::{
        AdapterCase,
        sequence::{self, Sequence, SequenceCase},
    },
    core::generate,
};
use process_boundary::time::Instant;
use proptest::strategy::{Strategy, ValueTree};
use sha2::{Digest, Sha256};

use super::{Context, require_features};
use crate::{
    model::{Check, Finding, Moment, NotPassed, Outcome},
    text::{count, printable},
};

/// The folder, within the working directory, that failing sequences are written to.
const FOUND_FOLDER: &str = "failed-sequences";

/// A sequence makes about twenty calls, so it counts as this many of `--inputs`.
const INPUTS_PER_SEQUENCE: u32 = 8;

/// The most tries that are spent on making a failing sequence shorter, and the longest time, which
/// matters when each try waits out a hang.
const SHRINK_TRIES: usize = 80;
const SHRINK_TIME: Duration = Duration::from_secs(60);

/// Which sequences to try.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub(crate) seed: u64,
    pub(crate) inputs: u32,
    /// Whether a failure is shrunk and written to a file. A known failure does not need that.
    pub(crate) shrinks: bool,
}

/// A sequence that failed, with its most serious finding.
struct Failure {
    body: AdapterCase,
    finding: Finding,
    timeline: Vec<Moment>,
    driver_stderr: Vec<String>,
}

impl Search {
    pub(crate) async fn run(
        self,
        case: &Case,
        body: &SequenceCase,
        context: Context<'_>,
    ) -> Outcome {
        require_features(&body.sequences.features, context.hello)?;
        let strategy = body.sequences.strategy(case.level);
        // Each case has sequences of its own, though all have one seed.
        let salt = Sha256::digest(case.id.as_bytes())
            .iter()
            .fold(0, |salt, byte| salt << 8 | u64::from(*byte));
        let mut runner = generate::runner(self.seed ^ salt, 1);

        // A hardened finding must not hide a required one in a later sequence.
        let mut worst: Option<(_, Failure)> = None;
        for _ in 0..self.inputs.div_ceil(INPUTS_PER_SEQUENCE) {
            let tree = strategy.new_tree(&mut runner).map_err(|reason| anyhow!("{reason}"))?;
            let body = tree.current().to_case(&Vec::from_iter(0..Sequence::EVENTS));
            let Some(failure) = attempt(case, body, context).await? else { continue };
            if failure.finding.level <= case.level {
                worst = Some((tree, failure));
                break;
            }
            worst.get_or_insert((tree, failure));
        }
        let Some((mut tree, mut failure)) = worst else { return Ok(()) };

        let mut seen = failure.finding.seen.clone();
        // An adapter that fails every call needs no sequence to show it.
        if self.shrinks && attempt(case, sequence::plain_call(), context).await?.is_none() {
            failure = shrink(case, &mut tree, failure, context).await?;
            seen = format!(
                "{}; {}",
                failure.finding.seen,
                printable(&self.save(case, &failure.body)?)
            );
        }
        // A sequence touches many requirements, so its first one is not known to be the broken one.
        let own = Finding::of_case(case, Check::Sequence, "", "").requirement;
        if failure.finding.requirement == own && !failure.finding.incidental {
            failure.finding = failure.finding.incidental(None);
        }
        // Which check fails may depend on timing, and a known failure must stay the same.
        let check =
            if failure.finding.check == Check::Driver { Check::Driver } else { Check::Sequence };
        let cause = Some(failure.finding.describe_cause());
        let finding = Finding { check, seen, code: None, cause, ..failure.finding };
        Err(NotPassed::Failed {
            findings: vec![finding],
            timeline: failure.timeline,
            driver_stderr: failure.driver_stderr,
        })
    }

    /// Writes `body` as a case file, and says where it is. A read-only folder gets the text instead.
    fn save(self, case: &Case, body: &AdapterCase) -> Result<String> {
        let mut id = format!("found/{}/seed-{}", case.id, self.seed);
        let (text, path) = loop {
            let text = sequence::case_file(&id, case, body)?;
            let path = Path::new(FOUND_FOLDER).join(id.replace('/', "--") + ".toml");
            // An earlier file may hold another failure, or the user's edits.
            if !fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
                break (text, path);
            }
            id = format!("{id}-{}", hex::encode(&Sha256::digest(&text)[..4]));
        };
        let calls = count(body.side_calls().count() + 1, "call");
        Ok(match fs::create_dir_all(FOUND_FOLDER).and_then(|()| fs::write(&path, &text)) {
            Ok(()) => format!(
                "the sequence has {calls} and is in {}: give `{id} --cases {FOUND_FOLDER}` to run or stage",
                path.display()
            ),
            Err(error) => {
                format!("cannot write {} ({error}), which would hold: {text}", path.display())
            }
        })
    }
}

async fn attempt(case: &Case, body: AdapterCase, context: Context<'_>) -> Outcome<Option<Failure>> {
    let outcome = super::run(case, &body, context).await;
    let _ = fs::remove_dir_all(context.folder);
    match outcome {
        Err(NotPassed::Failed { findings, timeline, driver_stderr }) => {
            let finding = findings.into_iter().min_by_key(|finding| finding.level);
            Ok(finding.map(|finding| Failure { body, finding, timeline, driver_stderr }))
        }
        other => other.map(|()| None),
    }
}

/// Leaves out ever smaller runs of events, and then has proptest simplify those that remain.
/// proptest's own loop cannot await, and would drop only one event at a time.
async fn shrink(
    case: &Case,
    tree: &mut impl ValueTree<Value = Sequence>,
    mut smallest: Failure,
    context: Context<'_>,
) -> Outcome<Failure> {
    let deadline = Instant::now() + context.config.scaled(SHRINK_TIME);
    let mut tries = 0..SHRINK_TRIES;
    let mut still_fails = async |body: AdapterCase| -> Outcome<bool> {
        if body == smallest.body || tries.next().is_none() || Instant::now() > deadline {
            return Ok(body == smallest.body);
        }
        let failure = attempt(case, body, context).await?;
        let failure = failure.filter(|it| it.finding.level <= smallest.finding.level);
        Ok(failure.map(|failure| smallest = failure).is_some())
    };

    let mut kept = Vec::from_iter(0..Sequence::EVENTS);
    for length in [Sequence::EVENTS, 10, 5, 2, 1] {
        for dropped in kept.clone().rchunks(length) {
            let fewer =
                Vec::from_iter(kept.iter().copied().filter(|place| !dropped.contains(place)));
            if still_fails(tree.current().to_case(&fewer)).await? {
                kept = fewer;
            }
        }
    }
    let mut has_failed = true;
    while Instant::now() < deadline && if has_failed { tree.simplify() } else { tree.complicate() }
    {
        has_failed = still_fails(tree.current().to_case(&kept)).await?;
    }
    Ok(smallest)
}
