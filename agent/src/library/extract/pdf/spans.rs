//! [`Span`], some words that are drawn together, and [`Row`], the spans that share a baseline.
//!
//! Distances are compared in ems: multiples of the size of the text.

use hayro_interpret::kurbo::Rect;

use super::glyphs::{Glyph, ICON, Layer};
use crate::library::extract::lines::{is_bullet, separator, unspaced_heading};

/// A gap that is this much wider than the one between letters is a space.
pub(super) const SPACE_EMS: f64 = 0.14;
/// A gap of this width separates two cells or columns.
pub(super) const CELL_GAP_EMS: f64 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    /// Measured from the top of the first page, with the pages one below the other.
    pub(super) baseline: f64,
    pub(super) size: f64,
    pub(super) first_font: u64,
    pub(super) last_font: u64,
    pub(super) first_word_right: f64,
    pub(super) second_word_left: Option<f64>,
    /// Whether its words are in boxes or between rules, so that it is a list and not a sentence.
    pub(super) has_cells: bool,
    pub(super) page: usize,
    /// Its place in the order of drawing.
    pub(super) order: usize,
}

/// Its spans are in order from the left. [`Row::group`] makes no row without one.
#[derive(Clone, Debug)]
pub(super) struct Row(pub(super) Vec<Span>);

impl Row {
    /// Groups spans by their baselines, from the top down.
    pub(super) fn group(mut spans: Vec<Span>) -> Vec<Self> {
        spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let mut rows: Vec<Self> = Vec::new();
        for span in spans {
            match rows.last_mut() {
                Some(row) if row.is_level_with(&span) => row.0.push(span),
                _ => rows.push(Self(vec![span])),
            }
        }
        for Self(spans) in &mut rows {
            spans.sort_by(|a, b| a.left.total_cmp(&b.left));
            // Shadows, outlines and imitated bold type draw the same text twice.
            spans.dedup_by(|a, b| {
                a.text == b.text && a.left - b.left < (b.right - b.left).min(b.size) / 2.0
            });
        }
        rows
    }

    fn is_level_with(&self, span: &Span) -> bool {
        let first = &self.0[0];
        span.baseline - first.baseline
            < 0.55 * first.size.max(span.size).min(1.5 * first.size.min(span.size))
    }

    pub(super) fn page(&self) -> usize {
        self.0[0].page
    }

    pub(super) fn baseline(&self) -> f64 {
        self.0[0].baseline
    }

    pub(super) fn size(&self) -> f64 {
        self.0.iter().fold(0.0, |size, span| span.size.max(size))
    }

