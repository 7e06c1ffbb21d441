//! Damaged session files, damaged databases and a full disk.

use crate::files::*;
use crate::rig::*;
use crate::socket::Socket;
use std::fs;

async fn problems(server: &Server) -> String {
    let mut socket = Socket::signed_in(server).await;
    socket.send(r#"{"jsonrpc": "2.0", "method": "hub.subscribe", "params": {}}"#).await;
    socket.receive().await["params"]["problems"].to_string()
}

/// Files that each hold the same talk, with the start of what is reported of them.
fn odd_files(rig: &Rig) -> Vec<(&'static str, String, &'static str)> {
    let talk = || [user("One"), answer("1"), user("Two"), answer("2")];
    let sound = lines(&chain(talk()));
    let relinked = |index: usize, field: &str, value: &str| {
        let mut entries = chain(talk());
        entries[index][field] = value.into();
        lines(&entries)
    };
    let [a, b, c, d] = talk();
    let hook = json!({"type": "message", "message": {"role": "hookMessage", "customType": "x", "content": "Unseen", "display": false}});
    let unknown = [a, json!({"type": "from_the_future", "message": 7}), b, json!({"type": "hologram"}), c, d, hook];
    let bodies = [
        ("cut-end", format!("{sound}{{\"type\":\"mess"), "The last line is cut off"),
        ("cut-middle", sound.replacen('\n', "\n{\"type\":\"mess\n", 1), "Line 3 is damaged"),
        ("crlf", sound.replace('\n', "\r\n"), ""),
        ("blank", sound.replace('\n', "\n\n \n"), ""),
        ("bom", sound.clone(), "The file has a byte order mark"),
        ("inner-bom", sound.replacen('\n', "\n\u{feff}", 1), "The file has a byte order mark"),
        ("orphan", relinked(2, "parentId", "lost"), "One entry has a broken link"),
        ("cycle", relinked(0, "parentId", "3"), "One entry has a broken link"),
        ("own-parent", relinked(3, "parentId", "3"), "One entry has a broken link"),
        ("same-id", relinked(3, "id", "1"), "One entry has a broken link"),
        ("v1", lines(&talk()), ""),
        ("v2", lines(&chain(unknown)), ""),
    ];
    let file = |(id, body, report): (&'static str, String, &'static str)| {
        let mut header = header(rig, id);
        header["version"] = id.strip_prefix('v').map_or(3, |version| version.parse().unwrap()).into();
        (id, format!("{}{header}\n{body}", if id == "bom" { "\u{feff}" } else { "" }), report)
    };
    bodies.map(file).into()
}

#[tokio::test]
async fn whole_entries_are_shown_damage_is_reported_and_no_file_changes() {
    let rig = without_pi().await;
    let (files, path) = (odd_files(&rig), |id: &str| format!(".pi/agent/sessions/--any--/{id}.jsonl"));
    files.iter().for_each(|(id, content, _)| drop(rig.home.write(&path(id), content)));
    let empty = rig.home.write(&path("empty"), "");
    let server = rig.serve().await;
    assert_eq!(list(&server.listed(json!({"query": "Two"})).await).len(), files.len());
    assert_has(&server.attempt("session.open", json!({"path": empty})).await.1, "is not a Pi session");
    for (id, content, report) in files {
        let session = server.session(&json!(id));
        let view = session.read().await;
        assert_eq!(outline(&view), ["user: One", "assistant: 1", "user: Two", "assistant: 2"], "{id}");
        assert_eq!(list(&view["damage"]).len(), usize::from(!report.is_empty()), "{id}: {}", view["damage"]);
        assert_has(&view["damage"], report);
        assert_eq!(session.call("session.tree", json!({})).await["total"], 4);
        let copy = server.session(&session.call("session.fork", json!({})).await["id"]).read().await;
        assert_eq!((outline(&copy), &copy["damage"]), (outline(&view), &json!([])), "{id}");
        assert_eq!(rig.home.read(&path(id)), content);
    }
}

#[tokio::test]
async fn pi_never_gets_a_file_that_it_would_choke_on_and_takes_its_repaired_copy() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    for (id, content, report) in
        odd_files(&rig).into_iter().filter(|(id, ..)| ["bom", "cycle", "orphan", "cut-end"].contains(id))
    {
        let file = rig.home.write(&format!("{id}.jsonl"), content);
        let mut session = server.session(&server.call("session.open", json!({"path": file})).await["id"]);
        if !report.contains("cut") {
            session.prompt("Three").await;
            assert_has(&session.settles("held").await["problem"]["hint"], "repaired copy");
            session = server.session(&session.call("session.fork", json!({})).await["id"]);
        }
        session.ask("Three").await;
        assert_eq!(rig.sent("user"), ["One", "Two", "Three"], "{id}");
    }
}

