//! One session: its transcript, its queue and its Pi, behind one lock.
//!
//! Every change goes through `Handle::update`, which then starts whatever has become possible and tells the
//! clients. Nothing waits while it holds the lock, so a frozen Pi cannot keep anyone from stopping it.

mod agent;
mod branches;
mod browsing;
mod commands;
mod control;
mod dialogs;
mod elsewhere;
mod feed;
mod filing;
mod gate;
mod helper;
mod notices;
mod operations;
mod queue;
mod record;
mod recovery;
mod rounds;
mod safety;
mod setup;
mod timeline;

pub use control::{RunGuard, Unattended};
pub use feed::{FRAME, Frame, Reader};
pub use record::{Choice, Limits, Record};

use crate::{Hub, milliseconds, now, workspaces};
use agent::{Agent, Work};
use feed::Feed;
use gate::Pending;
use parking_lot::Mutex;
use piazza_pi::{Anchor, Asked, Note, Page, Transcript, Update};
use piazza_protocol::*;
use queue::Entry;
use recovery::{Recovery, interrupted};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

pub struct Session {
    hub: Arc<Hub>,
    me: Weak<Mutex<Session>>,
    record: Record,
    pub transcript: Transcript,
    feed: Feed,
    /// The status as clients have it.
    published: Status,
    queue: Vec<Entry>,
    approvals: Vec<Pending>,
    safety: Safety,
    /// One of the user's extensions has replaced the bash tool.
    has_own_shell: bool,
    dialogs: Vec<Asked>,
    /// It outlasts an idle Pi that is ended, until the next one draws its own.
    extension_ui: ExtensionUi,
    agent: Option<Agent>,
    work: Work,
    /// Pi has been started again unasked since the last run.
    has_restarted: bool,
    /// The instructions that the model has.
    told: Option<Vec<String>>,
    recovery: Recovery,
    helper: helper::Helper,
    round: Option<rounds::Round>,
    /// How many jobs of the rounds it waits for. It is not idle until its round can be read.
    recording: u32,
    has_warned_of_rounds: bool,
    /// The queue waits for its worktree to be ready.
    is_setting_up: bool,
    lasting: Vec<timeline::Lasting>,
    /// The last entries may be another program's.
    has_foreign_end: bool,
    /// The queue waits for that program's run to end.
    is_yielding: bool,
    folder_gone: bool,
    /// Why the session is held.
    problem: Option<Error>,
    unattended: Option<Unattended>,
    model: Option<ModelRef>,
    thinking: Option<String>,
    context_window: Option<u64>,
    /// A run has ended of which the user has yet to be told.
    has_news: bool,
    /// They wait here while the disk is full.
    unstored_notes: VecDeque<(String, Note)>,
    /// The store has missed a change of the record or the queue.
    is_unsaved: bool,
    /// The MCP servers that a client has brought along.
    pub servers: BTreeMap<String, McpServer>,
    /// When it was last busy, or needed Pi.
    used: Instant,
}

#[derive(Clone)]
pub struct Handle(Arc<Mutex<Session>>);

impl Handle {
    pub fn open(hub: &Arc<Hub>, record: Record) -> Result<Self> {
        let mut transcript = Transcript::open(hub.index.log(&record.file), &record.cwd, record.notes(&hub.store)?)?;
        record.streamed.clone().into_iter().for_each(|lost| transcript.interrupt(lost, &interrupted().message));
        let queue = queue::load(&hub.store, &record.id)?;
        Ok(Self(Arc::new_cyclic(|me| {
            let mut session = Session {
                hub: hub.clone(),
                me: me.clone(),
                model: transcript.log().model().or(record.choice.model.clone()),
                thinking: transcript.log().thinking().or(record.choice.thinking.clone()),
                context_window: None,
                problem: record.problem.clone(),
                told: None,
                recovery: Recovery::default(),
                helper: Default::default(),
                round: None,
                recording: 0,
                has_warned_of_rounds: false,
                is_setting_up: false,
                lasting: Vec::new(),
                has_foreign_end: record.problem.is_none(),
                is_yielding: false,
                folder_gone: !record.cwd.is_dir(),
                record,
                transcript,
                feed: Feed::new(),
                published: Status::default(),
                queue,
                approvals: Vec::new(),
                has_restarted: false,
                safety: Safety::default(),
                has_own_shell: false,
                dialogs: Vec::new(),
                extension_ui: ExtensionUi::default(),
                agent: None,
                work: Work::default(),
                unattended: None,
                has_news: false,
                unstored_notes: VecDeque::new(),
                is_unsaved: false,
                servers: BTreeMap::new(),
                used: Instant::now(),
            };
            session.take_back_prompts();
            session.review_safety();
            // Opening is no news, unless there is work to take up.
            session.published = Status { state: State::Idle, ..session.status() };
            Mutex::new(session)
        })))
    }

    pub fn read<T>(&self, look: impl FnOnce(&Session) -> T) -> T {
        look(&self.0.lock())
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.0.lock();
        let result = change(&mut session);
        session.advance();
        session.publish();
        result
    }

    /// Waits for a condition that clients can see come true.
    pub async fn until(&self, condition: impl Fn(&Session) -> bool) {
        let mut changes = self.read(|session| session.feed.watch());
        while !self.read(&condition) && changes.changed().await.is_ok() {}
    }

    /// Whether nothing would be lost if the last handle went.
    pub fn is_forgotten(&self, after: Duration) -> bool {
        let is_bare = |it: &Session| it.agent.is_none() && it.published.state == State::Idle && !it.is_unsaved;
        Arc::strong_count(&self.0) == 1 && self.read(|session| is_bare(session) && session.used.elapsed() > after)
    }
}

