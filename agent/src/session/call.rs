use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard},
};

use career_adapter::{Career, ErrorCode, Operation};
use tokio_util::sync::CancellationToken;

use super::{
    question::{Question, Step, Subject, UserAnswer},
    reply::{Body, Content, ContextView, ListedDocument, Reply},
    settings::{Persistence, Settings},
    state::{Consent, State},
    store::{Attachment, ReviewedResume, StoredResult},
};
use crate::{
    Document, Error, Handle, Refusal,
    arguments::{
        Arguments, Command,
        payload::{
            ConsentAnswer, DetailRequest, ReadRequest, SaveRequest, Section, Selection, VacancyText,
        },
    },
    input::Input,
    library::run_on_blocking_thread,
    result::{
        self, AnyProjection, Detail, ProposedEdit, SectionValue, Summary, VariantReview,
        VariantText,
    },
    variant::{Destination, Variant},
};

/// One command of `career_run`. It can see only the state that it began in.
pub(super) struct RunningCommand<'a> {
    pub(super) career: Career,
    settings: Arc<Settings>,
    session: Option<&'a Handle>,
    state: &'a Mutex<State>,
    pub(super) reset_token: CancellationToken,
}

/// Core's result, before it is stored.
struct CoreResult {
    operation: Operation,
    json: Box<str>,
    summary: Summary<AnyProjection>,
}

impl<'a> RunningCommand<'a> {
    pub(super) fn begin(state: &'a Mutex<State>, session: Option<&'a Handle>) -> Self {
        let State { career, settings, reset_token, .. } = &*State::lock(state);
        let reset_token = reset_token.token().clone();
        Self { career: career.clone(), settings: settings.clone(), session, state, reset_token }
    }

    pub(super) async fn run(&self, arguments: Arguments) -> Result<Step, Error> {
        let command = arguments.command;
        let reply = match command {
            Command::Context => {
                self.career.ready().await?;
                if self.state()?.consent == Consent::Unasked {
                    return Ok(self.ask(Subject::Context));
                }
                self.context().await?
            }
            Command::Consent => return Ok(self.consent(arguments.answer()?)?),
            Command::Save => return Ok(self.propose_file(arguments).await?),
            Command::Vacancy => self.set_vacancy(arguments).await?,
            Command::Read => self.read(arguments).await?,
            Command::Detail => self.detail(arguments)?,
            Command::Analyze => {
                let (_, resume) = self.resume(&arguments).await?;
                self.run_and_store(command, Input::analysis(&resume), &[]).await?
            }
            Command::Match => {
                let (_, resume) = self.resume(&arguments).await?;
                let input = Input::job_match(&resume, &*self.vacancy()?);
                self.run_and_store(command, input, &[]).await?
            }
            Command::SuggestionReview => {
                let ((_, resume), proposal) =
                    (self.resume(&arguments).await?, arguments.payload()?);
                let edits = ProposedEdit::of_suggestions(&proposal, resume.text());
                self.run_and_store(command, Input::suggestion_review(&resume, &proposal), &edits)
                    .await?
            }
            Command::ReplacementReview => {
                let ((_, resume), proposal) =
                    (self.resume(&arguments).await?, arguments.payload()?);
                let edits = ProposedEdit::of_replacements(&proposal, resume.text());
                self.run_and_store(command, Input::replacement_review(&resume, &proposal), &edits)
                    .await?
            }
            Command::VariantReview => self.review_variant(arguments).await?,
            Command::Materialize => {
                let review = self.stored_result(&arguments)?.ok_or(Refusal::ReviewNotFound)?;
                self.materialize(&review, || arguments.payload()).await?
            }
        };
        Ok(Step::Reply(reply))
    }

