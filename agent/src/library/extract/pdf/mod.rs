//! The text of a PDF, in reading order.
//!
//! A PDF only says where each glyph is drawn. `hayro` parses the file and gives the [`glyphs`].
//! They are joined into [`spans`], the running headers and footers in the [`margins`] are dropped,
//! the pages are split into [`columns`], and the lines of each column become [`paragraphs`].

mod columns;
mod glyphs;
mod hyphens;
mod margins;
mod paragraphs;
mod spans;

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{LoadPdfError, Pdf},
};

use crate::library::{limits::MAX_PDF_PAGES, reader::protocol::Failure};

pub(crate) fn lines(file: Vec<u8>) -> Result<Vec<String>, Failure> {
    // The parser would read what is left of a file that was cut short.
    if !file.windows(5).rev().any(|bytes| bytes == b"%%EOF") {
        return Err(Failure::Invalid);
    }
    let pdf = Pdf::new(file).map_err(|error| match error {
        // The empty password was tried, which opens a file that only restricts printing or copying.
        LoadPdfError::Decryption(_) => Failure::Encrypted,
        LoadPdfError::Invalid => Failure::Invalid,
    })?;
    if pdf.pages().len() > MAX_PDF_PAGES {
        return Err(Failure::TooManyPages);
    }
    let cache = InterpreterCache::new();
    let (mut upright, mut sideways) = (Vec::new(), Vec::new());
    for page in pdf.pages().iter() {
        let mut layers = glyphs::of_page(&pdf, page, &cache)?.into_iter();
        upright.extend(layers.next());
        sideways.extend(layers);
    }
    let mut lines = Vec::new();
    for layers in [upright, sideways] {
        let mut rows = spans::rows_of_pages(&layers);
        margins::remove_running_text(&mut rows, &layers);
        columns::read(rows, &mut lines);
    }
    Ok(hyphens::resolve_line_end_hyphens(&lines))
}
