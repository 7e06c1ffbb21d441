//! `piazza run`.

use crate::rig::*;
use std::process::Stdio;
use tokio::io::AsyncWriteExt;

fn object(finished: &Finished) -> Value {
    serde_json::from_str(finished.stdout.lines().last().unwrap()).unwrap()
}

#[tokio::test]
async fn it_reads_edits_and_runs_a_command() {
    let rig = Rig::new().await;
    rig.model.script([
        Reply::of([Step::text("Looking."), Step::tool("read", json!({"path": "README.md"}))]),
        Reply::tool("edit", json!({"path": "README.md", "edits": [{"oldText": "hello", "newText": "goodbye"}]})),
        Reply::bash("git diff --stat"),
        Reply::text("It says goodbye now."),
    ]);
    let run = rig.piazza(&["run", "Say goodbye", "--auto-approve"]).await;
    assert_eq!((run.status, run.stdout.as_str()), (0, "It says goodbye now.\n"), "{}", run.stderr);
    assert_has(rig.home.read("project/README.md"), "Says goodbye.");
    assert_has(&rig.sent("tool")[2], "1 file changed");
}

#[tokio::test]
async fn a_workspace_model_that_is_not_on_offer_gives_way_with_a_warning() {
    let rig = Rig::new().await;
    rig.home.write("project/test.workspace.json", r#"{"version": 1, "model": {"provider": "no", "model": "such"}}"#);
    let run = rig.piazza(&["run", "Hello"]).await;
    assert_has(&run.stderr, "no/such is unknown or has no credentials, so Pi's default model answers.");
    assert_eq!((run.status, &rig.model.requests()[0]["model"]), (0, &json!("basic")));
    assert_eq!(rig.piazza(&["run", "Hello", "--model", "other/small"]).await.stderr, "");
}

#[tokio::test]
async fn what_would_ask_is_refused_and_said() {
    let rig = Rig::new().await;
    rig.model.script([Reply::bash("touch made"), Reply::text("I could not.")]);
    let run = rig.piazza(&["run", "Try", "--output", "json"]).await;
    assert_has(&run.stderr, "Refused bash, which needs approval. It runs a command: touch made");
    assert!(!rig.home.project.join("made").exists());
    let result = object(&run);
    assert_eq!((run.status, &result["state"], &result["text"]), (0, &json!("idle"), &json!("I could not.")));
    assert_eq!((&result["usage"]["input"], &result["usage"]["context"]), (&json!(200), &json!(120)));
}

#[tokio::test]
async fn piped_input_joins_the_prompt_and_patches_come_one_a_line() {
    let rig = Rig::new().await;
    let mut command = rig.command(PIAZZA, &["run", "Sum up", "--output", "stream-json"]);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"\xef\xbb\xbfa log\n").await.unwrap();
    let run = finish(child).await;
    assert_eq!(rig.sent("user"), ["Sum up\n\na log"]);
    let lines: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (result, patches) = lines.split_last().unwrap();
    assert_eq!(result["text"], "ok");
    assert!(patches.windows(2).all(|pair| pair[1]["seq"] == pair[0]["seq"].as_u64().unwrap() + 1));
    assert!(patches.iter().any(|patch| patch["item"]["text"] == "ok"));
}

#[tokio::test]
async fn commands_get_the_callers_environment_and_none_of_piazzas() {
    let mut rig = Rig::new().await;
    rig.set("HUB_ONLY", "1");
    let server = rig.serve().await;
    rig.home.env.remove("HUB_ONLY");
    rig.set("CALLER_ONLY", "1");
    rig.set("PIAZZA_PASSWORD", PASSWORD);
    rig.model.script([Reply::bash("env"), Reply::text("Done"), Reply::bash("env")]);
    let run = rig.piazza(&["run", "Look", "--auto-approve", "--output", "json"]).await;
    let seen = |name: &str| rig.sent("tool").pop().unwrap().lines().any(|line| line.starts_with(name));
    assert_eq!(["CALLER_ONLY", "HUB_ONLY", "PIAZZA", "BUN_OPTIONS"].map(seen), [true, false, false, false]);

    let session = server.session(&object(&run)["session"]);
    while session.attempt("session.reload", json!({})).await.0 != 200 {}
    session.prompt("And here?").await;
    session.answer("once").await;
    session.settles("idle").await;
    assert_eq!(["CALLER_ONLY", "HUB_ONLY", "PIAZZA", "BUN_OPTIONS"].map(seen), [false, true, false, false]);
    assert!(!rig.sent("tool").concat().contains(PASSWORD));
}

