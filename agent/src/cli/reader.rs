//! The child process that parses a PDF or a Word file. It limits its own heap, and its parent
//! limits its time and output.

use std::{
    alloc::System,
    hint,
    io::{self, Read, Write},
    panic,
    process::{self, ExitCode},
};

use cap::Cap;

use crate::library::reader_protocol::{Failure, MAX_FILE_BYTES, READY};

const MAX_HEAP_BYTES: usize = 256 * 1024 * 1024;

type Extract = fn(Vec<u8>) -> Result<Vec<String>, Failure>;

pub(super) fn main(heap: &Cap<System>, extract: Extract) -> ExitCode {
    // Passing the limit aborts, and a dump would write the resume to disk.
    super::os::forbid_core_dump();
    // The reservation is never touched. It shows that a later abort is the file's fault.
    let mut reservation = Vec::<u8>::new();
    if reservation.try_reserve_exact(MAX_HEAP_BYTES).is_ok() {
        let _ = io::stderr().write_all(READY.as_bytes());
    }
    drop(hint::black_box(reservation));
    heap.set_limit(MAX_HEAP_BYTES).expect("almost nothing is allocated");
    // The message of a parser's panic may quote the file.
    panic::set_hook(Box::new(|_| process::exit(Failure::Invalid as i32)));
    copy_text(extract).unwrap_or(ExitCode::FAILURE)
}

fn copy_text(extract: Extract) -> io::Result<ExitCode> {
    let mut file = Vec::new();
    io::stdin().take(MAX_FILE_BYTES).read_to_end(&mut file)?;
    match extract(file) {
        Ok(lines) => {
            let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
            io::stdout().write_all(text.as_bytes()).map(|()| ExitCode::SUCCESS)
        }
        Err(failure) => Ok(ExitCode::from(failure as u8)),
    }
}
