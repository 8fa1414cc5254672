//! The fake npm and Node against the real ones, and the fake's launcher against the published one.

use career_matrix::Release;
use fake_career::{Faults, Stage};
use serde_json::Value;

fn stage() -> Stage {
    Stage::of(env!("CARGO_BIN_EXE_fake-career").as_ref()).unwrap()
}

/// The fixture was written from notes on the real package, and not from our release file.
#[test]
fn the_staged_manifest_agrees_with_the_published_one() {
    let release = Release::select("0.1.1").unwrap();
    let stage = stage().with_release(&release).unwrap();
    let package = stage.install_launcher("node_modules", &stage.script("it", Faults::default()));
    let staged = std::fs::read(package.unwrap().join("package.json")).unwrap();
    let staged: Value = serde_json::from_slice(&staged).unwrap();
    let published: Value = serde_json::from_str(include_str!("data/launcher-0.1.1.json")).unwrap();
    for member in
        ["name", "version", "bin", "engines", "files", "optionalDependencies", "career_launcher"]
    {
        assert_eq!(staged[member], published[member], "{member}");
    }
}

#[cfg(unix)]
mod against_the_real_ones {
    use std::{
        fs,
        path::{Path, PathBuf},
        process::{Command, Output},
    };

    use fake_career::{Role, Script};
    use test_support::Registry;

    use super::*;

    /// A Node with its npm.
    struct Tools {
        node: PathBuf,
        npm: PathBuf,
    }

    impl Tools {
        fn real() -> Self {
            let node =
                Command::new("node").args(["-p", "process.execPath"]).output().unwrap().stdout;
            let node = PathBuf::from(String::from_utf8(node).unwrap().trim_end());
            Self { npm: fs::canonicalize(node.with_file_name("npm")).unwrap(), node }
        }

        fn fake(stage: &Stage) -> Self {
            let script = |role| Script { role, ..stage.script("it", Faults::default()) };
            let npm = script(Role::Npm { supplies: stage.root().join("acquired/node_modules") });
            Self {
                node: stage.install("node/bin/node", &script(Role::Node)).unwrap(),
                npm: stage.install_for_node("node/npm-cli.js", &npm).unwrap(),
            }
        }

        fn path(&self) -> String {
            format!("{}:/usr/bin:/bin", self.node.parent().unwrap().display())
        }

        fn node(&self, home: &Path, arguments: &[&str]) -> Output {
            fs::create_dir_all(home).unwrap();
            let mut node = Command::new(&self.node);
            node.env_clear().env("PATH", self.path()).env("HOME", home).current_dir(home);
            node.args(arguments).output().unwrap()
        }

        /// Whether npm succeeds and prints a `PATH` that starts in a folder that it installed into.
        fn acquires(&self, home: &Path, registry: &Registry, arguments: &[&str]) -> bool {
            let registry = format!("--registry={}", registry.url());
            let quiet =
                ["--no-audit", "--no-fund", "--no-update-notifier", "--script-shell=/bin/sh"];
            let start = [self.npm.to_str().unwrap(), &registry, "--prefix=."];
            let output = self.node(home, &[&start[..], &quiet, arguments].concat());
            let stdout = String::from_utf8(output.stdout).unwrap();
            let mut first_entries = stdout.lines().filter_map(|line| line.split(':').next());
            let is_install = |entry: &str| {
                entry.ends_with("node_modules/.bin")
                    && (entry.contains("/_npx/") || entry.contains("/acquired/"))
            };
            output.status.success() && first_entries.any(is_install)
        }
    }

    #[test]
    #[ignore = "needs Node and npm"]
    fn npm_acquires_with_the_same_commands() {
        const PACKAGE: &str = "--package=@revazi/career@0.1.1";
        const PRINT: &str = "--call=node -p process.env.PATH";

        let stage = stage();
        let package =
            stage.install_launcher("source", &stage.script("it", Faults::default())).unwrap();
        let registry = Registry::serve(&[&package]).unwrap();
        let both = [("real", Tools::real()), ("fake", Tools::fake(&stage))];
        // Rows with the same home share a cache.
        for (home, acquires, arguments) in [
            ("a", true, &["exec", "--yes", PACKAGE, PRINT][..]),
            ("a", true, &["exec", "--offline", PACKAGE, PRINT]),
            ("a", true, &["exec", "--no", PACKAGE, PRINT]),
            ("a", true, &["x", "-y", "--package", "@revazi/career@0.1.1", "-c", "echo \"$PATH\""]),
            ("a", true, &["exec", PACKAGE, "--", "node", "-p", "process.env.PATH"]),
            ("a", true, &["exec", PACKAGE, "--", "node", "-e", "console.log(process.env.PATH)"]),
            ("a", true, &["exec", "--yes", "true", PACKAGE, "printenv", "PATH"]),
            ("a", false, &["exec", PACKAGE, "node", "-p", "process.env.PATH"]),
            ("a", false, &["exec", PACKAGE, "--", "echo", "$PATH"]),
            ("a", false, &["exec", PACKAGE, "--", "node", "-e", "process.env.PATH"]),
            ("a", false, &["exec", PACKAGE, "--call=node --version"]),
            ("a", false, &["exec", PACKAGE, "--call=no-such-program -p process.env.PATH"]),
            ("a", false, &["exec", PACKAGE, PRINT, "--", "node"]),
            ("a", false, &["exec", PRINT]),
            ("a", false, &["view", PACKAGE, PRINT]),
            ("b", false, &["exec", "--no", PACKAGE, PRINT]),
            ("c", false, &["exec", "--yes=false", PACKAGE, PRINT]),
            ("d", false, &["exec", "--yes", "--offline", PACKAGE, PRINT]),
            ("e", true, &["exec", "--prefer-offline", PACKAGE, PRINT]),
        ] {
            for (kind, tools) in &both {
                let home = stage.root().join(format!("{kind}-{home}"));
                assert_eq!(
                    tools.acquires(&home, &registry, arguments),
                    acquires,
                    "{kind}: {arguments:?}"
                );
            }
        }
    }

    #[test]
    #[ignore = "needs Node and npm"]
    fn node_prints_the_same() {
        let stage = stage();
        let both = [Tools::real(), Tools::fake(&stage)];
        // Each has a script beside it, as the fake's do.
        fs::create_dir(stage.root().join("folder.js")).unwrap();
        for name in ["folder.js", "missing.js"] {
            Script::default().write_beside(&stage.root().join(name)).unwrap();
        }
        for arguments in [
            &["-p", "process.execPath"][..],
            &["--print", "process.env.PATH"],
            &["-p", "process.env['PATH']"],
            &["-p", "process.env.Path"],
            &["-e", "process.env.PATH"],
            &["-e", "console.log(process.env.PATH);"],
            &["--eval", "process.stdout.write(process.env.PATH)"],
            &["folder.js", "operations"],
            &["missing.js", "operations"],
        ] {
            let [real, fake] = both.each_ref().map(|tools| {
                let output = tools.node(stage.root(), arguments);
                let stdout = String::from_utf8(output.stdout).unwrap();
                let folder = tools.node.parent().unwrap().to_str().unwrap();
                (output.status.code(), stdout.replace(folder, "FOLDER"))
            });
            assert_eq!(real, fake, "{arguments:?}");
        }
    }
}
