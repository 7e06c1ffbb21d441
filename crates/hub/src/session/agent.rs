//! A session's Pi: starting it, following its events, and outliving it.

use super::control::PATIENCE;
use super::record::{Choice, or_warn};
use super::recovery::{MAY_HAVE_ACTED, interrupted};
use super::{Handle, Session};
use crate::Hub;
use parking_lot::Mutex;
use piazza_pi::{Ending, Event, Launch, Pi, PiState, Ticket, Tool, Turn};
use piazza_protocol::{Activity, Command, CommandSource, Error, ErrorCode, Level, ModelRef, Result, Rule};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Instant;
use tokio::sync::oneshot;
use tokio::task;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

pub struct Agent {
    launch: Launch,
    /// There a little before it is ready, since extensions may ask questions while the session opens.
    pub pi: Option<Arc<Pi>>,
    is_ready: bool,
    waiting: Vec<oneshot::Sender<Result<Arc<Pi>>>>,
    commands: Vec<Command>,
    task: AbortOnDropHandle<()>,
}

/// What Pi is in the middle of. It ends with the process.
#[derive(Default)]
pub struct Work {
    pub run: bool,
    /// The user's own command.
    pub shell: bool,
    /// One that the user asked for.
    pub compaction: bool,
    /// An extension has handled a prompt, and may have started a run that Pi has yet to report.
    pub checking: bool,
    pub stopping: bool,
    pub activity: Option<Activity>,
    /// Pi goes to another point of the tree.
    pub moving: bool,
    /// Since when a compaction or a branch summary has been going on.
    pub summing_since: Option<Instant>,
    /// The one that a new session was to have. The user is told when another first answers in its place.
    pub missing_model: Option<ModelRef>,
    /// Of the last answer.
    pub ending: Ending,
    /// Pi has asked the model again of its own accord, with no sound answer since.
    pub has_retried: bool,
    /// A call that may have effects has been allowed, and its result is not stored yet.
    pub has_acted: bool,
    /// What has streamed is about to be saved.
    pub is_keeping: bool,
    /// Pi waits between two turns, until it has answered for `steering`.
    pub turn: Option<Turn>,
    pub steering: Option<Ticket>,
    pub steers_all: bool,
    /// What has been allowed once, by call id, for when the call passes the gate again.
    pub cleared: HashMap<String, Vec<Rule>>,
    /// Where git runs no program of the repository's, as found since the last call that did more than look.
    pub plain_folders: HashSet<PathBuf>,
}

impl Handle {
    /// The session's Pi, started if need be. It is not evicted while this is held.
    pub async fn pi(&self) -> Result<Arc<Pi>> {
        // One that froze or died while idle is replaced, and nothing is lost by that.
        if let Some(pi) = self.read(|session| session.ready_pi().filter(|_| !session.is_busy()))
            && !timeout(PATIENCE, pi.state()).await.is_ok_and(|state| state.is_ok())
        {
            pi.kill();
            self.update(|session| session.require_idle().map(|()| session.let_pi_go()).ok());
        }
        let (sender, receiver) = oneshot::channel();
        self.update(|session| {
            session.wake();
            match (session.ready_pi(), &mut session.agent) {
                (None, Some(agent)) => agent.waiting.push(sender),
                (pi, _) => drop(pi.map(|pi| sender.send(Ok(pi)))),
            }
        });
        receiver.await.unwrap_or_else(|_| Err(ErrorCode::Conflict.because("Pi was stopped while it started")))
    }
}

impl Session {
    pub(super) fn ready_pi(&self) -> Option<Arc<Pi>> {
        self.agent.as_ref().filter(|agent| agent.is_ready)?.pi.clone()
    }

