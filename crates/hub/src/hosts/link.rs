//! The one connection to a host: making it, watching it, and making it again.

use super::lists::{Answers, Known};
use super::relay::Relays;
use super::{Revisions, cluster, ids, reach};
use crate::{Hub, errand, private_folder};
use parking_lot::Mutex;
use piazza_client::Client;
use piazza_exec::Group;
use piazza_protocol::*;
use serde_json::{Value, json};
use std::fs::File;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::DropGuard;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A host that says nothing for so long is down.
const SILENCE: Duration = Duration::from_secs(30);
/// How long lists say that a host's part is still to come, while the first connection is made.
const GREETING: Duration = Duration::from_secs(3);
/// Half of what a client may have unanswered, so that a silent host cannot hold up its other calls.
const MAX_CALLS: usize = 128;
const PULSE: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Standing {
    pub reach: Reach,
    pub state: HostState,
    pub problem: Option<Error>,
    /// There while it is connected.
    pub client: Option<Client>,
    /// The last that it has sent.
    pub status: HubStatus,
    /// How many it has sent.
    pub updates: u64,
    failures: u64,
    /// Somebody waits for a connection.
    is_wanted: bool,
}

pub struct Link {
    pub name: String,
    pub standing: watch::Sender<Standing>,
    pub known: Mutex<Known>,
    pub answers: Answers,
    pub relays: Relays,
    pub used_at: Mutex<Instant>,
    pub revisions: watch::Sender<Revisions>,
    /// Keeps calls in their order while they wait for a connection.
    turn: tokio::sync::Mutex<()>,
    /// What the host was last told of its listeners.
    speaks: Mutex<Option<bool>>,
    calls: Semaphore,
    /// With when it was started.
    task: Mutex<Option<(DropGuard, Instant)>>,
}

/// A running command, and the protocol on its stdio.
pub struct Line {
    pub client: Client,
    group: Group,
    stderr: File,
}

impl Line {
    /// Says why the command has ended.
    async fn end(mut self, name: &str) -> Error {
        let ended = timeout(Duration::from_millis(500), self.group.leader.wait()).await;
        let mut said = errand::end_of(&mut self.stderr, 1000).unwrap_or_default();
        if said.is_empty() {
            said = if ended.is_ok() { "the link has ended" } else { "it does not answer" }.into();
        }
        reach::explain(name, ended.ok().and_then(|status| status.ok()?.code()), &said)
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        // A command that stays on this machine may have started a hub, whose runs must go on.
        self.group.kill_but_detached();
    }
}

impl Link {
    pub fn new(name: String, reach: Reach, known: Known, revisions: watch::Sender<Revisions>) -> Arc<Self> {
        let state = if known.is_asleep { HostState::Asleep } else { HostState::Connecting };
        let (problem, client, status, updates, failures, is_wanted) = Default::default();
        let (answers, relays, turn, speaks, task) = Default::default();
        let standing =
            watch::Sender::new(Standing { reach, state, problem, client, status, updates, failures, is_wanted });
        let (known, used_at) = (Mutex::new(known), Mutex::new(Instant::now()));
        let calls = Semaphore::new(MAX_CALLS);
        Arc::new(Self { calls, name, standing, known, answers, relays, used_at, revisions, turn, speaks, task })
    }

    pub fn describe(&self) -> Host {
        let version = self.known.lock().version.clone();
        let Standing { reach, state, problem, status, .. } = &*self.standing.borrow();
        let problem = problem.clone().or_else(|| self.mismatch(version.as_deref())).or(status.problems.last().cloned());
        Host { name: self.name.clone(), reach: reach.clone(), state: *state, version, problem }
    }

    fn mismatch(&self, version: Option<&str>) -> Option<Error> {
        let version = version.filter(|version| *version != VERSION)?;
        let error = ErrorCode::Setup.because(format!("{} runs Piazza {version}, and this is {VERSION}", self.name));
        Some(error.hint("What only the newer one has does not work there. Update the older one, and restart it."))
    }

    pub fn update(&self, change: impl FnOnce(&mut Standing)) {
        self.standing.send_modify(change);
        self.revisions.send_modify(|revisions| revisions.lists += 1);
    }

    pub fn start(self: &Arc<Self>, hub: &Arc<Hub>) {
        self.task.lock().get_or_insert_with(|| {
            let keeping = self.clone().keep(hub.clone());
            (hub.owner.spawn(|ended| ended.run_until_cancelled_owned(keeping)).drop_guard(), Instant::now())
        });
    }

    pub fn is_about_to_connect(&self) -> bool {
        let is_connecting = self.standing.borrow().state == HostState::Connecting;
        is_connecting && self.task.lock().as_ref().is_some_and(|(_, started)| started.elapsed() < GREETING)
    }

