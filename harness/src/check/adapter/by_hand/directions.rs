//! The directions for a staged case.

use std::{fmt, path::Path};

use career_cases::adapter::MAIN_CALL;
use career_matrix::Transport;

use super::{ByHand, CASE, INPUT, MESSAGES, word};
use crate::{
    protocol::ToDriver,
    text::{printable, quoted},
};

impl fmt::Display for ByHand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, body, scene, .. } = self;
        let root = scene.stage.root();
        let mut part = |title: &str, lines: Vec<String>| {
            if lines.is_empty() {
                return Ok(());
            }
            writeln!(f, "{}", printable(title))?;
            lines.iter().try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
            writeln!(f)
        };

        let requirements = case.covers.iter().map(|it| format!("{it}: {}", it.get().text));
        let answers = body.expect.error.describe(body.expect.accepts_result());
        let about = [case.why.clone()].into_iter().chain(requirements);
        part(
            &format!("{} ({}), with Core {}", case.id, case.level, scene.start.release),
            about.chain([format!("The call must give {answers}.")]).collect(),
        )?;

        let driver = self.session.options.adapter.as_deref().unwrap_or("career-conformance driver");
        let messages = root.join(MESSAGES);
        if body.steps().next().is_none() {
            part("Run the driver:", vec![fed(driver, &messages)])?;
        } else {
            let title = format!("Start `{driver}`, and with the lines of {}:", word(&messages));
            part(
                &title,
                self.steps.iter().zip(1..).map(|(step, n)| format!("{n}. {step}")).collect(),
            )?;
        }
        part("Or run a program of your own in the same world:", self.in_the_world())?;
        part("See what Core gives the adapter:", self.core_commands())?;
        writeln!(
            f,
            "What each fake saw and did goes to {}",
            printable(&word(&scene.stage.journal().events_file()))
        )?;
        writeln!(f, "The whole case is in {}", printable(&word(&root.join(CASE))))
    }
}

impl ByHand<'_> {
    fn in_the_world(&self) -> Vec<String> {
        let Some(ToDriver::Start(start)) = self.messages.first() else { return Vec::new() };
        let mut lines = Vec::new();
        if cfg!(windows) {
            let set = |(name, value): (&String, &String)| {
                format!(
                    "[Environment]::SetEnvironmentVariable('{}', '{}')",
                    name.replace('\'', "''"),
                    value.replace('\'', "''")
                )
            };
            lines.extend([format!("cd {}", word(&start.cwd)), "Remove-Item Env:*".to_owned()]);
            lines.extend(start.env.iter().map(set));
            lines.push(r"C:\path\to\your-program".to_owned());
        } else {
            let set = |(name, value)| format!("  {} \\", quoted(&format!("{name}={value}")));
            lines.push(format!("(cd {} && env -i \\", word(&start.cwd)));
            lines.extend(start.env.iter().map(set));
            lines.push("  /path/to/your-program)".to_owned());
        }
        let given = [("Node", &start.node), ("The package root", &start.package_root)];
        lines.extend(
            given
                .into_iter()
                .filter_map(|(what, path)| Some(format!("# {what} is {}", word(path.as_ref()?)))),
        );
        lines
    }

    /// The call's own command line, for each Core and launcher on the stage.
    fn core_commands(&self) -> Vec<String> {
        let (stage, release) = (&self.scene.stage, self.scene.stage.release());
        let Some(descriptor) = release.descriptor(&self.body.call.operation) else {
            return Vec::new();
        };
        let call = self.call(MAIN_CALL);
        let mut arguments = descriptor.cli_path.clone();
        let schema_id = call.and_then(|call| call.schema_id.as_deref());
        arguments.extend(schema_id.map(|id| format!("--id {}", quoted(id))));
        let is_fed = descriptor.input_transport == Transport::Document
            && call.is_some_and(|call| call.input.is_some());
        arguments.extend(is_fed.then(|| "--input -".to_owned()));
        let arguments = arguments.join(" ") + " --format json-compact";

        let cores = self
            .body
            .stage
            .cores()
            .filter_map(|(name, core)| self.scene.core_path(name, core).ok());
        let launchers = self.body.stage.launchers().filter_map(|(_, modules, _)| {
            let script =
                Path::new(modules).join(&release.launcher.package).join(&release.launcher.script);
            Some(format!(
                "{} {}",
                word(self.scene.start.node.as_ref()?),
                word(&stage.locate(&script))
            ))
        });
        let programs = cores.map(|core| word(&core)).chain(launchers);
        let commands = programs.map(|program| {
            format!("{}{program} {arguments}", if cfg!(windows) { "& " } else { "" })
        });
        commands
            .map(|command| if is_fed { fed(&command, &stage.root().join(INPUT)) } else { command })
            .collect()
    }
}

/// `command` with `file` on its stdin.
fn fed(command: &str, file: &Path) -> String {
    if cfg!(windows) {
        format!("Get-Content -Raw {} | {command}", word(file))
    } else {
        format!("{command} < {}", word(file))
    }
}