    pub(super) fn is_starting(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| !agent.is_ready)
    }

    pub(super) fn pi_is_working(&self) -> bool {
        let Work { run, shell, compaction, checking, moving, .. } = self.work;
        run || shell || compaction || checking || moving || self.work.activity.is_some() || self.has_prompts_out()
    }

    pub fn pi_idle_since(&self) -> Option<Instant> {
        let pi = self.agent.as_ref().filter(|agent| agent.is_ready)?.pi.as_ref()?;
        (Arc::strong_count(pi) == 1 && !self.is_busy() && self.unattended.is_none()).then_some(self.used)
    }

    pub(super) fn is_extension_command(&self, text: &str) -> bool {
        let name = text.strip_prefix('/').and_then(|rest| rest.split(' ').next());
        let mut commands = self.agent.iter().flat_map(|agent| &agent.commands);
        commands.any(|command| command.source == CommandSource::Extension && Some(&*command.name) == name)
    }

    /// Sees to it that a Pi is there or on its way, and that an idle one is still the right one.
    pub(super) fn wake(&mut self) {
        self.used = Instant::now();
        if self.pi_is_working() || self.is_starting() || !self.dialogs.is_empty() {
            return;
        }
        self.catch_up();
        // Pi needs some folder, if only to rename the session or move in it.
        let mut launch = self.hub.launch(if self.folder_gone { &self.hub.config.data } else { &self.record.cwd });
        launch.env = self.unattended.as_ref().map_or(launch.env, |terms| terms.env.clone());
        launch.setup.servers.extend(self.servers.clone());
        let has_ended = self.ready_pi().is_some_and(|pi| pi.has_ended());
        if !has_ended && self.agent.as_ref().is_some_and(|agent| agent.launch == launch) {
            return;
        }
        self.let_pi_go();
        let start = Start { hub: self.hub.clone(), session: self.me.clone(), launch: launch.clone() };
        let task = AbortOnDropHandle::new(tokio::spawn(start.run()));
        self.agent = Some(Agent { launch, pi: None, is_ready: false, waiting: Vec::new(), commands: Vec::new(), task });
    }

    /// Ends the process in good order, and listens to it no more.
    pub fn let_pi_go(&mut self) {
        if self.agent.take().is_none() {
            return;
        }
        self.approvals.clear();
        self.dialogs.clear();
        (self.helper.titling, self.helper.suggesting) = (None, None);
        self.abandon_spans();
        self.end_writing(None);
        self.on_shell_ended();
        self.work = Work { stopping: self.work.stopping, ..Work::default() };
        self.take_back_prompts();
        if self.record.own {
            self.transcript.remove_if_empty();
        }
    }

    pub(super) fn check_on_pi(&mut self) {
        self.work.checking = self.ready_pi().inspect(|pi| pi.request_state()).is_some();
    }

    pub(super) fn on_state(&mut self, state: PiState) {
        (self.model, self.thinking, self.context_window) = (state.model, Some(state.thinking), state.context_window);
        self.work.steers_all = state.steers_all;
        if self.record.own {
            self.transcript.hide_if_empty();
        }
    }

    fn on_event(&mut self, event: Event) {
        match event {
            Event::Step(step) => self.transcript.apply(step),
            Event::Delta(delta) => {
                self.transcript.extend(&delta);
                self.publish_output();
            }
            Event::RunStarted => {
                (self.work.run, self.problem, self.has_restarted, self.has_foreign_end) = (true, None, false, false);
                if let Some(ModelRef { provider, id }) = self.work.missing_model.take() {
                    let text =
                        format!("{provider}/{id} is unknown or has no credentials, so Pi's default model answers.");
                    self.notify(Level::Warning, text);
                }
                // A stop that came while Pi prepared the prompt found nothing to abort.
                self.ready_pi().filter(|_| self.work.stopping).inspect(|pi| pi.abort());
            }
            Event::Beat(beat) => self.on_beat(beat),
            Event::Answered(ending) => {
                self.work.has_retried &= !matches!(ending, Ending::Sound);
                if matches!(ending, Ending::Sound) {
                    self.find_title();
                }
                self.work.ending = ending;
            }
            Event::RunSettled => self.on_settled(),
            Event::Activity(activity) => self.on_activity(activity),
            Event::Prompted(ticket, outcome) => self.on_prompted(ticket, outcome),
            Event::ShellEnded => self.on_shell_ended(),
            Event::Compacted => self.work.compaction = false,
            Event::State(state) => {
                // A run that fails while it is prepared is never reported, so it cannot just be waited for.
                self.work.checking &= state.is_running && !self.work.run;
                if self.work.checking {
                    self.later(std::time::Duration::from_millis(20), Self::check_on_pi);
                }
                self.on_state(state);
            }
            Event::Dialog(asked) => self.on_dialog(*asked),
            Event::Shown(ui) => self.show(*ui),
            Event::Notify(level, text) if !self.work.stopping => self.notify(level, text),
            Event::Notify(..) => {}
            Event::Gate(gate) => self.on_gate(*gate),
            Event::UsersCommand(command, reply) => self.run_users_command(command, reply),
            Event::Briefing(briefing) => self.brief(&briefing),
            Event::ImageModel(reply) => reply.succeed(self.hub.settings().unwrap_or_default().image_model),
            Event::Mask(mut result, reply) => reply.succeed(self.hub.masks().json(&mut result).then_some(result)),
            // Tasks run in a Pi of their own.
            Event::Task(_) => {}
            Event::Withdrawn => {
                self.approvals.retain(|pending| !pending.gate.reply.over.is_cancelled());
                self.dialogs.retain(|asked| !asked.is_withdrawn());
            }
            Event::Turn(turn) => self.on_turn(turn),
            Event::Exited(reason) => self.on_lost(ErrorCode::Failed.because(reason)),
        }
    }

    fn on_activity(&mut self, activity: Option<Activity>) {
        match activity {
            Some(Activity::Compacting) => self.bound_summary(),
            Some(_) => self.work.has_retried = true,
            None if !self.work.moving => self.work.summing_since = None,
            None => {}
        }
        self.work.activity = activity;
    }

    fn on_settled(&mut self) {
        (self.work.run, self.work.activity) = (false, None);
        self.approvals.clear();
        self.work.cleared.clear();
        self.work.plain_folders.clear();
        self.drop_inner_calls();
        let mut ending = std::mem::take(&mut self.work.ending);
        let has_unused = self.take_back_unused();
        if let Some(pi) = self.ready_pi() {
            if has_unused {
                pi.clear_queue();
            }
            // An extension may have changed the model.
            pi.request_state();
        }
        if has_unused && matches!(ending, Ending::Sound) {
            ending = Ending::Refused("The run ended before Pi used the queued message".into());
        }
        if !self.work.stopping && self.problem.is_none() {
            self.conclude(ending);
        }
        (self.work.has_retried, self.work.has_acted) = (false, false);
        self.suggest_prompt();
        self.mark_unread();
    }

    /// Pi has ended unasked, has been killed, or could not start.
    pub(super) fn on_lost(&mut self, mut error: Error) {
        self.show(Default::default());
        if self.hub.closing.is_cancelled() {
            error = interrupted();
        }
        // It may have died idle, just before the prompt came.
        if self.has_only_unheard_prompt() && !self.work.stopping && !std::mem::replace(&mut self.has_restarted, true) {
            return self.let_pi_go();
        }
        if self.pi_is_working() {
            self.transcript.interrupt(self.transcript.unstored(), &error.message);
        }
        let was_needed = self.is_busy() && (self.recording == 0 || self.pi_is_working());
        if was_needed && !self.work.stopping && self.problem.is_none() {
            match () {
                () if self.work.has_acted => self.problem = Some(error.clone().hint(MAY_HAVE_ACTED)),
                () if self.work.run && !self.hub.closing.is_cancelled() => self.recover(error.clone()),
                () => self.problem = Some(error.clone()),
            }
            self.mark_unread();
        }
        let waiting = self.agent.as_mut().map(|agent| std::mem::take(&mut agent.waiting)).unwrap_or_default();
        waiting.into_iter().for_each(|waiter| drop(waiter.send(Err(error.clone()))));
        self.let_pi_go();
    }

    pub(super) fn require_folder(&self) -> Result<()> {
        if !self.record.cwd.is_dir() {
            let error =
                ErrorCode::Setup.because(format!("This session's folder, {}, is gone", self.record.cwd.display()));
            return Err(error.hint("The session can be read. To go on with it, choose another folder."));
        }
        Ok(())
    }

    fn require_usable(&mut self) -> Result<()> {
        self.require_present()?;
        self.transcript.stored().log.require_fit_for_pi()
    }

    /// Gives Pi a file to open, and returns it with what Pi will not find in there.
    fn prepare_file(&mut self, pi: &Arc<Pi>) -> Result<(PathBuf, Choice)> {
        self.agent.iter_mut().for_each(|agent| agent.pi = Some(pi.clone()));
        self.show(Default::default());
        self.transcript.ensure_file(&self.record.id)?;
        let is_new = !self.transcript.log().has_messages();
        Ok((self.record.file.clone(), if is_new { self.record.choice.clone() } else { Choice::default() }))
    }

    fn on_ready(&mut self, (state, commands, tools): Opened) {
        // Pi may have rewritten an old file, and extensions may have written to it.
        if !self.pi_is_working() {
            self.transcript.catch_up();
        }
        self.on_state(state);
        or_warn(self.see_tools(&tools));
        if self.unattended.is_none() && !self.folder_gone {
            self.hub.warm(&self.record.cwd);
        }
        let Some(agent @ Agent { pi: Some(_), .. }) = &mut self.agent else { return };
        (agent.is_ready, agent.commands) = (true, commands);
        for (waiter, pi) in agent.waiting.drain(..).zip(agent.pi.iter().cycle()) {
            drop(waiter.send(Ok(pi.clone())));
        }
    }
}

