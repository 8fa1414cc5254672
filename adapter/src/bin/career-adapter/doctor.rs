use std::{
    io::{self, Write},
    process::ExitCode,
};

use career_adapter::{CancellationToken, Career, Source};

pub(crate) async fn run(career: &Career, cancel: CancellationToken) -> io::Result<ExitCode> {
    let diagnosis = career.diagnose(cancel).await;
    let mut out = process_boundary::stdout();
    writeln!(out, "Looking for Career Core {}\n", career.release().version)?;
    for (source, error) in diagnosis.misses() {
        writeln!(out, "  no   {:<16} {}", label(*source), error.message())?;
    }
    match diagnosis.chosen() {
        Ok((source, path)) => {
            // Quoted and escaped, since a file name can hold terminal controls.
            writeln!(out, "  yes  {:<16} {path:?} passed the probe.", label(source))?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            writeln!(out, "\nA call would fail with {}.", error.code().as_str())?;
            Ok(ExitCode::FAILURE)
        }
    }
}

fn label(source: Source) -> &'static str {
    match source {
        Source::Explicit => "CAREER_CLI_PATH",
        Source::Path => "PATH",
        Source::PackageLocal => "package-local",
        Source::Acquired => "npm",
    }
}
