//! `piazza run`.

use crate::host::Attached;
use crate::{exit_status, host, places, sessions, terminal};
use piazza_exec::platform;
use piazza_protocol::*;
use serde_json::json;
use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc::UnboundedReceiver;

pub const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to ask. Piped input is added to it
    prompt: Option<String>,
    /// The folder or workspace file to work in
    #[arg(short = 'C', value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// Go on with this session
    #[arg(long, value_name = "ID|FILE")]
    session: Option<String>,
    /// Go on with the folder's newest session
    #[arg(short = 'c', long = "continue", conflicts_with = "session")]
    resume: bool,
    /// The model, for this session alone
    #[arg(long, value_name = "PROVIDER/ID")]
    model: Option<String>,
    /// off, minimal, low, medium, high, xhigh or max
    #[arg(long, value_name = "LEVEL")]
    thinking: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    output: Output,
    /// Allow what would ask, instead of refusing it
    #[arg(long)]
    auto_approve: bool,
    /// Trust the project's .pi folder and workspace file as they are now
    #[arg(long)]
    trust: bool,
    /// Fail if the model needs more requests than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_turns: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    /// The last answer
    Text,
    /// One object: session, state, text and usage
    Json,
    /// One patch a line, then that object
    StreamJson,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let output = arguments.output;
    let mut interrupted = pin!(platform::interrupted().context("Could not watch for signals")?);
    let (Attached { client, mut notifications }, session) = tokio::select! {
        started = start(arguments) => started?,
        () = &mut interrupted => return Ok(INTERRUPTED.into()),
    };
    let mut added = HashSet::new();
    let status = tokio::select! {
        status = follow(&mut notifications, output, &mut added) => status?,
        () = interrupted => {
            let stopped = client.call::<method::session_stop>(InSession { session: session.clone() }).await?;
            stopped.returned.iter().for_each(|text| terminal::warn(format_args!("Not sent: {text}")));
            INTERRUPTED
        }
    };
    let read = ReadSession { session: session.clone(), ..ReadSession::default() };
    let Snapshot { items, status: Status { state, usage, .. }, .. } = client.call::<method::session_read>(read).await?;
    let text = last_answer(items.iter().filter(|item| added.contains(&item.id)).collect());
    match output {
        Output::Text if text.is_empty() => {}
        Output::Text => terminal::say(text),
        _ => terminal::say(json!({"session": session, "state": state, "text": text, "usage": usage})),
    }
    Ok(status.into())
}

async fn start(arguments: Arguments) -> Result<(Attached, String)> {
    let Arguments { resume, model, thinking, auto_approve, trust, max_turns, .. } = arguments;
    let (text, path, env) =
        (prompt(arguments.prompt).await?, places::absolute(&arguments.path)?, places::environment());
    let attached = host::attach_with_progress().await?;
    let client = &attached.client;
    let session = match arguments.session {
        Some(given) => Some(sessions::resolve(client, given).await?),
        None => None,
    };
    let run = StartRun { path, text, session, resume, model, thinking, auto_approve, trust, max_turns, env };
    let session = client.call::<method::run_start>(run).await?.id;
    let workspace = client
        .call::<method::session_read>(ReadSession {
            session: session.clone(),
            limit: Some(1),
            ..ReadSession::default()
        })
        .await?
        .workspace;
    terminal::warn_of(&client.call::<method::workspace_read>(InWorkspace { workspace }).await?);
    Ok((attached, session))
}

async fn prompt(given: Option<String>) -> Result<String> {
    let mut piped = Vec::new();
    if !io::stdin().is_terminal() {
        let mut stdin = tokio::io::stdin().take(MAX_REQUEST as u64 + 1);
        stdin.read_to_end(&mut piped).await.context("Could not read the piped input")?;
    }
    let piped = String::from_utf8_lossy(&piped);
    let parts = [given.as_deref().unwrap_or_default(), piped.trim_start_matches('\u{feff}').trim_end()];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.trim().is_empty()).collect();
    let missing = ErrorCode::Invalid.because("There is no prompt").hint("Give one as an argument, or pipe it in.");
    if parts.is_empty() { Err(missing) } else { Ok(parts.join("\n\n")) }
}

/// Returns the exit status when the run is over. `added` gets the ids of its items.
async fn follow(
    notifications: &mut UnboundedReceiver<Notification>,
    output: Output,
    added: &mut HashSet<String>,
) -> Result<u8> {
    let mut is_stopped = false;
    loop {
        let status = match notifications.recv().await.ok_or_else(piazza_client::lost)? {
            // Only a reader that has fallen far behind gets one.
            Notification::Snapshot(snapshot) => {
                let since_prompt = snapshot.items.iter().rev().take_while(|item| item.kind != ItemKind::User);
                added.extend(since_prompt.map(|item| item.id.clone()));
                snapshot.status
            }
            Notification::Patch(patch) => {
                if output == Output::StreamJson {
                    terminal::say(json!(patch));
                }
                match patch.edit {
                    Edit::Status { status } => *status,
                    Edit::Add { item } => {
                        added.insert(item.id);
                        continue;
                    }
                    Edit::Notify { text, .. } => {
                        terminal::warn(text);
                        continue;
                    }
                    _ => continue,
                }
            }
            _ => continue,
        };
        is_stopped |= status.activity == Some(Activity::Stopping);
        if !status.state.is_busy() {
            if is_stopped {
                terminal::warn("The run was stopped from another client");
                return Ok(INTERRUPTED);
            }
            return Ok(status.problem.inspect(|problem| terminal::warn(problem)).map_or(0, |it| exit_status(it.code)));
        }
    }
}

/// The last run of text blocks.
fn last_answer(items: Vec<&Item>) -> String {
    let is_text = |item: &Item| item.kind == ItemKind::Assistant;
    let answer = items.split(|item| !is_text(item)).rfind(|blocks| !blocks.is_empty()).unwrap_or_default();
    answer.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join("\n")
}
