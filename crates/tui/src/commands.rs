//! The slash commands that are the terminal's own. Any other goes to Pi.

use crate::panel::{Kind, Panel, row};
use crate::text::{ACCENT, BOLD, DIM, GOOD, PLAIN, line, lines};
use crate::transcript::{divider, last_prompt};
use crate::ui::{Request, Ui};
use crate::{rewind, sessions, setup, view};
use futures_util::future::LocalBoxFuture;
use piazza_protocol::*;

pub struct Own {
    pub name: &'static str,
    pub description: &'static str,
    /// Takes the text after the name.
    pub run: fn(Ui, String) -> LocalBoxFuture<'static, Result<()>>,
}

macro_rules! commands {
    ($($name:literal, $description:literal, |$ui:ident, $argument:pat_param| $flow:expr;)*) => {
        pub const COMMANDS: &[Own] = &[$(
            Own { name: $name, description: $description, run: |$ui, $argument| Box::pin(async move { $flow }) },
        )*];
    };
}

commands! {
    "new", "Start a session", |ui, _| sessions::create(ui).await;
    "resume", "Search the sessions, and go to one", |ui, words| sessions::resume(ui, words).await;
    "model", "Choose the model", |ui, name| model(&ui, &name).await.map(drop);
    "thinking", "Choose the thinking level", |ui, level| thinking(ui, level).await;
    "permissions", "Choose what Pi may do", |ui, _| permissions(ui).await;
    "rewind", "Rewind to before a message", |ui, _| rewind::rewind(ui).await;
    "retry", "Try a held run again", |ui, _| retry(ui).await;
    "skip", "Give up on a held run", |ui, _| ui.client.call::<method::session_skip>(ui.in_session()).await.map(drop);
    "queue", "Change or remove a queued message", |ui, _| queue(ui).await;
    "compact", "Have Pi sum up the context", |ui, instructions| compact(ui, instructions).await;
    "name", "Rename the session", |ui, title| rename(ui, title).await;
    "clone", "Go on in a copy of the session", |ui, _| sessions::fork(ui).await;
    "copy", "Copy the last answer", |ui, _| copy(&ui);
    "transcript", "Print the whole conversation", |ui, _| print_all(ui).await;
    "limit", "Set the spending limit, in dollars", |ui, dollars| limit(ui, dollars).await;
    "login", "Set up a provider", |ui, _| setup::add_provider(&ui).await.map(drop);
    "logout", "Remove a provider's credential", |ui, _| setup::log_out(ui).await;
    "trust", "Review what the project asks for", |ui, _| trust(ui).await;
    "reload", "Restart Pi, with new skills and extensions", |ui, _| reload(ui).await;
    "help", "Show the keys", |ui, _| help(&ui);
    "quit", "Leave. A run goes on", |ui, _| quit(&ui);
}

pub fn find(name: &str) -> Option<&'static Own> {
    let name = match name {
        "exit" => "quit",
        "hotkeys" => "help",
        _ => name,
    };
    COMMANDS.iter().find(|it| it.name == name)
}

const KEYS: &[(&str, &str)] = &[
    ("Enter", "Send. During a run, steer or queue"),
    ("Alt+Enter", "Send in the other mode"),
    ("Ctrl+J", "Start a line. So do Shift+Enter and \\ Enter"),
    ("Up, Down", "Bring back earlier messages"),
    ("/  @  !", "A command, a file, a shell command"),
    ("Ctrl+G", "Write in $EDITOR"),
    ("Esc", "Stop the run"),
    ("Ctrl+O", "Unfold or fold thinking and tools"),
    ("Ctrl+P", "Sessions"),
    ("Alt+M", "Model"),
    ("Alt+T", "Thinking level"),
    ("Alt+A", "Permissions"),
    ("Alt+Up", "The queue"),
    ("Ctrl+C", "Empty the box, or leave. A run goes on"),
    ("Ctrl+Z", "Suspend"),
];

fn help(ui: &Ui) -> Result<()> {
    ui.print(KEYS.iter().map(|(keys, action)| line(PLAIN, action).after(line(ACCENT, format!("{keys:<11}")))));
    Ok(())
}

fn quit(ui: &Ui) -> Result<()> {
    ui.request(Request::Quit);
    Ok(())
}

/// `name` picks at once if it names one model, and otherwise starts the search.
pub async fn model(ui: &Ui, name: &str) -> Result<Option<ModelRef>> {
    let (models, current) = (ui.options().await?.models, ui.status().model);
    if models.is_empty() {
        return Err(ErrorCode::Setup.because("No model has credentials").hint("/login sets up a provider."));
    }
    let full = |it: &Model| format!("{}/{}", it.provider, it.id);
    let named: Vec<_> = models.iter().filter(|it| it.id == name || full(it) == name).collect();
    let reference = |it: &Model| ModelRef { provider: it.provider.clone(), id: it.id.clone() };
    let model = if let [only] = named[..] {
        Some(reference(only))
    } else {
        let rows = models.iter().map(|it| row(full(it), format!("{} · {}", it.name, view::tokens(it.context_window))));
        let selected = models.iter().position(|it| name.is_empty() && Some(reference(it)) == current).unwrap_or(0);
        let mut panel = Panel { selected, placeholder: "Search".into(), ..Panel::new(Kind::Filter, "Model", rows) };
        panel.field.set(name);
        ui.pick(panel).await.map(|index| reference(&models[index]))
    };
    if model.is_some() {
        let choice = SetModel { session: ui.session(), model: model.clone(), thinking: None };
        ui.client.call::<method::session_set_model>(choice).await?;
    }
    Ok(model)
}

