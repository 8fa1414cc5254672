//! One run or a merged matrix, laid out for reading. JUnit, GitHub and the page render only this,
//! so they cannot disagree about the verdict.

use std::{cmp::Reverse, collections::BTreeMap};

use career_cases::Requirement;

use super::{
    CaseResult, Column, Place, Report, Verdict,
    display_status::{DisplayStatus, Tally, Tone},
};

pub(crate) struct Overview<'r> {
    pub(crate) verdict: Verdict,
    /// What was tested, and where.
    pub(crate) subject: String,
    /// Why the gate failed.
    pub(crate) problems: Vec<String>,
    /// What the verdict does not speak for.
    pub(crate) gaps: Vec<String>,
    pub(crate) columns: Vec<Column<'r>>,
}

/// One case, across the columns.
pub(crate) struct Row<'r> {
    pub(crate) case: &'r CaseResult,
    pub(crate) outcomes: Vec<Option<DisplayStatus>>,
    /// Each distinct thing that there is to say about it, the worst first.
    pub(crate) accounts: Vec<Account<'r>>,
}

/// What happened in some columns. A fault that is the same on eight targets is told once.
pub(crate) struct Account<'r> {
    pub(crate) outcome: DisplayStatus,
    pub(crate) columns: Vec<usize>,
    /// That of the first of them.
    pub(crate) result: &'r CaseResult,
}

/// One group of requirements, and how its cases did in each column.
pub(crate) struct Group<'r> {
    pub(crate) id: &'r str,
    pub(crate) tallies: Vec<Tally>,
}

impl<'r> Overview<'r> {
    pub(crate) fn of_run(report: &'r Report) -> Self {
        let place = Place::of(report);
        Self {
            verdict: report.verdict,
            subject: report.subject(&place.machine()),
            problems: Vec::new(),
            gaps: report.not_certified(),
            columns: vec![Column { place, reports: vec![report] }],
        }
    }

    /// Every case, the worst first and otherwise in the order of their ids.
    pub(crate) fn rows(&self) -> Vec<Row<'r>> {
        let mut rows = BTreeMap::new();
        for (index, column) in self.columns.iter().enumerate() {
            for (case, outcome) in column.results() {
                let outcomes = || vec![None; self.columns.len()];
                let new = || Row { case, outcomes: outcomes(), accounts: Vec::new() };
                rows.entry(&case.id).or_insert_with(new).add(index, case, outcome);
            }
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.iter_mut().for_each(|row| row.accounts.sort_by_key(|it| Reverse(it.outcome)));
        rows.sort_by_cached_key(|row| Reverse(row.outcomes.iter().max().copied()));
        rows
    }

    /// What fails the run, each fault once.
    pub(crate) fn failures(&self) -> Vec<Account<'r>> {
        let accounts = self.rows().into_iter().flat_map(|row| row.accounts);
        accounts.filter(|account| account.outcome.tone() == Tone::Bad).collect()
    }

    /// The groups that any case touched, in the contract's order.
    pub(crate) fn groups(&self) -> Vec<Group<'r>> {
        let mut groups = BTreeMap::<&str, Vec<Tally>>::new();
        for (index, column) in self.columns.iter().enumerate() {
            for (case, outcome) in column.results() {
                let mut ids: Vec<_> = case.touched().map(Requirement::group_of).collect();
                ids.sort_unstable();
                ids.dedup();
                for id in ids {
                    let empty = || self.columns.iter().map(|_| Tally::default()).collect();
                    groups.entry(id).or_insert_with(empty)[index].add(outcome);
                }
            }
        }
        let mut groups: Vec<_> =
            groups.into_iter().map(|(id, tallies)| Group { id, tallies }).collect();
        groups.sort_by_key(|group| {
            Requirement::all().iter().position(|it| it.group() == group.id).unwrap_or(usize::MAX)
        });
        groups
    }

    /// Where `account` happened, as a phrase.
    pub(crate) fn places(&self, account: &Account<'_>) -> String {
        if account.columns.len() > 2 && account.columns.len() == self.columns.len() {
            return format!("all {} runs", self.columns.len());
        }
        let places = account.columns.iter().map(|index| self.columns[*index].place.to_string());
        places.collect::<Vec<_>>().join(", ")
    }
}

impl<'r> Row<'r> {
    fn add(&mut self, column: usize, result: &'r CaseResult, outcome: DisplayStatus) {
        self.outcomes[column] = self.outcomes[column].max(Some(outcome));
        if outcome == DisplayStatus::Passed {
            return;
        }
        let is_the_same = |it: &&mut Account<'_>| {
            (it.outcome, &it.result.findings, &it.result.note)
                == (outcome, &result.findings, &result.note)
        };
        match self.accounts.iter_mut().find(is_the_same) {
            Some(account) => account.columns.push(column),
            None => self.accounts.push(Account { outcome, columns: vec![column], result }),
        }
    }
}

impl Group<'_> {
    pub(crate) fn title(&self) -> &str {
        Requirement::group_title(self.id).unwrap_or(self.id)
    }
}
