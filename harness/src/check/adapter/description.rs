//! What an adapter case sets up and does, in sentences.

use career_cases::adapter::{
    AdapterCase, CallSpec, DiskChange, EnvChanges, Mode, OptionalText, StageSpec, Step,
};
use fake_career::{Action, Bytes, Edit, Faults, ScriptedOutput, Stream};

use crate::text::{count, printable};

/// How much of a text is quoted.
const QUOTED_CHARS: usize = 60;

/// The routes, then each fault and change, then the calls in order.
pub(crate) fn describe(case: &AdapterCase) -> Vec<String> {
    let stage = &case.stage;
    let mut sentences = vec![describe_routes(stage)];
    for (fake, on) in case.fakes() {
        sentences.extend(describe_faults(&fake_name(fake), on));
    }
    for (name, _, launcher) in stage.launchers().filter(|it| !it.2.manifest.is_empty()) {
        let edits = Vec::from_iter(launcher.manifest.iter().map(describe_edit));
        sentences.push(format!("the `{name}` launcher has its manifest {}", edits.join(", ")));
    }
    sentences.extend(stage.changes.iter().map(disk_change));
    sentences.extend((!stage.env.is_empty()).then(|| describe_environment(&stage.env)));
    sentences.extend(stage.umask.map(|mask| format!("the driver starts with umask {mask:03o}")));
    sentences.extend(stage.open_file.then(|| "the driver starts with an extra open file".into()));
    sentences
        .extend(stage.ignores_sigchld.then(|| "the driver starts with SIGCHLD ignored".into()));
    sentences.extend(stage.folder.iter().map(|name| format!("all this is in the folder `{name}`")));
    sentences.extend(describe_steps("before the call", &case.before));
    sentences.push(format!("the call is {}", describe_call(&case.call)));
    sentences.extend(describe_steps("during the call", &case.during));
    sentences.extend(describe_steps("after the call", &case.after));
    sentences.iter().map(|words| sentence(words)).collect()
}

