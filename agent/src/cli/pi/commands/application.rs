//! `/career-application` and `/career-vacancy`, which record what the user is applying for.

use super::common::{Stop, ask_path, fail, require_consent};
use crate::{
    Application, ApplicationStatus, Document,
    arguments::payload::VacancyText,
    cli::{
        output::{Page, Report, describe_application, variant_as_words},
        pi::{conversation::Conversation, protocol::Level},
        sources::with_path_in_error,
        vacancy::Checked,
    },
};

const STATUSES: [ApplicationStatus; 4] = {
    use ApplicationStatus::*;
    [Preparing, Applied, Interviewing, Closed]
};

#[derive(Clone, Copy)]
enum VacancyAction {
    Paste,
    ReadFile,
    Edit,
    View,
    Clear,
}

pub(super) async fn application(conversation: &Conversation<'_>, word: &str) -> Result<(), Stop> {
    let (session, relay) = (conversation.session(), conversation.relay);
    let application = match (word, session.application()) {
        ("status", current) => current,
        ("clear", _) => None,
        (_, None) => Some(new_application(conversation).await?),
        (_, Some(current)) => {
            let statuses = STATUSES
                .map(|status| (format!("Mark it as {}", variant_as_words(status)), Some(status)));
            let options = statuses.into_iter().chain([("Clear it, and the vacancy".into(), None)]);
            let status = relay
                .select(&describe_application(&current), options)
                .await
                .ok_or(Stop::Cancelled)?;
            status.map(|status| current.with_status(status))
        }
    };
    let message = match (&application, session.application()) {
        (Some(application), _) => format!("Application: {}", describe_application(application)),
        (None, None) => "There is no application. Start one with /career-application.".into(),
        (None, Some(_)) => {
            session.set_vacancy(None);
            "The application and the vacancy are cleared. Use /new for the next application.".into()
        }
    };
    session.set_application(application);
    relay.notify(Level::Info, &message);
    Ok(())
}

async fn new_application(conversation: &Conversation<'_>) -> Result<Application, Stop> {
    let relay = conversation.relay;
    require_consent(conversation).await?;
    let warning = "This conversation has had another application, which the model may mix up with \
                   the new one. /new keeps them apart. Start it here anyway?";
    if conversation.had_application.get() && relay.confirm(warning).await != Some(true) {
        return Err(Stop::Cancelled);
    }
    let company = relay.input("Which company are you applying to?").await.ok_or(Stop::Cancelled)?;
    let role = relay.input("For which role?").await.ok_or(Stop::Cancelled)?;
    match Application::new(Some(&company), Some(&role)) {
        Some(application) => Ok(application.with_status(ApplicationStatus::Preparing)),
        None => fail("An application needs a company or a role."),
    }
}

pub(super) async fn vacancy(conversation: &Conversation<'_>, word: &str) -> Result<(), Stop> {
    let (session, relay) = (conversation.session(), conversation.relay);
    let current = session.vacancy();
    let action = match word {
        "status" => VacancyAction::View,
        "clear" => VacancyAction::Clear,
        _ => {
            require_consent(conversation).await?;
            choose_vacancy_action(conversation, current.as_deref()).await.ok_or(Stop::Cancelled)?
        }
    };
    let current_text = current.as_deref().map(Document::text);
    match action {
        VacancyAction::View => {
            let none = "There is no vacancy. Set one with /career-vacancy.";
            relay.notify(Level::Info, current_text.unwrap_or(none));
        }
        VacancyAction::Clear => {
            session.set_vacancy(None);
            relay.notify(Level::Info, "The vacancy is cleared.");
        }
        VacancyAction::Paste => write_vacancy(conversation, "").await?,
        VacancyAction::Edit => {
            write_vacancy(conversation, current_text.unwrap_or_default()).await?;
        }
        VacancyAction::ReadFile => {
            let path = ask_path(conversation, "Which file holds the vacancy?")
                .await?
                .ok_or(Stop::Cancelled)?;
            let vacancy = with_path_in_error(
                &path,
                conversation.load_config()?.library.vacancy(&path).await,
            )?;
            set_vacancy(conversation, vacancy).await?;
        }
    }
    Ok(())
}

async fn choose_vacancy_action(
    conversation: &Conversation<'_>,
    current: Option<&Document>,
) -> Option<VacancyAction> {
    let mut actions = vec![
        ("Paste its text", VacancyAction::Paste),
        ("Read it from a file", VacancyAction::ReadFile),
    ];
    let title = match current {
        None => "Set the vacancy".to_owned(),
        Some(current) => {
            actions.extend([
                ("Edit the current one", VacancyAction::Edit),
                ("View the current one", VacancyAction::View),
                ("Clear the current one", VacancyAction::Clear),
            ]);
            format!("Change the vacancy, which is now: {}", current.label())
        }
    };
    conversation.relay.select(&title, actions).await
}

/// A text that is refused comes back in the editor, so that it is not lost.
async fn write_vacancy(conversation: &Conversation<'_>, text: &str) -> Result<(), Stop> {
    let mut text = text.to_owned();
    loop {
        text =
            conversation.relay.editor("The vacancy's text", &text).await.ok_or(Stop::Cancelled)?;
        let outcome = match (VacancyText { text: text.clone() }).document() {
            Some(vacancy) => set_vacancy(conversation, vacancy).await,
            None => fail(
                "Paste the vacancy's own words, at most 50,000 characters. No address is opened.",
            ),
        };
        let Err(Stop::Failed(error)) = outcome else { return outcome };
        conversation.relay.notify(Level::Error, &format!("{error:#}"));
    }
}

/// The old vacancy stays unless Core accepts the new one.
async fn set_vacancy(conversation: &Conversation<'_>, vacancy: Document) -> Result<(), Stop> {
    let (session, loaded) = (conversation.session(), conversation.load_config()?);
    let checking = Checked::new(&loaded.career, &vacancy, session.application());
    let checked = conversation.relay.unless_stopped(checking).await.ok_or(Stop::Cancelled)??;
    // The model may have passed on a decline while the editor was open.
    require_consent(conversation).await?;
    session.set_vacancy(Some(vacancy));
    let card = Page::text_of(|page| checked.write(page));
    conversation.show_card("What Career Core reads in the vacancy", &card);
    Ok(())
}
