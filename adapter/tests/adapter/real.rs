//! Needs the real Core in `CAREER_REAL_CORE`, and Node with its npm on `PATH`.

use std::{env, fs, process, thread};

use assert_cmd::Command;
use career_adapter::{CancellationToken, Career, Environment, Release};
use serde_json::{Value, json};
use test_support::Registry;

use crate::fixture::{ANALYZE, Fixture, RESUME};

const HOME: &str = "Zoë's home & more";

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn the_real_cores_bytes_come_back_exactly() {
    let core = env::var_os("CAREER_REAL_CORE").expect("CAREER_REAL_CORE names a real Core");
    let mut direct = Command::new(&core);
    direct.args(["resume", "analyze", "--input", "-", "--format", "json-compact"]);
    let expected = direct.write_stdin(RESUME).unwrap().stdout;

    let (fixture, release) = (Fixture::honest(), Release::newest().version.to_string());
    let mut call = Command::from_std(fixture.command(&["call", ANALYZE, "--release", &release]));
    call.env("CAREER_CLI_PATH", core).write_stdin(RESUME).assert().success().stdout(expected);
}

/// A mirror that has the launcher, and a user whose every npm setting names a decoy.
struct Network {
    fixture: Fixture,
    mirror: Registry,
    decoy: Registry,
}