async fn thinking(ui: Ui, level: String) -> Result<()> {
    let models = ui.options().await?.models;
    // The patch that names a newly started Pi's model may still be on its way.
    let read = ReadSession { session: ui.session(), limit: Some(1), ..ReadSession::default() };
    let Status { model, thinking, .. } = ui.client.call::<method::session_read>(read).await?.status;
    let is_current =
        |it: &Model| model.as_ref().is_some_and(|model| model.id == it.id && model.provider == it.provider);
    let levels = models.into_iter().find(is_current).map(|it| it.levels).unwrap_or_default();
    if levels.len() < 2 {
        return Err(ErrorCode::Invalid.because("This model has no thinking levels").hint("/model chooses another."));
    }
    let selected = levels.iter().position(|it| Some(it) == thinking.as_ref()).unwrap_or(0);
    let panel = Panel { selected, ..Panel::new(Kind::Menu, "Thinking level", levels.iter().map(|it| row(it, ""))) };
    let index = if levels.contains(&level) { levels.iter().position(|it| *it == level) } else { ui.pick(panel).await };
    let Some(index) = index else { return Ok(()) };
    let choice = SetModel { session: ui.session(), model: None, thinking: Some(levels[index].clone()) };
    ui.client.call::<method::session_set_model>(choice).await.map(drop)
}

async fn permissions(ui: Ui) -> Result<()> {
    let presets = [Preset::ReadOnly, Preset::WorkspaceWrite, Preset::FullAccess];
    let rows = [
        row("Read only", "Pi changes nothing"),
        row("Workspace write", "The workspace's permissions"),
        row("Full access", "No sandbox and no questions"),
    ];
    let selected = presets.iter().position(|it| *it == ui.status().safety.preset).unwrap_or(0);
    let Some(index) = ui.pick(Panel { selected, ..Panel::new(Kind::Menu, "Permissions", rows) }).await else {
        return Ok(());
    };
    ui.client
        .call::<method::session_set_preset>(SetPreset { session: ui.session(), preset: presets[index] })
        .await
        .map(drop)
}

async fn retry(ui: Ui) -> Result<()> {
    ui.client.call::<method::session_retry>(Retry { session: ui.session(), model: None }).await.map(drop)
}

async fn queue(ui: Ui) -> Result<()> {
    let waiting: Vec<_> = ui.status().queue.into_iter().filter(|it| !it.sending).collect();
    let queued = match &waiting[..] {
        [] => return Err(ErrorCode::NotFound.because("Nothing waits in the queue")),
        [only] => Some(only),
        all => ui.pick_from("Queue", all, |it| row(&it.text, view::mode_name(it.mode))).await,
    };
    let Some(Queued { id, text, mode, attachments, .. }) = queued.cloned() else { return Ok(()) };
    let (other, change) =
        if mode == Mode::Steer { (Mode::FollowUp, "Make it a follow-up") } else { (Mode::Steer, "Steer with it") };
    let rows = ["Take it back into the box", change, "Remove it"].map(|it| row(it, ""));
    let (picked, session) = (ui.pick(Panel::new(Kind::Menu, "Queued message", rows).saying(&text)).await, ui.session());
    match picked {
        None => return Ok(()),
        Some(1) => {
            ui.client.call::<method::queue_edit>(EditQueued { session, id, text: None, mode: Some(other) }).await?
        }
        Some(_) => ui.client.call::<method::queue_remove>(RemoveQueued { session, id }).await?,
    };
    if picked == Some(0) {
        ui.app().composer.put_back(&text, attachments);
    }
    Ok(())
}

async fn compact(ui: Ui, instructions: String) -> Result<()> {
    let instructions = Some(instructions).filter(|it| !it.is_empty());
    ui.client.call::<method::session_compact>(Compact { session: ui.session(), instructions }).await.map(drop)
}

/// The argument, or else what the user makes of the present value.
async fn given(ui: &Ui, argument: String, title: &str, present: &str) -> Option<String> {
    let mut panel = Panel::new(Kind::Text, title, []);
    panel.field.set(present);
    if argument.is_empty() { ui.ask(panel).await } else { Some(argument) }
}

async fn rename(ui: Ui, title: String) -> Result<()> {
    let Some(title) = given(&ui, title, "Name of the session", &ui.status().title).await else { return Ok(()) };
    ui.client.call::<method::session_rename>(Rename { session: ui.session(), title: title.clone() }).await?;
    ui.say(DIM, &format!("The session is now called {title}"));
    Ok(())
}

