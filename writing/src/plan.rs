use process_boundary::Environment;
use serde::Serialize;

use crate::{
    Action, Choice, Code, Error, Fingerprint, Limits,
    fingerprint::Binder,
    limits::LIMITS,
    pi::{self, Config, Install, Invocation, Models, Node},
    source::ENVELOPE,
};

const NOTICE: &str = "Running this action sends the text to OpenAI Codex under the account that Pi \
    is signed in to, possibly in more than one request. The provider may keep it. Review the \
    answer before you use it.";

/// Where a text would go, for a person to review.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// What would be done.
    pub action: Action,
    /// Who would do it.
    #[serde(flatten)]
    pub choice: Choice,
    /// The version of the Pi that was found.
    pub pi_version: &'static str,
    /// What confirms this very preview.
    pub fingerprint: Fingerprint,
    /// What sending means, to be shown before it is confirmed.
    pub notice: &'static str,
    /// The most that the run may use.
    pub limits: Limits,
}

/// A run, decided in full from files and variables alone.
pub(crate) struct Plan {
    pub(crate) preview: Preview,
    pub(crate) node: Node,
    pub(crate) invocation: Invocation,
}

impl Plan {
    pub(crate) fn resolve(
        action: Action,
        host: &Environment,
        profile: Option<&Choice>,
    ) -> Result<Self, Error> {
        Code::Install.unless(cfg!(unix), "The writing runner works only on Linux and macOS.")?;
        let system_prompt = action.system_prompt()?;
        let config = Config::read(host)?;
        let node = Node::find(host)?;
        let install = Install::find(host)?;
        let models = Models::shipped(&install.model_data)?;
        models.check_store(&config.store)?;
        let choice = profile.cloned().map_or_else(|| config.saved_choice(), Ok)?;
        models.check_choice(&choice)?;
        let invocation = Invocation::new(host, &config, &install, &choice, system_prompt);

        let mut binder = Binder::default();
        binder.bind("runner", env!("CARGO_PKG_VERSION"));
        binder.bind("contract", serde_json::json!([action, LIMITS, ENVELOPE, NOTICE]).to_string());
        config.bind(&mut binder);
        node.bind(&mut binder);
        install.bind(&mut binder)?;
        invocation.bind(&mut binder);

        let preview = Preview {
            action,
            choice,
            pi_version: pi::VERSION,
            fingerprint: binder.finish(),
            notice: NOTICE,
            limits: LIMITS,
        };
        Ok(Self { preview, node, invocation })
    }
}
