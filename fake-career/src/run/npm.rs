//! The fake [`Npm`] reads its settings as npm does, and runs `npm exec` without fetching anything.
//! A test compares it with the real npm.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use career_matrix::Release;

use crate::{ProcessOutput, journal::NpmSettings, os};

/// Flags whose value may be the next argument.
const VALUED: &str = "cache cafile call fetch-retries fetch-timeout globalconfig https-proxy include \
    loglevel logs-dir logs-max node-options noproxy omit package prefix proxy registry script-shell \
    umask userconfig";

type Layer = Vec<(String, String)>;

/// npm's configuration: the command line, then the environment, then the npmrc of the project, the
/// user and the installation. The first that has a setting decides it.
pub(super) struct Npm {
    layers: Vec<Layer>,
    /// The arguments that are no flags: the subcommand, and then any command to run.
    words: Vec<String>,
    project: PathBuf,
    node_prefix: PathBuf,
    stage: PathBuf,
    loads_one_file_twice: bool,
}

impl Npm {
    /// The search for a project stops at `stage`, so that the machine's own files play no part.
    pub(super) fn configure(arguments: &[OsString], node_prefix: &Path, stage: &Path) -> Self {
        let (flags, words) = parse_arguments(arguments);
        let layers = vec![flags, settings_from_environment()];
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

        let mut npm = Self {
            layers,
            words,
            project,
            node_prefix: node_prefix.into(),
            stage: stage.into(),
            loads_one_file_twice: false,
        };
        npm.layers.push(read_npmrc(&npm.project.join(".npmrc")));
        let user = npm.get("userconfig").map_or_else(|| home().join(".npmrc"), PathBuf::from);
        npm.layers.push(read_npmrc(&user));
        let prefix = npm.get("prefix").map_or(node_prefix, Path::new);
        let global =
            npm.get("globalconfig").map_or_else(|| prefix.join("etc/npmrc"), PathBuf::from);
        npm.layers.push(read_npmrc(&global));
        npm.loads_one_file_twice = user == global;
        npm
    }

    pub(super) fn settings(&self, release: &Release) -> NpmSettings {
        let scope = release.launcher.package.split('/').next().unwrap_or_default();
        let text = |key: &str| self.get(key).filter(|value| !value.is_empty()).map(String::from);
        let lists_optional = |key| self.all(key).contains(&"optional");
        let cache = self.get("cache").map_or_else(|| home().join(".npm"), PathBuf::from);
        // The folders above the stage are the harness's, and their modes are no merit of the adapter's.
        let mut folders = cache.ancestors().take_while(|folder| !self.stage.starts_with(folder));
        NpmSettings {
            has_private_cache: folders
                .any(|folder| os::is_private(folder, &self.stage.join("home"))),
            // A scope's registry beats the plain one, even one from a stronger layer.
            registry: text(&format!("{scope}:registry")).or_else(|| text("registry")),
            packages: self.all("package").into_iter().map(String::from).collect(),
            ignores_scripts: self.get("ignore-scripts") == Some("true"),
            includes_optional: lists_optional("include") || !lists_optional("omit"),
            script_shell: text("script-shell"),
            node_options: text("node-options"),
            cache: cache.clone(),
        }
    }

    /// What npm does with its arguments, when the package would be installed into `supplies`.
    pub(super) fn run(&self, supplies: &Path, release: &Release) -> ProcessOutput {
        self.exec(supplies, release)
            .unwrap_or_else(|cause| ProcessOutput::failure(&format!("npm error {cause}")))
    }

    fn exec(&self, supplies: &Path, release: &Release) -> Result<ProcessOutput, &'static str> {
        if self.loads_one_file_twice {
            return Err("one config file was loaded twice");
        }
        let words = match self.words.split_first() {
            Some((subcommand, words)) if ["exec", "x"].contains(&subcommand.as_str()) => words,
            _ => return Err("only `npm exec` installs a package and runs a command with it"),
        };
        let has_package = self.get("package").is_some();
        let command = match (self.get("call").filter(|call| !call.is_empty()), words) {
            (Some(call), []) => call.to_owned(),
            (None, [_, ..]) if has_package => os::quote_command(words),
            _ => return Err("give --package, and either --call or a command"),
        };

        // npm downloads nothing when the surrounding project already has the package.
        let own = self.project.join("node_modules");
        let mut folders = vec![own.join(".bin")];
        if has_package && !own.join(&release.launcher.package).exists() {
            self.install(supplies, release)?;
            folders.insert(0, supplies.join(".bin"));
        }
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let path = env::join_paths(folders).map_err(|_| "a folder cannot be put on PATH")?;
        os::run_in_shell(self.get("script-shell"), &command, &path, &self.node_prefix)
            .map_err(|_| "the shell cannot run the command")
    }

    fn install(&self, supplies: &Path, release: &Release) -> Result<(), &'static str> {
        let installed = self.settings(release).cache.join("_npx");
        if !installed.exists() {
            if self.get("offline") == Some("true") {
                return Err("ENOTCACHED: the package is not in the cache");
            }
            if self.get("yes") == Some("false") {
                return Err("canceled: the package is missing, and may not be installed");
            }
        }
        // A cache outside the stage may be a real one.
        if installed.starts_with(&self.stage) {
            fs::create_dir_all(installed).map_err(|_| "the cache is not writable")?;
        }
        self.apply_umask(supplies, release);
        Ok(())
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

/// The settings that the flags make, and the other arguments.
fn parse_arguments(arguments: &[OsString]) -> (Layer, Vec<String>) {
    let mut arguments = arguments.iter().map(|it| it.to_string_lossy().into_owned()).peekable();
    let (mut layer, mut words) = (Layer::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let flag = match argument.as_str() {
            "--" => break,
            "-y" => "yes",
            "-n" | "--no" => "no-yes",
            "-c" => "call",
            flag if flag.starts_with('-') => flag.trim_start_matches('-'),
            _ => {
                words.push(argument);
                continue;
            }
        };
        layer.push(match (flag.split_once('='), flag.strip_prefix("no-")) {
            (Some((key, value)), _) => (key.into(), value.into()),
            (None, Some(key)) => (key.into(), "false".into()),
            _ if VALUED.split_whitespace().any(|it| it == flag) || flag.ends_with(":registry") => {
                (flag.into(), arguments.next().unwrap_or_default())
            }
            _ => {
                let value = arguments.next_if(|next| next == "true" || next == "false");
                (flag.into(), value.unwrap_or("true".into()))
            }
        });
    }
    words.extend(arguments);
    (layer, words)
}

fn settings_from_environment() -> Layer {
    let setting = |(name, value): (OsString, OsString)| {
        let key = name.to_str()?.to_lowercase().strip_prefix("npm_config_")?.replace('_', "-");
        Some((key, value.into_string().ok().filter(|value| !value.is_empty())?))
    };
    env::vars_os().filter_map(setting).collect()
}

fn read_npmrc(path: &Path) -> Layer {
    let text = fs::read_to_string(path).unwrap_or_default();
    let settings = text.lines().filter_map(|line| line.split_once('='));
    settings.map(|(key, value)| (key.trim().into(), value.trim().into())).collect()
}

fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}
