//! The browser tools, with real Chromium. Every host here is the test's own server on loopback.

mod faults;
mod reach;
mod sign_in;
mod tools;

use crate::rig::*;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect};
use base64::prelude::*;
use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Instant;

const CLEAN: &str = "No errors, exceptions or failed requests since the last look.";
/// What the hub's own `/etc/hosts` gives to loopback. Those below `.example` are public by their spelling.
const NAMES: &str = "localhost shop.test cdn.example fonts.example live.example news.example";
const SHOP: &str = r#"<!doctype html><title>Shop</title><meta name=viewport content="width=device-width">
    <style>
        body { margin: 0; height: 1500px; background: #fff }
        @media (prefers-color-scheme: dark) { body { background: #000 } }
        #badge { position: absolute; top: 1200px; left: 40px; width: 120px; height: 30px; background: #f00 }
    </style>
    <h1>Basket</h1><div id=badge></div>
    <form onsubmit="out.textContent = `Sent ${email.value} by ${way.value}`; return false">
        <label>Email <input id=email value=old onkeydown="this.dataset.real = event.isTrusted"></label>
        <label>Delivery <select id=way><option>Post<option>Fast courier</select></label>
    </form>
    <button onclick="out.textContent = `Paid, real: ${event.isTrusted} ${email.dataset.real}`">Pay now</button>
    <button id=late onclick="setTimeout(() => out.textContent = 'Arrived', 1000)">Track</button>
    <button ondblclick="out.textContent = 'Twice'">Remove</button><button>Remove</button>
    <p id=out></p>
    <script>onscroll = () => out.textContent = `At ${scrollY}`</script>"#;

/// Serves pages by their paths, with `PORT` filled in, and keeps the host and path of each request.
struct Site {
    port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    async fn start(pages: &'static [(&str, &str)]) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (port, requests) = (site.port, site.requests.clone());
        let answer = async move |uri: Uri, headers: HeaderMap| {
            let host = headers["host"].to_str().unwrap().split(':').next().unwrap();
            requests.lock().unwrap().push(format!("{host}{}", uri.path()));
            let page = pages.iter().find(|(path, _)| *path == uri.path());
            match (uri.path(), page.map(|(_, text)| text.replace("PORT", &port.to_string()))) {
                (path, Some(text)) if path.ends_with(".js") => {
                    ([("content-type", "text/javascript")], text).into_response()
                }
                (_, Some(text)) => Html(text).into_response(),
                ("/redirect", _) => Redirect::to(uri.query().unwrap()).into_response(),
                ("/silent", _) => std::future::pending().await,
                ("/report.csv", _) => ([("content-disposition", "attachment")], "saved,row").into_response(),
                ("/staff", _) => (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic")], "Staff").into_response(),
                _ => (StatusCode::NOT_FOUND, "Not here").into_response(),
            }
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        site
    }

    fn at(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    fn open(&self, path: &str) -> Reply {
        open(&self.at("localhost", path))
    }

    fn public_requests(&self) -> Vec<String> {
        let all = self.requests.lock().unwrap();
        let public = all.iter().filter(|it| it.contains(".example") && !it.ends_with("favicon.ico")).cloned();
        std::collections::BTreeSet::from_iter(public).into_iter().collect()
    }
}

fn tool(name: &str, input: Value) -> Reply {
    Reply::tool(&format!("browser_{name}"), input)
}

fn open(url: &str) -> Reply {
    tool("open", json!({"url": url}))
}

fn click(target: &str) -> Reply {
    tool("click", json!({"target": target}))
}

fn console() -> Reply {
    tool("console", json!({}))
}

/// Has the model make each call, with nothing asked of the user, and checks that it is told each part.
async fn check<const N: usize>(rig: &Rig, session: &Session<'_>, calls: [(Reply, &[&str]); N]) -> [String; N] {
    rig.model.script(calls.iter().map(|(call, _)| call.clone()));
    session.ask("Go").await;
    let told = rig.sent("tool");
    let told = &told[told.len() - N..];
    for (text, (_, parts)) in told.iter().zip(calls) {
        parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in {text:?}, of {told:#?}"));
    }
    told.to_vec().try_into().unwrap()
}

/// The size of each screenshot, and the colour of its last pixel.
async fn pictures(session: &Session<'_>) -> Vec<(u32, u32, [u8; 3])> {
    let mut pictures = Vec::new();
    for item in list(&session.read().await["items"]).iter().filter(|item| item["images"] == 1) {
        let stored = session.call("item.image", json!({"item": item["id"], "index": 0})).await;
        let bytes = BASE64_STANDARD.decode(stored["data"].as_str().unwrap()).unwrap();
        let image = image::load_from_memory(&bytes).unwrap().into_rgb8();
        let (width, height) = image.dimensions();
        pictures.push((width, height, image[(width - 1, height - 1)].0));
    }
    pictures
}

/// Watches the live page until it is so.
async fn films(session: &Session<'_>, condition: impl Fn(&Value) -> bool) {
    let (began, mut frame) = (Instant::now(), session.call("browser.frame", json!({})).await);
    while !condition(&frame) {
        assert!(began.elapsed() < PATIENCE, "still waiting, at {}", frame["url"]);
        frame = session.call("browser.frame", json!({"after": frame["revision"]})).await;
    }
}

/// The processes of this rig's browser that have this in their arguments.
fn processes(rig: &Rig, argument: &str) -> Vec<u32> {
    let profile = format!("--user-data-dir={}/data/private/browser/", rig.home.path.display());
    let fits = |id: &u32| {
        fs::read_to_string(format!("/proc/{id}/cmdline")).is_ok_and(|it| it.contains(&profile) && it.contains(argument))
    };
    let ids = fs::read_dir("/proc").unwrap().filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
    ids.filter(fits).collect()
}

async fn serve_with_names(rig: &Rig) -> Server {
    rig.home.write("hosts", format!("127.0.0.1 {NAMES}\n"));
    let script = r#"mount --bind "$HOME/hosts" /etc/hosts && exec "$@""#;
    rig.serve_under(rig.command("unshare", &["-rm", "sh", "-c", script, "sh", PIAZZA])).await
}

async fn is_running(server: &Server) -> bool {
    server.here("browser.status", json!({})).await["running"] == true
}
