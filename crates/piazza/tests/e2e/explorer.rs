//! A workspace's files: listing, saving, filing, watching and searching.

use crate::files::*;
use crate::rig::*;
use crate::socket::Socket;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

async fn with_two_roots() -> (Rig, Server) {
    let rig = without_pi().await;
    rig.home.write("api/routes.ts", "export const retryBudget = 3; // greet\n");
    rig.home.write("project/test.workspace.json", json!({"context": ["../api"]}).to_string());
    let server = rig.serve_with(&["--trust"]).await;
    (rig, server)
}

#[tokio::test]
async fn a_save_keeps_the_files_form_and_never_overwrites_what_it_has_not_read() {
    let (rig, server) = with_two_roots().await;
    let file = rig.home.write("api/run.sh", "\u{feff}one\r\ntwo");
    fs::set_permissions(&file, Permissions::from_mode(0o751)).unwrap();
    let read = server.here("file.read", json!({"path": file})).await;
    assert_eq!((&read["text"], &read["editable"]), (&json!("one\ntwo"), &json!(true)));
    let save = async |path: &str, version: &Value| {
        server.try_here("file.write", json!({"path": path, "text": "ü\n1\ntwo", "version": version})).await
    };
    let (_, saved) = save("../api/run.sh", &read["version"]).await;
    assert_eq!(
        (rig.home.read("api/run.sh"), file.metadata().unwrap().permissions().mode() & 0o777),
        ("\u{feff}ü\r\n1\r\ntwo".into(), 0o751)
    );
    assert_eq!(server.here("file.read", json!({"path": file})).await["version"], saved["version"]);
    assert_eq!(
        [save("../api/run.sh", &read["version"]).await.0, save("../api/run.sh", &Value::Null).await.0],
        [409; 2]
    );
    fs::remove_file(&file).unwrap();
    assert_eq!(
        [save("../api/run.sh", &saved["version"]).await.0, save("new/made.txt", &Value::Null).await.0],
        [409, 200]
    );

    for (bytes, kind) in
        [(b"caf\xe9".to_vec(), "invalid"), (b"a\0b".to_vec(), "binary"), (vec![b'a'; 5 << 20], "large")]
    {
        let file = rig.home.write("project/odd", &bytes);
        let read = server.here("file.read", json!({"path": "odd"})).await;
        assert_eq!(
            (&read["kind"], &read["editable"], save("odd", &read["version"]).await.0),
            (&json!(kind), &json!(false), 400)
        );
        assert!(fs::read(file).unwrap() == bytes);
    }
}

#[tokio::test]
async fn no_method_reaches_outside_the_roots() {
    let (rig, server) = with_two_roots().await;
    let secret = rig.home.write("outside/secret.txt", "needle");
    symlink(secret.parent().unwrap(), rig.home.project.join("folder")).unwrap();
    symlink(&secret, rig.home.project.join("link")).unwrap();
    symlink(rig.home.path.join("outside/new"), rig.home.project.join("dangling")).unwrap();
    let session = server.create().await.id;
    for path in [
        "../outside/secret.txt",
        "src/../../outside/new",
        secret.to_str().unwrap(),
        "folder/secret.txt",
        "folder/new",
        "link",
        "dangling",
    ] {
        let follows = ["file.read", "file.list", "file.write", "file.download", "file.edit", "comment.add"];
        let names = ["file.makeFolder", "file.delete", "file.upload", "file.rename"];
        for method in follows.into_iter().chain(names.into_iter().filter(|_| path.contains('/'))) {
            let params = json!({"path": path, "text": "x", "data": "", "to": "moved", "quote": "x", "line": 1, "session": session});
            assert_eq!(server.try_here(method, params).await.0, 403, "{method} {path}");
        }
    }
    assert_eq!(server.try_here("file.rename", json!({"path": "README.md", "to": "folder/taken"})).await.0, 403);
    assert_eq!(server.try_here("file.delete", json!({"path": "../api"})).await.0, 403);
    for method in ["file.search", "index.search"] {
        assert_eq!(server.here(method, json!({"query": "needle"})).await["matches"], json!([]));
    }
    server.here("file.delete", json!({"path": "folder"})).await;
    assert_eq!(
        (fs::read_dir(secret.parent().unwrap()).unwrap().count(), rig.home.read("outside/secret.txt")),
        (1, "needle".into())
    );
}

