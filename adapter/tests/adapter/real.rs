//! Needs the real Core in `CAREER_REAL_CORE`, and Node with its npm on `PATH`.

use std::{env, fs, process, thread};

use assert_cmd::Command;
use career_adapter::{Environment, Release};
use serde_json::{Value, json};
use test_support::Registry;

use crate::world::{ANALYZE, RESUME, World};

const HOME: &str = "Zoë's home & more";

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn the_real_cores_bytes_come_back_exactly() {
    let core = env::var_os("CAREER_REAL_CORE").expect("CAREER_REAL_CORE names a real Core");
    let mut direct = Command::new(&core);
    direct.args(["resume", "analyze", "--input", "-", "--format", "json-compact"]);
    let expected = direct.write_stdin(RESUME).unwrap().stdout;

    let (world, release) = (World::honest(), Release::newest().version.to_string());
    let mut call = Command::from_std(world.command(&["call", ANALYZE, "--release", &release]));
    call.env("CAREER_CLI_PATH", core).write_stdin(RESUME).assert().success().stdout(expected);
}

/// A mirror that has the launcher, and a user whose every npm setting names a decoy.
struct Network {
    world: World,
    mirror: Registry,
    decoy: Registry,
}

impl Network {
    fn new() -> Self {
        let world = World::honest();
        let release = world.stage.release();
        let launcher =
            world.launcher("source").join("node_modules").join(&release.launcher.package);

        // The launcher finds Core through an optional package, so that must be installed too.
        let native = release.platform_packages().next().unwrap();
        let manifest = json!({ "name": native, "version": release.version, "core": world.core });
        world.write("native/package.json", manifest.to_string());
        let script = format!(
            "#!/usr/bin/env node
            const {{ core }} = require('{native}/package.json');
            const run = require('child_process').spawnSync;
            process.exitCode = run(core, process.argv.slice(2), {{ stdio: 'inherit' }}).status;"
        );
        fs::write(launcher.join(&release.launcher.script), script).unwrap();
        let manifest = launcher.join("package.json");
        let mut members: Value = serde_json::from_slice(&fs::read(&manifest).unwrap()).unwrap();
        // The install would fail if scripts ran.
        members["scripts"] = json!({ "postinstall": "exit 1" });
        fs::write(manifest, members.to_string()).unwrap();

        let mirror = Registry::serve(&[&launcher, &world.at("native")]).unwrap();
        let network = Self { world, mirror, decoy: Registry::serve(&[]).unwrap() };
        let npmrc = network.settings().map(|(key, value)| format!("{key}={value}\n")).concat();
        network.world.write("global.npmrc", &npmrc);
        // The home folder is also a project, above both the cache and the working directory.
        network.world.write(&format!("{HOME}/.npmrc"), npmrc);
        network.world.write(&format!("{HOME}/package.json"), "{}");
        network.world.launcher(HOME);
        network
    }

    fn settings(&self) -> [(String, &str); 4] {
        let scope = self.world.stage.release().launcher.package.split('/').next().unwrap();
        let decoy = self.decoy.url();
        [
            ("registry".into(), decoy),
            (format!("{scope}:registry"), decoy),
            ("proxy".into(), decoy),
            ("omit".into(), "optional"),
        ]
    }

    fn command(&self, registry: &Registry) -> process::Command {
        let node = Environment::of_this_process().find_program("node").expect("Node is on PATH");
        let home = self.world.at(HOME);
        let mut command = self.world.command(&["call", ANALYZE, "--registry", registry.url()]);
        command.env_remove("PI_OFFLINE").env("PATH", node.parent().unwrap()).current_dir(&home);
        command.envs(["HOME", "USERPROFILE", "LOCALAPPDATA"].map(|name| (name, &home)));
        command.env("npm_config_globalconfig", self.world.at("global.npmrc"));
        for (key, value) in self.settings() {
            let name = format!("npm_config_{key}");
            command.env(name.to_uppercase(), value).env(name, value);
        }
        command
    }

    fn call(&self, registry: &Registry) -> assert_cmd::assert::Assert {
        let run = Command::from_std(self.command(registry)).write_stdin(RESUME).assert();
        assert_eq!(self.decoy.requests(), [""; 0]);
        run
    }

    /// How many packages were downloaded.
    fn downloads(&self) -> usize {
        self.mirror.requests().iter().filter(|path| path.ends_with(".tgz")).count()
    }
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn npm_acquires_from_the_mirror_and_never_the_decoy() {
    let network = Network::new();
    network.call(&network.mirror).success().stderr("");
    let requests = network.mirror.requests();
    network.call(&network.mirror).success().stderr("");
    assert_eq!(network.mirror.requests(), requests, "an install that is there needs no network");
    assert_eq!((network.world.readers(), network.downloads()), (vec!["core".to_owned(); 2], 2));
    let package = network.world.stage.release().launcher.package.replace('/', "%2f");
    for path in requests {
        assert!(path.contains(&package) || path.ends_with(".tgz"), "npm asked for {path}");
    }
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn two_processes_acquire_at_once() {
    let network = Network::new();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| drop(network.call(&network.mirror).success()));
        }
    });
    assert_eq!((network.world.readers().len(), network.downloads()), (2, 2));
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn npm_acquires_again_after_its_install_is_damaged() {
    let network = Network::new();
    network.call(&network.mirror).success();
    let script = &network.world.stage.release().launcher.script;
    let files = walkdir::WalkDir::new(network.world.at(HOME)).into_iter().flatten();
    let cached = |path: &std::path::Path| path.iter().any(|folder| folder == "_npx");
    let mut files = files.map(walkdir::DirEntry::into_path);
    fs::write(files.find(|path| path.ends_with(script) && cached(path)).unwrap(), "(").unwrap();

    network.call(&network.mirror).code(1);
    network.call(&network.mirror).success();
    assert_eq!(network.downloads(), 4);
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn a_package_that_the_mirror_lacks_fails_the_acquisition() {
    let run = Network::new().call(&Registry::serve(&[]).unwrap()).code(1);
    let error: Value = serde_json::from_slice(&run.get_output().stderr).unwrap();
    assert_eq!(error["code"], "runtime_acquisition_failed");
}
