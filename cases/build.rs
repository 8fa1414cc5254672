//! Generates a constant of `RequirementId` for each requirement, and rebuilds the crate when a data
//! file is added, which `include_dir!` cannot notice by itself.

use std::{env, error::Error, fmt::Write, fs, path::Path};

use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    requirement: Vec<Requirement>,
}

#[derive(Deserialize)]
struct Requirement {
    id: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");

    let file: File = toml::from_str(&fs::read_to_string("data/requirements.toml")?)?;
    let mut constants = String::new();
    for (index, Requirement { id }) in file.requirement.iter().enumerate() {
        writeln!(constants, "/// The requirement {id}.")?;
        writeln!(constants, "pub const {}: Self = Self({index});", id.replace('-', "_"))?;
    }
    let path = Path::new(&env::var("OUT_DIR")?).join("requirement_ids.rs");
    Ok(fs::write(path, format!("impl RequirementId {{\n{constants}}}\n"))?)
}