    /// Finishes the command that asked about `subject`.
    pub(super) async fn finish(
        &self,
        subject: Subject,
        answer: UserAnswer,
    ) -> Result<String, Error> {
        use UserAnswer::{CannotAsk, Dismissed, No, Yes};
        Ok(match (subject, answer) {
            (Subject::Context, Yes) => {
                self.state()?.set_consent(true);
                self.context().await?
            }
            (Subject::Context, No) => {
                self.state()?.set_consent(false);
                self.context_reply(
                    Consent::Declined,
                    ContextView::withheld(Refusal::ConsentDeclined),
                )?
            }
            (Subject::Context, Dismissed | CannotAsk) => self.context().await?,
            (Subject::Approval, Yes | CannotAsk) => self.record_consent(true)?,
            (Subject::Approval, No) => self.record_consent(false)?,
            (Subject::Approval, Dismissed) => return Err(Refusal::ConsentRequired.into()),
            (Subject::Save(..), CannotAsk) if !self.settings.save_without_asking => {
                return Err(Refusal::SaveUnavailable.into());
            }
            (Subject::Save(variant, to), Yes | CannotAsk) => self.save(variant, to).await?,
            (Subject::Save(..), No | Dismissed) => return Err(Refusal::SaveDeclined.into()),
        })
    }

    fn ask(&self, subject: Subject) -> Step {
        Step::Ask(Question { subject, reset_token: self.reset_token.clone() })
    }

    /// Needs no Core, so that a user can always withdraw.
    fn consent(&self, answer: ConsentAnswer) -> Result<Step, Refusal> {
        if self.settings.persistence == Persistence::Transient {
            return Err(Refusal::InvalidRequest("This session is transient. Run context."));
        }
        let granted = matches!(answer, ConsentAnswer::Approve);
        if granted && self.state()?.consent != Consent::Approved {
            return Ok(self.ask(Subject::Approval));
        }
        self.record_consent(granted).map(Step::Reply)
    }

    fn record_consent(&self, granted: bool) -> Result<String, Refusal> {
        let mut state = self.state()?;
        state.set_consent(granted);
        let next_action = match granted {
            true => "Run context.",
            false => "Stop using this tool. Every handle has been forgotten.",
        };
        let persistence = self.settings.persistence;
        let body = Body::Consent { persistence, consent: state.consent, next_action };
        Reply::Result { command: Command::Consent, body }.to_json()
    }

    async fn context(&self) -> Result<String, Error> {
        let consent = self.state()?.consent;
        if let Err(why) = consent.check() {
            return Ok(self.context_reply(consent, ContextView::withheld(why))?);
        }
        let scan = self.settings.library.scan().await;
        let scan = scan.map_err(|_| Error::Core(ErrorCode::ProcessFailure.into()))?;
        let mut state = self.state()?;
        let view = ContextView::of(&scan, state.vacancy.as_deref(), state.application.as_ref());
        let reply = self.context_reply(consent, view)?;
        state.resumes = Some(scan.resumes.into_iter().map(|it| (it.handle, it.path)).collect());
        self.start_ahead(&mut state, None);
        Ok(reply)
    }

    fn context_reply(&self, consent: Consent, view: ContextView) -> Result<String, Refusal> {
        let core_version = self.career.release().version.to_string();
        let (session, persistence) = (self.session, self.settings.persistence);
        let body = Body::Context { session, core_version, persistence, consent, view };
        Reply::Result { command: Command::Context, body }.to_json()
    }

    /// The old vacancy stays unless Core accepts the new one.
    async fn set_vacancy(&self, arguments: Arguments) -> Result<String, Error> {
        self.state()?.require_context()?;
        let vacancy = arguments.payload::<VacancyText>()?.document();
        let vacancy = vacancy.ok_or(Command::Vacancy.bad_payload())?;
        let output = self.career.call(Input::normalization(&vacancy).request()?).await?;
        let summary = &Summary::read(output.as_str())?;
        let body = Body::Vacancy { vacancy: ListedDocument::vacancy(&vacancy), summary };
        let reply = Reply::Result { command: Command::Vacancy, body }.to_json()?;
        let mut state = self.state()?;
        state.vacancy = Some(vacancy.into());
        self.start_ahead(&mut state, Some(Operation::JobNormalize));
        Ok(reply)
    }

