//! An index of one session file: where each entry is, and which make up the active branch.
//!
//! Entries are named by role and rank, so `a17` is the file's 18th answer. Unlike Pi's own ids, such a name
//! is known while the answer still streams, and survives Pi's rewrite of an old file.

use crate::json::{self, text};
use crate::message;
use crate::news::{self, Meter, News};
use crate::outline::{NAMED, Outline, Role};
use piazza_protocol::{ModelRef, Usage};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A longer line counts as damaged.
const MAX_LINE: usize = 128 << 20;

/// Returns the line's length. Of one that is too long, only the end is kept.
fn next_line(file: &mut BufReader<File>, line: &mut Vec<u8>) -> io::Result<usize> {
    let (mut length, mut step) = (0, MAX_LINE);
    loop {
        let read = file.by_ref().take(step as u64).read_until(b'\n', line)?;
        length += read;
        if read < step || line.ends_with(b"\n") {
            return Ok(length);
        }
        *line = line[line.len() - 64..].to_vec();
        step = 1 << 20;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub role: Role,
    pub rank: usize,
    offset: u64,
    length: usize,
    pub parent: Option<usize>,
    /// The nearest ancestor that has a name.
    pub above: Option<usize>,
    /// The first entry with a name that has this one above it.
    pub below: Option<usize>,
    /// Its parent is missing or comes after it, or its id is not its alone. Pi loses its way here.
    pub is_adrift: bool,
    /// The context's size after an answer; 0 if it failed.
    context: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Damage {
    pub has_bom: bool,
    /// The numbers of the lines that are no entries.
    pub torn: Vec<u64>,
    /// The last line has no end, so far.
    pub is_cut: bool,
    pub adrift: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Log {
    #[serde(skip)]
    pub path: PathBuf,
    pub(crate) entries: Vec<Entry>,
    /// Indexes of `entries`, from the root to the newest. Parents come first in a file, so it is sorted.
    pub(crate) branch: Vec<usize>,
    /// The first entry with a name and nothing above it.
    pub(crate) root: Option<usize>,
    /// What is right below an entry, oldest first, where that is more than one.
    pub(crate) forks: HashMap<Option<usize>, Vec<usize>>,
    /// The newest label entry for each entry with a name.
    pub(crate) labels: HashMap<usize, usize>,
    pub(crate) damage: Damage,
    /// The sums over all entries.
    spent: Usage,
    meter: Meter,
    name: Option<String>,
    opening: String,
    /// The time of the last message.
    spoken_at: Option<u64>,
    by_rank: [Vec<usize>; NAMED.len()],
    by_id: HashMap<String, usize>,
    /// How far the file has been read, and the bytes just before that, which show a rewrite.
    end: u64,
    ending: Vec<u8>,
    lines: u64,
}

/// How far a file is to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Far enough to list it.
    FirstPrompt,
    End,
}

impl Log {
    /// Reads nothing. `saved` is what `save` returned for this file, if anything.
    pub fn new(path: &Path, saved: &[u8]) -> Self {
        Self { path: path.into(), ..postcard::from_bytes(saved).unwrap_or_default() }
    }

    pub fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// Reads what has been appended. A file that is not there reads as empty.
    pub fn read(&mut self, reach: Reach) -> io::Result<News> {
        let mut news = News::default();
        news.is_fresh = !self.read_on(reach, Some(&mut news))?;
        Ok(news)
    }

    /// Returns false if the file was rewritten, and so was read anew.
    pub(crate) fn refresh(&mut self) -> io::Result<bool> {
        self.read_on(Reach::End, None)
    }

    fn read_on(&mut self, reach: Reach, mut news: Option<&mut News>) -> io::Result<bool> {
        let mut file = match File::open(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(std::mem::replace(self, Self::new(&self.path, &[])).end == 0);
            }
            file => BufReader::with_capacity(if reach == Reach::End { 64 << 10 } else { 4 << 10 }, file?),
        };
        file.seek(SeekFrom::Start(self.end - self.ending.len() as u64))?;
        if !file.fill_buf()?.starts_with(&self.ending) {
            *self = Self::new(&self.path, &[]);
            return self.read_on(reach, news).map(|_| false);
        }
        file.consume(self.ending.len());
        self.damage.is_cut = false;
        let mut line = Vec::new();
        while reach == Reach::End || self.count(Role::User) == 0 {
            let length = next_line(&mut file, &mut line)?;
            if length == 0 {
                break;
            }
            let (repaired, is_whole) = (json::repair(&line), line.ends_with(b"\n"));
            self.damage.has_bom |= repaired.starts_with('\u{feff}');
            match Outline::parse(&repaired).filter(|_| length == line.len()) {
                Some(outline) => self.push(&outline, length, news.as_deref_mut()),
                None if repaired.trim_start_matches('\u{feff}').trim().is_empty() => {}
                None if is_whole => self.damage.torn.push(self.lines + 1),
                // Pi may be in the middle of writing it.
                None => {
                    self.damage.is_cut = true;
                    break;
                }
            }
            self.end += length as u64;
            self.lines += u64::from(is_whole);
            self.ending = line[line.len().saturating_sub(64)..].into();
            line.clear();
        }
        Ok(true)
    }

    fn push(&mut self, outline: &Outline, length: usize, news: Option<&mut News>) {
        if outline.r#type == "session" {
            return self.meter.start(outline);
        }
        let (index, role, body) = (self.entries.len(), outline.role(), outline.body());
        let (parent, is_adrift) = self.link(outline);
        let (rank, above) = (self.count(role), parent.and_then(|parent| self.named(parent)));
        let usage = message::usage(&body.usage);
        self.spent.add(&usage);
        let context = if body.stop_reason == "error" || body.stop_reason == "aborted" { 0 } else { usage.context };
        self.entries.push(Entry {
            role,
            rank,
            offset: self.end,
            length,
            parent,
            above,
            below: None,
            is_adrift,
            context,
        });
        if role.is_named() {
            self.spoken_at = outline.time();
            self.by_rank[role as usize].push(index);
            let first = *above.map_or(&mut self.root, |above| &mut self.entries[above].below).get_or_insert(index);
            if first != index {
                self.forks.entry(above).or_insert_with(|| vec![first]).push(index);
            }
        }

        let passages = || news::passages(outline, &role.name(rank).unwrap_or_default(), self.end);
        if role == Role::User && (rank == 0 || above.is_none()) {
            self.opening =
                passages().first().map(|prompt| message::start(crate::typed::words(&prompt.text))).unwrap_or_default();
        }
        let charge = self.meter.charge(outline);
        if let Some(news) = news {
            news.is_renamed |= outline.r#type == "session_info";
            news.charges.extend(charge);
            news.passages.extend(matches!(role, Role::User | Role::Assistant).then(passages).into_iter().flatten());
        }
        if outline.r#type == "session_info" {
            self.name = Some(text(&outline.name).trim().to_owned()).filter(|name| !name.is_empty());
        } else if outline.r#type == "label" {
            let target = self.by_id.get(text(&outline.target_id)).and_then(|&target| self.named(target));
            self.labels.extend(target.map(|target| (target, index)));
        }

        let new: Vec<_> = self.ancestors(Some(index)).take_while(|at| self.branch.binary_search(at).is_err()).collect();
        let fork = new.last().and_then(|&first| self.entries[first].parent);
        self.branch.truncate(self.branch.partition_point(|&at| Some(at) <= fork));
        self.branch.extend(new.into_iter().rev());
    }

    /// The parent of the next entry, and whether it had to be guessed.
    fn link(&mut self, outline: &Outline) -> (Option<usize>, bool) {
        let index = self.entries.len();
        // Version 1 has no links, and a lost parent should not hide all that came before it.
        let previous = index.checked_sub(1);
        let Some(id) = outline.id.as_str() else { return (previous, false) };
        let parent = outline.parent_id.as_str().map(|parent| self.by_id.get(parent).copied());
        let namesake = self.by_id.insert(id.into(), index);
        namesake.inspect(|&namesake| self.entries[namesake].is_adrift = true);
        let is_adrift = parent == Some(None) || namesake.is_some();
        self.damage.adrift += usize::from(is_adrift);
        (parent.and_then(|parent| parent.or(previous)), is_adrift)
    }

    /// The entry if it has a name, or else the nearest ancestor that has.
    pub(crate) fn named(&self, index: usize) -> Option<usize> {
        let entry = &self.entries[index];
        if entry.role.is_named() { Some(index) } else { entry.above }
    }

    /// From an entry itself up to its root.
    pub(crate) fn ancestors(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(index, |&at| self.entries[at].parent)
    }

    /// How many entries of a role that makes items the file has, on all branches.
    pub(crate) fn count(&self, role: Role) -> usize {
        self.by_rank.get(role as usize).map_or(0, Vec::len)
    }

    /// The entry that an item belongs to, on any branch.
    pub(crate) fn index(&self, item: &str) -> Option<usize> {
        let (role, _) = NAMED.iter().find(|(_, letter)| item.starts_with(*letter))?;
        let rank: usize = item[1..].split(['.', '+']).next()?.parse().ok()?;
        self.by_rank[*role as usize].get(rank).copied()
    }

    /// The place of that entry on the active branch.
    pub(crate) fn position(&self, item: &str) -> Option<usize> {
        self.branch.binary_search(&self.index(item)?).ok()
    }

    pub(crate) fn at(&self, position: usize) -> &Entry {
        &self.entries[self.branch[position]]
    }

    pub(crate) fn line(&self, entry: &Entry) -> io::Result<String> {
        let (mut file, mut line) = (File::open(&self.path)?, vec![0; entry.length]);
        file.seek(SeekFrom::Start(entry.offset)).and_then(|_| file.read_exact(&mut line))?;
        Ok(json::repair(&line).trim_start_matches('\u{feff}').into())
    }

    /// An entry's message, or the entry itself if it has none. Null if the file has changed under the index.
    pub(crate) fn body(&self, entry: &Entry) -> Value {
        let mut entry: Value = self.line(entry).ok().and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
        entry.get_mut("message").map(Value::take).unwrap_or(entry)
    }

    fn newest_first(&self) -> impl Iterator<Item = &Entry> {
        self.branch.iter().rev().map(|&index| &self.entries[index])
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    pub fn has_messages(&self) -> bool {
        self.by_rank.iter().any(|entries| !entries.is_empty())
    }

    /// When the conversation last changed, given the file's time. Pi writes settings as it opens one, and those do not count.
    pub fn updated_at(&self, modified: u64) -> u64 {
        let ends_otherwise = self.entries.last().is_some_and(|last| !last.role.is_named() && last.role != Role::Result);
        self.spoken_at.filter(|_| ends_otherwise).map_or(modified, |spoken| spoken.min(modified))
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The session's name, or the start of its first prompt.
    pub fn title(&self) -> &str {
        self.name().unwrap_or(&self.opening)
    }

    pub fn is_fork(&self) -> bool {
        self.meter.forked_at > 0
    }

    pub fn usage(&self) -> Usage {
        let sized = |entry: &Entry| match entry.role {
            Role::Assistant if entry.context > 0 => Some(entry.context),
            Role::Compaction => Some(0),
            _ => None,
        };
        Usage { context: self.newest_first().find_map(sized).unwrap_or(0), ..self.spent }
    }

    fn last_word(&self) -> Option<Value> {
        let last = self.newest_first().find(|it| matches!(it.role, Role::User | Role::Assistant | Role::Result));
        last.map(|entry| self.body(entry))
    }

    /// Whether the conversation breaks off before the model has had its last word.
    pub fn awaits_answer(&self) -> bool {
        self.last_word().is_some_and(|last| last["stopReason"] != "stop" || message::is_blank(&last))
    }

    /// Whether the last answer is thinking and nothing else, which a provider would take as the start of the next.
    pub fn ends_in_thought(&self) -> bool {
        self.last_word().is_some_and(|last| message::is_blank(&last) && !json::list(&last["content"]).is_empty())
    }

    /// Whether a Pi that wrote this, and still lives, is about to write more.
    pub fn is_mid_run(&self) -> bool {
        self.last_word().is_some_and(|last| last["role"] != "assistant" || last["stopReason"] == "toolUse")
    }

    /// The id of the last prompt on the active branch.
    pub fn last_prompt(&self) -> Option<String> {
        Role::User.name(self.newest_first().find(|entry| entry.role == Role::User)?.rank)
    }

    pub fn model(&self) -> Option<ModelRef> {
        let body = self.body(self.newest_first().find(|it| matches!(it.role, Role::Model | Role::Assistant))?);
        let id = body["modelId"].as_str().or(body["model"].as_str())?;
        Some(ModelRef { provider: body["provider"].as_str()?.into(), id: id.into() })
    }

    pub fn thinking(&self) -> Option<String> {
        let body = self.body(self.newest_first().find(|entry| entry.role == Role::Thinking)?);
        body["thinkingLevel"].as_str().map(String::from)
    }
}
