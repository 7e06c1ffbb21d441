//! What each kind of item looks like.

use crate::highlight::highlight;
use crate::markdown;
use crate::text::{ACCENT, BAD, BOLD, DIM, GOOD, Line, PLAIN, WARNING, counted, line, lines, one_line, wrap};
use piazza_protocol::{Call, Change, DiffLine, Item, ItemKind, ItemStatus};

/// How many lines a folded item shows of a diff, of output, and of the user's own command's output.
const DIFF: usize = 24;
const OUTPUT: usize = 4;
const OWN_OUTPUT: usize = 40;

#[derive(Clone, Copy)]
pub struct Look {
    pub columns: usize,
    pub unfolded: bool,
}

/// Calls and thoughts follow each other without a gap.
pub fn is_step(kind: ItemKind) -> bool {
    matches!(kind, ItemKind::Tool | ItemKind::Thinking)
}

pub fn render(item: &Item, look: Look) -> Vec<Line> {
    let Look { columns, unfolded } = look;
    let prose = |style| markdown::render(&item.text, columns.saturating_sub(2), style).into_iter().skip(1);
    let under = |head: Line, style, shown: bool| {
        let body = shown.then(|| prose(style).map(|it| it.indented(2)));
        [head.clip(columns)].into_iter().chain(body.into_iter().flatten()).collect()
    };
    match (item.kind, item.name.as_deref()) {
        (ItemKind::User, _) => {
            let images = item.images.map(|count| line(DIM, counted(count as usize, "image", "images")));
            let rows = wrap(lines(BOLD, &item.text).chain(images), columns.saturating_sub(2));
            rows.into_iter().map(|row| row.after(line(ACCENT, "▌ "))).collect()
        }
        (ItemKind::Assistant, _) => markdown::render(&item.text, columns, PLAIN).into_iter().skip(1).collect(),
        (ItemKind::Thinking, _) => {
            let mut said = item.text.lines().filter(|it| !it.trim().is_empty());
            let (verb, gist) =
                if item.is_running() { ("Thinking", said.next_back()) } else { ("Thought", said.next()) };
            let gist = gist.filter(|_| !unfolded).unwrap_or_default().trim_start_matches(['#', ' ']).replace("**", "");
            under(line(DIM, format!("∴ {verb} ")).and(DIM.italic(), gist), DIM.italic(), unfolded)
        }
        (ItemKind::Compaction, Some("branch")) => under(line(DIM, "≡ Summary of another branch"), DIM, unfolded),
        (ItemKind::Compaction, _) => under(line(DIM, "≡ Context compacted"), DIM, unfolded),
        (ItemKind::Custom, name) => under(line(DIM, format!("◆ {}", name.unwrap_or_default())), PLAIN, true),
        (ItemKind::Notice, name) => {
            let (style, title) = match name {
                Some("stopped") => (DIM, "Stopped"),
                Some("length") => (WARNING, "The answer reached the model's output limit"),
                Some("interrupted") => (WARNING, "The answer was interrupted"),
                _ => (BAD, "The request failed"),
            };
            let detail = lines(DIM, &item.text).map(|it| it.indented(2));
            wrap([line(style, title).after(line(style, "■ "))].into_iter().chain(detail), columns)
        }
        (ItemKind::Tool | ItemKind::Shell, _) => call(item, look),
    }
}

fn call(item: &Item, look: Look) -> Vec<Line> {
    let Look { columns, unfolded } = look;
    let (failed, is_own) = (item.status == Some(ItemStatus::Failed), item.kind == ItemKind::Shell);
    let is_edit = matches!(item.call, Some(Call::Edit { .. }));
    let mut body = Vec::new();
    if let Some(call) = &item.call {
        let heading_has_it =
            matches!(call, Call::Shell { command } if !command.contains('\n') && command.len() + 30 < columns);
        if unfolded && !heading_has_it || is_edit && item.status == Some(ItemStatus::Done) {
            body = input(call);
        }
        if !unfolded && body.len() > DIFF + 1 {
            let rest = body.split_off(DIFF).len();
            body.push(line(DIM, format!("… {rest} more lines")));
        }
    }
    let shown = match &item.call {
        Some(Call::Edit { .. } | Call::Write { .. }) if !failed => 0,
        _ if unfolded => usize::MAX,
        _ if is_own => OWN_OUTPUT,
        _ if failed || item.is_running() => OUTPUT,
        _ => 0,
    };
    let output: Vec<_> = item.text.trim_end().lines().filter(|it| unfolded || is_own || !it.is_empty()).collect();
    let hidden = output.len().saturating_sub(shown);
    if hidden > 0 && shown > 0 {
        body.push(line(DIM, format!("… {}", counted(hidden, "earlier line", "earlier lines"))));
    }
    match &item.call {
        Some(Call::Read { path, .. }) if !failed => body.extend(highlight(path, output[hidden..].iter().copied())),
        _ => body
            .extend(output[hidden..].iter().map(|it| line(if is_own { PLAIN } else { DIM }, Line::decode(it).text()))),
    }
    if unfolded && item.truncated.is_some() {
        body.push(line(DIM, "… shortened. Ctrl+O, twice, prints it whole."));
    }
    let inner = columns.saturating_sub(2);
    let mut rows = if unfolded || is_own || is_edit || failed { wrap(body, inner) } else { body };
    if unfolded || item.is_running() {
        let children = item.children.as_deref().unwrap_or_default();
        let recent = &children[if unfolded { 0 } else { children.len().saturating_sub(OUTPUT) }..];
        rows.extend(recent.iter().flat_map(|child| render(child, Look { columns: inner, unfolded })));
    }
    let rows = rows.into_iter().map(|row| row.clip(inner).indented(2));
    [heading(item, columns)].into_iter().chain(rows).collect()
}

