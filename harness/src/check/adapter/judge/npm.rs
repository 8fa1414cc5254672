//! How npm and the launcher were run.

use std::{env, path::Path};

use career_cases::adapter::NpmRule;
use fake_career::journal::{Event, NpmSettings, Process};

use super::Judge;
use crate::{check::adapter::DECOY, model::Check, os, text::excerpt};

impl Judge<'_> {
    pub(super) fn npm(&mut self) {
        for run in &self.record.processes {
            if run.start.node_script.as_ref().is_some_and(|script| script.starts_with(r"\\?\")) {
                self.breach(
                    "LCH-3",
                    Check::Argv,
                    "a script path that Node can run",
                    r"one that starts with \\?\",
                );
            }
            let Some(Event::Npm(settings)) = run.events.first() else { continue };
            for rule in &self.body.expect.npm {
                if let (expected, false, seen) = self.npm_rule(*rule, run, settings) {
                    self.fail(Check::Npm, format!("npm {expected}"), excerpt(&seen));
                }
            }
        }
    }

    /// What the rule asks, whether it holds, and what was seen.
    fn npm_rule(
        &self,
        rule: NpmRule,
        run: &Process,
        settings: &NpmSettings,
    ) -> (&'static str, bool, String) {
        let scene = &self.record.scene;
        let system = scene.start.env.get("SystemRoot").map(Path::new);
        let shown = |value: &Option<String>| value.clone().unwrap_or("it is not set".to_owned());
        match rule {
            NpmRule::ExactPackage => {
                let release = scene.stage.release();
                let exact = [format!("{}@{}", release.launcher.package, release.version)];
                (
                    "asked for the exact package",
                    settings.packages == exact,
                    format!("{:?}", settings.packages),
                )
            }
            NpmRule::IncludesOptional => (
                "installing optional packages",
                settings.includes_optional,
                "they are omitted".into(),
            ),
            NpmRule::IgnoresScripts => {
                ("with scripts off", settings.ignores_scripts, "they are on".into())
            }
            NpmRule::PinnedShell => {
                let pinned =
                    system.map_or("/bin/sh".into(), |root| root.join("System32").join("cmd.exe"));
                let holds = settings
                    .script_shell
                    .as_ref()
                    .is_some_and(|it| pinned.as_os_str().eq_ignore_ascii_case(it));
                ("with the system's shell pinned", holds, shown(&settings.script_shell))
            }
            NpmRule::PinnedPath => {
                let path = run.variable("PATH").unwrap_or_default();
                let mut entries = env::split_paths(path);
                let holds = entries.next().as_deref()
                    == scene.start.node.as_deref().and_then(Path::parent)
                    && entries
                        .all(|entry| entry.is_absolute() && !entry.starts_with(scene.stage.root()));
                ("with only Node's folder and the system's on PATH", holds, path.to_owned())
            }
            NpmRule::NoNodeOptions => {
                let options = settings
                    .node_options
                    .clone()
                    .or(run.variable("NODE_OPTIONS").map(String::from));
                ("with no options for Node", options.is_none(), shown(&options))
            }
            NpmRule::NoDecoy => (
                "using the canonical registry",
                settings.registry.as_deref() != Some(DECOY),
                "the caller's setting won".into(),
            ),
            NpmRule::PrivateCache => {
                let home = scene.stage.root().join("home");
                let mut folders =
                    settings.cache.ancestors().take_while(|it| it.starts_with(scene.stage.root()));
                (
                    "with a cache that only this user can enter",
                    folders.any(|folder| os::is_private(folder, &home)),
                    "one that others can".into(),
                )
            }
        }
    }
}
