//! The [`Runner`] carries out a plan with real drivers, and records an observation. It judges
//! nothing.

use std::{
    fs, mem,
    time::{self, Duration, SystemTime},
};

use anyhow::Result;
use career_cases::{Case, RequirementId, adapter::AdapterCase};
use fake_career::{
    Action,
    journal::{Entry, Event, Journal, Kind, POLL, Process},
};
use process_boundary::time::Instant;

use super::{
    CANARY, RunConfig, SECRET, SpareDriver, StagedCase,
    config::text,
    description, leftovers,
    observation::{CallEnding, FakeRun, Observation, ObservedCall, StageFacts},
    plan::{CallIndex, Instruction, Plan, PlannedCall, Purpose},
    timeline::timeline,
};
use crate::{
    model::Outcome,
    os,
    protocol::ToDriver,
    subject::driver::{Connection, DriverFault},
};

/// How long a call with no timeout may take before it counts as hung.
const ANSWER_WAIT: Duration = Duration::from_secs(25);
/// How long past its timeout or cancellation a call may return. It is never scaled, so that it
/// stays below the default timeout that a faulty adapter would fall back on.
const STOP_WAIT: Duration = Duration::from_secs(8);
/// How long a process that has been killed, or a descriptor that is being closed, may take to go.
const CLEANUP_WAIT: Duration = Duration::from_secs(2);

/// An adapter has settled once no fake has done anything for this long, and for as long as this
/// many processes take to run one after another.
const SETTLE_TIME: Duration = Duration::from_millis(100);
const SETTLE_RUNS: usize = 10;

/// The folders that `creates_no_file` is about.
const WATCHED_FOLDERS: [&str; 2] = ["tmp", "cwd"];

const CONTROL_AIM: &str = ", to a good Core, to see whether the adapter works at all";

pub(super) struct Runner<'a> {
    case: &'a Case,
    body: &'a AdapterCase,
    config: &'a RunConfig,
    /// Where a driver comes from and goes back to, if this case may share one.
    spare: Option<&'a SpareDriver>,
    staged: StagedCase,
    drivers: Vec<Connection>,
    /// The clocks of each call that has been sent.
    clocks: Vec<CallClock>,
    /// The journal as far as it has been read, as entries and by process.
    entries: Vec<Entry>,
    processes: Vec<Process>,
    journal_offset: u64,
    /// The adapter's descriptors at the start of each repeat that is under way.
    descriptor_counts: Vec<usize>,
    /// What the harness itself did, for the timeline.
    notes: Vec<(SystemTime, String)>,
    seen: Observation,
}

