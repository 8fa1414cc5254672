//! `/career-analyze`, `/career-match` and `/career-workbench`, which each start from a resume.

use clap::ValueEnum;

use super::common::{Stop, fail, require_consent};
use crate::{
    Document, Files, Library, Listing, Scan,
    cli::{
        analyze::Analyzed,
        find,
        output::{Page, Report},
        pi::{conversation::Conversation, protocol::Level},
        rank::Ranking,
        sources::with_path_in_error,
        workbench::{Prompt, Task},
    },
};

#[derive(Clone, Copy)]
enum AfterAnalysis {
    Checks,
    Workbench,
}

pub(super) async fn analyze(conversation: &Conversation<'_>, filter: &str) -> Result<(), Stop> {
    let (relay, loaded) = (conversation.relay, conversation.load_config()?);
    let (listing, resume) = choose_resume(conversation, &loaded.library, filter).await?;
    let analyzing = Analyzed::new(&loaded.career, listing.path, &resume);
    let analyzed = relay.unless_stopped(analyzing).await.ok_or(Stop::Cancelled)??;
    conversation.show_card("Resume analysis", &Page::text_of(|page| analyzed.write(page)));
    let options = [
        ("Done", None),
        ("Show every check", Some(AfterAnalysis::Checks)),
        ("Work on it with the model", Some(AfterAnalysis::Workbench)),
    ];
    match relay.select("What next?", options).await.flatten().ok_or(Stop::Cancelled)? {
        AfterAnalysis::Checks => {
            let checks = Page::text_of(|page| analyzed.write_checks(page));
            conversation.show_card(&format!("The checks of {}", listing.label), &checks);
            Ok(())
        }
        AfterAnalysis::Workbench => write_prompt(conversation, &resume).await,
    }
}

pub(super) async fn rank(conversation: &Conversation<'_>, filter: &str) -> Result<(), Stop> {
    let (relay, loaded) = (conversation.relay, conversation.load_config()?);
    let Some(vacancy) = conversation.session().vacancy() else {
        return fail("There is no vacancy. Set one with /career-vacancy.");
    };
    let Scan { mut resumes, notices } =
        resumes_to_score(conversation, &loaded.library, filter).await?;
    if filter.is_empty() && resumes.len() > 1 {
        resumes = choose_several(conversation, resumes).await.ok_or(Stop::Cancelled)?;
    }
    let files =
        Files { found: resumes.into_iter().map(|it| (it.handle, it.path)).collect(), notices };
    let application = conversation.session().application();
    let ranking = Ranking::new(&loaded.career, &loaded.library, files, &vacancy, application);
    let ranking = relay.unless_stopped(ranking).await.ok_or(Stop::Cancelled)??;
    conversation
        .show_card("Match with the vacancy", &Page::text_of(|page| ranking.write_short(page)));

    let details = ranking
        .ranking
        .iter()
        .map(|it| (format!("Explain the score of {}", it.resume.label), Some(it)));
    let options = [("Done".to_owned(), None)].into_iter().chain(details);
    let ranked = relay.select("What next?", options).await.flatten().ok_or(Stop::Cancelled)?;
    let categories = Page::text_of(|page| ranked.write_categories(page));
    conversation.show_card(&format!("The match of {}", ranked.resume.label), &categories);
    Ok(())
}

pub(super) async fn workbench(conversation: &Conversation<'_>, filter: &str) -> Result<(), Stop> {
    let (_, resume) =
        choose_resume(conversation, &conversation.load_config()?.library, filter).await?;
    write_prompt(conversation, &resume).await
}

async fn write_prompt(conversation: &Conversation<'_>, resume: &Document) -> Result<(), Stop> {
    let (session, relay) = (conversation.session(), conversation.relay);
    let vacancy = session.vacancy();
    let tasks =
        Task::value_variants().iter().filter(|task| **task != Task::Tailor || vacancy.is_some());
    let tasks =
        tasks.filter_map(|task| Some((task.to_possible_value()?.get_help()?.to_string(), *task)));
    let task = relay.select("What should the model do?", tasks).await.ok_or(Stop::Cancelled)?;
    let question = relay
        .input("Is there anything to add? It may be left empty.")
        .await
        .ok_or(Stop::Cancelled)?;
    let vacancy = vacancy.as_deref().filter(|_| task == Task::Tailor);
    relay.set_editor_text(
        &Prompt::new(task, &question, resume, vacancy, session.application())?.prompt,
    );
    let note =
        "The prompt is in the editor, with your resume in it. Nothing is sent until you submit it.";
    relay.notify(Level::Info, note);
    Ok(())
}

/// The resumes that fit `filter`, of which there is at least one. Asks for consent first.
async fn resumes_to_score(
    conversation: &Conversation<'_>,
    library: &Library,
    filter: &str,
) -> Result<Scan, Stop> {
    require_consent(conversation).await?;
    let scan = conversation
        .relay
        .unless_stopped(find::resumes_matching(library, filter))
        .await
        .ok_or(Stop::Cancelled)??;
    match (&scan.resumes[..], &scan.notices[..], filter) {
        ([_, ..], ..) => Ok(scan),
        ([], [notice, ..], _) => fail(notice.to_string()),
        ([], [], "") => fail("There are no resumes yet. Add a folder with /career-setup."),
        ([], [], _) => fail(format!("No resume fits {filter:?}. /career-library lists them.")),
    }
}

async fn choose_resume(
    conversation: &Conversation<'_>,
    library: &Library,
    filter: &str,
) -> Result<(Listing, Document), Stop> {
    let mut resumes = resumes_to_score(conversation, library, filter).await?.resumes;
    let listing = if resumes.len() == 1 {
        resumes.remove(0)
    } else {
        let options = resumes.into_iter().map(|it| (it.label.clone(), it));
        conversation.relay.select("Which resume?", options).await.ok_or(Stop::Cancelled)?
    };
    let resume = with_path_in_error(&listing.path, library.resume(&listing.path).await)?;
    Ok((listing, resume))
}

async fn choose_several(
    conversation: &Conversation<'_>,
    mut rest: Vec<Listing>,
) -> Option<Vec<Listing>> {
    let mut chosen = Vec::new();
    while !rest.is_empty() {
        let go_on = match chosen.len() {
            0 => format!("Match all {}", rest.len()),
            count => format!("Match the {count} chosen"),
        };
        let more = rest
            .iter()
            .enumerate()
            .map(|(index, it)| (format!("Choose {}", it.label), Some(index)));
        let options: Vec<_> = [(go_on, None)].into_iter().chain(more).collect();
        match conversation.relay.select("Which resumes?", options).await? {
            Some(index) => chosen.push(rest.remove(index)),
            None => break,
        }
    }
    Some(if chosen.is_empty() { rest } else { chosen })
}