    pub fn restart(self: &Arc<Self>, hub: &Arc<Hub>, reach: Reach) {
        self.task.lock().take();
        self.update(|it| (it.reach, it.state, it.problem, it.client) = (reach, HostState::Connecting, None, None));
        self.start(hub);
    }

    pub fn end(&self) {
        self.task.lock().take();
        self.fail(ErrorCode::NotFound.because(format!("The host {} has been removed", self.name)));
    }

    fn fail(&self, mut problem: Error) {
        if problem.code == ErrorCode::Failed {
            problem.code = ErrorCode::Unreachable;
        }
        self.update(|it| {
            (it.state, it.problem, it.client, it.is_wanted) = (HostState::Down, Some(problem), None, false);
            it.failures += 1;
        });
    }

    /// Its last failure is one that only the user can mend. More tries might get them locked out.
    fn has_given_up(&self) -> Option<Error> {
        let standing = self.standing.borrow();
        standing.problem.clone().filter(|it| standing.state == HostState::Down && it.code != ErrorCode::Unreachable)
    }

    async fn keep(self: Arc<Self>, hub: Arc<Hub>) {
        let (mut standing, mut pause) = (self.standing.subscribe(), SHORTEST_PAUSE);
        loop {
            let state = standing.borrow().state;
            if state == HostState::Down {
                sleep(SHORTEST_PAUSE).await;
            }
            let wanted = async { standing.wait_for(|it| it.is_wanted).await.is_ok() };
            let is_wanted = match state {
                HostState::Down if self.has_given_up().is_none() => {
                    timeout(pause - SHORTEST_PAUSE, wanted).await.is_ok()
                }
                HostState::Down | HostState::Asleep => wanted.await,
                _ => false,
            };
            if is_wanted && (state == HostState::Asleep || self.has_given_up().is_some()) {
                self.update(|it| (it.state, it.problem) = (HostState::Connecting, None));
            }
            let began = Instant::now();
            if let Err(problem) = self.attend(&hub).await {
                self.fail(problem);
            }
            pause = if began.elapsed() > LONGEST_PAUSE { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
        }
    }

    /// One connection, until it fails or its cluster workspace has gone to sleep.
    async fn attend(self: &Arc<Self>, hub: &Arc<Hub>) -> Result<()> {
        let reach = self.standing.borrow().reach.clone();
        let line = match &reach {
            Reach::Cluster(workspace) => cluster::wake(hub, self, workspace).await?,
            _ => self.dial(hub).await?,
        };
        let client = &line.client;
        *self.speaks.lock() = None;
        drop(client.call::<method::hub_subscribe>(Empty {}));
        self.update(|it| {
            (it.state, it.problem, it.client, it.is_wanted) = (HostState::Connected, None, Some(client.clone()), false);
        });
        self.tell_of_presence(hub);
        self.resume_relays();
        let silent = async {
            while timeout(SILENCE, client.call::<method::hub_ping>(Empty {})).await.is_ok() {
                sleep(PULSE).await;
            }
        };
        let asleep = async {
            match &reach {
                Reach::Cluster(workspace) => cluster::sleep_when_idle(hub, self, workspace).await,
                _ => std::future::pending().await,
            }
        };
        let has_slept = tokio::select! {
            () = client.closed() => None,
            () = silent => None,
            () = self.keep_known(hub) => None,
            () = asleep => Some(()),
        };
        self.standing.send_modify(|it| it.client = None);
        let problem = line.end(&self.name).await;
        match (has_slept, &reach) {
            (Some(()), Reach::Cluster(workspace)) => cluster::scale(hub, &self.name, workspace, 0).await,
            _ => Err(problem),
        }
    }

    pub async fn dial(self: &Arc<Self>, hub: &Arc<Hub>) -> Result<Line> {
        let words = reach::command(&self.name, &self.standing.borrow().reach)?;
        let start = || {
            let (mut command, stderr) =
                (hub.users_command(&words), tempfile::tempfile_in(private_folder(&hub.config.data))?);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
            let mut group = hub.owner.start_group(&mut command)?;
            let pipes = group.leader.stdout.take().zip(group.leader.stdin.take());
            let (stdout, stdin) = pipes.ok_or(std::io::ErrorKind::BrokenPipe)?;
            let (link, hub) = (self.clone(), hub.clone());
            let client = Client::start(tokio::io::join(stdout, stdin), move |news| link.hear(&hub, news));
            Ok(Line { client, group, stderr })
        };
        let line = start().map_err(|cause| errand::not_started(&words[0], &cause))?;
        match timeout(SILENCE, line.client.call::<method::hub_link>(Empty {})).await {
            Ok(Ok(versions)) => self.known.lock().version = Some(versions.piazza),
            Ok(Err(error)) if error != piazza_client::lost() => return Err(error),
            _ => return Err(line.end(&self.name).await),
        }
        Ok(line)
    }

    fn hear(&self, hub: &Arc<Hub>, notification: Notification) {
        let qualified = |id: &str| ids::qualified(id, &self.name);
        match notification {
            Notification::Hub(mut status) => {
                for session in &mut status.sessions {
                    (session.id, session.workspace) = (qualified(&session.id), qualified(&session.workspace));
                }
                let revisions = |it: &HubStatus| [it.revision, it.workspace_revision, it.setup_revision];
                let (old, new) = (revisions(&self.standing.borrow().status), revisions(&status));
                self.standing.send_modify(|it| (it.status, it.updates) = (status, it.updates + 1));
                self.revisions.send_modify(|it| {
                    for (index, sum) in [&mut it.lists, &mut it.workspaces, &mut it.setup].into_iter().enumerate() {
                        *sum += u64::from(old[index] != new[index]);
                    }
                });
            }
            Notification::Snapshot(snapshot) => {
                let (id, workspace) = (qualified(&snapshot.id), qualified(&snapshot.workspace));
                self.relays.pass(&id.clone(), true, snapshot.seq, &Snapshot { id, workspace, ..*snapshot });
            }
            Notification::Patch(patch) => {
                let session = qualified(&patch.session);
                self.relays.pass(&session.clone(), false, patch.seq, &Patch { session, ..patch });
            }
            Notification::Files(changed) => {
                self.relays.pass_files(FilesChanged { workspace: qualified(&changed.workspace), ..changed });
            }
            Notification::Notice(it) => {
                hub.tell(it.kind, it.session.as_deref().map(qualified).as_deref(), &it.title, &it.text);
            }
            Notification::Speech(it) => _ = hub.audience.speak(&qualified(&it.session), &it.text),
        }
    }

    /// The host passes on all notices, since only this hub knows who looks at what.
    pub fn tell_of_presence(&self, hub: &Hub) {
        let speaks = hub.audience.can_speak();
        if self.speaks.lock().replace(speaks) != Some(speaks) {
            let notices = vec![NoticeKind::Finished, NoticeKind::Waiting, NoticeKind::Failed];
            drop(self.ask::<method::presence_set>(Presence { notices, speaks, ..Presence::default() }));
        }
    }

    /// Waits for the end of the next try, unless it is connected.
    pub async fn connect(&self) -> Result<()> {
        let failures = self.standing.borrow().failures;
        self.connect_since(failures).await
    }

    async fn connect_since(&self, failures: u64) -> Result<()> {
        *self.used_at.lock() = Instant::now();
        let is_over = |it: &Standing| it.client.is_some() || it.failures > failures;
        self.standing.send_if_modified(|it| !is_over(it) && !std::mem::replace(&mut it.is_wanted, true));
        let mut standing = self.standing.subscribe();
        let standing = standing.wait_for(is_over).await.context("Could not reach the host")?;
        standing.problem.clone().map_or(Ok(()), Err)
    }

    /// Calls a method there for a client, and connects first if need be.
    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.has_given_up().map_or(Ok(()), Err)?;
        let _place = self.calls.try_acquire().map_err(|_| {
            let error = ErrorCode::TooMany.because(format!("{} has yet to answer {MAX_CALLS} calls", self.name));
            error.hint("Try again when it has caught up.")
        })?;
        let failures = self.standing.borrow().failures;
        let turn = self.turn.lock().await;
        self.connect_since(failures).await?;
        let reply = self.send(method, params);
        drop(turn);
        reply.await
    }

