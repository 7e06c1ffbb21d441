//! A workspace's browser: started at the first use, and ended when no page is left.

use crate::cdp::{Event, Target};
use crate::{Ruling, Surroundings, Tab, brief, launch, proxy};
use parking_lot::Mutex;
use piazza_exec::{Group, platform};
use piazza_policy::Destination;
use piazza_protocol::json::text;
use piazza_protocol::{Context, ErrorCode, Result};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use url::Host;

pub(crate) const START_LIMIT: Duration = Duration::from_secs(60);
const CLOSE_LIMIT: Duration = Duration::from_secs(3);
/// A blank pop-up never makes a request.
const POPUP_LIMIT: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_secs(2);

pub struct Profile {
    folder: PathBuf,
    pub(crate) around: Arc<dyn Surroundings>,
    running: tokio::sync::Mutex<Option<Running>>,
    /// By session, and whether it is the second page that is only for picking.
    tabs: Mutex<HashMap<(String, bool), Arc<Tab>>>,
    /// Why the proxy last failed to connect, which the browser does not pass on.
    pub(crate) failures: Mutex<HashMap<(Host, u16), String>>,
}

struct Running {
    browser: Target,
    end: CancellationToken,
    ended: CancellationToken,
}

impl Running {
    fn is_usable(&self) -> bool {
        !self.browser.gone.is_cancelled() && !self.end.is_cancelled()
    }

    async fn stop(self) {
        self.end.cancel();
        self.ended.cancelled().await;
    }
}

impl Profile {
    pub fn new(folder: PathBuf, around: Arc<dyn Surroundings>) -> Arc<Self> {
        let (running, tabs, failures) = Default::default();
        Arc::new(Self { folder, around, running, tabs, failures })
    }

    pub fn tab(self: &Arc<Self>, session: &str) -> Arc<Tab> {
        self.any_tab(session, false)
    }

    pub(crate) fn any_tab(self: &Arc<Self>, session: &str, is_second: bool) -> Arc<Tab> {
        self.tabs.lock().entry((session.into(), is_second)).or_insert_with(|| Tab::new(self, session)).clone()
    }

