//! [`Mark`]: how the page shows a case's status or a requirement's standing.

use maud::{Markup, Render, html};
use serde::Serialize;

use crate::model::{DisplayStatus, Standing};

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Mark {
    pub(super) label: &'static str,
    /// It says the same as the colour, for those who do not see that.
    pub(super) symbol: &'static str,
    /// The CSS class that gives the colour.
    pub(super) class: &'static str,
}

impl From<DisplayStatus> for Mark {
    fn from(status: DisplayStatus) -> Self {
        let (symbol, class) = match status {
            DisplayStatus::NotApplicable => ("–", "neutral"),
            DisplayStatus::Passed => ("✓", "good"),
            DisplayStatus::PassedWithFinding => ("!", "warning"),
            DisplayStatus::KnownFailure => ("≈", "warning"),
            DisplayStatus::Unsupported => ("○", "warning"),
            DisplayStatus::NotHardened => ("△", "hardened"),
            DisplayStatus::FailedHardened => ("▲", "hardened"),
            DisplayStatus::Error => ("?", "bad"),
            DisplayStatus::Failed => ("✕", "bad"),
        };
        Self { label: status.label(), symbol, class }
    }
}

impl From<Standing> for Mark {
    fn from(standing: Standing) -> Self {
        let (symbol, class) = match standing {
            Standing::Holds => ("✓", "good"),
            Standing::PartlyTested => ("◐", "warning"),
            Standing::Untested => ("–", "neutral"),
            Standing::NotHardened => ("△", "hardened"),
            Standing::Broken => ("✕", "bad"),
        };
        Self { label: standing.name(), symbol, class }
    }
}

/// Its entry in the legend.
impl Render for Mark {
    fn render(&self) -> Markup {
        html! { span { span.mark.(self.class) { (self.symbol) } " " (self.label) } }
    }
}
