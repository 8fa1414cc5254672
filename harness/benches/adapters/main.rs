//! Times a bare spawn, our adapter and any other adapter, interleaved in one run.
//!
//! `cargo bench --bench adapters -- [--core CAREER] [--adapter 'DRIVER ARGS'] [--rounds N]`
//!
//! The rows for a real Core need `--core`, and the rows for a launcher need `node` on `PATH`.
//! Relative paths start at the repository's root.

mod bare;
mod fixture;
#[expect(dead_code, reason = "compiled by itself, and included here only to be linted")]
mod idle_core;
mod other_adapter;
mod ours;

use std::{env, hint::black_box, path::PathBuf, time::Duration};

use anyhow::Result;
use career_matrix::Operation;
use clap::Parser;

use self::{bare::Bare, fixture::Fixture, other_adapter::OtherAdapter, ours::Ours};

const AT_ONCE: usize = 16;
const CALLS_EACH: usize = 20;

#[derive(Parser)]
struct Arguments {
    /// A real `career`, whose release all the rows then use
    #[arg(long)]
    core: Option<PathBuf>,
    /// The driver of another adapter
    #[arg(long)]
    adapter: Option<String>,
    /// The rounds of the quickest rows. Slower ones take fewer
    #[arg(long, default_value_t = 1000)]
    rounds: usize,
    /// Only the rows whose name holds this
    #[arg(default_value = "")]
    filter: String,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One way of calling Core.
trait Caller {
    fn call(&mut self, operation: &Operation) -> Result<Duration>;

    /// The time for [`AT_ONCE`] callers to make [`CALLS_EACH`] calls each.
    fn calls_at_once(&mut self) -> Result<Duration>;

    /// A new process that makes one call: its whole time, and its peak memory in KiB.
    fn first_call(&mut self, operation: &Operation) -> Result<(Duration, Option<u64>)>;
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Warm,
    AtOnce,
    First,
    Large,
    LargeMemory,
    StartedAhead,
    HeavyHost,
}

fn main() -> Result<()> {
    ours::run_if_one_call()?;
    bare::run_if_one_call()?;
    let arguments = Arguments::parse();
    // Cargo starts a benchmark in its package's folder.
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let folder = tempfile::tempdir()?;
    let idle = Fixture::idle(folder.path(), arguments.core.as_deref())?;
    let real = arguments.core.as_deref().map(|core| idle.with_core(core)).transpose()?;
    let launched = real.as_ref().unwrap_or(&idle).behind_a_launcher()?;

    println!(
        "{:<42}{:>11}{:>11}{:>11}{:>11}{:>12}",
        "median", "bare", "ours", "other", "ours/bare", "other/ours"
    );
    for (name, fixture, measure, divisor) in [
        ("warm call, real Core", real.as_ref(), Measure::Warm, 2),
        ("warm call, idle Core", Some(&idle), Measure::Warm, 1),
        ("16 at once, idle Core, per call", Some(&idle), Measure::AtOnce, 40),
        ("first call as a process, idle Core", Some(&idle), Measure::First, 40),
        ("32 MiB result", Some(&idle), Measure::Large, 100),
        ("32 MiB result as a process", Some(&idle), Measure::LargeMemory, 300),
        ("through a launcher", launched.as_ref(), Measure::Warm, 50),
        ("through a launcher, ours started ahead", launched.as_ref(), Measure::StartedAhead, 50),
        ("warm call, idle Core, 2 GiB host", Some(&idle), Measure::HeavyHost, 1),
    ] {
        match fixture {
            _ if !name.contains(&arguments.filter) => {}
            Some(fixture) => {
                row(name, fixture, measure, (arguments.rounds / divisor).max(1), &arguments)?;
            }
            None => println!("{name:<42}  skipped"),
        }
    }
    Ok(())
}

fn row(
    name: &str,
    fixture: &Fixture,
    measure: Measure,
    rounds: usize,
    arguments: &Arguments,
) -> Result<()> {
    let _resident = black_box(vec![1_u8; if measure == Measure::HeavyHost { 2 << 30 } else { 0 }]);
    let mut callers: Vec<Box<dyn Caller>> = vec![
        Box::new(Bare(fixture.clone())),
        Box::new(Ours::new(fixture, measure == Measure::StartedAhead)?),
    ];
    if let Some(command) = arguments.adapter.as_ref().filter(|_| measure != Measure::HeavyHost) {
        callers.push(Box::new(OtherAdapter::new(command, fixture)?));
    }

    let mut samples = vec![Vec::new(); callers.len()];
    let mut order = Vec::from_iter(0..callers.len());
    let mut random = fastrand::Rng::with_seed(0);
    // The first round only warms. A shuffle has everybody follow everybody else equally often,
    // which a rotation does not.
    for round in 0..=rounds {
        random.shuffle(&mut order);
        for &index in &order {
            // A driver may still be busy after its answer, and has pushed the next caller's code
            // out of the caches. One call that is not counted takes that cost.
            if matches!(measure, Measure::Warm | Measure::HeavyHost) {
                sample(&mut *callers[index], measure)?;
            }
            let sample = sample(&mut *callers[index], measure)?;
            samples[index].extend((round > 0).then_some(sample));
        }
    }
    let medians: Vec<_> =
        samples.iter_mut().map(|samples| *samples.select_nth_unstable(rounds / 2).1).collect();
    print_row(
        name,
        &medians.iter().map(|(time, _)| time.as_secs_f64() * 1e3).collect::<Vec<_>>(),
        "ms",
    );
    let peaks: Option<Vec<_>> =
        medians.iter().map(|(_, peak)| peak.map(|kib| kib as f64 / 1024.0)).collect();
    if let Some(peaks) = peaks {
        print_row("  peak memory", &peaks, "MiB");
    }
    Ok(())
}

fn sample(caller: &mut dyn Caller, measure: Measure) -> Result<(Duration, Option<u64>)> {
    Ok(match measure {
        Measure::Warm | Measure::StartedAhead | Measure::HeavyHost => {
            (caller.call(&fixture::SMALL)?, None)
        }
        Measure::AtOnce => (caller.calls_at_once()? / (AT_ONCE * CALLS_EACH) as u32, None),
        Measure::Large => (caller.call(&fixture::LARGE)?, None),
        Measure::First => caller.first_call(&fixture::SMALL)?,
        Measure::LargeMemory => caller.first_call(&fixture::LARGE)?,
    })
}

fn print_row(name: &str, values: &[f64], unit: &str) {
    let cell = |index: usize| match values.get(index) {
        Some(value) => format!("{value:.*} {unit}", if *value < 10.0 { 3 } else { 1 }),
        None => "-".to_owned(),
    };
    let ratio = |index: usize| {
        values.get(index).map_or("-".to_owned(), |it| format!("{:.2}", it / values[index - 1]))
    };
    println!(
        "{name:<42}{:>11}{:>11}{:>11}{:>11}{:>12}",
        cell(0),
        cell(1),
        cell(2),
        ratio(1),
        ratio(2)
    );
}
