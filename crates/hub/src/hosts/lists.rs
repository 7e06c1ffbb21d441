//! Lists that take in all hosts. Each host's answers are kept until it reports a change, and its newest sessions and its
//! workspaces are stored for when it cannot be asked.

use super::link::Link;
use super::merge::List;
use crate::index::UNGROUPED;
use crate::store::Json;
use crate::{Caller, Hub};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, join_all};
use parking_lot::Mutex;
use piazza_protocol::method::{schedule_list, session_list, usage_read, workspace_list, worktree_list};
use piazza_protocol::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};

/// How long a list waits for a host. One that has taken longer is not waited for, until it is quick again.
const WAIT: Duration = Duration::from_millis(150);
const KNOWN_SESSIONS: u32 = 200;
const MAX_ANSWERS: usize = 64;

/// What is stored of a host.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    pub version: Option<String>,
    pub is_asleep: bool,
    pub workspaces: Vec<Workspace>,
    pub worktrees: Vec<Worktree>,
    pub sessions: Vec<SessionSummary>,
}

#[derive(Default)]
struct Answer {
    reply: Option<Arc<dyn Any + Send + Sync>>,
    /// The host's `updates` when it was last asked.
    asked_at: Option<u64>,
    coming: Option<Shared<BoxFuture<'static, ()>>>,
}

#[derive(Default)]
pub struct Answers {
    by_question: Mutex<HashMap<String, Answer>>,
    is_slow: AtomicBool,
}

impl Link {
    /// Asks the host unless its last answer still holds. Resolves when the new one is there.
    fn refresh<L: List>(
        self: &Arc<Self>,
        question: &str,
        params: &L::Params,
    ) -> Option<Shared<BoxFuture<'static, ()>>> {
        let updates = Some(self.standing.borrow()).filter(|it| it.client.is_some())?.updates;
        let mut answers = self.answers.by_question.lock();
        match answers.get(question) {
            Some(answer) if answer.coming.is_some() || answer.asked_at == Some(updates) => {
                return answer.coming.clone();
            }
            None if answers.len() >= MAX_ANSWERS => answers.retain(|_, answer| answer.coming.is_some()),
            _ => {}
        }
        let (link, key, began, reply) =
            (self.clone(), question.to_owned(), Instant::now(), self.ask::<L>(params.clone()));
        let task = tokio::spawn(async move {
            let reply = reply.await;
            if let Some(answer) = link.answers.by_question.lock().get_mut(&key) {
                (answer.reply, answer.coming) = (reply.ok().map(|reply| Arc::new(reply) as _), None);
            }
            let has_changed = link.standing.borrow().updates != updates;
            // A list has gone out without it.
            if link.answers.is_slow.swap(began.elapsed() > WAIT, Ordering::Relaxed) || has_changed {
                link.revisions.send_modify(|it| (it.lists, it.workspaces) = (it.lists + 1, it.workspaces + 1));
            }
        });
        let answer = answers.entry(question.into()).or_default();
        (answer.asked_at, answer.coming) = (Some(updates), Some(task.map(drop).boxed().shared()));
        answer.coming.clone()
    }

    /// The best answer that there is now, and whether a better one is to come.
    fn answer<L: List>(&self, question: &str, params: &L::Params) -> (Arc<L::Reply>, bool) {
        let (is_about_to, is_connected) = (self.is_about_to_connect(), self.standing.borrow().client.is_some());
        let answers = self.answers.by_question.lock();
        let answer = answers.get(question).filter(|_| is_connected);
        let reply = answer.and_then(|answer| answer.reply.clone()?.downcast().ok());
        let reply = reply.unwrap_or_else(|| Arc::new(L::recall(&self.known.lock(), params)));
        (reply, is_about_to || is_connected && answer.is_none_or(|answer| answer.coming.is_some()))
    }

    /// Answers a list for a host that is not connected, so that looking at it neither fails nor wakes it.
    pub fn recall(&self, method: &str, params: &Value) -> Option<Result<Value>> {
        fn recall<L: List<Params: serde::de::DeserializeOwned>>(link: &Link, params: &Value) -> Result<Value> {
            let params = parse(L::NAME, params.clone())?;
            let known = Arc::new(L::recall(&link.known.lock(), &params));
            Ok(json!(L::merge(&[known], &params, link.is_about_to_connect())))
        }
        match method {
            _ if self.standing.borrow().client.is_some() => None,
            session_list::NAME => Some(recall::<session_list>(self, params)),
            workspace_list::NAME => Some(recall::<workspace_list>(self, params)),
            worktree_list::NAME => Some(recall::<worktree_list>(self, params)),
            _ => None,
        }
    }

    /// Brings what is stored of the host up to date.
    pub async fn learn(&self, hub: &Hub) -> Result<()> {
        let newest = ListSessions { limit: Some(KNOWN_SESSIONS), ..ListSessions::default() };
        let (workspaces, worktrees, page) = tokio::try_join!(
            self.ask::<workspace_list>(Empty {}),
            self.ask::<worktree_list>(MaybeInWorkspace { workspace: None }),
            self.ask::<session_list>(newest),
        )?;
        self.remember(hub, |known| {
            (known.workspaces, known.worktrees) = (workspaces.workspaces, worktrees.worktrees);
            known.sessions = page.sessions;
        })
    }

    pub fn remember(&self, hub: &Hub, change: impl FnOnce(&mut Known)) -> Result<()> {
        let mut known = self.known.lock();
        change(&mut known);
        let sql = "UPDATE hosts SET known = ?1 WHERE name = ?2 AND known != ?1";
        hub.store.execute(sql, (Json(&*known), &self.name)).map(drop)
    }

    pub async fn keep_known(&self, hub: &Hub) {
        let mut standing = self.standing.subscribe();
        loop {
            let revision = standing.borrow().status.revision;
            drop(self.learn(hub).await);
            sleep(Duration::from_secs(1)).await;
            drop(standing.wait_for(|it| it.status.revision != revision).await);
        }
    }
}

