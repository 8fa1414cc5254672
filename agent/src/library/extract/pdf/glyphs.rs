//! [`Glyph`]: one character and its place on the page, as `hayro` reports it.

use std::{
    collections::{BTreeMap, HashSet},
    f64::consts::TAU,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, SoftMask, TransformExt,
    font::{self, GlyphRun},
    hayro_cmap::BfString,
    hayro_syntax::{
        Pdf,
        object::{self, Dict},
        page::Page,
    },
    interpret_page,
    kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2},
};

use crate::library::{
    extract::lines::is_bullet,
    icon::{is_icon, is_private},
    reader::protocol::Failure,
};

/// Stands for a picture in the text, such as an envelope before an address.
pub(super) const ICON: char = '\u{fffc}';
const UNMAPPED: char = char::REPLACEMENT_CHARACTER;
/// A page with more is refused before the work of ordering it.
const MAX_GLYPHS: usize = 100_000;
/// A page with more is a drawing, and its other shapes are not looked at.
const MAX_SHAPES: usize = 2_000;
/// Directions of writing are rounded to this many in a full turn, so a skewed scan has only one.
const DIRECTIONS: i32 = 24;

/// Lengths are in points. `x` grows in the direction of writing, and `y` down the page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub(super) character: char,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// Equal for the glyphs of one font.
    pub(super) font: u64,
    /// Its number in that font.
    pub(super) code: u32,
}

/// All that one page has in one direction of writing, turned upright.
pub(super) struct Layer {
    /// The glyphs are in the order in which they were drawn.
    pub(super) glyphs: Vec<Glyph>,
    /// The bounds of shapes no higher than a line, such as bullets and the boxes around skills.
    pub(super) shapes: Vec<Rect>,
    pub(super) page: Rect,
}

