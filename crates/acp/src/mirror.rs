//! A session that the editor has open, and what the editor has been told of it.

use crate::prompt::COMMANDS;
use crate::{Editor, acp, choices, tools};
use acp::SessionUpdate as Update;
use piazza_client::Client;
use piazza_protocol::*;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

/// Both ends of one session.
pub struct Link {
    pub hub: Client,
    pub editor: Editor,
    pub capabilities: acp::ClientCapabilities,
    pub session: String,
    pub cwd: String,
}

impl Link {
    pub fn send(&self, update: Update) {
        drop(self.editor.send_notification(acp::SessionNotification::new(self.session.clone(), update)));
    }

    /// Something that is no part of the conversation.
    pub fn say(&self, level: Level, text: &str) {
        let severity = match level {
            Level::Info => acp::NoticeSeverity::Info,
            Level::Warning => acp::NoticeSeverity::Warning,
            Level::Error => acp::NoticeSeverity::Error,
        };
        self.send(match self.capabilities.session.as_ref().and_then(|it| it.notices.as_ref()) {
            Some(_) => Update::Notice(acp::Notice::new(severity, text)),
            None => Update::AgentMessageChunk(acp::ContentChunk::new(format!("\n\n{text}\n\n").into())),
        });
    }

    fn subscribe(&self, after: Option<u64>) {
        drop(self.hub.call::<method::session_subscribe>(Subscribe { session: self.session.clone(), after }));
    }
}

/// The editor's prompt, while it waits for its reply.
pub struct Turn {
    /// How many messages of others come before it. The editor shows its own, and must not be sent it.
    pub ahead: Option<usize>,
    pub is_stopped: bool,
}

/// What the editor has of an item.
struct Told {
    message: String,
    bytes: usize,
}

pub struct Mirror {
    pub link: Arc<Link>,
    pub snapshot: Snapshot,
    pub turn: Option<Turn>,
    /// How many cancels the editor has sent, and how many of their stops the snapshot does not yet show as over.
    pub cancels: usize,
    pub stops: usize,
    pub changes: watch::Sender<()>,
    options: Option<Options>,
    warnings: Vec<String>,
    told: HashMap<String, Told>,
    /// The messages that the hub last took back. The editor still shows them.
    removed: Vec<(Item, Told)>,
    removals: usize,
    /// Dropping one withdraws it from the editor.
    questions: HashMap<String, AbortOnDropHandle<()>>,
}

impl Mirror {
    pub fn new(link: Link, snapshot: Snapshot, options: Option<Options>, warnings: Vec<String>) -> Self {
        let (link, changes) = (Arc::new(link), watch::Sender::default());
        let (turn, cancels, stops, told, removed, removals, questions) = Default::default();
        let mut mirror = Self {
            link,
            snapshot,
            turn,
            cancels,
            stops,
            changes,
            options,
            warnings,
            told,
            removed,
            removals,
            questions,
        };
        (0..mirror.snapshot.items.len()).for_each(|index| mirror.tell(index));
        mirror
    }

    pub fn choices(&self) -> Vec<acp::SessionConfigOption> {
        choices::options(&self.snapshot.status, self.options.as_ref().map_or(&[], |it| &it.models))
    }

    pub fn end_turn(&mut self) -> Option<Turn> {
        self.changes.send_replace(());
        self.turn.take()
    }

    pub fn start(&mut self) {
        let pis = self.options.iter().flat_map(|it| &it.commands).map(|it| (&*it.name, &*it.description));
        // An editor may send a command without an input as soon as it is picked.
        let input =
            || acp::AvailableCommandInput::Unstructured(acp::UnstructuredCommandInput::new("arguments, if any"));
        let describe = |(name, text)| acp::AvailableCommand::new(name, text).input((name != "retry").then(input));
        let commands = COMMANDS.into_iter().chain(pis).map(describe);
        self.link.send(Update::AvailableCommandsUpdate(acp::AvailableCommandsUpdate::new(commands.collect())));
        self.warnings.drain(..).for_each(|warning| self.link.say(Level::Warning, &warning));
        self.tell_status(&Status { title: String::new(), usage: Usage::default(), ..self.snapshot.status.clone() });
        self.link.subscribe(Some(self.snapshot.seq));
    }

    pub fn patch(&mut self, patch: Patch) {
        let (mut touched, mut before) = (None, None);
        match &patch.edit {
            Edit::Add { item } | Edit::Replace { item } => touched = Some(item.id.clone()),
            Edit::Append { id, .. } => touched = Some(id.clone()),
            Edit::Remove { ids } => self.forget(ids),
            Edit::Status { .. } => before = Some(self.snapshot.status.clone()),
            Edit::Notify { level, text } => self.link.say(*level, text),
            Edit::ExtensionUi { .. } => {}
        }
        if !self.snapshot.apply(patch) {
            return self.link.subscribe(None);
        }
        if let Some(index) = touched.and_then(|id| self.snapshot.items.iter().rposition(|item| item.id == id)) {
            self.tell(index);
            tools::complete(&self.link, &self.snapshot.items[index]);
        }
        before.inspect(|before| self.tell_status(before));
        self.changes.send_replace(());
    }

    pub fn replace(&mut self, snapshot: Snapshot) {
        let before = std::mem::replace(&mut self.snapshot, snapshot);
        if is_rewound(&before.items, &self.snapshot) {
            // The protocol cannot take a message back.
            self.link.say(Level::Info, "The conversation was rewound. Load the session again to see it as it is now.");
        }
        (0..self.snapshot.items.len()).for_each(|index| self.tell(index));
        self.tell_status(&before.status);
        self.changes.send_replace(());
    }

