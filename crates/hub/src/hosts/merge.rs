//! For each list that takes in all hosts: how their parts make one, and what stands in for a host that cannot be asked.

use super::ids;
use super::lists::Known;
use crate::index::{UNGROUPED, cursor_at, passes, read_cursor};
use piazza_protocol::method::{schedule_list, session_list, usage_read, workspace_list, worktree_list};
use piazza_protocol::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::Arc;

/// A list that can be merged.
pub trait List:
    Method<Params: Clone + Send + Sync + 'static, Reply: Send + Sync + Serialize + 'static> + 'static
{
    fn recall(known: &Known, params: &Self::Params) -> Self::Reply;
    /// `is_partial`: a host's answer is still to come.
    fn merge(parts: &[Arc<Self::Reply>], params: &Self::Params, is_partial: bool) -> Self::Reply;
}

fn place(session: &SessionSummary) -> (i64, &str) {
    (session.updated_at as i64, ids::bare(&session.id))
}

impl List for session_list {
    /// Only titles can be searched. As on a host that is up, a search finds archived sessions too.
    fn recall(known: &Known, params: &ListSessions) -> SessionPage {
        let query = params.query.as_deref().unwrap_or_default().replace('"', " ").to_lowercase();
        let is_wanted = |it: &&SessionSummary| {
            let home = known.worktrees.iter().find(|tree| tree.workspace == it.workspace);
            let home = home.map_or(&it.workspace, |tree| &tree.parent);
            let is_here = match params.workspace.as_deref() {
                Some(UNGROUPED) => known.workspaces.iter().all(|workspace| workspace.id != *home),
                id => id.is_none_or(|id| id == home || id == it.workspace),
            };
            let title = it.title.to_lowercase();
            is_here
                && (passes(params.filter, it.state, it.marks) || (params.filter.is_none() && !query.trim().is_empty()))
                && query.split_whitespace().all(|it| title.contains(it))
        };
        let mut sessions: Vec<_> = known.sessions.iter().filter(is_wanted).cloned().collect();
        let (total, cursor) = (sessions.len() as u32, params.cursor.as_deref().and_then(read_cursor));
        sessions.retain(|session| cursor.is_none_or(|cursor| place(session) < cursor));
        SessionPage { sessions, next: None, total, indexing: false }
    }

    fn merge(pages: &[Arc<SessionPage>], params: &ListSessions, is_partial: bool) -> SessionPage {
        let limit = params.page_size();
        let mut all: Vec<_> = pages.iter().flat_map(|page| &page.sessions).collect();
        let has_more = all.len() > limit || pages.iter().any(|page| page.next.is_some());
        if all.len() > limit {
            // Nearly all fall away by their time alone, which is much quicker to compare.
            let oldest = all.select_nth_unstable_by_key(limit - 1, |it| Reverse(it.updated_at)).1.updated_at;
            all.retain(|it| it.updated_at >= oldest);
        }
        all.sort_by_key(|it| Reverse(place(it)));
        // Copies of one session on several hosts have one place, so a page cannot end between them.
        let last = all.get(limit - 1).or(all.last()).map(|it| place(it));
        SessionPage {
            sessions: all.iter().take_while(|it| Some(place(it)) >= last).map(|it| (*it).clone()).collect(),
            next: last.filter(|_| has_more).map(cursor_at),
            total: pages.iter().map(|page| page.total).sum(),
            indexing: is_partial || pages.iter().any(|page| page.indexing),
        }
    }
}

impl List for workspace_list {
    fn recall(known: &Known, _: &Empty) -> Workspaces {
        Workspaces { workspaces: known.workspaces.clone() }
    }

    fn merge(parts: &[Arc<Workspaces>], _: &Empty, _: bool) -> Workspaces {
        Workspaces { workspaces: parts.iter().flat_map(|it| it.workspaces.clone()).collect() }
    }
}

impl List for worktree_list {
    fn recall(known: &Known, params: &MaybeInWorkspace) -> Worktrees {
        let is_wanted = |it: &&Worktree| params.workspace.as_ref().is_none_or(|id| *id == it.parent);
        Worktrees { worktrees: known.worktrees.iter().filter(is_wanted).cloned().collect() }
    }

    fn merge(parts: &[Arc<Worktrees>], _: &MaybeInWorkspace, _: bool) -> Worktrees {
        Worktrees { worktrees: parts.iter().flat_map(|it| it.worktrees.clone()).collect() }
    }
}

impl List for schedule_list {
    fn recall(_: &Known, _: &MaybeInWorkspace) -> Schedules {
        Schedules { schedules: Vec::new() }
    }

    fn merge(parts: &[Arc<Schedules>], _: &MaybeInWorkspace, _: bool) -> Schedules {
        Schedules { schedules: parts.iter().flat_map(|it| it.schedules.clone()).collect() }
    }
}

impl List for usage_read {
    fn recall(_: &Known, _: &ReadUsage) -> UsageReport {
        UsageReport { rows: Vec::new(), indexing: false }
    }

    fn merge(parts: &[Arc<UsageReport>], _: &ReadUsage, is_partial: bool) -> UsageReport {
        let mut rows: Vec<_> = parts.iter().flat_map(|it| it.rows.clone()).collect();
        rows.sort_by(|a, b| a.day.cmp(&b.day));
        UsageReport { rows, indexing: is_partial || parts.iter().any(|it| it.indexing) }
    }
}
