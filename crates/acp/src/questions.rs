//! Approvals and extensions' dialogs, put to the editor. One that it leaves unanswered waits for another client.

use crate::mirror::Link;
use crate::{acp, fenced, tools};
use acp::PermissionOptionKind::{AllowAlways, AllowOnce, RejectOnce};
use piazza_protocol::*;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio_util::task::AbortOnDropHandle;

/// An approval can come just before its call's item. That of a nested call never gets one.
const ITEM_LAG: Duration = Duration::from_millis(500);

type Choice<T> = (T, String, acp::PermissionOptionKind);

impl Link {
    async fn offer<T>(&self, call: acp::ToolCall, choices: Vec<Choice<T>>) -> Option<T> {
        let option =
            |(index, (_, name, kind)): (usize, &Choice<T>)| acp::PermissionOption::new(index.to_string(), name, *kind);
        let options = choices.iter().enumerate().map(option).collect();
        let call = call.status(acp::ToolCallStatus::Pending).into();
        let request = self.editor.send_request(acp::RequestPermissionRequest::new(self.session.clone(), call, options));
        let acp::RequestPermissionOutcome::Selected(selected) = request.block_task().await.ok()?.outcome else {
            return None;
        };
        choices.into_iter().nth(selected.option_id.0.parse().ok()?).map(|choice| choice.0)
    }

    async fn offer_in_new_row<T>(&self, call: acp::ToolCall, choices: Vec<Choice<T>>) -> Option<T> {
        self.send(acp::SessionUpdate::ToolCall(call.clone()));
        let _row = Settle(self, call.tool_call_id.clone());
        self.offer(call, choices).await
    }

    pub fn ask_approval(self: Arc<Self>, approval: &Approval) -> AbortOnDropHandle<()> {
        let Approval { id, item, name, call, reasons, rules, purpose, .. } = approval.clone();
        let has_row = item.is_some();
        let item = Item { call: Some(call), ..Item::new(item.unwrap_or(id.clone()), ItemKind::Tool, "").named(name) };
        let mut call = tools::describe(&item, &self.cwd);
        let why = reasons.iter().map(|reason| format!("{}: {}", why(reason), reason.subject));
        let why: Vec<_> = why.chain(purpose.map(|purpose| format!("Pi's reason: {purpose}"))).collect();
        call.content.push(fenced(&why.join("\n")).into());
        let mut choices = vec![
            (Answer::Once, "Allow once".into(), AllowOnce),
            (Answer::Session, "Allow for this session".into(), AllowAlways),
        ];
        if !rules.is_empty() {
            let rule = |it: &Rule| format!("{}{}", it.reason.subject, if it.prefix { " …" } else { "" });
            let rules: Vec<_> = rules.iter().map(rule).collect();
            choices.push((Answer::Always, format!("Always allow {}", rules.join(", ")), AllowAlways));
        }
        choices.push((Answer::Deny, "Deny".into(), RejectOnce));
        AbortOnDropHandle::new(tokio::spawn(async move {
            let answer = if has_row {
                self.offer(call, choices).await
            } else {
                tokio::time::sleep(ITEM_LAG).await;
                self.offer_in_new_row(call, choices).await
            };
            if let Some(answer) = answer {
                let answer = AnswerApproval { session: self.session.clone(), approval: id, answer, reason: None };
                drop(self.hub.call::<method::approval_answer>(answer));
            }
        }))
    }

    pub fn ask_dialog(self: Arc<Self>, dialog: Dialog) -> AbortOnDropHandle<()> {
        AbortOnDropHandle::new(tokio::spawn(async move {
            if let Some(value) = self.put(&dialog).await {
                let answer = AnswerDialog { session: self.session.clone(), dialog: dialog.id, value };
                drop(self.hub.call::<method::dialog_answer>(answer));
            }
        }))
    }

    async fn put(&self, Dialog { id, kind, title, text, options, .. }: &Dialog) -> Option<Value> {
        let has_forms = self.capabilities.elicitation.as_ref().is_some_and(|it| it.form.is_some());
        let choices = match kind {
            DialogKind::Confirm => {
                vec![(json!(true), "Yes".into(), AllowOnce), (json!(false), "No".into(), RejectOnce)]
            }
            DialogKind::Select => {
                let options = options.iter().map(|option| (json!(option), option.clone(), AllowOnce));
                options.chain([(Value::Null, "Cancel".into(), RejectOnce)]).collect()
            }
            DialogKind::Input | DialogKind::Editor if has_forms => {
                let start = Some(text.clone()).filter(|_| *kind == DialogKind::Editor);
                let field = acp::StringPropertySchema::new().title(title.clone()).default_value(start);
                let schema = acp::ElicitationSchema::new().property("text", field, true);
                let form =
                    acp::ElicitationFormMode::new(acp::ElicitationSessionScope::new(self.session.clone()), schema);
                let request = self.editor.send_request(acp::CreateElicitationRequest::new(form, title));
                return Some(json!(request.block_task().await.ok()?)["content"]["text"].take());
            }
            _ => {
                self.say(Level::Warning, &format!("An extension asks: {title}. Answer it in Piazza, or stop the run."));
                return None;
            }
        };
        let content = Some(text).filter(|it| !it.is_empty()).map(|text| fenced(text).into());
        let call = acp::ToolCall::new(format!("dialog-{id}"), title).content(content.into_iter().collect());
        self.offer_in_new_row(call, choices).await
    }
}

/// Ends a question's own row, whoever has answered it.
struct Settle<'a>(&'a Link, acp::ToolCallId);

impl Drop for Settle<'_> {
    fn drop(&mut self) {
        let done = acp::ToolCallUpdateFields::new().status(acp::ToolCallStatus::Completed);
        self.0.send(acp::SessionUpdate::ToolCallUpdate(acp::ToolCallUpdate::new(self.1.clone(), done)));
    }
}

fn why(reason: &Reason) -> &'static str {
    match (reason.cause, reason.effect) {
        (Cause::Credential, _) => "Touches credentials",
        (Cause::Outside, _) => "Writes outside the workspace",
        (Cause::Protected | Cause::ReadOnly, _) => "Changes a protected file",
        (Cause::Unclear, _) => "Cannot be told from its text",
        (Cause::Unsandboxed, _) => "Leaves the sandbox",
        (Cause::Secret, _) => "Uses a secret",
        (Cause::Tool, _) => "Runs outside the gate and the sandbox",
        (Cause::Schedule, _) => "Runs later, without you",
        (_, EffectKind::Network) => "Needs the network",
        (_, EffectKind::WritesGit) => "Changes the git repository",
        (_, EffectKind::WritesFs) => "Changes a file",
        (_, EffectKind::ReadsFs) => "Reads a file",
        _ => "Runs a command",
    }
}
