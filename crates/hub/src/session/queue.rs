//! The durable queue. A message is stored before it is acknowledged, stays editable until Pi can take it,
//! and leaves only when Pi has stored it or an extension has handled it.

use super::Session;
use super::recovery::Recovery;
use crate::now;
use crate::store::{Json, Store};
use piazza_pi::{Disposition, Pi, Ticket};
use piazza_protocol::{Attachment, ErrorCode, Mode, Queued, Result, Stopped};
use serde::{Deserialize, Serialize};

/// They are all in memory at once, and then one line of the session's file.
const MAX_IMAGE_BYTES: u64 = 64 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    mode: Mode,
    attachments: Vec<Attachment>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    /// Pi has not answered yet. If it takes the message, so many prompts come before it in the file.
    Sent(usize),
    /// Likewise. Templates change a message's text, so its place is all that it can be known by.
    Taken(usize),
}

pub struct Entry {
    id: Ticket,
    pub message: Message,
    stage: Stage,
}

pub fn load(store: &Store, session: &str) -> Result<Vec<Entry>> {
    let sql = "SELECT id, message, rank FROM queue WHERE session = ? ORDER BY id";
    let stage = |rank: Option<u32>| rank.map_or(Stage::Waiting, |rank| Stage::Taken(rank as usize));
    let rows = store.query(sql, [session])?.into_iter();
    Ok(rows.map(|(id, Json(message), rank)| Entry { id, message, stage: stage(rank) }).collect())
}

fn check(message: &Message) -> Result<()> {
    if message.attachments.iter().filter(|it| it.image).map(|it| it.size).sum::<u64>() > MAX_IMAGE_BYTES {
        let error = ErrorCode::TooLarge.because(format!("The images are larger than {} MB", MAX_IMAGE_BYTES >> 20));
        return Err(error.hint("Send them in several messages."));
    }
    let is_empty = message.text.trim().is_empty() && message.attachments.is_empty();
    if is_empty { Err(ErrorCode::Invalid.because("The message is empty")) } else { Ok(()) }
}

impl Session {
    pub fn enqueue(
        &mut self,
        text: String,
        mode: Mode,
        attachments: Vec<Attachment>,
        key: Option<String>,
    ) -> Result<()> {
        let message = Message { text: self.hub.masks().text(&text), mode, attachments };
        check(&message)?;
        self.require_present()?;
        // The queue's rows need it, and a store that was restored may lack it.
        self.record.save(&self.hub.store)?;
        let session = &self.record.id;
        let id = self.hub.store.transaction(|db| {
            let remember = "INSERT OR IGNORE INTO prompt_keys (session, key) VALUES (?, ?)";
            if key.is_some() && db.execute(remember, (session, &key))? == 0 {
                return Ok(None);
            }
            let add =
                "INSERT INTO queue (id, session, message) SELECT max(?, coalesce(max(id), 0) + 1), ?, ? FROM queue";
            db.execute(add, (now() as i64 * 1000, session, Json(&message)))?;
            Ok(Some(db.last_insert_rowid()))
        })?;
        if let Some(id) = id {
            self.queue.push(Entry { id, message, stage: Stage::Waiting });
            self.problem = None;
        }
        Ok(())
    }

    /// For a store that knows less than the open session: it was full, or has been restored from a backup.
    pub fn save_again(&mut self) {
        let (store, session) = (&self.hub.store, &self.record.id);
        let saved = self.record.save(store).and_then(|()| {
            store.transaction(|db| {
                db.execute("DELETE FROM queue WHERE session = ?", [session])?;
                self.queue.iter().try_for_each(|Entry { id, message, stage }| {
                    let rank =
                        if let Stage::Sent(rank) | Stage::Taken(rank) = stage { Some(*rank as i64) } else { None };
                    db.execute("INSERT INTO queue VALUES (?, ?, ?, ?)", (id, session, Json(message), rank)).map(drop)
                })
            })
        });
        self.is_unsaved &= saved.is_err();
        self.or_save_later(saved);
    }

    pub fn enqueue_for_script(&mut self, text: String) -> Result<()> {
        self.enqueue(text, Mode::Steer, Vec::new(), None)?;
        self.unattended.iter_mut().for_each(|terms| terms.prompt = self.queue.last().map(|entry| entry.id));
        Ok(())
    }

