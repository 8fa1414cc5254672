use std::{
    io::{self, Write},
    process::ExitCode,
};

use career_adapter::{CancellationToken, Career, CoreSource};

pub(crate) async fn run(career: &Career, cancel: CancellationToken) -> io::Result<ExitCode> {
    let diagnosis = career.diagnose(cancel).await;
    let mut out = process_boundary::stdout();
    writeln!(out, "Looking for Career Core {}\n", career.release().version)?;
    for (source, error) in diagnosis.misses() {
        writeln!(out, "  no   {:<16} {}", label(*source), error.message())?;
        // A path is quoted and escaped, since a file name can hold terminal controls.
        let details = diagnosis.evidence(*source).into_iter().flat_map(|seen| {
            [
                seen.path().map(|path| format!("path: {path:?}")),
                seen.version().map(|version| format!("version: {version}")),
                seen.launcher_code().map(|code| format!("launcher's error: {code}")),
            ]
        });
        for detail in details.flatten() {
            writeln!(out, "{:24}{detail}", "")?;
        }
    }
    match diagnosis.chosen() {
        Ok((source, path)) => {
            writeln!(out, "  yes  {:<16} {path:?} passed the probe.", label(source))?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            writeln!(out, "\nA call would fail with {}.", error.code().as_str())?;
            Ok(ExitCode::FAILURE)
        }
    }
}

fn label(source: CoreSource) -> &'static str {
    match source {
        CoreSource::Explicit => "CAREER_CLI_PATH",
        CoreSource::Path => "PATH",
        CoreSource::PackageLocal => "package-local",
        CoreSource::Acquired => "npm",
    }
}
