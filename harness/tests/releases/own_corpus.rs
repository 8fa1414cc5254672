//! `diff --corpus`, on a maintainer's own documents.

use career_matrix::Operation;
use fake_career::{Action, Edit, Faults};
use serde_json::json;

use crate::{
    effect::release_with,
    support::{CoreFolder, scores, small_release},
};

#[test]
fn each_resume_is_matched_with_each_vacancy_and_no_report_quotes_them() {
    let (folder, release) = (
        CoreFolder::new(),
        release_with(&[Operation::ResumeEvaluate, Operation::JobNormalize, Operation::JobMatch]),
    );
    folder.write("own/ada.TXT", "\u{feff}Ada\r\nSkills\r\nZymurgy\r\n");
    folder.write(
        "own/bea.json",
        json!({ "schema_version": "career.resume_input.v1", "text": "Bea" }).to_string(),
    );
    folder.write("own/brewer.txt", "Brewer\nRequirements\n- Zymurgy\n");
    folder.write("own/jobs/short.txt", "Zymurgist");
    folder.write("own/scan.pdf", "%PDF");
    folder.write("own/package.json", "{}");
    let edit = Edit::Replace(r#""item":"Zymurgy""#.into(), r#""item":"Zymurgy II""#.into());
    let old = folder.core(&release, Faults::default());
    let new = folder.core(&release, Faults::on("job.match", [Action::Edit(edit)]));

    let reports = ["--json", "d.json", "--markdown", "d.md", "--html", "d.html"];
    let diff = |more: &[&str]| {
        let ran =
            folder.run(&[&["diff", &old, &new, "--corpus", "own"], &reports[..], more].concat());
        ran.expect(1, "resumes 2, vacancies 2, other requests 0, matches 4")
            .expect(1, "ada.TXT + brewer.txt");
        ran.expect(1, "such as scan.pdf").expect(1, "such as package.json");
        ["d.json", "d.md", "d.html"].map(|name| folder.read(name)).concat() + &ran.text
    };
    let hidden = diff(&[]);
    assert!(!hidden.contains("Zymurg") && hidden.contains("(hidden text)"));
    assert!(diff(&["--show-text"]).contains("Zymurgy II"));
}

#[test]
fn a_corpus_that_cannot_be_used_is_refused_with_its_cause() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), scores(r#"{"score":1}"#));
    let diff = |old: &str, corpus: &str| folder.run(&["diff", old, &core, "--corpus", corpus]);
    folder.write("good/ada.txt", "Ada");
    folder.write("broken/ada.json", "{");
    folder.write("latin/ada.txt", b"Ad\xe9");
    diff(&career_matrix::Release::newest().version.to_string(), "good")
        .expect(2, "needs two live Cores");
    diff(&core, "missing").expect(2, "is not a folder");
    diff(&core, "cases").expect(2, "holds no .txt or .json file");
    diff(&core, "broken").expect(2, "ada.json: EOF");
    diff(&core, "latin").expect(2, "UTF-8");
    folder
        .run(&["diff", &core, &core, "--corpus", "good", "--html", "good/ada.txt"])
        .expect(2, "another use");
    diff(&core, "good").expect(0, "0 of 1 scores moved");
}
