//! The library, the session and the program, against the fake Core.

/// The async functions of the calling module that are tests.
macro_rules! trials {
    ($($(#[$only:meta])? $name:ident,)*) => {
        pub(crate) fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$($(#[$only])? crate::trial(concat!(module_path!(), "::", stringify!($name)), $name),)*]
        }
    };
}

mod commands;
mod library;
mod pdf;
mod refusals;
mod resets;
mod serve;
mod workflow;
mod world;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    fake_career::run_if_staged();
    let modules = [
        commands::trials(),
        library::trials(),
        pdf::trials(),
        refusals::trials(),
        resets::trials(),
        serve::trials(),
        workflow::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), modules.into_iter().flatten().collect()).exit_code()
}

fn trial(path: &str, test: impl AsyncFnOnce() + Send + 'static) -> Trial {
    Trial::test(path.trim_start_matches("agent::"), || {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(test());
        Ok(())
    })
}
