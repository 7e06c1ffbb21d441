//! A session's page. What is known of it outlasts its window, which is opened again when it is next needed.

use crate::cdp::{CLOSED_ITSELF, Target};
use crate::console::Console;
use crate::profile::START_LIMIT;
use crate::{Profile, Ruling, brief};
use parking_lot::Mutex;
use piazza_policy::Destination;
use piazza_protocol::json::text;
use piazza_protocol::{BrowserFrame, ErrorCode, PageSize, PageView, Result};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::time::sleep;
use url::Url;

const LOAD_LIMIT: Duration = Duration::from_secs(30);
/// A page has settled when it has asked for nothing for so long, though it is waited for no longer than the second.
const QUIET: Duration = Duration::from_millis(150);
const QUIET_LIMIT: Duration = Duration::from_secs(3);
const MAX_NOTES: usize = 10;
const MAX_HOSTS: usize = 50;

pub struct Tab {
    pub(crate) profile: Arc<Profile>,
    pub(crate) session: String,
    /// Held for the length of an action.
    pub(crate) turn: tokio::sync::Mutex<()>,
    pub(crate) state: Mutex<State>,
    pub(crate) frame: watch::Sender<BrowserFrame>,
}

#[derive(Default)]
pub(crate) struct State {
    /// The page, and then the pop-ups that the user has opened from it.
    pub windows: Vec<Target>,
    pub is_opening: bool,
    /// Why the page was last closed.
    pub fate: String,
    /// Its address is the last at which it has answered.
    pub view: PageView,
    /// The hosts that the user has allowed or denied for as long as the page is in use.
    pub admitted: BTreeSet<String>,
    pub declined: BTreeSet<String>,
    /// The public hosts to which a request has been let through.
    pub reached: BTreeSet<String>,
    /// Those that it has been kept from and could be allowed, each with the last time.
    pub wanted: HashMap<String, Instant>,
    /// Where the page itself was kept from going.
    pub stopped_at: Option<(Url, Ruling)>,
    /// What has happened that the agent has not been told.
    pub notes: Vec<String>,
    pub console: Console,
    /// The method and address of each request that is on its way.
    pub requests: HashMap<String, (String, String)>,
    pub is_loading: bool,
    pub status: Option<u64>,
    pub accepts_dialogs: bool,
    pub user_drives: bool,
    pub used: Option<Instant>,
    pub watched: Option<Instant>,
    /// Where the newest capture was made.
    pub captured: Option<Target>,
}

pub(crate) fn dimensions(size: PageSize) -> (u32, u32) {
    match size {
        PageSize::Desktop => (1280, 800),
        PageSize::Tablet => (768, 1024),
        PageSize::Phone => (390, 844),
    }
}

impl Tab {
    pub(crate) fn new(profile: &Arc<Profile>, session: &str) -> Arc<Self> {
        let (turn, state, frame) = Default::default();
        Arc::new(Self { profile: profile.clone(), session: session.into(), turn, state, frame })
    }

    /// The one in front.
    pub(crate) fn window(&self) -> Option<Target> {
        self.state.lock().windows.iter().rfind(|window| !window.gone.is_cancelled()).cloned()
    }

    /// The agent's, which the user may have covered with a pop-up.
    pub(crate) fn page(&self) -> Option<Target> {
        self.state.lock().windows.iter().find(|window| !window.gone.is_cancelled()).cloned()
    }

    pub(crate) fn is_in_front(&self, window: &Target) -> bool {
        self.window().is_some_and(|front| front.id == window.id)
    }

    pub(crate) fn has_window(&self, id: &str) -> bool {
        self.state.lock().windows.iter().any(|window| window.id == id)
    }

    pub(crate) fn lose(&self, session: &str) {
        self.state.lock().windows.iter().filter(|it| it.session == session).for_each(|it| it.end(CLOSED_ITSELF));
    }

    pub(crate) fn is_opening(&self) -> bool {
        self.state.lock().is_opening
    }

    /// The user may need one to sign in. The agent would lose its page behind it.
    pub(crate) fn keeps_popups(&self) -> bool {
        self.state.lock().user_drives
    }

