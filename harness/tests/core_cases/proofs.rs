//! Each requirement bites: a fake broken in that one way fails it, and nothing else.

use std::fs;

use career_cases::CANARY;
use career_matrix::{Operation, Release};
use fake_career::{Action, Edit, Faults, Packages, Script, Stage};

use crate::launcher;
use crate::support::{Ran, edit_json, release_file, run, set, stage, stage_playing, target};

/// Breaks the fake, and runs the cases that these filters select.
type Proof = fn(&[&str]) -> Ran;

/// Enough cases to meet each fault, and some that must not notice it.
const SOME: &[&str] = &[
    "core/discovery/",
    "core/schemas/bundles",
    "core/{sample,sigterm}/enrich",
    "core/{bytes,malformed}/enrich/*",
    "core/not-an-object/positional/{evaluate,analyze}",
    "core/meaning/{spans,weights,thresholds,metadata,baseline,variant}*",
    "package/",
];

macro_rules! proofs {
    ($($(#[$only:meta])? $proof:ident breaks $requirement:literal,)*) => {
        const PROOFS: &[(&str, Proof)] = &[$($(#[$only])? ($requirement, $proof),)*];

        mod fails_for {$(
            #[test]
            $(#[$only])?
            fn $proof() {
                super::$proof(super::SOME).fails_only($requirement);
            }
        )*}
    };
}

proofs! {
    a_schema_listed_under_another_name breaks "COR-1",
    a_bundle_with_a_remote_reference breaks "COR-2",
    a_result_outside_its_own_schema breaks "COR-3",
    a_notice_on_stderr breaks "COR-4",
    a_limit_one_byte_short breaks "COR-5",
    a_panic breaks "COR-6",
    a_result_that_holds_the_process_id breaks "COR-7",
    a_file_left_behind breaks "COR-8",
    #[cfg(unix)]
    ignoring_sigterm breaks "COR-9",
    taking_an_array_off_the_record breaks "COR-10",
    a_span_that_is_off_by_one breaks "COR-11",
    a_match_that_scores_100 breaks "COR-12",
    a_recommendation_past_its_gates breaks "COR-13",
    an_uncertain_match_that_is_not_clamped breaks "COR-14",
    a_score_that_follows_the_metadata breaks "COR-16",
    a_baseline_that_enrichment_changed breaks "COR-17",
    a_variant_that_drops_a_space breaks "COR-18",
    a_provenance_from_another_tag breaks "PKG-1",
    a_binary_that_is_not_the_provenances breaks "PKG-2",
    a_launcher_that_verifies_nothing breaks "PKG-3",
    a_launcher_that_alters_a_result breaks "PKG-4",
}

fn faulty(trigger: &str, actions: impl Into<Vec<Action>>, cases: &[&str]) -> Ran {
    let stage = stage();
    Ran::of(&mut run(stage.core(Faults::on(trigger, actions)).unwrap(), cases))
}

fn a_schema_listed_under_another_name(cases: &[&str]) -> Ran {
    let mut release = Release::default();
    release.schemas[0].file_name = "other-v1.schema.json".into();
    let stage = stage_playing(&release);
    Ran::of(&mut run(stage.core(Faults::default()).unwrap(), cases))
}

fn a_bundle_with_a_remote_reference(cases: &[&str]) -> Ran {
    let reference = set("/properties/changes", r#"{"$ref": "changes.schema.json"}"#);
    faulty("schema.bundle:career.resume_variant_proposal.v1", [reference], cases)
}

fn a_result_outside_its_own_schema(cases: &[&str]) -> Ran {
    let demand = set("/required/-", r#""verdict""#);
    faulty("schema.bundle:career.resume_enrichment_result.v1", [demand], cases)
}

fn a_notice_on_stderr(cases: &[&str]) -> Ran {
    faulty("core.capabilities", [Action::WriteStderr("an update is out\n".into())], cases)
}

fn a_limit_one_byte_short(cases: &[&str]) -> Ran {
    let mut release = Release::default();
    let index = release
        .operations
        .iter()
        .position(|it| it.operation_id == Operation::ResumeEnrich)
        .unwrap();
    let limit = release.operations[index].maximum_input_bytes.as_mut().unwrap();
    let claim = set(&format!("/operations/{index}/maximum_input_bytes"), &limit.to_string());
    *limit -= 1;
    let stage = stage_playing(&release);
    // The catalog goes on claiming the true limit. An edit needs a result, so the cases that give
    // `operations` wrong arguments are left out.
    let core = stage.core(Faults::on("core.operations", [claim])).unwrap();
    let cases = if cases == SOME { SOME } else { &["core/[!a]*", "package/"] };
    Ran::of(&mut run(core, cases))
}

fn a_panic(cases: &[&str]) -> Ran {
    faulty("resume.enrich", [Action::Exit(101)], cases)
}

fn a_result_that_holds_the_process_id(cases: &[&str]) -> Ran {
    faulty("schema.export:career.job_match_input.v1", [set("/title", r#""${pid}""#)], cases)
}

fn a_file_left_behind(cases: &[&str]) -> Ran {
    faulty("resume.enrich", [Action::Litter("debug.log".into())], cases)
}

#[cfg(unix)]
fn ignoring_sigterm(cases: &[&str]) -> Ran {
    faulty("resume.enrich", [Action::IgnoreSigterm], cases)
}

fn taking_an_array_off_the_record(cases: &[&str]) -> Ran {
    let stage = stage();
    let spotless =
        release_file(&stage, &Release { known_defects: Vec::new(), ..Release::default() });
    Ran::of(run(stage.core(Faults::default()).unwrap(), cases).arg("--release").arg(spotless))
}

fn a_span_that_is_off_by_one(cases: &[&str]) -> Ran {
    let moved = ["start_line", "end_line"]
        .map(|it| set(&format!("/deterministic_document/title/source/{it}"), "2"));
    faulty("job.normalize", moved, only_results(cases))
}

/// An edit needs a result to change, so it is tried only on cases that expect one.
fn only_results<'a>(cases: &'a [&'a str]) -> &'a [&'a str] {
    if cases == SOME { SOME } else { &["core/sample/", "core/meaning/"] }
}

fn a_match_that_scores_100(cases: &[&str]) -> Ran {
    faulty("job.match", [set("/overall_score", "100")], only_results(cases))
}

fn a_recommendation_past_its_gates(cases: &[&str]) -> Ran {
    faulty("job.match", [set("/recommendation/label", r#""improve_first""#)], only_results(cases))
}

fn an_uncertain_match_that_is_not_clamped(cases: &[&str]) -> Ran {
    let edits = ["job_normalization_truncated", "is_uncertain"];
    faulty(
        "job.match",
        edits.map(|it| set(&format!("/confidence_context/{it}"), "true")),
        only_results(cases),
    )
}

fn a_score_that_follows_the_metadata(_: &[&str]) -> Ran {
    let copy = Edit::Copy("/document_id".into(), "/checks/0/section".into());
    let accept_all = Action::Stdout("{}\n".into());
    let faults = Faults::on("resume.evaluate", [Action::Edit(copy)])
        .and("schema.bundle:career.resume_evaluation.v1", [accept_all]);
    let stage = stage();
    Ran::of(&mut run(stage.core(faults).unwrap(), &["core/meaning/metadata/"]))
}

fn a_baseline_that_enrichment_changed(_: &[&str]) -> Ran {
    faulty("resume.enrich", [set("/baseline/confidence/label", r#""high""#)], &["core/meaning/"])
}

fn a_variant_that_drops_a_space(_: &[&str]) -> Ran {
    let trim = Edit::Replace(
        r#""assisted_resume_text":"Ines Varga  "#.into(),
        r#""assisted_resume_text":"Ines Varga "#.into(),
    );
    faulty("resume.variant.materialize", [Action::Edit(trim)], &["core/meaning/"])
}

/// The native binary is a fake that runs, so the files around it no longer describe it.
fn a_launcher_that_alters_a_result(_: &[&str]) -> Ran {
    let (stage, faults) = (stage(), Faults::on("resume.analyze", [set("/overall_score", "1")]));
    let packages = launcher::install_with_running_binary(&stage, faults);
    launcher::run_on(&packages, &["package/pass-through"])
}

/// Installs the fake's packages, lets `spoil` change them, and judges the launcher's folder.
fn installed(faults: Faults, cases: &[&str], spoil: impl Fn(&Stage, &Packages)) -> Ran {
    let stage = stage();
    let packages = stage.install_packages(target(), faults).unwrap();
    spoil(&stage, &packages);
    Ran::of(run(&packages.launcher, cases).env("PATH", packages.node.parent().unwrap()))
}

fn a_provenance_from_another_tag(cases: &[&str]) -> Ran {
    installed(Faults::default(), cases, |_, packages| {
        edit_json(&packages.native.join("provenance.json"), "/source/git_tag", "nightly");
    })
}

/// A launcher would refuse to run this, so the native package is judged alone.
fn a_binary_that_is_not_the_provenances(_: &[&str]) -> Ran {
    spoilt_binary(|bytes| bytes[2_000] ^= 1)
}

fn spoilt_binary(spoil: fn(&mut Vec<u8>)) -> Ran {
    let stage = stage();
    let native = stage.install_packages(target(), Faults::default()).unwrap().native;
    let path = native.join(target().native().binary_file);
    let mut bytes = fs::read(&path).unwrap();
    spoil(&mut bytes);
    fs::write(path, bytes).unwrap();
    Ran::of(&mut run(native, &["package/"]))
}

fn a_launcher_that_verifies_nothing(cases: &[&str]) -> Ran {
    installed(Faults::default(), cases, |stage, packages| {
        let script: Script = stage.script("launcher", Faults::default());
        script.write_beside(&packages.launcher.join(&stage.release().launcher.script)).unwrap();
    })
}

#[test]
fn a_sound_install_passes() {
    installed(Faults::default(), SOME, |_, _| {}).passes();
}

#[test]
#[cfg(unix)]
fn every_requirement_on_a_core_has_a_proof() {
    use std::collections::BTreeSet;

    use career_cases::Requirement;

    let ours = Requirement::all().iter().filter(|it| ["COR", "PKG"].contains(&it.group()));
    let proved = PROOFS.iter().map(|it| it.0).chain(crate::meaning::PROVED_ON_THE_REAL_CORE);
    assert_eq!(BTreeSet::from_iter(ours.map(|it| &*it.id)), BTreeSet::from_iter(proved));
}

#[test]
#[ignore = "needs a minute"]
fn no_fault_fails_another_requirement_anywhere_in_the_suite() {
    for (requirement, proof) in PROOFS {
        proof(&["core/", "package/"]).fails_only(requirement);
    }
}

#[test]
fn a_package_with_a_stray_or_a_missing_file_fails() {
    let ran = installed(Faults::default(), &["package/files/"], |_, packages| {
        fs::write(packages.launcher.join("bin").join(".env"), "TOKEN=1").unwrap();
        fs::remove_file(packages.native.join("LICENSE-MIT")).unwrap();
        fs::create_dir_all(packages.native.join("node_modules")).unwrap();
        fs::write(packages.native.join("node_modules").join("other"), "").unwrap();
    });
    let seen = ran.fails_only("PKG-1").cases.iter().map(|case| &*case.findings[0].seen);
    assert_eq!(Vec::from_iter(seen), ["also bin/.env", "no LICENSE-MIT"]);
}

#[test]
fn an_error_that_quotes_the_input_is_caught_without_being_asked_for() {
    let quote =
        Action::EditStderr(Edit::Set("/message".into(), format!("{CANARY:?}").as_str().into()));
    faulty("job.normalize", [quote], &["core/text/refused/job/"]).fails_only("COR-8");
}

#[test]
fn an_error_with_the_wrong_exit_status_or_path_is_caught() {
    let cases = &["core/text/refused/job/blank"];
    faulty("job.normalize", [Action::Exit(4)], cases).fails_only("COR-4");
    let moved = Action::EditStderr(Edit::Set("/field_path".into(), "null".into()));
    faulty("job.normalize", [moved], cases).fails_only("COR-5");
}

#[test]
fn a_core_that_reads_stdin_only_once_is_caught() {
    faulty("job.normalize", [Action::ReadOnly(65_536)], &["core/sample/job"]).fails_only("COR-7");
}

#[test]
#[cfg(unix)]
fn a_launcher_that_leaves_its_child_running_is_caught() {
    let child = fake_career::Descendant { actions: vec![Action::Hang], ..Default::default() };
    let faults = Faults::on("resume.analyze", [Action::Spawn(child)]);
    installed(faults, &["package/sigterm"], |_, _| {}).fails_only("PKG-3").says("descendant");
}

#[test]
fn each_thing_about_the_binary_is_checked_by_itself() {
    let failed = |spoil| {
        let ran = spoilt_binary(spoil);
        let ids = ran
            .with(career_conformance::report::Status::Failed)
            .map(|case| case.id.replace("package/binary/", ""));
        ids.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(failed(|bytes| bytes.push(0)), "sha256 size");
    assert_eq!(failed(|bytes| bytes[0] = b'#'), "architecture format sha256");
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        assert_eq!(
            failed(|bytes| bytes[1_000..][..10].copy_from_slice(b"GLIBC_2.36")),
            "glibc sha256"
        );
    }
}
