use std::{env::consts::EXE_SUFFIX, time::Duration};

use assert_cmd::Command;
use career_adapter::{CancellationToken, ErrorCode, Operation, Release, Request, Source};
use fake_career::{
    Action, FakeBinary, Faults, Stage,
    journal::{Kind, Process},
};
use tokio::time::timeout;

use crate::world::{ANALYZE, PROGRAM, World, analyze, begin, code, gated};

#[test_support::test]
async fn the_executable_beats_the_variable_and_never_falls_back() {
    let world = World::honest();
    let script = world.stage.script("chosen", Faults::default());
    let chosen = world.stage.install(format!("chosen/career{EXE_SUFFIX}"), &script).unwrap();
    let environment = world.environment("bin").with("CAREER_CLI_PATH", &world.core);
    let with =
        |path| world.builder("bin").environment(environment.clone()).executable(path).build();

    with(chosen).call(analyze()).await.unwrap();
    assert_eq!(code(with(world.at("absent")).call(analyze()).await), ErrorCode::MissingExecutable);
    let relative = with("bin/career".into()).call(analyze()).await;
    assert_eq!(code(relative), ErrorCode::InvalidExecutableOverride);
    assert_eq!(world.readers(), ["chosen"]);
}

#[test_support::test]
async fn children_get_the_given_environment_and_the_added_names() {
    let world = World::honest();
    let environment = world.environment("bin").with("TZ", "Etc/UTC").with("A", "1").with("B", "2");
    let career = world.builder("bin").environment(environment).allow_variable("A").build();
    career.call(analyze()).await.unwrap();
    for child in world.processes(|_| true) {
        let seen = ["TZ", "A", "B", "CARGO"].map(|name| child.variable(name));
        assert_eq!(seen, [Some("Etc/UTC"), Some("1"), None, None]);
    }
}

#[test_support::test]
async fn a_shim_is_asked_for_node_once_and_the_real_one_runs() {
    let world = World::honest();
    let real = world.node("real", Faults::default());
    let answer = format!("Using the default version\n{}\n", real.display());
    world.node("shim", Faults::on("*", [Action::Stdout(answer.as_str().into())]));
    let career = world.builder("shim").package_root(world.launcher("app")).build();

    for _ in 0..2 {
        career.call(analyze()).await.unwrap();
    }
    assert_eq!(world.processes(|it| it.start.name == "shim").len(), 1);
    let launchers = world.processes(Process::has_read);
    assert_eq!(launchers.iter().map(|it| &it.start.executable).collect::<Vec<_>>(), [&real; 2]);
}

#[test_support::test]
async fn a_given_node_is_not_looked_for() {
    let world = World::honest();
    world.node("on-path", Faults::default());
    let given = world.node("given", Faults::default());
    let career = world.builder("on-path").node(&given).package_root(world.launcher("app")).build();
    assert_eq!(career.ready().await, Ok(Source::PackageLocal));
    assert_eq!(
        world.processes(|it| it.start.executable != given || it.start.kind == Kind::Node),
        []
    );
}

#[test_support::test]
async fn without_node_no_launcher_runs() {
    let world = World::honest();
    world.node("on-path", Faults::default());
    let career =
        world.builder("on-path").without_node().package_root(world.launcher("app")).build();
    assert_eq!(code(career.ready().await), ErrorCode::RuntimeUnavailable);
    assert_eq!(world.processes(|_| true), []);
}

#[test_support::test]
async fn node_never_comes_from_the_working_directory() {
    let world = World::honest();
    world.node("planted", Faults::default());
    let mut doctor = world.command(&["doctor", "--package-root"]);
    doctor.arg(world.launcher("app")).current_dir(world.at("planted"));
    doctor.env("PATH", std::env::join_paths(["", ".", "../planted"]).unwrap());
    Command::from_std(doctor).assert().code(1);
    assert_eq!(world.processes(|_| true), []);
}

#[test_support::test]
async fn the_package_root_is_found_above_the_executable_alone() {
    let world = World::honest();
    world.node("node", Faults::default());
    world.launcher("app");
    let planted = world.launcher("planted");
    let installed =
        world.write("app/tools/bin/README", "").with_file_name(format!("host{EXE_SUFFIX}"));
    FakeBinary::copy(PROGRAM.as_ref(), &installed).unwrap();

    let mut host = Command::new(installed);
    host.env_clear().envs(world.environment("node").iter()).current_dir(planted);
    host.args(["call", "core.capabilities"]).assert().success();
    let names: Vec<_> =
        world.processes(Process::is_operation).into_iter().map(|it| it.start.name).collect();
    assert_eq!(names, ["app"]);
}

#[test_support::test]
async fn a_queued_call_starts_nothing_and_can_be_cancelled() {
    let world = World::new(gated(ANALYZE));
    let career = world.builder("bin").max_children(1).build();
    let first = begin(&career, analyze());
    world.wait_for(Process::has_waited).await;

    let cancel = CancellationToken::new();
    let queued = career.call(analyze().cancel_on(cancel.clone()));
    let (queued, ()) = tokio::join!(biased; queued, async { cancel.cancel() });
    assert_eq!(code(queued), ErrorCode::Cancelled);

    world.open_the_gate();
    first.await.unwrap().unwrap();
    career.call(analyze()).await.unwrap();
    assert_eq!(world.processes(Process::is_operation).len(), 2);
}

#[test_support::test]
async fn a_timeout_starts_when_the_turn_comes() {
    let world = World::new(gated(ANALYZE));
    let career = world.builder("bin").max_children(1).build();
    let _first = begin(&career, analyze());
    world.wait_for(Process::has_waited).await;

    // In another environment it is the probe that has to queue.
    let unprobed =
        career.with_environment(world.environment("bin").with("CAREER_CLI_PATH", &world.core));
    for career in [career, unprobed] {
        let hasty = Request::new(Operation::CoreCapabilities).timeout(Duration::from_millis(1));
        assert!(timeout(Duration::from_millis(30), career.call(hasty)).await.is_err());
    }
}

#[test_support::test]
async fn a_cap_of_none_is_a_cap_of_one() {
    let world = World::honest();
    world.builder("bin").max_children(0).build().call(analyze()).await.unwrap();
}

#[test_support::test]
async fn a_release_file_is_the_only_release_accepted() {
    let mut next = Release::newest();
    next.version.major += 1;
    let stage = Stage::new().unwrap().with_release(&next).unwrap();
    let world = World { core: stage.core(Faults::default()).unwrap(), stage };
    let file = world.write("next.json", serde_json::to_vec(&next).unwrap());

    assert_eq!(code(world.career().ready().await), ErrorCode::RuntimeUnavailable);
    let career = world.builder("bin").release(Release::from_file(&file).unwrap()).build();
    career.call(analyze()).await.unwrap();
    Command::from_std(world.command(&["doctor", "--release", "next.json"])).assert().success();
}
