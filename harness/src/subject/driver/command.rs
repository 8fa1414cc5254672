//! A [`CommandLine`] is a driver's command as a user gives it, and a [`DriverCommand`] is one that
//! is ready to start.

use std::{
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result};
use career_adapter::Mirror;
use process_boundary::{Environment, Program};

use crate::os;

/// A program and its arguments. It is parsed and displayed with a shell's quotes, though no shell
/// is run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CommandLine(pub(crate) Vec<String>);

impl FromStr for CommandLine {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let words =
            if os::stage::BACKSLASH_ESCAPES { shlex::split(line) } else { split_at_quotes(line) };
        words.map(Self).context("the driver's command has a quote that is never closed")
    }
}

/// Splits as a shell does, except that a backslash is an ordinary character.
fn split_at_quotes(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        match (quote, character) {
            (None, '"' | '\'') => (quote, word) = (Some(character), Some(word.unwrap_or_default())),
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ if quote == Some(character) => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=@,+".contains(c);
        let words =
            self.0.iter().map(|word| match !word.is_empty() && word.chars().all(is_plain) {
                true => word.clone(),
                false => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
            });
        f.write_str(&Vec::from_iter(words).join(" "))
    }
}

/// How to start a driver. It displays as a person would type it.
#[derive(Clone, Debug)]
pub(crate) struct DriverCommand {
    shown: String,
    program: PathBuf,
    arguments: Vec<OsString>,
    environment: Environment,
}

impl DriverCommand {
    /// Finds the program of `line` as a shell would. Without a line, the driver is the Rust
    /// adapter's, which is this program.
    pub(crate) fn find(line: Option<&CommandLine>) -> Result<Self> {
        let environment =
            Environment::of_this_process().without(Mirror::TOKEN_VARIABLE).with("PI_OFFLINE", "1");
        let Some(line) = line else {
            let (shown, program) =
                ("career-conformance driver".to_owned(), std::env::current_exe()?);
            return Ok(Self { shown, program, arguments: vec!["driver".into()], environment });
        };
        let (name, arguments) = line.0.split_first().context("the driver's command is empty")?;
        let program = if Path::new(name).components().count() > 1 {
            std::path::absolute(name)?
        } else {
            environment.find_program(name).with_context(|| {
                format!(
                    "the driver's program {name:?} is not on PATH; write ./{name} for a file here"
                )
            })?
        };
        let arguments = arguments.iter().map(OsString::from).collect();
        Ok(Self { shown: line.to_string(), program, arguments, environment })
    }

    /// This command, started by a `shell` that runs the commands of `setup` and then replaces itself
    /// with the driver.
    pub(crate) fn after(&self, shell: &Path, setup: &str) -> Self {
        let script = format!(r#"{setup}; exec "$0" "$@""#);
        let start = ["-c".into(), script.into(), self.program.clone().into()];
        Self {
            program: shell.into(),
            arguments: [&start[..], &self.arguments].concat(),
            ..self.clone()
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.program
    }

    pub(super) fn program(&self) -> Program {
        Program::new(&self.program).args(&self.arguments).env(&self.environment)
    }
}

impl fmt::Display for DriverCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let words = split_at_quotes(r#"C:\tools\node.exe "C:\My Files\d.mjs" '' --match='\d+'"#);
        assert_eq!(
            words.unwrap(),
            [r"C:\tools\node.exe", r"C:\My Files\d.mjs", "", r"--match=\d+"]
        );
        assert_eq!(split_at_quotes("driver 'open"), None);
    }

    #[test]
    fn a_displayed_command_parses_to_the_same_words_on_every_system() {
        let line = CommandLine(
            [r"C:\a b\driver", "", "Zoë's \"$HOME\"", "#", "-x"].map(String::from).into(),
        );
        assert_eq!(shlex::split(&line.to_string()).unwrap(), line.0);
        assert_eq!(split_at_quotes(&line.to_string()).unwrap(), line.0);
    }
}
