//! `piazza tui`: one session in a terminal, as a client of the protocol.
//!
//! Invariants: the hub holds all that matters, so leaving loses nothing and stops nothing. Only `terminal` writes to
//! the terminal, and it writes no text that has not been through `text::clean`.

mod commands;
mod composer;
mod editor;
mod escapes;
mod highlight;
mod items;
mod keys;
mod markdown;
mod panel;
mod questions;
mod rewind;
mod sessions;
mod setup;
mod terminal;
mod text;
mod transcript;
mod ui;
mod view;

pub use terminal::Terminal;

use crossterm::event::Event;
use futures_util::StreamExt;
use futures_util::future::{AbortHandle, abortable};
use futures_util::stream::FuturesUnordered;
use panel::{Kind, Response};
use piazza_client::Client;
use piazza_exec::platform;
use piazza_protocol::{
    ComposerText, Context, Edit, Empty, Level, Mark, Notification, ReadSession, Result, Subscribe, method,
};
use std::pin::pin;
use std::time::Duration;
use text::{BAD, DIM, PLAIN, WARNING, line};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};
use ui::{Request, Ui};

/// The least time between two repaints.
const FRAME: Duration = Duration::from_millis(16);

pub enum Left {
    ByKey,
    BySignal,
}

pub async fn run(client: Client, notifications: UnboundedReceiver<Notification>, session: String) -> Result<Left> {
    let interrupted = platform::interrupted().context("Could not watch for signals")?;
    let session = client.call::<method::session_read>(ReadSession { session, ..ReadSession::default() }).await?;
    let (ui, requests) = Ui::new(client, session);
    let mut terminal = Terminal::take().context("Could not use the terminal")?;
    sessions::begin(&ui);
    ui.start(async |ui| ui.client.call::<method::hub_subscribe>(Empty {}).await.map(drop));
    let left = serve(&ui, &mut terminal, notifications, requests, interrupted).await;
    part(&ui, &mut terminal, left.is_ok());
    left
}

async fn serve(
    ui: &Ui,
    terminal: &mut Terminal,
    mut notifications: UnboundedReceiver<Notification>,
    mut requests: UnboundedReceiver<Request>,
    interrupted: impl Future<Output = ()>,
) -> Result<Left> {
    let mut interrupted = pin!(interrupted);
    let (mut flows, mut seen) = (FuturesUnordered::new(), Seen::default());
    let (mut painted, mut is_stale) = (Instant::now() - FRAME, true);
    loop {
        let is_moving = view::is_moving(&ui.app.borrow());
        let due = painted + if is_stale { FRAME } else { view::SPIN };
        // Flows come before keys, so that a key finds the panel that the one before it has opened.
        tokio::select! {
            biased;
            // It waits for the user's editor, which if killed would lose the text and keep the terminal's modes.
            () = &mut interrupted => return Ok(Left::BySignal),
            Some(request) = requests.recv() => match request {
                Request::Flow(flow) => flows.push(flow),
                Request::Copy(text) => terminal.copy(&text),
                Request::Ring => terminal.ring(),
                Request::Redraw => terminal.redraw(),
                Request::Edit => {
                    let edited = terminal.lend(keys::edit_outside(ui)).await.context("Could not use the terminal")?;
                    edited.unwrap_or_else(|error| ui.complain(&error));
                }
                Request::Suspend => terminal.lend(async { platform::suspend() }).await.context("Could not use the terminal")?,
                Request::Quit => return Ok(Left::ByKey),
            },
            Some(ended) = flows.next() => ended.unwrap_or_else(|error| ui.complain(&error)),
            () = sleep_until(due), if is_stale || is_moving => {
                paint(ui, terminal);
                (painted, is_stale) = (Instant::now(), false);
                continue;
            }
            event = terminal.event() => match event {
                Some(Event::Resize(..)) => {}
                Some(event) => keys::take(ui, &event),
                None => return Ok(Left::BySignal),
            },
            notification = notifications.recv() => hear(ui, notification.ok_or_else(piazza_client::lost)?),
            () = ui.changed.notified() => {}
        }
        seen.follow(ui);
        is_stale = true;
    }
}

