//! A [`Plan`] is a case's steps as a flat list of [`Instruction`]s, with every name, variable and
//! repeat resolved. `run` carries it out and `stage` prints it, so the two cannot disagree.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result};
use career_cases::adapter::{
    AdapterCase, DiskChange, EnvChanges, ErrorCodes, MAIN_CALL, OptionalText, SideCall, Step,
};
use career_matrix::{Operation, Release, Transport};
use fake_career::{Variables, journal::PendingFault};

use super::CANARY;
use crate::protocol::{self, Invoke};

/// A call's place in [`Plan::calls`]. Its id in the protocol is one more.
pub(super) type CallIndex = usize;

#[derive(Default)]
pub(super) struct Plan {
    pub(super) calls: Vec<PlannedCall>,
    pub(super) instructions: Vec<Instruction>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Instruction {
    Send(CallIndex),
    Cancel(CallIndex),
    /// Waits for the call's answer. Every call has exactly one of these.
    Finish(CallIndex),
    /// Waits until this many runs of the fake have come to a wait.
    AwaitFake(String, usize),
    /// Waits until a run that follows one of the call's own faults has come to a wait.
    AwaitCall(CallIndex),
    Settle,
    OpenGate(String),
    SetEnv {
        changed: Vec<String>,
        env: protocol::Variables,
    },
    ChangeDisk(DiskChange),
    /// Counts the adapter's open descriptors, after the first round of a repeat.
    CountDescriptors,
    /// Counts them again, after this many more rounds.
    RecountDescriptors(usize),
}

/// Why a call is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Main,
    Side,
    /// It has the route resolved, and its run is not counted.
    WarmUp,
    /// It shows that the driver works at all, and how long an ordinary call takes.
    Control,
}

/// A message to send, with what its answer must be.
#[derive(Clone, Debug)]
pub(super) struct PlannedCall {
    pub(super) purpose: Purpose,
    pub(super) name: String,
    /// Which driver process gets it, from 0.
    pub(super) driver: usize,
    pub(super) invoke: Invoke,
    /// Its own faults, by trigger.
    pub(super) faults: Vec<(String, PendingFault)>,
    pub(super) accepts_result: bool,
    pub(super) errors: ErrorCodes,
    pub(super) run_by: Option<Vec<String>>,
    pub(super) probed: Option<bool>,
}

impl Plan {
    /// The plan of `case`, for a driver that starts with `env`.
    pub(super) fn new(
        case: &AdapterCase,
        variables: &Variables,
        env: &protocol::Variables,
        time_scale: f64,
    ) -> Result<Self> {
        let (plan, awaited, open) = Default::default();
        let mut planner = Planner { plan, variables, env: env.clone(), time_scale, awaited, open };
        planner.steps(&case.before)?;
        let (result, error) = (case.expect.result, case.expect.error.clone());
        let main = SideCall { result, error, ..SideCall::of(MAIN_CALL, &case.call) };
        planner.send(Purpose::Main, &main)?;
        planner.steps(&case.during)?;
        planner.finish(MAIN_CALL);
        planner.steps(&case.after)?;
        planner.plan.instructions.extend(planner.open.into_iter().map(Instruction::Finish));
        Ok(planner.plan)
    }
}

impl PlannedCall {
    /// A call of `core.capabilities` that must give a result.
    pub(super) fn control(index: CallIndex) -> Result<Self> {
        Self::new(Purpose::Control, &capabilities("control"), index, &Variables::default(), 1.0)
    }

    fn new(
        purpose: Purpose,
        call: &SideCall,
        index: CallIndex,
        variables: &Variables,
        time_scale: f64,
    ) -> Result<Self> {
        let id = index as u64 + 1;
        // Each sample gets a canary of its own, by which a run shows whose document it read.
        let canary =
            if purpose == Purpose::Main { CANARY.into() } else { format!("{CANARY}-{id}") };
        let mut input = match &call.input {
            None => {
                career_cases::sample(&call.operation).map(|it| it.replace("${canary}", &canary))
            }
            Some(OptionalText::Given(bytes)) => Some(bytes.render_text(variables)),
            Some(OptionalText::Absent(_)) => None,
        };
        if let (Some(input), Some(length)) = (&mut input, call.pad_to) {
            let missing = length.checked_sub(input.len());
            input.push_str(&" ".repeat(missing.context("the input is longer than `pad_to`")?));
        }
        let timeout = call.timeout_ms.map(|it| Duration::from_millis(it).mul_f64(time_scale));
        let faults = call.on.0.iter().map(|(trigger, actions)| {
            let label = format!("{trigger} in call {id}");
            (trigger.clone(), PendingFault { label, actions: actions.clone() })
        });
        Ok(Self {
            purpose,
            name: call.name.clone(),
            driver: call.second_host.into(),
            invoke: Invoke {
                id,
                operation: call.operation.to_string(),
                input,
                schema_id: call.schema_id.as_ref().map(|id| id.render_text(variables)),
                mode: call.mode,
                timeout_ms: timeout.map(|timeout| timeout.as_millis() as u64),
            },
            faults: faults.collect(),
            accepts_result: call.accepts_result(),
            errors: call.error.clone(),
            run_by: call.run_by.clone(),
            probed: call.probed,
        })
    }

    pub(super) fn document(&self) -> Option<&[u8]> {
        self.invoke.input.as_deref().map(str::as_bytes)
    }

