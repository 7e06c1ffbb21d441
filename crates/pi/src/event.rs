//! What a running Pi tells its owner, in the order that it said it.

use crate::bridge::Reply;
use crate::command::{Disposition, PiState};
use crate::gate::{Briefing, Command, Gate, Turn};
use crate::json::{self, count, text};
use crate::message::{self, failure};
use crate::service::TaskEvent;
use crate::ui::{Asked, plain};
use piazza_protocol::{Activity, ExtensionUi, Level};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use std::sync::LazyLock;

/// Names a prompt, so that Pi's answer to it can be told from others.
pub type Ticket = i64;

/// An event that only a `Transcript` can read.
pub struct Step(pub(crate) Value);

#[derive(Deserialize)]
pub struct Delta {
    #[serde(rename = "assistantMessageEvent")]
    pub(crate) event: Streamed,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Streamed {
    pub r#type: String,
    pub content_index: u64,
    pub delta: String,
    pub tool_name: String,
}

impl Delta {
    /// The short way for the line that nearly all are. One that it cannot read can still be a `Step`.
    fn read(line: &[u8]) -> Option<Self> {
        let delta: Self =
            line.starts_with(br#"{"type":"message_update""#).then(|| serde_json::from_slice(line))?.ok()?;
        delta.event.r#type.ends_with("_delta").then_some(delta)
    }
}

/// How an answer of the model has ended.
#[derive(Default)]
pub enum Ending {
    #[default]
    Sound,
    Blank,
    /// The connection was lost, so asking again may help.
    Broken(String),
    Refused(String),
}

/// A moment of a run that its timeline shows.
pub enum Beat {
    /// The answer to a request that went out at `sent` has begun.
    Request {
        model: String,
        sent: u64,
    },
    Token,
    Answer {
        tokens: u64,
        failed: bool,
    },
    Result {
        call: String,
        took: Option<u64>,
        failed: bool,
    },
}

pub enum Event {
    Step(Step),
    /// More of an answer, which changes nothing else.
    Delta(Delta),
    RunStarted,
    Beat(Beat),
    Answered(Ending),
    /// Pi will do nothing more of its own accord.
    RunSettled,
    /// A compaction or a retry wait has begun, or with `None` ended.
    Activity(Option<Activity>),
    Prompted(Ticket, Result<Disposition, String>),
    ShellEnded,
    /// A compaction that was asked for is over, however it went.
    Compacted,
    State(PiState),
    Dialog(Box<Asked>),
    /// All that extensions draw, as it is now.
    Shown(Box<ExtensionUi>),
    Notify(Level, String),
    Gate(Box<Gate>),
    /// Answered like `Operation::Shell`.
    UsersCommand(Command, Reply),
    Briefing(Briefing),
    /// Answered by the setting of that name.
    ImageModel(Reply),
    Task(Box<TaskEvent>),
    /// A tool's result. Answered by the same with its secrets masked, or null if it has none.
    Mask(Value, Reply),
    /// Pi no longer waits for one of its replies.
    Withdrawn,
    Turn(Turn),
    /// The last of all, with the reason.
    Exited(String),
}

/// Reads one line of Pi's stdout. `unawaited` keeps back the responses to awaited calls.
pub(crate) fn read(line: &[u8], unawaited: impl FnOnce(Value) -> Option<Value>) -> Vec<Event> {
    match Delta::read(line) {
        Some(delta) => vec![Event::Delta(delta)],
        None => json::record(line).and_then(unawaited).map(translate).unwrap_or_default(),
    }
}

fn translate(mut record: Value) -> Vec<Event> {
    let error = |text: &str| Event::Notify(Level::Error, plain(text));
    let message = &record["message"];
    let meaning = match text(&record["type"]) {
        "agent_start" => vec![Event::RunStarted],
        "agent_settled" => vec![Event::RunSettled],
        "message_start" if message["role"] == "assistant" => {
            let request = Beat::Request { model: text(&message["model"]).into(), sent: count(&message["timestamp"]) };
            vec![Event::Activity(None), Event::Beat(request)]
        }
        "message_update" if text(&record["assistantMessageEvent"]["type"]).ends_with("_start") => {
            vec![Event::Beat(Beat::Token)]
        }
        "message_end" if message["role"] == "assistant" => {
            let (tokens, failed) = (count(&message["usage"]["output"]), message["stopReason"] == "error");
            vec![Event::Beat(Beat::Answer { tokens, failed }), Event::Answered(ending(message))]
        }
        "tool_execution_end" => vec![Event::Beat(Beat::Result {
            call: text(&record["toolCallId"]).into(),
            took: record.get("durationMs").map(count),
            failed: record["isError"] == true,
        })],
        "compaction_start" | "summarization_retry_attempt_start" => vec![Event::Activity(Some(Activity::Compacting))],
        "compaction_end" => {
            // The failure of one that was asked for comes with the response.
            let failure = record["errorMessage"].as_str().filter(|_| record["reason"] != "manual");
            failure.map(error).into_iter().chain([Event::Activity(None)]).collect()
        }
        "auto_retry_start" | "summarization_retry_scheduled" => vec![Event::Activity(Some(Activity::Retrying {
            attempt: count(&record["attempt"]),
            max_attempts: count(&record["maxAttempts"]),
            until: (jiff::Timestamp::now().as_millisecond() as u64).saturating_add(count(&record["delayMs"])),
            error: failure(&record),
        }))],
        "auto_retry_end" | "summarization_retry_finished" => vec![Event::Activity(None)],
        "extension_error" => {
            vec![error(&format!("{} failed: {}", text(&record["extensionPath"]), text(&record["error"])))]
        }
        "extension_ui_request" if record["method"] == "notify" => return vec![notification(&record)],
        "response" => {
            let failure = (record["success"] != true).then(|| text(&record["error"]).to_owned());
            let notice = failure.as_deref().map(error).into_iter();
            match text(&record["command"]) {
                "bash" => notice.chain([Event::ShellEnded]).collect(),
                "compact" => return notice.chain([Event::Compacted]).collect(),
                "get_state" => return vec![Event::State(PiState::read(&record["data"].take()))],
                "prompt" => {
                    let outcome = failure.map_or_else(|| Ok(Disposition::read(&record["data"])), Err);
                    return Vec::from_iter(text(&record["id"]).parse().ok().map(|it| Event::Prompted(it, outcome)));
                }
                _ => return notice.collect(),
            }
        }
        _ => Vec::new(),
    };
    [Event::Step(Step(record))].into_iter().chain(meaning).collect()
}

fn ending(answer: &Value) -> Ending {
    // Pi has only words for what went wrong. Those of a provider that did answer start with its status.
    static LOST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)terminated|socket|connection|stream|ECONNRESET|EPIPE|timed? ?out|JSON").expect("valid")
    });
    if answer["stopReason"] != "error" {
        return if message::is_blank(answer) { Ending::Blank } else { Ending::Sound };
    }
    let error = failure(answer);
    let is_lost = !error.starts_with(|it: char| it.is_ascii_digit()) && LOST.is_match(&error);
    if is_lost { Ending::Broken(error) } else { Ending::Refused(error) }
}

fn notification(request: &Value) -> Event {
    let level = match text(&request["notifyType"]) {
        "error" => Level::Error,
        "warning" => Level::Warning,
        _ => Level::Info,
    };
    Event::Notify(level, plain(text(&request["message"])))
}