    pub(super) fn text(&self) -> String {
        self.0.iter().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn rows_of_pages(pages: &[Layer]) -> Vec<Row> {
    let (mut rows, mut top, mut order) = (Vec::new(), 0.0, 0);
    for (page, layer) in pages.iter().enumerate() {
        let glyphs = compose_accents(&layer.glyphs);
        let mut spans: Vec<_> = glyphs
            .chunk_by(is_on_same_line)
            .flat_map(|line| spans_of_line(line, &layer.shapes))
            .collect();
        add_drawn_bullets(&mut spans, layer);
        for span in &mut spans {
            (span.page, span.order) = (page, order);
            if let Some(heading) = unspaced_heading(&span.text) {
                span.text = heading;
            }
            span.baseline += top - layer.page.y0;
            order += 1;
        }
        rows.extend(Row::group(spans));
        top += layer.page.height();
    }
    rows
}

/// Whether `next` carries on from `glyph`. A superscript does, and text further left does not.
fn is_on_same_line(glyph: &Glyph, next: &Glyph) -> bool {
    let size = glyph.size.max(next.size);
    (glyph.baseline - next.baseline).abs() < size / 2.0 && next.left > glyph.left - 0.2 * size
}

/// TeX draws `è` as an accent and a letter in one place. Imitated bold draws a letter twice.
fn compose_accents(glyphs: &[Glyph]) -> Vec<Glyph> {
    let combining = |glyph: &Glyph| {
        let index = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛".chars().position(|accent| accent == glyph.character)?;
        "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}".chars().nth(index)
    };
    let mut composed: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for &glyph in glyphs {
        let overlaps = |last: &mut Glyph| {
            let shared = last.right.min(glyph.right) - last.left.max(glyph.left);
            shared > 0.6 * (last.right - last.left).min(glyph.right - glyph.left)
                && (last.baseline - glyph.baseline).abs() < glyph.size / 2.0
        };
        let Some(last) = composed.pop_if(overlaps) else {
            composed.push(glyph);
            continue;
        };
        let accented = |letter: Glyph, character| {
            let base = if letter.character == 'ı' { 'i' } else { letter.character };
            [Glyph { character: base, ..letter }, Glyph { character, left: letter.right, ..letter }]
        };
        match (combining(&last), combining(&glyph)) {
            _ if last.character == glyph.character => composed.push(last),
            (Some(accent), _) => composed.extend(accented(glyph, accent)),
            (_, Some(accent)) => composed.extend(accented(last, accent)),
            _ => composed.extend([last, glyph]),
        }
    }
    composed
}

/// A word, with whether a space character was drawn before it.
struct Word {
    span: Span,
    follows_space: bool,
    /// The gap before it in ems, less any spacing of its letters.
    gap: f64,
}

fn spans_of_line(line: &[Glyph], shapes: &[Rect]) -> Vec<Span> {
    let words = words(line);
    // Justified text has wide spaces too, but all of one width.
    let has_bullet = words.first().is_some_and(|word| word.span.text.chars().count() == 1);
    let gaps = words.iter().skip(1 + usize::from(has_bullet));
    let narrowest = gaps.fold(f64::MAX, |gap, word| word.gap.min(gap));
    let prose_words = words.iter().map(|word| &word.span.text).filter(|word| {
        word.starts_with(char::is_lowercase) || word.ends_with([',', '-', '\u{ad}', '|'])
    });
    let is_prose = 3 * prose_words.count() + usize::from(has_bullet) >= words.len();
    let mut spans: Vec<Span> = Vec::new();
    for Word { span: word, follows_space, gap } in words {
        let is_stretched = is_prose && gap < 3.0 && gap < 1.3 * narrowest && (follows_space || gap < 1.2)
            // TeX puts more space after a sentence.
            || gap < 1.5 && gap < 3.0 * narrowest && spans.last().is_some_and(|it| it.text.ends_with('.'));
        match spans.last_mut() {
            Some(span) if gap < CELL_GAP_EMS || is_stretched => {
                let is_cell = gap > 0.45 && is_divided(span, &word, shapes);
                span.text.extend([
                    if is_cell { separator(&span.text, &word.text) } else { " " },
                    &word.text,
                ]);
                span.has_cells |= is_cell;
                span.second_word_left.get_or_insert(word.left);
                if span.text.len() - word.text.len() <= 4
                    && !span.text.starts_with(char::is_alphanumeric)
                {
                    // A bullet or an icon may have another size and height than its text.
                    (span.size, span.baseline) = (word.size, word.baseline);
                }
                (span.right, span.last_font) = (word.right, word.last_font);
            }
            _ => spans.push(word),
        }
    }
    spans
}

/// Whether a dot, a rule or the sides of two boxes are drawn between the words.
fn is_divided(before: &Span, after: &Span, shapes: &[Rect]) -> bool {
    let middle = after.baseline - 0.3 * after.size;
    let level = shapes.iter().filter(|shape| shape.y0 - 1.5 < middle && middle < shape.y1 + 1.5);
    let is_between = |x: f64| before.right + 0.5 < x && x < after.left - 0.5;
    level.clone().any(|shape| is_between(shape.x0))
        && level.clone().any(|shape| is_between(shape.x1))
}

fn words(line: &[Glyph]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut follows_space, mut previous_spacing) = (false, 0.0);
    let mut previous: Option<&Glyph> = None;
    for one_font in line.chunk_by(|a, b| a.font == b.font && b.left - a.right < 2.0 * a.size) {
        let spacing = letter_spacing(one_font);
        for glyph in one_font {
            if glyph.character == ' ' {
                follows_space = true;
                continue;
            }
            let size = previous.map_or(glyph.size, |it| it.size.max(glyph.size));
            let distance = previous.map_or(0.0, |it| (glyph.left - it.right) / size);
            let gap = distance - previous_spacing;
            let is_mark = |it: &Glyph| it.character == ICON;
            let is_apart =
                gap > SPACE_EMS || follows_space && gap > 0.03 || previous.is_some_and(is_mark);
            match words.last_mut() {
                Some(Word { span, .. }) if !is_apart => {
                    span.text.push(glyph.character);
                    span.right = span.right.max(glyph.right);
                    (span.first_word_right, span.last_font) = (span.right, glyph.font);
                }
                _ => words.push(Word {
                    span: Span::of(glyph),
                    follows_space,
                    gap: gap - previous_spacing,
                }),
            }
            (previous, previous_spacing, follows_space) = (Some(glyph), spacing, false);
        }
    }
    words
}

/// The usual gap between two letters, in ems. Headings often have a wide one.
fn letter_spacing(glyphs: &[Glyph]) -> f64 {
    let pairs =
        glyphs.windows(2).filter(|pair| pair.iter().all(|it| it.character.is_alphanumeric()));
    let mut gaps: Vec<_> =
        pairs.map(|pair| (pair[1].left - pair[0].right) / pair[0].size).collect();
    if gaps.len() < 2 {
        return 0.0;
    }
    let middle = (gaps.len() - 1) / 2;
    let (_, &mut gap, _) = gaps.select_nth_unstable_by(middle, f64::total_cmp);
    if gap < CELL_GAP_EMS { gap.max(0.0) } else { 0.0 }
}

impl Span {
    fn of(glyph: &Glyph) -> Self {
        let &Glyph { character, left, right, baseline, size, font, .. } = glyph;
        Self {
            text: character.into(),
            left,
            right,
            baseline,
            size,
            first_font: font,
            last_font: font,
            first_word_right: right,
            second_word_left: None,
            has_cells: false,
            page: 0,
            order: 0,
        }
    }

