//! Career Core's command line, answered by the fake: honestly, unless a script lies beside it.

use std::{env, io, process};

use career_matrix::Release;
use fake_career::honest;

fn main() {
    fake_career::run_if_staged();

    let args: Vec<_> = env::args_os().skip(1).collect();
    let release = Release::default();
    let mut answer = honest::answer(&release, &args, &mut io::stdin());
    if answer.send().is_err() && answer.exit == 0 {
        answer = honest::output_write_failed(&release, &args);
        let _ = answer.send();
    }
    process::exit(answer.exit)
}
