//! Whatever a session file or Pi's stream holds, it is read without a panic or a hang.

use crate::event;
use crate::{Anchor, Copy, Event, Header, Log, Point, Reach, Transcript};
use piazza_testkit::fuzz;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

const CWD: &str = "/project";

fn usage() -> Value {
    json!({"input": 2000, "output": 5, "cacheRead": 1500, "cacheWrite": 1, "cost": {"total": 0.5}})
}

/// A prompt, an answer with calls, their results and a failure.
fn messages() -> Vec<Value> {
    let image = json!({"type": "image", "mimeType": "image/png", "data": "AAAA"});
    let calls = [
        ("bash", json!({"command": "ls", "access": "network"}), json!({})),
        ("read", json!({"path": "a.txt", "offset": 3, "limit": 2}), json!({})),
        ("write", json!({"path": "~/b", "content": "x\ny"}), json!({})),
        (
            "edit",
            json!({"path": "a", "edits": [{"oldText": "a", "newText": "b"}]}),
            json!({"diff": "-1 a\n+1 b\n 2 c\n   ..."}),
        ),
        (
            "subagent",
            json!({"task": "Look"}),
            json!({"results": [{"agent": "scout", "task": "Look", "exitCode": 0, "messages": []}]}),
        ),
    ];
    let mut blocks = vec![json!({"type": "thinking", "thinking": "Hm"}), json!({"type": "text", "text": "So"})];
    blocks.extend(
        calls.iter().map(|(name, input, _)| json!({"type": "toolCall", "id": name, "name": name, "arguments": input})),
    );
    let answer = |content: Value, reason: &str| {
        json!({"role": "assistant", "content": content, "provider": "p", "model": "m", "usage": usage(), "stopReason": reason,
            "errorMessage": "429 {\"error\":{\"message\":\"Slow\"}}", "timestamp": 2})
    };
    let results = calls.iter().map(|(name, _, details)| {
        json!({"role": "toolResult", "toolCallId": name, "content": [{"type": "text", "text": "out"}, image], "details": details, "isError": false})
    });
    let prompt = json!({"role": "user", "content": [{"type": "text", "text": "Do it"}, image], "timestamp": 1});
    let shell = json!({"role": "bashExecution", "command": "pwd", "output": "/", "exitCode": 0});
    let start = [prompt.clone(), answer(blocks.into(), "toolUse")];
    start.into_iter().chain(results).chain([answer(json!([]), "error"), shell, prompt]).collect()
}

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

fn session(version: u8) -> String {
    let others = [
        json!({"type": "compaction", "summary": "In short", "firstKeptEntryId": "1", "firstKeptEntryIndex": 1, "usage": usage()}),
        json!({"type": "label", "targetId": "1", "label": "Good"}),
        json!({"type": "branch_summary", "summary": "Left", "fromId": "3", "parentId": "0"}),
        json!({"type": "custom_message", "customType": "x", "content": "Note", "display": true}),
        json!({"type": "model_change", "provider": "p", "modelId": "m"}),
        json!({"type": "thinking_level_change", "thinkingLevel": "high"}),
        json!({"type": "session_info", "name": "Named"}),
    ];
    let mut entries: Vec<_> =
        messages().into_iter().map(|it| json!({"type": "message", "message": it})).chain(others).collect();
    for (index, entry) in entries.iter_mut().enumerate().filter(|_| version > 1) {
        (entry["id"], entry["timestamp"]) = (index.to_string().into(), "2026-01-01T00:00:00.000Z".into());
        if entry["parentId"].is_null() {
            entry["parentId"] = index.checked_sub(1).map(|it| it.to_string()).into();
        }
    }
    lines([json!({"type": "session", "version": version, "id": "s", "cwd": CWD})].into_iter().chain(entries))
}

