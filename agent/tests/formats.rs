//! One resume, as many programs save it, must give Core the same text.
//!
//! Each folder in `data/formats` has a `plain.txt`, and files that show its words.

#![cfg(test)]

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use career_agent::Library;
use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_career-agent");
const HEADINGS: [&str; 4] = ["summary", "experience", "education", "skills"];

fn data(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats");
    dunce::canonicalize(folder.join(name)).unwrap()
}

async fn text(path: &Path) -> String {
    let resume = Library::default().pdf_reader(PROGRAM).resume(path).await;
    resume.unwrap_or_else(|cause| panic!("{} {cause}", path.display())).text().to_owned()
}

/// Writes a file, and gives its canonical path.
fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    dunce::canonicalize(path).unwrap()
}

/// The code of each notice of a scan, in the order of the files' names.
async fn notices(folder: &TempDir) -> Vec<&'static str> {
    let scan = Library::new([folder.path()]).pdf_reader(PROGRAM).scan().await.unwrap();
    scan.notices.iter().map(|notice| notice.cause.code()).collect()
}

/// The sorted words under each heading. A layout may reorder sections, or a title and its dates.
fn sections(text: &str) -> BTreeMap<&'static str, Vec<String>> {
    let (mut sections, mut heading) = (BTreeMap::<_, Vec<_>>::new(), "contact");
    for line in text.to_lowercase().lines() {
        heading = HEADINGS.into_iter().find(|it| *it == line).unwrap_or(heading);
        let words = line.split([' ', ',']).filter(|word| word.contains(char::is_alphanumeric));
        sections.entry(heading).or_default().extend(words.map(str::to_owned));
    }
    sections.values_mut().for_each(|words| words.sort());
    sections
}

#[tokio::test]
async fn every_layout_gives_each_section_its_words_and_each_bullet_a_line() {
    for (person, count) in [("brandt", 18), ("okafor", 7)] {
        let plain = text(&data(person).join("plain.txt")).await;
        let files: Vec<_> =
            fs::read_dir(data(person)).unwrap().map(|it| it.unwrap().path()).collect();
        assert_eq!(files.len(), count);
        for path in files {
            let text = text(&path).await;
            assert_eq!(sections(&text), sections(&plain), "{}\n{text}", path.display());
            for bullet in plain.lines().filter(|line| line.starts_with("- ")) {
                assert!(text.lines().any(|line| line == bullet), "{}\n{text}", path.display());
            }
        }
    }
}

#[test]
#[ignore = "needs a real Core"]
fn the_real_core_matches_every_layout_alike() {
    let core = env::var_os("CAREER_REAL_CORE").expect("CAREER_REAL_CORE names a real Core");
    let version =
        String::from_utf8(Command::new(&core).arg("--version").output().unwrap().stdout).unwrap();
    let release = version.split_whitespace().last().unwrap();
    let run = |arguments: &[&str], paths: &[&Path]| -> Value {
        let mut command = Command::new(PROGRAM);
        command.env("CAREER_CLI_PATH", &core);
        command.env("PI_OFFLINE", "1").args(["--json"]).args(arguments).args(paths);
        let output = command.args(["--release", release]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    for person in ["brandt", "okafor"] {
        let mut scores = Vec::new();
        for vacancy in ["vacancy.txt", "vacancy.md"].map(data) {
            let ranked =
                run(&["match", "--vacancy"], &[&vacancy, Path::new("--library"), &data(person)]);
            assert_eq!(ranked["notices"], Value::Array(Vec::new()));
            let ranking = ranked["ranking"].as_array().unwrap();
            scores.extend(ranking.iter().map(|it| it["overall_score"].as_u64().unwrap()));
        }
        scores.dedup();
        assert_eq!(scores.len(), 1, "{person}: {scores:?}");
    }
}

#[tokio::test]
async fn markdown_keeps_its_line_numbers_in_a_resume_and_a_vacancy() {
    let path = data("brandt/markup.md");
    let (source, plain) = (fs::read_to_string(&path).unwrap(), text(&path).await);
    let last_line = |text: &str| text.lines().position(|line| line.starts_with("Go, Python"));
    assert_eq!(last_line(&plain).unwrap(), last_line(&source).unwrap());
    let vacancy = Library::default().vacancy(&data("vacancy.md")).await.unwrap();
    assert_eq!(vacancy.text(), fs::read_to_string(data("vacancy.txt")).unwrap());
}

#[tokio::test]
async fn a_range_of_widths_in_a_font_is_understood() {
    assert_eq!(text(&data("width-range.pdf")).await, "Airflow\n");
}

#[tokio::test]
async fn a_file_that_was_cut_short_gets_no_score() {
    let folder = TempDir::new().unwrap();
    for name in ["fpdf-spaced.pdf", "sidebar.docx"] {
        let whole = fs::read(data("brandt").join(name)).unwrap();
        write(&folder, name, &whole[..whole.len() / 2]);
    }
    // Word keeps this beside a document that is open.
    write(&folder, "~$sidebar.docx", "a lock");
    assert_eq!(notices(&folder).await, ["pdf_invalid", "docx_invalid"]);
}

#[tokio::test]
async fn a_word_file_has_the_limits_of_a_pdf() {
    let folder = TempDir::new().unwrap();
    write(&folder, "a.docx", vec![0; 10 * 1024 * 1024 + 1]);
    // An encrypted document is kept in a compound file, which starts with this signature.
    write(&folder, "b.docx", [b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".as_slice(), &[0; 512]].concat());
    let good = write(&folder, "c.DOCX", fs::read(data("brandt/tracked.docx")).unwrap());
    assert_eq!(notices(&folder).await, ["too_large", "docx_encrypted"]);
    let resume = Library::default().pdf_reader(PROGRAM).resume(&good).await.unwrap();
    assert!(resume.original().layout_note().is_some());
    let without_reader = Library::default().resume(&good).await;
    assert_eq!(without_reader.unwrap_err().code(), "docx_reader_unavailable");
}

#[cfg(unix)]
#[test]
fn a_listing_is_whole_or_fails_however_few_descriptors_there_are() {
    let folder = TempDir::new().unwrap();
    for number in 0..4 {
        write(&folder, &format!("a/b/c/{number}.pdf"), fs::read(data("width-range.pdf")).unwrap());
        write(&folder, &format!("a/{number}.txt"), "Skills");
    }
    let mut outcomes = Vec::new();
    for limit in (8..40).chain([256]) {
        let script = format!(r#"ulimit -n {limit}; exec "$0" library --json --library "$1""#);
        let output =
            Command::new("/bin/sh").args(["-c", &script, PROGRAM]).arg(folder.path()).output();
        let output = output.unwrap();
        if output.status.success() {
            let listed: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(listed["resumes"].as_array().unwrap().len(), 8, "{limit}: {listed}");
        }
        outcomes.push(output.status.success());
    }
    assert!(outcomes.contains(&false) && outcomes.ends_with(&[true]));
}
