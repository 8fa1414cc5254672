use std::fmt;

use super::{
    CaseResult, CoreKind, Execution, Report,
    display_status::{DisplayStatus, Tally},
};

/// One place where the suite ran, or should have: its report, or the reports of its shards.
pub(crate) struct Column<'r> {
    pub(crate) place: Place<'r>,
    /// Empty if they are missing.
    pub(crate) reports: Vec<&'r Report>,
}

/// What sets one column apart from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place<'r> {
    pub(crate) target: &'r str,
    pub(crate) execution: Execution,
    pub(crate) build: &'r str,
    pub(crate) core: CoreKind,
}

impl<'r> Column<'r> {
    pub(crate) fn results(&self) -> impl Iterator<Item = (&'r CaseResult, DisplayStatus)> {
        self.reports.iter().flat_map(|report| {
            report.cases.iter().map(|case| (case, DisplayStatus::of(case, report.strict)))
        })
    }

    pub(crate) fn tally(&self) -> Tally {
        self.results().map(|(_, outcome)| outcome).collect()
    }
}

impl<'r> Place<'r> {
    pub(crate) fn of(report: &'r Report) -> Self {
        let Report { target, execution, build, core, .. } = report;
        Self { target, execution: *execution, build, core: core.kind }
    }

    /// The target that the cases saw, which under an emulator is not the host's.
    pub(crate) fn platform(&self) -> &'r str {
        match self.execution {
            Execution::Native => self.target,
            Execution::Emulated => self.build,
        }
    }

    /// What a reader must know besides the platform.
    pub(crate) fn caveat(&self) -> Option<String> {
        match self.execution {
            Execution::Emulated => Some(format!("emulated on {}", self.target)),
            Execution::Native => {
                (self.build != self.target).then(|| format!("{} build", self.build))
            }
        }
    }

    /// The platform and its caveat.
    pub(crate) fn machine(&self) -> String {
        let caveat = self.caveat().map(|caveat| format!(" ({caveat})"));
        format!("{}{}", self.platform(), caveat.unwrap_or_default())
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with the {} Core", self.machine(), self.core)
    }
}
