//! The list of sessions: rows of the index, with what the user has marked and what is running.

use super::search;
use crate::session::Record;
use crate::{Hub, workspaces};
use piazza_protocol::{ErrorCode, Filter, ListSessions, Marks, Result, SessionPage, SessionSummary, State};
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use serde::Serialize;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub const UNGROUPED: &str = "ungrouped";

/// A WHERE clause. Only its own fixed words are SQL; all else is bound.
#[derive(Clone, Default)]
struct Conditions {
    sql: Vec<String>,
    values: Vec<Value>,
}

impl Conditions {
    fn add(&mut self, sql: &str, values: impl IntoIterator<Item = Value>) {
        self.sql.push(sql.into());
        self.values.extend(values);
    }

    fn among(&mut self, test: &str, all: &[impl Serialize]) {
        self.add(&format!("{test} (SELECT value FROM json_each(?))"), [serde_json::json!(all).to_string().into()]);
    }
}

/// A cursor is the time and the id of the last session of a page.
pub fn cursor_at((updated, id): (i64, &str)) -> String {
    format!("{updated}:{id}")
}

pub fn read_cursor(cursor: &str) -> Option<(i64, &str)> {
    cursor.split_once(':').and_then(|(updated, id)| Some((updated.parse().ok()?, id)))
}

pub fn passes(filter: Option<Filter>, state: State, marks: Marks) -> bool {
    match filter {
        None => !marks.archived,
        Some(Filter::Running) => state == State::Running,
        Some(Filter::Waiting) => matches!(state, State::Waiting | State::Held),
        Some(Filter::Unread) => marks.unread,
        Some(Filter::Pinned) => marks.pinned && !marks.archived,
        Some(Filter::Archived) => marks.archived,
        Some(Filter::Trashed) => false,
    }
}

impl Hub {
    pub(crate) fn list_sessions(self: &Arc<Self>, params: &ListSessions) -> Result<SessionPage> {
        self.ask_index(|indexing| self.list(params, indexing))
    }

