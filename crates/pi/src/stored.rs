//! A session's items as they are stored: Pi's file, with Piazza's notes on it.

use crate::json::{list, text};
use crate::log::Log;
use crate::outline::Role;
use crate::{children, message};
use piazza_protocol::{Changed, Image, Item, ItemStatus};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;

/// What Piazza knows and Pi's file does not. Each is kept under the id of an item or the name of an entry.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Note {
    Denied,
    /// The milliseconds that a tool ran.
    Took(u64),
    /// An item that follows the entry's own, such as text that Pi did not live to store.
    After(Box<Item>),
    Changed(Changed),
}

/// A clone can be read at length without holding up the session.
#[derive(Clone)]
pub struct Stored {
    pub log: Log,
    pub(crate) cwd: PathBuf,
    pub(crate) notes: HashMap<String, Vec<Note>>,
}

impl Stored {
    /// The whole items of the active branch, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Item> {
        (0..self.log.branch.len()).flat_map(|position| self.items(position))
    }

    /// The whole items of the entry at a place on the branch.
    pub(crate) fn items(&self, position: usize) -> Vec<Item> {
        let entry = self.log.at(position);
        let Some(name) = entry.role.name(entry.rank) else { return Vec::new() };
        let after = self.after(&name);
        let body = self.log.body(entry);
        let mut items = match entry.role {
            Role::User => vec![message::user(name, &body)],
            Role::Assistant => self.answer(position, &name, &body),
            Role::Custom => vec![message::custom(name, &body)],
            Role::Shell => {
                let mut item = message::running_shell(name, text(&body["command"]), body["excludeFromContext"] == true);
                message::end_shell(&mut item, &body);
                vec![item]
            }
            _ => vec![message::compaction(name, &body)],
        };
        items.first_mut().into_iter().for_each(|first| first.siblings = self.log.siblings(self.log.branch[position]));
        items.extend(after);
        items
    }

    fn after(&self, entry: &str) -> Vec<Item> {
        let item = |note: &Note| if let Note::After(item) = note { Some((**item).clone()) } else { None };
        self.notes.get(entry).into_iter().flatten().filter_map(item).collect()
    }

    fn answer(&self, position: usize, name: &str, body: &Value) -> Vec<Item> {
        let mut results = self.results(position);
        let complete = |(mut item, call): (Item, Option<&str>)| {
            let Some(call) = call else { return item };
            item.status = Some(ItemStatus::Failed);
            // Pi runs no call of an answer that has broken off.
            item.unrun = matches!(text(&body["stopReason"]), "aborted" | "error").then_some(true);
            if let Some(index) = results.iter().position(|result| result["toolCallId"] == call) {
                let result = results.remove(index);
                message::tool_output(&mut item, &result);
                message::end_tool(&mut item, &result);
                children::fill(&mut item, &result, &self.cwd);
            }
            self.annotate(item)
        };
        message::assistant(name, body, &self.cwd).into_iter().map(complete).collect()
    }

    pub(crate) fn annotate(&self, mut item: Item) -> Item {
        for note in self.notes.get(&item.id).into_iter().flatten() {
            match note {
                Note::Denied => (item.status, item.unrun) = (Some(ItemStatus::Denied), None),
                Note::Took(milliseconds) => item.duration_ms = Some(*milliseconds),
                Note::Changed(changed) => item.changed = Some(changed.clone()),
                Note::After(_) => {}
            }
        }
        item.children = item.children.map(|all| all.into_iter().map(|child| self.annotate(child)).collect());
        item
    }

    /// The results between an answer and the next one.
    fn results(&self, position: usize) -> Vec<Value> {
        let later = (position + 1..self.log.branch.len()).map(|at| self.log.at(at));
        let turn = later.take_while(|entry| entry.role != Role::Assistant);
        turn.filter(|entry| entry.role == Role::Result).map(|entry| self.log.body(entry)).collect()
    }

    pub(crate) fn item(&self, id: &str) -> Option<Item> {
        self.items(self.log.position(id)?).into_iter().find(|item| item.id == id)
    }

    pub fn image(&self, id: &str, index: usize) -> Option<Image> {
        let mut body = self.log.body(&self.log.entries[self.log.index(id)?]);
        if let Some((_, block)) = id.split_once('.') {
            let call = list(&body["content"]).get(block.parse::<usize>().ok()?)?;
            body =
                self.results(self.log.position(id)?).into_iter().find(|result| result["toolCallId"] == call["id"])?;
        }
        message::images(&body["content"]).nth(index).map(message::image)
    }
}
