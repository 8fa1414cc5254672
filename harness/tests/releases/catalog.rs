//! A fake whose release, catalog or schemas change in one way.

use career_matrix::{Release, Version};
use fake_career::{Action, Edit, Faults};

use crate::support::{CoreFolder, SCORE, small_release};

fn changes(edit: impl FnOnce(&mut Release), faults: Faults) -> Vec<String> {
    let (folder, mut release) = (CoreFolder::new(), small_release());
    let old = folder.capture(&folder.core(&release, Faults::default()), "stored");
    edit(&mut release);
    folder.diff(&old, &folder.core(&release, faults)).changes()
}

fn of_release(edit: impl FnOnce(&mut Release)) -> Vec<String> {
    changes(edit, Faults::default())
}

fn of_script(trigger: &str, pointer: &str, json: &str) -> Vec<String> {
    changes(|_| {}, Faults::on(trigger, [Action::Edit(Edit::Set(pointer.into(), json.into()))]))
}

#[test]
fn the_same_core_has_no_change() {
    assert_eq!(of_release(|_| {}), [""; 0]);
}

#[test]
fn a_new_version_alone_is_cosmetic() {
    let changes = of_release(|it| it.version = Version::new(9, 10, 0));
    assert_eq!(changes, ["cosmetic version core_version"]);
}

#[test]
fn a_lower_input_limit_breaks_and_a_higher_one_adds() {
    for (bytes, kind) in [(1_000, "breaking"), (2_000_000, "additive")] {
        let changes =
            of_release(|it| it.operations.last_mut().unwrap().maximum_input_bytes = Some(bytes));
        assert_eq!(changes, [format!("{kind} limits {SCORE} /maximum_input_bytes")]);
    }
}

#[test]
fn a_larger_result_breaks() {
    let changes = of_release(|it| it.operations[0].maximum_successful_machine_output_bytes += 1);
    assert_eq!(
        changes,
        ["breaking limits core.capabilities /maximum_successful_machine_output_bytes"]
    );
}

#[test]
fn an_error_code_is_told_once_and_by_name() {
    let added = of_release(|it| it.error_codes.push("score_too_low".into()));
    assert_eq!(added, ["additive error-codes score_too_low"]);
    let removed = of_release(|it| it.error_codes.retain(|code| code != "variant_preview_invalid"));
    assert_eq!(removed, ["breaking error-codes variant_preview_invalid"]);
}

#[test]
fn a_new_operation_only_adds_and_a_lost_one_breaks() {
    let (folder, with) = (CoreFolder::new(), small_release());
    let mut without = with.clone();
    without.operations.pop();
    let [without, with] = [without, with].map(|it| folder.core(&it, Faults::default()));
    for (old, new, kind) in [(&without, &with, "additive"), (&with, &without, "breaking")] {
        let mut changes = folder.diff(old, new).changes();
        changes.retain(|change| !change.starts_with("cosmetic"));
        let capability = format!("{kind} answers core.capabilities /capabilities/{SCORE}");
        assert_eq!(changes, [format!("{kind} catalog {SCORE}"), capability]);
    }
}

#[test]
fn a_schema_that_goes_or_moves_breaks() {
    let gone = of_release(|it| drop(it.schemas.pop()));
    assert_eq!(gone, ["breaking schemas career.resume_score.v1"]);
    let moved = of_release(|it| it.schemas.last_mut().unwrap().file_name = "other.json".into());
    assert!(moved.iter().all(|it| it.starts_with("breaking schemas career.resume_score.v1")));
    assert!(!moved.is_empty());
}

#[test]
fn a_schema_is_compared_by_what_it_allows() {
    let export = "schema.export:career.resume_input.v1";
    assert_eq!(
        of_script(export, "/properties/text/maxLength", "10"),
        ["breaking schemas career.resume_input.v1 /properties/text/maxLength"]
    );
    assert_eq!(of_script(export, "/title", "\"New\""), ["cosmetic schemas career.resume_input.v1"]);
}

#[test]
fn a_bundle_that_changes_by_itself_is_seen() {
    let changes = of_script("schema.bundle:career.resume_input.v1", "/minProperties", "9");
    assert_eq!(changes, ["behavioural schemas career.resume_input.v1"]);
}

#[test]
fn a_catalog_that_adapters_refuse_breaks() {
    for (pointer, json, subject) in [
        ("/operations/0/deprecated", "true", "core.capabilities"),
        ("/operations/0/availability", "\"planned\"", "core.capabilities"),
        ("/core_version", "\"1.2.3\"", "core.operations"),
        ("/schema_version", "\"career.operation_catalog.v2\"", "core.operations"),
    ] {
        let mut changes = of_script("core.operations", pointer, json);
        // The edit also spoils the fake's refusals of `operations` with wrong options.
        changes.retain(|change| !change.ends_with("command line"));
        assert_eq!(changes, [format!("breaking catalog {subject}")], "{pointer}");
    }
}

#[test]
fn the_order_of_the_catalog_is_no_change() {
    assert_eq!(
        of_release(|it| it.operations.swap(1, 2)).iter().find(|it| it.contains("catalog")),
        None
    );
}
