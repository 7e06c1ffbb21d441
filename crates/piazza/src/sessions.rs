//! `piazza sessions`.

use crate::{host, places, terminal};
use base64::prelude::*;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use piazza_client::Client;
use piazza_protocol::*;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the sessions of every folder, newest first
    List(Listing),
    /// Find the sessions whose title, prompts or answers have these words
    Search {
        /// The words; "two words" in double quotes are a phrase
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        listing: Listing,
    },
    /// Print a session's conversation, without starting Pi
    Show {
        /// The session, by its id or its file
        #[arg(value_name = "ID|FILE")]
        session: String,
        /// Print it as `session.read` returns it, with all items
        #[arg(long)]
        json: bool,
    },
    /// Print a session as a file to keep or pass on
    Export {
        /// The session, by its id or its file
        #[arg(value_name = "ID|FILE")]
        session: String,
        #[arg(long, value_enum, default_value = "jsonl")]
        format: ExportFormat,
    },
}

#[derive(clap::Args)]
pub struct Listing {
    /// Print only the newest so many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Print them as `session.list` returns them
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ExportFormat {
    /// Pi's own file, with all branches
    Jsonl,
    /// One page that needs nothing else
    Html,
    /// One document
    Markdown,
}

/// The id of a session that is given by its id or its file.
pub async fn resolve(client: &Client, given: String) -> Result<String> {
    let path = Path::new(&given);
    if path.is_file() || path.components().count() > 1 || given.ends_with(".jsonl") {
        return Ok(client.call::<method::session_open>(OpenSession { path: places::absolute(path)? }).await?.id);
    }
    Ok(given)
}

pub async fn run(command: Command) -> Result<()> {
    let client = &host::attach_with_progress().await?.client;
    match command {
        Command::List(listing) => list(client, None, listing).await,
        Command::Search { text, listing } => list(client, Some(text.join(" ")), listing).await,
        Command::Show { session, json } => show(client, session, json).await,
        Command::Export { session, format } => export(client, session, format).await,
    }
}

async fn list(client: &Client, query: Option<String>, Listing { limit, json }: Listing) -> Result<()> {
    let mut params = ListSessions { query, limit: Some(1), ..ListSessions::default() };
    while client.call::<method::session_list>(params.clone()).await?.indexing {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let mut all = SessionPage { sessions: Vec::new(), next: None, total: 0, indexing: false };
    loop {
        params.limit = Some(limit.unwrap_or(u32::MAX).saturating_sub(all.sessions.len() as u32));
        let page = client.call::<method::session_list>(params.clone()).await?;
        all.sessions.extend(page.sessions);
        (all.total, all.next, params.cursor) = (page.total, page.next.clone(), page.next);
        if all.next.is_none() || limit.is_some_and(|limit| all.sessions.len() >= limit as usize) {
            break;
        }
    }
    if json {
        terminal::say(serde_json::json!(all));
    } else if all.sessions.is_empty() {
        terminal::warn("No session was found.");
    }
    for SessionSummary { id, title, cwd, updated_at, state, hit, .. } in all.sessions.into_iter().filter(|_| !json) {
        let time = TimeZone::system().to_datetime(Timestamp::from_millisecond(updated_at as i64).unwrap_or_default());
        let state = if state == State::Idle { String::new() } else { format!(" [{state:?}]").to_lowercase() };
        let line = format!("{id}  {}  {cwd}  {title}{state}", time.strftime("%F %R"));
        terminal::say(line.replace('\n', " "));
        hit.inspect(|hit| terminal::say(format_args!("    {}", hit.snippet.concat())));
    }
    Ok(())
}

async fn export(client: &Client, session: String, format: ExportFormat) -> Result<()> {
    let format = match format {
        ExportFormat::Jsonl => Format::Jsonl,
        ExportFormat::Html => Format::Html,
        ExportFormat::Markdown => Format::Markdown,
    };
    let session = resolve(client, session).await?;
    let id = client.call::<method::session_export>(Export { session, format }).await?.id;
    let (mut bytes, mut next) = (Vec::new(), Some(0));
    while let Some(offset) = next {
        let chunk = client.call::<method::download_read>(ReadDownload { id: id.clone(), offset }).await?;
        BASE64_STANDARD.decode_vec(chunk.data, &mut bytes).context("Could not read the export")?;
        next = chunk.next;
    }
    if io::stdout().is_terminal() {
        terminal::say(String::from_utf8_lossy(&bytes).trim_end());
        return Ok(());
    }
    match io::stdout().write_all(&bytes) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("Could not write the export"),
    }
}

async fn show(client: &Client, session: String, json: bool) -> Result<()> {
    let all = ReadSession { session: resolve(client, session).await?, limit: Some(u32::MAX), ..ReadSession::default() };
    let snapshot = client.call::<method::session_read>(all).await?;
    if json {
        terminal::say(serde_json::json!(snapshot));
        return Ok(());
    }
    snapshot.status.damage.iter().for_each(terminal::warn);
    if snapshot.status.folder_gone {
        terminal::warn(format_args!("The session's folder, {}, is gone.", snapshot.cwd));
    }
    terminal::say(format_args!("{}\n{} in {}", snapshot.status.title, snapshot.id, snapshot.cwd));
    snapshot.items.iter().filter_map(describe).for_each(terminal::say);
    let prompts = snapshot.items.iter().filter(|item| item.kind == ItemKind::User).count();
    let Usage { input, output, cache_read, cache_write, cost, .. } = snapshot.status.usage;
    let (plural, cached) = (if prompts == 1 { "" } else { "s" }, cache_read.saturating_add(cache_write));
    terminal::say(format_args!(
        "\n{prompts} prompt{plural}, ${cost:.2} ({input} tokens in, {output} out, {cached} cached)"
    ));
    Ok(())
}

fn describe(item: &Item) -> Option<String> {
    let (name, text) = (item.name.as_deref().unwrap_or_default(), item.text.trim_end());
    let subject = item.subject();
    let outcome = item.outcome().map(|outcome| format!(" ({outcome})")).unwrap_or_default();
    Some(match item.kind {
        ItemKind::Thinking => return None,
        ItemKind::User => format!("\n> {}", text.replace('\n', "\n> ")),
        ItemKind::Assistant | ItemKind::Custom => format!("\n{text}"),
        ItemKind::Tool => format!("  [{name}] {}{outcome}", subject.lines().next().unwrap_or_default()),
        ItemKind::Shell => format!("\n! {subject}{outcome}\n{text}"),
        ItemKind::Notice => format!("\n[{name}] {text}"),
        ItemKind::Compaction => format!("\n[summary] {text}"),
    })
}
