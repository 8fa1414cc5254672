//! Each way to keep the gate shut, alone, against a matrix that opens it.

use serde_json::{Value, json};

use crate::{
    common::Folder,
    samples::{assert_verdict, cases, everywhere, passing},
};

/// The place of `linux-x64-gnu` among the targets.
const GNU: usize = 2;

#[track_caller]
fn assert_breaks(rules: &[&str], flags: &[&str], change: impl FnOnce(&mut Vec<Value>)) {
    let (folder, mut reports) = (Folder::new(), everywhere());
    change(&mut reports);
    let ran = folder.merge(&reports, flags);
    assert_verdict(&folder, &ran, if rules.is_empty() { "pass" } else { "fail" });
    assert_eq!(folder.broken_rules(), rules, "{}", ran.stdout);
}

/// Sets members of the GNU report, each named by a JSON pointer.
fn with<const N: usize>(members: [(&str, Value); N]) -> impl FnOnce(&mut Vec<Value>) {
    |reports| {
        members.into_iter().for_each(|(at, value)| *reports[GNU].pointer_mut(at).unwrap() = value);
    }
}

/// Splits the GNU report in two, and lets `change` at the halves.
fn sharded(change: impl FnOnce(&mut Vec<Value>)) -> impl FnOnce(&mut Vec<Value>) {
    |reports| {
        let mut shards = vec![reports.remove(GNU); 2];
        for (index, shard) in shards.iter_mut().enumerate() {
            (shard["partition"], shard["complete"]) =
                (json!(format!("{}/2", index + 1)), json!(false));
            cases(shard).drain(index * 4..index * 4 + 4);
        }
        change(&mut shards);
        reports.extend(shards);
    }
}

#[test]
fn a_whole_native_matrix_passes() {
    assert_breaks(&[], &[], |_| {});
    assert_breaks(&[], &[], sharded(|_| {}));
    assert_breaks(&[], &[], with([("/cases/1/status", json!("known-failure"))]));
    assert_breaks(&[], &[], with([("/cases/1/status", json!("not-applicable"))]));
}

#[test]
fn a_failure_counts_whatever_its_report_concluded() {
    assert_breaks(&["failure"], &[], with([("/cases/1/status", json!("failed"))]));
    assert_breaks(&["failure"], &[], with([("/cases/1/status", json!("error"))]));
    assert_breaks(&["failure"], &[], with([("/verdict", json!("fail"))]));
}

#[test]
fn a_hardened_failure_counts_only_in_strict_runs() {
    let hardened = || with([("/cases/0/status", json!("failed"))]);
    assert_breaks(&[], &[], hardened());
    assert_breaks(&["failure"], &[], |reports| {
        reports.iter_mut().for_each(|report| report["strict"] = json!(true));
        hardened()(reports);
    });
}

#[test]
fn every_target_needs_every_core() {
    let real_on_gnu = |reports: &mut Vec<Value>| {
        reports.push(passing("linux-x64-gnu"));
        reports[8]["core"]["kind"] = json!("real");
    };
    assert_breaks(&["missing-target"], &[], |reports| drop(reports.pop()));
    assert_breaks(&["missing-target"], &["--cores=fake,real"], |_| {});
    assert_breaks(&["missing-target"], &[], real_on_gnu);
    assert_breaks(&[], &["--targets=linux-x64-gnu"], real_on_gnu);
}

#[test]
fn narrowing_excuses_a_missing_target_and_not_a_failing_one() {
    let macs = ["--targets=darwin-arm64,darwin-x64"];
    assert_breaks(&[], &macs, |reports| reports.truncate(2));
    assert_breaks(&["failure"], &macs, with([("/verdict", json!("fail"))]));
}

#[test]
fn evidence_is_for_the_host_and_must_be_native() {
    assert_breaks(
        &["missing-target", "not-native"],
        &[],
        with([("/execution", json!("emulated"))]),
    );
    assert_breaks(&[], &[], with([("/build", json!("linux-x64-musl"))]));
    // The musl job forgot its container.
    assert_breaks(&["missing-target"], &[], |reports| {
        reports[4]["target"] = json!("linux-x64-gnu");
    });
}

#[test]
fn a_partial_run_is_no_evidence() {
    assert_breaks(&["filtered"], &[], with([("/filters", json!(["utf8/"]))]));
    assert_breaks(&["filtered"], &[], with([("/complete", json!(false))]));
    assert_breaks(&["unsupported"], &[], with([("/cases/1/status", json!("unsupported"))]));
    assert_breaks(&["miscount"], &[], with([("/cases", json!([]))]));
}

#[test]
fn reports_must_be_of_the_same_thing() {
    let members = [
        "/release",
        "/release_targets/0",
        "/suite",
        "/harness",
        "/adapter/name",
        "/adapter/version",
    ];
    for member in members {
        assert_breaks(&["mixed"], &[], with([(member, json!("other"))]));
    }
    for member in ["/strict", "/scope/slow"] {
        assert_breaks(&["mixed"], &[], with([(member, json!(true))]));
    }
    assert_breaks(&["mixed"], &[], sharded(|shards| shards[1]["core"]["sha256"] = json!("other")));
}

#[test]
fn shards_must_add_up_exactly() {
    let changes: [fn(&mut Vec<Value>); 5] = [
        |shards| drop(cases(&mut shards[0]).pop()),
        |shards| shards[0]["cases"][0] = shards[1]["cases"][0].clone(),
        |shards| shards[0]["cases"][0]["id"] = json!("some/other-case"),
        |shards| shards[1]["partition"] = json!("2/3"),
        |shards| shards.push(passing("linux-x64-gnu")),
    ];
    changes.into_iter().for_each(|change| assert_breaks(&["miscount"], &[], sharded(change)));
    assert_breaks(&["missing-shard"], &[], sharded(|shards| shards.truncate(1)));
    assert_breaks(&["missing-shard"], &[], with([("/partition", json!("1/4000000000"))]));
}

#[test]
fn the_plan_is_what_the_gate_asks_for() {
    let folder = Folder::new();
    let plan = folder.run(&["matrix", "plan", "--cores=fake,real", "--shards=2"]).stdout;
    assert_eq!(plan.lines().count(), 1);
    let plan: Value = serde_json::from_str(&plan).unwrap();
    let reports = plan["include"].as_array().unwrap().iter().map(|job| {
        let mut report = passing(job["target"].as_str().unwrap());
        report["core"]["kind"] = json!(if job["core"] == "fake" { "fake" } else { "real" });
        report["partition"] = job["partition"].clone();
        cases(&mut report).drain(if job["partition"] == "1/2" { 0..4 } else { 4..8 });
        report
    });
    let reports: Vec<_> = reports.collect();
    assert_eq!(reports.len(), 32);
    assert_verdict(&folder, &folder.merge(&reports, &["--cores=fake,real"]), "pass");
}
