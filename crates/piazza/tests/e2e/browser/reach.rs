//! Where the browser may go.

use super::*;

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn piazza_itself_and_files_outside_the_roots_never_open() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[]).await);
    let server = serve_with_names(&rig).await;
    let session = server.create().await;
    session.call("session.setPreset", json!({"preset": "fullAccess"})).await;
    let (own, outside) = (&server.url, rig.home.write("outside.html", "Private words"));
    rig.home.write("outside.js", "document.write('Private words')");
    rig.home.write("project/inside.js", "document.write('Own script')");
    let page = format!(
        "<script src=inside.js></script><script src=../outside.js></script><iframe src=../outside.html></iframe>
        <a href=../outside.html>Leave</a><img src={own}/icon.png><script>new WebSocket('{own}/api/ws')</script>"
    );
    rig.home.write("project/index.html", page);
    rig.sh("ln -s ../outside.html link.html");
    let (is_own, is_outside) = ("Piazza's own address", "a file outside the workspace");
    let blocked =
        ["outside.js, since", "outside.html, since", "icon.png, since it is Piazza's", "api/ws, since it is Piazza's"];
    let told = check(
        &rig,
        &session,
        [
            (open(own), &[is_own]),
            (open(&own.replace("127.0.0.1", "shop.test")), &["leads to 127.0.0.1", is_own]),
            (site.open(&format!("/redirect?{own}")), &[is_own]),
            (open(&format!("file://{}", outside.display())), &[is_outside]),
            (open("link.html"), &[is_outside]),
            (site.open(&format!("/redirect?file://{}", outside.display())), &["Could not open"]),
            (open("chrome://version"), &["only http, https, file and data"]),
            (open("index.html"), &["Own script"]),
            (console(), &blocked),
            (click("Leave"), &[is_outside]),
            (tool("screenshot", json!({"outline": true})), &["Own script"]),
        ],
    )
    .await;
    assert!(!told.concat().contains("Private words"), "{told:#?}");
    let (status, refusal) = session.attempt("browser.input", json!({"input": {"type": "go", "url": own}})).await;
    assert_eq!(status, 403);
    assert_has(refusal, is_own);
}

const BORROWER: &str = r#"<script src=//cdn.example:PORT/lib.js></script><img src="/redirect?http://fonts.example:PORT/font">
    <script>new WebSocket('ws://live.example:PORT/socket')</script><a href=//news.example:PORT/news>News</a>"#;
const PUBLIC: &[(&str, &str)] = &[("/", BORROWER), ("/lib.js", "document.write('Library')"), ("/news", "Headlines")];
const BORROWED: [&str; 3] = ["cdn.example/lib.js", "fonts.example/font", "live.example/socket"];

/// Makes a call that asks once. Returns the hosts on the card, and what the model is told.
async fn answered(rig: &Rig, session: &Session<'_>, call: Reply, answer: &str) -> (Value, String) {
    rig.model.script([call]);
    session.prompt("Go").await;
    let card = session.answer(answer).await;
    session.settles("idle").await;
    (list(&card["reasons"]).iter().map(|it| it["subject"].clone()).collect(), rig.sent("tool").pop().unwrap())
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn one_card_lists_a_pages_public_hosts_and_is_remembered() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(PUBLIC).await);
    let server = serve_with_names(&rig).await;
    let session = server.create().await;
    let hosts = json!(["cdn.example", "fonts.example", "live.example"]);
    let (card, told) = answered(&rig, &session, site.open("/"), "deny").await;
    assert_eq!(card, hosts);
    assert_has(told, "link \"News\"");
    let named = ["has not allowed cdn.example", "has not allowed fonts.example", "has not allowed live.example"];
    check(&rig, &session, [(console(), &named), (site.open("/"), &["Blocked, until the user allows them: cdn."])])
        .await;
    let news = site.at("news.example", "/news");
    for call in [open(&news), site.open(&format!("/redirect?{news}")), click("News")] {
        let (card, told) = answered(&rig, &session, call, "deny").await;
        assert_eq!(card, json!(["news.example"]));
        assert!(!told.contains("Headlines"), "{told}");
    }
    assert_eq!(site.public_requests(), [""; 0]);

    let second = server.create().await;
    let (card, told) = answered(&rig, &second, site.open("/"), "always").await;
    assert_eq!(card, hosts);
    assert_has(told, "Library");
    eventually("all were reached", || site.public_requests() == BORROWED).await;
    assert_has(answered(&rig, &second, click("News"), "once").await.1, "Headlines");
    server.end("TERM").await;

    let server = serve_with_names(&rig).await;
    let third = server.create().await;
    check(&rig, &third, [(site.open("/"), &["Library"])]).await;
    assert_has(answered(&rig, &third, open(&news), "once").await.1, "Headlines");
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn public_hosts_follow_the_network_permission() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(PUBLIC).await);
    rig.permit(json!({"network": "deny"}));
    let server = serve_with_names(&rig).await;
    let session = server.create().await;
    let (news, denied) = (site.at("news.example", "/news"), "permissions deny the network");
    check(
        &rig,
        &session,
        [
            (open(&news), &["denied by the user's permissions"]),
            (site.open(&format!("/redirect?{news}")), &[denied]),
            (open(&site.at("shop.test", "/")), &["link \"News\""]),
            (console(), &["lib.js, since", "font, since", "socket, since", denied]),
        ],
    )
    .await;
    assert_eq!(session.attempt("browser.allow", json!({"hosts": ["cdn.example"]})).await.0, 403);
    assert_eq!(site.public_requests(), [""; 0]);

    rig.permit(json!({"network": "allow"}));
    server.call("workspace.open", json!({"path": rig.home.project, "trust": true})).await;
    check(&rig, &session, [(site.open("/"), &["Library"])]).await;
    eventually("all were reached", || site.public_requests() == BORROWED).await;
    check(&rig, &session, [(click("News"), &["Headlines"])]).await;
}
