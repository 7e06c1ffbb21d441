//! What indexing needs of a line in a session file. The rest, which is nearly all of it, is skipped unparsed.

use crate::json::{self, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    User,
    Assistant,
    Shell,
    Custom,
    Compaction,
    Result,
    Model,
    Thinking,
    Other,
}

/// The roles that make items, with the letters of their names.
pub(crate) const NAMED: [(Role, char); 5] =
    [(Role::User, 'u'), (Role::Assistant, 'a'), (Role::Shell, 's'), (Role::Custom, 'x'), (Role::Compaction, 'c')];

impl Role {
    pub fn is_named(self) -> bool {
        (self as usize) < NAMED.len()
    }

    pub fn name(self, rank: usize) -> Option<String> {
        NAMED.get(self as usize).map(|(_, letter)| format!("{letter}{rank}"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Outline<'a> {
    pub r#type: Value,
    pub id: Value,
    pub parent_id: Value,
    pub timestamp: Value,
    pub parent_session: Value,
    pub name: Value,
    pub target_id: Value,
    pub usage: Value,
    pub provider: Value,
    pub model: Value,
    pub model_id: Value,
    pub kind: Value,
    pub stop_reason: Value,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    version: Value,
    cwd: Value,
    role: Value,
    display: Value,
    #[serde(borrow)]
    message: Option<Box<Outline<'a>>>,
}

/// All that is read of an entry whose other fields are not what Pi's are.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Unknown {
    r#type: Value,
    id: Option<Value>,
    parent_id: Option<Value>,
}

impl<'a> Outline<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        // serde would take a list for a struct too.
        let line = Some(line.trim_start_matches('\u{feff}')).filter(|line| line.trim_start().starts_with('{'))?;
        serde_json::from_str(line).ok().or_else(|| {
            let Unknown { r#type, id, parent_id } = serde_json::from_str(line).ok()?;
            Some(Self { r#type, id: id.into(), parent_id: parent_id.into(), ..Self::default() })
        })
    }

    /// The entry's message, or the entry itself if it has none.
    pub fn body(&self) -> &Self {
        self.message.as_deref().unwrap_or(self)
    }

    /// In milliseconds since 1970.
    pub fn time(&self) -> Option<u64> {
        let written = text(&self.timestamp).parse::<jiff::Timestamp>().ok();
        written.and_then(|time| time.as_millisecond().try_into().ok()).or(self.body().timestamp.as_u64())
    }

    pub fn role(&self) -> Role {
        match self.message.as_ref().map_or(text(&self.r#type), |message| text(&message.role)) {
            "user" => Role::User,
            "assistant" => Role::Assistant,
            "toolResult" => Role::Result,
            "bashExecution" => Role::Shell,
            "custom_message" | "hookMessage" | "custom" if self.body().display == true => Role::Custom,
            "compaction" | "branch_summary" => Role::Compaction,
            "model_change" => Role::Model,
            "thinking_level_change" => Role::Thinking,
            _ => Role::Other,
        }
    }
}

#[derive(Clone)]
pub struct Header {
    pub id: String,
    pub cwd: PathBuf,
    pub(crate) version: u64,
}

impl Header {
    /// `None` if the file is not a Pi session.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let mut lines = BufReader::new(File::open(path)?.take(1 << 20)).split(b'\n').map_while(Result::ok);
        Ok(lines.find_map(|line| Outline::parse(&json::repair(&line)).map(|first| Self::of(&first))).flatten())
    }

    fn of(line: &Outline) -> Option<Self> {
        let id = line.id.as_str().filter(|_| line.r#type == "session")?;
        Some(Self { id: id.into(), cwd: text(&line.cwd).into(), version: line.version.as_u64().unwrap_or(1) })
    }
}