    /// Like `call`, but it goes out at once, only over a connection that is there, and does not count as use.
    pub fn ask<M: Method>(&self, params: M::Params) -> impl Future<Output = Result<M::Reply>> + use<M> {
        let reply = self.send(M::NAME, json!(params));
        async { serde_json::from_value(reply.await?).context("Could not read the host's reply") }
    }

    fn send(&self, method: &str, mut params: Value) -> impl Future<Output = Result<Value>> + use<> {
        ids::strip(&mut params, &self.name);
        let reply = self.standing.borrow().client.as_ref().map(|client| client.call_by_name(method, params));
        let mismatch = self.mismatch(self.known.lock().version.as_deref());
        let (method, name) = (method.to_owned(), self.name.clone());
        async move {
            let reply = async { reply.ok_or_else(piazza_client::lost)?.await }.await;
            let mut reply = reply.map_err(|error| match mismatch {
                _ if error == piazza_client::lost() => ErrorCode::Unreachable
                    .because(format!("The link to {name} dropped before it answered"))
                    .hint("Its runs go on. Once it is back, look whether this was done, and try again if not."),
                Some(mismatch) if error.code == ErrorCode::UnknownMethod => error.hint(mismatch.to_string()),
                _ => error,
            })?;
            ids::qualify(&method, &mut reply, &name);
            Ok(reply)
        }
    }
}
