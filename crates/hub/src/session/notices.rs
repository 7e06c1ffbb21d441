//! Which of a session's changes the user is told of when they are not looking.

use super::Session;
use piazza_pi::Anchor;
use piazza_protocol::{Activity, Item, ItemKind, NoticeKind, State, Status};

impl Session {
    pub(super) fn tell_of_change(&mut self, old: &Status) {
        let new = &self.published;
        let is_over = !new.state.is_busy();
        let has_news = is_over && std::mem::take(&mut self.has_news);
        let was_running = old.state.is_busy() && old.activity != Some(Activity::Stopping);
        let (kind, text) = match (new.state, new.approvals.first(), new.dialogs.first()) {
            // A script has its own way to tell.
            _ if new.state == old.state || self.unattended.is_some() || self.hub.closing.is_cancelled() => return,
            (_, Some(approval), _) => {
                let call = Item { call: Some(approval.call.clone()), ..Item::new("", ItemKind::Tool, "") };
                (NoticeKind::Waiting, call.named(&approval.name).heading())
            }
            (_, _, Some(dialog)) => (NoticeKind::Waiting, dialog.title.clone()),
            (State::Held, ..) if was_running => {
                (NoticeKind::Failed, new.problem.as_ref().map(|problem| problem.message.clone()).unwrap_or_default())
            }
            (State::Idle, ..) if has_news && was_running => {
                let last = self.transcript.page(Anchor::End, 1).and_then(|mut page| page.items.pop());
                (
                    NoticeKind::Finished,
                    last.filter(|it| it.kind == ItemKind::Assistant).map(|it| it.text).unwrap_or_default(),
                )
            }
            _ => return,
        };
        self.hub.tell(kind, Some(&self.record.id), &self.title(), &text);
    }

    /// Also of a session whose first prompt has not reached Pi.
    pub(super) fn title(&self) -> String {
        let first_queued = || self.queue.first().map(|entry| entry.message.text.chars().take(120).collect());
        Some(self.published.title.clone()).filter(|title| !title.is_empty()).or_else(first_queued).unwrap_or_default()
    }
}
