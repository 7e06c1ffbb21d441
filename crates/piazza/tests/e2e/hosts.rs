//! Another home's Piazza as a host, through a command on this machine.

use crate::files::*;
use crate::rig::*;
use crate::socket::Socket;
use base64::prelude::*;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// What runs `script` with a home's environment, and leaves its id in that home's `link.pid`.
pub fn command_in(far: &Rig, script: &str) -> Vec<String> {
    let variables = far.home.env.iter().map(|(name, value)| format!("{name}={value}"));
    let shell = ["sh".into(), "-c".into(), format!("echo $$ > ~/link.pid; {script}"), PIAZZA.into()];
    ["env".into(), "-i".into()].into_iter().chain(variables).chain(shell).collect()
}

pub const APP_SERVER: &str = r#"exec "$0" app-server"#;

/// Puts a script ahead of all else on a home's `PATH`.
pub fn install(rig: &mut Rig, name: &str, script: &str) {
    let file = rig.home.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    rig.set("PATH", format!("{}:{}", file.parent().unwrap().display(), rig.home.env["PATH"]));
}

fn link(far: &Rig) -> u32 {
    far.home.read("link.pid").trim().parse().unwrap()
}

impl Server {
    pub async fn add_host(&self, name: &str, reach: Value) -> (u16, Value) {
        self.call("host.save", json!({"name": name, "reach": reach})).await;
        self.attempt("host.connect", json!({"name": name})).await
    }

    async fn add_home(&self, name: &str, far: &Rig, script: &str) -> Value {
        let (status, host) = self.add_host(name, json!({"type": "command", "command": command_in(far, script)})).await;
        assert_eq!(status, 200, "{host}");
        host
    }

    /// Makes a host's project the workspace that `here` and `create` mean.
    pub async fn move_to(&mut self, host: &str, far: &Rig) {
        let workspace = self.call("workspace.open", json!({"host": host, "path": far.home.project})).await;
        self.workspace = workspace["id"].as_str().unwrap().into();
    }

    pub async fn host_is(&self, state: &str) -> Value {
        self.until("host.list", json!({}), |it| it["hosts"][0]["state"] == state).await["hosts"][0].take()
    }
}

impl Socket {
    async fn ask(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()).await;
        while self.receive().await["id"] != 1 {}
    }

    async fn hears(&mut self, method: &str, condition: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut message = self.receive().await;
            if message["method"] == method && condition(&message["params"]) {
                return message["params"].take();
            }
        }
    }
}