#[tokio::test]
async fn files_are_made_moved_deleted_and_restored_and_git_marks_them_without_running_anything() {
    let (rig, server) = with_two_roots().await;
    rig.home.write("project/.gitattributes", "* filter=spy\n");
    for (key, value) in [("filter.spy.clean", "touch ran; cat"), ("core.fsmonitor", "touch ran")] {
        assert!(rig.home.command("git").args(["config", key, value]).status().unwrap().success());
    }
    let begun = server.here("file.upload", json!({"path": "src/a.png", "data": "AAE=", "more": true})).await;
    server.here("file.upload", json!({"path": "src/a.png", "data": "Ag==", "id": begun["id"]})).await;
    let download = server.here("file.download", json!({"path": "src/a.png"})).await;
    assert_eq!(server.call("download.read", json!({"id": download["id"], "offset": 0})).await["data"], "AAEC");
    server.here("file.makeFolder", json!({"path": "src/zone"})).await;
    assert_eq!(
        each(&server.here("file.list", json!({"path": "src"})).await["entries"], "path"),
        json!(["src/zone", "src/a.png", "src/greet.js"])
    );
    assert_eq!(server.try_here("file.rename", json!({"path": "src/a.png", "to": "README.md"})).await.0, 409);
    server.here("file.rename", json!({"path": "src/a.png", "to": "../api/b.png"})).await;
    let trashed = server.here("file.delete", json!({"path": "src"})).await;
    rig.home.write("project/README.md", "# Greeter\n\nSays HELLO.\n");
    let changes = server.here("file.status", json!({})).await["changes"].take();
    assert_eq!(each(&changes, "mark"), json!(["modified", "deleted", "untracked", "untracked"]), "{changes}");
    assert_eq!((&changes[1]["path"], rig.home.project.join("ran").exists()), (&json!("src/greet.js"), false));
    server.here("file.restore", json!({"path": "src", "id": trashed["id"]})).await;
    assert_has(rig.home.read("project/src/greet.js"), "Hello");
}