    async fn read(&self, arguments: Arguments) -> Result<String, Error> {
        let document = if arguments.names_vacancy() {
            self.vacancy()?
        } else {
            self.resume(&arguments).await?.1.into()
        };
        let ReadRequest { part } = arguments.optional_payload()?;
        let lines = document.text().lines().zip(1..);
        let numbered: String = lines.map(|(line, number)| format!("{number}|{line}\n")).collect();
        Ok(Reply::with_part(&numbered, part, |part| Reply::Result {
            command: Command::Read,
            body: Body::Read { label: document.label(), part },
        })?)
    }

    fn detail(&self, arguments: Arguments) -> Result<String, Refusal> {
        let stored = self.stored_result(&arguments)?.ok_or(Refusal::ResultNotFound)?;
        let request: &DetailRequest = &arguments.payload()?;
        if !request.is_valid() {
            return Err(Command::Detail.bad_payload());
        }
        let StoredResult { handle: result, operation, json, summary, .. } = &*stored;
        let Detail { labels, mut value } = Detail::of(json, summary, request)?;
        if let (Section::Document, Some(variant)) = (request.section, stored.variant()) {
            value = SectionValue::Text(variant.text.as_str().into());
        }
        let reply = |complete, content| Reply::Detail {
            result,
            operation,
            request,
            complete,
            labels: &labels,
            content,
        };
        match (reply(true, Content::Whole { value: &value }).to_json(), request.part) {
            (Ok(whole), None | Some(1)) => Ok(whole),
            _ => Reply::with_part(value.as_str(), request.part, |part| {
                reply(false, Content::Part(part))
            }),
        }
    }

    async fn review_variant(&self, arguments: Arguments) -> Result<String, Error> {
        let (path, resume) = self.resume(&arguments).await?;
        let (vacancy, changes) = (self.vacancy()?, arguments.payload()?);
        let input = Input::variant_review(&resume, &vacancy, &changes);
        let mut result = self.call_core(&input).await?;
        let edits = ProposedEdit::of_changes(&changes, resume.text(), vacancy.text());
        result.summary.explain_discards(&edits);
        let company = self.state()?.application.clone().and_then(|it| it.company);
        let job = company.unwrap_or_else(|| vacancy.label().to_owned());
        let reviewed = ReviewedResume { input: input.json, path, original: resume.original(), job };
        Ok(self.store(Command::VariantReview, result, Attachment::Reviewed(reviewed))?)
    }

    /// The selection is read last, because a wrong handle is reported before a wrong payload.
    pub(super) async fn materialize(
        &self,
        review: &StoredResult,
        selection: impl FnOnce() -> Result<Selection, Refusal>,
    ) -> Result<String, Error> {
        let Attachment::Reviewed(ReviewedResume { input, path, original, job }) =
            &review.attachment
        else {
            return Err(Refusal::ReviewNotFound.into());
        };
        let selection = selection()?;
        let retained: VariantReview = result::parse_result_part(&review.json)?;
        if !selection.selected_change_ids.iter().all(|id| retained.retains(id)) {
            return Err(Refusal::SelectionInvalid.into());
        }
        let mut result = self.call_core(&Input::materialization(input, &selection)).await?;
        result.summary.note_layout(original.layout_note());
        let VariantText { assisted_resume_text, selected_changes } =
            result::parse_result_part(&result.json)?;
        let markdown = original.with_edits(&selected_changes);
        let variant = Variant {
            is_markdown: markdown.is_some(),
            text: markdown.unwrap_or(assisted_resume_text),
            layout_note: original.layout_note(),
            original: path.clone(),
            job: job.clone(),
        };
        Ok(self.store(Command::Materialize, result, Attachment::Variant(variant.into()))?)
    }

