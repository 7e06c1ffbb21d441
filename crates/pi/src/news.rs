//! What the search index and the usage charts take from a session file as it is read.

use crate::json::text;
use crate::outline::{Outline, Role};
use crate::{message, typed};
use piazza_protocol::Usage;
use serde::{Deserialize, Serialize};

/// A smaller miss is no more than the grain of a provider's cache.
const CACHE_GRAIN: u64 = 1024;

#[derive(Default)]
pub struct News {
    /// The file was rewritten, so all earlier news of it is void.
    pub is_fresh: bool,
    pub is_renamed: bool,
    pub passages: Vec<Passage>,
    pub charges: Vec<Charge>,
}

/// A prompt, or one text of an answer.
pub struct Passage {
    /// Above 0, and higher for a later one.
    pub place: u64,
    pub item: String,
    pub text: String,
}

pub struct Charge {
    /// Milliseconds since 1970.
    pub time: u64,
    pub model: String,
    pub usage: Usage,
    /// As in `UsageRow`.
    pub rebilled: Option<u64>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

/// The passages of a prompt or an answer whose line starts at `offset`.
pub(crate) fn passages(line: &Outline, name: &str, offset: u64) -> Vec<Passage> {
    let content = line.body().content.map_or("", |content| content.get());
    let blocks = serde_json::from_str::<Vec<Block>>(content);
    let blocks = blocks.unwrap_or_else(|_| vec![Block { text: serde_json::from_str(content).ok() }]);
    let texts = blocks.into_iter().zip(0..).filter_map(|(block, index)| Some((index, block.text?)));
    if line.role() == Role::User {
        let text = typed::with_skill_command(texts.map(|(_, text)| text).collect::<Vec<_>>().join("\n"));
        return vec![Passage { place: offset + 1, item: name.into(), text }];
    }
    texts.map(|(index, text)| Passage { place: offset + 1 + index, item: format!("{name}.{index}"), text }).collect()
}

/// Follows a session's requests, to tell what each was billed for again. It counts as Pi's `/session` does.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Meter {
    /// For a fork, when it was made. What is older was paid for in the original.
    pub forked_at: u64,
    /// The size of the last request, unless the context has been summed up since.
    last_sent: u64,
    has_cached: bool,
    /// The last that was chosen or has answered. A summary does not name its own.
    model: String,
}

impl Meter {
    pub fn start(&mut self, header: &Outline) {
        self.forked_at = header.time().filter(|_| header.parent_session.is_string()).unwrap_or(0);
    }

    pub fn charge(&mut self, line: &Outline) -> Option<Charge> {
        let (body, role) = (line.body(), line.role());
        let id = body.model.as_str().or(body.model_id.as_str());
        let mut model = id.map(|id| format!("{}/{id}", text(&body.provider))).unwrap_or_default();
        match role {
            Role::Assistant | Role::Model => self.model.clone_from(&model),
            Role::Compaction => (self.last_sent, self.has_cached, model) = (0, false, self.model.clone()),
            _ => {}
        }
        let usage = Some(message::usage(&body.usage)).filter(|usage| usage.context > 0 || usage.cost > 0.0)?;
        let cached = usage.cache_read.saturating_add(usage.cache_write);
        let sent = usage.input.saturating_add(cached);
        let mut rebilled = None;
        if sent > 0 && (role == Role::Assistant || body.kind == "cache_warm") {
            // A provider that never reports a cached token may cache all the same.
            self.has_cached |= cached > 0;
            let missed = std::mem::replace(&mut self.last_sent, sent).min(sent).saturating_sub(usage.cache_read);
            rebilled =
                self.has_cached.then_some(if missed > CACHE_GRAIN && role == Role::Assistant { missed } else { 0 });
        }
        let time = line.time().unwrap_or(0);
        (time >= self.forked_at).then_some(Charge { time, model, usage, rebilled })
    }
}
