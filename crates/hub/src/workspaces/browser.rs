//! The agent's browsers, one a workspace.

use crate::{Hub, private_folder, workspaces};
use parking_lot::Mutex;
use piazza_browser::{Profile, Ruling, Surroundings};
use piazza_exec::Owner;
use piazza_policy::{Destination, Own};
use piazza_protocol::{Environment, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A run keeps its page for at least this long between two looks.
const BUSY_MINUTES: f64 = 10.0;

pub type Profiles = Mutex<HashMap<PathBuf, Arc<Profile>>>;

struct Around(Arc<Hub>);

impl Surroundings for Around {
    fn owner(&self) -> &Owner {
        &self.0.owner
    }

    fn env(&self) -> Arc<Environment> {
        self.0.env()
    }

    fn own(&self) -> Own {
        self.0.own_addresses()
    }

    fn rule(&self, session: &str, destination: Destination) -> Ruling {
        let ruling = self.0.session(session).and_then(|handle| handle.update(|it| it.rule_on(destination)));
        ruling.unwrap_or_else(|error| Ruling::Refuse(format!("it could not be checked: {}", error.message)))
    }

    fn idle(&self, session: &str) -> Duration {
        let is_busy = self.0.sessions.get(session).is_some_and(|handle| handle.read(|session| session.is_busy()));
        let minutes = self.0.settings().unwrap_or_default().idle_minutes.max(if is_busy { BUSY_MINUTES } else { 0.0 });
        Duration::try_from_secs_f64(minutes * 60.0).unwrap_or(Duration::MAX)
    }
}

impl Hub {
    pub(crate) fn find_browser(&self) -> Result<PathBuf> {
        piazza_browser::find(&self.env())
    }

    /// It holds sign-ins, so it is where the agent cannot read it.
    pub(crate) fn profile(self: &Arc<Self>, cwd: &Path) -> Arc<Profile> {
        let folder = private_folder(&self.config.data).join("browser").join(workspaces::id_of(cwd));
        let new = || Profile::new(folder, Arc::new(Around(self.clone())));
        self.profiles.lock().entry(cwd.into()).or_insert_with(new).clone()
    }

    pub(crate) fn own_addresses(&self) -> Own {
        let serving = self.serving.lock().upgrade();
        let parse = |(host, port): &(String, u16)| {
            Some((host.parse().map(url::Host::Ipv6).or(url::Host::parse(host)).ok()?, *port))
        };
        Own(serving.iter().flat_map(|serving| &serving.addresses).filter_map(parse).collect())
    }
}
