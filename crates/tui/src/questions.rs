//! Approvals and extensions' dialogs. A flow here is dropped as soon as any client has answered.

use crate::items;
use crate::panel::{Kind, Panel, Response, row};
use crate::text::{ACCENT, DIM, Line, PLAIN, WARNING, line, lines};
use crate::ui::{Request, Ui};
use piazza_protocol::*;
use serde_json::Value;
use std::time::Duration;

/// A key that was meant for the composer must not answer a question.
const PAUSE: Duration = Duration::from_secs(1);

pub fn first(status: &Status) -> Option<&String> {
    status.dialogs.first().map(|it| &it.id).or(status.approvals.first().map(|it| &it.id))
}

pub async fn ask(ui: Ui) -> Result<()> {
    ui.request(Request::Ring);
    let is_occupied = || {
        let mut app = ui.app();
        let is_typing = app.composer.last_key.is_some_and(|it| it.elapsed() < PAUSE);
        app.panel().is_some() || is_typing && !app.composer.editor.text().is_empty()
    };
    loop {
        while is_occupied() {
            tokio::time::sleep(PAUSE / 10).await;
        }
        let answered = match ui.status() {
            Status { dialogs, .. } if !dialogs.is_empty() => dialog(&ui, &dialogs[0]).await,
            Status { approvals, .. } if !approvals.is_empty() => approve(&ui, &approvals[0]).await,
            _ => Ok(()),
        };
        match answered {
            // Another client was quicker.
            Err(error) if !matches!(error.code, ErrorCode::NotFound | ErrorCode::Conflict) => ui.complain(&error),
            _ => return Ok(()),
        }
    }
}

async fn approve(ui: &Ui, approval: &Approval) -> Result<()> {
    let rule = |it: &Rule| format!("{}{}", it.reason.subject, if it.prefix { " with any arguments" } else { "" });
    let rules: Vec<_> = approval.rules.iter().map(rule).collect();
    let mut answers = vec![
        (Answer::Once, row("Allow once", "")),
        (Answer::Session, row("Allow for session", "exactly this again")),
        (Answer::Always, row("Always allow", "in this workspace")),
        (Answer::Deny, row("Deny", "")),
        (Answer::Deny, row("Deny, and say why", "")),
    ];
    answers.retain(|(answer, _)| *answer != Answer::Always || !rules.is_empty());
    let (title, mut body) = describe(approval, ui.status().safety.no_sandbox.is_some());
    body.extend(rules.iter().map(|it| line(PLAIN, it).after(line(DIM, "Always allow stores: "))));
    let (answer, reason) = loop {
        let panel = Panel::new(Kind::Menu, &title, answers.iter().map(|(_, row)| row.clone()));
        match ui.pick(Panel { body: body.clone(), escape: Some("denies"), ..panel }).await {
            Some(index) if index + 1 == answers.len() => {
                let panel = Panel { escape: Some("goes back"), ..Panel::new(Kind::Text, "Tell Pi why not", []) };
                if let Some(reason) = ui.ask(panel).await {
                    break (Answer::Deny, Some(reason));
                }
            }
            picked => break (picked.map_or(Answer::Deny, |index| answers[index].0), None),
        }
    };
    let answer = AnswerApproval { session: ui.session(), approval: approval.id.clone(), answer, reason };
    ui.client.call::<method::approval_answer>(answer).await.map(drop)
}

fn describe(approval: &Approval, has_no_sandbox: bool) -> (String, Vec<Line>) {
    let (wish, subject) = match &approval.call {
        Call::Read { path, .. } => ("read a file".into(), path.clone()),
        Call::Write { path, .. } => ("write a file".into(), path.clone()),
        Call::Edit { path, .. } => ("edit a file".into(), path.clone()),
        Call::Shell { .. } => ("run a command".into(), String::new()),
        Call::Grep { pattern, path } => ("search in files".into(), format!("{pattern} in {path}")),
        Call::Find { pattern, path } => ("look for files".into(), format!("{pattern} in {path}")),
        Call::List { path } => ("list a folder".into(), path.clone()),
        Call::Script { .. } => ("run a script".into(), String::new()),
        Call::Browse { subject, .. } => ("use its browser".into(), subject.clone()),
        Call::Schedule { .. } => ("add a schedule".into(), String::new()),
        _ => (format!("use the tool {}", approval.name), String::new()),
    };
    let command = if let Call::Shell { command } = &approval.call { Some(command.trim()) } else { None };
    let mut body: Vec<_> =
        lines(ACCENT, &subject).chain(items::input(&approval.call)).map(|it| it.indented(2)).collect();
    body.push(Line::default());
    let mut last = "";
    for reason in &approval.reasons {
        let why = why(reason, has_no_sandbox);
        body.extend((std::mem::replace(&mut last, why) != why).then(|| line(PLAIN, why)));
        if Some(reason.subject.trim()) != command && reason.cause != Cause::Tool {
            body.extend(lines(DIM, &reason.subject).map(|it| it.indented(2)));
        }
    }
    body.extend(approval.purpose.as_ref().map(|it| line(PLAIN, it).after(line(DIM, "Pi's reason: "))));
    body.extend(command.map(|_| match approval.sandboxed {
        true => line(DIM, "It runs in the sandbox."),
        false => line(WARNING, "It runs outside the sandbox, with your rights."),
    }));
    (format!("Pi wants to {wish}"), body)
}

