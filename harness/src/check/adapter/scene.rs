use std::{
    env::consts::EXE_SUFFIX,
    fs::File,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow, ensure};
use career_cases::adapter::{AdapterCase, Call, Change, Core, Env, Input, World};
use fake_career::{Bytes, FakeBinary, Faults, Role, Script, Stage};

use super::{CANARY, DECOY, SECRET, Setting, setting::text};
use crate::protocol::{Invoke, Start};

const NODE: &str = if cfg!(windows) { "node/node.exe" } else { "node/bin/node" };
const NPM: &str = if cfg!(windows) {
    "node/node_modules/npm/bin/npm-cli.js"
} else {
    "node/lib/node_modules/npm/bin/npm-cli.js"
};

/// A case's world, on disk.
pub(crate) struct Scene {
    pub(crate) stage: Stage,
    /// What tells a driver about it. Its environment is kept up to date.
    pub(crate) start: Start,
    pub(super) time_scale: f64,
    pub(super) occupied: Vec<File>,
    pub(super) listener: Option<TcpListener>,
}

impl Scene {
    pub(crate) fn build(
        case: &AdapterCase,
        slow: bool,
        setting: &Setting,
        binary: FakeBinary,
        folder: &Path,
    ) -> Result<Self> {
        let mut stage = Stage::at(folder, binary)?.with_release(&setting.release)?;
        let lifetime = setting.scaled(Duration::from_secs(if slow { 180 } else { 60 }));
        stage.template.lifetime_seconds = lifetime.as_secs();
        stage.template.real_core = setting.real_core.clone();
        let node = text(&stage.locate(case.stage.node.as_deref().unwrap_or(NODE).as_ref()));
        let npm = text(&stage.locate(case.stage.npm.at.as_deref().unwrap_or(NPM).as_ref()));
        let system_root = std::env::var("SystemRoot").unwrap_or_default();
        let variables = [
            ("canary", CANARY),
            ("secret", SECRET),
            ("decoy", DECOY),
            ("sep", if cfg!(windows) { ";" } else { ":" }),
            ("/", std::path::MAIN_SEPARATOR_STR),
            ("node", &node),
            ("npm", &npm),
            ("system_root", &system_root),
        ];
        variables.into_iter().for_each(|(name, value)| stage.template.variables.set(name, value));

        let listener =
            case.stage.listens.then(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).transpose()?;
        if let Some(listener) = &listener {
            listener.set_nonblocking(true)?;
            stage.template.variables.set("listener", format!("http://{}", listener.local_addr()?));
        }

        let start = setting.start(stage.root())?;
        let mut scene =
            Self { stage, start, time_scale: setting.time_scale, occupied: Vec::new(), listener };
        scene.install_cores(case)?;
        scene.install_node_and_launchers(&case.stage)?;
        case.stage.changes.iter().try_for_each(|change| scene.change(change))?;
        scene.change_env(&case.stage.env);
        Ok(scene)
    }

    fn install_cores(&mut self, case: &AdapterCase) -> Result<()> {
        for (name, core) in case.stage.cores() {
            let path = self.core_path(name, core)?;
            let script = Script {
                answers_to: core.answers_to.clone(),
                ..self.stage.script(name, core.on.clone())
            };
            let altered = case
                .changes()
                .filter_map(Change::alters)
                .any(|it| self.path(it).is_ok_and(|it| it == path));
            match (core.shebang, altered) {
                (true, _) => self.stage.install_for_node(&path, &script)?,
                (false, true) => self.stage.install_copy(&path, &script)?,
                (false, false) => self.stage.install(&path, &script)?,
            };
            if name == "explicit" {
                self.start.env.insert("CAREER_CLI_PATH".into(), text(&path));
            }
        }
        Ok(())
    }

    pub(super) fn core_path(&self, name: &str, core: &Core) -> Result<PathBuf> {
        self.path(&core.at.clone().unwrap_or(format!("{name}/career{EXE_SUFFIX}")))
    }

    fn install_node_and_launchers(&mut self, world: &World) -> Result<()> {
        if !world.has_node() {
            return Ok(());
        }
        let node = Script { role: Role::Node, ..self.stage.script("node", Faults::default()) };
        let node = self.stage.install(self.path("${node}")?, &node)?;
        let role = Role::Npm { supplies: self.path("acquired/node_modules")? };
        let npm = Script { role, ..self.stage.script("npm", world.npm.on.clone()) };
        self.stage.install_for_node(self.path("${npm}")?, &npm)?;
        self.start.node = Some(node);

        for (name, modules, launcher) in world.launchers() {
            let package = self
                .stage
                .install_launcher(modules, &self.stage.script(name, launcher.on.clone()))?;
            launcher
                .manifest
                .iter()
                .try_for_each(|edit| self.edit(&package.join("package.json"), edit))?;
        }
        if world.local.is_some() {
            self.start.package_root = Some(self.path("app")?);
        }
        if world.acquired.is_some() {
            self.start.env.remove("PI_OFFLINE");
            // Should a driver wrongly use the machine's own npm, this keeps it off the network.
            self.start.env.insert("HTTPS_PROXY".into(), "http://127.0.0.1:9".into());
        }
        Ok(())
    }

    pub(super) fn change_env(&mut self, changes: &Env) {
        for (name, value) in changes {
            match value {
                Input::Given(value) => self.start.env.insert(name.clone(), self.render(value)),
                Input::Absent(_) => self.start.env.remove(name),
            };
        }
    }

    /// The message that makes `call`.
    pub(crate) fn invoke(&self, id: u64, call: &Call) -> Result<Invoke> {
        let variables = &self.stage.template.variables;
        let mut input = match &call.input {
            None => career_cases::sample(&call.operation).map(|sample| variables.expand(sample)),
            Some(Input::Given(bytes)) => Some(self.render(bytes)),
            Some(Input::Absent(_)) => None,
        };
        if let (Some(input), Some(length)) = (&mut input, call.pad_to) {
            let missing = length
                .checked_sub(input.len())
                .ok_or(anyhow!("the input is longer than `pad_to`"))?;
            input.push_str(&" ".repeat(missing));
        }
        Ok(Invoke {
            id,
            operation: call.operation.to_string(),
            input,
            schema_id: call.schema_id.as_ref().map(|id| self.render(id)),
            mode: call.mode,
            timeout_ms: call.timeout_ms.map(|timeout| (timeout as f64 * self.time_scale) as u64),
        })
    }

    pub(super) fn render(&self, bytes: &Bytes) -> String {
        bytes.render_text(&self.stage.template.variables)
    }

    /// A path of the case's, which may not lead out of the stage.
    pub(super) fn path(&self, written: &str) -> Result<PathBuf> {
        let path = self.stage.locate(self.stage.template.variables.expand(written).as_ref());
        let within = path
            .strip_prefix(self.stage.root())
            .is_ok_and(|rest| rest.iter().all(|part| part != ".."));
        ensure!(within, "the path {written:?} leads out of the stage");
        Ok(path)
    }
}
