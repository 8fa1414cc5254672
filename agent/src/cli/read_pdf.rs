//! The child process that parses a PDF. Its parent bounds time and output; it bounds its own heap.

use std::{
    alloc::System,
    io::{self, BufWriter, Read, Write},
    panic,
    process::{self, ExitCode},
};

use cap::Cap;
use pdf_extract::{Document, PlainTextOutput};
use unicode_normalization::char::decompose_compatible;

use crate::library::pdf_protocol::{ENCRYPTED, INVALID, MAX_FILE_BYTES, MAX_PAGES, TOO_MANY_PAGES};

const MAX_HEAP_BYTES: usize = 256 * 1024 * 1024;

pub(super) fn main(heap: &Cap<System>) -> ExitCode {
    heap.set_limit(MAX_HEAP_BYTES).expect("next to nothing has been allocated");
    // Passing the limit aborts, and a dump would write the resume to disk.
    super::os::forbid_core_dump();
    // The parser panics on much that it does not know, and the message may quote the file.
    panic::set_hook(Box::new(|_| process::exit(INVALID.into())));
    copy_text().map_or_else(ExitCode::from, |()| ExitCode::SUCCESS)
}

fn copy_text() -> Result<(), u8> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(|_| INVALID)?;
    // Loading tries the empty password, which opens a file that only restricts printing or copying.
    let pdf = Document::load_mem(&bytes).map_err(|_| INVALID)?;
    if pdf.is_encrypted() {
        return Err(ENCRYPTED);
    }
    let pages = pdf.get_pages();
    if pages.len() > MAX_PAGES {
        return Err(TOO_MANY_PAGES);
    }
    let mut stdout = BufWriter::new(io::stdout().lock());
    for &page in pages.keys() {
        let mut text = String::new();
        let mut output = PlainTextOutput::new(&mut text);
        pdf_extract::output_doc_page(&pdf, &mut output, page).map_err(|_| INVALID)?;
        // The parser puts nothing between pages, and blank lines wherever lines are spaced.
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            writeln!(stdout, "{}", without_ligatures(line)).map_err(|_| INVALID)?;
        }
    }
    stdout.flush().map_err(|_| INVALID)
}

/// Typesetters draw "fl" as one character, and Core would not find Airflow in what they print.
fn without_ligatures(line: &str) -> String {
    let mut letters = String::with_capacity(line.len());
    for c in line.chars() {
        match c {
            '\u{fb00}'..='\u{fb06}' => decompose_compatible(c, |letter| letters.push(letter)),
            // Full normalisation would do harm: 10² is not 102.
            _ => letters.push(c),
        }
    }
    letters
}
