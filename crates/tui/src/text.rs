//! Styled lines. Text can enter one only through `clean`, so a line never holds an escape sequence.

use anstyle::{AnsiColor, Style};
use std::borrow::Cow;
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

// The terminal's own sixteen colours suit its background, light or dark.
pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.bold();
pub const DIM: Style = PLAIN.dimmed();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Shows what a terminal would obey, or would reorder text for, as a picture.
pub fn clean(text: &str) -> Cow<'_, str> {
    let acts = |it: char| it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let picture = |it: char| match it {
        '\0'..='\x1f' => char::from_u32(0x2400 + it as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if acts(it) => char::REPLACEMENT_CHARACTER,
        _ => it,
    };
    text.replace('\t', "    ").chars().map(picture).collect()
}

pub fn width(text: &str) -> usize {
    clean(text).width()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().take(200).collect::<Vec<_>>().join(" ")
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Parts one line into rows, of which the first has `first` columns and the others `rest`. A row may end in one
/// space more than fits.
pub fn rows(text: &str, first: usize, rest: usize) -> Vec<Range<usize>> {
    let (mut rows, mut start, mut used, mut room) = (Vec::new(), 0, 0, first);
    // The last place where the row may end, and the columns before it.
    let mut gap = None;
    let mut has_word = false;
    for (at, grapheme) in text.grapheme_indices(true) {
        let (columns, is_space) = (width(grapheme), grapheme == " ");
        while used + columns > room + usize::from(is_space) && at > start {
            let (end, before) = gap.take().unwrap_or((at, used));
            rows.push(start..end);
            (start, used, room) = (end, used - before, rest);
        }
        used += columns;
        has_word |= !is_space;
        if has_word && (is_space || columns > 1) {
            gap = Some((at + grapheme.len(), used));
        }
    }
    rows.push(start..text.len());
    rows
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    spans: Vec<(Style, String)>,
    /// How far the rows after the first are indented.
    hang: usize,
}

pub fn line(style: Style, text: impl AsRef<str>) -> Line {
    Line::default().and(style, text)
}

pub fn lines(style: Style, text: &str) -> impl Iterator<Item = Line> {
    text.lines().map(move |it| line(style, it))
}

impl Line {
    pub fn push(&mut self, style: Style, text: &str) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some((last, joined)) if *last == style => *joined += &clean(text),
            _ => self.spans.push((style, clean(text).into())),
        }
    }

    pub fn and(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.push(style, text.as_ref());
        self
    }

    pub fn join(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    /// Puts a margin in front, which further rows keep clear.
    pub fn after(self, margin: Self) -> Self {
        Self { hang: self.hang + margin.width(), ..margin.join(self) }
    }

    pub fn indented(self, columns: usize) -> Self {
        self.after(line(PLAIN, " ".repeat(columns)))
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn slice(&self, range: Range<usize>) -> Self {
        let (mut part, mut at) = (Self::default(), 0);
        for (style, text) in &self.spans {
            let within = |place: usize| place.saturating_sub(at).min(text.len());
            part.push(*style, &text[within(range.start)..within(range.end)]);
            at += text.len();
        }
        part
    }

    pub fn wrap(self, columns: usize) -> Vec<Self> {
        if self.width() <= columns {
            return vec![self];
        }
        let (text, hang) = (self.text(), self.hang.min(columns / 2));
        let row = |range: Range<usize>| {
            let row = self.slice(range.start..range.start + text[range.clone()].trim_end_matches(' ').len());
            if range.start == 0 { row } else { row.indented(hang) }
        };
        rows(&text, columns, columns - hang).into_iter().map(row).collect()
    }

    /// Ends in an ellipsis if it is too long.
    pub fn clip(self, columns: usize) -> Self {
        if self.width() <= columns {
            return self;
        }
        let (text, mut used) = (self.text(), 0);
        let overflows = |(_, grapheme): &(usize, &str)| {
            used += grapheme.width();
            used >= columns
        };
        let end = text.grapheme_indices(true).find(overflows).map_or(text.len(), |(at, _)| at);
        self.slice(0..end).and(DIM, if columns > 0 { "…" } else { "" })
    }

    /// As a terminal takes it. Without `colour`, emphasis stays.
    pub fn encode(&self, colour: bool) -> String {
        let span = |(style, text): &(Style, String)| {
            let style = if colour { *style } else { style.fg_color(None).bg_color(None) };
            format!("{style}{text}{style:#}")
        };
        self.spans.iter().map(span).collect()
    }
}

pub fn wrap(lines: impl IntoIterator<Item = Line>, columns: usize) -> Vec<Line> {
    lines.into_iter().flat_map(|line| line.wrap(columns)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: Line, columns: usize, expected: &[&str]) {
        assert_eq!(line.wrap(columns).iter().map(Line::text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn rows_end_at_words_and_never_within_a_character() {
        check(line(PLAIN, "one two").and(BOLD, " three"), 7, &["one two", "three"]);
        check(line(PLAIN, "abcdefgh"), 3, &["abc", "def", "gh"]);
        check(line(PLAIN, "日本語の文"), 5, &["日本", "語の", "文"]);
        check(line(PLAIN, "e\u{301}e\u{301}e\u{301}"), 2, &["e\u{301}e\u{301}", "e\u{301}"]);
        check(line(PLAIN, "👨‍👩‍👧👨‍👩‍👧"), 3, &["👨‍👩‍👧", "👨‍👩‍👧"]);
        check(line(PLAIN, "one two three").after(line(DIM, "- ")), 9, &["- one two", "  three"]);
        check(line(PLAIN, "日本"), 0, &["日", "本"]);
        assert_eq!(line(PLAIN, "日本語の文").clip(6).text(), "日本…");
    }

    #[test]
    fn nothing_that_a_terminal_obeys_gets_into_a_line() {
        assert_eq!(line(PLAIN, "a\x1b[2J\r\u{9b}\u{202e}\x7f").encode(true), "a␛[2J␍���");
        let decoded = Line::decode("10%\r\x1b]0;title\x07\x1b[2J\x1b[1;31mred\x1b[22;39m plain\r");
        assert_eq!(decoded, line(BAD.bold(), "red").and(PLAIN, " plain"));
        assert_eq!(decoded.encode(false), "\x1b[1mred\x1b[0m plain");
    }
}