    pub(crate) fn note(&self, note: String) {
        self.show(|frame| frame.note = Some(note.clone()));
        let notes = &mut self.state.lock().notes;
        if notes.len() < MAX_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(crate) fn rule(&self, destination: Destination) -> Ruling {
        let ruling = match destination {
            Destination::Local => Ruling::Open,
            destination => self.profile.around.rule(&self.session, destination),
        };
        match ruling {
            Ruling::Ask(host) if self.state.lock().admitted.contains(&host) => Ruling::Open,
            ruling => ruling,
        }
    }

    /// Rules on a request, and keeps a record of what is not let through.
    pub(crate) fn lets_through(&self, url: &Url, is_page: bool) -> bool {
        let destination = self.profile.around.own().of_url(url);
        let ruling = self.rule(destination.clone());
        let (mut state, shown) = (self.state.lock(), brief(url.as_str(), 200));
        match &ruling {
            Ruling::Open => {
                if let Destination::Public(host) = destination {
                    state.reached.insert(host);
                }
                return true;
            }
            Ruling::Ask(host) => {
                state.console.block(host, format!("blocked: {shown}, since the user has not allowed {host}"));
                if state.wanted.len() < MAX_HOSTS || state.wanted.contains_key(host) {
                    state.wanted.insert(host.clone(), Instant::now());
                }
            }
            Ruling::Refuse(why) => state.console.problem(format!("blocked: {shown}, since {why}")),
        }
        if is_page {
            state.stopped_at = Some((url.clone(), ruling));
        }
        drop(state);
        self.show(|_| {});
        false
    }

    /// Returns where the page itself was kept from going, if that was one of these.
    pub fn admit(&self, hosts: &[String]) -> Option<Url> {
        let mut state = self.state.lock();
        state.admitted.extend(hosts.iter().cloned());
        state.wanted.retain(|host, _| !hosts.contains(host));
        state.console.unblock(hosts);
        let stopped = state.stopped_at.take_if(|(_, it)| matches!(it, Ruling::Ask(host) if hosts.contains(host)));
        drop(state);
        self.show(|_| {});
        stopped.map(|(url, _)| url)
    }

    /// The user is not asked about these again, unless the page itself is to go there.
    pub fn decline(&self, hosts: &[String]) {
        self.state.lock().declined.extend(hosts.iter().cloned());
    }

    /// Whether it is closed now.
    pub(crate) fn close_if_idle(&self) -> bool {
        let idle = self.window().map(|_| self.profile.around.idle(&self.session)).unwrap_or(Duration::MAX);
        let (turn, mut state) = (self.turn.try_lock(), self.state.lock());
        let is_idle =
            turn.is_ok() && (state.windows.is_empty() || state.used.is_none_or(|used| used.elapsed() >= idle));
        if is_idle && !state.windows.is_empty() {
            state.windows.iter().for_each(|window| window.end("The page was closed, since it was not used."));
            *state =
                State { view: state.view.clone(), console: std::mem::take(&mut state.console), ..State::default() };
        }
        is_idle
    }

    /// Ends what a call that was stopped has begun. A page answers nothing while it waits for its next server.
    pub fn interrupt(&self) {
        self.state.lock().is_opening = false;
        self.page().inspect(|page| page.tell("Page.stopLoading", json!({})));
    }

    /// The page, at `url` if one is given and otherwise where it last was. The caller holds the turn.
    pub(crate) async fn open(self: &Arc<Self>, url: Option<&Url>) -> Result<Target> {
        let last = Url::parse(&self.state.lock().view.url).ok();
        let (window, url) = match (self.page(), url.or(last.as_ref())) {
            (Some(window), _) => (window, url),
            (None, Some(url)) => (self.new_window().await?, Some(url)),
            (None, None) => return Err(ErrorCode::Conflict.because("No page is open.").hint("Open one first.")),
        };
        if let Some(url) = url {
            self.navigate(&window, url).await?;
        }
        Ok(window)
    }

    async fn new_window(self: &Arc<Self>) -> Result<Target> {
        let browser = self.profile.browser().await?;
        self.state.lock().is_opening = true;
        let made = async {
            let blank = json!({"url": "about:blank", "newWindow": true});
            let id = browser.call_within(START_LIMIT, "Target.createTarget", blank).await?["targetId"].take();
            let attached = browser.call("Target.attachToTarget", json!({"targetId": id, "flatten": true})).await?;
            Result::<_>::Ok(browser.child(text(&id), text(&attached["sessionId"])))
        };
        let window = made.await;
        self.state.lock().is_opening = false;
        let window = window?;
        self.adopt(window.clone());
        window.call_within(START_LIMIT, "Runtime.evaluate", json!({"expression": "0"})).await.map(|_| window.clone())
    }

    pub(crate) fn emulate(&self, window: &Target) {
        let PageView { size, dark, .. } = self.state.lock().view;
        let ((width, height), mobile) = (dimensions(size), size != PageSize::Desktop);
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        window.tell("Emulation.setDeviceMetricsOverride", metrics);
        window.tell("Emulation.setTouchEmulationEnabled", json!({"enabled": mobile}));
        let scheme = json!({"name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" }});
        window.tell("Emulation.setEmulatedMedia", json!({"features": [scheme]}));
    }