/// A call on one row: what was done, to what, and what came of it.
fn heading(item: &Item, columns: usize) -> Line {
    let name = item.name.as_deref().unwrap_or_default();
    let [asked, running, done] = match &item.call {
        _ if item.kind == ItemKind::Shell => ["You ran"; 3],
        Some(Call::Read { .. }) => ["Read", "Reading", "Read"],
        Some(Call::Write { .. }) => ["Write", "Writing", "Wrote"],
        Some(Call::Edit { .. }) => ["Edit", "Editing", "Edited"],
        Some(Call::Shell { .. }) => ["Run", "Running", "Ran"],
        Some(Call::Grep { .. } | Call::Find { .. }) => ["Search", "Searching", "Searched"],
        Some(Call::List { .. }) => ["List", "Listing", "Listed"],
        _ => [name; 3],
    };
    let count = |text: &str, one, many| match item.truncated {
        Some(_) => Line::default(),
        None => line(DIM, format!("  {}", counted(text.lines().count(), one, many))),
    };
    let is_command = matches!(item.call, Some(Call::Shell { .. }));
    let (mark, verb, result) = match (item.status, &item.call) {
        (Some(ItemStatus::Running), _) => (line(ACCENT, "○ "), running, Line::default()),
        (Some(ItemStatus::Denied), _) => (line(WARNING, "⊘ "), asked, line(WARNING, "  denied")),
        _ if item.unrun.is_some() => (line(DIM, "⊘ "), asked, line(DIM, "  not started")),
        (Some(ItemStatus::Failed), _) => {
            (line(BAD, "✗ "), if is_command { done } else { asked }, line(BAD, "  failed"))
        }
        (_, call) => {
            let result = match call {
                _ if item.images.is_some() => line(DIM, "  image"),
                _ if name == "private" => line(DIM, "  not sent to the model"),
                Some(Call::Read { .. }) => count(&item.text, "line", "lines"),
                Some(Call::Write { content, .. }) => count(content, "line", "lines"),
                Some(Call::Edit { diff, .. }) if item.truncated.is_none() => {
                    let count = |change| diff.iter().filter(|it| it.change == change).count();
                    line(GOOD, format!("  +{}", count(Change::Added))).and(BAD, format!(" -{}", count(Change::Removed)))
                }
                _ => Line::default(),
            };
            (line(GOOD, "✓ "), done, result)
        }
    };
    let time = item.duration_ms.filter(|it| *it >= 1000).map(|it| format!("  {}", duration(it / 1000)));
    let result = result.and(DIM, time.unwrap_or_default());
    let start = mark.and(BOLD, verb).and(PLAIN, " ").and(PLAIN, one_line(item.subject()));
    start.clip(columns.saturating_sub(result.width())).join(result)
}

pub fn duration(seconds: u64) -> String {
    if seconds < 60 { format!("{seconds}s") } else { format!("{}m {}s", seconds / 60, seconds % 60) }
}

/// What a call is given, where that is more than a path or a pattern.
pub fn input(call: &Call) -> Vec<Line> {
    match call {
        Call::Edit { path, diff } => changes(path, diff),
        Call::Write { path, content } => highlight(path, content.lines()),
        Call::Shell { command } => highlight("sh", command.lines()),
        Call::Script { code } => highlight("js", code.lines()),
        Call::Other { input } => highlight("json", input.lines()),
        _ => Vec::new(),
    }
}

fn changes(path: &str, diff: &[DiffLine]) -> Vec<Line> {
    let digits = diff.iter().filter_map(|it| it.line).max().map_or(0, |it| it.to_string().len() + 1);
    let row = |(it, code): (&DiffLine, Line)| {
        let number = line(DIM, format!("{:>digits$}", it.line.map(|it| format!("{it} ")).unwrap_or_default()));
        match it.change {
            Change::Added => line(GOOD, &it.text).after(number.and(GOOD, "+ ")),
            Change::Removed => line(BAD, &it.text).after(number.and(BAD, "- ")),
            Change::Same => code.after(number.and(PLAIN, "  ")),
            Change::Gap => number.and(DIM, "⋮"),
        }
    };
    diff.iter().zip(highlight(path, diff.iter().map(|it| it.text.as_str()))).map(row).collect()
}
