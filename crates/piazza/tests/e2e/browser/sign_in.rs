//! Signing in, and staying signed in.

use super::*;

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_sign_in_outlasts_the_browser_and_piazza_until_it_is_cleared() {
    const ACCOUNT: &str = r#"<button onclick="document.cookie = 'user=ada'; localStorage.token = 'secret'">Sign in</button>
        <script>document.write(`Cookie (${document.cookie}), token (${localStorage.token ?? ''})`)</script>"#;
    let (known, unknown) = (["Cookie (user=ada), token (secret)"], ["Cookie (), token ()"]);
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", ACCOUNT)]).await);
    let server = rig.serve().await;
    check(&rig, &server.create().await, [(site.open("/"), &unknown), (click("Sign in"), &[])]).await;
    server.end("TERM").await;

    let server = rig.serve().await;
    let session = server.create().await;
    check(&rig, &session, [(site.open("/"), &known)]).await;
    let elsewhere = rig.home.write("elsewhere/file", "");
    let workspace = server.call("workspace.open", json!({"path": elsewhere.parent()})).await["id"].take();
    let stranger = server.session(&server.call("session.create", json!({"workspace": workspace})).await["id"]);
    check(&rig, &stranger, [(site.open("/"), &unknown)]).await;

    server.call("settings.write", json!({"idleMinutes": 0})).await;
    eventually("the idle browsers have ended", || processes(&rig, "").is_empty()).await;
    // A run keeps its page, however short the setting is.
    let again = tool("click", json!({"wait_ms": 0}));
    let [.., later] =
        check(&rig, &session, [(again.clone(), &known), (Reply::bash("sleep 5"), &[]), (again, &known)]).await;
    assert!(!later.contains("loaded again"), "{later}");
    server.call("settings.write", json!({"idleMinutes": 10})).await;

    server.here("browser.clear", json!({})).await;
    assert_eq!(server.here("browser.status", json!({})).await["hasProfile"], false);
    check(&rig, &session, [(site.open("/"), &unknown)]).await;
    assert_eq!(rig.sh("ls -d ../.config/chromium ../.config/google-chrome 2>/dev/null || true"), "");
    server.end("KILL").await;
    eventually("the browser has ended with Piazza", || processes(&rig, "").is_empty()).await;
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn the_user_signs_in_through_a_popup_in_the_live_page() {
    const DOOR: &str = r#"<body style="height: 100vh" onclick="window.open('/login')">
        <script>onmessage = ({ data }) => document.body.textContent = `Hello, ${data}`</script>"#;
    const LOGIN: &str = r#"<form onsubmit="opener.postMessage(who.value); window.close()"><input id=who></form>
        <script>who.focus(); fetch('/ready')</script>"#;
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", DOOR), ("/login", LOGIN)]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    let input = async |input: Value| session.call("browser.input", json!({"input": input})).await;
    let shows = async |path: &str| {
        films(&session, |frame| frame["url"] == site.at("localhost", path) && !frame["image"].is_null()).await;
    };
    input(json!({"type": "go", "url": site.at("localhost", "/")})).await;
    shows("/").await;
    input(json!({"type": "click", "x": 0.5, "y": 0.5, "count": 1})).await;
    shows("/login").await;
    eventually("the pop-up is ready", || site.requests.lock().unwrap().iter().any(|it| it.ends_with("/ready"))).await;
    input(json!({"type": "text", "text": "Ada"})).await;
    input(json!({"type": "key", "key": "Enter"})).await;
    shows("/").await;
    check(&rig, &session, [(tool("click", json!({"wait_for": "Hello"})), &["Hello, Ada"])]).await;
}
