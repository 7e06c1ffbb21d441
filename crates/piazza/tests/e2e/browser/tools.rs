//! Opening a page, using it and looking at it.

use super::*;

#[tokio::test]
async fn the_agent_opens_a_page_uses_it_and_looks_at_it() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", SHOP)]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    let early = tool("screenshot", json!({}));
    check(&rig, &session, [(early, &["No page is open."])]).await;
    assert!(!is_running(&server).await && processes(&rig, "").is_empty());

    let typing = json!({"target": "Email", "text": "Zoë@shop.test", "key": "Enter"});
    let [.., picture] = check(
        &rig,
        &session,
        [
            (open(&format!("localhost:{}", site.port)), &["\"Shop\" (1280×800, light)", "heading \"Basket\" [e"]),
            (tool("type", typing), &["Sent Zoë@shop.test by Post"]),
            (click("Pay now"), &["Clicked button \"Pay now\"", "Paid, real: true true"]),
            (console(), &[CLEAN]),
            (tool("screenshot", json!({})), &["\"Shop\""]),
        ],
    )
    .await;
    assert!(!picture.contains("Basket"), "{picture}");
    assert_has(rig.model.requests().pop().unwrap(), "data:image/png;base64,");
    assert_eq!(pictures(&session).await, [(1280, 800, [255; 3])]);
    assert!(is_running(&server).await && processes(&rig, "--remote-debugging-port").is_empty());
    server.end("TERM").await;
    assert_eq!(processes(&rig, ""), [0; 0]);
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn the_tools_need_a_browser_and_more_than_read_only() {
    let mut rig = Rig::with_defaults().await;
    let offered = |rig: &Rig| list(&rig.offered()).iter().filter(|it| it.to_string().contains("browser_")).count();
    let server = rig.serve().await;
    let session = server.create().await;
    for (preset, count) in [("readOnly", 0), ("workspaceWrite", 5), ("readOnly", 0)] {
        session.call("session.setPreset", json!({"preset": preset})).await;
        session.ask("Hello").await;
        assert_eq!(offered(&rig), count, "{preset}");
    }
    server.end("TERM").await;

    rig.set("PIAZZA_BROWSER", "/nowhere/chrome");
    let server = rig.serve().await;
    server.create().await.ask("Hello").await;
    assert_eq!(offered(&rig), 0);
    let status = server.here("browser.status", json!({})).await;
    assert_has(&status["problem"]["message"], "PIAZZA_BROWSER names /nowhere/chrome, which is not there");
    server.end("TERM").await;

    let broken = rig.home.write("broken", "#!/bin/sh\necho libnss3.so is missing >&2");
    rig.sh("chmod +x ../broken");
    rig.set("PIAZZA_BROWSER", broken);
    let server = rig.serve().await;
    let told = ["The browser did not start. libnss3.so is missing", "Set PIAZZA_BROWSER"];
    check(&rig, &server.create().await, [(open("about:blank"), &told), (open("about:blank"), &told)]).await;
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn screenshots_have_their_size_part_and_scheme() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", SHOP)]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    let shot = |input| tool("screenshot", input);
    check(
        &rig,
        &session,
        [
            (tool("open", json!({"url": site.at("localhost", "/"), "size": "tablet"})), &["768×1024"]),
            (shot(json!({})), &["768×1024, light"]),
            (shot(json!({"size": "phone", "scheme": "dark"})), &["390×844, dark"]),
            (shot(json!({"target": "#badge"})), &[]),
            (shot(json!({"size": "desktop", "scheme": "light", "target": "#badge"})), &[]),
            (shot(json!({"target": "body"})), &[]),
            (shot(json!({"full_page": true, "outline": true})), &["button \"Pay now\""]),
            (shot(json!({})), &["1280×800, light"]),
        ],
    )
    .await;
    let (white, badge) = ([255; 3], (120, 30, [255, 0, 0]));
    let (tablet, phone, desktop) = ((768, 1024, white), (390, 844, [0; 3]), (1280, 800, white));
    assert_eq!(
        pictures(&session).await,
        [tablet, phone, badge, badge, (1280, 1500, white), (1280, 1521, white), desktop]
    );
    let view = session.read().await;
    let views: Vec<_> =
        list(&view["items"]).iter().filter(|it| it["images"] == 1).map(|it| &it["call"]["view"]).collect();
    assert_eq!(views[1], &json!({"url": site.at("localhost", "/"), "size": "phone", "dark": true, "fullPage": false}));
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn a_model_without_vision_gets_the_outline() {
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", SHOP)]).await);
    rig.home.write(".pi/agent/models.json", rig.home.read(".pi/agent/models.json").replace(r#","image""#, ""));
    let server = rig.serve().await;
    let session = server.create().await;
    let outline = ["heading \"Basket\"", "textbox \"Email\"", "value=\"old\"", "button \"Pay now\""];
    check(&rig, &session, [(site.open("/"), &[]), (tool("screenshot", json!({})), &outline)]).await;
    assert!(!rig.model.requests().pop().unwrap().to_string().contains("data:image"));
    assert_eq!(pictures(&session).await.len(), 1, "the user still sees it");
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn elements_are_found_by_reference_text_or_selector() {
    const ODD: &str = r#"<div id=host></div><iframe src=/inner></iframe>
        <div style="margin: 900px 0 0 800px" onclick="this.textContent = 'Far hit'">Far</div>
        <p style="position: relative"><button>Under</button><span id=veil style="position: absolute; inset: 0"></span>
        <script>host.attachShadow({ mode: 'open' }).innerHTML = `<button onclick="this.append(' hit')">Deep</button>`</script>"#;
    const INNER: &str = r#"<button onclick="this.append(' hit')">Framed</button>"#;
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", SHOP), ("/odd", ODD), ("/inner", INNER)]).await);
    let server = rig.serve().await;
    let session = server.create().await;
    let [_, twins] = check(&rig, &session, [(site.open("/"), &[]), (click("Remove"), &["2 elements fit"])]).await;
    let reference = twins.split(['[', ']']).nth(1).unwrap();
    check(
        &rig,
        &session,
        [
            (tool("click", json!({"target": reference, "double": true})), &["Twice"]),
            (click("Pay later"), &["No visible element fits \"Pay later\". The nearest are:\n- button \"Pay now\""]),
            (tool("click", json!({"target": "#late", "wait_for": "Arrived"})), &["text \"Arrived\""]),
            (tool("type", json!({"target": "Delivery", "text": "Fast courier"})), &["value=\"Fast courier\""]),
            (
                tool("type", json!({"target": "#email", "text": "er", "append": true, "key": "Enter"})),
                &["Sent older by Fast"],
            ),
            (tool("type", json!({"key": "Control+A"})), &["Pressed Control+A."]),
            (tool("type", json!({"text": "new"})), &["value=\"new\""]),
            (tool("type", json!({"target": "Email", "text": "", "key": "Enter"})), &["Sent by Fast"]),
            (tool("type", json!({"target": "Basket", "text": "x"})), &["takes no keys"]),
            (tool("click", json!({"key": "Hyper"})), &["There is no key \"Hyper\""]),
            (tool("click", json!({"scroll": 300})), &["At 300"]),
            (tool("click", json!({"wait_for": "Never"})), &["Waited for 10 seconds. No visible element fits"]),
            // Without a viewport of its own, a page is drawn smaller on a phone.
            (tool("open", json!({"url": site.at("localhost", "/odd"), "size": "phone"})), &[]),
            (click("Deep"), &["Deep hit"]),
            (click("Framed"), &["Framed hit"]),
            (click("Far"), &["Far hit"]),
            (click("Under"), &["is covered by <span id=\"veil\""]),
        ],
    )
    .await;
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn options_and_dates_are_chosen_and_a_sticky_bar_is_no_cover() {
    const FORM: &str = r#"<body style="height: 3000px" onchange="document.title = event.target.value">
        <header style="position: sticky; top: 0; height: 200px">Bar</header>
        <button onclick="this.append(' hit')">Book</button>
        <select aria-label=Room><option>Single<option value=2>Double<option disabled>Suite</select>
        <input type=date aria-label=Arrival>"#;
    let (rig, site) = (Rig::with_defaults().await, Site::start(&[("/", FORM)]).await);
    let server = rig.serve().await;
    let fill = |target: &str, text: &str| tool("type", json!({"target": target, "text": text}));
    let [.., last] = check(
        &rig,
        &server.create().await,
        [
            (site.open("/"), &[]),
            (fill("Room", "double"), &["value=\"Double\"", "\"2\" (1280"]),
            (fill("Room", "Single"), &["value=\"Single\"", "\"Single\" (1280"]),
            (fill("Room", "Suite"), &[r#"does not take "Suite". Give one of ["Single","Double"]."#]),
            (fill("Arrival", "2027-03-04"), &["\"2027-03-04\" (1280"]),
            (fill("Arrival", "4 March"), &["Give a value such as 2030-12-31."]),
            (tool("click", json!({"scroll": 150})), &["value=\"2027-03-04\""]),
            (click("Book"), &["Book hit"]),
        ],
    )
    .await;
    assert!(!last.contains("spinbutton"), "{last}");
}

#[tokio::test]
#[ignore = "slow; make test-full runs it"]
async fn the_console_has_what_went_wrong_since_the_last_look() {
    const FAULTY: &str = "<img src=/logo.png><script>
        console.log('Starting'); console.error('Total is %d for', NaN, { id: 7 }); Promise.reject(new Error('No stock'));
        fetch('/api/order', { method: 'POST' }); new Worker('/worker.js'); basket.open()</script>";
    let site = Site::start(&[("/", FAULTY), ("/worker.js", "console.error('From a worker')")]).await;
    let rig = Rig::with_defaults().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let problems = [
        "error: Total is NaN for {id: 7} (at http://localhost:",
        "uncaught: ReferenceError: basket is not defined",
        "uncaught: Error: No stock",
        "error: From a worker",
        "failed: GET http://localhost:",
        "/logo.png (404)",
        "failed: POST http://localhost:",
    ];
    let [_, first, ..] = check(
        &rig,
        &session,
        [
            (site.open("/"), &["browser_console has "]),
            (tool("console", json!({"wait_ms": 1000})), &problems),
            (console(), &[CLEAN]),
            (site.open("/"), &[]),
            (tool("console", json!({"all": true})), &["log: Starting"]),
            (site.open("/gone"), &["status 404", "Not here"]),
            (open(&free.to_string()), &[&format!("nothing listens on port {}", free.port())]),
            (open("http://"), &["it is not an address"]),
        ],
    )
    .await;
    assert_eq!(first.lines().count(), 7, "each is told once, and nothing else: {first}");
    let [last] = check(&rig, &session, [(console(), &["/gone (404)", "nothing listens"])]).await;
    assert_eq!(last.matches("failed: ").count(), 2, "{last}");
}
