//! [`Adapter`] takes one call from its request to its answer.

use std::sync::Arc;
use std::thread;

use crate::answer;
use crate::bug::{Bug, files, history};
use crate::cancel::Cancel;
use crate::environment::Environment;
use crate::error::{Code, Result};
use crate::process::{Job, Purpose};
use crate::request::{Call, Mode, Request};
use crate::route::{Host, Resolver, Route, Source};

pub(crate) struct Adapter {
    host: Arc<Host>,
    resolver: Resolver,
}

impl Adapter {
    pub(crate) fn new(host: Host) -> Self {
        let host = Arc::new(host);
        Self { resolver: Resolver::new(Arc::clone(&host)), host }
    }

    /// Gives Core's output without its final newline.
    pub(crate) fn call(&self, call: Call, env: &Environment, cancel: &Cancel) -> Result<String> {
        let request = Request::new(call, &self.host.release)?;
        if Bug::SharedInputBuffer.is_on() && request.document.is_some() {
            history::remember("document", request.document.clone());
        }
        if Bug::SlotLeakOnError.is_on() && history::no_slot_is_free() {
            thread::sleep(request.timeout);
            return Err(Code::Timeout.into());
        }
        if Bug::OverlappingCallsShareResult.is_on() {
            let shared = history::shared_cell(&request.operation);
            return shared.get_or_init(|| self.resolve_and_run(&request, env, cancel)).clone();
        }

        let answer = self.resolve_and_run(&request, env, cancel);

        if Bug::SlotLeakOnError.is_on() && answer.is_err() {
            history::leak_slot();
        }
        if Bug::LastResultAnswersError.is_on() {
            return history::last_result_for_failure(answer);
        }
        answer
    }

    /// Runs the request, and moves to the next route once if an automatic one does not start.
    fn resolve_and_run(
        &self,
        request: &Request,
        env: &Environment,
        cancel: &Cancel,
    ) -> Result<String> {
        let route = self.resolver.resolve(env, request.timeout, cancel)?;
        match self.run(&route, request, env, cancel) {
            Err(error) if error.code.is_before_spawn() && route.source != Source::Override => {
                let next = self.resolver.advance(&route, env, request.timeout, cancel)?;
                self.run(&next, request, env, cancel)
            }
            Err(error)
                if Bug::SignalledOperationRetried.is_on()
                    && error.code == Code::ProcessSignalled
                    && route.source != Source::Override =>
            {
                self.run(&route, request, env, cancel)
            }
            answer => answer,
        }
    }

    fn run(
        &self,
        route: &Route,
        request: &Request,
        env: &Environment,
        cancel: &Cancel,
    ) -> Result<String> {
        let mut document = request.document.clone();
        if Bug::SharedInputBuffer.is_on() && document.is_some() {
            document = history::recall("document").flatten();
        }
        let _copy = (document.as_deref())
            .filter(|_| Bug::DocumentInTempFile.is_on())
            .map(|text| files::named_copy(text, env));

        let mut job =
            Job::new(Purpose::Operation(request.mode), route.command(&request.arguments, env));
        job.input = document.as_deref().unwrap_or_default().as_bytes();
        job.timeout = Some(request.timeout);
        if Bug::ProbeSpendsOperationTimeout.is_on() {
            job.timeout = Some(request.timeout.saturating_sub(request.received.elapsed()));
        }
        if Bug::TimeoutTripled.is_on() {
            job.timeout = Some(request.timeout * 3);
        }
        if Bug::StdinFromTempFile.is_on()
            && let Some(file) = document.as_deref().and_then(|text| files::unlinked_copy(text, env))
        {
            job.command.stdin(file);
        }

        let mut output = job.run(cancel)?;
        if Bug::LauncherStderrIgnored.is_on() && route.is_launcher() && output.status.success() {
            output.stderr.clear();
        }
        if Bug::OversizeResultSavedToFile.is_on()
            && request.mode == Mode::Raw
            && output.stdout.len() > 50_000
        {
            let result = String::from_utf8_lossy(&output.stdout);
            history::remember("saved result", files::named_copy(&result, env));
        }
        answer::judge(output, request.mode, &self.host.release)
    }
}
