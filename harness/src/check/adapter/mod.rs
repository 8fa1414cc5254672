//! Running one adapter case: build its [`scene`], [`play`] its steps through a driver, and
//! [`judge`] the record.

mod by_hand;
mod change;
mod judge;
mod play;
mod record;
mod scene;
mod setting;
mod timeline;

use std::path::Path;

use career_cases::{CANARY, Case, adapter::AdapterCase};
use fake_career::FakeBinary;

use self::play::Player;
pub(crate) use self::{by_hand::ByHand, scene::Scene, setting::Setting};
use crate::{
    model::{NotPassed, Outcome},
    run::{NotApplicable, Session},
};

/// The text of an environment value or a child's raw output, which no error may repeat.
const SECRET: &str = "secret-83a6e2d94c";
/// A registry that a caller's settings try to bring in. Nothing listens there, or connects to it.
const DECOY: &str = "http://127.0.0.1:9/decoy/";

pub(crate) async fn run(
    case: &Case,
    body: &AdapterCase,
    session: &Session,
    binary: &FakeBinary,
    folder: &Path,
) -> Outcome {
    let lacking: Vec<_> = body.needs().into_iter().filter(|it| !session.hello.has(*it)).collect();
    if !lacking.is_empty() {
        return Err(NotPassed::Unsupported(lacking));
    }
    let scene = Scene::build(body, case.slow, &session.setting, binary.clone(), folder);
    let record = match scene {
        Ok(scene) => Player::new(case, body, scene, session).play().await,
        Err(error) => Err(error),
    };
    match record {
        Ok(record) => judge::judge(case, body, &record),
        Err(error) => {
            Err(error.downcast().map(|NotApplicable(why)| NotPassed::NotApplicable(why))?)
        }
    }
}
