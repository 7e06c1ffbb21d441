//! Stopping for an upgrade, and going back from one.

use crate::rig::*;
use tokio::io::{AsyncBufReadExt, BufReader};

#[tokio::test]
async fn stop_waits_for_a_run_and_its_follow_up_unless_told_not_to() {
    let rig = Rig::new().await;
    assert_eq!(rig.piazza(&["stop"]).await.stdout, "Piazza is not running.\n");
    let mut server = rig.serve().await;
    assert_eq!(server.attempt("hub.stop", json!({})).await.0, 403);
    let slow = |gate| Reply::of([Step::text("Working. "), Step::wait(gate), Step::text("Done.")]);
    rig.model.script([slow("first"), Reply::text("Also done."), slow("never")]);
    let session = server.create().await;
    let id = session.id.clone();
    session.prompt("One").await;
    session.shows("Working.").await;
    session.call("session.prompt", json!({"text": "Two", "mode": "followUp"})).await;
    let mut stop = rig.command(PIAZZA, &["stop"]).spawn().unwrap();
    let said = BufReader::new(stop.stderr.as_mut().unwrap()).lines().next_line().await.unwrap();
    assert_has(said.unwrap(), "Waiting for runs to finish");
    assert_eq!(session.read().await["state"], "running");
    rig.model.open("first");
    assert_eq!(finish(stop).await.stdout, "Piazza has stopped.\n");
    assert!(server.child.wait().await.unwrap().success());

    let server = rig.serve().await;
    let session = server.session(&id);
    let whole = ["user: One", "assistant: Working. Done.", "user: Two", "assistant: Also done."];
    assert_eq!(outline(&session.settles("idle").await), whole);
    session.prompt("Three").await;
    eventually("the model is asked", || rig.model.requests().len() == 3).await;
    assert_eq!(rig.piazza(&["stop", "--now"]).await.stdout, "Piazza has stopped.\n");
    rig.serve().await.session(&id).settles("held").await;
}

#[tokio::test]
async fn stop_lets_a_script_have_its_answer() {
    let rig = Rig::new().await;
    rig.model.script([Reply::of([Step::wait("go"), Step::text("Done.")])]);
    let run = rig.command(PIAZZA, &["run", "Slowly"]).spawn().unwrap();
    eventually("the model is asked", || rig.model.requests().len() == 1).await;
    let mut stop = rig.command(PIAZZA, &["stop"]).spawn().unwrap();
    BufReader::new(stop.stderr.as_mut().unwrap()).lines().next_line().await.unwrap();
    rig.model.open("go");
    let run = finish(run).await;
    assert_eq!((run.status, run.stdout.as_str()), (0, "Done.\n"), "{}", run.stderr);
    assert_eq!(finish(stop).await.stdout, "Piazza has stopped.\n");
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched_and_its_backup_is_named() {
    let rig = Rig::new().await;
    rig.serve().await.end("TERM").await;
    let file = rig.home.path.join("data/private/state.db");
    let db = rusqlite::Connection::open(&file).unwrap();
    let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    db.pragma_update(None, "user_version", format + 1).unwrap();
    drop(db);
    let before = std::fs::read(&file).unwrap();
    let refused = rig.piazza(&["sessions", "list"]).await;
    assert_eq!(refused.status, 2);
    assert_has(refused.stderr, "state.db was written by a newer Piazza\nUpdate Piazza, or set PIAZZA_DATA_DIR");
    let backup = rig.home.write(&format!("data/private/state.db.format-{format}"), "");
    assert_has(rig.piazza(&["sessions", "list"]).await.stderr, backup.to_str().unwrap());
    assert!(std::fs::read(&file).unwrap() == before);
}
