use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use career_matrix::Release;

use crate::{ProcessOutput, journal::NpmSettings, os};

/// Flags whose value may be the next argument.
const VALUED: [&str; 12] = [
    "cache",
    "call",
    "globalconfig",
    "include",
    "node-options",
    "omit",
    "package",
    "prefix",
    "registry",
    "script-shell",
    "umask",
    "userconfig",
];

type Layer = Vec<(String, String)>;

/// npm's configuration: the command line, then the environment, then the npmrc of the project, the
/// user and the installation. The first that has a setting decides it.
pub(super) struct Npm {
    layers: Vec<Layer>,
    project: PathBuf,
    node_prefix: PathBuf,
    loads_one_file_twice: bool,
}

impl Npm {
    /// The search for a project stops at `stage`, so that the machine's own files play no part.
    pub(super) fn configure(arguments: &[OsString], node_prefix: &Path, stage: &Path) -> Self {
        let layers = vec![flags(arguments), variables()];
        let cwd = env::current_dir().unwrap_or_default();
        let is_project = |folder: &&Path| {
            ["package.json", "node_modules"].iter().any(|it| folder.join(it).exists())
        };
        let nearest =
            cwd.ancestors().take_while(|folder| folder.starts_with(stage)).find(is_project);
        // Only the flag moves the project. The variable of that name does not.
        let project = values(&layers[0], "prefix")
            .last()
            .map_or(nearest.unwrap_or(&cwd), Path::new)
            .to_owned();

        let mut npm =
            Self { layers, project, node_prefix: node_prefix.into(), loads_one_file_twice: false };
        npm.layers.push(npmrc(&npm.project.join(".npmrc")));
        let user = npm.get("userconfig").map_or_else(|| home().join(".npmrc"), PathBuf::from);
        npm.layers.push(npmrc(&user));
        let prefix = npm.get("prefix").map_or(node_prefix, Path::new);
        let global =
            npm.get("globalconfig").map_or_else(|| prefix.join("etc/npmrc"), PathBuf::from);
        npm.layers.push(npmrc(&global));
        npm.loads_one_file_twice = user == global;
        npm
    }

    pub(super) fn settings(&self, release: &Release) -> NpmSettings {
        let scope = release.launcher.package.split('/').next().unwrap_or_default();
        let text = |key: &str| self.get(key).filter(|value| !value.is_empty()).map(String::from);
        let lists_optional = |key| self.all(key).contains(&"optional");
        NpmSettings {
            // A scope's registry beats the plain one, even one from a stronger layer.
            registry: text(&format!("{scope}:registry")).or_else(|| text("registry")),
            packages: self.all("package").into_iter().map(String::from).collect(),
            ignores_scripts: self.get("ignore-scripts") == Some("true"),
            includes_optional: lists_optional("include") || !lists_optional("omit"),
            script_shell: text("script-shell"),
            node_options: text("node-options"),
            cache: self.get("cache").map_or_else(|| home().join(".npm"), PathBuf::from),
        }
    }

    /// What `npm exec` prints for a command that prints its `PATH`.
    pub(super) fn exec(&self, supplies: &Path, release: &Release) -> ProcessOutput {
        if self.loads_one_file_twice {
            return ProcessOutput::failure("npm error one config file was loaded twice");
        }
        // npm hands the command to `cmd /s /c`, which drops its quotes if it starts with one.
        let loses_quotes = cfg!(windows) && self.get("call").is_some_and(|it| it.starts_with('"'));
        if loses_quotes && self.node_prefix.to_string_lossy().contains(' ') {
            return ProcessOutput::failure("cmd.exe cannot find the first word of Node's path");
        }
        // npm downloads nothing when the surrounding project already has the package.
        let own = self.project.join("node_modules");
        let modules = if own.join(&release.launcher.package).exists() { &own } else { supplies };
        if modules == supplies {
            self.apply_umask(supplies, release);
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let entries = [modules.join(".bin")].into_iter().chain(env::split_paths(&inherited));
        ProcessOutput::line(env::join_paths(entries).unwrap_or_default().display())
    }

    /// npm unpacks a binary of mode 0755 as 0777, less the process's umask and its own `umask`
    /// setting. It installs only once, so the folder that shows the umask also marks that as done.
    fn apply_umask(&self, supplies: &Path, release: &Release) {
        let mode = |path: &Path| os::mode(&fs::symlink_metadata(path).ok()?);
        let marker = supplies.join(".installed");
        let Some(allowed) = fs::create_dir(&marker).ok().and_then(|()| mode(&marker)) else {
            return;
        };
        // npm reads the setting as octal only if it starts with a zero.
        let setting = self.get("umask").and_then(|text| match text.strip_prefix('0') {
            Some(octal) => u32::from_str_radix(octal.trim_start_matches('o'), 8).ok(),
            None => text.parse().ok(),
        });
        for package in release.platform_packages() {
            let binary = supplies.join(package).join(&release.launcher.executable);
            if mode(&binary) == Some(0o755) {
                let _ = os::set_mode(&binary, allowed & 0o777 & !setting.unwrap_or(0));
            }
        }
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    fn all(&self, key: &str) -> Vec<&str> {
        let mut by_layer = self.layers.iter().map(|layer| values(layer, key).collect::<Vec<_>>());
        by_layer.find(|values| !values.is_empty()).unwrap_or_default()
    }
}

fn values<'a>(layer: &'a Layer, key: &str) -> impl Iterator<Item = &'a str> {
    layer.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
}

fn flags(arguments: &[OsString]) -> Layer {
    let mut arguments = arguments.iter().map(|it| it.to_string_lossy()).take_while(|it| it != "--");
    let mut layer = Layer::new();
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.strip_prefix("--") else { continue };
        layer.push(match (flag.split_once('='), flag.strip_prefix("no-")) {
            (Some((key, value)), _) => (key.into(), value.into()),
            (None, Some(key)) => (key.into(), "false".into()),
            _ if VALUED.contains(&flag) || flag.ends_with(":registry") => {
                (flag.into(), arguments.next().unwrap_or_default().into())
            }
            _ => (flag.into(), "true".into()),
        });
    }
    layer
}

fn variables() -> Layer {
    let setting = |(name, value): (OsString, OsString)| {
        let key = name.to_str()?.to_lowercase().strip_prefix("npm_config_")?.replace('_', "-");
        Some((key, value.into_string().ok().filter(|value| !value.is_empty())?))
    };
    env::vars_os().filter_map(setting).collect()
}

fn npmrc(path: &Path) -> Layer {
    let text = fs::read_to_string(path).unwrap_or_default();
    let settings = text.lines().filter_map(|line| line.split_once('='));
    settings.map(|(key, value)| (key.trim().into(), value.trim().into())).collect()
}

fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}
