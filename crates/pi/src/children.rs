//! What happens inside a call: the calls that a script makes, and the work of Pi's example subagents.

use crate::json::{count, list, text};
use crate::{message, tools};
use piazza_protocol::{Call, Item, ItemStatus};
use serde_json::Value;
use std::path::Path;

/// As many nested calls as Pi stores.
const MOST: usize = 256;

/// Takes the children from a tool's output so far, or from its result once the item has its last status.
pub fn fill(item: &mut Item, result: &Value, cwd: &Path) {
    let is_agent = |it: &&Value| it["agent"].is_string() && it["messages"].is_array();
    let agents = list(&result["details"]["results"]).iter().filter(is_agent).enumerate();
    let agents = agents.map(|(index, it)| agent(format!("{}/agent{index}", item.id), it, cwd));
    let calls = list(&result["nestedCalls"]["calls"]).iter();
    let children: Vec<_> =
        calls.map(|it| stored(&item.id, text(&result["toolCallId"]), it, cwd)).chain(agents).collect();
    if !children.is_empty() {
        item.children = Some(children);
    }
    end_with_parent(item);
}

fn end_with_parent(item: &mut Item) {
    let has_ended = !item.is_running();
    for child in item.children.iter_mut().flatten() {
        if has_ended && child.is_running() {
            child.status = Some(ItemStatus::Failed);
        }
        end_with_parent(child);
    }
}

/// Pi names a nested call by its parent's id and a suffix, and so do we.
fn stored(parent: &str, parents_call: &str, call: &Value, cwd: &Path) -> Item {
    let id = format!("{parent}{}", text(&call["id"]).strip_prefix(parents_call).unwrap_or_default());
    let name = text(&call["name"]);
    Item {
        text: text(&call["error"]).into(),
        status: Some(if call["status"] == "ok" { ItemStatus::Done } else { ItemStatus::Failed }),
        duration_ms: call.get("durationMs").map(count),
        ..message::running_tool(id, name, call.get("arguments").map(|input| tools::call(name, input, cwd)))
    }
}

/// Follows the start or the end of a nested call. Pi does not store its output, so only an error is shown.
pub fn follow(parent: &mut Item, id: &str, event: &Value, cwd: &Path) {
    let children = parent.children.get_or_insert_default();
    if event["type"] == "tool_execution_start" {
        let name = text(&event["toolName"]);
        children.push(message::running_tool(id.into(), name, Some(tools::call(name, &event["args"], cwd))));
        children.truncate(MOST);
    } else if let Some(child) = children.iter_mut().find(|child| child.id == id) {
        message::end_tool(child, event);
        child.duration_ms = event.get("durationMs").map(count);
        if event["isError"] == true {
            message::tool_output(child, &event["result"]);
        }
    }
}

fn agent(id: String, result: &Value, cwd: &Path) -> Item {
    let messages = list(&result["messages"]);
    let mut steps = Vec::new();
    for (index, answer) in messages.iter().enumerate().filter(|(_, it)| it["role"] == "assistant") {
        for (mut step, call) in message::assistant(&format!("{id}/{index}"), answer, cwd) {
            if let Some(result) = call.and_then(|call| messages[index..].iter().find(|it| it["toolCallId"] == call)) {
                message::tool_output(&mut step, result);
                message::end_tool(&mut step, result);
            }
            // `item.image` cannot reach these.
            steps.push(Item { images: None, ..step });
        }
    }
    let (status, failure) = match text(&result["status"]) {
        "pending" | "running" => (ItemStatus::Running, ""),
        "failed" | "aborted" => (ItemStatus::Failed, text(result.get("errorMessage").unwrap_or(&result["stderr"]))),
        _ => (ItemStatus::Done, ""),
    };
    let task = Call::Other { input: text(&result["task"]).into() };
    let item = message::running_tool(id, text(&result["agent"]), Some(task));
    Item { text: failure.into(), status: Some(status), children: Some(steps), ..item }
}