#[tokio::test]
async fn a_hosts_workspace_works_as_a_local_one_does() {
    let (near, far) = (without_pi().await, Rig::new().await);
    let (mut server, far_server) = (near.serve().await, far.serve().await);
    let host = server.add_home("far", &far, APP_SERVER).await;
    assert_eq!([&host["version"], &host["problem"]], [&json!(env!("CARGO_PKG_VERSION")), &Value::Null]);
    let own = std::mem::take(&mut server.workspace);
    server.move_to("far", &far).await;
    assert_eq!(server.workspace, format!("{}@far", far_server.workspace));
    server
        .until("workspace.list", json!({}), |it| each(&it["workspaces"], "id") == json!([own, server.workspace]))
        .await;

    let (mut status, mut notices) = (Socket::signed_in(&server).await, Socket::signed_in(&server).await);
    status.ask("hub.subscribe", json!({})).await;
    notices.ask("presence.set", json!({"notices": ["waiting"]})).await;
    notices.ask("file.watch", json!({"workspace": server.workspace, "paths": ["made.txt"]})).await;
    let session = server.create().await;
    let mut socket = Socket::follow(&session, Value::Null).await;
    let start = json!({"host": "far", "name": "a.txt", "data": "YWJj", "more": true});
    let id = server.call("attachment.upload", start).await["id"].take();
    server.call("attachment.upload", json!({"id": id, "name": "a.txt", "data": "ZGVm"})).await;
    far.model.script([Reply::bash("echo made > made.txt"), Reply::text("Marzipan is done")]);
    session.call("session.prompt", json!({"text": "Make it", "attachments": [id]})).await;
    assert_eq!(notices.hears("hub.notice", |_| true).await["session"], session.id);
    let waiting = status.hears("hub.status", |it| it["sessions"][0]["state"] == "waiting").await;
    assert_eq!([&waiting["sessions"][0]["id"], &waiting["hosts"][0]["name"]], [&session.id, &json!("far")]);
    assert_eq!(server.listed(json!({"filter": "waiting"})).await, json!([session.id]));
    let mut late = Socket::follow(&session, Value::Null).await;
    session.answer("once").await;
    let view = session.settles("idle").await;
    assert_has(&far.sent("user")[0], &far.home.path.join("data/attachments").display().to_string());
    socket.agrees_with(&session).await;
    late.agrees_with(&session).await;
    notices.hears("file.changed", |it| *it == json!({"workspace": server.workspace, "paths": ["made.txt"]})).await;

    let events = server.get(&format!("/api/sessions/{}/events", session.id.as_str().unwrap()));
    let first = events.basic_auth("pi", Some(PASSWORD)).send().await.unwrap().chunk().await.unwrap().unwrap();
    assert_has(String::from_utf8_lossy(&first), "event: snapshot");
    let found = |it: &Value| each(&it["sessions"], "id") == json!([session.id]);
    server.until("session.list", json!({"query": "marzipan"}), found).await;
    server.until("usage.read", json!({}), |it| it["rows"][0]["workspace"] == server.workspace).await;
    assert_has(session.export("markdown").await, "Marzipan is done");
    assert_eq!(server.here("round.list", json!({"session": session.id})).await["rounds"][0]["session"], session.id);
    let diff = server.here("diff.list", json!({"source": {"type": "session", "session": session.id}})).await;
    assert_eq!(each(&diff["files"], "path"), json!(["made.txt"]));
    assert_eq!(server.here("file.read", json!({"path": "made.txt"})).await["text"], "made\n");
    session.call("session.rewind", json!({"item": view["items"][0]["id"], "files": true})).await;
    assert!(!far.home.project.join("made.txt").exists());

    let terminal = server.here("terminal.open", json!({"columns": 80, "rows": 24})).await["id"].take();
    server.call("terminal.write", json!({"id": terminal, "data": BASE64_STANDARD.encode("touch typed\n")})).await;
    eventually("the terminal has typed there", || far.home.project.join("typed").exists()).await;
    server.call("host.remove", json!({"name": "far"})).await;
    assert_eq!(session.attempt("session.read", json!({})).await.0, 404);
    eventually("the link has ended", || !is_alive(link(&far))).await;
    assert_eq!(each(&server.call("workspace.list", json!({})).await["workspaces"], "id"), json!([own]));
}

fn store_at(rig: &Rig, id: &str, minute: u64) {
    let mut prompt = user(&format!("About {id}"));
    prompt["timestamp"] = format!("2026-01-01T00:{minute:02}:00.000Z").into();
    prompt["message"]["timestamp"] = (1_767_225_600_000 + minute * 60_000).into();
    let file = fs::File::options().append(true).open(store(rig, id, &chain([prompt]))).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_767_225_600 + minute * 60)).unwrap();
}

