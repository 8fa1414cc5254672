//! Makes many mixed calls with random cancels, timeouts, drops and faults, and fails on a wrong
//! answer or on anything left behind: `cargo run --release -p career-adapter --example soak -- 100000`

mod soak;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    fake_career::run_if_staged();
    let count = std::env::args().nth(1).and_then(|count| count.parse().ok());
    soak::run(count.ok_or("give the number of calls to make")?)
}
