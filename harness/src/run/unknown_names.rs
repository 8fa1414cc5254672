//! Finding operations and error codes that a case names and no release has.
//!
//! Such a name is a typo. Its case would be passed over as not applicable, or would pass because
//! the adapter refused it, and the run would say PASS.

use anyhow::{Result, bail};
use career_cases::{
    Body, Case, Suite,
    adapter::{ErrorCode, ErrorCodes},
};
use career_matrix::{Operation, Release};

use crate::text::excerpt;

/// Refuses a case that names what neither a known release nor `chosen` has.
pub(super) fn refuse(suite: &Suite, chosen: Option<&Release>) -> Result<()> {
    let known = Release::known_versions();
    let known: Vec<_> = known.iter().filter_map(Release::known).collect();
    let releases = || known.iter().chain(chosen);
    for case in suite.cases() {
        let is_unknown =
            |it: &&Operation| releases().all(|release| release.descriptor(it).is_none());
        let operation = operations(case).into_iter().find(is_unknown);
        let code = core_error_code(case)
            .filter(|code| releases().all(|release| !release.error_codes.contains(code)));
        let (kind, name) = match (operation, code) {
            (Some(operation), _) => ("operation", operation.id()),
            (None, Some(code)) => ("error code", code.as_str()),
            (None, None) => continue,
        };
        bail!(
            "the case {} names the {kind} \"{}\", which no known release has; correct it, or give --release a file that has it",
            case.id,
            excerpt(name)
        );
    }
    Ok(())
}

/// The operations that `case` expects to exist.
fn operations(case: &Case) -> Vec<&Operation> {
    match &case.body {
        Body::Adapter(body) => {
            let side_calls = body.side_calls().map(|call| (&call.operation, &call.error));
            let is_refused = |codes: &ErrorCodes| codes.0.contains(&ErrorCode::InvalidRequest);
            let calls = side_calls.chain([(&body.call.operation, &body.expect.error)]);
            calls.filter(|(_, codes)| !is_refused(codes)).map(|(operation, _)| operation).collect()
        }
        Body::Core(body) => Vec::from_iter(&body.call.operation),
        Body::Sequences(_) | Body::Package(_) => Vec::new(),
    }
}

/// An adapter's codes are a fixed list, which is checked when a case is loaded.
fn core_error_code(case: &Case) -> Option<&String> {
    if let Body::Core(body) = &case.body { body.expect.error.as_ref() } else { None }
}
