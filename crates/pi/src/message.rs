//! Turns Pi's messages into items. Live events and the file both come through here.

use crate::json::{count, list, text};
use crate::{tools, typed, ui};
use piazza_protocol::{Call, Image, Item, ItemKind, ItemStatus, Usage};
use serde_json::Value;
use std::path::Path;

/// How much of a tool's output, or of a written file, an item carries until the whole is asked for.
const PREVIEW_BYTES: usize = 4 << 10;
/// A call may have hundreds of children, and is sent anew as each one changes.
const CHILD_PREVIEW_BYTES: usize = 512;
const PREVIEW_DIFF_LINES: usize = 120;

pub fn usage(usage: &Value) -> Usage {
    let [input, output, cache_read, cache_write] =
        ["input", "output", "cacheRead", "cacheWrite"].map(|name| count(&usage[name]));
    let cost = usage["cost"]["total"].as_f64().unwrap_or_default();
    let context = [input, output, cache_read, cache_write].into_iter().fold(0, u64::saturating_add);
    Usage { input, output, cache_read, cache_write, cost, context }
}

pub fn images(content: &Value) -> impl Iterator<Item = &Value> {
    list(content).iter().filter(|block| block["type"] == "image")
}

pub fn image(block: &Value) -> Image {
    Image { mime_type: text(&block["mimeType"]).into(), data: text(&block["data"]).into() }
}

/// The start of a text, on one line.
pub fn start(text: &str) -> String {
    text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(120).collect()
}

/// Whether an answer has ended in good order with nothing said and nothing called.
pub fn is_blank(answer: &Value) -> bool {
    let has_content = |block: &Value| block["type"] == "toolCall" || !text(&block["text"]).trim().is_empty();
    answer["stopReason"] == "stop" && !list(&answer["content"]).iter().any(has_content)
}

/// Sets an item's text and images from a message's content, which is a string or a list of blocks.
fn fill(item: &mut Item, content: &Value) {
    let blocks = list(content).iter().filter_map(|block| block["text"].as_str());
    item.text = content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n");
    item.images = Some(images(content).count() as u32).filter(|count| *count > 0);
}

pub fn user(id: String, message: &Value) -> Item {
    let mut item = Item { time: message["timestamp"].as_u64(), ..Item::new(id, ItemKind::User, "") };
    fill(&mut item, &message["content"]);
    Item { text: typed::with_skill_command(item.text), ..item }
}

pub fn custom(id: String, message: &Value) -> Item {
    let mut item = Item::new(id, ItemKind::Custom, "").named(text(&message["customType"]));
    fill(&mut item, &message["content"]);
    Item { text: ui::plain(&item.text), ..item }
}

pub fn compaction(id: String, entry: &Value) -> Item {
    let name = (entry["type"] == "branch_summary").then(|| "branch".into());
    let usage = entry.get("usage").map(usage);
    Item { name, usage, ..Item::new(id, ItemKind::Compaction, text(&entry["summary"])) }
}

pub fn running_shell(id: String, command: &str, private: bool) -> Item {
    Item {
        name: private.then(|| "private".into()),
        call: Some(Call::Shell { command: command.into() }),
        status: Some(ItemStatus::Running),
        ..Item::new(id, ItemKind::Shell, "")
    }
}

pub fn end_shell(item: &mut Item, result: &Value) {
    item.text = text(&result["output"]).into();
    item.status = Some(if result["exitCode"] == 0 { ItemStatus::Done } else { ItemStatus::Failed });
}

pub fn running_tool(id: String, name: &str, call: Option<Call>) -> Item {
    Item { call, status: Some(ItemStatus::Running), ..Item::new(id, ItemKind::Tool, "").named(name) }
}

/// Why an answer failed. Pi passes a provider's JSON on after the status; the sentence in it is enough.
pub fn failure(message: &Value) -> String {
    let whole = text(&message["errorMessage"]);
    let (status, body) = whole.split_at(whole.find('{').unwrap_or(whole.len()));
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    body.get("error").unwrap_or(&body)["message"]
        .as_str()
        .map_or(whole.into(), |sentence| format!("{status}{sentence}"))
}

