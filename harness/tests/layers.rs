//! The harness's modules depend on each other in one direction only.

use std::{fs, path::Path};

use walkdir::WalkDir;

/// From the top down. A module may use only those in later rows.
const LAYERS: [&[&str]; 11] = [
    &["cli", "libtest"],
    &["export"],
    &["gate", "diff"],
    &["render"],
    &["run"],
    &["check"],
    &["subject"],
    &["model"],
    &["host", "temp"],
    &["os"],
    &["protocol", "text"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// The first segment of each path that starts with `crate::`.
fn modules_used(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
    let name = |text: &str| {
        text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        modules.push(name(path));
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => modules.push(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    modules
}

#[test]
fn imports_are_read_through_nested_groups() {
    let used = modules_used("use crate::{a::{b, c}, d::E};\nlet x = crate::f::g(1, h);");
    assert_eq!(used.concat(), "adf");
}

#[test]
fn no_module_uses_one_above_or_beside_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut wrong = Vec::new();
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let Some(own) = relative.iter().next().and_then(|name| name.to_str()) else { continue };
        if file.extension() != Some("rs".as_ref()) || ["lib", "main"].contains(&own) {
            continue;
        }
        let own_layer = layer(own).unwrap_or_else(|| panic!("add {own} to LAYERS"));
        for used in modules_used(&fs::read_to_string(&file).unwrap()) {
            if used != own && layer(&used).is_some_and(|it| it <= own_layer) {
                wrong.push(format!("{} uses {used}", relative.display()));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}
