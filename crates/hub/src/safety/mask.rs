//! Keeps secrets' values out of text, also when it comes in chunks.

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Masks {
    /// By name.
    pub values: BTreeMap<String, String>,
    finder: Option<AhoCorasick>,
}

impl Masks {
    pub fn new(values: BTreeMap<String, String>) -> Self {
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values.values()).ok();
        Self { finder: finder.filter(|_| !values.is_empty()), values }
    }

    /// Takes from `pending` all that can be masked already. What may be the start of a secret stays, unless `is_last`.
    pub fn drain(&self, pending: &mut Vec<u8>, is_last: bool) -> Vec<u8> {
        let Some(finder) = &self.finder else { return std::mem::take(pending) };
        let may_start = |at: &usize| {
            self.values.values().any(|it| it.len() > pending.len() - at && it.as_bytes().starts_with(&pending[*at..]))
        };
        let undecided = |from: usize| {
            let ends = from.max(pending.len().saturating_sub(finder.max_pattern_len()))..pending.len();
            ends.filter(|_| !is_last).find(may_start).unwrap_or(pending.len())
        };
        let (mut masked, mut done) = (Vec::new(), 0);
        for found in finder.find_iter(&pending[..]) {
            if found.start() >= undecided(done) {
                break;
            }
            let name = self.values.keys().nth(found.pattern().as_usize()).map_or("", String::as_str);
            masked.extend([&pending[done..found.start()], format!("[secret {name}]").as_bytes()].concat());
            done = found.end();
        }
        let end = undecided(done);
        masked.extend(pending.drain(..end).skip(done));
        masked
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.drain(&mut text.into(), true)).into()
    }

    /// True if anything was masked.
    pub fn json(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => std::mem::replace(text, self.text(text)) != *text,
            Value::Array(items) => items.iter_mut().fold(false, |any, item| self.json(item) | any),
            // An image's bytes could spell a short secret by chance.
            Value::Object(fields) if fields.get("type").is_some_and(|it| it == "image") => false,
            Value::Object(fields) => fields.values_mut().fold(false, |any, field| self.json(field) | any),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_are_masked_as_the_whole_is() {
        let masks =
            Masks::new([("A", "abab"), ("B", "ababc"), ("C", "bcab")].map(|(a, b)| (a.into(), b.into())).into());
        assert_eq!(masks.text("ababc abab aba"), "[secret B] [secret A] aba");
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..30)).map(|_| random.choice(['a', 'a', 'b', 'b', 'c']).unwrap()).collect();
            let (mut pending, mut masked) = (Vec::new(), Vec::new());
            for chunk in text.as_bytes().chunks(random.usize(1..6)) {
                pending.extend(chunk);
                masked.extend(masks.drain(&mut pending, false));
            }
            masked.extend(masks.drain(&mut pending, true));
            assert_eq!(String::from_utf8(masked).unwrap(), masks.text(&text), "{text}");
        }
    }
}