/// The items of one answer, each with its call's id if it is a tool call. Calls are still running.
pub fn assistant<'a>(entry: &str, message: &'a Value, cwd: &Path) -> Vec<(Item, Option<&'a str>)> {
    let block = |(index, block): (usize, &'a Value)| {
        let id = format!("{entry}.{index}");
        let (kind, words) = match text(&block["type"]) {
            "text" => (ItemKind::Assistant, text(&block["text"])),
            "thinking" => (ItemKind::Thinking, text(&block["thinking"])),
            "toolCall" => {
                let name = text(&block["name"]);
                let call = tools::call(name, &block["arguments"], cwd);
                return Some((running_tool(id, name, Some(call)), Some(text(&block["id"]))));
            }
            _ => return None,
        };
        (!words.trim().is_empty()).then(|| (Item::new(id, kind, words), None))
    };
    let mut items: Vec<_> = list(&message["content"]).iter().enumerate().filter_map(block).collect();
    let ending = match text(&message["stopReason"]) {
        "error" => Some(("error", failure(message))),
        "aborted" => Some(("stopped", String::new())),
        "length" => Some(("length", String::new())),
        _ => None,
    };
    let notice = |(name, words)| (Item::new(format!("{entry}.end"), ItemKind::Notice, words).named(name), None);
    items.extend(ending.map(notice));
    if let Some((last, _)) = items.last_mut() {
        last.usage = Some(usage(&message["usage"])).filter(|usage| usage.context > 0);
        last.model = message["model"].as_str().map(String::from);
    }
    items
}

/// Takes a tool's output so far, or its result.
pub fn tool_output(item: &mut Item, result: &Value) {
    fill(item, &result["content"]);
    if let (Some(Call::Edit { diff, .. }), Some(made)) = (&mut item.call, result["details"]["diff"].as_str()) {
        *diff = tools::made_diff(made);
    }
    if let Some(Call::Browse { view, .. }) = &mut item.call {
        *view = serde_json::from_value(result["details"]["view"].clone()).ok();
    }
}

/// Comes after `tool_output`. `ending` is the result's message, or the event that brings it.
pub fn end_tool(item: &mut Item, ending: &Value) {
    let failed = ending["isError"] == true;
    item.status = Some(if failed { ItemStatus::Failed } else { ItemStatus::Done });
    // Pi times every call that it begins, but old files have no times. The words are Pi's and the gate's.
    let was_stopped = failed && ["Operation aborted", "aborted"].contains(&&*item.text);
    item.unrun = (was_stopped && ending["durationMs"].is_null()).then_some(true);
}

/// Cuts a tool or shell item down to a preview: the end of a command's output, the start of anything else.
pub fn shorten(item: Item) -> Item {
    shorten_to(item, PREVIEW_BYTES)
}

fn shorten_to(mut item: Item, bytes: usize) -> Item {
    if !matches!(item.kind, ItemKind::Tool | ItemKind::Shell) {
        return item;
    }
    let from_end = matches!(item.call, Some(Call::Shell { .. }));
    let mut cut = if from_end { keep_end(&mut item.text, bytes) } else { keep_start(&mut item.text, bytes) };
    match &mut item.call {
        Some(Call::Artifact { source, .. }) => cut |= keep_start(source, bytes),
        Some(Call::Write { content: text, .. } | Call::Other { input: text }) => cut |= keep_start(text, bytes),
        Some(Call::Edit { diff, .. }) => {
            cut |= diff.len() > PREVIEW_DIFF_LINES;
            diff.truncate(PREVIEW_DIFF_LINES);
            diff.iter_mut().for_each(|line| cut |= keep_start(&mut line.text, bytes));
        }
        _ => {}
    }
    item.children = item.children.map(|all| all.into_iter().map(|it| shorten_to(it, CHILD_PREVIEW_BYTES)).collect());
    if cut || item.children.iter().flatten().any(|child| child.truncated.is_some()) {
        item.truncated = Some(true);
    }
    item
}

fn keep_start(text: &mut String, bytes: usize) -> bool {
    let long = text.len() > bytes;
    if long {
        let start = &text[..text.floor_char_boundary(bytes)];
        *text = start.rsplit_once('\n').map_or(start, |(lines, _)| lines).into();
    }
    long
}

fn keep_end(text: &mut String, bytes: usize) -> bool {
    let long = text.len() > bytes;
    if long {
        let end = &text[text.ceil_char_boundary(text.len() - bytes)..];
        *text = end.split_once('\n').map(|(_, lines)| lines).filter(|it| !it.is_empty()).unwrap_or(end).into();
    }
    long
}
