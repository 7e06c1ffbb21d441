//! What the screen shows, and the handle through which flows change it. A flow is an async function that calls the
//! hub and asks the user. All run on one thread, and none holds the state while it waits.

use crate::composer::Composer;
use crate::panel::{Kind, Panel, Response, Row};
use crate::text::{BAD, DIM, Line, lines};
use crate::transcript::Transcript;
use anstyle::Style;
use futures_util::future::LocalBoxFuture;
use piazza_client::Client;
use piazza_protocol::*;
use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};
use std::time::Instant;
use tokio::sync::{Notify, mpsc};

pub struct App {
    pub session: Snapshot,
    pub hub: HubStatus,
    /// What Enter does during a run.
    pub enter: Mode,
    /// Asking for them starts Pi.
    pub options: Option<Options>,
    pub transcript: Transcript,
    pub unfolded: bool,
    /// Lines for the scrollback that are no part of the conversation.
    pub notes: Vec<Line>,
    pub composer: Composer,
    /// The last one has the keys.
    pub panels: Vec<Shown>,
    /// What a flow waits for.
    pub pending: Weak<&'static str>,
    pub running_since: Option<Instant>,
}

/// It is shown until its asker lets go of it.
pub struct Shown {
    pub panel: Weak<RefCell<Panel>>,
    pub responses: mpsc::UnboundedSender<Response>,
}

pub struct Open {
    pub panel: Rc<RefCell<Panel>>,
    responses: mpsc::UnboundedReceiver<Response>,
    ui: Ui,
}

/// What only the main loop can do.
pub enum Request {
    Flow(LocalBoxFuture<'static, Result<()>>),
    Copy(String),
    Ring,
    Redraw,
    Edit,
    Suspend,
    Quit,
}

#[derive(Clone)]
pub struct Ui {
    pub client: Client,
    pub app: Rc<RefCell<App>>,
    pub changed: Rc<Notify>,
    requests: mpsc::UnboundedSender<Request>,
}

impl Ui {
    pub fn new(client: Client, session: Snapshot) -> (Self, mpsc::UnboundedReceiver<Request>) {
        let app = App {
            session,
            hub: HubStatus::default(),
            enter: Mode::default(),
            options: None,
            transcript: Transcript::default(),
            unfolded: false,
            notes: Vec::new(),
            composer: Composer::default(),
            panels: Vec::new(),
            pending: Weak::new(),
            running_since: None,
        };
        let (requests, requested) = mpsc::unbounded_channel();
        (Self { client, app: Rc::new(app.into()), changed: Rc::default(), requests }, requested)
    }

    /// The screen is drawn again afterwards.
    pub fn app(&self) -> RefMut<'_, App> {
        self.changed.notify_one();
        self.app.borrow_mut()
    }

    pub fn session(&self) -> String {
        self.app.borrow().session.id.clone()
    }

    pub fn in_session(&self) -> InSession {
        InSession { session: self.session() }
    }

    pub fn workspace(&self) -> String {
        self.app.borrow().session.workspace.clone()
    }

    pub fn status(&self) -> Status {
        self.app.borrow().session.status.clone()
    }

    pub fn request(&self, request: Request) {
        drop(self.requests.send(request));
    }

    /// Its error is printed.
    pub fn start(&self, flow: impl AsyncFnOnce(Self) -> Result<()> + 'static) {
        let ui = self.clone();
        self.request(Request::Flow(Box::pin(async move { flow(ui).await })));
    }

    pub fn print(&self, lines: impl IntoIterator<Item = Line>) {
        self.app().notes.extend([Line::default()].into_iter().chain(lines));
    }

    pub fn say(&self, style: Style, text: &str) {
        self.print(lines(style, text));
    }

    pub fn complain(&self, error: &Error) {
        self.print(lines(BAD, &error.message).chain(lines(DIM, error.hint.as_deref().unwrap_or_default())));
    }

    /// Says what is being waited for.
    pub async fn during<T>(&self, label: &'static str, work: impl Future<Output = T>) -> T {
        let label = Rc::new(label);
        self.app().pending = Rc::downgrade(&label);
        let result = work.await;
        self.changed.notify_one();
        result
    }

    pub async fn options(&self) -> Result<Options> {
        let asked = self.in_session();
        let options = self.during("Starting Pi", self.client.call::<method::session_options>(asked.clone())).await?;
        if asked.session == self.session() {
            self.app().options = Some(options.clone());
        }
        Ok(options)
    }

    pub fn open(&self, panel: Panel) -> Open {
        let (panel, (responses, received)) = (Rc::new(RefCell::new(panel)), mpsc::unbounded_channel());
        self.app().panels.push(Shown { panel: Rc::downgrade(&panel), responses });
        Open { panel, responses: received, ui: self.clone() }
    }

    /// The index of the row, or `None` if the user cancels.
    pub async fn pick(&self, panel: Panel) -> Option<usize> {
        if let Response::Picked(index) = self.open(panel).response().await { Some(index) } else { None }
    }

    pub async fn pick_from<'a, T>(&self, title: &str, all: &'a [T], row: impl Fn(&T) -> Row) -> Option<&'a T> {
        let kind = if all.len() > 9 { Kind::Filter } else { Kind::Menu };
        all.get(self.pick(Panel::new(kind, title, all.iter().map(row))).await?)
    }

    pub async fn ask(&self, panel: Panel) -> Option<String> {
        if let Response::Entered(text) = self.open(panel).response().await { Some(text) } else { None }
    }
}

impl App {
    pub fn panel(&mut self) -> Option<Rc<RefCell<Panel>>> {
        self.panels.retain(|it| it.panel.strong_count() > 0);
        self.panels.last()?.panel.upgrade()
    }

    pub fn respond(&self, response: Response) {
        self.panels.last().inspect(|it| drop(it.responses.send(response)));
    }

    pub fn is_busy(&self) -> bool {
        self.session.status.state.is_busy()
    }
}

impl Open {
    pub async fn response(&mut self) -> Response {
        self.responses.recv().await.unwrap_or(Response::Cancelled)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.ui.changed.notify_one();
    }
}
