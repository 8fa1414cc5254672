use std::{
    collections::BTreeMap,
    env,
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use super::{
    case::{Case, FixtureChange},
    fake::Script,
};

/// The files and variables that a case runs in.
pub(super) struct Fixture {
    pub(super) root: PathBuf,
    pub(super) env: BTreeMap<String, String>,
    pub(super) names: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Base {
    setup: Vec<FixtureChange>,
    names: BTreeMap<String, String>,
}

impl Fixture {
    /// The fixture lasts as long as the returned folder.
    pub(super) fn stage(case: &Case) -> Result<(Self, TempDir)> {
        let folder = TempDir::with_prefix("Zoë's café ")?;
        let (mut fixture, setup) = Self::at(&folder.path().canonicalize()?)?;
        setup.iter().try_for_each(|change| fixture.apply(change))?;
        symlink(env::current_exe()?, fixture.root.join("bin/node"))?;
        Script::of(case).stage(&fixture)?;
        case.setup.iter().try_for_each(|change| fixture.apply(change))?;
        Ok((fixture, folder))
    }

    /// The fixture at `root`, with the changes that would build it.
    pub(super) fn at(root: &Path) -> Result<(Self, Vec<FixtureChange>)> {
        let Base { setup, mut names } = toml::from_str(include_str!("../../data/fixture.toml"))?;
        names.insert("root".into(), root.display().to_string());
        Ok((Self { root: root.into(), env: BTreeMap::new(), names }, setup))
    }

    /// `template`, with each `<<…>>` filled in. An unknown name stays as it is.
    pub(super) fn expand(&self, template: &str) -> Vec<u8> {
        let Some((before, (name, after))) = template
            .split_once("<<")
            .and_then(|(before, rest)| Some((before, rest.split_once(">>")?)))
        else {
            return template.into();
        };
        let value = match (self.names.get(name), name.split_once(" x "), name.strip_prefix("byte "))
        {
            (Some(value), ..) => self.expand(value),
            (_, Some((count, text)), _) => text.repeat(count.parse().unwrap()).into(),
            (.., Some(byte)) => hex::decode(byte).unwrap(),
            _ => format!("<<{name}>>").into(),
        };
        [before.as_bytes(), &value, &self.expand(after)].concat()
    }

    pub(super) fn text(&self, template: &str) -> String {
        String::from_utf8(self.expand(template)).unwrap()
    }

    pub(super) fn apply(&mut self, change: &FixtureChange) -> Result<()> {
        match change {
            FixtureChange::Env(name, value) => {
                self.env.insert(name.clone(), self.text(value));
            }
            FixtureChange::Unset(name) => drop(self.env.remove(name)),
            FixtureChange::Mkdir(path) => fs::create_dir(self.place(path)?)?,
            FixtureChange::Write(path, text) => fs::write(self.place(path)?, self.expand(text))?,
            FixtureChange::Sparse(path, size) => File::create(self.place(path)?)?.set_len(*size)?,
            FixtureChange::Fill(folder, count) => {
                for name in 0..*count {
                    File::create(self.place(&format!("{folder}/{name}"))?)?;
                }
            }
            FixtureChange::Replace(path, from, to) => {
                let (path, from) = (self.place(path)?, self.text(from));
                let text = fs::read_to_string(&path)?;
                ensure!(text.contains(&from), "{from} is not in {}", path.display());
                fs::write(path, text.replacen(&from, &self.text(to), 1))?;
            }
            FixtureChange::Executable(path) => {
                fs::set_permissions(self.place(path)?, Permissions::from_mode(0o755))?;
            }
            FixtureChange::Link(path, target) => symlink(self.text(target), self.place(path)?)?,
            FixtureChange::Rename(from, to) => fs::rename(self.place(from)?, self.place(to)?)?,
            FixtureChange::Remove(path) => fs::remove_file(self.place(path)?)?,
        }
        Ok(())
    }

    /// The full path, whose folder exists.
    fn place(&self, path: &str) -> Result<PathBuf> {
        let path = self.root.join(self.text(path));
        fs::create_dir_all(path.parent().context("no parent")?)?;
        Ok(path)
    }

    pub(super) fn temporary_entries(&self) -> Result<usize> {
        Ok(fs::read_dir(self.root.join("tmp"))?.count())
    }
}

pub(super) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        ensure!(Instant::now() < deadline, "timed out waiting until {what}");
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
