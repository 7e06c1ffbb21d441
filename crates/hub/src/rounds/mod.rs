//! Rounds: which folders have them, and the one task for each that records them.

mod list;
mod undo;

pub use list::describe;
pub use undo::Terms;

use crate::workspaces::project::Project;
use crate::{Hub, private_folder};
use parking_lot::Mutex;
use piazza_pi::real_path;
use piazza_protocol::{Error, ErrorCode, Result, RoundKind, RoundOutcome, RoundsPlace};
use piazza_workspace::rounds::{About, History, Home, Ids, Reach, Recorder, Scope, Store, Window};
use piazza_workspace::{Access, Roots};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};
use tokio::sync::{OnceCell, mpsc, oneshot};
use tokio::time::timeout;

/// How long a folder's list of files stays in memory unused, and how long one that is too large is left alone.
const IDLE: Duration = Duration::from_secs(300);

type Job = Box<dyn FnOnce(Result<&mut Recorder>) -> Option<Error> + Send>;

/// The rounds of one home. Jobs run one by one, in the order of their making.
pub struct Ledger {
    pub store: Store,
    history: History,
    jobs: mpsc::UnboundedSender<Job>,
    /// Why the last job failed.
    problem: Mutex<Option<(Error, Instant)>>,
}

#[derive(Default)]
pub struct Ledgers {
    open: Mutex<HashMap<PathBuf, Arc<Ledger>>>,
    recovered: OnceCell<()>,
    /// Held from the plan of a rewind to its last write.
    undoing: tokio::sync::Mutex<()>,
}

/// A workspace's part of a ledger.
#[derive(Clone)]
pub struct Track {
    pub ledger: Arc<Ledger>,
    pub scope: Scope,
}

/// All that is covered of a workspace.
pub struct Coverage {
    pub roots: Roots,
    pub tracks: Vec<Track>,
    /// Why something is not.
    pub notes: Vec<String>,
}

impl Track {
    /// The job is queued at once, and runs even if nobody waits for it.
    pub fn run<T: Send + 'static, F>(&self, work: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        F: FnOnce(&mut Recorder, &Scope) -> Result<T> + Send + 'static,
    {
        let ((sender, receiver), scope) = (oneshot::channel(), self.scope.clone());
        drop(self.ledger.jobs.send(Box::new(move |recorder| {
            let result = recorder.and_then(|recorder| work(recorder, &scope));
            let error = result.as_ref().err().cloned();
            drop(sender.send(result));
            error
        })));
        async { receiver.await.unwrap_or_else(|_| Err(ErrorCode::Failed.because("The rounds could not be reached"))) }
    }

    /// A name in the rounds, as the workspace has it.
    pub fn shown(&self, roots: &Roots, name: &str) -> String {
        roots.relative(&self.ledger.store.home.top.join(name)) + if name.ends_with('/') { "/" } else { "" }
    }

    fn covers(&self, name: &str) -> bool {
        self.scope.covers(&self.ledger.store.home.top.join(name))
    }
}

async fn serve(hub: Weak<Hub>, ledger: Weak<Ledger>, mut jobs: mpsc::UnboundedReceiver<Job>) {
    let mut recorder = None;
    loop {
        let next = if recorder.as_ref().is_some_and(Recorder::is_idle) {
            timeout(IDLE, jobs.recv()).await
        } else {
            Ok(jobs.recv().await)
        };
        let Ok(job) = next else {
            recorder = None;
            continue;
        };
        let (Some(job), Some(hub), Some(ledger)) = (job, hub.upgrade(), ledger.upgrade()) else { return };
        let work = tokio::task::spawn_blocking(move || ledger.work(&hub, recorder, job));
        recorder = work.await.unwrap_or_default();
    }
}

impl Ledger {
    fn work(&self, hub: &Hub, recorder: Option<Recorder>, job: Job) -> Option<Recorder> {
        let problem = self.problem.lock().clone();
        if let Some((error, _)) = problem.filter(|(error, at)| error.code == ErrorCode::TooLarge && at.elapsed() < IDLE)
        {
            job(Err(error));
            return None;
        }
        let max_bytes = (hub.settings().unwrap_or_default().rounds_megabytes * f64::from(1 << 20)) as u64;
        let mut recorder = recorder.map_or_else(|| Recorder::load(self.store.clone(), max_bytes), Ok);
        recorder.iter_mut().for_each(|recorder| recorder.max_bytes = max_bytes);
        let error = job(recorder.as_mut().map_err(|error| error.clone())).filter(|it| it.code != ErrorCode::Conflict);
        // It may have stopped halfway. The next one starts from the journal.
        let recorder = recorder.ok().filter(|_| error.is_none());
        *self.problem.lock() = error.map(|error| (error, Instant::now()));
        recorder
    }
}

impl Hub {
    fn shelf(&self) -> PathBuf {
        private_folder(&self.config.data).join("rounds")
    }

    fn ledger(self: &Arc<Self>, home: Home) -> Result<Arc<Ledger>> {
        let mut open = self.ledgers.open.lock();
        if let Some(ledger) = open.get(&home.private).filter(|it| it.store.home == home) {
            return Ok(ledger.clone());
        }
        let (store, (jobs, receiver)) = (Store::open(home, self.env())?, mpsc::unbounded_channel());
        let ledger = Arc::new(Ledger { store, history: History::default(), jobs, problem: Mutex::default() });
        tokio::spawn(serve(Arc::downgrade(self), Arc::downgrade(&ledger), receiver));
        open.insert(ledger.store.home.private.clone(), ledger.clone());
        Ok(ledger)
    }

