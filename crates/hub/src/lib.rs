//! Sessions, their queues and approvals, and the store. It implements the method table.
//!
//! Invariants: one hub has a data folder at a time; what it has acknowledged is stored; clients hold no truth.
//! It knows no HTTP.

mod agent;
mod attachments;
mod checkup;
mod connection;
mod downloads;
mod errand;
mod export;
mod hosts;
mod housekeeping;
mod http;
mod index;
mod methods;
mod notices;
mod rounds;
mod safety;
mod schedules;
mod session;
mod sessions;
mod settings;
mod store;
mod updates;
mod workspaces;

pub use connection::{Caller, Subscription};
pub use safety::access::{Access, Credential, TRY_EVERY, Visitor};
pub use session::Frame;

use agent::pool::Pool;
use attachments::Attachments;
use downloads::Downloads;
use index::Index;
use parking_lot::Mutex;
use piazza_exec::{Owner, platform};
use piazza_pi::{Folders, Launch, Source};
use piazza_protocol::{Context, Environment, ErrorCode, HubStatus, Listen, Result};
use safety::access::Doorkeeper;
use safety::keychain::Keychain;
use sessions::Sessions;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use store::{Kind, Store};
use tokio::sync::{Notify, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

const LOCK: &str = "hub.lock";
/// How long a hub that is told to stop gives a script to read the answer of its run.
const SCRIPTS_LEAVE: Duration = Duration::from_secs(5);

pub struct Config {
    pub data: PathBuf,
    pub source: Source,
    pub env: Environment,
    /// Starts serving HTTP, which is another crate's job.
    pub listen: fn(Arc<Hub>, &Listen) -> Result<Serving>,
}

/// An HTTP server, which stops when this is dropped.
pub struct Serving {
    /// For a browser on this machine.
    pub url: String,
    /// For a browser on another, if one can reach it.
    pub remote_url: Option<String>,
    /// Every host and port at which it is reached.
    pub addresses: Vec<(String, u16)>,
    /// Other machines reach it without TLS.
    pub is_exposed: bool,
    pub stop: DropGuard,
}

pub struct Hub {
    config: Config,
    /// The environment of a Pi that nobody has given another.
    env: Mutex<Arc<Environment>>,
    store: Store,
    index: Index,
    doorkeeper: Doorkeeper,
    keychain: Keychain,
    /// What `probe_sandbox` has found.
    sandbox: OnceLock<Result<bool, String>>,
    attachments: Attachments,
    downloads: Downloads,
    finder: workspaces::finder::Finder,
    terminals: workspaces::terminals::Terminals,
    last_good: workspaces::project::LastGood,
    ledgers: rounds::Ledgers,
    profiles: workspaces::browser::Profiles,
    audience: notices::Audience,
    hosts: hosts::Hosts,
    /// Held while a schedule is started or changed.
    scheduling: tokio::sync::Mutex<()>,
    pool: Pool,
    services: agent::services::Services,
    sessions: Sessions,
    owner: Owner,
    status: watch::Sender<HubStatus>,
    serving: Mutex<Weak<Serving>>,
    /// Each connection holds a receiver.
    clients: watch::Sender<()>,
    /// Likewise for those that have started a run.
    scripts: watch::Sender<()>,
    visited: Notify,
    dismissed: Notify,
    closing: CancellationToken,
    _lock: File,
}

/// The part of a data folder that only Piazza may look into.
pub fn private_folder(data: &Path) -> PathBuf {
    data.join("private")
}

/// Whether a hub has this data folder.
pub fn is_taken(data: &Path) -> bool {
    File::open(private_folder(data).join(LOCK)).is_ok_and(|lock| lock.try_lock().is_err())
}

impl Hub {
    /// Takes the data folder and listens on its local socket. `None` if another hub has it.
    pub fn open(mut config: Config) -> Result<Option<Arc<Self>>> {
        let private = private_folder(&config.data);
        let failed = format!("Could not use the data folder {}", config.data.display());
        platform::create_private_folder(&private).context(&failed)?;
        // The policy compares resolved paths.
        config.data = config.data.canonicalize().context(&failed)?;
        let lock = File::create(private.join(LOCK)).context(&failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked.context(&failed)?,
        }
        // A page that outlives a hub must see a change in the next.
        let revision = now() * 1000;
        let status = watch::Sender::new(HubStatus {
            revision,
            workspace_revision: revision,
            setup_revision: revision,
            ..HubStatus::default()
        });
        let store = Store::open(&private, Kind::State, status.clone())?;
        let index = Index::new(Store::open(&private, Kind::Index, status.clone())?);
        let listener = platform::listen(&private).context(&failed)?;
        let hub = Arc::new(Self {
            env: Mutex::new(Arc::new(config.env.clone())),
            hosts: hosts::Hosts::load(&store)?,
            store,
            index,
            downloads: Downloads::default(),
            finder: Default::default(),
            terminals: Default::default(),
            last_good: Default::default(),
            doorkeeper: Doorkeeper::default(),
            keychain: Keychain::default(),
            sandbox: OnceLock::new(),
            attachments: Attachments::new(config.data.join("attachments")),
            ledgers: Default::default(),
            profiles: Default::default(),
            audience: Default::default(),
            scheduling: Default::default(),
            pool: Pool::default(),
            services: Default::default(),
            sessions: Sessions::default(),
            owner: Owner::open(&private.join("children")).context(&failed)?,
            status,
            serving: Mutex::default(),
            clients: watch::Sender::default(),
            scripts: watch::Sender::default(),
            visited: Notify::new(),
            dismissed: Notify::new(),
            closing: CancellationToken::new(),
            _lock: lock,
            config,
        });
        hub.spawn(hub.clone().accept(listener));
        hub.spawn(hub.clone().keep_house());
        hub.spawn(hub.clone().keep_schedules());
        let recovering = hub.clone();
        hub.spawn(async move { recovering.recover_rounds().await });
        Ok(Some(hub))
    }

    /// Ends every child. A run that this interrupts is held when the hub next opens.
    pub async fn close(&self) {
        self.closing.cancel();
        self.index.wake();
        self.owner.close().await;
        self.sessions.close().await;
        self.store.back_up(Duration::ZERO);
        self.store.close();
        self.index.store.close();
    }

    pub async fn first_client(&self) {
        self.visited.notified().await;
    }

    /// Resolves once the hub has no client, run or schedule.
    pub async fn unused(&self) {
        let mut status = self.status.subscribe();
        loop {
            self.clients.closed().await;
            if !self.sessions.any_busy() && !self.has_schedules() && self.clients.is_closed() {
                return;
            }
            if self.clients.is_closed() {
                drop(status.changed().await);
            }
        }
    }

    /// Resolves when `hub.stop` wants the hub closed.
    pub async fn dismissed(&self) {
        self.dismissed.notified().await;
    }

    async fn dismiss(&self, waits_for_runs: bool) {
        let mut status = self.status.subscribe();
        let mut is_waiting = waits_for_runs;
        while is_waiting {
            while self.sessions.any_busy() {
                drop(status.changed().await);
            }
            drop(tokio::time::timeout(SCRIPTS_LEAVE, self.scripts.closed()).await);
            is_waiting = self.sessions.any_busy();
        }
        self.dismissed.notify_one();
    }

    /// Runs a task until the hub closes.
    fn spawn(&self, task: impl Future<Output: Send> + Send + 'static) {
        tokio::spawn(self.closing.clone().run_until_cancelled_owned(task));
    }

    /// Tells clients that the lists of sessions and workspaces may have changed.
    fn revise(&self) {
        self.status.send_modify(|status| status.revision += 1);
    }

    /// Likewise for comments, terminals, rounds and the status of the full-text index.
    fn revise_workspaces(&self) {
        self.status.send_modify(|status| status.workspace_revision += 1);
    }

    fn env(&self) -> Arc<Environment> {
        self.env.lock().clone()
    }

    fn folders(&self) -> Folders {
        Folders::new(&self.env.lock())
    }

    /// How a Pi for this folder is started, unless a caller brings its own environment.
    fn launch(&self, cwd: &Path) -> Launch {
        let env = self.env();
        let of_project = self.project(cwd).map(|it| (it.skill_paths, it.wished_setup.in_force(&it.granted.setup)));
        let (mut skill_paths, setup) = of_project.unwrap_or_default();
        // Last, so that a user's skill of the same name wins.
        skill_paths.push(self.bundled_skills());
        let revision = self.status.borrow().setup_revision;
        Launch { revision, cwd: cwd.into(), env, trusted: self.may_load_resources(cwd), skill_paths, setup }
    }
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

fn now() -> u64 {
    milliseconds(SystemTime::now())
}

/// A name or a label that the user has given.
fn one_line(text: &str) -> Result<String> {
    match text.chars().nth(200) {
        Some(_) => Err(ErrorCode::TooLarge.because("That is longer than 200 characters").hint("Shorten it.")),
        None => Ok(text.split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}

fn from_base64(data: &str) -> Result<Vec<u8>> {
    let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, data);
    bytes.map_err(|cause| ErrorCode::Invalid.because(format!("The data is not base64: {cause}")))
}

/// 122 random bits, fit for an id or a secret.
fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", <sha2::Sha256 as sha2::Digest>::digest(bytes))
}
