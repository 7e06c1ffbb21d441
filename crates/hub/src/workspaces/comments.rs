//! The user's comments on files and diffs, which a session gets as a message. One on a file is anchored by its quote.

use crate::store::Json;
use crate::{Hub, now, workspaces};
use piazza_protocol::{AddComment, Comment, CommentState, Error, ErrorCode, Mode, Result, ReviewComment, SendReview};
use piazza_workspace::{Roots, locate};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

const MAX_BYTES: usize = 100 << 10;

fn unknown(id: &str) -> Error {
    ErrorCode::NotFound.because(format!("There is no comment {id:?}"))
}

/// Moves it to where its quote is in the file's text.
fn anchor(comment: &mut Comment, text: &str) {
    let is_markdown = [".md", ".markdown", ".mdx"].iter().any(|ending| comment.path.to_lowercase().ends_with(ending));
    let place = locate(text, is_markdown, &comment.quote, comment.line);
    (comment.line, comment.end_line) = place.unwrap_or((comment.line, comment.end_line));
    comment.gone = place.is_none();
}

fn message(comments: &[Comment]) -> String {
    let one = |Comment { id, path, line, end_line, quote, text, .. }: &Comment| {
        let lines = if line == end_line { format!("line {line}") } else { format!("lines {line}-{end_line}") };
        format!("Comment {id} on {path}, {lines}:\n> {}\n\n{text}", quote.trim_end().replace('\n', "\n> "))
    };
    comments.iter().map(one).collect::<Vec<_>>().join("\n\n")
}

pub fn review_message(SendReview { text, comments, .. }: &SendReview) -> Result<String> {
    if comments.is_empty() && text.trim().is_empty() {
        return Err(ErrorCode::Invalid.because("The review is empty"));
    }
    let one = |ReviewComment { path, line, quote, removed, text }: &ReviewComment| {
        let (quote, side) =
            (quote.trim_end_matches('\n').replace('\n', "\n> "), if *removed { "removed " } else { "" });
        format!("On {path}, {side}line {line}:\n> {quote}\n\n{}", text.trim())
    };
    let opening = if text.trim().is_empty() { "Please address this review of the changes." } else { text.trim() };
    Ok([opening.into()].into_iter().chain(comments.iter().map(one)).collect::<Vec<_>>().join("\n\n"))
}

impl Hub {
    fn stored_comments(&self, workspace: &str) -> Result<Vec<Comment>> {
        let rows = self
            .store
            .query::<(i64, _)>("SELECT id, comment FROM comments WHERE workspace = ? ORDER BY id", [workspace])?;
        Ok(rows.into_iter().map(|(id, Json(comment))| Comment { id: id.to_string(), ..comment }).collect())
    }

    /// Changes only the given fields, so that two changes at once do not undo each other.
    fn change_comment(&self, id: &str, fields: serde_json::Value) -> Result<()> {
        let changed = self
            .store
            .execute("UPDATE comments SET comment = json_patch(comment, ?) WHERE id = ?", (Json(fields), id))?;
        if changed == 0 { Err(unknown(id)) } else { Ok(()) }
    }

    pub(crate) fn comments(&self, workspace: &str) -> Result<Vec<Comment>> {
        let (roots, mut texts) = (self.roots(workspace)?, HashMap::new());
        let mut comments = self.stored_comments(workspace)?;
        for comment in comments.iter_mut().filter(|comment| comment.state != CommentState::Resolved) {
            let read = || roots.read(&comment.path).map(|file| file.text).unwrap_or_default();
            let before = (comment.line, comment.end_line, comment.gone);
            anchor(comment, texts.entry(comment.path.clone()).or_insert_with(read));
            if before != (comment.line, comment.end_line, comment.gone) {
                // The next search starts from here. If this cannot be stored, it starts from further away.
                drop(self.change_comment(
                    &comment.id,
                    serde_json::json!({"line": comment.line, "endLine": comment.end_line, "gone": comment.gone}),
                ));
            }
        }
        Ok(comments)
    }