    async fn propose_file(&self, arguments: Arguments) -> Result<Step, Refusal> {
        let variant = self.stored_result(&arguments)?.and_then(|stored| stored.variant().cloned());
        let variant = variant.ok_or(Refusal::ResultNotFound)?;
        let SaveRequest { name } = arguments.optional_payload()?;
        let folder = self.settings.variants_folder.clone();
        let subject = run_on_blocking_thread(move || {
            let destination = variant.destination(folder.as_deref(), name.as_deref());
            destination.map(|destination| Subject::Save(variant, destination))
        });
        Ok(self.ask(subject.await?))
    }

    /// Once begun, a save is finished or undone, even if the call is dropped.
    async fn save(
        &self,
        variant: Arc<Variant>,
        destination: Destination,
    ) -> Result<String, Refusal> {
        self.state()?.consent.check()?;
        let file_name = destination.file_name();
        run_on_blocking_thread(move || variant.save(&destination)).await?;
        let next_action = "Tell the user the file's name, and to read it before they send it.";
        Reply::Result { command: Command::Save, body: Body::Saved { file_name, next_action } }
            .to_json()
    }

    async fn run_and_store(
        &self,
        command: Command,
        input: Input,
        edits: &[ProposedEdit<'_>],
    ) -> Result<String, Error> {
        let mut result = self.call_core(&input).await?;
        result.summary.explain_discards(edits);
        Ok(self.store(command, result, Attachment::None)?)
    }

    async fn call_core(&self, input: &Input) -> Result<CoreResult, Error> {
        let (request, operation) = (input.request()?, input.operation.clone());
        let starting = self.state()?.standby.take(&operation);
        let standby = match starting {
            Some(starting) => starting.await.ok().flatten(),
            None => None,
        };
        let output = match standby {
            Some(standby) => standby.call(request).await?,
            None => self.career.call(request).await?,
        };
        let json = output.into_string().into_boxed_str();
        Ok(CoreResult { summary: Summary::of(&operation, &json)?, operation, json })
    }

    /// Stores the result only if its reply fits, and gives that reply.
    fn store(
        &self,
        command: Command,
        CoreResult { operation, json, summary }: CoreResult,
        attachment: Attachment,
    ) -> Result<String, Refusal> {
        let handle = Handle::random(summary.kind());
        let body =
            Body::Stored { handle: [(summary.kind().name(), &handle)].into(), summary: &summary };
        let reply = Reply::Result { command, body }.to_json()?;
        let summary = serde_json::value::to_raw_value(&summary).expect("every key is a string");
        let mut state = self.state()?;
        self.start_ahead(&mut state, Some(operation.clone()));
        state.store.insert(StoredResult { handle, operation, json, summary, attachment })?;
        Ok(reply)
    }

    fn start_ahead(&self, state: &mut State, ran: Option<Operation>) {
        if self.settings.start_ahead {
            state.standby.prepare(&state.career, ran, state.vacancy.is_some());
        }
    }

    async fn resume(&self, arguments: &Arguments) -> Result<(PathBuf, Document), Error> {
        let path = self.state()?.require_context()?.get(&arguments.handle()?).cloned();
        let path = path.ok_or(Refusal::ResumeNotFound)?;
        match self.settings.library.resume(&path).await {
            Ok(resume) => Ok((path, resume)),
            Err(cause) if cause.is_exhaustion() => {
                Err(Error::Core(ErrorCode::ProcessFailure.into()))
            }
            Err(_) => Err(Refusal::ResumeNotFound.into()),
        }
    }

    fn vacancy(&self) -> Result<Arc<Document>, Refusal> {
        let state = self.state()?;
        state.require_context()?;
        state.vacancy.clone().ok_or(Refusal::VacancyNotFound)
    }

    fn stored_result(&self, arguments: &Arguments) -> Result<Option<Arc<StoredResult>>, Refusal> {
        let state = self.state()?;
        state.require_context()?;
        Ok(state.store.get(&arguments.handle()?))
    }

    /// A reset holds the same lock, so none can come between this check and a change.
    fn state(&self) -> Result<MutexGuard<'a, State>, Refusal> {
        let state = State::lock(self.state);
        if self.reset_token.is_cancelled() { Err(Refusal::SessionChanged) } else { Ok(state) }
    }
}
