//! The input and the result of Pi's grep tool, whose searching the hub does.

use crate::json::{count, text};
use serde_json::Value;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Pi's own limits for what grep returns.
const MAX_MATCHES: u64 = 100;
const MAX_BYTES: usize = 50 << 10;
const MAX_COLUMNS: usize = 500;

pub struct Grep {
    pub pattern: String,
    pub glob: Option<String>,
    pub is_literal: bool,
    pub ignores_case: bool,
    pub context: usize,
    pub matches: Matches,
}

impl Grep {
    pub(crate) fn read(input: &Value) -> Self {
        let (context, limit) = (count(&input["context"]).min(1000), input.get("limit").map_or(MAX_MATCHES, count));
        Self {
            pattern: text(&input["pattern"]).into(),
            glob: input["glob"].as_str().filter(|it| !it.is_empty()).map(String::from),
            is_literal: input["literal"] == true,
            ignores_case: input["ignoreCase"] == true,
            context: context as usize,
            matches: Matches { left: limit.max(1), context, ..Matches::default() },
        }
    }
}

/// Collects grep's result in the form of Pi's own tool.
#[derive(Default)]
pub struct Matches {
    text: String,
    left: u64,
    context: u64,
    /// The file of the last match that counts, and the line where its context ends.
    end: (PathBuf, u64),
    has_more: bool,
}

impl Matches {
    /// False once there is enough.
    pub fn add(&mut self, path: &Path, number: u64, line: &str, is_match: bool) -> bool {
        let is_full = self.text.len() > MAX_BYTES;
        self.has_more |= is_full || (is_match && self.left == 0);
        if is_full || (self.left == 0 && (path != self.end.0 || number > self.end.1)) {
            return !self.has_more;
        }
        // Past the limit, a match is only the last one's context.
        let counts = is_match && self.left > 0;
        if counts {
            (self.left, self.end) = (self.left - 1, (path.into(), number + self.context));
        }
        let (mark, start) = (if counts { ':' } else { '-' }, &line[..line.floor_char_boundary(MAX_COLUMNS)]);
        let cut = if start.len() < line.len() { "... [truncated]" } else { "" };
        writeln!(self.text, "{}{mark}{number}{mark} {start}{cut}", path.display()).is_ok()
    }

    pub fn text(self) -> String {
        match self.text.trim_end_matches('\n') {
            "" => "No matches found".into(),
            text if self.has_more => {
                format!("{text}\n\n[There are more matches. Refine the pattern, or raise the limit]")
            }
            text => text.into(),
        }
    }
}
