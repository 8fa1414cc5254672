//! Pi's event stream. No seed is needed: the input replaces a stretch of a successful stream, so
//! every state is in reach from the start.

#![no_main]

use pi_writing::{Error, Transcript};

const SUCCESS: &[u8] = include_bytes!("../../writing/tests/data/success.jsonl");

fn verdict(stream: &[u8], chunk: usize) -> Result<String, Error> {
    let mut transcript = Transcript::new("<<prompt>>", "plain");
    let _ = stream.chunks(chunk).try_for_each(|chunk| transcript.feed(chunk));
    transcript.finish()
}

libfuzzer_sys::fuzz_target!(|input: (u16, u16, u8, &[u8])| {
    let (start, length, chunk, patch) = input;
    let (before, rest) = SUCCESS.split_at(usize::from(start) % (SUCCESS.len() + 1));
    let stream = [before, patch, rest.get(length.into()..).unwrap_or_default()].concat();

    let whole = verdict(&stream, usize::MAX);
    assert_eq!(whole, verdict(&stream, usize::from(chunk) + 1));
    if let Ok(answer) = whole {
        assert!(!answer.trim().is_empty() && stream.ends_with(b"\n"));
    }
});
