//! The `career-conformance` command, which is also the fake Core when it is staged as one.

fn main() -> std::process::ExitCode {
    fake_career::run_if_staged();
    career_conformance::cli::main()
}