    fn tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().values().cloned().collect()
    }

    pub fn exists(&self) -> bool {
        self.folder.exists()
    }

    pub async fn is_running(&self) -> bool {
        self.running.lock().await.as_ref().is_some_and(Running::is_usable)
    }

    pub async fn clear(&self) -> Result<()> {
        let mut running = self.running.lock().await;
        if let Some(running) = running.take() {
            running.stop().await;
        }
        let failed = format!("Could not remove {}", self.folder.display());
        if self.exists() { fs::remove_dir_all(&self.folder).context(failed) } else { Ok(()) }
    }

    /// Whether a page has asked for this public host, and not just the browser for itself.
    pub(crate) fn is_asked_for(&self, host: &str) -> bool {
        self.tabs().iter().any(|tab| tab.state.lock().reached.contains(host))
    }

    /// A connection does not say whose it is, so it is enough that one open page may make it.
    pub(crate) fn may_reach(&self, host: &str) -> bool {
        let may = |tab: &Arc<Tab>| tab.rule(Destination::Public(host.into())) == Ruling::Open;
        self.tabs().iter().any(|tab| tab.window().is_some() && may(tab))
    }

    pub(crate) async fn browser(self: &Arc<Self>) -> Result<Target> {
        let mut running = self.running.lock().await;
        if let Some(old) = running.as_ref() {
            if old.is_usable() {
                return Ok(old.browser.clone());
            }
            old.end.cancel();
            old.ended.cancelled().await;
        }
        let (started, last_words) = self.start().await?;
        let browser = running.insert(started).browser.clone();
        // When its last window closes, the browser drops the cookies that have no end.
        browser.tell("Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
        // Every new window waits until it has been looked at.
        let attach =
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{"type": "page"}]});
        browser.tell("Target.setAutoAttach", attach);
        browser.tell("Browser.setDownloadBehavior", json!({"behavior": "deny", "eventsEnabled": true}));
        let cookies = fs::read(self.cookie_file()).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        // One that has run out since would make the browser refuse all.
        for cookie in cookies.iter().flat_map(piazza_protocol::json::list) {
            browser.tell("Storage.setCookies", json!({"cookies": [cookie]}));
        }
        // The answer comes once they have all been set.
        if browser.call_within(START_LIMIT, "Storage.getCookies", json!({})).await.is_err() {
            let said = timeout(CLOSE_LIMIT, last_words).await.ok().and_then(Result::ok).unwrap_or_default();
            let error = ErrorCode::Setup.because(format!("The browser did not start. {said}").trim_end());
            return Err(error.hint("Set PIAZZA_BROWSER to a Chrome, Edge or Chromium that runs here."));
        }
        Ok(browser)
    }

    async fn start(self: &Arc<Self>) -> Result<(Running, tokio::task::JoinHandle<String>)> {
        const FAILED: &str = "Could not start the browser";
        let listener = TcpListener::bind("127.0.0.1:0").await.context(FAILED)?;
        let port = listener.local_addr().context(FAILED)?.port();
        let mut command = launch::command(&self.around.env(), &self.folder, port, platform::is_root())?;
        launch::prepare(&self.folder).context(FAILED)?;
        let (writer, reader) = platform::give_pipes(command.as_std_mut()).context(FAILED)?;
        let mut group = self.around.owner().start_group(&mut command).context(FAILED)?;
        let mut lines = BufReader::new(group.leader.stderr.take().expect("piped")).split(b'\n');
        let last_words = tokio::spawn(async move {
            let mut last = String::new();
            while let Ok(Some(line)) = lines.next_segment().await {
                last = Some(brief(&String::from_utf8_lossy(&line), 400)).filter(|it| !it.is_empty()).unwrap_or(last);
            }
            last
        });
        let (browser, ended) = (Target::connect(writer, reader), CancellationToken::new());
        let (events, heard) = mpsc::unbounded_channel();
        browser.listen(events);
        let (profile, target, guard) = (self.clone(), browser.clone(), ended.clone().drop_guard());
        let end = self.around.owner().spawn(async move |end| {
            let _guard = guard;
            tokio::select! {
                () = end.cancelled() => {}
                () = target.gone.cancelled() => {}
                () = proxy::serve(listener, profile.clone()) => {}
                () = profile.hear(&target, heard) => {}
                () = profile.tend(&target, &end) => {}
            }
            profile.close(&target, group).await;
        });
        Ok((Running { browser, end, ended }, last_words))
    }

    /// In good order, since it keeps a page's storage in memory for a while.
    async fn close(&self, browser: &Target, mut group: Group) {
        if !browser.gone.is_cancelled() {
            let orderly = async {
                self.keep_cookies(browser).await;
                browser.tell("Browser.close", json!({}));
                group.leader.wait().await
            };
            drop(timeout(CLOSE_LIMIT, orderly).await);
        }
        browser.gone.cancel();
        group.kill();
        drop(group.leader.wait().await);
    }

    async fn hear(&self, browser: &Target, mut events: mpsc::UnboundedReceiver<Event>) {
        while let Some(Event { method, params, .. }) = events.recv().await {
            let owner = |id: &Value| self.tabs().into_iter().find(|tab| tab.has_window(text(id)));
            match method.as_str() {
                "Target.attachedToTarget" if params["waitingForDebugger"] == true => {
                    let about = &params["targetInfo"];
                    let window = browser.child(text(&about["targetId"]), text(&params["sessionId"]));
                    if about["openerId"].is_null() && self.tabs().iter().any(|tab| tab.is_opening()) {
                        // Whoever has asked for it attaches by itself.
                        window.tell("Runtime.runIfWaitingForDebugger", json!({}));
                        browser.tell("Target.detachFromTarget", json!({"sessionId": window.session}));
                    } else if let Some(tab) = owner(&about["openerId"]).filter(|tab| tab.keeps_popups()) {
                        tab.adopt(window);
                    } else {
                        tokio::spawn(turn_away(window));
                    }
                }
                // A pop-up that closes itself does not always say so on its own session.
                "Target.detachedFromTarget" => self.tabs().iter().for_each(|tab| tab.lose(text(&params["sessionId"]))),
                "Browser.downloadWillBegin" if let Some(tab) = owner(&params["frameId"]) => {
                    let name = brief(text(&params["suggestedFilename"]), 100);
                    tab.note(format!("The page began to download {name:?}. Downloads are not saved."));
                }
                _ => {}
            }
        }
    }

    /// Returns once no page is left.
    async fn tend(&self, browser: &Target, end: &CancellationToken) {
        loop {
            sleep(LOOK_EVERY).await;
            // With the lock, nobody is just being handed this browser.
            if let Ok(_running) = self.running.try_lock()
                && self.tabs().iter().filter(|tab| !tab.close_if_idle()).count() == 0
            {
                return end.cancel();
            }
            self.keep_cookies(browser).await;
        }
    }

    fn cookie_file(&self) -> PathBuf {
        self.folder.join("cookies.json")
    }

    /// Chromium forgets cookies that have no end, which many a sign-in is, and saves the rest only now and then.
    async fn keep_cookies(&self, browser: &Target) {
        let Ok(all) = browser.call_within(START_LIMIT, "Storage.getCookies", json!({})).await else { return };
        let (file, new) = (self.cookie_file(), all["cookies"].to_string());
        if fs::read_to_string(&file).ok().as_ref() != Some(&new) {
            let partial = file.with_extension("partial");
            drop(fs::write(&partial, new).and_then(|()| fs::rename(partial, file)));
        }
    }
}

/// A pop-up's opener is stuck until it runs. Closing it would let its paused request go, so that is failed first.
async fn turn_away(window: Target) {
    let (events, mut heard) = mpsc::unbounded_channel();
    window.listen(events);
    window.tell("Fetch.enable", json!({}));
    window.tell("Runtime.runIfWaitingForDebugger", json!({}));
    if let Ok(Some(Event { params, .. })) = timeout(POPUP_LIMIT, heard.recv()).await {
        let failure = json!({"requestId": params["requestId"], "errorReason": "Aborted"});
        drop(window.call("Fetch.failRequest", failure).await);
    }
    window.end("The pop-up was closed.");
}