    /// A script that has left does not want its prompt run.
    pub(super) fn drop_scripts_prompt(&mut self) {
        let prompt = self.unattended.as_ref().and_then(|terms| terms.prompt);
        self.take(|entry| Some(entry.id) == prompt && entry.stage == Stage::Waiting);
    }

    /// The message that starts the next run.
    pub(super) fn next_prompt(&self) -> Option<usize> {
        let may_start = |entry: &Entry| self.unattended.as_ref().is_none_or(|terms| terms.prompt == Some(entry.id));
        self.queue.iter().position(may_start).filter(|_| self.problem.is_none())
    }

    fn waiting(&self, id: &str) -> Result<usize> {
        let index = self.queue.iter().position(|it| it.id.to_string() == id && it.stage == Stage::Waiting);
        index.ok_or_else(|| ErrorCode::Conflict.because("That message has been sent or removed already"))
    }

    pub fn edit_queued(&mut self, id: &str, text: Option<String>, mode: Option<Mode>) -> Result<()> {
        let index = self.waiting(id)?;
        let entry = &mut self.queue[index];
        let old = entry.message.clone();
        let message =
            Message { text: self.hub.masks().text(&text.unwrap_or(old.text)), mode: mode.unwrap_or(old.mode), ..old };
        check(&message)?;
        self.hub.store.execute("UPDATE queue SET message = ? WHERE id = ?", (Json(&message), entry.id))?;
        entry.message = message;
        Ok(())
    }

    pub fn remove_queued(&mut self, id: &str) -> Result<()> {
        let id = self.queue[self.waiting(id)?].id;
        self.take(|entry| entry.id == id);
        Ok(())
    }

    fn take(&mut self, wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let taken: Vec<_> = self.queue.extract_if(.., |entry| wanted(entry)).collect();
        for entry in &taken {
            self.or_save_later(self.hub.store.execute("DELETE FROM queue WHERE id = ?", [entry.id]));
        }
        taken
    }

    /// Empties the queue for the user. Pi has none of it by now.
    pub(super) fn return_queue(&mut self) -> Stopped {
        let messages = self.take(|_| true).into_iter().map(|entry| (entry.message.text, entry.message.attachments));
        let (returned, attachments): (_, Vec<_>) = messages.unzip();
        Stopped { returned, attachments: attachments.concat() }
    }

    pub(super) fn visible_queue(&self) -> Vec<Queued> {
        let next =
            self.next_prompt().filter(|_| !self.pi_is_working() && !self.is_yielding && self.recovery.due.is_none());
        let queued = |(index, entry): (usize, &Entry)| {
            let Message { text, mode, attachments } = entry.message.clone();
            let sending = entry.stage != Stage::Waiting || Some(index) == next;
            Queued { id: entry.id.to_string(), text, mode, attachments, sending }
        };
        let unshown = self
            .queue
            .iter()
            .filter(|entry| !matches!(entry.stage, Stage::Taken(rank) if self.transcript.shows_prompt(rank)));
        unshown.enumerate().map(queued).collect()
    }

    pub(super) fn has_prompts_out(&self) -> bool {
        self.queue.iter().any(|entry| entry.stage != Stage::Waiting)
    }

    /// Whether all that Pi has is a prompt that it has not answered, and that does nothing until it has.
    pub(super) fn has_only_unheard_prompt(&self) -> bool {
        let is_unheard =
            |entry: &Entry| matches!(entry.stage, Stage::Sent(_)) && !self.is_extension_command(&entry.message.text);
        !self.work.run && !self.work.shell && self.queue.iter().any(is_unheard)
    }

    /// Starts whatever has become possible.
    pub(super) fn advance(&mut self) {
        self.forget_stored_prompts();
        self.settle_round();
        let would_start = !self.pi_is_working() && (self.next_prompt().is_some() || self.recovery.due.is_some());
        if would_start && let Err(error) = self.require_folder().and_then(|()| self.require_budget()) {
            self.problem = Some(error);
        }
        if self.problem.is_some() || self.work.stopping {
            self.recovery = Recovery::default();
        }
        let is_paused = self.problem.is_some() || self.work.stopping || self.hub.closing.is_cancelled();
        self.is_yielding = !is_paused && would_start && self.runs_elsewhere();
        let may_go = !is_paused && !self.is_yielding && !self.work.moving && !self.is_setting_up;
        if may_go {
            self.resume();
        }
        let has_work = self.recovery.due.is_none() && (self.work.run || self.next_prompt().is_some());
        if may_go && has_work && self.queue.iter().any(|entry| entry.stage == Stage::Waiting) {
            self.wake();
            if let Some(pi) = self.ready_pi() {
                self.feed_pi(&pi);
            }
        }
        if self.work.steering.is_none()
            && let Some(turn) = self.work.turn.take()
        {
            turn.go_on();
        }
    }

