//! Rebuilds the crate when a data file is added, which `include_dir!` cannot notice by itself, and
//! links the program so that it starts quickly: a run starts it thousands of times.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=data");

    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // At a fixed address the loader has no pointers to patch, and so no pages to copy.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder built in, the C library is the only one to load.
        // Zig, which links a release, takes a library only as an argument of its own.
        for argument in ["-Wl,--whole-archive", "-lgcc_eh", "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}
