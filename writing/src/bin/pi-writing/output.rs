use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use pi_writing::{Action, Answer, Error, Preview};
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Output {
    List { actions: [Action; 3] },
    Preview(Preview),
    Answer(Answer),
    Failure { error: Error },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    schema_version: u32,
    ok: bool,
    #[serde(flatten)]
    output: Output,
}

impl Output {
    pub(crate) fn print(self) -> ExitCode {
        let ok = !matches!(self, Self::Failure { .. });
        let written = was_written(Line { schema_version: 1, ok, output: self }.write());
        if ok && written { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

/// Whether a write to stdout succeeded. If not, this says why, unless the reader simply left.
pub(crate) fn was_written(result: io::Result<()>) -> bool {
    if let Err(error) = &result
        && error.kind() != ErrorKind::BrokenPipe
    {
        let _ = writeln!(process_boundary::stderr(), "pi-writing: cannot write to stdout: {error}");
    }
    result.is_ok()
}

impl Line {
    fn write(&self) -> io::Result<()> {
        let mut line = Vec::new();
        self.serialize(&mut Serializer::with_formatter(&mut line, TerminalSafe))?;
        line.push(b'\n');
        process_boundary::stdout().write_all(&line)
    }
}

/// Compact JSON that also escapes what JSON allows raw but a terminal or a line reader acts on:
/// DEL, the C1 controls, the line and paragraph separators, and the bidirectional controls.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|c| match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                write!(out, "\\u{:04x}", u32::from(c))
            }
            _ => out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}
