use crate::rig::*;
use crate::rounds::{counts, history};

async fn files(server: &Server, source: &str) -> Value {
    server.here("diff.list", json!({"source": {"type": source}})).await["files"].take()
}

#[tokio::test]
async fn the_working_tree_is_read_and_reverted_hunk_by_hunk() {
    let rig = Rig::with_defaults().await;
    rig.sh("git config core.autocrlf true; seq 1 9 | sed 's/$/\\r/' > list; printf '\\0a' > a.png; git add .; git commit -qm More");
    rig.sh("sed -i 's/2/two/; s/8/eight/' list; touch a.png README.md; echo new > 'n \"e\" w'; git mv src/greet.js hello.js");
    let (index, server) = (rig.sh("cksum .git/index"), rig.serve().await);
    assert_eq!(counts(&files(&server, "staged").await), " hello.js +0 -0");
    assert_eq!(counts(&files(&server, "unstaged").await), " list +2 -2 n \"e\" w +1 -0");
    let all = files(&server, "working").await;
    assert_eq!(
        (counts(&all), &all[0]["from"]),
        (" hello.js +0 -0 list +2 -2 n \"e\" w +1 -0".into(), &json!("src/greet.js"))
    );
    let diff = server.here("diff.read", all[1].clone()).await;
    let hunk = |line| json!({"before": line, "removed": 1, "after": line, "added": 1});
    assert_eq!((&diff["hunks"], &diff["after"][1]), (&json!([hunk(2), hunk(8)]), &json!("two")));

    server.here("diff.revert", json!({"file": all[1], "hunk": 1})).await;
    assert_eq!(rig.home.read("project/list"), "1\r\ntwo\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9\r\n");
    assert_eq!(server.try_here("diff.revert", json!({"file": all[1]})).await.0, 409);
    let removed = server.here("diff.revert", json!({"file": all[2]})).await;
    assert_eq!(history(&server).await, ["rewind n \"e\" w +0 -1", "rewind list +1 -1", "baseline"]);
    server.here("round.undo", json!({"round": removed["round"]})).await;
    assert_eq!((rig.sh("cat n*w"), rig.sh("cksum .git/index")), ("new".into(), index));

    rig.sh("printf '\\0b' > a.png");
    let image = files(&server, "unstaged").await[0].take();
    assert_eq!(server.try_here("diff.download", json!({"path": "a\0b", "side": image["before"]})).await.0, 400);
    let old = server.here("diff.download", json!({"path": "a.png", "side": image["before"]})).await;
    let chunk = server.call("download.read", json!({"id": old["id"], "offset": 0})).await;
    assert_eq!(
        [&image["binary"], &old["mimeType"], &chunk["data"]],
        [&json!(true), &json!("image/png"), &json!("AGE=")]
    );
    for (path, version, status) in
        [("../.gitconfig", &image["after"]["version"], 403), ("list", &json!("git:--help"), 400)]
    {
        let side = json!({"version": version, "mode": "plain"});
        assert_eq!(server.try_here("diff.read", json!({"path": path, "after": side})).await.0, status);
    }
}

#[tokio::test]
async fn staging_and_committing_use_the_users_hooks_filters_and_signing() {
    let rig = Rig::with_defaults().await;
    rig.sh("git config filter.shout.clean 'touch ../filtered; tr a-z A-Z'; echo '*.md filter=shout' > .gitattributes
            echo quiet > README.md; echo 1 > '*'; echo 2 > other; rm -r src
            printf '#!/bin/sh\\necho Checked; test -e ../ready' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
            printf '#!/bin/sh\\ncat >/dev/null; echo signature; echo >&2; echo \"[GNUPG:] SIG_CREATED \" >&2' > ../sign; chmod +x ../sign
            git config commit.gpgSign true; git config gpg.program ../sign");
    let server = rig.serve().await;
    server.here("diff.read", files(&server, "working").await[2].take()).await;
    assert!(!rig.home.path.join("filtered").exists());
    server.here("git.stage", json!({"paths": ["README.md", "*", ".gitattributes", "src/greet.js"]})).await;
    server.here("git.unstage", json!({"paths": [".gitattributes"]})).await;
    assert_eq!(counts(&files(&server, "staged").await), " * +1 -0 README.md +1 -3 src/greet.js +0 -3");
    assert_eq!(server.try_here("git.stage", json!({"paths": ["../.gitconfig"]})).await.0, 403);
    assert_has(server.try_here("git.commit", json!({"message": "Shout"})).await.1, "Checked");
    rig.sh("touch ../ready");
    let made = server.here("git.commit", json!({"message": "--Shout"})).await;
    assert_eq!(
        rig.sh("git log -1 --format='%H %s'; git show HEAD:README.md"),
        format!("{} --Shout\nQUIET", made["commit"].as_str().unwrap())
    );
    assert_has(rig.sh("git cat-file commit HEAD"), "gpgsig signature");
    assert_eq!(
        server.here("git.list", json!({})).await["repositories"],
        json!([{"root": ".", "branch": "main", "merging": false}])
    );
}
