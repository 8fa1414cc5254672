//! The case that a package holds exactly the files that its manifest lists.

use std::io;

use career_cases::{RequirementId, package::PackagePart};
use fake_career::Script;
use walkdir::WalkDir;

use crate::{check::core::compare::require_same_names, model::Outcome, subject::core::Install};

/// `manifest` is the `package.json` of the package that is judged.
pub(super) fn judge(manifest: PackagePart, install: &Install) -> Outcome {
    let (folder, members) = (install.path(manifest)?.with_file_name(""), install.json(manifest)?);
    let listed = members["files"].as_array().into_iter().flatten().filter_map(|it| it.as_str());

    let mut present = Vec::new();
    // npm may install other packages inside this one.
    let walk = WalkDir::new(&folder).into_iter();
    for entry in walk.filter_entry(|it| it.depth() != 1 || it.file_name() != "node_modules") {
        let entry = entry.map_err(io::Error::from)?;
        if !entry.file_type().is_dir() && !Script::is_script(entry.path()) {
            let steps = entry.path().strip_prefix(&folder).map_err(io::Error::other)?.iter();
            present.push(Vec::from_iter(steps.map(|step| step.to_string_lossy())).join("/"));
        }
    }
    let expected = "exactly the files that package.json lists";
    require_same_names(RequirementId::PKG_1, expected, listed.chain(["package.json"]), present)
}
