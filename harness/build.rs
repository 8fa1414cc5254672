//! Rebuilds the crate when a data file is added, which `include_dir!` cannot notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=data");
}
