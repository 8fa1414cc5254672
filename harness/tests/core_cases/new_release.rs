//! A Core that no built-in release describes.

use career_conformance::report::Status;
use career_matrix::{Descriptor, Operation, Release};
use fake_career::Faults;

use crate::support::{Ran, cases, release_file, run, set, stage, stage_playing};

fn next() -> Release {
    let mut release = Release::newest();
    release.version.major += 1;
    release
}

/// With one more operation and one more error code.
fn grown() -> Release {
    let mut release = next();
    release.operations.push(Descriptor {
        operation_id: Operation::from_id("job.rank"),
        capability_id: None,
        cli_path: vec!["job".into(), "rank".into()],
        ..release.descriptor(&Operation::JobNormalize).unwrap().clone()
    });
    release.error_codes.push("ranking_empty".into());
    release
}

#[test]
fn it_is_judged_against_the_newest_release_and_may_have_mended_its_defects() {
    let stage = stage_playing(&Release { known_defects: Vec::new(), ..next() });
    let core = stage.core(Faults::default()).unwrap();
    let ran =
        Ran::of(&mut run(core, &["core/discovery/", "core/not-an-object/", "request/second-call"]));
    ran.passes().says(&format!("judged against the newest one, {}", Release::newest().version));
    assert_eq!(ran.with(Status::KnownFailure).count(), 0);
}

#[test]
fn a_known_defect_shows_as_a_known_failure() {
    let ran = Ran::of(&mut run("fake", &["core/not-an-object/"]));
    let known: Vec<_> = ran.passes().with(Status::KnownFailure).collect();
    assert!(!known.is_empty() && known.iter().all(|case| case.id.contains("/positional/")));
}

#[test]
fn what_no_case_reaches_fails_by_name() {
    let stage = stage_playing(&grown());
    let ran = Ran::of(&mut run(stage.core(Faults::default()).unwrap(), &["core/reach/"]));
    assert_eq!(ran.says("none for job.rank;").says("none for ranking_empty;").exit, 1);
}

#[test]
fn a_case_file_reaches_it_and_supplies_the_fakes_answer() {
    let stage = stage();
    let text = r#"
        [defaults]
        why = "Ranking is new."
        call = { operation = "job.rank", input.document.sample = "job.normalize" }

        [[case]]
        id = "core/rank/result"
        covers = ["COR-3"]
        expect.result."/document_id" = "ranked"
        fake = [{ edit.set = ["/document_id", '"ranked"'] }]

        [[case]]
        id = "core/rank/empty"
        covers = ["COR-5"]
        expect = { error = "ranking_empty", field_path = "text" }
        fake = [{ answer = { exit = 5, stderr = '{"schema_version":"career.error.v1","code":"ranking_empty","message":"Empty.","field_path":"text"}' } }]
    "#;
    let mut release = grown();
    let schema = career_matrix::Schema {
        id: "career.job_ranking.v1".into(),
        file_name: "job-ranking-v1.schema.json".into(),
    };
    release.operations.last_mut().unwrap().output_schema_id.clone_from(&schema.id);
    release.schemas.push(schema);

    let mut command =
        run("fake", &["core/reach/", "core/rank/", "core/discovery/", "core/schemas/"]);
    command.arg("--release").arg(release_file(&stage, &release));
    let ran = Ran::of(command.arg("--cases").arg(cases(&stage, text)));
    assert_eq!(ran.passes().with(Status::Passed).count(), ran.cases.len());
}

#[test]
fn a_generated_failure_is_shrunk_to_a_case_that_fails_again() {
    let stage = stage();
    let narrow = set("/properties/document_id/maxLength", "30");
    let core =
        stage.core(Faults::on("schema.bundle:career.resume_evaluation.v1", [narrow])).unwrap();
    let search = || {
        Ran::of(run(&core, &["core/generated/evaluate"]).args(["--seed", "7", "--inputs", "200"]))
    };

    let ran = search();
    let seen = &ran.fails_only("COR-3").says("--seed 7 --inputs 200").cases[0].findings[0].seen;
    assert_eq!(*seen, search().cases[0].findings[0].seen);
    let (_, case) = seen.split_once("as a case file: ").unwrap();
    assert_eq!(case.matches("\"/").count(), 1, "one edit is enough: {case}");
    Ran::of(run(&core, &["core/found/"]).arg("--cases").arg(cases(&stage, case)))
        .fails_only("COR-3");
}