fn why(reason: &Reason, has_no_sandbox: bool) -> &'static str {
    match (reason.cause, reason.effect) {
        (Cause::Credential, EffectKind::ReadsFs) => "It reads where credentials are kept.",
        (Cause::Credential, _) => "It writes where credentials are kept.",
        (Cause::Outside, _) => "It changes a file outside the workspace.",
        (Cause::Protected, _) => "It changes a file that controls Git, Pi or this workspace's permissions.",
        (Cause::ReadOnly, _) => "It changes a read-only memory folder.",
        (Cause::Unclear, _) => "Piazza cannot tell what it will run.",
        (Cause::Unsandboxed, _) => "It asks to leave the sandbox.",
        (Cause::Host | Cause::Barred, _) => "The browser would reach another host.",
        (Cause::Schedule, _) => "It would run by itself, at these times.",
        (Cause::Secret, _) | (_, EffectKind::UsesSecret) => "It gets the value of a secret.",
        (Cause::Tool, _) | (_, EffectKind::Unknown) => {
            "Piazza cannot tell what this tool does. It runs outside the gate and the sandbox, with your rights."
        }
        (_, EffectKind::ReadsFs) => "It reads files.",
        (_, EffectKind::WritesFs) => "This workspace asks before files change.",
        (_, EffectKind::RunsShell) if has_no_sandbox => "Commands ask, because the sandbox is not available.",
        (_, EffectKind::RunsShell) => "This workspace asks before a command runs.",
        (_, EffectKind::Network) => "It needs the network.",
        (_, EffectKind::WritesGit) => "It changes the git repository.",
    }
}

async fn dialog(ui: &Ui, dialog: &Dialog) -> Result<()> {
    let Dialog { id, kind, title, text, options, until } = dialog;
    let title = if title.is_empty() { "An extension asks" } else { title };
    let panel =
        |kind, rows: &[&str]| Panel { until: *until, ..Panel::new(kind, title, rows.iter().map(|it| row(*it, ""))) };
    let value: Value = match kind {
        DialogKind::Select => {
            let rows: Vec<_> = options.iter().map(String::as_str).collect();
            let panel = panel(if rows.len() > 9 { Kind::Filter } else { Kind::Menu }, &rows);
            ui.pick(panel).await.map(|index| rows[index]).into()
        }
        DialogKind::Confirm => ui.pick(panel(Kind::Menu, &["Yes", "No"]).saying(text)).await.map(|it| it == 0).into(),
        DialogKind::Input => ui.ask(Panel { placeholder: text.clone(), ..panel(Kind::Text, &[]) }).await.into(),
        DialogKind::Editor => {
            let mut panel = panel(Kind::Text, &[]);
            panel.field.set(text);
            ui.ask(panel).await.into()
        }
        DialogKind::Custom => {
            let (mut open, mut key) = (ui.open(panel(Kind::Keys, &[])), None);
            loop {
                let columns = crossterm::terminal::size().ok().map(|size| size.0.saturating_sub(2));
                let input = DialogInput { session: ui.session(), dialog: id.clone(), key, columns };
                ui.client.call::<method::dialog_input>(input).await?;
                key = match open.response().await {
                    Response::Key(key) => Some(key),
                    Response::Resized => None,
                    _ => break Value::Null,
                };
            }
        }
    };
    let answer = AnswerDialog { session: ui.session(), dialog: id.clone(), value };
    ui.client.call::<method::dialog_answer>(answer).await.map(drop)
}