fn stream() -> String {
    let mut events = vec![json!({"type": "agent_start"})];
    for message in messages() {
        events.push(json!({"type": "message_start", "message": message}));
        let steps = ["text_start", "thinking_delta", "text_delta", "text_delta", "toolcall_start"];
        events.extend(steps.iter().filter(|_| message["role"] == "assistant").map(|step| {
            json!({"type": "message_update", "assistantMessageEvent": {"type": step, "contentIndex": 1, "delta": "So", "toolName": "bash"}})
        }));
        if let Some(call) = message["toolCallId"].as_str() {
            let nested = |step: &str| json!({"type": step, "toolCallId": format!("{call}/1"), "parentToolCallId": call, "toolName": "read", "args": {"path": "a"}, "result": message});
            events.extend([nested("tool_execution_start"), nested("tool_execution_end")]);
            events.push(json!({"type": "tool_execution_update", "toolCallId": call, "partialResult": message}));
            events.push(json!({"type": "tool_execution_end", "toolCallId": call, "result": message, "durationMs": 4}));
        }
        events.push(json!({"type": "message_end", "message": message}));
    }
    events.extend([
        json!({"type": "turn_end"}),
        json!({"type": "auto_retry_start", "attempt": 1, "maxAttempts": 3, "delayMs": 20, "errorMessage": "Slow"}),
        json!({"type": "extension_ui_request", "method": "notify", "message": "\u{1b}[31mRed\u{1b}]8;;x\u{7}"}),
        json!({"type": "bash_execution_update", "delta": "/"}),
        json!({"type": "response", "command": "bash", "success": true, "data": {"output": "/", "exitCode": 0}}),
        json!({"type": "response", "command": "prompt", "id": "1", "success": false, "error": "No"}),
        json!({"type": "response", "command": "get_state", "success": true, "data": {"model": {"provider": "p", "id": "m"}}}),
        json!({"type": "agent_settled"}),
    ]);
    lines(events)
}

fn read_everything(transcript: &mut Transcript) {
    let page = transcript.page(Anchor::End, 30).unwrap();
    for id in page.items.iter().map(|item| item.id.as_str()) {
        drop([Anchor::Before(id), Anchor::After(id), Anchor::Around(id)].map(|anchor| transcript.page(anchor, 2)));
        drop((transcript.item(id), transcript.image(id, 0)));
    }
}

#[test]
fn a_fuzzed_session_file_is_read_and_copied() {
    fuzz("session.jsonl", vec![session(1), session(3), session(3)], |file| {
        let mut log = Log::new(file, &[]);
        log.read(Reach::FirstPrompt).unwrap();
        let mut log = Log::new(file, &log.save());
        log.read(Reach::End).unwrap();
        drop((log.usage(), log.model(), log.thinking(), log.last_prompt(), log.damage(), log.awaits_answer()));
        for node in log.tree(None, None, 20).unwrap().nodes {
            drop([Point::Before(&node.id), Point::After(&node.id), Point::Tip(&node.id)].map(|it| log.target(it)));
        }
        let copy = Copy { id: "copy", file: &file.with_file_name("copy.jsonl"), cwd: CWD.as_ref(), is_fork: true };
        drop(fs::remove_file(copy.file));
        if Header::read(file).unwrap().is_some() {
            log.copy_all(&copy).unwrap();
            let mut copied = Log::new(copy.file, &[]);
            copied.read(Reach::End).unwrap();
            assert_eq!(copied.damage(), [""; 0], "a copy is the repair");
        }
        read_everything(&mut Transcript::open(log, CWD.as_ref(), Vec::new()).unwrap());
    });
}

#[test]
fn a_fuzzed_stream_settles_to_what_the_file_has() {
    fuzz("stream.jsonl", vec![stream()], |file| {
        let (stored, sound) = (file.with_file_name("streamed.jsonl"), session(3));
        let open = || Transcript::open(Log::new(&stored, &[]), Path::new(CWD), Vec::new()).unwrap();
        fs::write(&stored, sound.split_inclusive('\n').next().unwrap()).unwrap();
        let mut transcript = open();
        transcript.start_shell("pwd", false);
        let bytes = fs::read(file).unwrap();
        for event in bytes.split(|byte| *byte == b'\n').flat_map(|line| event::read(line, Some)) {
            match event {
                Event::Step(step) => transcript.apply(step),
                Event::Delta(delta) => transcript.extend(&delta),
                _ => {}
            }
        }
        read_everything(&mut transcript);
        fs::write(&stored, sound).unwrap();
        transcript.interrupt(Vec::new(), "Ended");
        let texts = |it: &Transcript| {
            let items = it.page(Anchor::End, 100).unwrap().items.into_iter();
            Vec::from_iter(items.filter(|item| item.text != "Ended").map(|item| (item.id, item.text)))
        };
        assert_eq!(texts(&transcript), texts(&open()));
    });
}
