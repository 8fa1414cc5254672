//! Checks of how npm and the launcher were run.

use std::{env, path::Path};

use career_cases::{
    RequirementId,
    adapter::{AdapterCase, NpmRule},
};
use fake_career::journal::{Event, NpmSettings, Process};

use super::Findings;
use crate::{
    check::adapter::{DECOY, observation::Observation},
    model::Check,
    text::excerpt,
};

pub(super) fn check(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    for run in &seen.runs {
        if run.start.node_script.as_ref().is_some_and(|script| script.starts_with(r"\\?\")) {
            let expected = "a script path that Node can run";
            found.breach(RequirementId::LCH_3, Check::Argv, expected, r"one that starts with \\?\");
        }
        let Some(Event::Npm(settings)) = run.events.first() else { continue };
        for rule in &body.expect.npm {
            if let Some(instead) = violation(*rule, run, settings, seen) {
                found.fail(Check::Npm, format!("npm {}", describe_rule(*rule)), excerpt(&instead));
            }
        }
    }
}

fn describe_rule(rule: NpmRule) -> &'static str {
    match rule {
        NpmRule::ExactPackage => "asked for the exact package",
        NpmRule::IncludesOptional => "installing optional packages",
        NpmRule::IgnoresScripts => "with scripts off",
        NpmRule::PinnedShell => "with the system's shell pinned",
        NpmRule::PinnedPath => "with only Node's folder and the system's on PATH",
        NpmRule::NoNodeOptions => "with no options for Node",
        NpmRule::NoDecoy => "using the canonical registry",
        NpmRule::PrivateCache => "with a cache that only this user can enter",
    }
}

/// What `run` had in place of what `rule` asks for, unless it keeps the rule.
fn violation(
    rule: NpmRule,
    run: &Process,
    npm: &NpmSettings,
    seen: &Observation,
) -> Option<String> {
    let stage = &seen.stage;
    let unless = |holds: bool, instead: &str| (!holds).then(|| instead.to_owned());
    match rule {
        NpmRule::ExactPackage => {
            let exact = [format!("{}@{}", stage.release.launcher.package, stage.release.version)];
            unless(npm.packages == exact, &format!("{:?}", npm.packages))
        }
        NpmRule::IncludesOptional => unless(npm.includes_optional, "they are omitted"),
        NpmRule::IgnoresScripts => unless(npm.ignores_scripts, "they are on"),
        NpmRule::PinnedShell => {
            let windows = stage.env.get("SystemRoot").map(Path::new);
            let pinned = windows.map_or("/bin/sh".into(), |it| it.join("System32").join("cmd.exe"));
            let shell = npm.script_shell.as_deref().unwrap_or("it is not set");
            unless(pinned.as_os_str().eq_ignore_ascii_case(shell), shell)
        }
        NpmRule::PinnedPath => {
            let path = run.variable("PATH").unwrap_or_default();
            let mut entries = env::split_paths(path);
            let holds = entries.next().as_deref() == stage.node.as_deref().and_then(Path::parent)
                && entries.all(|entry| entry.is_absolute() && !entry.starts_with(&stage.root));
            unless(holds, path)
        }
        NpmRule::NoNodeOptions => {
            npm.node_options.clone().or(run.variable("NODE_OPTIONS").map(String::from))
        }
        NpmRule::NoDecoy => {
            unless(npm.registry.as_deref() != Some(DECOY), "the caller's setting won")
        }
        NpmRule::PrivateCache => unless(npm.has_private_cache, "one that others can"),
    }
}
