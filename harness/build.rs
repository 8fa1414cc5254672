//! Rebuilds the crate when a data file is added, which `include_dir!` cannot notice by itself, and
//! links the program so that it starts quickly.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=data");

    // A run starts this program thousands of times. At a fixed address the loader has no pointers
    // to patch, and so no pages to copy.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
