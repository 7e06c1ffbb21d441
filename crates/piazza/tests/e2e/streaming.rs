//! Snapshots, patches and catching up.

use crate::rig::*;
use crate::socket::Socket;

#[tokio::test]
async fn the_live_transcript_equals_the_one_read_from_disk() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let mut socket = Socket::follow(&session, Value::Null).await;
    let edit = json!({"path": "src/greet.js", "edits": [{"oldText": "Hello", "newText": "Hi"}]});
    let steps = [
        Step::Thinking("First I look.".into()),
        Step::text("Three things at once."),
        Step::wait("shell"),
        Step::tool("edit", edit),
        Step::tool("bash", json!({"command": "seq 3000; exit 3"})),
        Step::tool("bash", json!({"command": "denied"})),
    ];
    rig.model.script([Reply { chunk: Some(3), ..Reply::of(steps) }, Reply::of([Step::text(" \n")])]);
    session.prompt("Work").await;
    session.shows("at once").await;
    // Pi stores this one only when the run is over.
    session.call("session.shell", json!({"command": "echo meanwhile"})).await;
    session.shows("meanwhile").await;
    rig.model.open("shell");
    session.answer("once").await;
    session.answer("deny").await;
    let view = session.settles("idle").await;
    let start = ["user: Work", "thinking: First I look.", "assistant: Three things at once."];
    assert_eq!(
        outline(&view),
        [&start[..], &["edit done", "bash failed", "bash denied", "shell: meanwhile", "assistant: ok"]].concat()
    );
    let added = json!({"change": "added", "line": 2, "text": "  return `Hi, ${name}`;"});
    assert_eq!(view["items"][3]["call"]["diff"][2], added);
    socket.agrees_with(&session).await;

    let id = session.id;
    server.end("TERM").await;
    let stored = rig.serve().await.session(&id).read().await;
    assert_eq!((&stored["items"], &stored["usage"]), (&view["items"], &view["usage"]));
}

#[tokio::test]
async fn a_call_without_a_path_shows_the_folder_only_if_it_means_that() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let calls = ["read", "write", "edit", "ls"].map(|tool| Step::tool(tool, json!({})));
    rig.model.script([Reply::of([&calls[..], &[Step::text("Stop me"), Step::wait("never")]].concat())]);
    session.prompt("Work").await;
    session.shows("Stop me").await;
    session.stop().await;
    let view = session.settles("idle").await;
    let paths = list(&view["items"]).iter().filter_map(|item| item["call"]["path"].as_str());
    assert_eq!(Vec::from_iter(paths), ["", "", "", "."]);
}

#[tokio::test]
async fn a_stopped_call_says_whether_it_had_begun() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let mut socket = Socket::follow(&session, Value::Null).await;
    let command = || Step::tool("bash", json!({"command": "echo be''gun; sleep 600"}));
    let unfinished = Reply::of([command(), Step::text("Stop me"), Step::wait("never")]);
    rig.model.script([unfinished, Reply::of([command()]), Reply::of([command()])]);
    let stop = async || {
        session.stop().await;
        session.settles("idle").await
    };
    session.prompt("While the model writes").await;
    session.shows("Stop me").await;
    stop().await;
    session.prompt("While it asks").await;
    session.settles("waiting").await;
    stop().await;
    session.prompt("While it runs").await;
    session.answer("once").await;
    session.shows("begun").await;
    let view = stop().await;
    let calls = list(&view["items"]).iter().filter(|item| item["kind"] == "tool");
    let outcomes: Value = calls.map(|item| json!([item["status"], item["unrun"]])).collect();
    assert_eq!(outcomes, json!([["failed", true], ["failed", true], ["failed", null]]));
    socket.agrees_with(&session).await;
}

#[tokio::test]
async fn clients_that_come_late_or_come_back_miss_nothing() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let steps =
        [Step::text("one two "), Step::wait("go"), Step::text("three"), Step::tool("bash", json!({"command": "true"}))];
    rig.model.script([Reply { chunk: Some(1), pace_ms: 2, ..Reply::of(steps) }]);
    let mut first = Socket::follow(&session, Value::Null).await;
    session.prompt("Count").await;
    first.until(|view| view["items"][1].is_object()).await;
    let mut tabs = Vec::new();
    for _ in 0..10 {
        tabs.push(Socket::follow(&session, Value::Null).await);
    }
    rig.model.open("go");
    session.settles("waiting").await;

    let mut back = Socket::follow(&session, first.view).await;
    back.until(|view| view["approvals"][0].is_object()).await;
    assert_eq!((&back.view["items"][1]["text"], back.snapshots), (&json!("one two three"), 0));
    let mut too_late = Socket::follow(&session, json!({"seq": 5})).await;
    too_late.until(|view| view["approvals"][0].is_object()).await;
    session.answer("once").await;
    session.settles("idle").await;
    for socket in tabs.iter_mut().chain([&mut back, &mut too_late]) {
        socket.agrees_with(&session).await;
    }
}

#[tokio::test]
async fn server_sent_events_go_on_from_the_last_id() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let first_event = async |last: &str| {
        let request = server.get(&format!("/api/sessions/{}/events", session.id.as_str().unwrap()));
        let mut response = request.basic_auth("pi", Some(PASSWORD)).header("last-event-id", last).send().await.unwrap();
        let chunk = String::from_utf8(response.chunk().await.unwrap().unwrap().into()).unwrap();
        ["event: ", "id: "].map(|field| chunk.lines().find_map(|line| line.strip_prefix(field)).unwrap().to_owned())
    };
    let [name, id] = first_event("").await;
    assert_eq!(name, "snapshot");
    session.ask("Hi").await;
    assert_eq!(first_event(&id).await, ["patch".into(), (id.parse::<u64>().unwrap() + 1).to_string()]);
    assert_eq!(first_event("1").await[0], "snapshot");
}

#[tokio::test]
async fn the_bytes_sent_grow_linearly_with_the_answer() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let mut socket = Socket::follow(&session, Value::Null).await;
    let answer = "fifty characters of an answer that goes on and on ".repeat(1000);
    rig.model.script([Reply { chunk: Some(50), ..Reply::text(&answer) }]);
    session.ask("Talk").await;
    socket.agrees_with(&session).await;
    // At worst each delta has an envelope of its own, and the final text comes once more.
    assert!(socket.bytes < answer.len() * 6, "{} bytes", socket.bytes);
}

#[tokio::test]
async fn the_socket_answers_bad_requests_and_goes_on() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let mut socket = Socket::signed_in(&server).await;
    for (request, code) in [
        ("{", json!(-32700)),
        (r#"{"id": 1}"#, json!(-32600)),
        (r#"{"id": 1, "method": "no.such"}"#, json!(-32601)),
        (r#"{"id": 1, "method": "session.read", "params": {"session": 5}}"#, json!(-32602)),
        (r#"{"id": 1, "method": "hub.listen", "params": {"host": "", "env": {}}}"#, json!(-32000)),
        (r#"{"id": "a", "method": "hub.ping"}"#, Value::Null),
    ] {
        socket.send(request).await;
        assert_eq!(socket.receive().await["error"]["code"], code, "{request}");
    }
}