impl Network {
    fn new() -> Self {
        let fixture = Fixture::honest();
        let release = fixture.stage.release();
        let launcher =
            fixture.launcher("source").join("node_modules").join(&release.launcher.package);

        // The launcher finds Core through an optional package, so that must be installed too.
        let native = release.platform_packages().next().unwrap();
        let manifest = json!({ "name": native, "version": release.version, "core": fixture.core });
        fixture.write("native/package.json", manifest.to_string());
        fake_career::set_executable(&fixture.write("native/career", ""), true).unwrap();
        // It refuses the same two installs as the real launcher does, with the same codes.
        let script = format!(
            "#!/usr/bin/env node
            const refuse = (code) => {{ console.error(`[CAREER_NPM_${{code}}]`); process.exit(1); }};
            let binary;
            try {{ binary = require.resolve('{native}/career'); }}
            catch {{ refuse('PLATFORM_PACKAGE_MISSING'); }}
            const mode = require('fs').statSync(binary).mode & 0o7777;
            if (process.platform !== 'win32' && mode !== 0o755) refuse('BINARY_MODE_MISMATCH');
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

        let mirror = Registry::serve(&[&launcher, &fixture.at("native")]).unwrap();
        let network = Self { fixture, mirror, decoy: Registry::serve(&[]).unwrap() };
        let npmrc = network.settings().map(|(key, value)| format!("{key}={value}\n")).concat();
        network.fixture.write("global.npmrc", &npmrc);
        // The home folder is also a project, above both the cache and the working directory.
        network.fixture.write(&format!("{HOME}/.npmrc"), npmrc);
        network.fixture.write(&format!("{HOME}/package.json"), "{}");
        network.fixture.launcher(HOME);
        network
    }

    fn settings(&self) -> [(String, &str); 4] {
        let scope = self.fixture.stage.release().launcher.package.split('/').next().unwrap();
        let decoy = self.decoy.url();
        [
            ("registry".into(), decoy),
            (format!("{scope}:registry"), decoy),
            ("proxy".into(), decoy),
            ("omit".into(), "optional"),
        ]
    }

    fn command(&self, registry: &str) -> process::Command {
        let node = Environment::of_this_process().find_program("node").expect("Node is on PATH");
        let home = self.fixture.at(HOME);
        let mut command = self.fixture.command(&["call", ANALYZE, "--registry", registry]);
        command.env_remove("PI_OFFLINE").env("PATH", node.parent().unwrap()).current_dir(&home);
        command.envs(["HOME", "USERPROFILE", "LOCALAPPDATA"].map(|name| (name, &home)));
        command.env("npm_config_globalconfig", self.fixture.at("global.npmrc"));
        for (key, value) in self.settings() {
            let name = format!("npm_config_{key}");
            command.env(name.to_uppercase(), value).env(name, value);
        }
        command
    }

    fn call(&self, registry: &Registry) -> assert_cmd::assert::Assert {
        let run = Command::from_std(self.command(registry.url())).write_stdin(RESUME).assert();
        assert_eq!(self.decoy.requests(), [""; 0]);
        run
    }

    /// Looks through npm's cache and logs, and the journal of what Core was given.
    fn assert_no_file_holds(&self, secret: &str) {
        let files = walkdir::WalkDir::new(self.fixture.stage.root()).into_iter().flatten();
        // The fake Core is this very executable, which holds the secret as a constant.
        for file in
            files.filter(|file| file.file_type().is_file() && file.path() != self.fixture.core)
        {
            let content = fs::read(file.path()).unwrap();
            assert!(!String::from_utf8_lossy(&content).contains(secret), "{file:?}");
        }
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
    assert_eq!((network.fixture.readers(), network.downloads()), (vec!["core".to_owned(); 2], 2));
    let package = network.fixture.stage.release().launcher.package.replace('/', "%2f");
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
    assert_eq!((network.fixture.readers().len(), network.downloads()), (2, 2));
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn npm_acquires_again_after_its_install_is_damaged() {
    let network = Network::new();
    network.call(&network.mirror).success();
    let script = &network.fixture.stage.release().launcher.script;
    let files = walkdir::WalkDir::new(network.fixture.at(HOME)).into_iter().flatten();
    let cached = |path: &std::path::Path| path.iter().any(|folder| folder == "_npx");
    let mut files = files.map(walkdir::DirEntry::into_path);
    fs::write(files.find(|path| path.ends_with(script) && cached(path)).unwrap(), "(").unwrap();

    network.call(&network.mirror).success();
    assert_eq!(network.downloads(), 4);
}

#[test_support::test]
#[ignore = "needs Node, npm or the real Core"]
async fn a_package_that_the_mirror_lacks_fails_the_acquisition() {
    let run = Network::new().call(&Registry::serve(&[]).unwrap()).code(1);
    let error: Value = serde_json::from_slice(&run.get_output().stderr).unwrap();
    assert_eq!(error["code"], "runtime_acquisition_failed");
    assert!(error["message"].to_string().contains("does not have this release"), "{error}");
}

#[cfg(unix)]
#[test_support::test]
#[ignore = "needs Node and npm"]
async fn npm_acquires_from_a_mirror_that_wants_a_token_under_any_umask() {
    const TOKEN: &str = "t0ken-7f3a=/+";
    for umask in [0o022, 0o002, 0o027, 0o077] {
        let network = Network::new();
        network.mirror.require_authorization(&format!("Bearer {TOKEN}"));
        let mut command = network.command(network.mirror.url());
        crate::os::with_umask(command.env(career_adapter::Mirror::TOKEN_VARIABLE, TOKEN), umask);
        Command::from_std(command).write_stdin(RESUME).assert().success().stderr("");
        assert_eq!((network.fixture.readers().len(), network.downloads()), (1, 2));
        network.assert_no_file_holds(TOKEN);
    }
}

#[cfg(unix)]
#[test_support::test]
#[ignore = "needs Node and npm"]
async fn a_binary_that_was_packed_with_the_wrong_mode_is_not_mended() {
    let network = Network::new();
    fake_career::set_executable(&network.fixture.at("native/career"), false).unwrap();
    network.mirror.publish(&network.fixture.at("native")).unwrap();
    let mut command = network.command(network.mirror.url());
    crate::os::with_umask(&mut command, 0o002);
    let run = Command::from_std(command).write_stdin(RESUME).assert().code(1);
    assert!(stderr(&run).contains("mode 0755"), "{run}");
}

#[test_support::test]
#[ignore = "needs Node and npm"]
async fn a_missing_or_wrong_login_is_named_and_a_password_in_the_url_works() {
    let network = Network::new();
    network.mirror.require_authorization("Basic YW5uOnBhc3NAd29yZA==");
    let call = |login: &str| {
        let url = network.mirror.url().replace("//", &format!("//{login}"));
        Command::from_std(network.command(&url)).write_stdin(RESUME).assert()
    };
    assert!(stderr(&call("").code(1)).contains("wants a login"));
    let refused = stderr(&call("ann:mistyped@").code(1));
    assert!(refused.contains("refused the login") && !refused.contains("mistyped"), "{refused}");
    call("ann:pass%40word@").success();
    network.assert_no_file_holds("pass%40word");
    network.assert_no_file_holds("YW5uOnBhc3NAd29yZA");
}

#[test_support::test]
#[ignore = "needs Node and npm"]
async fn an_install_without_its_native_package_is_replaced_once_the_mirror_has_it() {
    let network = Network::new();
    let release = network.fixture.stage.release();
    let launcher = network.fixture.at("source/node_modules").join(&release.launcher.package);
    let mirror = Registry::serve(&[&launcher]).unwrap();
    assert!(stderr(&network.call(&mirror).code(1)).contains("native package"));

    let command = network.command(mirror.url());
    let variables = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let career = Career::builder().environment(variables.collect()).registry(mirror.url()).build();
    let has_native_package = async || {
        let launcher = career.acquire(CancellationToken::new()).await.unwrap();
        launcher.join("../..").join(release.platform_packages().next().unwrap()).exists()
    };
    assert!(!has_native_package().await);
    mirror.publish(&network.fixture.at("native")).unwrap();
    assert!(has_native_package().await);

    // An install that is examined and never run must recover from damage too.
    let script =
        career.acquire(CancellationToken::new()).await.unwrap().join(&release.launcher.script);
    let whole = fs::read(&script).unwrap();
    fs::write(&script, "(").unwrap();
    career.acquire(CancellationToken::new()).await.unwrap();
    assert_eq!(fs::read(script).unwrap(), whole);
}

fn stderr(run: &assert_cmd::assert::Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}
