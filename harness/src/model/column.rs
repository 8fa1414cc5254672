use std::fmt;

use super::{
    CaseResult, CoreKind, Coverage, Execution, Report,
    display_status::{DisplayStatus, Tally},
};

/// One target and Core of a matrix, with its report or the reports of its shards.
pub(crate) struct Column<'r> {
    pub(crate) key: ColumnKey<'r>,
    /// Empty if the gate needs this column and got no report for it.
    pub(crate) reports: Vec<&'r Report>,
}

/// Where and how a run took place. Reports with equal keys share a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ColumnKey<'r> {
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

    /// A shard knows only its own cases, so this is worked out again from all of them.
    pub(crate) fn coverage(&self) -> Vec<Coverage> {
        let recorded = || self.reports.iter().flat_map(|report| &report.requirements);
        let total = |id: &str| {
            let totals = recorded().filter(|it| it.id == id);
            totals.map(|it| it.cases.len() + it.left_out).max().unwrap_or_default()
        };
        Coverage::of(self.results().map(|(case, _)| case), total)
    }

    pub(crate) fn tally(&self) -> Tally {
        self.results().map(|(_, status)| status).collect()
    }
}

impl<'r> ColumnKey<'r> {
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

    /// How the run differs from a native one of its own build, if it does.
    pub(crate) fn qualifier(&self) -> Option<String> {
        match self.execution {
            Execution::Emulated => Some(format!("emulated on {}", self.target)),
            Execution::Native => {
                (self.build != self.target).then(|| format!("{} build", self.build))
            }
        }
    }

    /// The platform and its qualifier.
    pub(crate) fn machine(&self) -> String {
        let qualifier = self.qualifier().map(|qualifier| format!(" ({qualifier})"));
        format!("{}{}", self.platform(), qualifier.unwrap_or_default())
    }
}

impl fmt::Display for ColumnKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with the {} Core", self.machine(), self.core)
    }
}
