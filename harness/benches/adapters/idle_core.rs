//! A Core that does as little as can pass a probe. It is built apart from the benchmark, so that
//! it starts as quickly as a program can.

use std::{
    env, fs,
    io::{self, Write},
};

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().collect();
    io::copy(&mut io::stdin(), &mut io::sink())?;
    let stored = match arguments[1].as_str() {
        "resume" => return io::stdout().write_all(b"{}\n"),
        "schema" => &arguments[4],
        other => other,
    };
    io::copy(&mut fs::File::open(env::current_exe()?.with_file_name(stored))?, &mut io::stdout())
        .map(drop)
}