    /// Whether that is a change.
    pub(crate) fn set_looks(&self, size: Option<PageSize>, dark: Option<bool>) -> bool {
        let is_new = {
            let view = &mut self.state.lock().view;
            let old = (view.size, view.dark);
            (view.size, view.dark) = (size.unwrap_or(old.0), dark.unwrap_or(old.1));
            old != (view.size, view.dark)
        };
        if let Some(window) = self.window().filter(|_| is_new) {
            self.emulate(&window);
        }
        is_new
    }

    async fn navigate(&self, window: &Target, url: &Url) -> Result<()> {
        self.state.lock().stopped_at = None;
        self.state
            .lock()
            .windows
            .iter()
            .filter(|it| it.id != window.id)
            .for_each(|it| it.end("The pop-up was closed."));
        if !self.lets_through(url, true) {
            return self.require_unstopped();
        }
        let reply = window.call_within(LOAD_LIMIT, "Page.navigate", json!({"url": url.as_str()})).await;
        let reply = reply.map_err(|error| match error.message.contains("did not respond") {
            true => {
                ErrorCode::Failed.because(format!("{url} did not answer within 30 seconds, so the page was closed."))
            }
            false => error,
        })?;
        self.settle(window).await?;
        self.require_unstopped()?;
        let failure = text(&reply["errorText"]);
        if failure.is_empty() || reply["isDownload"] == true || failure.ends_with("HTTP_RESPONSE_CODE_FAILURE") {
            return Ok(());
        }
        // After a redirect it is another address that has failed.
        let tree = window.call("Page.getFrameTree", json!({})).await?;
        let failed = Url::parse(text(&tree["frameTree"]["frame"]["unreachableUrl"])).unwrap_or_else(|_| url.clone());
        let cause = self.cause(&failed, failure);
        Err(ErrorCode::Failed.because(format!("Could not open {}: {cause}.", brief(failed.as_str(), 200))))
    }

    pub(crate) fn require_unstopped(&self) -> Result<()> {
        let Some((url, ruling)) = self.state.lock().stopped_at.clone() else { return Ok(()) };
        let why = match ruling {
            Ruling::Ask(host) => format!("the user has not allowed {host}"),
            Ruling::Refuse(why) => why,
            Ruling::Open => return Ok(()),
        };
        Err(ErrorCode::Forbidden.because(format!("{} was blocked, since {why}.", brief(url.as_str(), 200))))
    }

    pub(crate) fn cause(&self, url: &Url, failure: &str) -> String {
        let place = url.host().map(|host| host.to_owned()).zip(url.port_or_known_default());
        let known =
            place.filter(|_| failure.contains("SOCKS")).and_then(|it| self.profile.failures.lock().get(&it).cloned());
        known.unwrap_or_else(|| failure.into())
    }

    /// Waits until the page has loaded and has gone quiet.
    pub(crate) async fn settle(&self, window: &Target) -> Result<()> {
        let began = Instant::now();
        let (mut loaded, mut quiet) = (began, began);
        while quiet.elapsed() < QUIET && loaded.elapsed() < QUIET_LIMIT {
            sleep(Duration::from_millis(25)).await;
            // This is what notices a page that hangs.
            evaluate(window, "0").await?;
            let (is_loading, is_asking) = {
                let state = self.state.lock();
                (state.is_loading, !state.requests.is_empty())
            };
            loaded = if is_loading { Instant::now() } else { loaded };
            quiet = if is_loading || is_asking { Instant::now() } else { quiet };
            if began.elapsed() > LOAD_LIMIT {
                self.note("The page has not finished loading after 30 seconds.".into());
                break;
            }
        }
        Ok(())
    }

    /// Notes where the page is, and returns its title.
    pub(crate) async fn locate(&self, window: &Target) -> Result<String> {
        let found = evaluate(window, "[location.href, document.title]").await?;
        let (url, mut state) = (text(&found[0]), self.state.lock());
        if state.windows.first().is_some_and(|page| page.id == window.id) && !url.starts_with("chrome-error:") {
            state.view.url = url.into();
        }
        Ok(brief(text(&found[1]), 200))
    }
}

/// Null if the page is just being replaced.
pub(crate) async fn evaluate(window: &Target, expression: &str) -> Result<Value> {
    match window.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true})).await {
        Ok(mut reply) => Ok(reply["result"]["value"].take()),
        Err(error) if window.gone.is_cancelled() => Err(error),
        Err(_) => Ok(Value::Null),
    }
}