async fn limit(ui: Ui, dollars: String) -> Result<()> {
    let present = ui.status().spending_limit.map(|it| it.to_string()).unwrap_or_default();
    let Some(text) = given(&ui, dollars, "Spending limit in US dollars, or nothing", &present).await else {
        return Ok(());
    };
    let wrong = || ErrorCode::Invalid.because(format!("{text:?} is no amount above 0")).hint("Give one such as 2.50.");
    let amount = |it: &str| it.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0).ok_or_else(wrong);
    let dollars = Some(text.trim().trim_start_matches('$')).filter(|it| !it.is_empty());
    let dollars = dollars.map(amount).transpose()?;
    ui.client.call::<method::session_set_spending_limit>(SetSpendingLimit { session: ui.session(), dollars }).await?;
    ui.say(DIM, &dollars.map_or("The session has no limit.".into(), |it| format!("The session's limit is ${it:.2}.")));
    Ok(())
}

fn copy(ui: &Ui) -> Result<()> {
    let last = ui.app().session.items.iter().rfind(|it| it.kind == ItemKind::Assistant).map(|it| it.text.clone());
    ui.request(Request::Copy(last.ok_or_else(|| ErrorCode::NotFound.because("There is no answer yet"))?));
    ui.say(DIM, "The last answer was sent to the terminal's clipboard.");
    Ok(())
}

async fn reload(ui: Ui) -> Result<()> {
    ui.client.call::<method::session_reload>(ui.in_session()).await?;
    ui.options().await?;
    ui.say(DIM, "Pi has been restarted.");
    Ok(())
}

async fn trust(ui: Ui) -> Result<()> {
    let workspace = ui.client.call::<method::workspace_read>(InWorkspace { workspace: ui.workspace() }).await?;
    if workspace.trusted {
        ui.say(DIM, "Nothing here waits for your trust.");
        return Ok(());
    }
    let describe = |claim: &Claim| {
        let effect = match claim.kind {
            ClaimKind::Code => "runs with your rights",
            ClaimKind::Instructions => "instructs Pi",
            ClaimKind::Permission => "widens a permission",
            ClaimKind::Root => "opens another folder",
            ClaimKind::Extension => "switches an extension, which may be a guard",
            ClaimKind::Server => "is an MCP server, with your rights",
        };
        let head =
            line(BOLD, &claim.name).and(PLAIN, format!(" {effect}{}", if claim.changed { " (changed)" } else { "" }));
        [head].into_iter().chain(lines(DIM, &claim.detail).map(|it| it.indented(2))).collect::<Vec<_>>()
    };
    let panel = Panel::new(Kind::Menu, "Trust this project?", [row("Not now", ""), row("Trust", "")]);
    if ui.pick(Panel { body: workspace.claims.iter().flat_map(describe).collect(), ..panel }).await == Some(1) {
        ui.client
            .call::<method::workspace_trust>(Trust { workspace: workspace.id, version: workspace.version })
            .await?;
        ui.say(GOOD, "The project is trusted as it is now.");
    }
    Ok(())
}

/// The scrollback cannot be changed, so the last prompt and all after it are printed again.
pub async fn fold(ui: Ui) -> Result<()> {
    let (unfolded, start) = (!ui.app.borrow().unfolded, last_prompt(&ui.app.borrow().session.items));
    print_again(&ui, start, unfolded, if unfolded { "Unfolded. Ctrl+O folds" } else { "Folded" }).await
}

async fn print_all(ui: Ui) -> Result<()> {
    let session = ui.session();
    loop {
        let before = ui.app().session.earlier.clone();
        if before.is_none() || session != ui.session() {
            break;
        }
        let read =
            ReadSession { session: session.clone(), before: before.clone(), limit: Some(500), ..Default::default() };
        let page = ui.during("Reading", ui.client.call::<method::session_read>(read)).await?;
        let shown = &mut ui.app().session;
        if shown.id == session && shown.earlier == before {
            shown.items.splice(..0, page.items);
            shown.earlier = page.earlier;
        }
    }
    let unfolded = ui.app().unfolded;
    print_again(&ui, 0, unfolded, "The whole conversation").await
}

async fn print_again(ui: &Ui, start: usize, unfolded: bool, title: &str) -> Result<()> {
    let is_short = |it: &&Item| unfolded && it.truncated.is_some() && !it.is_running();
    let short: Vec<_> = ui.app().session.items.iter().skip(start).filter(is_short).map(|it| it.id.clone()).collect();
    let session = ui.session();
    for item in short {
        let whole = ui
            .during("Reading", ui.client.call::<method::item_read>(ReadItem { session: session.clone(), item }))
            .await?;
        let shown = &mut ui.app().session;
        if let Some(item) = shown.items.iter_mut().rfind(|it| it.id == whole.id).filter(|_| shown.id == session) {
            *item = whole;
        }
    }
    let app = &mut *ui.app();
    app.unfolded = unfolded;
    app.notes.extend(divider(title));
    app.transcript.restart(&app.session.items, start.min(app.session.items.len()));
    Ok(())
}
