//! Reports of real runs.

use career_matrix::Target;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    common::{Folder, HARNESS},
    formats::assert_valid,
    samples::{ALL_FORMATS, assert_verdict},
};

#[test]
fn a_run_records_its_evidence_and_expects_only_its_own_target() {
    let folder = Folder::new();
    let ran = folder.run(&[&["run", "request/operation/unknown"], &ALL_FORMATS[..]].concat());
    assert_verdict(&folder, &ran, "pass");
    let report = folder.json("out.json");
    assert_valid("report", &report);
    let fake = std::fs::read(HARNESS).unwrap();
    assert_eq!(
        report["core"],
        json!({"kind": "fake", "sha256": hex::encode(Sha256::digest(fake))})
    );
    assert_eq!(report["build"], Target::of_this_build().unwrap().key);

    for Target { key, .. } in Target::all() {
        let ran = folder.run(&["run", "request/operation/unknown", "--expect-target", key]);
        let is_here = report["target"] == *key && report["execution"] == "native";
        assert_eq!(ran.exit, if is_here { 0 } else { 2 }, "{key}: {}", ran.text);
    }
}

#[test]
fn real_shards_add_up_to_the_whole_run() {
    let folder = Folder::new();
    let run = |partition: &str| -> Value {
        folder.run(&["run", "request/argv/", "--partition", partition, "--json=run.json"]);
        // Dressed as a whole native run, to spare this test the rest of the suite.
        let mut report = folder.json("run.json");
        (report["filters"], report["execution"]) = (json!([]), json!("native"));
        report["release_targets"] = json!([report["target"]]);
        report
    };
    let (whole, shards) = (run("1/1"), ["1/3", "2/3", "3/3"].map(run));
    let ids = |report: &Value| -> Vec<String> {
        report["cases"].as_array().unwrap().iter().map(|case| case["id"].to_string()).collect()
    };
    let mut together: Vec<_> = shards.iter().flat_map(ids).collect();
    together.sort();
    assert_eq!(together, ids(&whole));

    assert_verdict(&folder, &folder.merge(&shards, &[]), "pass");
    folder.merge(&shards[1..], &[]);
    assert_eq!(folder.broken_rules(), ["missing-shard"]);
}
