//! What each call gave.

use std::time::Duration;

use career_cases::adapter::{Codes, ErrorCode, MAIN_CALL};
use fake_career::journal::{Digest, Event};
use serde_json::Value;

use super::Judge;
use crate::{
    check::adapter::record::{Exchange, Outcome},
    model::{Check, Finding},
    protocol::AdapterError,
    text::excerpt,
};

impl Judge<'_> {
    pub(super) fn answers(&mut self) {
        let expect = &self.body.expect;
        for exchange in &self.record.exchanges {
            if exchange.name == MAIN_CALL {
                self.answer(exchange, expect.accepts_result(), &expect.error);
            } else {
                self.answer(exchange, exchange.error.is_empty(), &exchange.error);
            }
        }
    }

    fn answer(&mut self, exchange: &Exchange, result: bool, codes: &Codes) {
        let is_main = exchange.name == MAIN_CALL;
        let mut expected = codes.describe(result);
        if !is_main {
            expected += &format!(" for the {} call", exchange.name);
        }
        let (answer, after) = match &exchange.outcome {
            Outcome::Open => return,
            Outcome::Hung { after } => {
                return self.fail(Check::Hang, expected, format!("no answer after {after:.0?}"));
            }
            Outcome::Answered { answer, after } => (answer, *after),
        };
        match answer {
            Ok(json) if result => self.result(exchange, json),
            Ok(json) => self.fail(Check::Answer, expected, format!("a result: {}", excerpt(json))),
            Err(error) if codes.0.contains(&error.code) => self.nested_error(error),
            Err(error) => {
                let seen = format!("error {}: {}", error.code, excerpt(&error.message));
                let finding = Finding::of_case(self.case, Check::Answer, &expected, &seen);
                self.add(Finding { code: Some(error.code.to_string()), ..finding });
            }
        }
        let least = self.body.expect.at_least_ms.map(Duration::from_millis);
        if let Some(least) = least.filter(|least| is_main && after < *least) {
            self.fail(
                Check::Timing,
                format!("no answer before {least:?}"),
                format!("one after {after:.0?}"),
            );
        }
    }

    /// A result is right only if it is what some run of its operation printed.
    fn result(&mut self, exchange: &Exchange, json: &str) {
        let framed = |json: &str| Digest::of(&[json.as_bytes(), b"\n"].concat());
        let printed: Vec<Digest> =
            match self.body.expect.json.as_ref().filter(|_| exchange.name == MAIN_CALL) {
                Some(json) => vec![framed(&self.record.scene.render(json))],
                None => (self.record.processes.iter())
                    .filter(|process| {
                        process.operation().is_some_and(|it| it.id() == exchange.invoke.operation)
                    })
                    .flat_map(|process| &process.events)
                    .filter_map(|event| {
                        if let Event::Exit { stdout, .. } = event {
                            Some(stdout.clone())
                        } else {
                            None
                        }
                    })
                    .collect(),
            };
        if !printed.contains(&framed(json)) {
            let expected = match printed.last() {
                Some(it) => format!(
                    "Core's {} bytes: {}",
                    it.bytes.saturating_sub(1),
                    excerpt(it.head.trim_end())
                ),
                None => "a result from Core, which never gave one".to_owned(),
            };
            self.fail(Check::Result, expected, format!("{} bytes: {}", json.len(), excerpt(json)));
        }
    }

    fn nested_error(&mut self, error: &AdapterError) {
        let mut envelopes = (self.record.processes.iter().flat_map(|process| &process.events))
            .filter_map(
                |event| if let Event::Exit { stderr, .. } = event { Some(stderr) } else { None },
            )
            .filter_map(|stderr| serde_json::from_str::<Value>(stderr).ok());
        let expected = match (error.code, &error.career_error) {
            (ErrorCode::CareerCliError, nested)
                if envelopes.any(|it| Some(&it) == nested.as_ref()) =>
            {
                return;
            }
            (ErrorCode::CareerCliError, _) => "Core's envelope, unchanged, as career_error",
            (_, None) => return,
            (_, Some(_)) => "no career_error with this code",
        };
        let seen = error
            .career_error
            .as_ref()
            .map_or("none".to_owned(), |nested| excerpt(&nested.to_string()));
        self.breach("ENV-1", Check::Envelope, expected, seen);
    }
}