    fn feed_pi(&mut self, pi: &Pi) {
        let next = |session: &Self, wanted: &dyn Fn(&Message) -> bool| {
            let since = session.unattended.as_ref().and_then(|terms| terms.prompt);
            session.queue.iter().position(|it| it.stage == Stage::Waiting && Some(it.id) > since && wanted(&it.message))
        };
        if !self.work.run && !self.work.compaction && !self.work.checking && !self.has_prompts_out() {
            self.next_prompt().map(|index| self.hand_over(pi, index));
        } else if let Some(index) = next(self, &|it| it.mode == Mode::Steer && self.is_extension_command(&it.text)) {
            // As in Pi's terminal, these do not wait for the run.
            self.hand_over(pi, index);
        } else if self.work.turn.is_some()
            && self.work.steering.is_none()
            && (self.work.steers_all || !self.queue.iter().any(|entry| matches!(entry.stage, Stage::Taken(_))))
            && let Some(index) = next(self, &|it| it.mode == Mode::Steer)
        {
            self.work.steering = self.hand_over(pi, index);
        }
    }

    /// How many prompts come before the next one that Pi takes.
    fn next_rank(&self) -> usize {
        let after = |entry: &Entry| if let Stage::Taken(rank) = entry.stage { Some(rank + 1) } else { None };
        self.queue.iter().filter_map(after).fold(self.transcript.prompts().0, usize::max)
    }

    fn hand_over(&mut self, pi: &Pi, index: usize) -> Option<Ticket> {
        let rank = self.next_rank();
        let entry = &mut self.queue[index];
        let mark = || self.hub.store.execute("UPDATE queue SET rank = ? WHERE id = ?", (rank as i64, entry.id));
        let message = self.hub.attachments.message(&entry.message.text, &entry.message.attachments);
        let message = message.and_then(|message| mark().map(|_| message));
        pi.prompt(entry.id, message.map_err(|error| self.problem = Some(error)).ok()?);
        entry.stage = Stage::Sent(rank);
        Some(entry.id)
    }

    pub(super) fn on_prompted(&mut self, ticket: Ticket, outcome: Result<Disposition, String>) {
        self.work.steering.take_if(|steering| *steering == ticket);
        let Some(index) = self.queue.iter().position(|entry| entry.id == ticket) else { return };
        match outcome {
            Ok(Disposition::Handled) => {
                self.take(|entry| entry.id == ticket);
                self.check_on_pi();
            }
            Ok(_) => {
                self.queue[index].stage = Stage::Taken(self.next_rank());
                self.work.run = true;
            }
            Err(refusal) => {
                self.put_back(index);
                let hint = "Enter /login in Piazza, or set a key such as ANTHROPIC_API_KEY. Then retry.";
                self.problem = Some(match self.model {
                    None => ErrorCode::Setup.because("No model provider is set up").hint(hint),
                    Some(_) => ErrorCode::Setup.because(refusal),
                });
            }
        }
    }

    fn forget_stored_prompts(&mut self) {
        let (_, stored) = self.transcript.prompts();
        self.take(|entry| matches!(entry.stage, Stage::Taken(rank) if rank < stored));
    }

    fn put_back(&mut self, index: usize) {
        self.queue[index].stage = Stage::Waiting;
        self.or_save_later(self.hub.store.execute("UPDATE queue SET rank = NULL WHERE id = ?", [self.queue[index].id]));
    }

    /// At the end of a run: queues again what Pi took but did not use. True if there was any.
    pub(super) fn take_back_unused(&mut self) -> bool {
        self.forget_stored_prompts();
        let unused: Vec<_> =
            (0..self.queue.len()).filter(|&at| matches!(self.queue[at].stage, Stage::Taken(_))).collect();
        unused.iter().for_each(|&index| self.put_back(index));
        !unused.is_empty()
    }

    /// When Pi is gone: the file alone says which messages it got.
    pub(super) fn take_back_prompts(&mut self) {
        for entry in &mut self.queue {
            if let Stage::Sent(rank) = entry.stage {
                entry.stage = Stage::Taken(rank);
            }
        }
        self.take_back_unused();
    }
}