fn paint(ui: &Ui, terminal: &mut Terminal) {
    let app = &mut *ui.app.borrow_mut();
    if terminal.measure() {
        terminal.redraw();
        if app.panel().is_some_and(|it| it.borrow().kind == Kind::Keys) {
            app.respond(Response::Resized);
        }
    }
    let (done, frame) = view::draw(app, terminal.columns, terminal.rows);
    terminal.paint(&done, frame);
}

/// Leaves what has not been printed in the scrollback, with the way back.
fn part(ui: &Ui, terminal: &mut Terminal, has_hub: bool) {
    let app = &mut *ui.app.borrow_mut();
    let (mut done, columns) = (std::mem::take(&mut app.notes), terminal.columns);
    let look = items::Look { columns, unfolded: app.unfolded };
    let live = app.transcript.advance(&app.session.items, look, usize::MAX, &mut done);
    done.extend(live);
    let draft = app.composer.editor.text();
    if !draft.is_empty() {
        done.extend([line(PLAIN, ""), line(DIM, "Not sent:")].into_iter().chain(text::lines(PLAIN, draft)));
    }
    if !app.session.items.is_empty() || app.is_busy() {
        let lead = if app.is_busy() && has_hub { "The run goes on. To come back:" } else { "To come back:" };
        done.extend([
            line(PLAIN, ""),
            line(DIM, lead),
            line(PLAIN, format!("piazza tui --session {}", app.session.id)),
        ]);
    }
    terminal.paint(&done, terminal::Frame::default());
}

fn hear(ui: &Ui, notification: Notification) {
    let session = ui.session();
    match notification {
        Notification::Hub(status) => {
            let known = std::mem::replace(&mut ui.app().hub, status.clone()).problems;
            status.problems.iter().filter(|it| !known.contains(it)).for_each(|it| ui.complain(it));
        }
        Notification::Snapshot(snapshot) if snapshot.id == session => ui.app().session = *snapshot,
        Notification::Patch(patch) if patch.session == session => {
            match &patch.edit {
                Edit::Notify { level: Level::Info, text } => ui.say(DIM, text),
                Edit::Notify { level: Level::Warning, text } => ui.say(WARNING, text),
                Edit::Notify { level: Level::Error, text } => ui.say(BAD, text),
                _ => {}
            }
            if !ui.app().session.apply(patch) {
                let again = Subscribe { session, after: None };
                ui.start(async move |ui| ui.client.call::<method::session_subscribe>(again).await.map(drop));
            }
        }
        _ => {}
    }
}

/// What of the session's state has been acted on.
#[derive(Default)]
struct Seen {
    question: Option<(String, AbortHandle)>,
    composer_text: Option<ComposerText>,
    is_unread: bool,
}

impl Seen {
    fn follow(&mut self, ui: &Ui) {
        let app = &mut *ui.app.borrow_mut();
        let asked = questions::first(&app.session.status).map(|id| format!("{} {id}", app.session.id));
        if asked.as_ref() != self.question.as_ref().map(|(id, _)| id) {
            self.question.take().inspect(|(_, flow)| flow.abort());
            self.question = asked.map(|id| {
                let (flow, handle) = abortable(questions::ask(ui.clone()));
                ui.start(async move |_| flow.await.unwrap_or(Ok(())));
                (id, handle)
            });
        }
        if self.composer_text != app.session.extension_ui.composer {
            let earlier = std::mem::replace(&mut self.composer_text, app.session.extension_ui.composer.clone());
            // An extension's text replaces its earlier one, but never what the user has typed.
            let typed = app.composer.editor.text().to_owned();
            match (&self.composer_text, earlier.filter(|it| !it.text.is_empty() && typed.contains(&it.text))) {
                (Some(given), Some(earlier)) => {
                    drop(app.composer.editor.set(&typed.replacen(&earlier.text, &given.text, 1)))
                }
                (Some(given), None) => app.composer.put_back(&given.text, Vec::new()),
                (None, _) => {}
            }
        }
        let is_unread = app.session.status.marks.unread;
        if !std::mem::replace(&mut self.is_unread, is_unread) && is_unread {
            let mark = Mark { session: app.session.id.clone(), unread: Some(false), ..Mark::default() };
            ui.start(async move |ui| ui.client.call::<method::session_mark>(mark).await.map(drop));
        }
    }
}
