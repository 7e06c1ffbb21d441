use crate::rig::*;
use std::time::{Duration, Instant};

const DAY_MS: i64 = 86_400_000;

/// Its time never comes during a test.
fn leap_days(prompt: &str) -> Value {
    json!({"prompt": prompt, "when": {"type": "cron", "expression": "0 9 29 2 *"}, "timeZone": "Europe/Rome"})
}

fn with(mut plan: Value, more: Value) -> Value {
    plan.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    plan
}

fn soon() -> Value {
    let at = (jiff::Timestamp::now() + Duration::from_secs(5)).to_string().replace('Z', "");
    json!({"when": {"type": "once", "at": at}, "timeZone": "UTC"})
}

/// Leaves a schedule as a hub finds it whose clock has moved on.
fn make_overdue(rig: &Rig, schedule: &Value, days: i64) {
    let db = rusqlite::Connection::open(rig.home.path.join("data/private/state.db")).unwrap();
    let next = jiff::Timestamp::now().as_millisecond() - days * DAY_MS;
    assert_eq!(db.execute("UPDATE schedules SET next = ? WHERE id = ?", (next, schedule["id"].as_str())).unwrap(), 1);
}

async fn all(server: &Server) -> Vec<Value> {
    list(&server.call("schedule.list", json!({})).await["schedules"]).to_vec()
}

