//! A plot of old against new scores. A score that did not move lies on the diagonal.

use maud::{Markup, html};

use crate::{diff::effect::ScoreMoves, text::count};

const TICKS: [i32; 5] = [0, 25, 50, 75, 100];

pub(super) fn figure(scores: &ScoreMoves) -> Markup {
    let caption = format!("{}: {} of {} moved", scores.title(), scores.moved(), scores.compared);
    // The dots that moved are drawn last, so that none is hidden.
    let (steady, moved): (Vec<_>, Vec<_>) =
        scores.points.iter().partition(|((old, new), _)| old == new);
    html! {
        figure.card {
            svg viewBox="-16 -5 122 121" role="img" aria-label=(caption) {
                @for tick in TICKS {
                    path.grid d=(format!("M{tick} 0V100M0 {tick}H100")) {}
                    text x=(tick) y="107" { (tick) }
                    text x="-6" y=(101 - tick) { (tick) }
                }
                path.grid d="M0 100L100 0" {}
                text x="50" y="114" { "old score" }
                text transform="translate(-12 50) rotate(-90)" { "new score" }
                @for (&(old, new), &documents) in steady.into_iter().chain(moved) {
                    @let direction = if new > old { "good" } else if new < old { "bad" } else { "neutral" };
                    @let radius = 0.8 + 0.25 * f64::from(documents.ilog2());
                    circle .(direction) cx=(old.clamp(0, 100)) cy=(100 - new.clamp(0, 100)) r=(radius) {
                        title { (old) " to " (new) ": " (count(documents, "document")) }
                    }
                }
            }
            figcaption { (caption) }
        }
    }
}