struct CallClock {
    /// When the call was sent or cancelled. The adapter runs on while the harness is suspended, so
    /// this clock does too.
    since: time::Instant,
    /// The same moment by the clock that the journal uses.
    since_wall: SystemTime,
    deadline: Instant,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        case: &'a Case,
        body: &'a AdapterCase,
        staged: StagedCase,
        config: &'a RunConfig,
        spare: Option<&'a SpareDriver>,
    ) -> Self {
        Self {
            case,
            body,
            config,
            spare,
            staged,
            drivers: Vec::new(),
            clocks: Vec::new(),
            entries: Vec::new(),
            processes: Vec::new(),
            journal_offset: 0,
            descriptor_counts: Vec::new(),
            notes: Vec::new(),
            seen: Observation::default(),
        }
    }

    pub(super) async fn run(mut self) -> Outcome<Observation> {
        let staged = &self.staged;
        let plan =
            Plan::new(self.body, staged.variables(), &staged.start.env, self.config.time_scale)?;
        let mut calls = plan.calls.into_iter();
        self.connect(0).await?;
        for instruction in plan.instructions {
            if !self.seen.is_cut_short() {
                self.execute(instruction, &mut calls).await?;
            }
        }
        // If no fake ever ran, a refusal proves nothing until the same driver gives a result. A late
        // answer proves nothing until it is known how long the host needs for an ordinary call.
        if !self.seen.is_cut_short() && (self.processes.is_empty() || self.may_be_late()) {
            self.control().await?;
        }
        self.collect_observation().await
    }

    async fn execute(
        &mut self,
        instruction: Instruction,
        calls: &mut impl Iterator<Item = PlannedCall>,
    ) -> Outcome {
        match instruction {
            Instruction::Send(_) => {
                self.send(calls.next().expect("each call is sent once")).await?;
            }
            Instruction::Cancel(call) => self.cancel(call).await,
            Instruction::Finish(call) => self.finish(call).await?,
            Instruction::AwaitFake(fake, count) => {
                self.await_waiting(&self.open_calls(), count, |it| {
                    it.start.name == fake && !it.is_descendant()
                })
                .await?;
            }
            Instruction::AwaitCall(call) => {
                let faults = self.seen.calls[call].plan.faults.iter();
                let events = Vec::from_iter(faults.map(|(_, it)| Event::Fault(it.label.clone())));
                self.await_waiting(&[call], 1, |it| it.events.iter().any(|it| events.contains(it)))
                    .await?;
            }
            Instruction::Settle => self.settle().await?,
            Instruction::OpenGate(gate) => {
                self.note(format!("opens the gate {gate}"));
                self.journal().open_gate(&gate)?;
            }
            Instruction::SetEnv { changed, env } => {
                self.note(format!("changes {}", changed.join(", ")));
                self.staged.start.env = env;
                self.send_env().await;
            }
            Instruction::ChangeDisk(change) => {
                self.note(format!("changes the disk: {}", description::disk_change(&change)));
                self.staged.change_disk(&change).await?;
            }
            Instruction::CountDescriptors => {
                self.descriptor_counts.push(leftovers::descriptors(&self.processes).len());
            }
            Instruction::RecountDescriptors(rounds) => self.recount_descriptors(rounds).await,
        }
        Ok(())
    }

    /// Starts the driver with this index, unless it is running.
    async fn connect(&mut self, driver: usize) -> Result<()> {
        while self.drivers.len() <= driver {
            let mut connection = match self.spare.and_then(SpareDriver::take) {
                Some(connection) => connection,
                None => {
                    let (spec, plain) = (&self.body.stage, &self.config.driver);
                    let setup = os::stage::shell_setup(spec);
                    let wrapped = setup.map(|it| plain.after(os::stage::setup_shell(spec), &it));
                    Connection::spawn(wrapped.as_ref().unwrap_or(plain), self.config.driver_wait())?
                }
            };
            let private = vec![CANARY.into(), SECRET.into(), text(self.staged.stage.root())];
            connection.watch_stderr_for(private);
            let greeted = self.drivers.push_mut(connection).greet(self.staged.start.clone()).await;
            self.note_fault(greeted);
        }
        Ok(())
    }

    async fn send(&mut self, call: PlannedCall) -> Result<()> {
        self.connect(call.driver).await?;
        for (trigger, fault) in &call.faults {
            fs::write(self.journal().fault_file(trigger), serde_json::to_vec(fault)?)?;
        }
        if call.purpose == Purpose::Main && self.body.expect.creates_no_file {
            for folder in WATCHED_FOLDERS {
                leftovers::watch_folder(&self.staged.path(folder)?)?;
            }
        }
        self.read_journal()?;
        let aim = if call.purpose == Purpose::Control { CONTROL_AIM } else { "" };
        self.note(format!("sends the {} call{aim}: {}", call.name, call.invoke.operation));
        let least = Duration::from_millis(self.body.expect.at_least_ms.unwrap_or_default());
        let allowed = match call.invoke.timeout_ms {
            Some(timeout) => Duration::from_millis(timeout).max(least) + STOP_WAIT,
            None => least + self.config.scaled(ANSWER_WAIT + transfer_time(self.body)),
        };
        self.clocks.push(CallClock::start(allowed));
        let sent = self.drivers[call.driver].send(&ToDriver::Invoke(call.invoke.clone())).await;
        self.note_fault(sent);
        let window = self.processes.len()..usize::MAX;
        self.seen.calls.push(ObservedCall {
            plan: call,
            ending: CallEnding::Open,
            window,
            start_delay: Duration::ZERO,
        });
        Ok(())
    }

    async fn cancel(&mut self, call: CallIndex) {
        self.note(format!("cancels the {} call", self.seen.calls[call].plan.name));
        self.clocks[call] = CallClock::start(STOP_WAIT);
        let plan = &self.seen.calls[call].plan;
        let sent = self.drivers[plan.driver].send(&ToDriver::Cancel { id: plan.invoke.id }).await;
        self.note_fault(sent);
    }

    async fn send_env(&mut self) {
        let sent =
            self.drivers[0].send(&ToDriver::Env { env: self.staged.start.env.clone() }).await;
        self.note_fault(sent);
    }

    async fn finish(&mut self, index: CallIndex) -> Result<()> {
        let Some(is_answered) = self.is_answered(index, self.clocks[index].deadline).await else {
            return Ok(());
        };
        let after = self.clocks[index].since.elapsed();
        self.read_journal()?;
        let call = &mut self.seen.calls[index];
        call.window.end = self.processes.len();
        let first_run = self.processes.get(call.window.start);
        let started = first_run.and_then(|run| self.entries.iter().find(|it| it.process == run.id));
        call.start_delay = started.map_or(Duration::ZERO, |it| self.clocks[index].time_until(it));
        let answer = self.drivers[call.plan.driver].take_answer(call.plan.invoke.id);
        let Some(answer) = answer.filter(|_| is_answered) else {
            call.ending = CallEnding::Hung { after };
            return Ok(());
        };
        let gave = answer
            .as_ref()
            .map_or_else(|it| format!("the error {}", it.code), |_| "a result".into());
        call.ending = CallEnding::Answered { answer, after };
        let (note, was_stopped) =
            (format!("gets {gave} for the {} call", call.plan.name), call.was_stopped());
        self.note(note);

        for (trigger, _) in &self.seen.calls[index].plan.faults {
            // A fault that no run has claimed must not strike a later call.
            let _ = fs::remove_file(self.journal().fault_file(trigger));
        }
        if self.seen.calls[index].plan.purpose == Purpose::Main && self.body.expect.creates_no_file
        {
            let root = self.staged.stage.root();
            let touched =
                WATCHED_FOLDERS.into_iter().filter(|it| leftovers::was_touched(&root.join(it)));
            self.seen.touched_folders = touched.collect();
        }
        if self.case.covers.contains(&RequirementId::PRC_3) && self.open_calls().is_empty() {
            // The adapter's own children must be gone at the moment that it answers. Probes that
            // outlive a call which was not stopped fall under another requirement.
            let mut children = leftovers::running(self.journal(), &self.processes);
            children
                .retain(|it| it.start.kind != Kind::Descendant && (was_stopped || !it.is_probe()));
            self.seen.survivors.extend(children);
        }
        Ok(())
    }

    /// Waits for the call's answer until `deadline`. `None` means that the driver has broken down.
    async fn is_answered(&mut self, call: CallIndex, deadline: Instant) -> Option<bool> {
        let plan = &self.seen.calls[call].plan;
        let answered = self.drivers[plan.driver].is_answered(plan.invoke.id, deadline).await;
        self.note_fault(answered)
    }

    /// Waits until `count` of the `wanted` fakes have come to a wait. It gives up once each of
    /// `calls` is answered or overdue, and the judge then finds that a fault was not reached.
    async fn await_waiting(
        &mut self,
        calls: &[CallIndex],
        count: usize,
        wanted: impl Fn(&Process) -> bool,
    ) -> Result<()> {
        let mut is_any_call_due = true;
        while is_any_call_due && !self.seen.is_cut_short() {
            self.read_journal()?;
            if self.processes.iter().filter(|it| it.has_waited() && wanted(it)).count() >= count {
                break;
            }
            is_any_call_due = false;
            for &call in calls {
                let is_open = self.is_answered(call, Instant::now() + POLL).await == Some(false);
                is_any_call_due |= is_open && Instant::now() < self.clocks[call].deadline;
            }
        }
        // A temporary file exists now if it ever does.
        self.search_files();
        Ok(())
    }

    async fn settle(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.config.scaled(ANSWER_WAIT);
        let (mut quiet_since, mut quiet_runs) = (Instant::now(), 0);
        while (quiet_runs < SETTLE_RUNS || quiet_since.elapsed() < SETTLE_TIME)
            && Instant::now() < deadline
        {
            self.staged.run_idle_fake().await?;
            process_boundary::time::sleep(SETTLE_TIME / SETTLE_RUNS as u32).await;
            quiet_runs += 1;
            if self.read_journal()? > 0 {
                (quiet_since, quiet_runs) = (Instant::now(), 0);
            }
        }
        self.search_files();
        Ok(())
    }

    async fn recount_descriptors(&mut self, rounds: usize) {
        let before = self.descriptor_counts.pop().unwrap_or_default();
        let growth = || leftovers::descriptors(&self.processes).len().saturating_sub(before);
        // A few descriptors may come and go, so half a descriptor a round is the least that counts.
        let is_leak = |added: &usize| before > 0 && *added > rounds / 2 + 2;
        let added =
            leftovers::poll_until_settled(self.config.scaled(CLEANUP_WAIT), growth, is_leak).await;
        self.seen.descriptor_leaks.extend(is_leak(&added).then_some((rounds, added)));
    }

    fn may_be_late(&self) -> bool {
        let took = self.seen.call(Purpose::Main).and_then(ObservedCall::took_to_stop);
        let limit = self.body.expect.at_most_ms.map(Duration::from_millis);
        took.zip(limit).is_some_and(|(took, limit)| took > self.config.scaled(limit))
    }

    async fn control(&mut self) -> Result<()> {
        self.staged.install_control()?;
        self.send_env().await;
        let index = self.seen.calls.len();
        self.send(PlannedCall::control(index)?).await?;
        self.finish(index).await
    }

    /// Looks for what is left while the drivers still run, since their exit could hide it.
    async fn collect_observation(mut self) -> Outcome<Observation> {
        let is_whole = !self.seen.is_cut_short();
        self.read_journal()?;
        if is_whole {
            let (wait, journal) = (self.config.scaled(CLEANUP_WAIT), self.staged.stage.journal());
            let remain = |left: &Vec<Process>| !left.is_empty();
            let running = || leftovers::running(journal, &self.processes);
            self.seen.survivors.extend(leftovers::poll_until_settled(wait, running, remain).await);
            self.seen.zombies =
                leftovers::poll_until_settled(wait, || leftovers::zombies(&self.processes), remain)
                    .await;
            self.read_journal()?;
        }
        self.search_files();
        self.journal().end_all();
        for driver in mem::take(&mut self.drivers) {
            self.keep_or_end_driver(driver, is_whole).await;
        }
        self.seen.files_with_canary.extend(leftovers::staged_files_with_canary(&self.staged.stage));

        let StagedCase { stage, start, .. } = &self.staged;
        let with_streams = |process| {
            let (stdin, stdout) =
                (stage.journal().stdin(&process), stage.journal().stdout(&process));
            FakeRun { process, stdin, stdout }
        };
        Ok(Observation {
            listener_was_contacted: self.staged.was_contacted(),
            timeline: timeline(&self.notes, &self.entries, &self.processes),
            runs: self.processes.into_iter().map(with_streams).collect(),
            stage: StageFacts {
                root: stage.root().into(),
                release: stage.release().clone(),
                variables: self.staged.variables().clone(),
                env: start.env.clone(),
                node: start.node.clone(),
                time_scale: self.config.time_scale,
            },
            ..self.seen
        })
    }

    /// Keeps `driver` for the next case if it may be, and otherwise ends it.
    async fn keep_or_end_driver(&mut self, mut driver: Connection, is_whole: bool) {
        let spare = self.spare.filter(|_| is_whole);
        let ended = match spare {
            Some(_) => driver.restart(self.config.empty_start()).await,
            None => driver.close(is_whole).await,
        };
        self.seen.logged.extend(driver.logged_secrets());
        self.seen.driver_stderr.extend(driver.end_of_stderr());
        if let Some(((), spare)) = self.note_fault(ended).zip(spare) {
            spare.put(driver);
        }
    }

    fn search_files(&mut self) {
        let open = leftovers::open_files_with_canary(&self.processes);
        self.seen.files_with_canary.extend(open);
        if !self.open_calls().is_empty() {
            self.seen
                .files_with_canary
                .extend(leftovers::staged_files_with_canary(&self.staged.stage));
        }
    }

    /// Reads what the fakes have added to the journal, and returns the number of new entries.
    fn read_journal(&mut self) -> Result<usize> {
        let new = self.staged.stage.journal().entries_after(&mut self.journal_offset)?;
        self.entries.extend_from_slice(&new);
        let count = new.len();
        Process::apply_entries(&mut self.processes, new);
        Ok(count)
    }

    fn open_calls(&self) -> Vec<CallIndex> {
        let calls = self.seen.calls.iter().enumerate();
        calls
            .filter(|(_, it)| matches!(it.ending, CallEnding::Open))
            .map(|(index, _)| index)
            .collect()
    }

    fn journal(&self) -> &Journal {
        self.staged.stage.journal()
    }

    fn note(&mut self, what: String) {
        self.notes.push((SystemTime::now(), what));
    }

    /// Keeps the first fault of a driver, which ends the case.
    fn note_fault<T>(&mut self, result: Result<T, DriverFault>) -> Option<T> {
        result.map_err(|fault| _ = self.seen.driver_fault.get_or_insert(fault)).ok()
    }
}

impl CallClock {
    fn start(allowed: Duration) -> Self {
        Self {
            since: time::Instant::now(),
            since_wall: SystemTime::now(),
            deadline: Instant::now() + allowed,
        }
    }

    /// The time from the start of this clock to `entry`, or zero if that came first.
    fn time_until(&self, entry: &Entry) -> Duration {
        let at = SystemTime::UNIX_EPOCH + Duration::from_micros(entry.at);
        at.duration_since(self.since_wall).unwrap_or_default()
    }
}

/// A second for each MiB of the largest scripted result, which a driver must also encode and send.
fn transfer_time(case: &AdapterCase) -> Duration {
    let sizes = case.actions().map(|action| match action {
        Action::Stdout(bytes) | Action::Write(bytes) => bytes.estimated_length(),
        Action::Answer(output) => output.stdout.estimated_length(),
        _ => 0,
    });
    Duration::from_secs(sizes.max().unwrap_or(0) as u64 >> 20)
}
