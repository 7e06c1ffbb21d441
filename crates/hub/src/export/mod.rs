//! A session as a file to keep or pass on. Nothing in it runs or loads, whatever a model or a tool has written.

mod html;
mod markdown;

use crate::{Hub, private_folder};
use piazza_pi::Stored;
use piazza_protocol::{Call, Change, Download, ErrorCode, Format, Item, ItemKind, Result};
use pulldown_cmark::{Options, Parser};
use std::fs::File;
use std::io;

impl Hub {
    pub(crate) fn export(&self, session: &Stored, format: Format) -> Result<Download> {
        if session.log.is_empty() {
            return Err(ErrorCode::Conflict.because("The session has no messages to export"));
        }
        let words = session.log.title().split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
        let (ending, mime_type) = match format {
            Format::Jsonl => ("jsonl", "application/jsonl"),
            Format::Html => ("html", "text/html"),
            Format::Markdown => ("md", "text/markdown"),
        };
        let name = format!("{}.{ending}", if name.is_empty() { "session" } else { &name });
        self.downloads.offer(&private_folder(&self.config.data), name, mime_type, |out| match format {
            Format::Jsonl => io::copy(&mut File::open(&session.log.path)?, out).map(drop),
            Format::Html => html::write(session, out),
            Format::Markdown => markdown::write(session, out),
        })
    }
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
}

fn is_harmless(address: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|start| address.starts_with(start))
}

/// The line that stands for an item that is no part of the talk itself.
fn caption(item: &Item) -> String {
    let name = item.name.as_deref().unwrap_or_default();
    match (item.kind, item.outcome()) {
        (ItemKind::Thinking, _) => "Thinking".into(),
        (ItemKind::Compaction, _) if name == "branch" => "Summary of another branch".into(),
        (ItemKind::Compaction, _) => "Summary of the conversation so far".into(),
        (ItemKind::Notice, _) => format!("({name}) {}", item.text).trim_end().into(),
        (ItemKind::Custom, _) => name.into(),
        (_, Some(outcome)) => format!("{} ({outcome})", item.heading()),
        _ => item.heading(),
    }
}

/// A call's input, where its caption does not have all of it, and its output.
fn blocks(item: &Item) -> impl Iterator<Item = String> {
    let sign = |change| match change {
        Change::Added => '+',
        Change::Removed => '-',
        Change::Same | Change::Gap => ' ',
    };
    let input = match &item.call {
        Some(Call::Write { content: text, .. } | Call::Script { code: text } | Call::Other { input: text }) => {
            text.clone()
        }
        Some(Call::Artifact { source, .. }) => source.clone(),
        Some(Call::Comment { reply: text, .. } | Call::Speak { text } | Call::Schedule { prompt: text, .. })
            if text.contains('\n') =>
        {
            text.clone()
        }
        Some(Call::Shell { command }) if command.contains('\n') => command.clone(),
        Some(Call::Edit { diff, .. }) => {
            diff.iter().map(|line| format!("{}{}\n", sign(line.change), line.text)).collect()
        }
        _ => String::new(),
    };
    [input, item.text.clone()].into_iter().filter(|text| !text.trim().is_empty())
}
