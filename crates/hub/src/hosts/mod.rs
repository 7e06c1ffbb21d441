//! Other machines' Piazzas. Calls are sent on to them by the ids that they name, and their lists are merged with ours.
//!
//! Invariant: nothing that concerns this machine or another host waits for a host, but a merged list for a moment.

mod cluster;
mod forward;
mod ids;
mod link;
mod lists;
mod merge;
mod reach;
mod relay;

pub use relay::Follower;

use crate::Hub;
use crate::store::{Json, Store};
use link::Link;
use parking_lot::Mutex;
use piazza_protocol::{ErrorCode, Host, HubStatus, Reach, RemoveHost, Result, SaveHost};
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio::sync::watch;

const MAX_HOSTS: usize = 200;

/// What the hosts add to the revisions of `HubStatus`. They are apart from the hub's own, or two hubs that are each
/// other's hosts would raise them in turn for ever.
#[derive(Default)]
pub struct Revisions {
    lists: u64,
    workspaces: u64,
    setup: u64,
}

pub struct Hosts {
    links: Mutex<BTreeMap<String, Arc<Link>>>,
    /// Is sent at every change of a host.
    revisions: watch::Sender<Revisions>,
}

impl Hosts {
    /// No link is made before something needs one.
    pub fn load(store: &Store) -> Result<Self> {
        let (revisions, mut links) = (watch::Sender::default(), BTreeMap::new());
        for (name, Json(reach), Json(known)) in
            store.query::<(String, _, _)>("SELECT name, reach, known FROM hosts", [])?
        {
            links.insert(name.clone(), Link::new(name, reach, known, revisions.clone()));
        }
        Ok(Self { links: Mutex::new(links), revisions })
    }

    fn all(&self) -> Vec<Arc<Link>> {
        self.links.lock().values().cloned().collect()
    }

    fn named(&self, name: &str) -> Result<Arc<Link>> {
        let unknown = || ErrorCode::NotFound.because(format!("There is no host {name:?}"));
        self.links.lock().get(name).cloned().ok_or_else(|| unknown().hint("`host.list` names them."))
    }

    pub fn describe(&self) -> Vec<Host> {
        self.all().iter().map(|link| link.describe()).collect()
    }
}

/// Waits for a change of `Hub::whole_status`.
pub struct StatusChanges(watch::Receiver<HubStatus>, watch::Receiver<Revisions>);

impl StatusChanges {
    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.changed() => self.1.mark_unchanged(),
            _ = self.1.changed() => self.0.mark_unchanged(),
        }
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    let wrong = || ErrorCode::Invalid.because(format!("{name:?} cannot be a host's name"));
    (name.len() <= 40 && name.split('-').all(is_word))
        .then_some(())
        .ok_or_else(|| wrong().hint("Use up to 40 small letters and digits, with single hyphens between them."))
}

impl Hub {
    /// The hub's own status, with that of its hosts.
    pub(crate) fn whole_status(&self) -> HubStatus {
        let mut status = self.status.borrow().clone();
        {
            let added = self.hosts.revisions.borrow();
            status.revision += added.lists;
            status.workspace_revision += added.workspaces;
            status.setup_revision += added.setup;
        }
        for link in self.hosts.all() {
            status.hosts.push(link.describe());
            status.sessions.extend_from_slice(&link.standing.borrow().status.sessions);
        }
        status
    }

    pub(crate) fn status_changes(&self) -> StatusChanges {
        StatusChanges(self.status.subscribe(), self.hosts.revisions.subscribe())
    }

    pub(crate) fn link_hosts(self: &Arc<Self>) {
        self.hosts.all().iter().for_each(|link| link.start(self));
    }

    pub(crate) fn tell_hosts_of_presence(&self) {
        self.hosts.all().iter().for_each(|link| link.tell_of_presence(self));
    }

    pub(crate) async fn save_host(self: &Arc<Self>, SaveHost { name, mut reach }: SaveHost) -> Result<Host> {
        check_name(&name)?;
        reach::command(&name, &reach)?;
        let old = self.hosts.named(&name).ok();
        let is_cluster = |reach: &Reach| matches!(reach, Reach::Cluster(_));
        if old.as_ref().is_some_and(|old| is_cluster(&reach) || is_cluster(&old.standing.borrow().reach)) {
            let error = ErrorCode::Conflict.because(format!("There is a host {name} already"));
            return Err(error.hint("Choose another name, or remove that one first."));
        }
        if old.is_none() && self.hosts.links.lock().len() >= MAX_HOSTS {
            return Err(ErrorCode::TooLarge.because(format!("There are {MAX_HOSTS} hosts")).hint("Remove one."));
        }
        if let Reach::Cluster(workspace) = &mut reach {
            cluster::create(self, &name, workspace).await?;
        }
        let sql = "INSERT INTO hosts (name, reach) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET reach = ?2";
        self.store.execute(sql, (&name, Json(&reach)))?;
        let new = || Link::new(name.clone(), reach.clone(), Default::default(), self.hosts.revisions.clone());
        let link = self.hosts.links.lock().entry(name.clone()).or_insert_with(new).clone();
        link.restart(self, reach);
        Ok(link.describe())
    }

    pub(crate) async fn connect_host(self: &Arc<Self>, name: &str) -> Result<Host> {
        let link = self.hosts.named(name)?;
        link.start(self);
        link.connect().await.map(|()| link.describe())
    }

    pub(crate) async fn remove_host(self: &Arc<Self>, RemoveHost { name, destroy }: RemoveHost) -> Result<()> {
        let link = self.hosts.named(&name)?;
        match (link.describe().reach, destroy) {
            (Reach::Cluster(workspace), Some(true)) => cluster::delete(self, &name, &workspace).await?,
            (Reach::Cluster(_), None) => {
                let error = ErrorCode::Invalid.because(format!("{name} is a cluster workspace"));
                return Err(error.hint("Give `destroy`: true deletes it with its volume, and false leaves it there."));
            }
            _ => {}
        }
        self.store.execute("DELETE FROM hosts WHERE name = ?", [&name])?;
        self.hosts.links.lock().remove(&name);
        link.end();
        Ok(())
    }
}
