//! Numbers a session's patches and keeps the latest, for each client to take at its own pace.

use super::{Handle, Session};
use crate::now;
use piazza_pi::Anchor;
use piazza_protocol::{Edit, Patch};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;

pub const FRAME: Duration = Duration::from_millis(16);
/// A client further behind than this gets a snapshot.
const REPLAY_BYTES: usize = 1 << 20;

/// A snapshot or a patch, as JSON.
#[derive(Clone)]
pub struct Frame {
    pub is_snapshot: bool,
    pub seq: u64,
    pub json: Arc<str>,
}

pub struct Feed {
    seq: watch::Sender<u64>,
    /// The patches up to `seq`.
    replay: VecDeque<Arc<str>>,
    bytes: usize,
    /// Output that waits for the end of the frame, in case there is more.
    held: Option<Edit>,
    next_frame: Instant,
}

impl Feed {
    pub fn new() -> Self {
        // Numbers from an earlier opening are all lower, so they cannot be taken for ours.
        let seq = watch::Sender::new(now() * 1000);
        Self { seq, replay: VecDeque::new(), bytes: 0, held: None, next_frame: Instant::now() }
    }

    pub fn watch(&self) -> watch::Receiver<u64> {
        self.seq.subscribe()
    }

    /// For those who wait for something that no patch tells of.
    pub fn nudge(&self) {
        self.seq.send_modify(|_| ());
    }

    /// Leaves a gap, so that every client gets a snapshot.
    pub fn reset(&mut self) {
        (self.replay, self.bytes, self.held) = (VecDeque::new(), 0, None);
        self.seq.send_modify(|seq| *seq += 1);
    }

    pub fn flush(&mut self, session: &str) {
        if let Some(edit) = self.held.take() {
            self.next_frame = Instant::now() + FRAME;
            self.emit(session, edit);
        }
    }

    fn emit(&mut self, session: &str, edit: Edit) {
        let patch = Patch { session: session.into(), seq: *self.seq.borrow() + 1, edit };
        let json = serde_json::to_string(&patch).unwrap_or_default();
        while self.bytes > REPLAY_BYTES {
            self.bytes -= self.replay.pop_front().map_or(self.bytes, |oldest| oldest.len());
        }
        self.bytes += json.len();
        self.replay.push_back(json.into());
        self.seq.send_replace(patch.seq);
    }

    /// Makes `edit` part of the held one, or gives it back.
    fn merge(&mut self, edit: Edit) -> Option<Edit> {
        match (&mut self.held, edit) {
            (Some(Edit::Append { id: held, text }), Edit::Append { id, text: more }) if *held == id => *text += &more,
            (Some(Edit::Replace { item }), Edit::Append { id, text }) if item.id == id => item.text += &text,
            (Some(Edit::Replace { item: held }), Edit::Replace { item }) if held.id == item.id => *held = item,
            (_, edit) => return Some(edit),
        }
        None
    }
}

impl Session {
    pub fn seq(&self) -> u64 {
        *self.feed.seq.borrow()
    }

    /// Output goes out at once, but at most once a frame. Anything else never waits.
    pub(super) fn send(&mut self, edit: Edit) {
        let Some(edit) = self.feed.merge(edit) else { return };
        self.feed.flush(&self.record.id);
        let is_output =
            matches!(&edit, Edit::Append { .. }) || matches!(&edit, Edit::Replace { item } if item.is_running());
        if !is_output {
            return self.feed.emit(&self.record.id, edit);
        }
        self.feed.held = Some(edit);
        let (due, me) = (self.feed.next_frame, self.me.clone());
        if due <= Instant::now() {
            return self.feed.flush(&self.record.id);
        }
        // Not `later`, which would work out the status again.
        tokio::spawn(async move {
            tokio::time::sleep_until(due.into()).await;
            if let Some(session) = me.upgrade() {
                let Session { feed, record, .. } = &mut *session.lock();
                feed.flush(&record.id);
            }
        });
    }

    /// What a client needs next that has all up to `seen`.
    fn frame_after(&mut self, seen: Option<u64>) -> Option<Frame> {
        let behind = seen.and_then(|seen| self.seq().checked_sub(seen));
        if let Some(index) = behind.and_then(|behind| self.feed.replay.len().checked_sub(behind as usize)) {
            return Some(Frame { is_snapshot: false, seq: seen? + 1, json: self.feed.replay.get(index)?.clone() });
        }
        let snapshot = self.snapshot(Anchor::End, None).ok()?;
        Some(Frame { is_snapshot: true, seq: snapshot.seq, json: serde_json::to_string(&snapshot).ok()?.into() })
    }
}

/// One client's place in a feed. A slow client costs nothing but its own next snapshot.
pub struct Reader {
    handle: Handle,
    changes: watch::Receiver<u64>,
    seen: Option<u64>,
}

impl Handle {
    /// `after` is the last patch that the client has.
    pub fn subscribe(self, after: Option<u64>) -> Reader {
        Reader { changes: self.read(|session| session.feed.watch()), handle: self, seen: after }
    }
}

impl Reader {
    pub async fn next(&mut self) -> Frame {
        loop {
            self.changes.mark_unchanged();
            if let Some(frame) = self.handle.0.lock().frame_after(self.seen) {
                self.seen = Some(frame.seq);
                return frame;
            }
            drop(self.changes.changed().await);
        }
    }
}
