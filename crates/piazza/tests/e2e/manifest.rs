//! The workspace file and memory folders, and how they reach the agent.

use crate::files::*;
use crate::rig::*;

fn request(rig: &Rig) -> String {
    rig.model.requests().pop().unwrap().to_string()
}

#[tokio::test]
async fn the_file_reaches_the_agent_and_a_running_one_is_told_what_changed() {
    let rig = Rig::with_defaults().await;
    rig.home.write("api/.keep", "");
    rig.home.write("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships the shop\n---\nShip it.\n");
    let file = |instruction: &str| {
        let older = json!({"directories": [".", "../api"], "skills": [{"path": "~/skills"}], "instructions": [instruction], "models": {"pi": {"provider": "other", "model": "small"}}});
        rig.home.write("project/shop.workspace.json", older.to_string());
    };
    file("Lint first.");
    let server = rig.serve_with(&["--trust"]).await;
    let session = server.create().await;
    rig.model.script([Reply::of([Step::wait("go"), Step::tool("read", json!({"path": "README.md"}))])]);
    session.prompt("Go").await;
    eventually("the model is asked", || !rig.model.requests().is_empty()).await;
    for part in ["Lint first.", "/api is also a root", "Ships the shop", "\"model\":\"small\""] {
        assert_has(request(&rig), part);
    }
    file("Test first.");
    rig.model.open("go");
    session.settles("idle").await;
    assert_has(rig.sent("user").concat(), "No longer holds: Lint first.\n\nNew: Test first.");
    assert_eq!(rig.model.requests().len(), 2);

    rig.home.write("project/shop.workspace.json", "{\n  \"name\": oops\n}");
    let workspace = server.here("workspace.read", json!({})).await;
    assert_has(&workspace["warnings"], "line 2 column 11");
    assert_eq!(each(&workspace["roots"], "path"), json!([".", "../api"]));
    server.create().await.ask("Again").await;
    assert_has(request(&rig), "Test first.");
}

#[tokio::test]
async fn settings_are_written_back_and_only_the_users_own_change_is_trusted() {
    let rig = without_pi().await;
    ["api", "other"].into_iter().for_each(|name| drop(rig.home.write(&format!("{name}/.keep"), "")));
    let old = "\u{feff}{\r\n  // Ours.\r\n  \"mine\": 1,\r\n  \"directories\": [\".\", \"../other\"],\r\n  \"permissions\": { \"git\": \"allow\" },\r\n}\r\n";
    rig.home.write("project/test.workspace.json", old);
    let server = rig.serve().await;
    let changes = json!({"context": ["../other", "../api"], "permissions": {"network": "allow"}});
    let workspace = server.here("workspace.configure", json!({"changes": changes})).await;
    assert_eq!(
        (each(&workspace["roots"], "path"), &workspace["permissions"]["network"]),
        (json!([".", "../api"]), &json!("allow"))
    );
    assert_eq!(each(&workspace["claims"], "name"), json!(["git", rig.home.path.join("other")]));
    let new = rig.home.read("project/test.workspace.json");
    assert!(new.starts_with("\u{feff}{\r\n  // Ours.\r\n  \"mine\": 1,\r\n") && !new.contains("directories"), "{new}");
    assert_eq!(server.here("workspace.settings", json!({})).await["settings"]["context"], changes["context"]);
    assert_eq!(server.try_here("workspace.configure", json!({"changes": {"instructions": 7}})).await.0, 400);
    assert_eq!(rig.home.read("project/test.workspace.json"), new);

    assert_eq!(server.attempt("workspace.create", json!({"path": "~/api", "name": "é".repeat(199)})).await.0, 400);
    let made = server.call("workspace.create", json!({"path": "~/api", "name": "The API"})).await;
    assert_eq!(
        (&made["name"], &made["file"]),
        (&json!("The API"), &json!(rig.home.path.join("api/the-api.workspace.json")))
    );
    assert_eq!(server.call("folder.list", json!({"path": "~/api"})).await["workspaceFiles"], json!([made["file"]]));
}

#[tokio::test]
async fn memory_is_told_searched_and_read_only_unless_writable() {
    let rig = Rig::with_defaults().await;
    rig.home.write("notes/AGENTS.md", "One file for each decision.");
    rig.home.write("notes/db.md", "# Choices\nWe chose Postgres.");
    ["diary/.keep", "off/.keep", "project/inner/.keep"].into_iter().for_each(|file| drop(rig.home.write(file, "")));
    let server = rig.serve().await;
    server.call("settings.write", json!({"memory": {"notes": "~/notes", "diary": "~/diary", "off": "~/off"}})).await;
    let memory = json!({"diary": {"writable": true}, "off": {"enabled": false}, "inner": "inner"});
    let roots = server.here("workspace.configure", json!({"changes": {"memory": memory}})).await["roots"].take();
    assert_eq!(
        (each(&roots, "name"), each(&roots, "writable")),
        (json!(["project", "diary", "notes", "inner"]), json!([true, true, false, false]))
    );

    let script = |path: &str| Reply::bash(&format!("node -e 'fs.writeFileSync(`{path}`, ``)'"));
    let search = Reply::tool("search_workspace", json!({"query": "postgres"}));
    let calls = [
        search,
        write("../notes/a"),
        write("inner/a"),
        script("../notes/b"),
        script("inner/b"),
        write("../diary/a"),
        script("../diary/b"),
    ];
    let results = rig.attempt(&server.create().await, calls).await;
    assert_eq!(results[0], "../notes/db.md:2: We chose Postgres.");
    assert_has(&results[1], "read-only memory folder");
    assert_has(request(&rig), "One file for each decision.");
    let made = ["notes/a", "project/inner/a", "notes/b", "project/inner/b", "diary/a", "diary/b"]
        .map(|it| rig.home.path.join(it).exists());
    assert_eq!(made, [false, false, false, false, true, true], "{results:#?}");
    assert_eq!(server.try_here("file.write", json!({"path": "../notes/c", "text": ""})).await.0, 403);
}

#[tokio::test]
async fn settings_that_are_written_at_once_are_all_kept() {
    let rig = without_pi().await;
    let server = rig.serve().await;
    let changes: Vec<_> = (0..40).map(|it| json!({"memory": {format!("notes{it}"): "~/notes"}})).collect();
    futures_util::future::join_all(changes.into_iter().map(|it| server.call("settings.write", it))).await;
    assert_eq!(server.call("settings.read", json!({})).await["memory"].as_object().unwrap().len(), 40);
}