    pub(crate) fn coverage(self: &Arc<Self>, project: &Project) -> Coverage {
        let (roots, folders) = (self.roots_of(project), self.folders());
        let real = |path: &Path| real_path(path).unwrap_or_else(|_| path.into());
        let users = real(folders.home());
        let is_too_wide = |folder: &Path| users.starts_with(folder) || folder.parent().is_none();
        let (mut tracks, mut notes) = (Vec::<Track>::new(), Vec::new());
        if project.rounds == RoundsPlace::Off {
            notes.push("Rounds are switched off in this workspace's settings.".into());
        } else if is_too_wide(&roots.cwd) {
            notes.push(
                "Rounds are off, since the workspace is the whole home folder or more. Open a project's folder.".into(),
            );
        }
        let is_off = !notes.is_empty();
        for root in roots
            .folders
            .iter()
            .filter(|it| !is_off && it.access == Access::Write && it.path.is_dir())
            .map(|it| &it.path)
        {
            let home = Home::of(root, project.rounds == RoundsPlace::Private, is_too_wide, &self.shelf());
            let whole = ErrorCode::TooLarge.because("It is the whole home folder or more");
            let index = tracks.iter().position(|track| track.ledger.store.home == home);
            match (index, if is_too_wide(root) { Err(whole) } else { self.ledger(home) }) {
                (_, Err(error)) => notes.push(no_rounds(root, &error)),
                (Some(index), _) if tracks[index].scope.roots.contains(root) => {}
                (Some(index), _) => tracks[index].scope.roots.push(root.clone()),
                (None, Ok(ledger)) => {
                    notes.extend(ledger.problem.lock().iter().map(|(error, _)| no_rounds(root, error)));
                    tracks.push(Track { ledger, scope: Scope { roots: vec![root.clone()], skip: Vec::new() } });
                }
            }
        }
        // No rewind may reach Piazza's own files or Pi's.
        let own =
            [self.config.data.clone(), real(&folders.agent().join("sessions")), real(&folders.sessions_of(&roots.cwd))];
        for Track { scope, .. } in &mut tracks {
            let all = roots.folders.iter().map(|folder| &folder.path).chain(&roots.credentials).chain(&own);
            scope.skip = all.filter(|path| !scope.roots.contains(path)).cloned().collect();
        }
        Coverage { roots, tracks, notes }
    }

    pub(crate) async fn coverage_of(self: &Arc<Self>, cwd: &Path) -> Result<Coverage> {
        self.recover_rounds().await;
        tokio::task::block_in_place(|| Ok(self.coverage(&self.project(cwd)?)))
    }

    /// Completes the rounds and the rewinds that the last hub has left open.
    pub(crate) async fn recover_rounds(self: &Arc<Self>) {
        let recover = async {
            for ledger in Home::unfinished(&self.shelf()).into_iter().flat_map(|home| self.ledger(home)) {
                let scope = Scope { roots: Vec::new(), skip: Vec::new() };
                drop(Track { ledger, scope }.run(|_, _| Ok(())).await);
            }
        };
        self.ledgers.recovered.get_or_init(|| recover).await;
    }

    /// A save in Piazza's own editor is the user's, even while a command of the agent's runs.
    pub(crate) async fn as_user<T>(
        self: &Arc<Self>,
        workspace: &str,
        path: &str,
        save: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = tokio::task::block_in_place(|| self.roots(workspace)?.readable(path))?;
        let mut tracks =
            self.sessions.all().into_iter().flat_map(|handle| handle.read(|session| session.tracks_at_work()));
        let Some(track) = tracks.find(|track| track.scope.covers(&path)) else { return save() };
        let about = About::new(RoundKind::User, "");
        let round = about.id.clone();
        let opened = track.run(move |it, scope| {
            it.open(&about, Window::new("", scope.clone(), Reach { claims: vec![path], ..Reach::default() }))
        });
        // The window has to close even if the caller leaves.
        let (_saving, saved) = oneshot::channel::<()>();
        tokio::spawn(async move {
            drop(saved.await);
            track.run(move |it, _| it.finish(&round, Ids::default(), RoundOutcome::Finished)).await
        });
        drop(opened.await);
        save()
    }

    /// The user begins something that may write files, which the agent's calls at work must not take for their own.
    pub(crate) fn user_acts(&self) {
        let now = SystemTime::now();
        for track in self.sessions.all().iter().flat_map(|handle| handle.read(|session| session.tracks_at_work())) {
            drop(track.run(move |recorder, _| {
                recorder.doubt(now);
                Ok(())
            }));
        }
    }

    /// For a worktree that is about to go.
    pub(crate) async fn remove_rounds(self: &Arc<Self>, cwd: &Path, top: &Path) -> Result<()> {
        for track in self.coverage_of(cwd).await?.tracks.iter().filter(|it| it.ledger.store.home.top == top) {
            let store = track.ledger.store.clone();
            track.run(move |_, _| store.remove()).await?;
            self.ledgers.open.lock().remove(&track.ledger.store.home.private);
        }
        Ok(())
    }
}

pub fn no_rounds(root: &Path, error: &Error) -> String {
    let hint = error.hint.as_deref().unwrap_or_default();
    format!("No rounds are recorded for {}. {}. {hint}", root.display(), error.message.trim_end_matches('.'))
        .trim_end()
        .into()
}
