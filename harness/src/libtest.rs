//! The cases as tests, for `cargo test` and `cargo nextest`.

use std::{
    num::NonZero,
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use anyhow::Result;
use career_cases::{Case, Subject, Suite};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use process_boundary::CancellationToken;

use crate::{
    model::{CaseResult, DisplayStatus, Status},
    render::explanation::explain_plainly,
    run::{Options, RunContext, Selection, Worker},
    subject::driver::CommandLine,
};

/// Turns the suite into tests of one driver. It is all the `main` of a test with `harness = false`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     career_conformance::Tests::of_driver(["target/debug/my-driver"]).strict().run()
/// }
/// ```
///
/// A case that is slow, for another system, unsupported or known to fail shows as ignored.
#[must_use]
pub struct Tests {
    options: Options,
    with_core: bool,
    core: Option<String>,
}

impl Tests {
    /// Tests of the driver with this program and these arguments.
    pub fn of_driver<'a>(command: impl IntoIterator<Item = &'a str>) -> Self {
        // The test executable is also the fake, so it must find that out before all else.
        fake_career::run_if_staged();
        let adapter = Some(CommandLine(command.into_iter().map(String::from).collect()));
        Self { options: Options { adapter, ..Options::default() }, with_core: false, core: None }
    }

    /// Holds the adapter to the hardened cases too. Otherwise one that fails shows as ignored.
    pub fn strict(mut self) -> Self {
        self.options.strict = true;
        self
    }

    /// Adds the cases that test the fake Core and its package, not the adapter.
    pub fn with_core_cases(mut self) -> Self {
        self.with_core = true;
        self
    }

    /// Adds the case files in `folder`.
    pub fn cases(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.cases.push(folder.into());
        self
    }

    /// Excuses the cases that fail just as this known-failures file says. A stale entry fails its
    /// case, and one that names no case fails the test `known-failures`.
    pub fn known_failures(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.known_failures = Some(file.into());
        self
    }

    /// Takes honest answers from this Core in place of the fake. It is written as for `--core`.
    pub fn core(mut self, core: impl Into<String>) -> Self {
        self.core = Some(core.into());
        self
    }

    /// Holds the adapter to this release, a version or a file, and not to the one that it reports.
    pub fn release(mut self, release: impl Into<String>) -> Self {
        self.options.release = Some(release.into());
        self
    }

    /// Runs the tests that the command line selects.
    pub fn run(mut self) -> ExitCode {
        let mut arguments = Arguments::from_args();
        self.options.jobs = arguments.test_threads.and_then(NonZero::new);
        let loaded = self.core.as_deref().map(str::parse).transpose().and_then(|core| {
            self.options.core = core.unwrap_or_default();
            Selection::load(&self.options.cases)
        });
        let suite = match loaded {
            Ok(suite) => suite,
            Err(error) => {
                eprintln!("error: {error:#}");
                return ExitCode::FAILURE;
            }
        };
        let run = Arc::new(TestRun {
            options: self.options,
            suite,
            idle: Mutex::default(),
            context: OnceLock::new(),
        });
        let wanted = |case: &&Case| self.with_core || case.subject() == Subject::Adapter;
        let trials = run.suite.cases().filter(wanted).map(|case| {
            let ignored = case.slow || !case.applies_here();
            let (run, case) = (run.clone(), case.clone());
            Trial::ignorable_test(case.id.to_string(), move || run.run(&case))
                .with_ignored_flag(ignored)
        });
        let entries = run.options.known_failures.is_some().then(|| {
            let run = run.clone();
            Trial::test("known-failures", move || run.match_known_failures())
        });
        if arguments.test_threads.is_none() && !arguments.list {
            // If the run cannot be opened, each test reports why.
            arguments.test_threads = run.context().ok().map(|context| context.pace.jobs);
        }
        libtest_mimic::run(&arguments, trials.chain(entries).collect()).exit_code()
    }
}

/// What the tests share. Its context is opened only when needed, so listing them starts nothing.
struct TestRun {
    suite: Suite,
    options: Options,
    idle: Mutex<Vec<Worker>>,
    context: OnceLock<Result<RunContext>>,
}

impl TestRun {
    fn context(&self) -> Result<&RunContext, String> {
        let open = || RunContext::open(self.options.clone(), &self.suite, CancellationToken::new());
        self.context.get_or_init(open).as_ref().map_err(|error| format!("{error:#}"))
    }

    fn run(&self, case: &Case) -> Result<Completion, Failed> {
        let context = self.context()?;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = idle().pop();
        let worker = worker
            .map_or_else(|| Worker::new(context), Ok)
            .map_err(|error| format!("{error:#}"))?;
        let result = worker.run(case, context).ok_or("interrupted")?;
        idle().push(worker);

        match result.status {
            _ if result.fails_the_run(self.options.strict) => Err(self.explain(&result).into()),
            Status::Passed => Ok(Completion::Completed),
            _ => Ok(Completion::ignored_with(result.note.as_deref().unwrap_or("not hardened"))),
        }
    }

    fn match_known_failures(&self) -> Result<(), Failed> {
        let unmatched = self.context()?.known_failures.unmatched(&self.suite);
        let failures: String = unmatched.map(|result| self.explain(&result)).collect();
        if failures.is_empty() { Ok(()) } else { Err(failures.into()) }
    }

    fn explain(&self, result: &CaseResult) -> String {
        explain_plainly(result, DisplayStatus::of(result, self.options.strict))
    }
}
