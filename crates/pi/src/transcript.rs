//! The transcript that clients see: the stored items, and at their end those that Pi is still making.
//!
//! Events draw the newest items. Between turns these are compared with the file and corrected, so a settled
//! transcript is the stored one whatever the events said.

use crate::children;
use crate::event::{Delta, Step, Streamed};
use crate::folders;
use crate::json::{count, text};
use crate::log::Log;
use crate::message::{self, shorten};
use crate::outline::Role;
use crate::stored::{Note, Stored};
use piazza_protocol::{Changed, Context, Edit, Image, Item, ItemKind, ItemStatus, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::UNIX_EPOCH;

/// What the owner of a transcript has to pass on.
pub enum Update {
    Edit(Edit),
    /// Too much has changed for edits: clients need a snapshot.
    Reset,
    /// To be stored, and given back to `open`.
    Note(String, Note),
}

pub struct Transcript {
    pub(crate) stored: Stored,
    /// Entries before this place on the branch are final, and are read from the file when asked for.
    pub(crate) settled: usize,
    /// The last of them, by which a move to another branch is noticed.
    last_settled: Option<usize>,
    /// What clients have been shown after them.
    pub(crate) recent: Vec<Item>,
    /// How many prompts and answers have been announced. The file may be ahead of the events, or behind.
    users: usize,
    answers: usize,
    /// Between an answer's start and its last tool's result, when the file lacks what is shown.
    in_turn: bool,
    /// The ids of this turn's unfinished calls, with their items'.
    calls: Vec<(String, String)>,
    /// Likewise, with the finished ones.
    all_calls: Vec<(String, String)>,
    denied: Vec<String>,
    /// The user's commands that are not in the file yet, with their ranks.
    shells: Vec<(usize, Item)>,
    updates: Vec<Update>,
}

impl Transcript {
    pub fn open(mut log: Log, cwd: &Path, notes: Vec<(String, Note)>) -> Result<Self> {
        log.refresh().context(format_args!("Could not read {}", log.path.display()))?;
        let mut stored = Stored { log, cwd: cwd.into(), notes: HashMap::new() };
        notes.into_iter().for_each(|(id, note)| stored.notes.entry(id).or_default().push(note));
        let mut transcript = Self {
            users: stored.log.count(Role::User),
            answers: stored.log.count(Role::Assistant),
            stored,
            settled: 0,
            last_settled: None,
            recent: Vec::new(),
            in_turn: false,
            calls: Vec::new(),
            all_calls: Vec::new(),
            denied: Vec::new(),
            shells: Vec::new(),
            updates: Vec::new(),
        };
        transcript.redraw();
        Ok(transcript)
    }

    pub fn log(&self) -> &Log {
        &self.stored.log
    }

    /// All that the file has by now, which the events may lag behind.
    pub fn stored(&mut self) -> &Stored {
        self.refresh();
        &self.stored
    }

    /// Follows the file to a new name, or the session to a new folder.
    pub fn relocate(&mut self, file: &Path, cwd: &Path) {
        (self.stored.log.path, self.stored.cwd) = (file.into(), cwd.into());
    }

    /// How many prompts Pi has announced, and how many of them it has stored.
    pub fn prompts(&self) -> (usize, usize) {
        (self.users, self.log().count(Role::User))
    }

    /// An announced prompt is taken down again if Pi fails to store it.
    pub fn shows_prompt(&self, rank: usize) -> bool {
        let id = Role::User.name(rank).unwrap_or_default();
        rank < self.users && (self.log().index(&id).is_some() || self.recent.iter().any(|item| item.id == id))
    }

    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    /// Gives a session that has no file one for Pi to open.
    pub fn ensure_file(&self, id: &str) -> Result<()> {
        let file = &self.log().path;
        if file.exists() { Ok(()) } else { folders::write_header(file, id, &self.stored.cwd) }
    }

    /// Keeps `pi --continue` from preferring a session in which nothing has been said.
    pub fn hide_if_empty(&mut self) {
        if self.is_empty() {
            drop(File::options().append(true).open(&self.log().path).and_then(|file| file.set_modified(UNIX_EPOCH)));
        }
    }

    /// Pi itself leaves no file for a session in which nothing has been said. Only for files from `ensure_file`.
    pub fn remove_if_empty(&mut self) {
        if self.is_empty() {
            drop(fs::remove_file(&self.log().path));
            self.refresh();
        }
    }

    fn is_empty(&mut self) -> bool {
        self.refresh();
        !self.log().has_messages() && self.log().title().is_empty()
    }

    /// An item with nothing shortened, as far as Pi has stored it.
    pub fn item(&mut self, id: &str) -> Option<Item> {
        self.refresh();
        let shown = self.recent.iter().find(|item| item.id == id).cloned();
        match (self.stored.item(id), shown) {
            // The call is in the file before its result is.
            (Some(stored), Some(shown)) if stored.text.is_empty() => Some(Item { call: stored.call, ..shown }),
            (stored, shown) => stored.or(shown),
        }
    }

    pub fn image(&mut self, id: &str, index: usize) -> Option<Image> {
        self.refresh();
        self.stored.image(id, index)
    }

    /// Marks a call that the gate has refused.
    pub fn deny(&mut self, call: &str) {
        self.denied.push(call.into());
    }

    /// The item of one of the last answer's calls.
    pub fn item_of(&self, call: &str) -> Option<String> {
        self.all_calls.iter().find(|(id, _)| id == call).map(|(_, item)| item.clone())
    }

    pub fn note_changes(&mut self, id: String, changed: Changed) {
        self.note(id.clone(), Note::Changed(changed));
        match self.recent.iter().rfind(|item| item.id == id).cloned() {
            Some(shown) => self.put(self.stored.annotate(shown)),
            None => self
                .stored
                .item(&id)
                .into_iter()
                .for_each(|item| self.edit(Edit::Replace { item: shorten(item).into() })),
        }
    }

    pub fn start_shell(&mut self, command: &str, private: bool) {
        let rank = self.shells.last().map_or(self.log().count(Role::Shell), |(rank, _)| rank + 1);
        let item = message::running_shell(Role::Shell.name(rank).unwrap_or_default(), command, private);
        self.shells.push((rank, item.clone()));
        self.put(item);
    }

    pub fn apply(&mut self, Step(event): Step) {
        let message = &event["message"];
        match (text(&event["type"]), text(&message["role"])) {
            ("message_end", "user") => {
                self.sync();
                self.put(message::user(Role::User.name(self.users).unwrap_or_default(), message));
                self.users += 1;
            }
            ("message_start", "assistant") => {
                self.sync();
                self.in_turn = true;
                self.answers += 1;
            }
            ("message_update", _) if self.in_turn => {
                self.stream(&Streamed::deserialize(&event["assistantMessageEvent"]).unwrap_or_default());
            }
            ("message_end", "assistant") => self.end_answer(message),
            ("tool_execution_start" | "tool_execution_end", _) if event["parentToolCallId"].is_string() => {
                self.nested_call(&event)
            }
            ("tool_execution_update", _) => self.tool_output(&event, &event["partialResult"]),
            ("tool_execution_end", _) => self.tool_output(&event, &event["result"]),
            ("bash_execution_update", _) => self.change_shell(|item| item.text += text(&event["delta"])),
            ("response", _) if event["success"] == true => {
                self.change_shell(|item| message::end_shell(item, &event["data"]));
                self.sync();
            }
            ("response", _) => {
                self.shells.pop();
                self.sync();
            }
            ("turn_end" | "agent_settled", _) => {
                self.in_turn = false;
                self.sync();
            }
            ("message_end", "custom") | ("entry_appended" | "compaction_end" | "session_info_changed", _) => {
                self.sync()
            }
            _ => {}
        }
    }

    pub fn extend(&mut self, delta: &Delta) {
        if self.in_turn {
            self.stream(&delta.event);
        }
    }

    fn answer_name(&self) -> String {
        Role::Assistant.name(self.answers.saturating_sub(1)).unwrap_or_default()
    }

    fn stream(&mut self, event: &Streamed) {
        let id = format!("{}.{}", self.answer_name(), event.content_index);
        let shown = self.recent.iter_mut().rfind(|item| item.id == id);
        let delta = event.delta.as_str();
        let running = |kind| Item { status: Some(ItemStatus::Running), ..Item::new(&id, kind, delta) };
        let item = match (event.r#type.as_str(), shown) {
            ("text_delta" | "thinking_delta", Some(item)) => {
                item.text += delta;
                return self.edit(Edit::Append { id, text: delta.into() });
            }
            ("text_delta", None) => running(ItemKind::Assistant),
            ("thinking_delta", None) => running(ItemKind::Thinking),
            ("toolcall_start", _) => message::running_tool(id, &event.tool_name, None),
            _ => return,
        };
        // Some providers end their blocks only with the answer, so the start of one ends those before it.
        let is_prose = |it: &&Item| it.is_running() && matches!(it.kind, ItemKind::Assistant | ItemKind::Thinking);
        if let Some(ended) = self.recent.iter().find(is_prose).cloned() {
            self.put(Item { status: None, ..ended });
        }
        self.put(item);
    }

    fn end_answer(&mut self, message: &Value) {
        self.calls.clear();
        for (item, call) in message::assistant(&self.answer_name(), message, &self.stored.cwd) {
            self.calls.extend(call.map(|call| (call.into(), item.id.clone())));
            self.put(shorten(item));
        }
        self.all_calls = self.calls.clone();
    }

    fn tool_output(&mut self, event: &Value, result: &Value) {
        let Some(index) = self.calls.iter().position(|(call, _)| event["toolCallId"] == **call) else { return };
        let Some(mut item) = self.recent.iter().rfind(|item| item.id == self.calls[index].1).cloned() else { return };
        message::tool_output(&mut item, result);
        if event["type"] == "tool_execution_end" {
            message::end_tool(&mut item, event);
            let (call, id) = self.calls.remove(index);
            if self.denied.extract_if(.., |denied| *denied == call).count() > 0 {
                self.note(id, Note::Denied);
            } else if let Some(milliseconds) = event.get("durationMs") {
                self.note(id, Note::Took(count(milliseconds)));
            }
        }
        children::fill(&mut item, result, &self.stored.cwd);
        self.put(shorten(self.stored.annotate(item)));
    }

    fn nested_call(&mut self, event: &Value) {
        let nested = text(&event["toolCallId"]);
        let parent = self.calls.iter().find_map(|(call, id)| {
            let suffix = nested.strip_prefix(call.as_str()).filter(|suffix| suffix.starts_with('/'))?;
            Some((self.recent.iter().rfind(|item| item.id == *id)?.clone(), format!("{id}{suffix}")))
        });
        let Some((mut item, id)) = parent else { return };
        children::follow(&mut item, &id, event, &self.stored.cwd);
        if event["type"] == "tool_execution_end" && self.denied.extract_if(.., |it| *it == nested).count() > 0 {
            self.note(id, Note::Denied);
        }
        self.put(shorten(self.stored.annotate(item)));
    }

    fn change_shell(&mut self, change: impl FnOnce(&mut Item)) {
        let Some((_, item)) = self.shells.last_mut() else { return };
        change(item);
        *item = shorten(item.clone());
        let item = item.clone();
        self.put(item);
    }

    /// Takes in what others have written while no run was on. True if there was something.
    pub fn catch_up(&mut self) -> bool {
        let before = self.updates.len();
        self.refresh();
        (self.users, self.answers) = (self.log().count(Role::User), self.log().count(Role::Assistant));
        self.sync();
        self.updates.len() > before
    }

    /// What has been shown, and would be lost with Pi.
    pub fn unstored(&self) -> Vec<Item> {
        let is_lost = |item: &&Item| item.kind != ItemKind::User && self.log().index(&item.id).is_none();
        let has_content = |item: &&Item| !item.text.is_empty() || item.kind == ItemKind::Shell;
        self.recent.iter().filter(is_lost).filter(has_content).cloned().collect()
    }

    /// Keeps what a Pi that has ended showed but did not store, and says why it ended.
    pub fn interrupt(&mut self, mut lost: Vec<Item>, reason: &str) {
        self.refresh();
        lost.retain(|item| self.log().index(&item.id).is_none());
        let notice = [Item::new("", ItemKind::Notice, reason).named("interrupted")];
        let last = self.log().branch.iter().rev().map(|&index| &self.log().entries[index]);
        if let Some(entry) = last.filter_map(|entry| entry.role.name(entry.rank)).next() {
            for item in lost.into_iter().chain(notice) {
                let id = format!("{entry}+{}", self.stored.notes.get(&entry).map_or(0, Vec::len));
                let status =
                    if item.is_running() { item.call.as_ref().map(|_| ItemStatus::Failed) } else { item.status };
                self.note(entry.clone(), Note::After(Box::new(Item { id, status, ..item })));
            }
        }
        self.in_turn = false;
        self.shells.clear();
        self.catch_up();
    }

    fn note(&mut self, id: String, note: Note) {
        self.stored.notes.entry(id.clone()).or_default().push(note.clone());
        self.updates.push(Update::Note(id, note));
    }

    fn edit(&mut self, edit: Edit) {
        self.updates.push(Update::Edit(edit));
    }

    /// Shows an item in the fewest bytes.
    fn put(&mut self, item: Item) {
        let Some(shown) = self.recent.iter_mut().rfind(|shown| shown.id == item.id) else {
            self.recent.push(item.clone());
            return self.edit(Edit::Add { item: item.into() });
        };
        let old = std::mem::replace(shown, item.clone());
        match item.text.strip_prefix(&old.text).filter(|_| Item { text: item.text.clone(), ..old.clone() } == item) {
            Some("") => {}
            Some(more) => self.edit(Edit::Append { id: old.id, text: more.into() }),
            None => self.edit(Edit::Replace { item: item.into() }),
        }
    }

    fn refresh(&mut self) {
        let appended = self.stored.log.refresh().unwrap_or_else(|cause| {
            tracing::warn!("Could not read {}: {cause}", self.log().path.display());
            true
        });
        let last_settled = self.settled.checked_sub(1).and_then(|position| self.log().branch.get(position));
        if !appended || last_settled.copied() != self.last_settled {
            self.redraw();
            self.updates.push(Update::Reset);
        }
    }

    /// Makes what is shown agree with the file, as far as the events have come.
    fn sync(&mut self) {
        if self.in_turn {
            return;
        }
        self.refresh();
        let log = &self.stored.log;
        let unannounced = |&position: &usize| match log.at(position) {
            entry if entry.role == Role::User => entry.rank >= self.users,
            entry if entry.role == Role::Assistant => entry.rank >= self.answers,
            _ => false,
        };
        let end = (self.settled..log.branch.len()).find(unannounced).unwrap_or(log.branch.len());
        // A prompt is announced just before it is written; it should not flicker.
        let unwritten = |item: &&Item| item.kind == ItemKind::User && self.users > log.count(Role::User);
        let newest_prompt = self.recent.last().filter(unwritten).cloned();
        self.shells.retain(|(rank, _)| *rank >= log.count(Role::Shell));
        let stored = (self.settled..end).flat_map(|position| self.stored.items(position)).map(shorten);
        let items: Vec<_> = stored.chain(newest_prompt).chain(self.shells.iter().map(|it| it.1.clone())).collect();

        let kept = self.recent.iter().zip(&items).take_while(|(shown, item)| shown.id == item.id).count();
        let ids: Vec<_> = self.recent.drain(kept..).map(|item| item.id).collect();
        if !ids.is_empty() {
            self.edit(Edit::Remove { ids });
        }
        items.into_iter().for_each(|item| self.put(item));
        self.settle(end);
    }

    /// Leaves to the file all before `end` but the last entry with items, which may yet get results or notes.
    fn settle(&mut self, end: usize) {
        let log = &self.stored.log;
        self.settled = (0..end).rfind(|&position| log.at(position).role.is_named()).unwrap_or(0);
        self.last_settled = self.settled.checked_sub(1).map(|position| log.branch[position]);
        self.recent.retain(|item| log.position(&item.id).is_none_or(|position| position >= self.settled));
    }

    /// Forgets what was shown, and starts from the file.
    fn redraw(&mut self) {
        let end = self.log().branch.len();
        self.settle(end);
        self.recent = (self.settled..end).flat_map(|position| self.stored.items(position)).map(shorten).collect();
    }
}
