//! Runs `data/cases/*.toml` through the real command, against a fake Node and Pi.
//!
//! This executable is the fake too: a case's fixture links `node` to it, and leaves a script in the
//! home folder. The runner cannot tell, so it needs no hook.

#[cfg(unix)]
mod unix;

use libtest_mimic::{Arguments, run};

fn main() {
    #[cfg(unix)]
    let trials = {
        unix::run_as_node_if_staged();
        unix::trials()
    };
    #[cfg(not(unix))]
    let trials = vec![libtest_mimic::Trial::test("refuses-this-system", || {
        use pi_writing::{Action, Code, Environment, Runner};

        let refusal = Runner::new(Environment::of_this_process()).prepare(Action::ImproveWriting);
        assert_eq!(refusal.unwrap_err().code, Code::Install);
        Ok(())
    })];
    run(&Arguments::from_args(), trials).exit();
}
