//! `/career-setup` and `/career-library`. What they show is not kept, so they need no consent.

use career_adapter::Release;

use super::common::{Stop, ask_path};
use crate::{
    Scan,
    cli::{
        config::{Config, ConfigChange},
        output::{Page, variant_as_words},
        pi::{conversation::Conversation, protocol::Level},
        setup::Saved,
        sources::with_path_in_error,
    },
    session::Consent,
};

#[derive(Clone, Copy)]
enum Action {
    AddFolder,
    RemoveFolder,
    VariantsFolder,
    Release,
    Mirror,
    WithdrawConsent,
    ShowResume,
    Rescan,
}

pub(super) async fn setup(conversation: &Conversation<'_>, word: &str) -> Result<(), Stop> {
    loop {
        let path = conversation.config.file().path()?;
        let config = Config::load(&path)?;
        let status = Page::text_of(|page| Saved::new(path, config.clone()).write_choices(page));
        if word == "status" {
            conversation.relay.notify(Level::Info, &status);
            return Ok(());
        }
        let mut actions = folder_actions(&config);
        actions.extend([
            ("Choose the folder for variants", Action::VariantsFolder),
            ("Choose the release of Career Core", Action::Release),
            ("Choose an npm mirror", Action::Mirror),
        ]);
        if conversation.session().consent() == Consent::Approved {
            actions.push(("Withdraw consent for this conversation", Action::WithdrawConsent));
        }
        let action = choose(conversation, &format!("Career setup\n\n{status}"), actions).await?;
        carry_out(conversation, action, &config).await;
    }
}

pub(super) async fn library(conversation: &Conversation<'_>, word: &str) -> Result<(), Stop> {
    loop {
        let loaded = conversation.load_config()?;
        let scan = conversation
            .relay
            .unless_stopped(loaded.library.scan())
            .await
            .ok_or(Stop::Cancelled)??;
        conversation.relay.notify(Level::Info, &Page::text_of(|page| write_scan(&scan, page)));
        if word == "status" {
            return Ok(());
        }
        let mut actions = folder_actions(&loaded.config);
        if !scan.resumes.is_empty() {
            actions.insert(
                0,
                ("Show the text that Career Core gets from a resume", Action::ShowResume),
            );
        }
        actions.push(("Scan again", Action::Rescan));
        let action = choose(conversation, "Career library", actions).await?;
        if let Action::ShowResume = action {
            let resumes = scan.resumes.iter().map(|it| (&it.label, &it.path));
            let path =
                conversation.relay.select("Which resume?", resumes).await.ok_or(Stop::Cancelled)?;
            let resume = with_path_in_error(path, loaded.library.resume(path).await)?;
            conversation
                .relay
                .notify(Level::Info, &format!("{}\n\n{}", path.display(), resume.text()));
            return Ok(());
        }
        carry_out(conversation, action, &loaded.config).await;
    }
}

fn write_scan(scan: &Scan, page: &mut Page) {
    page.line(format_args!("Resumes in the library: {}", scan.resumes.len()));
    for resume in &scan.resumes {
        let name = resume.path.file_name().unwrap_or_default().display();
        page.row(&[&format_args!("- {}", resume.label), &variant_as_words(resume.format), &name]);
    }
    page.notices(&scan.notices);
}

fn folder_actions(config: &Config) -> Vec<(&'static str, Action)> {
    let remove = (!config.library_roots.is_empty())
        .then_some(("Remove a resume folder", Action::RemoveFolder));
    [("Add a resume folder", Action::AddFolder)].into_iter().chain(remove).collect()
}

async fn choose(
    conversation: &Conversation<'_>,
    title: &str,
    actions: Vec<(&str, Action)>,
) -> Result<Action, Stop> {
    let options = actions.into_iter().map(|(label, action)| (label, Some(action)));
    let chosen = conversation.relay.select(title, options.chain([("Done", None)])).await;
    chosen.flatten().ok_or(Stop::Cancelled)
}

/// A mistake, or a closed dialog, leads back to the menu.
async fn carry_out(conversation: &Conversation<'_>, action: Action, config: &Config) {
    let editing = async {
        let change = ask_change(conversation, action, config).await?;
        Ok(Config::edit(&conversation.config.file().path()?, [change])?)
    };
    if let Err(Stop::Failed(error)) = editing.await {
        conversation.relay.notify(Level::Error, &format!("{error:#}"));
    }
}

async fn ask_change(
    conversation: &Conversation<'_>,
    action: Action,
    config: &Config,
) -> Result<ConfigChange, Stop> {
    let relay = conversation.relay;
    let change = match action {
        Action::AddFolder => {
            let folder = ask_path(conversation, "Which folder holds your resumes?").await?;
            folder.map(ConfigChange::AddFolder)
        }
        Action::RemoveFolder => {
            let roots =
                config.library_roots.iter().map(|root| (root.to_string_lossy(), root.clone()));
            let title = "Which folder should leave the library? Its files are not touched.";
            relay.select(title, roots).await.map(ConfigChange::RemoveFolder)
        }
        Action::VariantsFolder => {
            let title = "Where should variants be saved? Leave it empty for the default.";
            Some(ConfigChange::VariantsFolder(ask_path(conversation, title).await?))
        }
        Action::Release => {
            let versions = Release::known_versions().into_iter().map(|version| version.to_string());
            let options = versions.map(|version| (version.clone(), Some(version)));
            let options = options.chain([("The default".to_owned(), None)]);
            relay.select("Which release of Career Core?", options).await.map(ConfigChange::Release)
        }
        Action::Mirror => {
            let title = "What is the mirror's URL? Leave it empty for none. \
                         A token goes in CAREER_REGISTRY_TOKEN.";
            let url = relay.input(title).await.ok_or(Stop::Cancelled)?;
            Some(ConfigChange::Registry((!url.is_empty()).then(|| url.parse()).transpose()?))
        }
        Action::WithdrawConsent => {
            conversation.session().set_consent(false);
            conversation.record_changes();
            let note =
                "Consent is withdrawn. What the conversation already holds stays in Pi's file.";
            relay.notify(Level::Info, note);
            None
        }
        Action::ShowResume | Action::Rescan => None,
    };
    change.ok_or(Stop::Cancelled)
}
