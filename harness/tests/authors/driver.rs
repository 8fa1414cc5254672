//! A driver with no adapter behind it, which says what it is told to.

use std::{env, io, process};

use career_conformance::protocol::{Feature, ToDriver};
use serde_json::{Value, json};

const FLAG: &str = "--as-driver";

/// The command of a driver that answers `start` with `hello`, and each call with `answer`.
/// `"ID"` and `RELEASE` in them stand for the call's id and the release that was asked for.
pub(crate) fn saying(hello: &str, answer: &str) -> String {
    // In hexadecimal, so that no quoting on any system can change them.
    let (program, lines) = (env::current_exe().unwrap(), [hello, answer].map(hex::encode));
    format!("'{}' {FLAG} {}", program.display(), lines.join(" "))
}

pub(crate) fn hello(features: &[Feature]) -> Value {
    json!({ "type": "hello", "protocol": 1, "name": "idle", "version": "1", "release": "RELEASE", "features": features })
}

pub(crate) fn result() -> Value {
    json!({ "type": "result", "id": "ID", "json": "{}" })
}

pub(crate) fn error(code: &str) -> Value {
    let error = json!({ "schema_version": "career.pi_error.v1", "code": code, "message": "No." });
    json!({ "type": "error", "id": "ID", "error": error })
}

/// A driver that claims every feature, and gives `answer` to every call.
pub(crate) fn always(answer: &Value) -> String {
    saying(&hello(&Feature::ALL).to_string(), &answer.to_string())
}

pub(crate) fn serve_if_asked() {
    let arguments: Vec<String> = env::args().collect();
    let [_, flag, hello, answer] = arguments.as_slice() else { return };
    if flag != FLAG {
        return;
    }
    let [hello, answer] =
        [hello, answer].map(|it| String::from_utf8(hex::decode(it).unwrap()).unwrap());
    for line in io::stdin().lines() {
        match serde_json::from_str(&line.unwrap()).unwrap() {
            ToDriver::Start(start) => println!("{}", hello.replace("RELEASE", &start.release)),
            ToDriver::Invoke(call) => {
                println!("{}", answer.replace("\"ID\"", &call.id.to_string()));
            }
            ToDriver::Cancel { .. } | ToDriver::Env { .. } => {}
        }
    }
    process::exit(0);
}