    pub(crate) fn add_comment(self: &Arc<Self>, params: AddComment) -> Result<String> {
        let AddComment { workspace, session, path, quote, line, text, collect } = params;
        if text.trim().is_empty() || quote.trim().is_empty() {
            return Err(ErrorCode::Invalid.because("A comment needs a quote and a text"));
        }
        if text.len() + quote.len() > MAX_BYTES {
            return Err(ErrorCode::TooLarge
                .because("The comment and its quote are longer than 100 KB")
                .hint("Select less."));
        }
        let (roots, masks) = (self.roots(&workspace)?, self.masks());
        self.session(&session)?;
        let mut comment = Comment {
            id: String::new(),
            session,
            path: roots.relative(&roots.readable(&path)?),
            quote: masks.text(&quote.replace("\r\n", "\n")),
            line: line.max(1),
            end_line: line.max(1),
            gone: false,
            text: masks.text(&text),
            state: CommentState::Draft,
            reply: None,
            created_at: now(),
        };
        anchor(&mut comment, &roots.read(&path)?.text);
        let add = "INSERT INTO comments (workspace, comment) VALUES (?, ?) RETURNING id";
        comment.id =
            self.store.query::<(i64,)>(add, (&workspace, Json(&comment)))?.pop().unwrap_or_default().0.to_string();
        self.revise_workspaces();
        if collect != Some(true) {
            self.send(&roots, &comment.session, vec![comment.clone()])?;
        }
        Ok(comment.id)
    }

    pub(crate) fn send_drafts(self: &Arc<Self>, workspace: &str, session: &str) -> Result<()> {
        let drafts: Vec<_> =
            self.comments(workspace)?.into_iter().filter(|it| it.state == CommentState::Draft).collect();
        if drafts.is_empty() {
            return Err(ErrorCode::Conflict.because("There are no comments to send"));
        }
        self.send(&self.roots(workspace)?, session, drafts)
    }

    /// They stay drafts unless the session takes them.
    fn send(self: &Arc<Self>, roots: &Roots, session: &str, mut comments: Vec<Comment>) -> Result<()> {
        let handle = self.session(session)?;
        if handle.read(|session| session.cwd() != roots.cwd) {
            comments.iter_mut().for_each(|comment| comment.path = roots.cwd.join(&comment.path).display().to_string());
        }
        let key = format!("comments {:?}", Vec::from_iter(comments.iter().map(|it| (&it.id, it.created_at))));
        handle.update(|session| session.enqueue(message(&comments), Mode::Steer, Vec::new(), Some(key)))?;
        let sent = serde_json::json!({"state": CommentState::Open, "session": session});
        comments
            .iter()
            .try_for_each(|comment| self.change_comment(&comment.id, sent.clone()))
            .map(|()| self.revise_workspaces())
    }

    /// For the agent, who may not undo what the user has resolved.
    pub(crate) fn address_comment(&self, cwd: &Path, session: &str, id: &str, reply: &str) -> Result<()> {
        let sql = "UPDATE comments SET comment = json_patch(comment, ?1) WHERE id = ?2
                   AND (workspace = ?3 OR comment ->> 'session' = ?4) AND comment ->> 'state' IN ('open', 'addressed')";
        let reply = self.masks().text(reply);
        let reply = Some(&reply[..reply.floor_char_boundary(2000)]).filter(|it| !it.is_empty());
        let fields = Json(serde_json::json!({"state": CommentState::Addressed, "reply": reply}));
        let changed = self.store.execute(sql, (fields, id, workspaces::id_of(cwd), session))?;
        let unknown = || ErrorCode::NotFound.because(format!("There is no open comment {id:?}"));
        (changed > 0).then(|| self.revise_workspaces()).ok_or_else(unknown)
    }

    pub(crate) fn resolve_comment(&self, id: &str, resolved: bool) -> Result<()> {
        let state = if resolved { CommentState::Resolved } else { CommentState::Open };
        self.change_comment(id, serde_json::json!({"state": state})).map(|()| self.revise_workspaces())
    }

    pub(crate) fn remove_comment(&self, id: &str) -> Result<()> {
        let removed = self.store.execute("DELETE FROM comments WHERE id = ?", [id])?;
        (removed > 0).then(|| self.revise_workspaces()).ok_or_else(|| unknown(id))
    }

    /// Has comments follow a file or a folder that has been renamed.
    pub(crate) fn move_comments(&self, workspace: &str, from: &str, to: &str) -> Result<()> {
        self.stored_comments(workspace)?.iter().try_for_each(|comment| {
            let rest = comment.path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            rest.map_or(Ok(()), |rest| {
                self.change_comment(&comment.id, serde_json::json!({"path": format!("{to}{rest}")}))
            })
        })
    }
}
