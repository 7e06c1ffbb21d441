//! Numbers a session's patches and keeps the latest, for each client to take at its own pace.

use super::{Handle, Session};
use crate::now;
use parking_lot::Mutex;
use piazza_pi::Anchor;
use piazza_protocol::{Edit, Patch};
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Wake};
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::time::{Sleep, sleep};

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
    /// Output that waits for more. The first that comes in the next frame takes it along.
    held: Option<Edit>,
    /// When the last of it came.
    held_at: Instant,
    /// A frame after the last output that was sent came. Counted from the sending, one alarm would put a steady stream
    /// out of step for good, so that every patch waited for an alarm.
    next_frame: Instant,
    /// For when none comes.
    alarm: Option<Pin<Box<Sleep>>>,
}

/// What an alarm wakes. A task that slept would have to be woken to be cancelled, which is most of a delta's cost.
struct Flush(Weak<Mutex<Session>>);

impl Wake for Flush {
    fn wake(self: Arc<Self>) {
        tokio::spawn(async move {
            if let Some(session) = self.0.upgrade() {
                let Session { feed, record, .. } = &mut *session.lock();
                feed.flush(&record.id);
            }
        });
    }
}

impl Feed {
    pub fn new() -> Self {
        // Numbers from an earlier opening are all lower, so they cannot be taken for ours.
        let seq = watch::Sender::new(now() * 1000);
        let start = Instant::now();
        Self { seq, replay: VecDeque::new(), bytes: 0, held: None, held_at: start, next_frame: start, alarm: None }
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
        (self.replay, self.bytes, self.held, self.alarm) = (VecDeque::new(), 0, None, None);
        self.seq.send_modify(|seq| *seq += 1);
    }

    pub fn flush(&mut self, session: &str) {
        if let Some(edit) = self.held.take() {
            (self.next_frame, self.alarm) = (self.held_at + FRAME, None);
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

    /// Output goes out about once a frame, and waits no longer than one. Anything else never waits.
    pub(super) fn send(&mut self, edit: Edit) {
        let Self { feed, record, me, hub, .. } = self;
        if let Some(edit) = feed.merge(edit) {
            feed.flush(&record.id);
            let is_output =
                matches!(&edit, Edit::Append { .. }) || matches!(&edit, Edit::Replace { item } if item.is_running());
            if !is_output {
                return feed.emit(&record.id, edit);
            }
            feed.held = Some(edit);
        }
        feed.held_at = Instant::now();
        let mut has_rung = || {
            let waker = Arc::new(Flush(me.clone())).into();
            let alarm = feed.alarm.get_or_insert_with(|| Box::pin(sleep(FRAME)));
            alarm.as_mut().poll(&mut Context::from_waker(&waker)).is_ready()
        };
        // A timer must not be made once the runtime has shut down.
        if feed.next_frame <= feed.held_at || hub.closing.is_cancelled() || has_rung() {
            feed.flush(&record.id);
        }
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
