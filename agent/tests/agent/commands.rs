//! The subcommands for people.

use std::{fs, io, process::Stdio};

use fake_career::{Action, Edit, Faults};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::fixture::*;

const MATCH: &[&str] = &["match", "--vacancy", "vacancy.txt"];

impl Fixture {
    /// This fixture, once its resumes are the saved library.
    async fn set_up(self) -> Self {
        self.stdout(&["setup", self.resumes.path.to_str().unwrap()]).await;
        self
    }

    async fn stdout(&self, arguments: &[&str]) -> String {
        let output = self.program(arguments).output().await.unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    async fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.stdout(&[arguments, &["--json"]].concat()).await).unwrap()
    }

    async fn fails(&self, arguments: &[&str], saying: &str) {
        let output = self.program(arguments).output().await.unwrap();
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(saying), "{output:?}");
    }
}

#[test_support::test]
async fn setup_saves_and_removes_folders() {
    let fixture = Fixture::honest();
    fixture.fails(&["library"], "career-agent setup").await;
    fixture.fails(&["setup", ".", "vacancy.txt"], "vacancy.txt is not a folder").await;
    let fixture = fixture.set_up().await.set_up().await;
    let config = fs::read(fixture.home.path.join("config.json")).unwrap();
    let expected = json!({"schema_version": "career.agent_config.v1", "library_roots": [fixture.resumes.path]});
    assert_eq!(serde_json::from_slice::<Value>(&config).unwrap(), expected);
    assert_eq!(fixture.json(&["library"]).await["resumes"][0]["label"], "Inès Varga");

    fs::remove_dir_all(&fixture.resumes.path).unwrap();
    assert_eq!(fixture.json(&["library"]).await["notices"][0]["code"], "unreadable");
    let remove = ["setup", "--remove", fixture.resumes.path.to_str().unwrap()];
    assert_eq!(fixture.json(&remove).await["library_roots"], json!([]));
    fixture.fails(&remove, "is not in the library").await;
}

#[test_support::test]
async fn setups_at_the_same_time_lose_nothing() {
    let fixture = Fixture::honest();
    let add = async |name| {
        fixture.home.write(&format!("{name}/cv.txt"), RESUME);
        fixture.stdout(&["setup", name]).await
    };
    join_all(["a", "b", "c", "d", "e", "f"].map(add)).await;
    assert_eq!(fixture.json(&["setup"]).await["library_roots"].as_array().unwrap().len(), 6);
}

#[test_support::test]
async fn a_damaged_config_is_named_and_kept() {
    let fixture = Fixture::honest();
    let later = r#"{"schema_version": "career.agent_config.v2", "library_roots": []}"#;
    let config = fixture.home.write("config.json", later);
    fixture.fails(&["setup", "."], "config.json is not a valid config file").await;
    assert_eq!(fs::read_to_string(config).unwrap(), later);
}

#[test_support::test]
async fn analyze_takes_a_file_a_handle_or_part_of_a_name() {
    let fixture = Fixture::honest().set_up().await;
    let only = fixture.json(&["analyze"]).await;
    assert!(only["overall_score"].is_u64());
    assert_eq!(only["overall_score"], only["result"]["overall_score"]);

    fixture.resumes.write("old-cv.md", "# Someone else");
    let handle = fixture.json(&["library"]).await["resumes"][0]["handle"].take();
    for name in [only["path"].as_str().unwrap(), handle.as_str().unwrap(), "INÈS", "cv.md"] {
        assert_eq!(fixture.json(&["analyze", name]).await, only);
    }
    fixture.fails(&["analyze"], "2 resumes fit").await;
    fixture.fails(&["analyze", "nobody"], "found no resume").await;
    let warning = only["warnings"][0]["message"].as_str().unwrap();
    assert!(fixture.stdout(&["analyze", "varga"]).await.contains(warning));
}

#[test_support::test]
async fn a_named_file_that_cannot_be_used_gives_its_cause() {
    let fixture = Fixture::honest().set_up().await;
    fixture.resumes.write("scan.pdf", "not a PDF");
    let rich = fixture.resumes.write("rich.rtf", r"{\rtf1 Ines}");
    let rich = rich.to_str().unwrap();
    for name in ["scan", "SCAN.pdf"] {
        fixture.fails(&["analyze", name], "scan.pdf is damaged").await;
    }
    for arguments in [["analyze", "rich"], ["analyze", rich], ["vacancy", rich]] {
        fixture.fails(&arguments, "rich.rtf is not plain text").await;
    }
}