type Opened = (PiState, Vec<Command>, Vec<Tool>);

/// The task behind an `Agent`.
struct Start {
    hub: Arc<Hub>,
    session: Weak<Mutex<Session>>,
    launch: Launch,
}

fn is_ours(session: &Session) -> bool {
    session.agent.as_ref().is_some_and(|agent| agent.task.abort_handle().id() == task::id())
}

impl Start {
    /// Does nothing once the session has let this Pi go.
    fn update<T>(&self, change: impl FnOnce(&mut Session) -> T) -> Option<T> {
        Handle(self.session.upgrade()?).update(|session| is_ours(session).then(|| change(session)))
    }

    fn on_event(&self, event: Event) -> Option<()> {
        if !matches!(event, Event::Delta(_)) {
            return self.update(|session| session.on_event(event));
        }
        // Working out the session's status would take longer than the delta does.
        let shared = self.session.upgrade()?;
        let mut session = shared.lock();
        is_ours(&session).then(|| session.on_event(event))
    }

    async fn run(self) {
        let started = match self.update(Session::require_usable) {
            Some(Ok(())) => self.hub.take_pi(&self.launch).await,
            Some(Err(error)) => Err(error),
            None => return,
        };
        let (pi, mut events) = match started {
            Ok(started) => started,
            Err(error) => return self.update(|session| session.on_lost(error)).unwrap_or_default(),
        };
        let open = async {
            match self.open(Arc::new(pi)).await {
                Ok(opened) => self.update(|session| session.on_ready(opened)),
                Err(error) => self.update(|session| session.on_lost(error)),
            }
        };
        let follow = async {
            while let Some(event) = events.recv().await {
                self.on_event(event);
            }
        };
        tokio::join!(biased; follow, open);
    }

    async fn open(&self, pi: Arc<Pi>) -> Result<Opened> {
        let prepared = self.update(|session| session.prepare_file(&pi));
        let (file, choice) = prepared.ok_or_else(|| ErrorCode::Conflict.because("The session was closed"))??;
        pi.set_up(&self.launch.setup).await?;
        pi.open(&file, &self.launch.cwd).await?;
        // A choice that is not on offer gives way to the default, which the status then shows.
        if let Some(model) = choice.model
            && pi.set_model(&model).await.is_err()
        {
            self.update(|session| session.work.missing_model = Some(model));
        }
        if let Some(level) = &choice.thinking {
            drop(pi.set_thinking(level).await);
        }
        tokio::try_join!(pi.state(), pi.commands(), pi.tools())
    }
}