#[tokio::test]
async fn lists_are_merged_in_order_and_go_on_without_a_frozen_or_dead_host() {
    let [near, one, two] = [without_pi().await, without_pi().await, without_pi().await];
    for (rig, id, minute) in [
        (&near, "a", 6),
        (&one, "b", 5),
        (&two, "b", 5),
        (&two, "c", 4),
        (&one, "d", 3),
        (&near, "e", 2),
        (&one, "f", 1),
    ] {
        store_at(rig, id, minute);
    }
    let server = near.serve().await;
    server.add_home("one", &one, &format!("test ! -e ~/off || {{ echo No route >&2; exit 1; }}; {APP_SERVER}")).await;
    server.add_home("two", &two, APP_SERVER).await;
    server.call("workspace.open", json!({"host": "one", "path": one.home.project})).await;
    let all = json!(["a", "b@one", "b@two", "c@two", "d@one", "e", "f@one"]);
    server.until("session.list", json!({}), |it| each(&it["sessions"], "id") == all).await;
    let (mut paged, mut params) = (Vec::new(), json!({"limit": 2}));
    while params.get("cursor") != Some(&Value::Null) {
        let page = server.until("session.list", params.clone(), |it| it["total"] == 7).await;
        paged.extend(list(&each(&page["sessions"], "id")).to_vec());
        params["cursor"] = page["next"].clone();
    }
    assert_eq!(json!(paged), all);
    assert_eq!(server.listed(json!({"host": ""})).await, json!(["a", "e"]));
    assert_eq!(server.listed(json!({"host": "two"})).await, json!(["b@two", "c@two"]));
    assert_eq!(server.attempt("session.list", json!({"host": "three"})).await.0, 404);

    eventually("what the host has is stored", || near.has_stored("f@one") && near.has_stored("\"workspaces\":[{"))
        .await;
    signal("STOP", link(&one));
    let partial = server.call("session.list", json!({"query": "about"})).await;
    assert_eq!([&partial["indexing"], &partial["sessions"][0]["id"]], [&json!(true), &json!("a")]);
    assert_eq!(server.call("session.read", json!({"session": "c@two"})).await["id"], "c@two");
    one.home.write("off", "");
    signal("KILL", link(&one));
    let is_explained = |it: &Value| it["hosts"][0]["problem"].to_string().contains("No route");
    assert_eq!(server.until("host.list", json!({}), is_explained).await["hosts"][0]["state"], "down");
    let (status, refusal) = server.attempt("session.read", json!({"session": "d@one"})).await;
    assert_eq!(status, 502);
    assert_has(refusal, "one cannot be reached: No route");

    server.end("TERM").await;
    let run = near.piazza(&["run", "Hi", "--session", "c@two"]).await;
    assert_has(run.stderr, "That session is on two");
    let server = near.serve().await;
    server.until("session.list", json!({}), |it| each(&it["sessions"], "id") == all).await;
    let workspace = server.call("workspace.list", json!({"host": "one"})).await["workspaces"][0]["id"].take();
    assert_eq!(server.listed(json!({"workspace": workspace, "query": "D"})).await, json!(["d@one"]));
    fs::remove_file(one.home.path.join("off")).unwrap();
    server.host_is("connected").await;
}

#[tokio::test]
async fn a_host_that_is_wrong_or_of_another_version_is_explained() {
    let (near, far) = (without_pi().await, without_pi().await);
    let server = near.serve().await;
    let missing = server.add_host("far", json!({"type": "command", "command": ["no-such-program"]})).await;
    assert_has(missing.1, "Could not run no-such-program");
    let missing = server.add_host("far", json!({"type": "command", "command": ["sh", "-c", "no-such-piazza"]})).await;
    assert_has(missing.1, "Install Piazza there");
    let wrong = json!({"name": "a@b", "reach": {"type": "docker", "container": "web"}});
    assert_has(server.attempt("host.save", wrong).await.1, "cannot be a host's name");

    let older = r#"echo Welcome; "$0" app-server | sed -u 's/"piazza":"[^"]*"/"piazza":"0.0.1"/; s/notFound/novel/'"#;
    let host = server.add_home("far", &far, older).await;
    assert_eq!([&host["state"], &host["version"]], ["connected", "0.0.1"]);
    assert_has(&host["problem"]["message"], "far runs Piazza 0.0.1, and this is");
    assert_has(server.attempt("newer.method", json!({"host": "far"})).await.1, "Update the older one");
    assert_has(server.attempt("session.read", json!({"session": "none@far"})).await.1, "There is no session");

    // As its own host, it is listed twice and no more.
    server.add_home("far", &near, APP_SERVER).await;
    let twice = json!([server.workspace, format!("{}@far", server.workspace)]);
    server.until("workspace.list", json!({}), |it| each(&it["workspaces"], "id") == twice).await;
}

#[tokio::test]
async fn a_repository_is_cloned_whole_or_not_at_all() {
    let rig = without_pi().await;
    let server = rig.serve().await;
    let clone = async |repository: &str, path: &str| {
        server.attempt("workspace.clone", json!({"repository": repository, "path": path})).await
    };
    assert_has(clone("--upload-pack=touch ran", "~/new/copy").await.1, "git clone failed");
    assert_eq!(rig.sh("ls -A ~/new"), "");
    let source = rig.home.project.to_str().unwrap();
    assert_eq!([clone(source, "~/.pi").await.0, clone("/other", source).await.0], [409; 2]);
    assert_eq!(clone(source, "~/new/copy").await.1["name"], "copy");
    assert_has(rig.home.read("new/copy/README.md"), "Greeter");
}
