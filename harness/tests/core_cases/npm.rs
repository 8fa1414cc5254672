//! `--core npm`: with the fake's Node and npm, and with the real ones on a loopback registry.

use std::{fs, path::PathBuf, process::Command};

use career_conformance::report::Status;
use career_matrix::Release;
use fake_career::{Action, Faults, Role, Script, Stage, journal::Event};
use test_support::Registry;

use crate::{
    real,
    support::{Ran, run, stage, stage_playing, target},
};

/// A launcher that starts the native binary and forwards SIGTERM, but verifies nothing.
const LAUNCHER: &str = r#"#!/usr/bin/env node
const binary = require.resolve("NATIVE/package.json").replace(/package\.json$/, "career");
process.on("SIGTERM", () => child.kill());
const child = require("node:child_process").spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("exit", (status) => process.exit(status ?? 1));
"#;

/// A run that may acquire, with its cache in `stage`.
fn online(stage: &Stage, core: &str, cases: &[&str]) -> Command {
    let mut command = run(core, cases);
    command.env_remove("PI_OFFLINE").env_remove("npm_execpath");
    command.envs(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"].map(|name| (name, stage.root())));
    command
}

fn with_fake_npm(stage: &Stage, faults: Faults, core: &str) -> Ran {
    let node = stage.install_packages(target(), Faults::default()).unwrap().node;
    let role = Role::Npm { supplies: stage.root().join("npm").join("node_modules") };
    let modules = if cfg!(windows) { "npm/bin/node_modules" } else { "npm/lib/node_modules" };
    let script = Script { role, ..stage.script("npm", faults) };
    stage.install_for_node(format!("{modules}/npm/bin/npm-cli.js"), &script).unwrap();
    Ran::of(
        online(stage, core, &["core/discovery/", "package/"]).env("PATH", node.parent().unwrap()),
    )
}

fn asked_for(stage: &Stage) -> Vec<String> {
    let events = stage.journal().entries().unwrap().into_iter().map(|entry| entry.event);
    events
        .flat_map(|event| if let Event::Npm(npm) = event { npm.packages } else { vec![] })
        .collect()
}

#[test]
fn npm_is_asked_for_the_exact_release_or_version() {
    let mut unknown = Release::default();
    unknown.version.major += 1;
    // Only the version is unknown: it is judged by the newest release's targets.
    let unknown = Release { version: unknown.version, ..Release::newest() };
    for (release, core) in
        [(Release::default(), "npm".into()), (unknown.clone(), format!("npm:{}", unknown.version))]
    {
        if release.targets.contains(&target().key) {
            let stage = stage_playing(&release);
            with_fake_npm(&stage, Faults::default(), &core).passes().says("the real Core");
            assert_eq!(
                asked_for(&stage),
                [format!("{}@{}", release.launcher.package, release.version)]
            );
        }
    }
}

#[test]
fn nothing_stands_in_for_a_package_that_npm_cannot_supply() {
    with_fake_npm(&stage(), Faults::on("*", [Action::Exit(1)]), "npm")
        .gives_up()
        .says("npm could not supply");
    with_fake_npm(&stage(), Faults::default(), "npm:9.9.9").gives_up().says("in place of");
    Ran::of(&mut run("npm", &["core/"])).gives_up().says("PI_OFFLINE=1");
    Ran::of(&mut run("npm:latest", &["core/"])).gives_up().says("one exact version");
}

#[test]
fn a_password_in_the_registry_is_never_shown() {
    let stage = stage();
    let core = stage.core(Faults::on("job.match", [Action::Exit(101)])).unwrap();
    for (url, exit) in [("http://ann:hunter2@127.0.0.1:9/", 1), ("ftp://ann:hunter2@127.0.0.1", 2)]
    {
        let ran = Ran::of(run(&core, &["core/sample/match"]).args(["--registry", url]));
        assert_eq!(ran.exit, exit, "{}", ran.printed);
        assert!(!format!("{}{:?}", ran.printed, ran.cases).contains("hunter2"));
    }
}

/// The real Core's release, with a launcher package that real Node can run.
pub(crate) fn launcher_for_real_core() -> (Stage, PathBuf) {
    let release = real::release();
    let stage = stage_playing(&release);
    let launcher = stage.install_packages(target(), Faults::default()).unwrap().launcher;
    let script = LAUNCHER.replace("NATIVE", &release.platform_package(&target().key));
    fs::write(launcher.join(&release.launcher.script), script).unwrap();
    (stage, launcher)
}

/// A run that acquires `core` from `registry`, with its cache in `stage`.
fn acquiring(stage: &Stage, registry: &Registry, core: &str) -> Command {
    let mut command =
        online(stage, core, &["core/sample/match", "core/closed-stdout", "package/[!t]*"]);
    // A proxy of the machine's must not come between npm and our own server.
    command.envs(["NO_PROXY", "no_proxy"].map(|name| (name, "127.0.0.1")));
    command.args(["--registry", registry.url()]);
    command
}

#[test]
#[ignore = "needs Node, npm and the real Core"]
fn an_install_that_lacked_its_native_package_is_acquired_again() {
    let (stage, launcher) = launcher_for_real_core();
    let core = format!("npm:{}", stage.release().version);
    let registry = Registry::serve(&[&launcher]).unwrap();
    Ran::of(&mut acquiring(&stage, &registry, &core)).gives_up().says("is not installed");
    Ran::of(&mut acquiring(&stage, &registry, "npm:9.9.9")).gives_up().says("npm could not supply");

    registry.publish(real::core().parent().unwrap()).unwrap();
    let ran = Ran::of(&mut acquiring(&stage, &registry, &core));
    assert_eq!(ran.passes().with(Status::Passed).count(), ran.cases.len());
}

#[test]
#[cfg(unix)]
#[ignore = "needs Node, npm and the real Core"]
fn a_mirror_that_wants_a_token_supplies_a_sound_install_under_any_umask() {
    let (published, launcher) = launcher_for_real_core();
    let registry = Registry::serve(&[&launcher, real::core().parent().unwrap()]).unwrap();
    registry.require_authorization("Bearer s3cret");
    for umask in ["022", "002", "027", "077"] {
        let cache = stage();
        let run = acquiring(&cache, &registry, &format!("npm:{}", published.release().version));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("umask {umask}; exec \"$@\""), "sh"]);
        shell.arg(run.get_program()).args(run.get_args()).env("CAREER_REGISTRY_TOKEN", "s3cret");
        for (name, value) in run.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        let ran = Ran::of(&mut shell);
        assert_eq!(ran.passes().with(Status::Passed).count(), ran.cases.len(), "umask {umask}");
        assert!(!ran.printed.contains("s3cret"));
    }
}