/// Waits until a schedule has had at least so many runs, and returns it.
async fn after_runs(server: &Server, schedule: &Value, count: usize) -> Value {
    let began = Instant::now();
    loop {
        let found = all(server).await.into_iter().find(|it| it["id"] == schedule["id"]).unwrap();
        if list(&found["runs"]).len() >= count {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "still waiting, with {found:#}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Returns once the hub has gone through what is due: it reports a schedule whose folder is gone.
async fn after_a_round(rig: &Rig, server: &Server) {
    let file = rig.home.write("gone/file", "");
    let workspace = server.call("workspace.open", json!({"path": file.parent()})).await["id"].take();
    let probe = server.call("schedule.save", with(leap_days("Probe"), json!({"workspace": workspace}))).await;
    std::fs::remove_dir_all(file.parent().unwrap()).unwrap();
    make_overdue(rig, &probe, 1);
    // The hub sleeps until its next schedule, or until anything changes.
    server.call("settings.write", json!({})).await;
    let probe = after_runs(server, &probe, 1).await;
    assert_has(&probe["runs"][0]["problem"]["message"], "is gone");
    assert!(probe["next"].as_i64() > Some(jiff::Timestamp::now().as_millisecond()));
    server.call("schedule.remove", json!({"id": probe["id"]})).await;
}

#[tokio::test]
async fn times_missed_while_piazza_was_off_run_once_with_the_model_and_preset() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let terms = json!({"model": {"provider": "other", "id": "small"}, "preset": "readOnly"});
    let saved = server.here("schedule.save", with(leap_days("Report"), terms)).await;
    server.end("KILL").await;
    make_overdue(&rig, &saved, 12 * 366);
    rig.model.script([write("new.txt"), Reply::text("Done")]);

    let server = rig.serve().await;
    let ran = after_runs(&server, &saved, 1).await;
    let view = server.session(&ran["runs"][0]["session"]).shows("Done").await;
    assert_eq!((&outline(&view)[0], &rig.model.requests()[0]["model"]), (&"user: Report".to_owned(), &json!("small")));
    assert!(!rig.home.project.join("new.txt").exists() && !list(&rig.offered()).contains(&json!("write")));
    server.session(&ran["runs"][0]["session"]).settles("idle").await;
    after_a_round(&rig, &server).await;
    assert_eq!(all(&server).await, [with(saved, json!({"runs": [ran["runs"][0]]}))]);
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_run_that_is_due_waits_for_the_last_and_a_paused_one_does_not_come() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let saved = server.here("schedule.save", leap_days("Report")).await;
    rig.model.script([Reply::bash("touch file"), Reply::text("First"), Reply::text("Second")]);
    let first = server.session(&server.call("schedule.run", json!({"id": saved["id"]})).await["id"]);
    first.settles("waiting").await;
    assert_eq!(server.attempt("schedule.run", json!({"id": saved["id"]})).await.0, 409);
    make_overdue(&rig, &saved, 1);
    after_a_round(&rig, &server).await;
    assert_eq!(list(&all(&server).await[0]["runs"]).len(), 1);

    first.answer("once").await;
    let ran = after_runs(&server, &saved, 2).await;
    assert_eq!((&ran["runs"][1]["session"], &ran["next"]), (&first.id, &saved["next"]));
    assert_eq!(
        outline(&server.session(&ran["runs"][0]["session"]).shows("Second").await),
        ["user: Report", "assistant: Second"]
    );

    let paused = server.call("schedule.save", with(ran, json!({"paused": true}))).await;
    assert_eq!(paused["next"], Value::Null);
    assert_eq!(server.call("schedule.save", with(paused, json!({"paused": false}))).await["next"], saved["next"]);
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn one_run_comes_at_its_time_in_a_worktree_and_notifies() {
    let (rig, told) = (Rig::with_defaults().await, tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
    let server = rig.serve().await;
    server.call("settings.write", json!({"webhook": format!("http://{}/", told.local_addr().unwrap())})).await;
    rig.model.script([write("new.txt"), Reply::text("All written")]);
    let terms = json!({"prompt": "Write", "worktree": true, "setup": "touch ready"});
    let saved = server.here("schedule.save", with(soon(), terms)).await;

    let (mut hook, mut request) = (tokio::time::timeout(PATIENCE, told.accept()).await.unwrap().unwrap().0, Vec::new());
    while !request.ends_with(b"All written") {
        let read = tokio::io::AsyncReadExt::read_buf(&mut hook, &mut request).await.unwrap();
        assert!(read > 0, "{}", String::from_utf8_lossy(&request));
    }
    assert_has(String::from_utf8_lossy(&request), "Finished: Write");
    let (ran, made) =
        (all(&server).await.remove(0), server.call("worktree.list", json!({})).await["worktrees"][0].take());
    assert!(ran["runs"][0]["time"].as_u64() >= saved["next"].as_u64());
    assert_eq!((&ran["next"], &ran["runs"][0]["session"]), (&Value::Null, &made["session"]));
    assert_eq!(outline(&server.session(&made["session"]).read().await)[..2], ["shell: ", "user: Write"]);
    assert_eq!(rig.sh(&format!("git status -s; echo -; cd {}; git status -s", made["cwd"])), "-\n?? new.txt\n?? ready");

    let inside = server.call("schedule.save", with(leap_days("Again"), json!({"workspace": made["workspace"]}))).await;
    assert_eq!((&inside["workspace"], &inside["worktree"]), (&json!(server.workspace), &json!(true)));
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_run_whose_model_is_gone_is_held_with_its_prompt() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let model = json!({"model": {"provider": "other", "id": "retired"}});
    let saved = server.here("schedule.save", with(leap_days("Report"), model)).await;
    let run = server.session(&server.call("schedule.run", json!({"id": saved["id"]})).await["id"]);
    let view = run.settles("held").await;
    assert_has(&view["problem"]["message"], "retired");
    assert_eq!((&view["queue"][0]["text"], rig.model.requests().len()), (&json!("Report"), 0));
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_proposal_asks_even_with_full_access() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    session.call("session.setPreset", json!({"preset": "fullAccess"})).await;
    let propose = |cron| Reply::tool("propose_schedule", json!({"prompt": "Report", "cron": cron}));
    let told = rig.attempt(&session, [propose("0 9 29 2 *"), propose("at nine")]).await;
    assert_eq!((told[0].as_str(), all(&server).await.len()), (ASKED, 0));
    assert_has(&told[1], "is not a cron expression");

    rig.model.script([propose("0 9 29 2 *")]);
    session.prompt("Again").await;
    assert_eq!(session.answer("once").await["call"]["prompt"], "Report");
    let view = session.settles("idle").await;
    let saved = all(&server).await.remove(0);
    assert_eq!(
        (&saved["prompt"], &saved["preset"], &saved["model"]),
        (&json!("Report"), &json!("fullAccess"), &view["model"])
    );
}

#[tokio::test]
async fn a_schedule_that_cannot_run_is_refused() {
    let rig = Rig::new().await;
    rig.sh("rm -rf .git");
    let server = rig.serve().await;
    let cron = |expression| json!({"when": {"type": "cron", "expression": expression}});
    let once = |at| json!({"when": {"type": "once", "at": at}});
    for (change, said) in [
        (json!({"prompt": " "}), "The prompt is empty"),
        (json!({"timeZone": "Mars/Olympus"}), "There is no time zone"),
        (json!({"id": "7"}), "There is no schedule"),
        (json!({"worktree": true}), "repository"),
        (cron("* * * * * *"), "is not a cron expression\""),
        (cron("*/0 * * * *"), "is not a cron expression: "),
        (json!({"timeZone": "é".repeat(5000)}), "é…é"),
        (cron("é"), "is not a cron expression"),
        (cron("0 0 31 4 *"), "never comes"),
        (once("2020-01-01T09:00"), "has passed"),
        (once("tomorrow"), "is not a date and time"),
    ] {
        let (status, reply) = server.try_here("schedule.save", with(leap_days("Report"), change)).await;
        assert!((400..500).contains(&status), "{reply}");
        assert_has(&reply["error"]["message"], said);
    }
    assert!(all(&server).await.is_empty());
}
