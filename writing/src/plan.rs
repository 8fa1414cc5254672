use std::path::Path;

use process_boundary::Environment;
use serde::Serialize;

use crate::{
    Action, Choice, Code, Error, Fingerprint, RunLimits,
    fingerprint::FingerprintBuilder,
    limits::LIMITS,
    os,
    pi::{Install, Invocation, Models, Node, PiConfig},
    source::ENVELOPE,
};

const NOTICE: &str = "Running this action sends the text to OpenAI Codex under the account that Pi \
    is signed in to, possibly in more than one request. The provider may keep it. Review the \
    answer before you use it.";

/// Where a text would go, for a person to review.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// The action that would run.
    pub action: Action,
    /// The provider, model and thinking level that would run it.
    #[serde(flatten)]
    pub choice: Choice,
    /// The version of the Pi that was found.
    pub pi_version: &'static str,
    /// The value that confirms this preview and no other.
    pub fingerprint: Fingerprint,
    /// A warning to show before the user confirms.
    pub notice: &'static str,
    /// The most that the run may use.
    pub limits: RunLimits,
}

/// Everything about a run, decided from files and variables without starting a process.
pub(crate) struct Plan {
    pub(crate) preview: Preview,
    pub(crate) node: Node,
    pub(crate) invocation: Invocation,
    /// The system prompt, if this release of Pi shows it in its events.
    pub(crate) reported_system_prompt: Option<&'static str>,
}

impl Plan {
    pub(crate) fn resolve(
        action: Action,
        host: &Environment,
        profile: Option<&Choice>,
        pi: Option<&Path>,
    ) -> Result<Self, Error> {
        Code::Install
            .unless(os::IS_SUPPORTED, "The writing runner works only on Linux and macOS.")?;
        let system_prompt = action.system_prompt()?;
        let config = PiConfig::read(host)?;
        let node = Node::find(host)?;
        let install = Install::find(host, pi)?;
        let models = Models::shipped(&install)?;
        models.check_store(&config.store)?;
        let choice = profile.cloned().map_or_else(|| config.saved_choice(), Ok)?;
        models.check_choice(&choice)?;
        let invocation = Invocation::new(host, &config, &install, &choice, system_prompt);

        let mut fingerprint = FingerprintBuilder::default();
        fingerprint.add("runner", env!("CARGO_PKG_VERSION"));
        fingerprint
            .add("contract", serde_json::json!([action, LIMITS, ENVELOPE, NOTICE]).to_string());
        config.add_to(&mut fingerprint);
        node.add_to(&mut fingerprint);
        install.add_to(&mut fingerprint)?;
        invocation.add_to(&mut fingerprint);

        let preview = Preview {
            action,
            choice,
            pi_version: &install.release.version,
            fingerprint: fingerprint.finish(),
            notice: NOTICE,
            limits: LIMITS,
        };
        let reported_system_prompt =
            install.release.reports_system_message.then_some(system_prompt);
        Ok(Self { preview, node, invocation, reported_system_prompt })
    }
}