    /// Puts a bullet whose left edge is at `left` before the text.
    fn prepend(&mut self, bullet: &str, left: f64) {
        self.text = format!("{bullet} {}", self.text);
        (self.second_word_left, self.left) = (Some(self.left), left);
    }
}

/// Joins each bullet that stands by itself, as a shape or as a character, to the text on its right.
/// Otherwise the bullets of a list would look like a column.
fn add_drawn_bullets(spans: &mut Vec<Span>, layer: &Layer) {
    let is_marker = |span: &mut Span| {
        let mut characters = span.text.chars();
        let first = characters.next().filter(|&c| is_bullet(c) || c == ICON || "-–*o".contains(c));
        first.is_some() && characters.next().is_none()
    };
    let markers: Vec<_> = spans.extract_if(.., is_marker).collect();
    let mut attach = |bullet: &str, left: f64, right: f64, middle: f64| {
        let is_level = |span: &Span| (0.0..0.8 * span.size).contains(&(span.baseline - middle));
        let is_beside = |span: &&mut Span| {
            is_level(span) && (0.1..2.5).contains(&((span.left - right) / span.size))
        };
        let text = spans.iter_mut().filter(is_beside).min_by(|a, b| a.left.total_cmp(&b.left));
        text.filter(|text| !text.text.starts_with(is_bullet))
            .map(|text| text.prepend(bullet, left))
            .is_some()
    };
    let mut unattached = Vec::new();
    for marker in markers {
        let bullet = if marker.text == "o" { "•" } else { &marker.text };
        if !attach(bullet, marker.left, marker.right, marker.baseline - 0.3 * marker.size) {
            unattached.push(marker);
        }
    }
    let is_dot = |it: &&Rect| it.height() < 8.0 && (it.width() - it.height()).abs() < 1.0;
    for dot in layer.shapes.iter().filter(is_dot) {
        attach("•", dot.x0, dot.x1, dot.center().y);
    }
    spans.append(&mut unattached);
    // What is left of bullets and icons is decoration, such as a rating of five stars.
    spans.retain(|span| span.text.chars().any(|c| !is_bullet(c) && c != ICON && c != ' '));
}