#[test_support::test]
async fn vacancy_shows_cores_verdict() {
    let fixture = Fixture::honest();
    let check = ["vacancy", "vacancy.txt", "--company", "Tidewater", "--role", "Engineer"];
    assert!(fixture.stdout(&check).await.contains("Engineer at Tidewater"));
    assert_eq!(fixture.json(&check).await["result_schema"], "career.job_normalization.v1");
    fixture.home.write("vacancy.txt", "x".repeat(2_001));
    fixture.fails(&check, "source_line_too_long").await;
    fixture.fails(&["vacancy", "vacancy.txt", "--json"], r#""code":"career_cli_error""#).await;
    fixture.fails(&["vacancy", "gone.txt"], "gone.txt cannot be read").await;
    fixture.fails(&["vacancy", "gone.txt", "--json"], "career.agent_error.v1").await;
}

#[test_support::test]
async fn match_ranks_and_flags_near_ties() {
    let (neither, near, tie) = ((false, false), (false, true), (true, true));
    for (scores, flags) in [
        ([77, 80, 76, 80], [tie, tie, near, neither]),
        ([77, 80, 76, 76], [near, near, neither, neither]),
        ([76, 80, 76, 10], [neither; 4]),
    ] {
        let faults = scores.iter().zip(1..).fold(Faults::default(), |faults, (score, turn)| {
            let set = Edit::Set("/overall_score".into(), score.to_string().as_str().into());
            faults.and(&format!("job.match#{turn}"), [Action::Edit(set)])
        });
        let fixture = Fixture::new(faults).set_up().await;
        for name in ["a.txt", "b.txt", "c.txt"] {
            fixture.resumes.write(name, RESUME);
        }
        let ranking = fixture.json(MATCH).await["ranking"].take();
        let ranking = ranking.as_array().unwrap();
        let order = |it: &Value| (-it["overall_score"].as_i64().unwrap(), it["path"].to_string());
        assert!(ranking.is_sorted_by_key(order));
        let seen = ranking.iter().map(|it| (it["tie"] == true, it["near_tie"] == true));
        assert_eq!(seen.collect::<Vec<_>>(), flags, "{scores:?}");
    }
}

#[test_support::test]
async fn match_fails_rather_than_leave_out_a_good_resume() {
    let fixture = Fixture::new(Faults::on("job.match#3", [Action::Exit(9)])).set_up().await;
    fixture.resumes.write("long line.txt", "x".repeat(2_001));
    let report = fixture.json(MATCH).await;
    assert_eq!(report["ranking"][0]["label"], "Inès Varga");
    assert_eq!(report["notices"][0]["code"], "refused_by_core");
    fixture.fails(MATCH, "cli_failure").await;
    fs::remove_file(fixture.resumes.path.join("cv.md")).unwrap();
    fixture.fails(MATCH, "long line.txt was refused by Core").await;
}

#[cfg(unix)]
#[test_support::test]
async fn match_fails_rather_than_leave_out_what_it_had_no_descriptor_for() {
    let fixture = Fixture::honest().set_up().await;
    for name in ["a.pdf", "b.pdf", "c.pdf"] {
        fixture.resumes.write(name, crate::pdf::one_page());
    }
    for limit in 12..64 {
        let script = format!(r#"ulimit -n {limit} && exec "$0" "$@" --json"#);
        let output =
            fixture.command("/bin/sh").args(["-c", &script, PROGRAM]).args(MATCH).output().await;
        if let Ok(report) = serde_json::from_slice::<Value>(&output.unwrap().stdout) {
            return assert_eq!(report["notices"], json!([]), "with {limit} descriptors");
        }
    }
    panic!("no limit was enough");
}

#[test_support::test]
async fn workbench_prints_a_bounded_prompt_and_starts_no_core() {
    let fixture = Fixture::honest().set_up().await;
    let text = "Inès Varga\n\u{9b}2J\u{202e}\tend";
    fixture.resumes.write("cv.md", text);
    let tailor = ["workbench", "--vacancy", "vacancy.txt", "--question", "Keep it short."];
    let prompt = fixture.stdout(&tailor).await;
    assert!(prompt.contains("variant-review") && prompt.contains("Keep it short."));
    let sources: Value = serde_json::from_str(prompt.lines().last().unwrap()).unwrap();
    assert_eq!([&sources["resume"]["text"], &sources["vacancy"]["text"]], [text, VACANCY]);
    assert_eq!(sources["resume_handle"], fixture.json(&["library"]).await["resumes"][0]["handle"]);

    fixture.resumes.write("cv.md", "x".repeat(50_000));
    fixture.home.write("vacancy.txt", "x".repeat(30_001));
    fixture.fails(&tailor, "80000 characters").await;
    fixture.resumes.write("cv.md", "\u{9b}".repeat(50_000));
    fixture.fails(&["workbench"], "262144 bytes").await;
    assert!(fixture.stage.journal().processes().unwrap().is_empty());
}

#[test_support::test]
async fn a_file_name_cannot_steer_the_terminal() {
    let fixture = Fixture::honest().set_up().await;
    fixture.resumes.write("a\u{9b}2J\u{202e}.txt", RESUME);
    let table = fixture.stdout(&["library"]).await;
    assert!(table.contains(r"a\u009b2J\u202e.txt") && !table.contains(['\u{9b}', '\u{202e}']));
}

#[test_support::test]
async fn a_closed_stdout_is_a_quiet_failure() {
    let fixture = Fixture::honest().set_up().await;
    for arguments in [&["library"][..], &["library", "--json"], MATCH] {
        let (_, closed) = io::pipe().unwrap();
        let child =
            fixture.program(arguments).stdout(closed).stderr(Stdio::piped()).spawn().unwrap();
        let output = child.wait_with_output().await.unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &[][..]), "{arguments:?}");
    }
}