impl Session {
    pub fn cwd(&self) -> &std::path::Path {
        &self.record.cwd
    }

    pub fn is_busy(&self) -> bool {
        self.state().is_busy()
    }

    pub fn require_idle(&self) -> Result<()> {
        let busy = ErrorCode::Conflict.because("The session is busy").hint("Wait for it, or stop it first.");
        if self.is_busy() { Err(busy) } else { Ok(()) }
    }

    fn state(&self) -> State {
        let has_own_work = self.recovery.due.is_some() || self.recording > 0 || self.is_setting_up;
        if !self.approvals.is_empty() || !self.dialogs.is_empty() {
            State::Waiting
        } else if self.pi_is_working() || self.next_prompt().is_some() || has_own_work {
            State::Running
        } else if self.problem.is_some() {
            State::Held
        } else {
            State::Idle
        }
    }

    fn status(&self) -> Status {
        let state = self.state();
        let is_starting = state == State::Running && self.ready_pi().is_none() && self.recording == 0;
        let activity = match () {
            () if self.work.stopping => Some(Activity::Stopping),
            () if self.work.moving => Some(Activity::Moving),
            () if self.is_yielding => Some(Activity::Elsewhere),
            () => self.work.activity.clone().or(self.recovery.chip.clone()),
        };
        Status {
            title: self.transcript.log().title().into(),
            state,
            activity: activity.or(is_starting.then_some(Activity::Starting)),
            problem: self.problem.clone().filter(|_| state == State::Held),
            queue: self.visible_queue(),
            approvals: self.approvals.iter().map(|pending| self.shown_approval(pending)).collect(),
            dialogs: self.dialogs.iter().map(|asked| asked.dialog.clone()).collect(),
            usage: self.transcript.log().usage(),
            safety: self.safety.clone(),
            model: self.model.clone(),
            thinking: self.thinking.clone(),
            context_window: self.context_window,
            marks: self.record.marks,
            spending_limit: self.record.limits.dollars,
            suggestion: self.suggestion(state),
            folder_gone: self.folder_gone,
            damage: self.transcript.log().damage(),
            deleted: self.is_deleted(),
        }
    }

    pub fn snapshot(&mut self, anchor: Anchor, limit: Option<u32>) -> Result<Snapshot> {
        self.catch_up();
        self.publish();
        self.feed.flush(&self.record.id);
        let page = self.transcript.page(anchor, limit.unwrap_or(100).max(1) as usize);
        let Page { items, earlier, later } = page.ok_or_else(|| match anchor {
            Anchor::Around(item) if self.transcript.log().is_on_another_branch(item) => {
                ErrorCode::Conflict.because("That message is on another branch").hint("Move there to read it.")
            }
            _ => ErrorCode::NotFound.because("The conversation has no such item").hint("Read it again from its end."),
        })?;
        Ok(Snapshot {
            id: self.record.id.clone(),
            workspace: workspaces::id_of(&self.record.cwd),
            cwd: self.record.cwd.display().to_string(),
            seq: self.seq(),
            items,
            earlier,
            later,
            extension_ui: Box::new(self.extension_ui.clone()),
            status: self.published.clone(),
        })
    }

    fn notify(&mut self, level: Level, text: String) {
        self.send(Edit::Notify { level, text });
    }

    /// Runs `change` after a while, if the session is still open.
    fn later(&self, delay: Duration, change: impl FnOnce(&mut Session) + Send + 'static) {
        let me = self.me.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            me.upgrade().map(|session| Handle(session).update(change))
        });
    }

    fn publish_output(&mut self) {
        let updates = self.transcript.take_updates();
        let has_output = !updates.is_empty();
        for update in updates {
            match update {
                Update::Edit(edit) => self.send(edit),
                Update::Reset => self.feed.reset(),
                Update::Note(item, note) => self.unstored_notes.push_back((item, note)),
            }
        }
        while self
            .unstored_notes
            .pop_front_if(|(item, note)| self.record.add_note(&self.hub.store, item, note).is_ok())
            .is_some()
        {}
        if has_output {
            self.keep_output();
        }
    }

    fn publish(&mut self) {
        self.publish_output();
        self.keep_record();
        let status = self.status();
        if status == self.published {
            return;
        }
        self.time_status(&status);
        let old = std::mem::replace(&mut self.published, status.clone());
        if status.state != old.state {
            self.used = Instant::now();
        }
        if (status.state, &status.title, status.marks, status.deleted)
            != (old.state, &old.title, old.marks, old.deleted)
        {
            self.announce();
        }
        self.tell_of_change(&old);
        self.send(Edit::Status { status: status.into() });
    }

    /// Tells the clients that follow the hub rather than this session.
    fn announce(&self) {
        let written = self.record.file.metadata().and_then(|file| file.modified()).ok();
        let summary = SessionSummary {
            id: self.record.id.clone(),
            workspace: workspaces::id_of(&self.record.cwd),
            title: self.title(),
            cwd: self.record.cwd.display().to_string(),
            updated_at: written
                .filter(|_| !self.is_busy())
                .map_or_else(now, |time| self.transcript.log().updated_at(milliseconds(time))),
            state: self.published.state,
            forked: self.transcript.log().is_fork(),
            marks: self.record.marks,
            hit: None,
        };
        self.hub.index.touch(&self.record.file);
        self.hub.status.send_modify(|status| {
            status.revision += 1;
            status.sessions.retain(|session| session.id != summary.id);
            if !self.is_deleted() && (summary.state != State::Idle || self.transcript.log().has_messages()) {
                status.sessions.insert(0, summary);
            }
        });
    }
}
