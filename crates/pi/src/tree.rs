//! A session file as a tree of messages.

use crate::json::text;
use crate::log::Log;
use crate::message;
use crate::outline::{Outline, Role};
use piazza_protocol::{Context, Error, ErrorCode, Image, ItemKind, Node, Result, Siblings, Tree};
use std::path::Path;

/// A place in the tree for the conversation to end at.
#[derive(Clone, Copy)]
pub enum Point<'a> {
    /// Just before a prompt.
    Before(&'a str),
    /// After an item's message, and the results of its calls.
    After(&'a str),
    /// The newest end of a branch below an item.
    Tip(&'a str),
}

/// A place in Pi's own terms.
pub struct Target {
    pub(crate) entry: String,
    pub(crate) is_before: bool,
}

struct Row {
    index: usize,
    depth: u32,
    starts: bool,
    ends: bool,
}

impl Log {
    fn known(&self, item: &str) -> Result<usize> {
        self.index(item).ok_or_else(|| ErrorCode::NotFound.because(format!("The session has no item {item:?}")))
    }

    pub fn is_on_another_branch(&self, item: &str) -> bool {
        self.index(item).is_some() && self.position(item).is_none()
    }

    fn id(&self, index: usize) -> String {
        self.entries[index].role.name(self.entries[index].rank).unwrap_or_default()
    }

    fn children(&self, above: Option<usize>) -> &[usize] {
        let only = above.map_or(&self.root, |above| &self.entries[above].below);
        self.forks.get(&above).map_or(only.as_slice(), Vec::as_slice)
    }

    pub(crate) fn siblings(&self, index: usize) -> Option<Siblings> {
        let all = self.forks.get(&self.entries[index].above)?;
        let at = all.binary_search(&index).ok()?;
        let id = |at: Option<usize>| Some(self.id(*all.get(at?)?));
        Some(Siblings {
            index: at as u32 + 1,
            count: all.len() as u32,
            previous: id(at.checked_sub(1)),
            next: id(Some(at + 1)),
        })
    }

    /// For each entry, the newest of it and its descendants.
    fn newest_below(&self) -> Vec<usize> {
        let mut newest: Vec<_> = (0..self.entries.len()).collect();
        for (index, entry) in self.entries.iter().enumerate().rev() {
            entry.parent.inspect(|&parent| newest[parent] = newest[parent].max(newest[index]));
        }
        newest
    }

    /// Without recursion, since a chain may be as long as the file.
    fn rows(&self) -> Vec<Row> {
        let newest = self.newest_below();
        let (mut rows, mut stack) = (Vec::<Row>::new(), Vec::new());
        let (mut above, mut depth) = (None, 0);
        loop {
            let children = self.children(above);
            let heir = children.iter().copied().max_by_key(|&child| newest[child]);
            let heir = heir.filter(|heir| depth > 0 || self.branch.binary_search(heir).is_ok());
            rows.last_mut().into_iter().for_each(|row| row.ends = heir.is_none());
            stack.extend(heir.map(|index| Row { index, depth, starts: false, ends: false }));
            let others = children.iter().rev().filter(|&&child| Some(child) != heir);
            stack.extend(others.map(|&index| Row { index, depth: depth + 1, starts: true, ends: false }));
            let Some(row) = stack.pop() else { return rows };
            (above, depth) = (Some(row.index), row.depth);
            rows.push(row);
        }
    }

    pub fn tree(&self, offset: Option<usize>, around: Option<&str>, limit: usize) -> Result<Tree> {
        let end = self.branch.last().and_then(|&last| self.named(last));
        let focus = around.map(|item| self.known(item)).transpose()?.or(end);
        let rows = self.rows();
        let focus = rows.iter().position(|row| Some(row.index) == focus).unwrap_or(0);
        let offset = offset.unwrap_or(focus.saturating_sub(limit / 2).min(rows.len().saturating_sub(limit)));
        let node = |&Row { index, depth, starts, ends }: &Row| {
            let (kind, text) = self.gist(index);
            let label = self.labels.get(&index).map(|&label| self.body(&self.entries[label]));
            let label = label.and_then(|it| it["label"].as_str().filter(|it| !it.is_empty()).map(String::from));
            Node { id: self.id(index), kind, text, label, depth, starts, ends }
        };
        let nodes = rows.iter().skip(offset).take(limit).map(node).collect();
        Ok(Tree { nodes, offset: offset as u32, total: rows.len() as u32, focus: focus as u32 })
    }

    fn gist(&self, index: usize) -> (ItemKind, String) {
        let (role, body) = (self.entries[index].role, self.body(&self.entries[index]));
        let (kind, words) = match role {
            Role::User => (ItemKind::User, crate::typed::words(&message::user(String::new(), &body).text).into()),
            Role::Custom => (ItemKind::Custom, message::user(String::new(), &body).text),
            Role::Shell => (ItemKind::Shell, text(&body["command"]).into()),
            Role::Compaction => (ItemKind::Compaction, text(&body["summary"]).into()),
            _ => {
                let items = message::assistant("", &body, Path::new(""));
                let first = |kind| items.iter().map(|(item, _)| item).find(|item| item.kind == kind);
                let kinds = [ItemKind::Assistant, ItemKind::Tool, ItemKind::Notice, ItemKind::Thinking];
                match kinds.into_iter().find_map(first) {
                    Some(item) if item.kind == ItemKind::Tool => (item.kind, item.heading()),
                    Some(item) => (ItemKind::Assistant, item.text.clone()),
                    None => (ItemKind::Assistant, String::new()),
                }
            }
        };
        (kind, message::start(&words))
    }

    /// The start of an item's message, on any branch.
    pub fn start_of(&self, item: &str) -> String {
        self.index(item).map(|index| self.gist(index).1).unwrap_or_default()
    }

    /// Whether an item is `first` or was written after it, on any branch.
    pub fn is_since(&self, item: &str, first: &str) -> bool {
        self.index(item).zip(self.index(first)).is_some_and(|(item, first)| item >= first)
    }

    /// The text and the images of a prompt, on any branch.
    pub fn prompt(&self, item: &str) -> Result<(String, Vec<Image>)> {
        let entry = Some(&self.entries[self.known(item)?]).filter(|entry| entry.role == Role::User);
        let body = self.body(entry.ok_or_else(|| ErrorCode::Invalid.because(format!("{item:?} is not a prompt")))?);
        Ok((message::user(String::new(), &body).text, message::images(&body["content"]).map(message::image).collect()))
    }

    /// The last entry of the conversation that ends at a point.
    pub(crate) fn leaf(&self, point: Point) -> Result<Option<usize>> {
        Ok(match point {
            Point::Before(item) => self.entries[self.known(item)?].parent,
            Point::Tip(item) => Some(self.newest_below()[self.known(item)?]),
            Point::After(item) => {
                let index = self.known(item)?;
                let is_result =
                    |at: &usize| (self.entries[*at].role, self.entries[*at].above) == (Role::Result, Some(index));
                Some((index..self.entries.len()).rfind(is_result).unwrap_or(index))
            }
        })
    }

    /// Old files have ids only once Pi has opened them.
    fn pis_id(&self, index: usize) -> Result<String> {
        let line = self.line(&self.entries[index]).context("Could not read the session")?;
        let id = Outline::parse(&line).and_then(|line| line.id.as_str().map(String::from));
        id.ok_or_else(|| damaged("That message has no id"))
    }

    /// Whether Pi could go to a point.
    pub fn check(&self, point: Point) -> Result<()> {
        self.require_links(self.leaf(point)?)
    }

    pub fn target(&self, point: Point) -> Result<Target> {
        match (point, self.leaf(point)?) {
            (Point::After(_) | Point::Tip(_), Some(leaf)) => Ok(Target { entry: self.pis_id(leaf)?, is_before: false }),
            (Point::Before(item) | Point::After(item) | Point::Tip(item), _) => self.itself(item),
        }
    }

    /// An item's own entry.
    pub fn itself(&self, item: &str) -> Result<Target> {
        Ok(Target { entry: self.pis_id(self.known(item)?)?, is_before: true })
    }

    /// Pi refuses a BOM, forgets all before a missing parent, and follows a cycle until its memory is full.
    pub fn require_fit_for_pi(&self) -> Result<()> {
        match self.damage.has_bom {
            true => Err(damaged("Pi cannot read a session file that has a byte order mark")),
            false => self.require_links(self.branch.last().copied()),
        }
    }

    fn require_links(&self, leaf: Option<usize>) -> Result<()> {
        match self.damage.adrift > 0 && self.ancestors(leaf).any(|at| self.entries[at].is_adrift) {
            true => Err(damaged("The links between this session's messages are damaged, and Pi cannot follow them")),
            false => Ok(()),
        }
    }

    /// What is wrong with the file, in sentences.
    pub fn damage(&self) -> Vec<String> {
        let torn = match self.damage.torn[..] {
            [] => None,
            [line] => Some(format!("Line {line} is damaged, and is left out.")),
            [first, ..] => {
                Some(format!("{} lines are damaged, from line {first} on, and are left out.", self.damage.torn.len()))
            }
        };
        let adrift = match self.damage.adrift {
            0 => None,
            1 => Some("One entry has a broken link to the one before it, and is shown in the file's order.".into()),
            many => Some(format!(
                "{many} entries have broken links to those before them, and are shown in the file's order."
            )),
        };
        let cut = self.damage.is_cut.then(|| "The last line is cut off, and is left out.".into());
        let bom = self.damage.has_bom.then(|| "The file has a byte order mark, which Pi does not accept.".into());
        [torn, cut, adrift, bom].into_iter().flatten().collect()
    }
}

fn damaged(problem: &str) -> Error {
    ErrorCode::Setup.because(problem).hint("Clone the session, which makes a repaired copy, and go on in that.")
}
