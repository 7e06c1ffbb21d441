use crate::rig::*;
use crate::rounds::{counts, edit};

#[tokio::test]
async fn models_are_compared_in_worktrees_and_one_is_kept() {
    let rig = Rig::with_defaults().await;
    rig.sh("echo ready > .gitignore; git add .; git commit -qm Ignore");
    rig.home.write("project/test.workspace.json", json!({"instructions": ["Be brief."]}).to_string());
    let server = rig.serve().await;
    // Only the first set-up succeeds, so the script is taken in order.
    let setup = "mkdir ~/first && touch ready";
    let models = json!([{"provider": "scripted", "id": "thinker"}, {"provider": "other", "id": "small"}]);
    rig.model.script([edit("README.md", "Says hello", "Greets"), Reply::text("Done")]);
    let made = server.here("worktree.create", json!({"setup": setup, "prompt": "Reword", "models": models})).await;
    let mut both = list(&made["worktrees"]).to_vec();
    for worktree in &mut both {
        worktree["state"] =
            server.session(&worktree["session"]).until(|view| view["state"] != "running").await["state"].take();
    }
    both.sort_by_key(|worktree| worktree["state"] == "held");
    let [kept, other] = [&both[0], &both[1]];
    let about = |worktree: &Value| json!({"workspace": worktree["workspace"]});
    assert_eq!((&kept["state"], &other["state"], &kept["group"]), (&json!("idle"), &json!("held"), &other["group"]));
    assert_eq!(rig.model.requests()[0]["model"], kept["model"]["id"]);
    assert_has(&rig.model.requests()[0]["messages"][0], "Be brief.");
    rig.model.script([edit("README.md", "Says hello", "Waves")]);
    server.session(&other["session"]).call("session.skip", json!({})).await;
    server.session(&other["session"]).settles("idle").await;
    assert_eq!(server.here("session.list", json!({})).await["total"], 2);
    assert_eq!(server.call("session.list", json!({"workspace": "ungrouped"})).await["total"], 0);
    assert_eq!(list(&server.call("workspace.list", json!({})).await["workspaces"]).len(), 1);
    assert_eq!(rig.sh("git for-each-ref refs/piazza | grep -c rounds/worktree-; git status -s README.md"), "2");
    let status = server.call("worktree.status", about(kept)).await;
    assert_eq!(
        [&status["text"], &status["target"], &status["unsaved"]["ignored"]],
        [&json!("Done"), &json!("main"), &json!(["ready"])]
    );
    assert!(status["usage"]["cost"].as_f64().unwrap() > 0.0);

    let in_kept = |script: &str| rig.sh(&format!("cd {}; {script}", kept["cwd"]));
    in_kept("git checkout -q --detach; git commit -qm Aside --allow-empty; echo KEY=1 > .env");
    assert_has(server.attempt("worktree.merge", about(kept)).await.1, "on no branch");
    in_kept("git checkout -q -; git add -f ready");
    rig.sh("echo mine > ready");
    assert_eq!(server.call("worktree.merge", about(kept)).await["conflicts"], json!(["ready"]));
    rig.sh("rm ready; echo mine >> README.md");
    assert_has(server.attempt("worktree.merge", about(kept)).await.1, "overwrite uncommitted changes to README.md");
    rig.sh("git checkout -q README.md");
    assert_eq!(server.call("worktree.merge", about(kept)).await["conflicts"], json!([]));
    let left = server.call("worktree.status", about(kept)).await["unsaved"].take();
    assert_eq!([&left["uncommitted"], &left["unmerged"]], [&json!([".env"]), &json!(["Aside"])]);
    assert_eq!(server.call("worktree.merge", about(other)).await["conflicts"], json!(["README.md"]));
    assert_eq!(rig.sh("tail -1 README.md; git log -1 --format=%s; git status -s README.md"), "Greets.\nReword");
    let diff = server.call("diff.list", json!({"workspace": other["workspace"], "source": {"type": "worktree"}})).await;
    assert_eq!(counts(&diff["files"]), " README.md +1 -1");

    // A confirmation holds only for what it has listed.
    let remove = async |worktree: &Value, unsaved: &Value| {
        server.call("worktree.remove", json!({"workspace": worktree["workspace"], "confirm": unsaved["version"]})).await
            ["unsaved"]
            .take()
    };
    let listed = remove(other, &Value::Null).await;
    assert_eq!(listed["unmerged"], json!(["Reword"]));
    std::fs::write(format!("{}/late", other["cwd"].as_str().unwrap()), "").unwrap();
    let listed = remove(other, &listed).await;
    assert_eq!(listed["uncommitted"], json!(["late"]));
    assert_eq!(remove(other, &listed).await, Value::Null);
    assert_eq!(remove(kept, &remove(kept, &Value::Null).await).await, Value::Null);
    assert_eq!(
        rig.sh("git for-each-ref --format='%(refname)'; ls ../data/worktrees; git worktree list | wc -l"),
        "refs/heads/main\n1"
    );
    assert_eq!(server.here("session.list", json!({})).await["total"], 2);

    let review = json!({"text": "", "comments": [{"path": "README.md", "line": 3, "quote": "Says hello.", "removed": true, "text": "Why?"}]});
    server.session(&kept["session"]).call("review.send", review).await;
    assert_eq!(server.session(&kept["session"]).settles("idle").await["workspace"], *server.workspace);
    assert_has(rig.sent("user").pop().unwrap(), "On README.md, removed line 3:\n> Says hello.\n\nWhy?");
}
