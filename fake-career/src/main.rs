//! Career Core's command line, answered by the fake.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let release = career_matrix::Release::default();
    let answer = fake_career::honest::answer(&release, &args, &mut io::stdin());
    io::stdout().write_all(&answer.stdout)?;
    io::stderr().write_all(&answer.stderr)?;
    std::process::exit(answer.exit)
}
