//! Pages that get in the way, hang or crash.

use super::*;

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn dialogs_popups_and_downloads_are_told_and_the_next_call_works() {
    const PUSHY: &str = r#"<script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault()</script>
        <button onclick="this.append(' ' + confirm('Sure?'))">Delete</button>
        <button onclick="window.open('/shared/popup'); this.append(' done')">Share</button>
        <button onclick="window.open().document.write('Blank'); this.append(' done')">Preview</button>
        <a href=/terms/popup target=_blank>Terms</a> <a href=/other>Help</a> <a href=/report.csv>Export</a> <label>Photo <input type=file></label>
        <button onclick="print(); this.append(' done')">Print</button>"#;
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", PUSHY), ("/other", "Other")]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    let (popup, download) = ("/popup, which was closed.", "began to download \"report.csv\"");
    check(
        &rig,
        &session,
        [
            (site.open("/"), &["A dialog (alert) said \"Welcome\", and was accepted.", "button \"Delete\""]),
            (click("Delete"), &["(confirm) said \"Sure?\", and was dismissed.", "Delete false"]),
            (tool("click", json!({"target": "Delete", "accept_dialog": true})), &["Delete false true"]),
            (click("Share"), &[popup, "Share done"]),
            (click("Terms"), &[popup, "link \"Terms\""]),
            (tool("type", json!({"target": "Help", "key": "Control+Enter"})), &["link \"Terms\""]),
            (click("Preview"), &["about:blank, which was closed.", "Preview done"]),
            (click("Export"), &[download, "link \"Export\""]),
            (site.open("/report.csv"), &[download]),
            (click("Photo"), &["asked for a file"]),
            (click("Print"), &["Print done"]),
            (site.open("/staff"), &["asked for a name and password", "status 401"]),
            (site.open("/other"), &["text \"Other\""]),
            (tool("screenshot", json!({})), &["/other"]),
        ],
    )
    .await;
    let requests = site.requests.lock().unwrap().clone();
    assert!(!requests.iter().any(|it| it.contains("popup")), "{requests:?}");
    assert_eq!(rig.sh("find .. -name 'report*.csv*' -o -name '*.crdownload'"), "");
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_page_that_hangs_is_closed_and_the_next_call_works() {
    const STUCK: &str = "<button onclick='for (;;);'>Spin</button>";
    let site = Site::start(&[("/", STUCK), ("/endless", "<script>for (;;);</script>"), ("/shop", SHOP)]).await;
    let rig = Rig::with_defaults().await;
    let server = rig.serve().await;
    let (session, other) = (server.create().await, server.create().await);
    check(&rig, &other, [(site.open("/shop"), &[]), (click("Pay now"), &["Paid"])]).await;
    check(
        &rig,
        &session,
        [
            (site.open("/"), &[]),
            (click("Spin"), &["did not respond for 15 seconds"]),
            (tool("screenshot", json!({"outline": true})), &["loaded again", "Spin"]),
            (site.open("/endless"), &["did not respond for 15 seconds"]),
            (site.open("/silent"), &["did not answer within 30 seconds"]),
            (site.open("/"), &["Spin"]),
        ],
    )
    .await;
    // Stop does not wait for the page.
    site.requests.lock().unwrap().clear();
    rig.model.script([site.open("/silent")]);
    session.prompt("Go").await;
    eventually("the page is asked for", || !site.requests.lock().unwrap().is_empty()).await;
    session.stop().await;
    session.settles("idle").await;
    check(&rig, &session, [(tool("screenshot", json!({"outline": true})), &["Spin"])]).await;
    check(&rig, &other, [(tool("screenshot", json!({"outline": true})), &["Paid"])]).await;
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_crash_is_told_and_the_next_call_works() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", SHOP)]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    check(&rig, &session, [(site.open("/"), &[])]).await;
    let crash = async |kind: &str| {
        let others = processes(&rig, "--type=");
        let is_kind = |id: &u32| !kind.is_empty() || !others.contains(id);
        let victims = Vec::from_iter(processes(&rig, kind).into_iter().filter(is_kind));
        // One may have gone with another.
        rig.sh(&format!("kill -KILL {} || true", victims.iter().map(|id| format!("{id} ")).collect::<String>()));
        films(&session, |frame| frame["image"].is_null()).await;
    };
    let is_filmed = || films(&session, |frame| !frame["image"].is_null());
    for (kind, told) in [("--type=renderer", "The page crashed"), ("", "The browser has crashed")] {
        is_filmed().await;
        crash(kind).await;
        check(&rig, &session, [(click("Pay now"), &[told, "loaded again", "Paid"])]).await;

        site.requests.lock().unwrap().clear();
        is_filmed().await;
        rig.model.script([site.open("/silent")]);
        session.prompt("Go").await;
        eventually("the page is asked for", || site.requests.lock().unwrap().iter().any(|it| it.ends_with("silent")))
            .await;
        crash(kind).await;
        session.settles("idle").await;
        assert_has(rig.sent("tool").pop().unwrap(), told);
        check(&rig, &session, [(site.open("/"), &["Basket"])]).await;
    }
}
