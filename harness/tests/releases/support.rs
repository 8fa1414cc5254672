//! A folder of fake Cores, and the command run in it.

use std::{cell::Cell, env::consts::EXE_SUFFIX, ops::Deref, path::Path};

use career_matrix::{Descriptor, Operation, Release, Schema, Transport, Version};
use fake_career::{Action, Faults, Script, Stage};
use serde::Deserialize;
use serde_json::Value;

use crate::common::{Folder, HARNESS, Ran};

/// An operation that no built-in case calls, so that a script decides its one answer.
pub(crate) const SCORE: &str = "resume.score";
pub(crate) const SCORE_CASE: &str = r#"
[[case]]
id = "core/score"
covers = ["COR-3"]
why = "It is new."
call = { operation = "resume.score", input.document.text = "Ada" }
"#;

/// The newest release, as a later one that also has [`SCORE`].
pub(crate) fn later_release() -> Release {
    let mut release = Release { version: Version::new(9, 0, 0), ..Release::newest() };
    // The other defects lie in how a real Core reads documents, so the fake cannot have them.
    release.known_defects.retain(|defect| defect.requirement == "COR-10");
    let (id, file_name) = ("career.resume_score.v1".to_owned(), "score.schema.json".to_owned());
    release.operations.push(Descriptor {
        operation_id: Operation::from_id(SCORE),
        capability_id: Some(SCORE.into()),
        cli_path: vec!["resume".into(), "score".into()],
        output_schema_id: id.clone(),
        ..release.descriptor(&Operation::ResumeEvaluate).unwrap().clone()
    });
    release.schemas.push(Schema { id, file_name });
    release
}

/// That release with [`SCORE`] for its only document operation, so that few cases apply to it.
pub(crate) fn small_release() -> Release {
    let mut release = Release { probed_bundles: vec![], known_defects: vec![], ..later_release() };
    release
        .operations
        .retain(|it| it.input_transport != Transport::Document || it.operation_id.id() == SCORE);
    let kept = ["career.error.", "career.resume_input.", "career.resume_score."];
    release.schemas.retain(|it| kept.iter().any(|start| it.id.starts_with(start)));
    release
}

pub(crate) fn scores(result: &str) -> Faults {
    Faults::on(SCORE, [Action::Stdout(format!("{result}\n").as_str().into())])
}

pub(crate) struct CoreFolder {
    pub(crate) stage: Stage,
    folder: Folder,
    cores: Cell<usize>,
}

impl Deref for CoreFolder {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl CoreFolder {
    pub(crate) fn new() -> Self {
        let stage = Stage::of(HARNESS.as_ref()).unwrap();
        let folder = Self { folder: Folder::at(stage.root()), stage, cores: Cell::new(0) };
        folder.write("cases/score.toml", SCORE_CASE);
        folder
    }

    /// Installs another fake, and returns its path within the folder.
    pub(crate) fn core(&self, release: &Release, faults: Faults) -> String {
        let name = format!("core-{}", self.cores.replace(self.cores.get() + 1));
        let file = format!("{name}/release.json");
        self.write(&file, serde_json::to_string(release).unwrap());
        let release = Some(self.path(&file).display().to_string());
        let path = format!("{name}/career{EXE_SUFFIX}");
        self.stage
            .install(&path, &Script { release, ..self.stage.script("core", faults) })
            .unwrap();
        path
    }

    /// Runs the command, with no Node or npm in reach but the fake ones.
    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        let mut command = self.command(args);
        command.envs(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"].map(|it| (it, self.stage.root())));
        command
            .env("PATH", self.path("npm/bin"))
            .env_remove("PI_OFFLINE")
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("npm_execpath");
        Ran::of(&mut command)
    }

    /// Captures `core` into `folder`, and returns its release file.
    pub(crate) fn capture(&self, core: &str, folder: &str) -> String {
        let ran = self.run(&["capture", core, folder, "--cases", "cases"]);
        ran.expect(0, "wrote ")
            .text
            .lines()
            .find_map(|line| line.strip_prefix("wrote "))
            .unwrap()
            .to_owned()
    }

    pub(crate) fn diff(&self, old: &str, new: &str) -> Diff {
        let ran = self.run(&["diff", old, new, "--cases", "cases", "--json", "diff.json"]);
        assert!(ran.exit < 2, "{}", ran.text);
        let diff: Diff = serde_json::from_str(&self.read("diff.json")).unwrap();
        let is_cosmetic = diff.changes.iter().all(|change| change.kind == "cosmetic");
        assert_eq!((ran.exit == 0, diff.changed), (is_cosmetic, !is_cosmetic), "{}", ran.text);
        // A slow machine prints lines of progress.
        let lines = ran.text.split_inclusive('\n').filter(|line| !line.contains(" done, "));
        Diff { text: lines.collect(), ..diff }
    }
}

#[derive(Deserialize)]
pub(crate) struct Diff {
    changed: bool,
    pub(crate) complete: bool,
    changes: Vec<Change>,
    pub(crate) answers: Value,
    #[serde(skip)]
    pub(crate) text: String,
}

#[derive(Deserialize)]
struct Change {
    kind: String,
    area: String,
    subject: String,
    path: String,
}

impl Diff {
    /// Each change as "KIND AREA SUBJECT PATH".
    pub(crate) fn changes(&self) -> Vec<String> {
        let line = |Change { kind, area, subject, path }: &Change| {
            format!("{kind} {area} {subject} {path}").trim_end().to_owned()
        };
        self.changes.iter().map(line).collect()
    }
}

pub(crate) fn snapshot(name: &str, text: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../snapshots");
    insta::with_settings!({ snapshot_path => folder, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}