fn sentence(words: &str) -> String {
    let mut text = printable(words) + ".";
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

fn describe_routes(stage: &StageSpec) -> String {
    let cores = stage.cores().map(|(name, _)| match name {
        "explicit" => "CAREER_CLI_PATH names the Core `explicit`".to_owned(),
        "path" => "the Core `path` is on PATH".to_owned(),
        other => format!("the Core `{other}` is in a folder of its own"),
    });
    let launchers = stage.launchers().map(|(name, ..)| match name {
        "acquired" => "the launcher `acquired` comes from npm".to_owned(),
        "local" => "the launcher `local` is under the package root".to_owned(),
        other => format!("the launcher `{other}` is in a parent folder"),
    });
    let routes = Vec::from_iter(cores.chain(launchers));
    if routes.is_empty() { "no Core is installed".to_owned() } else { routes.join("; ") }
}

fn fake_name(fake: &str) -> String {
    if fake == "npm" { fake.to_owned() } else { format!("Core (`{fake}`)") }
}

fn describe_faults(who: &str, faults: &Faults) -> impl Iterator<Item = String> {
    faults.0.iter().map(move |(trigger, list)| {
        let (operation, run) = trigger.split_once('#').unzip();
        let run = run.map_or("every run".to_owned(), |number| format!("run {number}"));
        match operation.unwrap_or(trigger) {
            "*" | "npm" => format!("on {run}, {who} {}", describe_actions(list)),
            operation => format!("on {run} of {operation}, {who} {}", describe_actions(list)),
        }
    })
}

fn describe_actions(list: &[Action]) -> String {
    let phrases = Vec::from_iter(list.iter().map(describe_action));
    if phrases.is_empty() { "behaves well".to_owned() } else { phrases.join(", then ") }
}

fn describe_action(action: &Action) -> String {
    match action {
        Action::ReadStdin => "reads its stdin".into(),
        Action::SipStdin(size) => format!("reads its stdin {} at a time", count(*size, "byte")),
        Action::ReadOnly(size) => format!("reads only {}", count(*size as usize, "byte")),
        Action::Close(it) => format!("closes its {}", stream_name(*it)),
        Action::Answer(ScriptedOutput { stdout, stderr, exit }) => {
            format!(
                "exits {exit} with {} on stdout and {} on stderr",
                describe_bytes(stdout),
                describe_bytes(stderr)
            )
        }
        Action::Stdout(text) => format!("prints {} as its answer", describe_bytes(text)),
        Action::Stderr(text) => format!("prints {} on stderr", describe_bytes(text)),
        Action::Exit(status) => format!("exits {status}"),
        Action::Edit(it) => format!("prints its answer {}", describe_edit(it)),
        Action::EditStderr(it) => format!("prints its stderr {}", describe_edit(it)),
        Action::Chunks(size) => format!("writes {} at a time", count(*size, "byte")),
        Action::Flush => "sends its answer".into(),
        Action::Write(text) => format!("writes {}", describe_bytes(text)),
        Action::WriteStderr(text) => format!("writes {} on stderr", describe_bytes(text)),
        Action::Flood(it) => format!("writes to its {} without end", stream_name(*it)),
        Action::Sleep(milliseconds) => format!("pauses for {milliseconds} ms"),
        Action::Hang => "hangs".into(),
        Action::WaitFor(gate) => format!("waits for the gate `{gate}`"),
        Action::IgnoreSigterm => "ignores SIGTERM".into(),
        Action::AwaitSigterm => "waits for SIGTERM".into(),
        Action::Die(signal) => format!("dies of SIG{}", format!("{signal:?}").to_uppercase()),
        Action::Spawn(child) => {
            let held = Vec::from_iter(child.holds.iter().map(|it| stream_name(*it))).join(" and ");
            let holds = if held.is_empty() { held } else { format!("holds its {held} and ") };
            format!("starts a child (which {holds}{})", describe_actions(&child.actions))
        }
        Action::Litter(name) => format!("leaves the file `{name}`"),
        Action::BeginInstall => "starts to fill its cache".into(),
        Action::EndInstall => "finishes filling its cache".into(),
    }
}

fn describe_edit(edit: &Edit) -> String {
    match edit {
        Edit::Prepend(text) => format!("with {} before it", describe_bytes(text)),
        Edit::Append(text) => format!("with {} after it", describe_bytes(text)),
        // Everything that a fake prints or installs ends in one newline.
        Edit::Cut(1) => "with no final newline".into(),
        Edit::Cut(size) => format!("without its last {size} bytes"),
        Edit::Replace(old, new) => {
            format!("with {} in place of {}", describe_bytes(new), quote(old))
        }
        Edit::PadTo(size) => format!("padded to {size} bytes"),
        Edit::Set(pointer, json) => format!("with {pointer} set to {}", describe_bytes(json)),
        Edit::Copy(from, to) => format!("with {from} copied to {to}"),
        Edit::Remove(pointer) => format!("without {pointer}"),
        Edit::Reverse(pointer) => format!("with {pointer} in reverse order"),
        Edit::Pretty => "on many lines".into(),
    }
}

pub(super) fn disk_change(change: &DiskChange) -> String {
    match change {
        DiskChange::Folder(path) => format!("the path {path} is a folder"),
        DiskChange::Write(path, text) => format!("the file {path} holds {}", describe_bytes(text)),
        DiskChange::Edit(path, it) => format!("the file {path} is saved {}", describe_edit(it)),
        DiskChange::Rewrite(path) => format!("the file {path} is rewritten with its old time"),
        DiskChange::Executable(path, true) => format!("the file {path} is made executable"),
        DiskChange::Executable(path, false) => format!("the file {path} is not executable"),
        DiskChange::Link(path, target) => format!("the path {path} is a link to {target}"),
        DiskChange::Rename(from, to) => format!("the path {from} is moved to {to}"),
        DiskChange::Remove(path) => format!("the path {path} is removed"),
        DiskChange::Occupy(path) => format!("the file {path} is kept open for writing"),
        DiskChange::Install { at, name, .. } => format!("the Core `{name}` is put at {at}"),
        DiskChange::Become { at, name, .. } => format!("the unchanged {at} now acts as `{name}`"),
    }
}

fn describe_environment(changes: &EnvChanges) -> String {
    let changes = changes.iter().map(|(name, value)| match value {
        OptionalText::Absent(_) => format!("no {name}"),
        OptionalText::Given(value) => format!("{name}={}", describe_bytes(value)),
    });
    format!("the environment has {}", Vec::from_iter(changes).join(", "))
}

fn describe_call(call: &CallSpec) -> String {
    let details = [
        call.schema_id.as_ref().map(|id| format!("the schema id {}", describe_bytes(id))),
        call.input.as_ref().map(|input| match input {
            OptionalText::Absent(_) => "no document".to_owned(),
            OptionalText::Given(text) => format!("the document {}", describe_bytes(text)),
        }),
        call.pad_to.map(|size| format!("padding to {size} bytes")),
        (call.mode == Mode::Managed).then(|| "managed limits".to_owned()),
        call.timeout_ms.map(|timeout| format!("a timeout of {timeout} ms")),
    ];
    let details = Vec::from_iter(details.into_iter().flatten()).join(" and ");
    let with = if details.is_empty() { "" } else { " with " };
    let faults =
        String::from_iter(describe_faults("Core", &call.on).map(|fault| format!(" ({fault})")));
    format!("{}{with}{details}{faults}", call.operation)
}

fn describe_steps(when: &str, list: &[Step]) -> Option<String> {
    (!list.is_empty()).then(|| format!("{when}, {}", step_list(list)))
}

fn step_list(list: &[Step]) -> String {
    Vec::from_iter(list.iter().map(describe_step)).join("; ")
}

fn describe_step(step: &Step) -> String {
    match step {
        Step::Warm => "a first call finds and probes the route".into(),
        Step::Call(it) => format!("another call is made: {}", describe_call(&it.request())),
        Step::Begin(it) => {
            format!("the call `{}` begins: {}", it.name, describe_call(&it.request()))
        }
        Step::Finish(name) => format!("the call `{name}` ends"),
        Step::Cancel(name) => format!("the call `{name}` is cancelled"),
        Step::Await(fake) => format!("{} reaches its wait", fake_name(fake)),
        Step::AwaitCall(name) => format!("the run for the call `{name}` reaches its wait"),
        Step::Settle => "the adapter comes to rest".into(),
        Step::Open(gate) => format!("the gate `{gate}` opens"),
        Step::Env(changes) => describe_environment(changes),
        Step::Change(change) => disk_change(change),
        Step::Repeat { times, steps } => format!("{times} times over, [{}]", step_list(steps)),
    }
}

fn stream_name(stream: Stream) -> &'static str {
    match stream {
        Stream::Stdin => "stdin",
        Stream::Stdout => "stdout",
        Stream::Stderr => "stderr",
    }
}

fn describe_bytes(text: &Bytes) -> String {
    match text {
        Bytes::Text(text) if text.is_empty() => "nothing".into(),
        Bytes::Text(text) => quote(text),
        Bytes::Parts(parts) => Vec::from_iter(parts.iter().map(describe_bytes)).join(" + "),
        Bytes::Hex { hex } => format!("the bytes {}", quote(&hex::encode(hex))),
        Bytes::Repeat { repeat, times } => format!("{times} times {}", quote(repeat)),
        Bytes::Filled { bytes, .. } => format!("a text of {bytes} bytes"),
    }
}

fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

#[cfg(test)]
mod tests {
    use career_cases::{Body, Suite};

    use super::*;

    #[test]
    fn a_case_is_described_in_sentences() {
        let suite = Suite::built_in().unwrap();
        let case = suite.get("framing/malformed/no-final-newline").unwrap();
        let Body::Adapter(body) = &case.body else { panic!("it is an adapter case") };
        assert_eq!(
            describe(body),
            [
                "CAREER_CLI_PATH names the Core `explicit`.",
                "On every run of resume.analyze, Core (`explicit`) prints its answer with no final newline.",
                "The call is resume.analyze.",
            ]
        );
    }
}