#[tokio::test]
async fn the_exit_status_tells_failure_from_misuse() {
    let rig = Rig::new().await;
    let check = async |arguments: &[&str], status: i32, words: &str| {
        let run = rig.piazza(&[&["run"], arguments].concat()).await;
        assert_eq!((run.status, run.stdout.as_str()), (status, ""), "{}", run.stderr);
        assert_has(run.stderr, words);
    };
    check(&[], 2, "There is no prompt").await;
    check(&["Hi", "-C", "missing"], 2, "Could not open").await;
    assert_has(rig.piazza(&["sesions", "-p", "0"]).await.stderr, "`piazza --help` lists the commands");
    check(&["Hi", "--session", "nothing"], 2, "There is no session").await;
    check(&["Hi", "--model", "scripted/nothing"], 2, "Model not found").await;
    check(&["Hi", "--thinking", "hard"], 2, "The levels are").await;
    assert_eq!(rig.model.requests().len(), 0);
    rig.model.script([Reply::status(400)]);
    check(&["Hi"], 1, "Bad Request").await;
    rig.model.script(vec![Reply::tool("read", json!({"path": "README.md"})); 5]);
    check(&["Hi", "--max-turns", "2"], 1, "limit of turns").await;
    assert_eq!(rig.model.requests().len(), 3);
    std::fs::remove_file(rig.home.path.join(".pi/agent/models.json")).unwrap();
    check(&["Hi"], 2, "No model provider is set up").await;
}

#[tokio::test]
async fn stopping_the_script_stops_its_run() {
    for (name, status) in [("INT", 130), ("TERM", 130), ("KILL", -1)] {
        let rig = Rig::new().await;
        rig.model.script([Reply::bash(LASTING)]);
        let child = rig.command(PIAZZA, &["run", "Wait", "--auto-approve"]).spawn().unwrap();
        let command = lasting_command(&rig).await;
        signal(name, child.id().unwrap());
        assert_eq!(finish(child).await.status, status);
        eventually("the command has ended", || !is_alive(command)).await;
        let lock = std::fs::File::open(rig.home.path.join("data/private/hub.lock")).unwrap();
        eventually("the hub has exited", || lock.try_lock().is_ok()).await;
        assert_eq!(rig.model.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_session_goes_back_and_forth_between_piazza_and_pi() {
    let rig = Rig::new().await;
    assert_eq!(rig.pi(&["--print", "one"]).await.stdout, "ok\n");
    let run = rig.piazza(&["run", "two", "--continue", "--output", "json"]).await;
    assert_eq!(rig.sent("user"), ["one", "two"]);

    // Neither a Pi that is still running here, nor a new session in which nothing is said, gets in the way.
    let server = rig.serve().await;
    let session = server.session(&object(&run)["session"]);
    session.ask("three").await;
    server.create().await.call("session.options", json!({})).await;
    rig.pi(&["--continue", "--print", "four"]).await;
    let view = session.ask("five").await;
    assert_eq!(rig.sent("user"), ["one", "two", "three", "four", "five"]);
    assert_eq!(outline(&view).len(), 10);

    let begun_here = server.create().await;
    begun_here.ask("first").await;
    rig.pi(&["--session", begun_here.id.as_str().unwrap(), "--print", "second"]).await;
    assert_eq!(rig.sent("user"), ["first", "second"]);
}

#[tokio::test]
async fn a_model_is_chosen_for_the_session_alone() {
    let rig = Rig::new().await;
    let settings = rig.home.read(".pi/agent/settings.json");
    rig.piazza(&["run", "Hi", "--model", "scripted/thinker", "--thinking", "max"]).await;
    rig.piazza(&["run", "Again", "--continue"]).await;
    rig.piazza(&["run", "Another"]).await;
    let asked = |request: &Value| json!([request["model"], request["reasoning_effort"]]);
    let asked: Value = rig.model.requests().iter().map(asked).collect();
    assert_eq!(asked, json!([["thinker", "max"], ["thinker", "max"], ["basic", null]]));
    assert_eq!(rig.home.read(".pi/agent/settings.json"), settings);
}

#[tokio::test]
async fn other_clients_messages_do_not_run_on_a_scripts_terms() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    rig.model.script([Reply::of([Step::wait("go"), Step::text("For the script")]), Reply::bash("touch made")]);
    let run = rig.command(PIAZZA, &["run", "Wait", "--auto-approve"]).spawn().unwrap();
    eventually("the run is on", || rig.model.requests().len() == 1).await;
    let session = server.session(&server.call("session.list", json!({})).await["sessions"][0]["id"]);
    session.call("session.prompt", json!({"text": "Mine", "mode": "followUp"})).await;
    rig.model.open("go");
    assert_eq!(finish(run).await.stdout, "For the script\n");
    session.until(|view| view["state"] == "waiting").await;
}

#[tokio::test]
async fn a_run_that_is_stopped_from_either_side_says_so_and_loses_no_message() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    for (round, is_killed) in [false, true].into_iter().enumerate() {
        rig.model.script([Reply::of([Step::wait("never")])]);
        let run = rig.command(PIAZZA, &["run", "Wait"]).spawn().unwrap();
        eventually("the run is on", || rig.model.requests().len() > round).await;
        let session = server.session(&server.call("session.list", json!({})).await["sessions"][0]["id"]);
        session.prompt("Mine").await;
        if is_killed {
            signal("KILL", run.id().unwrap());
            assert_eq!(session.until(|view| view["state"] == "held").await["queue"][0]["text"], "Mine");
        } else {
            assert_eq!(session.stop().await, json!(["Mine"]));
            assert_eq!(finish(run).await.status, 130);
        }
    }
}