#[tokio::test]
async fn a_damaged_database_is_set_aside_and_rebuilt_or_restored() {
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes.fill(b'x'), |bytes| bytes[16_384..].fill(0xff), Vec::clear];
    for damage in damages {
        let rig = without_pi().await;
        store_talk(&rig, "kept", &["Hello"]);
        let server = rig.serve().await;
        server.session(&json!("kept")).call("session.mark", json!({"pinned": true})).await;
        server.end("TERM").await;
        let private = rig.home.path.join("data/private");
        for name in ["state.db", "index.db"] {
            let mut bytes = fs::read(private.join(name)).unwrap();
            damage(&mut bytes);
            fs::remove_file(private.join(name)).unwrap();
            if !bytes.is_empty() {
                fs::write(private.join(name), bytes).unwrap();
            }
        }
        let server = rig.serve().await;
        assert_eq!(server.listed(json!({"query": "hello", "filter": "pinned"})).await, json!(["kept"]));
        assert_has(problems(&server).await, "Its last backup has been restored");
        assert!(
            fs::read_dir(private).unwrap().any(|it| it
                .unwrap()
                .file_name()
                .to_string_lossy()
                .starts_with("state.db.damaged"))
        );
    }
}

#[tokio::test]
async fn a_full_disk_refuses_a_prompt_clearly_and_works_again_once_there_is_room() {
    let rig = Rig::new().await;
    store_talk(&rig, "kept", &["Hello", "Yes"]);
    // The data folder is a small disk that only this hub sees.
    let script = r#"mount -t tmpfs -o size=4m none "$PIAZZA_DATA_DIR" && exec "$@""#;
    let server = rig.serve_under(rig.command("unshare", &["-rm", "sh", "-c", script, "sh", PIAZZA])).await;
    let session = server.session(&json!("kept"));
    session.ask("One").await;
    let ballast = format!("/proc/{}/root{}/data/ballast", server.child.id().unwrap(), rig.home.path.display());
    assert!(fs::write(&ballast, vec![0; 4 << 20]).is_err());
    let (status, refusal) = session.attempt("session.prompt", json!({"text": "Lost? ".repeat(200_000)})).await;
    assert_eq!(status, 500);
    assert_has(refusal, "The disk is full");
    assert_has(problems(&server).await, "The disk is full");
    assert_eq!(outline(&session.settles("idle").await).len(), 4);
    fs::remove_file(ballast).unwrap();
    session.ask("Two").await;
    assert_eq!(rig.sent("user"), ["Hello", "One", "Two"]);
    server.until("session.list", json!({"query": "two"}), |page| page["total"] == 1).await;
    assert_eq!(problems(&server).await, "[]");
}

#[tokio::test]
async fn what_happened_while_the_disk_was_full_is_stored_once_there_is_room() {
    let rig = Rig::new().await;
    let script = r#"mount -t tmpfs -o size=8m none "$PIAZZA_DATA_DIR" && exec "$@""#;
    let server = rig.serve_under(rig.command("unshare", &["-rm", "sh", "-c", script, "sh", PIAZZA])).await;
    let data = format!("/proc/{}/root{}/data", server.child.id().unwrap(), rig.home.path.display());
    let session = server.create().await;
    rig.model.script([Reply::of([Step::text("Working"), Step::wait("go")])]);
    session.prompt("One").await;
    session.shows("Working").await;
    session.call("session.prompt", json!({"text": "Rather not", "mode": "followUp"})).await;
    assert!(fs::write(format!("{data}/ballast"), vec![0; 8 << 20]).is_err());
    session.call("queue.remove", json!({"id": session.read().await["queue"][0]["id"]})).await;
    rig.model.open("go");
    session.settles("idle").await;
    fs::remove_file(format!("{data}/ballast")).unwrap();
    let before = session.read().await;
    // The small disk goes with its hub.
    rig.sh(&format!("cp {data}/private/state.db {data}/private/state.db-wal ~/data/private"));
    server.end("KILL").await;
    let after = rig.serve().await.session(&before["id"]).read().await;
    assert_eq!((outline(&after), &after["state"], &after["queue"]), (outline(&before), &json!("idle"), &json!([])));
}

#[tokio::test]
async fn an_entry_that_did_not_fit_on_the_disk_leaves_nothing_in_pis_file() {
    let rig = Rig::new().await;
    let script = r#"mkdir -p ~/.pi/agent/sessions && mount -t tmpfs -o size=1m none ~/.pi/agent/sessions && exec "$@""#;
    let server = rig.serve_under(rig.command("unshare", &["-rm", "sh", "-c", script, "sh", PIAZZA])).await;
    let (session, long) = (server.create().await, "Two. ".repeat(5000));
    session.ask("One").await;
    let ballast = format!("/proc/{}/root{}/.pi/agent/sessions/x", server.child.id().unwrap(), rig.home.path.display());
    assert!(fs::write(&ballast, vec![0; 1 << 20]).is_err());
    session.prompt(&long).await;
    assert_has(&session.settles("held").await["problem"], "The disk is full");
    fs::remove_file(ballast).unwrap();
    session.call("session.retry", json!({})).await;
    let view = session.settles("idle").await;
    server.pis().into_iter().for_each(|pi| signal("KILL", pi));
    session.ask("Three").await;
    assert_eq!(rig.sent("user"), ["One", &long, "Three"]);
    assert!(!view.to_string().contains("damaged"));
}
