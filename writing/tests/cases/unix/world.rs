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
    case::{Case, Change},
    fake::Script,
};

/// The files and variables that a case runs in.
pub(super) struct World {
    pub(super) root: PathBuf,
    pub(super) env: BTreeMap<String, String>,
    pub(super) names: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Base {
    setup: Vec<Change>,
    names: BTreeMap<String, String>,
}

impl World {
    /// The world lasts as long as the returned folder.
    pub(super) fn stage(case: &Case) -> Result<(Self, TempDir)> {
        let folder = TempDir::with_prefix("Zoë's café ")?;
        let (mut world, setup) = Self::at(&folder.path().canonicalize()?)?;
        setup.iter().try_for_each(|change| world.apply(change))?;
        symlink(env::current_exe()?, world.root.join("bin/node"))?;
        Script::of(case).stage(&world)?;
        case.setup.iter().try_for_each(|change| world.apply(change))?;
        Ok((world, folder))
    }

    /// The world at `root`, with the changes that would build it.
    pub(super) fn at(root: &Path) -> Result<(Self, Vec<Change>)> {
        let Base { setup, mut names } = toml::from_str(include_str!("../../data/world.toml"))?;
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

    pub(super) fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::Env(name, value) => drop(self.env.insert(name.clone(), self.text(value))),
            Change::Unset(name) => drop(self.env.remove(name)),
            Change::Mkdir(path) => fs::create_dir(self.place(path)?)?,
            Change::Write(path, text) => fs::write(self.place(path)?, self.expand(text))?,
            Change::Sparse(path, size) => File::create(self.place(path)?)?.set_len(*size)?,
            Change::Fill(folder, count) => {
                for name in 0..*count {
                    File::create(self.place(&format!("{folder}/{name}"))?)?;
                }
            }
            Change::Replace(path, from, to) => {
                let (path, from) = (self.place(path)?, self.text(from));
                let text = fs::read_to_string(&path)?;
                ensure!(text.contains(&from), "{from} is not in {}", path.display());
                fs::write(path, text.replacen(&from, &self.text(to), 1))?;
            }
            Change::Executable(path) => {
                fs::set_permissions(self.place(path)?, Permissions::from_mode(0o755))?;
            }
            Change::Link(path, target) => symlink(self.text(target), self.place(path)?)?,
            Change::Rename(from, to) => fs::rename(self.place(from)?, self.place(to)?)?,
            Change::Remove(path) => fs::remove_file(self.place(path)?)?,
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
        ensure!(Instant::now() < deadline, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