    /// The hub corrects its newest items by removing them. They come back under the same id or, if Pi did not live to
    /// store them, under another, and then the next answer has their ids.
    fn forget(&mut self, ids: &[String]) {
        (self.removed, self.removals) = (Vec::new(), self.removals + 1);
        for item in self.snapshot.items.iter().filter(|item| ids.contains(&item.id)) {
            match item.kind {
                ItemKind::Tool if item.is_running() => {
                    self.told.remove(&item.id);
                    let failed = acp::ToolCallUpdateFields::new().status(acp::ToolCallStatus::Failed);
                    self.link.send(Update::ToolCallUpdate(acp::ToolCallUpdate::new(item.id.clone(), failed)));
                }
                ItemKind::Tool | ItemKind::Shell | ItemKind::Compaction => {}
                _ => self.removed.extend(self.told.remove(&item.id).map(|told| (item.clone(), told))),
            }
        }
    }

    fn tell(&mut self, index: usize) {
        let item = &self.snapshot.items[index];
        let is_back = |(old, _): &(Item, Told)| {
            old.kind == item.kind && (old.text == item.text || old.id == item.id && item.text.starts_with(&old.text))
        };
        let back = || self.removed.iter().position(is_back).map(|at| self.removed.remove(at).1);
        let earlier = self.told.remove(&item.id).or_else(back);
        let known = earlier.as_ref().map(|it| it.bytes);
        let message = earlier.map_or_else(|| format!("{}/{}", item.id, self.removals), |it| it.message);
        let id = acp::MessageId::new(&*message);
        self.told.insert(item.id.clone(), Told { message, bytes: known.unwrap_or(0).max(item.text.len()) });
        let wrap = match item.kind {
            ItemKind::Tool | ItemKind::Shell | ItemKind::Compaction => {
                let call = tools::describe(item, &self.link.cwd);
                let update = if known.is_some() { Update::ToolCallUpdate(call.into()) } else { Update::ToolCall(call) };
                return self.link.send(update);
            }
            // The reply to its prompt tells the editor how its own turn has ended.
            ItemKind::Notice if self.turn.is_some() => return,
            ItemKind::User => {
                if let Some(turn) = self.turn.as_mut().filter(|_| known.is_none())
                    && let Some(ahead) = turn.ahead
                {
                    turn.ahead = ahead.checked_sub(1);
                    if ahead == 0 {
                        return;
                    }
                }
                Update::UserMessageChunk
            }
            ItemKind::Thinking => Update::AgentThoughtChunk,
            ItemKind::Assistant | ItemKind::Custom | ItemKind::Notice => Update::AgentMessageChunk,
        };
        if let Some(text) = item.text.get(known.unwrap_or(0)..).filter(|text| !text.is_empty()) {
            // Not every editor parts messages by their ids.
            let text = if item.kind == ItemKind::Notice { format!("\n\n{text}\n\n") } else { text.into() };
            self.link.send(wrap(acp::ContentChunk::new(text.into()).message_id(id)));
        }
    }

    fn tell_status(&mut self, before: &Status) {
        let (link, now) = (&self.link, &self.snapshot.status);
        if now.title != before.title {
            link.send(Update::SessionInfoUpdate(acp::SessionInfoUpdate::new().title(now.title.clone())));
        }
        if now.safety.preset != before.safety.preset {
            link.send(Update::CurrentModeUpdate(acp::CurrentModeUpdate::new(choices::mode_of(now.safety.preset))));
        }
        if (now.safety.preset, &now.model, &now.thinking) != (before.safety.preset, &before.model, &before.thinking) {
            link.send(Update::ConfigOptionUpdate(acp::ConfigOptionUpdate::new(self.choices())));
        }
        if let Some(size) = now.context_window.filter(|_| now.usage != before.usage) {
            let usage = acp::UsageUpdate::new(now.usage.context, size).cost(acp::Cost::new(now.usage.cost, "USD"));
            link.send(Update::UsageUpdate(usage));
        }
        if let Some(turn) = &mut self.turn {
            // The editor's own stop may be that of the turn before.
            turn.is_stopped |= self.stops == 0 && now.activity == Some(Activity::Stopping);
            if let Some(
                Activity::Retrying { attempt, max_attempts, error, .. }
                | Activity::Recovering { attempt, max_attempts, error, .. },
            ) = now.activity.as_ref().filter(|_| now.activity != before.activity)
            {
                link.say(Level::Warning, &format!("Trying again, {attempt} of {max_attempts}: {error}"));
            }
        }
        let mut asked = std::mem::take(&mut self.questions);
        for approval in &now.approvals {
            let ask = || link.clone().ask_approval(approval);
            let key = format!("{} {:?}", approval.id, approval.item);
            self.questions.insert(key.clone(), asked.remove(&key).unwrap_or_else(ask));
        }
        for dialog in &now.dialogs {
            let ask = || link.clone().ask_dialog(dialog.clone());
            self.questions.insert(dialog.id.clone(), asked.remove(&dialog.id).unwrap_or_else(ask));
        }
    }
}

/// Whether the last prompt has left the conversation. It may also be above the page, in a long run.
fn is_rewound(before: &[Item], now: &Snapshot) -> bool {
    let is_prompt = |item: &&Item| item.kind == ItemKind::User;
    let is_gone = |prompt: &Item| now.items.iter().all(|item| item.id != prompt.id);
    let goes_on = before.last().is_some_and(|last| !is_gone(last));
    !goes_on && before.iter().rfind(is_prompt).is_some_and(is_gone)
}
