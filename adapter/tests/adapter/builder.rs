use std::{env::consts::EXE_SUFFIX, time::Duration};

use assert_cmd::Command;
use career_adapter::{CancellationToken, CoreSource, ErrorCode, Operation, Release, Request};
use fake_career::{
    Action, FakeBinary, Faults, Stage,
    journal::{Kind, Process},
};
use tokio::time::timeout;

use crate::fixture::{ANALYZE, Fixture, PROGRAM, analyze, begin, code, gated};

#[test_support::test]
async fn the_executable_beats_the_variable_and_never_falls_back() {
    let fixture = Fixture::honest();
    let script = fixture.stage.script("chosen", Faults::default());
    let chosen = fixture.stage.install(format!("chosen/career{EXE_SUFFIX}"), &script).unwrap();
    let environment = fixture.environment("bin").with("CAREER_CLI_PATH", &fixture.core);
    let with =
        |path| fixture.builder("bin").environment(environment.clone()).executable(path).build();

    with(chosen).call(analyze()).await.unwrap();
    assert_eq!(
        code(with(fixture.at("absent")).call(analyze()).await),
        ErrorCode::MissingExecutable
    );
    let relative = with("bin/career".into()).call(analyze()).await;
    assert_eq!(code(relative), ErrorCode::InvalidExecutableOverride);
    assert_eq!(fixture.readers(), ["chosen"]);
}

#[test_support::test]
async fn children_get_the_given_environment_and_the_added_names() {
    let fixture = Fixture::honest();
    let environment =
        fixture.environment("bin").with("TZ", "Etc/UTC").with("A", "1").with("B", "2");
    let career = fixture.builder("bin").environment(environment).allow_variable("A").build();
    career.call(analyze()).await.unwrap();
    for child in fixture.processes(|_| true) {
        let seen = ["TZ", "A", "B", "CARGO"].map(|name| child.variable(name));
        assert_eq!(seen, [Some("Etc/UTC"), Some("1"), None, None]);
    }
}

#[test_support::test]
async fn a_shim_is_asked_for_node_once_and_the_real_one_runs() {
    let fixture = Fixture::honest();
    let real = fixture.node("real", Faults::default());
    let answer = format!("Using the default version\n{}\n", real.display());
    fixture.node("shim", Faults::on("*", [Action::Stdout(answer.as_str().into())]));
    let career = fixture.builder("shim").package_root(fixture.launcher("app")).build();

    for _ in 0..2 {
        career.call(analyze()).await.unwrap();
    }
    assert_eq!(fixture.processes(|it| it.start.name == "shim").len(), 1);
    let launchers = fixture.processes(Process::has_read);
    assert_eq!(launchers.iter().map(|it| &it.start.executable).collect::<Vec<_>>(), [&real; 2]);
}

#[test_support::test]
async fn a_given_node_is_not_looked_for() {
    let fixture = Fixture::honest();
    fixture.node("on-path", Faults::default());
    let given = fixture.node("given", Faults::default());
    let career =
        fixture.builder("on-path").node(&given).package_root(fixture.launcher("app")).build();
    assert_eq!(career.ready().await, Ok(CoreSource::PackageLocal));
    assert_eq!(
        fixture.processes(|it| it.start.executable != given || it.start.kind == Kind::Node),
        []
    );
}

#[test_support::test]
async fn without_node_no_launcher_runs() {
    let fixture = Fixture::honest();
    fixture.node("on-path", Faults::default());
    let career =
        fixture.builder("on-path").without_node().package_root(fixture.launcher("app")).build();
    assert_eq!(code(career.ready().await), ErrorCode::RuntimeUnavailable);
    assert_eq!(fixture.processes(|_| true), []);
}

#[test_support::test]
async fn node_never_comes_from_the_working_directory() {
    let fixture = Fixture::honest();
    fixture.node("planted", Faults::default());
    let mut doctor = fixture.command(&["doctor", "--package-root"]);
    doctor.arg(fixture.launcher("app")).current_dir(fixture.at("planted"));
    doctor.env("PATH", std::env::join_paths(["", ".", "../planted"]).unwrap());
    Command::from_std(doctor).assert().code(1);
    assert_eq!(fixture.processes(|_| true), []);
}

#[test_support::test]
async fn the_package_root_is_found_above_the_executable_alone() {
    let fixture = Fixture::honest();
    fixture.node("node", Faults::default());
    fixture.launcher("app");
    let planted = fixture.launcher("planted");
    let installed =
        fixture.write("app/tools/bin/README", "").with_file_name(format!("host{EXE_SUFFIX}"));
    FakeBinary::copy(PROGRAM.as_ref(), &installed).unwrap();

    let mut host = Command::new(installed);
    host.env_clear().envs(fixture.environment("node").iter()).current_dir(planted);
    host.args(["call", "core.capabilities"]).assert().success();
    let names: Vec<_> =
        fixture.processes(Process::is_operation).into_iter().map(|it| it.start.name).collect();
    assert_eq!(names, ["app"]);
}

#[test_support::test]
async fn a_queued_call_starts_nothing_and_can_be_cancelled() {
    let fixture = Fixture::new(gated(ANALYZE));
    let career = fixture.builder("bin").max_children(1).build();
    let first = begin(&career, analyze());
    fixture.wait_for(Process::has_waited).await;

    let cancel = CancellationToken::new();
    let queued = career.call(analyze().cancel_on(cancel.clone()));
    let (queued, ()) = tokio::join!(biased; queued, async { cancel.cancel() });
    assert_eq!(code(queued), ErrorCode::Cancelled);

    fixture.open_the_gate();
    first.await.unwrap().unwrap();
    career.call(analyze()).await.unwrap();
    assert_eq!(fixture.processes(Process::is_operation).len(), 2);
}

#[test_support::test]
async fn a_timeout_starts_when_the_turn_comes() {
    let fixture = Fixture::new(gated(ANALYZE));
    let career = fixture.builder("bin").max_children(1).build();
    let _first = begin(&career, analyze());
    fixture.wait_for(Process::has_waited).await;

    // In another environment it is the probe that has to queue.
    let unprobed =
        career.with_environment(fixture.environment("bin").with("CAREER_CLI_PATH", &fixture.core));
    for career in [career, unprobed] {
        let hasty = Request::new(Operation::CoreCapabilities).timeout(Duration::from_millis(1));
        assert!(timeout(Duration::from_millis(30), career.call(hasty)).await.is_err());
    }
}

#[test_support::test]
async fn a_cap_of_zero_is_a_cap_of_one() {
    let fixture = Fixture::honest();
    fixture.builder("bin").max_children(0).build().call(analyze()).await.unwrap();
}

#[test_support::test]
async fn a_release_file_is_the_only_release_accepted() {
    let mut next = Release::newest();
    next.version.major += 1;
    let stage = Stage::new().unwrap().with_release(&next).unwrap();
    let fixture = Fixture { core: stage.core(Faults::default()).unwrap(), stage };
    let file = fixture.write("next.json", serde_json::to_vec(&next).unwrap());

    assert_eq!(code(fixture.career().ready().await), ErrorCode::RuntimeUnavailable);
    let career = fixture.builder("bin").release(Release::from_file(&file).unwrap()).build();
    career.call(analyze()).await.unwrap();
    Command::from_std(fixture.command(&["doctor", "--release", "next.json"])).assert().success();
}