#[test_support::test]
async fn match_takes_a_few_resumes_and_a_vacancy_on_stdin_and_shows_the_gaps() {
    let fixture = Fixture::honest().set_up().await;
    fixture.resumes.write("other.txt", RESUME);
    fixture.home.write("outside.txt", RESUME);
    let labels = async |arguments: &[&str]| {
        let vacancy = fs::File::open(fixture.home.path.join("vacancy.txt")).unwrap();
        let output =
            fixture.program(arguments).arg("--json").stdin(vacancy).output().await.unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let ranking = report["ranking"].as_array().unwrap().iter();
        let mut labels: Vec<_> =
            ranking.map(|it| it["label"].as_str().unwrap().to_owned()).collect();
        labels.sort();
        labels
    };
    assert_eq!(labels(&["match"]).await, ["Inès Varga", "other"]);
    assert_eq!(labels(&["match", "other", "--vacancy", "-"]).await, ["other"]);
    assert_eq!(
        labels(&["match", "outside.txt", "varga", "cv.md"]).await,
        ["Inès Varga", "outside"]
    );

    let text = fixture.stdout(&[MATCH, &["varga"]].concat()).await;
    assert!(text.split_once("Main gaps").unwrap().1.contains("Kafka"), "{text}");
    fixture.fails(&[MATCH, &["nobody"]].concat(), "found no resume").await;
}

#[test_support::test]
async fn setup_saves_the_release_and_the_mirror_and_never_a_login() {
    let fixture = Fixture::honest().set_up().await;
    let newest = career_adapter::Release::newest().version.to_string();
    let mut setup = fixture.program(&["setup", "--release", &newest, "--variants", "out"]);
    setup.args(["--registry", "http://127.0.0.1:9/npm"]).env("CAREER_REGISTRY_TOKEN", "CANARY");
    assert!(setup.output().await.unwrap().status.success());
    let saved = fixture.json(&["setup"]).await;
    assert_eq!([&saved["release"], &saved["registry"]], [&*newest, "http://127.0.0.1:9/npm/"]);
    assert_eq!(saved["variants_folder"], json!(fixture.home.path.join("out")));

    // The fake is the default release, so only the option can make it acceptable again.
    fixture.fails(&["analyze"], &format!("wanted Core {newest}")).await;
    let default = career_adapter::Release::default().version.to_string();
    fixture.stdout(&["analyze", "--release", &default]).await;

    for url in ["http://ann:CANARY@127.0.0.1:9/", "ftp://ann:CANARY@127.0.0.1:9/"] {
        let output = fixture.program(&["setup", "--registry", url]).output().await.unwrap();
        assert!(!output.status.success() && !format!("{output:?}").contains("CANARY"));
    }
    fixture.fails(&["setup", "--release", "9.9.9"], "9.9.9").await;
    assert!(!fs::read_to_string(fixture.home.path.join("config.json")).unwrap().contains("CANARY"));
    assert_eq!(fixture.json(&["setup"]).await, saved);
    assert!(fixture.json(&["setup", "--unset", "release"]).await["release"].is_null());
    fixture.stdout(&["analyze"]).await;
}

#[test_support::test]
async fn setup_changes_no_file_but_its_own() {
    let fixture = Fixture::honest();
    fixture.fails(&["setup", ".", "--config", "vacancy.txt"], "is not a valid config file").await;
    assert_eq!(fs::read_dir(&fixture.home.path).unwrap().count(), 1);
    let lock = fixture.home.write("notes.lock", "mine");
    fixture.stdout(&["setup", ".", "--config", "notes"]).await;
    assert_eq!(fs::read_to_string(lock).unwrap(), "mine");
    #[cfg(unix)]
    {
        let link = fixture.home.path.join("link.json");
        std::os::unix::fs::symlink("target.json", &link).unwrap();
        fixture.stdout(&["setup", ".", "--config", "link.json"]).await;
        assert!(link.is_symlink() && link.is_file());
    }
}
