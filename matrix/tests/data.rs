//! The built-in data is sound, and a release file on disk is read with care.

use career_matrix::{Operation, Release, Target};

fn from_text(text: &str) -> Result<Release, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Release::select(file.path().to_str().unwrap()).map_err(|error| error.to_string())
}

fn default_text() -> String {
    serde_json::to_string_pretty(&Release::default()).unwrap()
}

#[test]
fn there_are_eight_targets_and_this_build_is_one() {
    assert_eq!(Target::all().len(), 8);
    assert!(Target::of_this_build().is_some());
}

#[test]
fn every_release_file_is_named_for_its_version_and_ships_for_known_targets() {
    let versions = Release::known_versions();
    assert!(versions.contains(&Release::default().version));
    assert_eq!(versions.last(), Some(&Release::newest().version));
    for version in versions {
        let release = Release::known(&version).unwrap();
        assert_eq!(release.version, version);
        assert!(release.targets.iter().all(|key| Target::named(key).is_some()));
    }
}

#[test]
fn the_default_release_uses_only_named_operations() {
    for descriptor in Release::default().operations {
        assert!(!matches!(descriptor.operation_id, Operation::Other { .. }), "{descriptor:?}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}\r\n\r\n", default_text().replace('\n', "\r\n"));
    assert_eq!(from_text(&saved), Ok(Release::default()));
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("\"format\": 1", "\"format\": 2", "its format is 2"),
        ("\"targets\"", "\"tragets\"", "unknown field `tragets`"),
        ("\"operation_id\": \"job.match\"", "\"operation_id\": \"job.normalize\"", "twice"),
        ("\"maximum_input_bytes\": 262144", "\"maximum_input_bytes\": null", "no maximum_input"),
        ("\"id\": \"career.resume_variant_review_input.v1\"", "\"id\": \"x\"", "not among"),
    ] {
        let error = from_text(&default_text().replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(from_text(&" ".repeat(2 << 20)).unwrap_err().contains("larger than"));
}

#[test]
fn an_unknown_version_lists_the_known_ones() {
    let error = Release::select("99.0.0").unwrap_err().to_string();
    assert!(error.contains(&Release::default().version.to_string()), "{error}");
}