/// The page's layers, the one with most text first. Diagonal text is a watermark and is left out.
pub(super) fn of_page<'a>(
    pdf: &'a Pdf,
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
) -> Result<Vec<Layer>, Failure> {
    let has_bad_font = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_bad_font);
    let warning_sink = Arc::new(move |warning| {
        flag.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let makers = [&pdf.metadata().producer, &pdf.metadata().creator];
    let mut collector = Collector {
        clips: vec![area],
        is_from_tex: makers.into_iter().flatten().any(|it| it.windows(3).any(|it| it == b"TeX")),
        ..Collector::default()
    };
    interpret_page(
        page,
        &mut Context::new(transform, area, cache, pdf.xref(), settings),
        &mut collector,
    );

    let Collector { glyphs, shapes, .. } = collector;
    let has_lost_content = page.page_stream().is_none() && page.raw().contains_key(b"Contents");
    if has_bad_font.load(Ordering::Relaxed) || has_lost_content {
        return Err(Failure::Invalid);
    }
    if glyphs.len() > MAX_GLYPHS {
        return Err(Failure::TooLong);
    }
    let mut by_direction = BTreeMap::<_, Vec<_>>::new();
    for (direction, glyph) in glyphs {
        by_direction.entry(direction).or_default().push(glyph);
    }
    let mut by_direction: Vec<_> = by_direction.into_iter().collect();
    by_direction.sort_by_key(|(_, glyphs)| std::cmp::Reverse(glyphs.len()));
    let mut layers = Vec::new();
    for (direction, mut glyphs) in by_direction {
        if layers.is_empty() || direction % (DIRECTIONS / 4) == 0 {
            resolve_unmapped(&mut glyphs)?;
            let turn = |rect: Rect| upright_transform(direction).transform_rect_bbox(rect);
            let shapes = shapes.iter().copied().map(turn).collect();
            layers.push(Layer { glyphs, shapes, page: turn(area) });
        }
    }
    Ok(layers)
}

fn upright_transform(direction: i32) -> Affine {
    Affine::rotate(-TAU * f64::from(direction) / f64::from(DIRECTIONS))
}

/// A device that draws nothing, and keeps the text.
#[derive(Default)]
struct Collector {
    /// Each with its direction of writing.
    glyphs: Vec<(i32, Glyph)>,
    shapes: Vec<Rect>,
    /// The area in which drawing shows is the last.
    clips: Vec<Rect>,
    /// For each open marked sequence that says what its glyphs mean: that, and where they start.
    marked: Vec<Option<(String, usize)>>,
    is_from_tex: bool,
}

impl Collector {
    /// Shares the glyph's width among the characters that it stands for.
    fn push(&mut self, direction: i32, glyph: Glyph, text: &str) {
        let width = (glyph.right - glyph.left) / text.chars().count() as f64;
        for (character, index) in text.chars().zip(0..) {
            let left = glyph.left + width * f64::from(index);
            let character = match character {
                // Adobe's fonts keep old-style digits and small capitals here.
                '\u{f721}'..='\u{f77a}' => char::from(character as u8),
                _ if character.is_whitespace() => ' ',
                _ if character.is_control() => UNMAPPED,
                _ if is_icon(character) && !is_private(character) && !is_bullet(character) => ICON,
                _ => character,
            };
            if self.glyphs.len() <= MAX_GLYPHS {
                self.glyphs
                    .push((direction, Glyph { character, left, right: left + width, ..glyph }));
            }
        }
    }
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for drawn in run.glyphs() {
            // A glyph is 1,000 units high.
            let transform = props.transform * drawn.transform();
            let [a, b, ..] = transform.as_coeffs();
            let along = Vec2::new(a, b);
            let scale = along.length();
            let size = 1000.0 * transform.determinant().abs() / scale;
            let middle = transform * Point::new(100.0, 300.0);
            if !size.is_normal() || self.clips.last().is_some_and(|clip| !clip.contains(middle)) {
                continue;
            }
            let (advance, font, fallback) = match &**drawn {
                font::Glyph::Outline(it) => (it.advance_width(), it.identifier().font_key(), None),
                font::Glyph::Type3(it) => {
                    (it.advance_width(), 0, self.is_from_tex.then(|| tex_text(it.char_code())))
                }
            };
            let turns = if b == 0.0 && a > 0.0 { 0.0 } else { along.atan2() / TAU };
            let direction = ((turns * f64::from(DIRECTIONS)).round() as i32).rem_euclid(DIRECTIONS);
            let origin = transform * Point::ZERO;
            let Point { x: left, y: baseline } =
                if direction == 0 { origin } else { upright_transform(direction) * origin };
            let right = left + scale * f64::from(advance.unwrap_or(500.0).abs());
            let (font, code) = (font as u64, drawn.char_code());
            let glyph = Glyph { character: UNMAPPED, left, right, baseline, size, font, code };
            match (drawn.as_unicode(), &**drawn) {
                (Some(BfString::Char(c)), _) => {
                    self.push(direction, glyph, c.encode_utf8(&mut [0; 4]));
                }
                (Some(BfString::String(text)), _) => {
                    self.push(direction, glyph, &repair_swapped_ligature(text));
                }
                (None, font::Glyph::Outline(it))
                    if code != 0 && it.outline().is_empty() && it.glyph_id().to_u32() != 0 =>
                {
                    self.push(direction, glyph, " ");
                }
                (None, _) => self.push(direction, glyph, &fallback.unwrap_or(UNMAPPED.into())),
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        let shape = props.transform.transform_rect_bbox(path.control_box());
        if (1.5..40.0).contains(&shape.height()) && self.shapes.len() < MAX_SHAPES {
            self.shapes.push(shape);
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text = properties.and_then(|it| it.get::<object::String<'_>>(b"ActualText"));
        // A byte order mark overrides the encoding.
        let text =
            text.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned());
        self.marked.push(text.map(|text| (text, self.glyphs.len())));
    }

    fn end_marked_content(&mut self) {
        let Some((text, start)) = self.marked.pop().flatten() else { return };
        let (Some(&(direction, first)), Some(&(_, last))) =
            (self.glyphs.get(start), self.glyphs.last())
        else {
            return;
        };
        if (first.baseline - last.baseline).abs() < first.size / 2.0 {
            let right = self.glyphs.drain(start..).fold(first.right, |x, (_, it)| x.max(it.right));
            self.push(direction, Glyph { right, ..first }, &text);
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let area = clip.path.bounding_box();
        self.clips.push(self.clips.last().map_or(area, |outer| outer.intersect(area)));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
}

/// Ghostscript 10.0 swaps the two bytes of each letter in a ligature, and damages longer ones.
fn repair_swapped_ligature(text: String) -> String {
    if !text.starts_with(['\u{6600}', '\u{7400}']) {
        return text;
    }
    let unswapped = |c: char| match u32::from(c).to_be_bytes() {
        [0, 0, letter @ b'a'..=b'z', 0] => char::from(letter),
        _ => UNMAPPED,
    };
    text.chars().map(unswapped).collect()
}

/// TeX's bitmap fonts carry no mapping, but they number their glyphs by TeX's T1 encoding.
fn tex_text(code: u32) -> String {
    match u8::try_from(code) {
        Ok(16 | 17) => "\"".into(),
        Ok(21) => "–".into(),
        Ok(22) => "—".into(),
        Ok(code @ 27..=31) => ["ff", "fi", "fl", "ffi", "ffl"][usize::from(code - 27)].into(),
        // The bullet of a list comes from a companion font.
        Ok(136) => "•".into(),
        Ok(127) => "-".into(),
        Ok(255) => "ß".into(),
        Ok(code @ (33..=126 | 192..=214 | 216..=222 | 224..=246 | 248..=254)) => {
            char::from(code).into()
        }
        _ => UNMAPPED.into(),
    }
}

/// Turns each glyph that has no character into an [`ICON`], or fails if it is part of the text.
fn resolve_unmapped(glyphs: &mut [Glyph]) -> Result<(), Failure> {
    let is_unmapped = |it: &Glyph| {
        it.character == UNMAPPED || is_private(it.character) && !is_bullet(it.character)
    };
    let touch = |a: &Glyph, b: &Glyph| {
        a.font == b.font
            && (a.baseline - b.baseline).abs() < a.size / 2.0
            && (b.left - a.right).abs() < a.size * 0.15
            && a.character != ' '
            && b.character != ' '
    };
    if !glyphs.iter().any(is_unmapped) {
        return Ok(());
    }
    let text_fonts: HashSet<_> = glyphs
        .iter()
        .filter(|it| it.font != 0 && it.character.is_alphabetic())
        .map(|it| it.font)
        .collect();
    let mut previous_baseline = f64::MIN;
    for word in glyphs.chunk_by_mut(touch) {
        let codes: HashSet<_> =
            word.iter().filter(|it| is_unmapped(it)).map(|it| it.code).collect();
        let has_letters = word.iter().any(|it| it.character.is_alphanumeric());
        let starts_line = (word[0].baseline - previous_baseline).abs() > word[0].size / 2.0;
        let is_in_sentence =
            !starts_line && word[0].character == UNMAPPED && text_fonts.contains(&word[0].font);
        // A rating repeats one or two icons, while a word has more kinds of glyph.
        if !codes.is_empty() && (has_letters || is_in_sentence || codes.len() > 2) {
            return Err(Failure::UnmappedGlyph);
        }
        previous_baseline = word[0].baseline;
        word.iter_mut().filter(|it| is_unmapped(it)).for_each(|it| it.character = ICON);
    }
    Ok(())
}
