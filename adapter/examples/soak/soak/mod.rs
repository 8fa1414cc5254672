//! One client, in rounds of calls that all begin at once. After each round nothing may be left.

mod call;
mod counts;

use std::{
    collections::BTreeMap,
    error::Error,
    fs, thread,
    time::{Duration, Instant},
};

use career_adapter::{Career, Environment};
use fake_career::{Stage, journal::POLL};
use tokio::task::JoinSet;

use self::{call::RandomCall, counts::ResourceCounts};

const ROUND: usize = 100;
const LANES: usize = 10;

/// What the allocator may keep, beyond what it held a tenth of the way through.
const SLACK_KIB: usize = 8_192;

/// Makes `count` calls. It counts what this whole process holds, so nothing else may run in it.
pub(crate) fn run(count: usize) -> Result<(), Box<dyn Error>> {
    let stage = Stage::new()?;
    let core = stage.core(call::faults())?;
    // There are fewer children than lanes, so that some calls are given up while they are queued.
    let career = Career::builder().environment(Environment::default()).max_children(LANES - 2);
    let career = career.executable(&core).build();
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    runtime.block_on(career.ready())?;

    let (before, mut warm) = (ResourceCounts::take(), None);
    let mut tally = BTreeMap::<_, usize>::new();
    let rounds = count.div_ceil(ROUND);
    for round in 0..rounds {
        let mut lanes = JoinSet::new();
        for lane in 0..LANES {
            let ids = (round * ROUND..count).take(ROUND).skip(lane).step_by(LANES);
            lanes.spawn_on(make_calls(career.clone(), ids), runtime.handle());
        }
        // To the adapter this is a new Core, which the calls under way must probe together.
        fake_career::set_executable(&core, true)?;
        for ending in runtime.block_on(lanes.join_all()).concat() {
            *tally.entry(ending?).or_default() += 1;
        }

        let now = settle(&stage, &before)?;
        if round % rounds.div_ceil(10) == 0 || round + 1 == rounds {
            println!("{:>7} calls: {now}", tally.values().sum::<usize>());
        }
        if round >= rounds / 10
            && now.resident_kib > *warm.get_or_insert(now.resident_kib) + SLACK_KIB
        {
            return Err(format!("memory has grown: {now}").into());
        }
    }
    tally.iter().for_each(|(ending, count)| println!("{count:>7} {ending}"));
    Ok(())
}

async fn make_calls(
    career: Career,
    ids: impl Iterator<Item = usize>,
) -> Vec<Result<&'static str, String>> {
    let mut endings = Vec::new();
    for id in ids {
        endings.push(RandomCall::draw(id).make(&career).await);
    }
    endings
}

/// Waits until dropped calls have been killed and reaped, then empties the journal.
fn settle(stage: &Stage, before: &ResourceCounts) -> Result<ResourceCounts, Box<dyn Error>> {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        let (now, survivors) = (ResourceCounts::take(), stage.journal().survivors()?.len());
        if survivors == 0 && now.holds_no_more_than(before) {
            for file in fs::read_dir(stage.journal().folder())? {
                fs::remove_file(file?.path())?;
            }
            return Ok(now);
        }
        if Instant::now() > deadline {
            return Err(format!("{survivors} survivors, and {now} after {before}").into());
        }
        thread::sleep(POLL);
    }
}
