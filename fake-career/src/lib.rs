//! A stand-in for Career Core that answers honestly, then misbehaves as a script tells it.
//!
//! ```text
//! adapter --spawn--> fake `career` --> honest answer --> fault script --> bytes, delays, exit
//!                         |            (synthetic, or from a real Core)
//!                         +--> journal: argv, environment, cwd, stdin, pids, signals, order
//! ```
//!
//! Any program whose `main` begins with [`run_if_staged`] can serve as the fake. A [`Stage`] links
//! that program under another name and writes a [`Script`] beside it, where no adapter can scrub
//! it. By its script the same executable also stands in for Node, npm and the package launcher.
//!
//! ```no_run
//! use fake_career::{Action, Faults, Stage};
//!
//! fn main() -> std::io::Result<()> {
//!     fake_career::run_if_staged();
//!
//!     let stage = Stage::new()?;
//!     let career = stage.core(Faults::on("core.capabilities", [Action::Exit(3)]))?;
//!     let status = std::process::Command::new(career).arg("capabilities").output()?.status;
//!     assert_eq!(status.code(), Some(3));
//!     assert_eq!(stage.journal().processes()?[0].start.argv, ["capabilities"]);
//!     Ok(())
//! }
//! ```

pub mod honest;
mod install;
pub mod journal;
mod os;
mod output;
mod run;
mod script;
mod stage;

pub use install::Packages;
pub use os::set_executable;
pub use output::ProcessOutput;
pub use run::run_if_staged;
pub use script::{
    Action, Bytes, Descendant, Edit, Faults, Role, Script, ScriptedOutput, Signal, Stream,
    Variables, limit,
};
pub use stage::{FakeBinary, Stage};
