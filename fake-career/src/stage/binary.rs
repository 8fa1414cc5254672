use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use crate::os;

/// A copy of the fake's executable for stages to link to.
///
/// Making or removing a link changes the file's change time, which adapters watch. So stages that
/// are in use at the same time each need a binary of their own.
#[derive(Clone, Debug)]
pub struct FakeBinary(PathBuf);

impl FakeBinary {
    /// Copies this executable to `path`.
    pub fn of_this_program(path: &Path) -> io::Result<Self> {
        Self::copy(&os::this_executable()?, path)
    }

    /// Copies `executable` to `path`.
    pub fn copy(executable: &Path, path: &Path) -> io::Result<Self> {
        let mut copy = File::create_new(path)?;
        io::copy(&mut File::open(executable)?, &mut copy)?;
        os::set_executable(path, true)?;
        Self::close_everywhere(copy, path)?;
        Ok(Self(path.to_owned()))
    }

    /// Closes an executable that was open for writing, and waits until it can be run.
    ///
    /// A child that another thread is spawning holds our descriptor until it execs, and till then
    /// the file is "busy". It holds our lock for just as long.
    pub fn close_everywhere(written: File, path: &Path) -> io::Result<()> {
        written.lock()?;
        drop(written);
        File::open(path)?.lock_shared()
    }

    pub(super) fn link(&self, path: &Path) -> io::Result<()> {
        os::link_executable(&self.0, path)
    }

    pub(super) fn duplicate(&self, path: &Path) -> io::Result<()> {
        Self::copy(&self.0, path).map(drop)
    }
}
