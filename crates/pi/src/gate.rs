//! What the bridge asks of the hub: whether a call may run, and then to do its work.

use crate::bridge::Reply;
use crate::grep::Grep;
use crate::json::{self, count, list, text};
use crate::tools::Tool;
use piazza_exec::Shell;
use piazza_protocol::Call;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A tool call that waits for a decision. It comes once before its batch runs, and again for each `operation`.
pub struct Gate {
    pub call_id: String,
    pub tool: Tool,
    pub operation: Option<Operation>,
    pub reply: Reply,
    pub(crate) input: Value,
    /// The path that the tool has made of its input, once it acts.
    pub(crate) path: Option<PathBuf>,
}

/// What a built-in tool has the hub do for it. A file or folder is the one in the call's first effect.
pub enum Operation {
    /// Answered by the output and then the exit code.
    Shell(Command),
    /// Answered by the file's identity.
    Open {
        create: bool,
    },
    /// Answered by a list of paths.
    Find {
        glob: String,
        limit: usize,
    },
    /// Answered by `Matches::text`.
    Grep(Grep),
    /// Answered by a text for the model, as the next is.
    Search {
        query: String,
    },
    AddressComment {
        id: String,
        reply: String,
    },
    Speak,
    Schedule,
    /// Answered by a report of the page, which may name hosts to ask for. Then it comes again with those.
    Browse {
        input: Value,
        has_vision: bool,
        hosts: Vec<String>,
    },
}

pub struct Command {
    pub shell: Shell,
    pub timeout: Option<Duration>,
}

impl Command {
    pub(crate) fn read(operation: &Value) -> Self {
        let variables = operation["env"].as_object().into_iter().flatten();
        let shell = Shell {
            program: text(&operation["program"]).into(),
            arguments: list(&operation["arguments"]).iter().map(|it| text(it).into()).collect(),
            cwd: text(&operation["cwd"]).into(),
            env: variables.map(|(name, value)| (name.clone(), text(value).into())).collect(),
            sandbox: None,
        };
        let seconds = operation["timeout"].as_f64().filter(|it| *it > 0.0);
        Self { shell, timeout: seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()) }
    }
}

impl Gate {
    pub(crate) fn read(request: &Value, reply: Reply) -> Self {
        let (written, operation) = (&request["input"], &request["operation"]);
        let input = json::parse(text(written)).unwrap_or_else(|| written.clone());
        Self {
            call_id: text(&request["call"]).into(),
            tool: Tool::read(&request["tool"]),
            path: operation["path"].as_str().map(PathBuf::from),
            operation: match text(&operation["type"]) {
                "shell" => Some(Operation::Shell(Command::read(operation))),
                "open" => Some(Operation::Open { create: operation["create"] == true }),
                "find" => Some(Operation::Find {
                    glob: text(&input["pattern"]).into(),
                    limit: count(&operation["limit"]) as usize,
                }),
                "grep" => Some(Operation::Grep(Grep::read(&input))),
                "search_workspace" => Some(Operation::Search { query: text(&input["query"]).into() }),
                "mark_comment_addressed" => Some(Operation::AddressComment {
                    id: text(&input["id"]).into(),
                    reply: text(&input["reply"]).into(),
                }),
                "speak" => Some(Operation::Speak),
                "propose_schedule" => Some(Operation::Schedule),
                "browse" => Some(Operation::Browse {
                    input: input.clone(),
                    has_vision: operation["vision"] == true,
                    hosts: list(&operation["hosts"]).iter().map(|host| text(host).into()).collect(),
                }),
                _ => None,
            },
            input,
            reply,
        }
    }

    /// A tool that only has a built-in's name may use its input in any way, so all of that is shown.
    pub fn call(&self, cwd: &Path) -> Call {
        let is_known = self.input.is_object() && (self.tool.is_built_in || self.tool.is_shell());
        if is_known { crate::tools::call(&self.tool.name, &self.input, cwd) } else { crate::tools::other(&self.input) }
    }

    /// The agent's reason for asking for more than the sandbox gives.
    pub fn purpose(&self) -> Option<String> {
        self.input["reason"].as_str().filter(|_| self.tool.has_hub_shell()).map(String::from)
    }
}

/// The moment between two model requests. Pi waits, and takes the steering that it has been given by the answer.
pub struct Turn {
    /// The model has tool results to look at, so another request follows.
    pub unfinished: bool,
    pub(crate) reply: Reply,
}

impl Turn {
    pub fn go_on(self) {
        self.reply.succeed(true);
    }

    pub fn abort(self) {
        self.reply.succeed(false);
    }
}

/// Comes before each model request, with the tools that Pi would offer.
pub struct Briefing {
    pub tools: Vec<Tool>,
    /// A run begins, and gets the instructions in its system prompt. Later in the run they reach it only as news.
    pub starts_run: bool,
    pub(crate) reply: Reply,
}

impl Briefing {
    /// With `masks`, tool results come as `Event::Mask` before they are stored.
    pub fn answer(&self, hide: Vec<&str>, instructions: &str, news: Option<String>, masks: bool) {
        self.reply.succeed(json!({"hide": hide, "instructions": instructions, "news": news, "masks": masks}));
    }
}
