//! Every case, as a test of the Rust adapter.

fn main() -> std::process::ExitCode {
    let driver = [env!("CARGO_BIN_EXE_career-conformance"), "driver"];
    career_conformance::Tests::of_driver(driver).strict().with_core_cases().run()
}
