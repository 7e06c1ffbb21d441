//! What the hub does unasked: taking up unfinished work, backing up, and letting go of what is idle.

use crate::Hub;
use crate::session::Handle;
use piazza_exec::platform;
use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::task::block_in_place;
use tokio::time::{sleep, timeout};

const BACKUP_EVERY: Duration = Duration::from_secs(60);
/// For so long after anything has happened, the chores are done each second.
const ALERT: Duration = Duration::from_secs(10);
/// From then on they are done so often.
const RESTING: Duration = Duration::from_secs(60);

impl Hub {
    pub(crate) async fn keep_house(self: Arc<Self>) {
        // No session was open yet, so none has anything to write again.
        self.store.was_replaced();
        let unfinished = "SELECT id FROM sessions WHERE problem != 'null' UNION SELECT session FROM queue";
        for (id,) in self.store.query::<(String,)>(unfinished, []).unwrap_or_default() {
            if let Err(error) = self.session(&id) {
                tracing::warn!("Could not take up the session {id}: {error}");
            }
        }
        block_in_place(|| self.attachments.remove_abandoned());
        let (mut changes, mut stirred) = (self.status.subscribe(), Instant::now());
        // A timer must not be made once the runtime has shut down, which it may have while this task blocked.
        while !self.closing.is_cancelled() {
            let rest = if stirred.elapsed() > ALERT { RESTING } else { Duration::ZERO };
            if timeout(rest, changes.changed()).await.is_ok() || self.sessions.any_busy() {
                stirred = Instant::now();
            }
            sleep(Duration::from_secs(1)).await;
            block_in_place(|| self.do_chores());
        }
    }

    fn do_chores(&self) {
        self.sessions.catch_up();
        if self.store.was_replaced() {
            self.sessions.all().iter().for_each(|handle| handle.update(|session| session.save_again()));
        }
        self.store.back_up(BACKUP_EVERY);
        self.downloads.expire();
        self.finder.expire();
        self.services.expire();
        self.evict();
        self.sessions.forget_unwatched(|id| {
            self.status.send_if_modified(|status| {
                status.sessions.retain(|session| session.id != id);
                false
            });
        });
        // A run would take it back at once.
        if !self.sessions.any_busy() {
            platform::release_memory();
        }
    }

    fn evict(&self) {
        let idle_pi = |handle: Handle| Some((handle.read(|session| session.pi_idle_since())?, handle));
        let mut idle: Vec<_> = self.sessions.all().into_iter().filter_map(idle_pi).collect();
        if idle.is_empty() {
            return;
        }
        let settings = self.settings().unwrap_or_default();
        idle.sort_by_key(|(since, _)| Reverse(*since));
        for (rank, (since, handle)) in idle.into_iter().enumerate() {
            if rank >= settings.max_idle as usize || since.elapsed().as_secs_f64() > settings.idle_minutes * 60.0 {
                handle.update(|session| (session.pi_idle_since() == Some(since)).then(|| session.let_pi_go()));
            }
        }
    }
}