#[tokio::test]
async fn the_users_editor_is_opened_at_the_line() {
    let mut rig = without_pi().await;
    rig.set("PIAZZA_EDITOR", r#"sh -c 'echo "$@" > "$HOME/new" && mv "$HOME/new" "$HOME/opened"' code"#);
    rig.serve().await.here("file.edit", json!({"path": "README.md", "line": 3})).await;
    eventually("the editor has run", || rig.home.path.join("opened").exists()).await;
    assert_eq!(rig.home.read("opened"), format!("--goto {}/README.md:3\n", rig.home.project.display()));
}

#[tokio::test]
async fn what_is_open_is_watched_and_polled_when_the_system_has_no_watch_left() {
    for limit in [1000, 0] {
        let rig = without_pi().await;
        // The limit is that of a user namespace of this hub's own.
        let script = format!(r#"echo {limit} > /proc/sys/user/max_inotify_watches && exec "$@""#);
        let server = rig.serve_under(rig.command("unshare", &["-r", "sh", "-c", &script, "sh", PIAZZA])).await;
        let mut socket = Socket::signed_in(&server).await;
        let params = json!({"workspace": server.workspace, "paths": ["README.md", "src"]});
        socket.send(&json!({"jsonrpc": "2.0", "id": 1, "method": "file.watch", "params": params}).to_string()).await;
        socket.receive().await;
        for (file, shown) in [("README.md", "README.md"), ("src/new.js", "src")] {
            rig.home.write(&format!("project/{file}"), "changed");
            while !list(&socket.receive().await["params"]["paths"]).contains(&json!(shown)) {}
        }
    }
}

#[tokio::test]
async fn staging_in_a_linked_worktree_is_noticed() {
    let rig = without_pi().await;
    let (server, linked) = (rig.serve().await, rig.home.project.with_file_name("linked"));
    let git = async |arguments: &[&str]| assert!(rig.command("git", arguments).status().await.unwrap().success());
    git(&["worktree", "add", "--quiet", "../linked"]).await;
    rig.home.write("linked/README.md", "changed");
    let params = json!({"workspace": server.call("workspace.open", json!({"path": linked})).await["id"], "paths": []});
    let mut socket = Socket::signed_in(&server).await;
    socket.send(&json!({"jsonrpc": "2.0", "id": 1, "method": "file.watch", "params": params}).to_string()).await;
    socket.receive().await;
    git(&["-C", "../linked", "add", "README.md"]).await;
    assert_eq!(socket.receive().await["method"], "file.changed");
}

#[tokio::test]
async fn searches_cover_every_root_and_honour_ignore_files() {
    let (rig, server) = with_two_roots().await;
    rig.home.write("project/.gitignore", "built/\n");
    rig.home.write("project/built/greet.js", "greet retry budget");
    rig.home.write("project/notes.md", "Intro\r\n\r\nWe retried once. 重试预算\r\n");
    let places = async |method: &str, params: Value| {
        let found = server.here(method, params).await;
        list(&found["matches"])
            .iter()
            .map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(places("file.search", json!({"query": "greet"})).await, ["src/greet.js:1", "../api/routes.ts:1"]);
    assert_eq!(
        places("file.search", json!({"query": "GREET", "ignoreCase": true, "glob": "*.md"})).await,
        ["README.md:1"]
    );
    assert_eq!(places("file.search", json!({"query": "^Intro$", "regex": true})).await, ["notes.md:1"]);
    assert_eq!(
        server.here("file.search", json!({"query": "(name)"})).await["matches"][0]["snippet"],
        json!(["export function greet", "(name)", " {"])
    );
    assert_eq!(server.try_here("file.search", json!({"query": "(", "regex": true})).await.0, 400);
    let found = server.here("file.find", json!({"query": "grejs"})).await;
    assert_eq!(found["paths"], json!([{"path": "src/greet.js", "pieces": ["src/", "gre", "et.", "js"]}]));

    let status = async |state: &str| {
        server.until("index.status", json!({"workspace": server.workspace}), |it| it["state"] == state).await
    };
    assert_eq!(status("ready").await["files"], 6);
    assert_eq!(places("index.search", json!({"query": "retry budget"})).await, ["../api/routes.ts:1", "notes.md:3"]);
    assert_eq!(places("index.search", json!({"query": "预算"})).await, ["notes.md:3"]);
    server.here("file.delete", json!({"path": "notes.md"})).await;
    status("stale").await;
    assert_eq!(places("index.search", json!({"query": "retry"})).await, ["../api/routes.ts:1"]);
    server.here("index.rebuild", json!({})).await;
    assert_eq!(status("ready").await["files"], 5);
}

#[tokio::test]
async fn an_ignore_file_that_is_huge_or_a_pipe_is_not_read() {
    let rig = without_pi().await;
    let huge = "*\n".repeat(1 << 20);
    for folder in ["fit", "huge", "pipe", "linked"] {
        rig.home.write(&format!("project/{folder}/notes"), "needle");
    }
    rig.home.write("project/huge/.gitignore", &huge);
    rig.sh("mkfifo pipe/.ignore && ln -s ../pipe/.ignore linked/.gitignore");
    let server = rig.serve().await;
    let found = async || {
        let found = server.here("file.search", json!({"query": "needle"})).await;
        list(&found["matches"]).iter().map(|it| it["path"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(found().await, ["fit/notes"]);
    rig.home.write("project/.ignore", &huge);
    assert_eq!(found().await, ["fit/notes"]);
}
