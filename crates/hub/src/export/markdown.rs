//! One Markdown document, in which no message can reach into the next.

use super::{blocks, caption, is_harmless, parse};
use piazza_pi::Stored;
use piazza_protocol::ItemKind;
use pulldown_cmark::{CodeBlockKind, Event, Tag};
use std::io::{self, Write};

/// Backticks that `text` cannot close.
fn fence(text: &str, at_least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(|run| run.len() + 1).fold(at_least, usize::max))
}

fn fenced(text: &str) -> String {
    format!("{0}\n{1}\n{0}", fence(text, 3), text.trim_end())
}

/// Turns HTML, images and links that could run something into text, and closes a code block that was left open.
fn tamed(markdown: &str) -> String {
    let mut text = markdown.trim_end().to_owned();
    // What was inside a block of HTML is Markdown after the first pass.
    for _ in 0..3 {
        let (mut escapes, mut open_fence) = (Vec::new(), None);
        let probe = format!("{text}\n\nend");
        for (event, range) in parse(&probe).into_offset_iter() {
            match event {
                Event::Html(_) | Event::InlineHtml(_) => {
                    escapes.extend(probe[range.clone()].match_indices('<').map(|it| range.start + it.0))
                }
                Event::Start(Tag::Image { .. }) => escapes.push(range.start),
                Event::Start(Tag::Link { dest_url, .. }) if dest_url.contains(':') && !is_harmless(&dest_url) => {
                    escapes.push(range.start)
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if range.end == probe.len() => {
                    open_fence =
                        Some(probe[range].chars().take_while(|it| matches!(it, '`' | '~')).collect::<String>());
                }
                _ => {}
            }
        }
        if escapes.is_empty() {
            return open_fence.into_iter().fold(text, |text, fence| format!("{text}\n{fence}"));
        }
        escapes.sort_unstable();
        let escape =
            |(at, letter): (usize, char)| escapes.binary_search(&at).ok().map(|_| '\\').into_iter().chain([letter]);
        text = text.char_indices().flat_map(escape).collect();
    }
    fenced(markdown)
}

fn quoted(text: &str) -> String {
    format!("> {}", tamed(text).replace('\r', "").replace('\n', "\n> "))
}

pub fn write(session: &Stored, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", tamed(&format!("# {}", session.log.title().replace(char::is_control, " "))))?;
    let mut is_answering = false;
    for item in session.all() {
        let was_answering = is_answering;
        is_answering = match item.kind {
            ItemKind::User => false,
            ItemKind::Assistant | ItemKind::Thinking | ItemKind::Tool => true,
            _ => was_answering,
        };
        if is_answering && !was_answering {
            writeln!(out, "\n## Pi")?;
        }
        let caption = caption(&item).replace(char::is_control, " ");
        let caption = format!("{0} {caption} {0}", fence(&caption, 1));
        let mut parts = match item.kind {
            ItemKind::User => vec!["## You".into(), quoted(&item.text)],
            ItemKind::Assistant => vec![tamed(&item.text)],
            ItemKind::Notice => vec![caption],
            ItemKind::Thinking | ItemKind::Custom | ItemKind::Compaction => vec![caption, quoted(&item.text)],
            ItemKind::Tool | ItemKind::Shell => {
                [caption].into_iter().chain(blocks(&item).map(|it| fenced(&it))).collect()
            }
        };
        parts.extend((0..item.images.unwrap_or(0)).map(|_| "*(image)*".into()));
        parts.iter().try_for_each(|part| writeln!(out, "\n{part}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_stays_but_cannot_run_load_or_stay_open() {
        assert_eq!(tamed("**a** `<b>` [c](https://example.invalid)"), "**a** `<b>` [c](https://example.invalid)");
        assert_eq!(tamed("<script>\nx</script>"), "\\<script>\nx\\</script>");
        assert_eq!(tamed("<div>\n![a](http://example.invalid)"), "\\<div>\n\\![a](http://example.invalid)");
        assert_eq!(tamed("[a](javascript:x)"), "\\[a](javascript:x)");
        assert_eq!(tamed("````js\nhalf"), "````js\nhalf\n````");
    }
}