    /// The answers that are right, in words.
    pub(super) fn right_answers(&self) -> String {
        self.errors.describe(self.accepts_result)
    }

    /// The arguments that Core must get for this call, if `release` has its operation.
    pub(super) fn arguments<'a>(&'a self, release: &'a Release) -> Option<Vec<&'a str>> {
        let descriptor = release.descriptor(&Operation::from_id(&self.invoke.operation))?;
        let mut arguments = Vec::from_iter(descriptor.cli_path.iter().map(String::as_str));
        match descriptor.input_transport {
            Transport::Document => arguments.extend(["--input", "-"]),
            Transport::SchemaId => arguments.extend(["--id", self.invoke.schema_id.as_deref()?]),
            Transport::None => {}
        }
        arguments.extend(["--format", "json-compact"]);
        Some(arguments)
    }
}

/// Applies a case's `changes` to `env`.
pub(super) fn change_env(
    env: &mut protocol::Variables,
    changes: &EnvChanges,
    variables: &Variables,
) {
    for (name, value) in changes {
        match value {
            OptionalText::Given(value) => env.insert(name.clone(), value.render_text(variables)),
            OptionalText::Absent(_) => env.remove(name),
        };
    }
}

fn capabilities(name: &str) -> SideCall {
    SideCall { name: name.into(), operation: Operation::CoreCapabilities, ..SideCall::default() }
}

struct Planner<'a> {
    plan: Plan,
    variables: &'a Variables,
    env: protocol::Variables,
    time_scale: f64,
    /// How many `await` steps have named each fake.
    awaited: BTreeMap<&'a str, usize>,
    open: Vec<CallIndex>,
}

impl<'a> Planner<'a> {
    fn steps(&mut self, steps: &'a [Step]) -> Result<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &'a Step) -> Result<()> {
        match step {
            Step::Warm => self.call(Purpose::WarmUp, &capabilities("warm-up"))?,
            Step::Call(call) => self.call(Purpose::Side, call)?,
            Step::Begin(call) => self.send(Purpose::Side, call)?,
            Step::Finish(name) => self.finish(name),
            Step::Cancel(name) => self.push(self.find_open(name).map(Instruction::Cancel)),
            Step::AwaitCall(name) => self.push(self.find_open(name).map(Instruction::AwaitCall)),
            Step::Await(fake) => {
                let count = *self.awaited.entry(fake).and_modify(|count| *count += 1).or_insert(1);
                self.push(Instruction::AwaitFake(fake.clone(), count));
            }
            Step::Settle => self.push(Instruction::Settle),
            Step::Open(gate) => self.push(Instruction::OpenGate(gate.clone())),
            Step::Env(changes) => {
                change_env(&mut self.env, changes, self.variables);
                let changed = changes.keys().cloned().collect();
                self.push(Instruction::SetEnv { changed, env: self.env.clone() });
            }
            Step::Change(change) => self.push(Instruction::ChangeDisk(change.clone())),
            Step::Repeat { times, steps } => {
                for round in 0..*times {
                    self.push((round == 1).then_some(Instruction::CountDescriptors));
                    self.steps(steps)?;
                }
                self.push((*times > 1).then(|| Instruction::RecountDescriptors(times - 1)));
            }
        }
        Ok(())
    }

    fn call(&mut self, purpose: Purpose, call: &SideCall) -> Result<()> {
        self.send(purpose, call).map(|()| self.finish(&call.name))
    }

    fn send(&mut self, purpose: Purpose, call: &SideCall) -> Result<()> {
        let index = self.plan.calls.len();
        self.plan.calls.push(PlannedCall::new(
            purpose,
            call,
            index,
            self.variables,
            self.time_scale,
        )?);
        self.open.push(index);
        self.push(Instruction::Send(index));
        Ok(())
    }

    fn finish(&mut self, name: &str) {
        let index = self.find_open(name);
        self.open.retain(|open| Some(*open) != index);
        self.push(index.map(Instruction::Finish));
    }

    fn find_open(&self, name: &str) -> Option<CallIndex> {
        self.open.iter().copied().rfind(|index| self.plan.calls[*index].name == name)
    }

    fn push(&mut self, instruction: impl Into<Option<Instruction>>) {
        self.plan.instructions.extend(instruction.into());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Instruction::*, *};

    fn plan(steps: &str) -> Plan {
        let case = toml::from_str(&format!("stage = {{}}\nexpect = {{}}\n{steps}")).unwrap();
        Plan::new(&case, &Variables::default(), &protocol::Variables::new(), 1.0).unwrap()
    }

    #[test]
    fn every_call_is_finished_once_and_has_a_document_of_its_own() {
        let plan = plan(
            "during = [{ begin = {} }, { finish = 'main' }, { cancel = 'main' }]\nafter = [{ call.name = 'third' }]",
        );
        assert_eq!(plan.instructions, [Send(0), Send(1), Finish(0), Send(2), Finish(2), Finish(1)]);
        assert_eq!(BTreeSet::from_iter(plan.calls.iter().map(PlannedCall::document)).len(), 3);
    }

    #[test]
    fn descriptors_are_counted_after_the_first_round_and_the_last() {
        let plan = plan("before = [{ repeat = { times = 3, steps = ['settle'] } }]");
        let rounds = [Settle, CountDescriptors, Settle, Settle, RecountDescriptors(2)];
        assert_eq!(plan.instructions[..5], rounds);
    }
}
