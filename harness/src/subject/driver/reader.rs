//! Turning a driver's output into messages, with an exact complaint about any line that is not one.

use serde::{Deserialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::ChildStdout,
    sync::mpsc,
};

use super::DriverFault;
use crate::{protocol::FromDriver, text::excerpt};

/// A 32 MiB result of quotes, each escaped, and then some.
const MAX_LINE_BYTES: u64 = 80 << 20;
const MAX_HELLO_BYTES: u64 = 64 << 10;

/// A message with its line number.
pub(super) type Line = Result<(usize, FromDriver), DriverFault>;

/// Sends on each message until the output ends or is wrong.
pub(super) async fn read_messages(stdout: ChildStdout, messages: mpsc::Sender<Line>) {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    let mut limit = MAX_HELLO_BYTES;
    for number in 1.. {
        let mut line = Vec::new();
        let read = (&mut stdout).take(limit).read_until(b'\n', &mut line).await;
        let message = match read {
            Ok(0) | Err(_) => return,
            Ok(length) if length as u64 == limit => Err(format!("it is longer than {limit} bytes")),
            Ok(_) if line.trim_ascii().is_empty() => continue,
            Ok(_) => parse(&line),
        };
        let message = message.map(|message| (number, message)).map_err(|cause| {
            let line = excerpt(String::from_utf8_lossy(&line).trim_end());
            DriverFault(format!(
                "line {number} of the driver's output is wrong: {cause}; the line is: {line}"
            ))
        });
        let wrong = message.is_err();
        if messages.send(message).await.is_err() || wrong {
            return;
        }
        limit = MAX_LINE_BYTES;
    }
}

/// The type is read by itself first, because a tagged enum cannot say which member is wrong.
fn parse(line: &[u8]) -> Result<FromDriver, String> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Tagged {
        r#type: Type,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Type {
        Hello,
        Result,
        Error,
    }

    // .NET and PowerShell begin their output with a byte order mark.
    let line = str::from_utf8(line).map_err(|_| "it is not UTF-8")?.trim_start_matches('\u{feff}');
    if !line.trim_start().starts_with('{') {
        return Err("it is not a JSON object (print logs to stderr)".to_owned());
    }
    match member_by_member::<Tagged>(line)?.r#type {
        Type::Hello => member_by_member(line).map(FromDriver::Hello),
        Type::Result => member_by_member(line).map(FromDriver::Result),
        Type::Error => member_by_member(line).map(FromDriver::Error),
    }
}

fn member_by_member<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(line.trim_end());
    let parsed = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        // serde_json counts lines within this one line, which would only confuse.
        let cause =
            excerpt(&error.inner().to_string().replace(" at line 1 column ", " at column "));
        match error.path().iter().next() {
            Some(_) => format!("member `{}`: {cause}", excerpt(&error.path().to_string())),
            None => cause,
        }
    })?;
    json.end().map(|()| parsed).map_err(|_| "something follows the JSON object".to_owned())
}
