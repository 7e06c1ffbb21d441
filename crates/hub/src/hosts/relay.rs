//! Subscriptions through a link. The host sends each change once, however many clients follow it here.

use super::link::Link;
use crate::Frame;
use crate::workspaces::watch::MAX_WATCHED;
use parking_lot::Mutex;
use piazza_protocol::{FilesChanged, InSession, ReadSession, Subscribe, Watch, method};
use serde::Serialize;
use serde_json::json;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use tokio::sync::broadcast;

/// A client further behind than this gets a snapshot.
const BACKLOG: usize = 256;

struct Feed {
    frames: broadcast::Sender<Frame>,
    /// The last that has come, from which the host goes on after a break.
    seq: Option<u64>,
}

pub struct Relays {
    feeds: Mutex<HashMap<String, Feed>>,
    watches: Mutex<Vec<Weak<Watch>>>,
    files: broadcast::Sender<FilesChanged>,
}

impl Default for Relays {
    fn default() -> Self {
        Self { feeds: Mutex::default(), watches: Mutex::default(), files: broadcast::Sender::new(16) }
    }
}

impl Relays {
    pub fn pass(&self, session: &str, is_snapshot: bool, seq: u64, content: &impl Serialize) {
        let json = serde_json::to_string(content).unwrap_or_default().into();
        if let Some(feed) = self.feeds.lock().get_mut(session) {
            feed.seq = Some(seq);
            drop(feed.frames.send(Frame { is_snapshot, seq, json }));
        }
    }

    pub fn pass_files(&self, changed: FilesChanged) {
        drop(self.files.send(changed));
    }

    pub fn has_followers(&self) -> bool {
        !self.feeds.lock().is_empty()
    }

    /// What the host is asked for on behalf of all who follow a session.
    pub fn subscription(&self, session: &str) -> Subscribe {
        Subscribe { session: session.into(), after: self.feeds.lock().get(session).and_then(|feed| feed.seq) }
    }

    fn watches(&self) -> Vec<Arc<Watch>> {
        let mut watches = self.watches.lock();
        watches.retain(|watch| watch.strong_count() > 0);
        watches.iter().rev().filter_map(Weak::upgrade).collect()
    }

    /// Likewise for a workspace's files. If they are too many, those that were asked for last are watched.
    pub fn watched(&self, workspace: &str) -> Watch {
        let (watches, mut seen) = (self.watches(), HashSet::new());
        let mut watches = watches.iter().filter(|watch| watch.workspace == workspace).peekable();
        let most = watches.peek().map_or(0, |newest| newest.paths.len()).max(MAX_WATCHED);
        let paths = watches.flat_map(|watch| &watch.paths).filter(|path| seen.insert(*path));
        Watch { workspace: workspace.into(), paths: paths.take(most).cloned().collect() }
    }

    /// Passes changes to `tell` for as long as the returned future is kept.
    pub fn watch<Told: Future, Tell: Fn(FilesChanged) -> Told>(
        &self,
        watch: Watch,
        tell: Tell,
    ) -> impl Future<Output = ()> + use<Told, Tell> {
        let (watch, mut changes) = (Arc::new(watch), self.files.subscribe());
        self.watches.lock().push(Arc::downgrade(&watch));
        async move {
            loop {
                let mut paths = watch.paths.clone();
                match changes.recv().await {
                    Ok(changed) if changed.workspace != watch.workspace => continue,
                    Ok(changed) => paths.retain(|path| changed.paths.contains(path)),
                    Err(broadcast::error::RecvError::Lagged(_)) => {}
                    Err(broadcast::error::RecvError::Closed) => return,
                }
                tell(FilesChanged { workspace: watch.workspace.clone(), paths }).await;
            }
        }
    }
}

impl Link {
    pub fn resume_relays(&self) {
        let sessions: Vec<_> = self.relays.feeds.lock().keys().cloned().collect();
        for session in sessions {
            drop(self.ask::<method::session_subscribe>(self.relays.subscription(&session)));
        }
        let workspaces: HashSet<_> = self.relays.watches().iter().map(|watch| watch.workspace.clone()).collect();
        for Watch { workspace, paths } in workspaces.iter().map(|workspace| self.relays.watched(workspace)) {
            drop(self.ask::<method::file_watch>(Watch { workspace: workspace.clone(), paths: paths.clone() }));
            // Any of them may have changed meanwhile.
            self.relays.pass_files(FilesChanged { workspace, paths });
        }
    }

    /// The caller then asks the host for `Relays::subscription`.
    pub fn follow(self: &Arc<Self>, session: &str, after: Option<u64>) -> Follower {
        let mut feeds = self.relays.feeds.lock();
        let new = || Feed { frames: broadcast::Sender::new(BACKLOG), seq: after };
        let feed = feeds.entry(session.into()).or_insert_with(new);
        let is_lost = feed.seq.is_some() && feed.seq != after;
        Follower { link: self.clone(), session: session.into(), frames: feed.frames.subscribe(), seen: after, is_lost }
    }
}

/// One client's place in the feed of a host's session.
pub struct Follower {
    link: Arc<Link>,
    session: String,
    frames: broadcast::Receiver<Frame>,
    seen: Option<u64>,
    /// What it lacks will not come by itself.
    is_lost: bool,
}

impl Follower {
    pub async fn next(&mut self) -> Frame {
        loop {
            let frame = if self.is_lost { self.read().await } else { self.frames.recv().await.ok() };
            match frame {
                Some(frame) if frame.is_snapshot || self.seen == frame.seq.checked_sub(1) => {
                    (self.seen, self.is_lost) = (Some(frame.seq), false);
                    return frame;
                }
                Some(frame) if self.seen >= Some(frame.seq) => {}
                _ => self.is_lost = true,
            }
        }
    }

    /// After a failure it waits until the host has changed.
    async fn read(&mut self) -> Option<Frame> {
        let mut changes = self.link.standing.subscribe();
        self.frames = self.frames.resubscribe();
        let params = ReadSession { session: self.session.clone(), ..ReadSession::default() };
        let Ok(snapshot) = self.link.ask::<method::session_read>(params).await else {
            return changes.changed().await.ok().and(None);
        };
        Some(Frame { is_snapshot: true, seq: snapshot.seq, json: json!(snapshot).to_string().into() })
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let mut feeds = self.link.relays.feeds.lock();
        // The receiver is given up under the lock, so that of two that end at once, one is the last.
        self.frames = broadcast::channel(1).1;
        if feeds.get(&self.session).is_some_and(|feed| feed.frames.receiver_count() == 0) {
            feeds.remove(&self.session);
            drop(self.link.ask::<method::session_unsubscribe>(InSession { session: self.session.clone() }));
        }
        *self.link.used_at.lock() = std::time::Instant::now();
    }
}