impl Caller {
    /// A call that names no host is this hub's, unless it is for a list of everything.
    pub(super) async fn ask_all(&self, method: &str, params: Value) -> Result<String> {
        let names_one =
            ["session", "workspace"].iter().any(|key| params[key].as_str().is_some_and(|id| id != UNGROUPED));
        match method {
            _ if names_one || self.hub.hosts.links.lock().is_empty() => dispatch(self, method, params).await,
            session_list::NAME => {
                self.merge::<session_list, _>(parse(method, params)?, |it| self.session_list(it)).await
            }
            workspace_list::NAME => self.merge::<workspace_list, _>(Empty {}, |it| self.workspace_list(it)).await,
            worktree_list::NAME => {
                self.merge::<worktree_list, _>(parse(method, params)?, |it| self.worktree_list(it)).await
            }
            schedule_list::NAME => {
                self.merge::<schedule_list, _>(parse(method, params)?, |it| self.schedule_list(it)).await
            }
            usage_read::NAME => self.merge::<usage_read, _>(parse(method, params)?, |it| self.usage_read(it)).await,
            _ => dispatch(self, method, params).await,
        }
    }

    async fn merge<L: List, Own: Future<Output = Result<L::Reply>>>(
        &self,
        params: L::Params,
        own: impl FnOnce(L::Params) -> Own,
    ) -> Result<String> {
        let (links, question) = (self.hub.hosts.all(), format!("{} {}", L::NAME, json!(params)));
        let mut waits = Vec::new();
        for link in &links {
            link.start(&self.hub);
            let coming = link.refresh::<L>(&question, &params);
            waits.extend(coming.filter(|_| !link.answers.is_slow.load(Ordering::Relaxed)).map(|coming| async {
                if timeout(WAIT, coming).await.is_err() {
                    link.answers.is_slow.store(true, Ordering::Relaxed);
                }
            }));
        }
        let (own, _) = tokio::join!(own(params.clone()), join_all(waits));
        let (mut parts, mut is_partial) = (vec![Arc::new(own?)], false);
        for (part, is_coming) in links.iter().map(|link| link.answer::<L>(&question, &params)) {
            parts.push(part);
            is_partial |= is_coming;
        }
        serde_json::to_string(&L::merge(&parts, &params, is_partial)).context("Could not write the reply")
    }
}
