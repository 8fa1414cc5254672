//! What holds for every call, without being asked for.

use career_cases::core::{Call, Expect};
use serde_json::json;

use super::{Core, Judged, Reply, ensure, excerpt, process::Manner, published::ERROR_SCHEMA};

impl Core {
    /// Makes `call` once, and requires only that the answer be well formed.
    pub(crate) async fn ask(&self, call: &Call) -> Judged<Reply> {
        Reply::read(&self.run(call).await?, call.format, &self.release)
    }

    /// Makes `call` under every rule. `expect` may give the exit status of its error code.
    pub(super) async fn examine(&self, call: &Call, expect: &Expect) -> Judged<Reply> {
        let first = self.run(call).await?;
        let reply = Reply::read(&first, call.format, &self.release)?;
        match &reply {
            Reply::Error { exit, envelope } => {
                let documented = expect.exit_for(envelope.code());
                let expected = format_args!("exit {documented} with {}", envelope.code());
                ensure!(*exit == documented, "COR-4", expected, format!("exit {exit}"));
                self.validate(&json!(envelope), ERROR_SCHEMA, "COR-4").await?;
            }
            Reply::Result(result) => {
                let descriptor = call.operation.as_ref().and_then(|it| self.release.descriptor(it));
                if let Some(descriptor) = descriptor {
                    self.validate(result, &descriptor.output_schema_id, "COR-3").await?;
                }
            }
            Reply::Text { .. } => {}
        }
        if reply.exit() == 0 {
            let again = self.run_as(call, Manner::Abroad).await?;
            super::reply::exit_status(&again)?;
            same_bytes(&first.stdout, &again.stdout, "in another locale, time zone and folder")?;
        }
        Ok(reply)
    }
}

pub(super) fn same_bytes(first: &[u8], second: &[u8], circumstance: &str) -> Judged {
    ensure!(first == second, "COR-7", format!("the same bytes {circumstance}"), {
        let at = first.iter().zip(second).take_while(|(one, other)| one == other).count();
        let from = at.saturating_sub(30);
        let near = |bytes: &[u8]| excerpt(&bytes[from..bytes.len().min(at + 30)]);
        format!("at byte {at}, {} and then {}", near(first), near(second))
    });
    Ok(())
}
