//! Prints the built-in corpus, one request a line.

use std::io::{self, Write};

use career_cases::corpus::{Corpus, Request};

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    Corpus::built_in().requests(None).try_for_each(|Request { name, operation, json }| {
        writeln!(out, r#"{{"name":"{name}","operation":"{operation}","input":{json}}}"#)
    })
}