    fn list(&self, params: &ListSessions, indexing: bool) -> Result<SessionPage> {
        let ListSessions { workspace, filter, .. } = params;
        let (marked, live) = (Record::all_marks(&self.store)?, self.status.borrow().sessions.clone());
        // Just after a start, the sessions that were interrupted may not be open yet.
        let held = self.store.query::<(String,)>("SELECT id FROM sessions WHERE problem != 'null'", [])?;
        let held = held.iter().map(|(id,)| (id, State::Held));
        let states: HashMap<_, _> = held.chain(live.iter().map(|session| (&session.id, session.state))).collect();
        let standing =
            |id: &String| (states.get(id).copied().unwrap_or_default(), marked.get(id).copied().unwrap_or_default());
        let is_wanted = |id: &&String| passes(*filter, standing(id).0, standing(id).1);
        let expression =
            params.query.as_deref().filter(|it| !it.trim().is_empty()).map(search::expression).transpose()?;
        let matches = expression.as_ref().map(|expression| self.index.matches(expression)).transpose()?;
        let worktrees = self.worktrees()?;
        let family = |id: String| {
            let children = worktrees.iter().filter(|it| it.about.parent == id).map(|it| it.about.workspace.clone());
            children.chain([id.clone()]).collect::<Vec<_>>()
        };
        let grouped: Vec<_> = self.workspace_folders()?.iter().flat_map(|cwd| family(workspaces::id_of(cwd))).collect();
        let own = workspace.clone().map(family).unwrap_or_default();

        let mut all = Conditions::default();
        // Matches and marks are few, so they should drive the query, and not the index that starts with the shelf.
        let is_narrow = matches.is_some() || filter.is_some_and(|filter| filter != Filter::Trashed);
        let shelf = if *filter == Some(Filter::Trashed) { "trashed" } else { "listed" };
        all.add(if is_narrow { "+shelf = ?" } else { "shelf = ?" }, [shelf.to_owned().into()]);
        let (wanted, unwanted): (Vec<_>, Vec<_>) = marked.keys().chain(states.keys().copied()).partition(is_wanted);
        match workspace.as_deref() {
            Some(UNGROUPED) => all.among("workspace NOT IN", &grouped),
            // One workspace's sessions are in order in the index already.
            Some(_) if own.len() > 1 => all.among("workspace IN", &own),
            Some(id) => all.add("workspace = ?", [id.to_owned().into()]),
            None => {}
        }
        let count = |what: &str, Conditions { sql, values }: &Conditions| {
            let rows = self
                .index
                .store
                .query::<(u32,)>(&format!("SELECT {what} WHERE {}", sql.join(" AND ")), params_from_iter(values));
            rows.map(|mut rows| rows.pop().unwrap_or_default().0)
        };
        let total = if is_narrow {
            filter.filter(|filter| *filter != Filter::Trashed).inspect(|_| all.among("id IN", &wanted));
            matches.iter().for_each(|matches| all.among("key IN", &Vec::from_iter(matches.keys())));
            count("count(*) FROM files", &all)?
        } else {
            let (shelved, mut archived) = (count("coalesce(sum(count), 0) FROM counts", &all)?, all.clone());
            let unwanted = if filter.is_none() { &unwanted[..] } else { &[] };
            archived.among("id IN", unwanted);
            all.among("id NOT IN", unwanted);
            shelved.saturating_sub(count("count(*) FROM files INDEXED BY files_by_id", &archived)?)
        };

        if let Some(cursor) = &params.cursor {
            let after = read_cursor(cursor).map(|(updated, id)| [Value::Integer(updated), id.to_owned().into()]);
            let bad = || ErrorCode::Invalid.because("The cursor is not the `next` of an earlier page");
            all.add("(updated, id) < (?, ?)", after.ok_or_else(bad)?);
        }
        let limit = params.page_size();
        let page = format!(
            "SELECT key, id, workspace, title, cwd, updated, forked FROM files WHERE {}
             ORDER BY updated DESC, id DESC LIMIT {}",
            all.sql.join(" AND "),
            limit + 1
        );
        let mut rows: Vec<(i64, String, _, _, _, i64, _)> =
            self.index.store.query(&page, params_from_iter(&all.values))?;
        let next = (rows.len() > limit).then(|| cursor_at((rows[limit - 1].5, &rows[limit - 1].1)));
        rows.truncate(limit);
        let shown: Vec<_> = rows.iter().filter_map(|row| matches.as_ref()?.get(&row.0).copied()).collect();
        let mut hits = expression.as_ref().map(|it| self.index.hits(it, &shown)).transpose()?.unwrap_or_default();

        // A session whose first prompt is still queued has no message in its file.
        let is_here = |session: &SessionSummary| match workspace.as_deref() {
            Some(UNGROUPED) => !grouped.contains(&session.workspace),
            id => id.is_none() || own.contains(&session.workspace),
        };
        let is_unlisted = |id| {
            self.index
                .store
                .query::<(i64,)>("SELECT key FROM files WHERE id = ? AND +shelf != 'empty'", [id])
                .is_ok_and(|it| it.is_empty())
        };
        let is_early = |it: &&SessionSummary| {
            matches.is_none()
                && it.state != State::Idle
                && is_wanted(&&it.id)
                && is_here(it)
                && is_unlisted(it.id.clone())
        };
        let early: Vec<_> = live.iter().filter(is_early).cloned().collect();
        let total = total + early.len() as u32;
        let summary = |(key, id, workspace, title, cwd, updated, forked): (_, _, _, _, _, i64, _)| {
            let (state, marks) = standing(&id);
            SessionSummary {
                id,
                workspace,
                title,
                cwd,
                updated_at: updated as u64,
                state,
                forked,
                marks,
                hit: hits.remove(&key),
            }
        };
        let sessions =
            early.into_iter().filter(|_| params.cursor.is_none()).chain(rows.into_iter().map(summary)).collect();
        Ok(SessionPage { sessions, next, total, indexing })
    }

    /// The ids and the files of the sessions in the trash.
    pub(crate) fn trashed(self: &Arc<Self>) -> Result<Vec<(String, PathBuf)>> {
        self.find_all_sessions();
        let rows = self.index.store.query::<(_, String)>("SELECT id, path FROM files WHERE shelf = 'trashed'", [])?;
        Ok(rows.into_iter().map(|(id, path)| (id, path.into())).collect())
    }
}
