//! The index's thread: it watches Pi's folders, and decides which files to read next.

use super::{Stage, Work, is_trashed};
use crate::{Hub, milliseconds};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use piazza_pi::{Reach, real_path};
use piazza_protocol::{Progress, Result};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Changes are gathered for so long, since a run makes them in bursts.
const GATHERING: Duration = Duration::from_millis(200);
/// How often all folders are looked through while watching or writing fails.
const POLLING: Duration = Duration::from_secs(5);
/// One transaction's worth, which is also what a question will wait for.
const BATCH_FILES: usize = 64;
const BATCH_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub modified: i64,
    pub size: i64,
}

/// A file's time and size as its row has them.
type Stamp = (i64, Option<i64>);

struct Crawler<'a> {
    hub: &'a Hub,
    watcher: Option<RecommendedWatcher>,
    must_poll: bool,
    backlog: VecDeque<Found>,
    done: usize,
}

pub fn run(hub: &Arc<Hub>) {
    let weak = Arc::downgrade(hub);
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let (Some(hub), event) = (weak.upgrade(), event.ok()) else { return };
        match event {
            Some(event) if event.kind.is_access() => {}
            Some(event) if !event.need_rescan() => {
                hub.index.tell(|work| event.paths.iter().for_each(|it| notice(work, it)))
            }
            _ => hub.index.tell(|work| work.all = true),
        }
    });
    let mut crawler = Crawler { hub, watcher: watcher.ok(), must_poll: false, backlog: VecDeque::new(), done: 0 };
    while let Some((all, files)) = crawler.orders() {
        if let Err(error) = crawler.step(all, files) {
            tracing::debug!("Could not index: {error}");
            (crawler.must_poll, crawler.backlog) = (true, VecDeque::new());
        }
    }
}

fn is_session_name(file: &Path) -> bool {
    file.to_str().is_some() && (is_trashed(file) || file.extension().is_some_and(|it| it == "jsonl"))
}

fn notice(work: &mut Work, path: &Path) {
    if path.parent().is_some_and(|folder| work.places.contains(folder)) && is_session_name(path) {
        work.files.insert(path.into());
    } else {
        work.all |=
            path.parent() == Some(&work.root) || work.places.iter().chain([&work.root]).any(|it| it.starts_with(path));
    }
}

impl Crawler<'_> {
    /// Waits for something to do. `None` once the hub closes.
    fn orders(&mut self) -> Option<(bool, HashSet<PathBuf>)> {
        let (index, closing) = (&self.hub.index, &self.hub.closing);
        let mut work = index.work.lock();
        work.all |= index.store.was_replaced();
        if self.backlog.is_empty() {
            (work.stage, work.is_long, self.done) = (Stage::Idle, false, 0);
            if self.hub.status.borrow().indexing.is_some() || !work.has_orders() {
                self.publish();
            }
            index.changed.notify_all();
            let is_idle = |work: &mut Work| !work.has_orders() && !closing.is_cancelled();
            match self.must_poll {
                true => work.all |= index.changed.wait_while_for(&mut work, is_idle, POLLING).timed_out(),
                false => index.changed.wait_while(&mut work, is_idle),
            }
            index.changed.wait_while_for(&mut work, |work| !work.is_awaited && !work.all, GATHERING);
        }
        (work.stage, work.is_awaited) = (if work.has_orders() { Stage::Finding } else { Stage::Reading }, false);
        (!closing.is_cancelled()).then(|| (std::mem::take(&mut work.all), std::mem::take(&mut work.files)))
    }

    /// Returns the new files and the changed ones, each newest first. Those that are gone are forgotten.
    fn compare(&mut self, all: bool, mut files: HashSet<PathBuf>) -> Result<(Vec<Found>, Vec<Found>)> {
        let index = &self.hub.index;
        let mut rows = HashMap::<PathBuf, Stamp>::new();
        let stamp = |(path, modified, size): (String, _, _)| (path.into(), (modified, size));
        if all {
            let has_many =
                index.store.query::<(i64,)>("SELECT key FROM files LIMIT 1 OFFSET ?", [BATCH_FILES as i64])?;
            index.tell(|work| work.is_long |= !has_many.is_empty());
            // Just after a start, the first page is served from the rows that are there, and should have the cores.
            if !has_many.is_empty() && index.tell(|work| work.places.is_empty()) {
                std::thread::sleep(GATHERING);
            }
            files.extend(self.look_everywhere()?);
            // A few at a time, so that no question waits for long.
            let (sql, mut after) =
                ("SELECT path, modified, size FROM files WHERE path > ? ORDER BY path LIMIT 200", String::new());
            while let some = index.store.query::<(String, _, _)>(sql, [&after])?
                && let Some((last, ..)) = some.last()
            {
                after.clone_from(last);
                rows.extend(some.into_iter().map(stamp));
            }
            files.retain(|file| file.to_str().is_some());
        } else {
            for file in &files {
                let row = index
                    .store
                    .query("SELECT path, modified, size FROM files WHERE path = ?", [file.to_string_lossy()]);
                rows.extend(row?.into_iter().map(stamp));
            }
        }
        let (mut new, mut changed) = (Vec::new(), Vec::new());
        for found in files.into_iter().filter_map(Found::at) {
            match rows.remove(&found.path) {
                None => new.push(found),
                Some(stamp) if stamp != (found.modified, Some(found.size)) => changed.push(found),
                Some(_) => {}
            }
        }
        index.forget(rows.keys())?;
        new.sort_by_key(|found| Reverse(found.modified));
        changed.sort_by_key(|found| Reverse(found.modified));
        Ok((new, changed))
    }

    /// Puts what has changed in front of the backlog, and reads one batch of that.
    fn step(&mut self, all: bool, files: HashSet<PathBuf>) -> Result<()> {
        let (new, changed) = self.compare(all, files)?;
        let index = &self.hub.index;
        new.iter().chain(&changed).rev().for_each(|found| self.backlog.push_front(found.clone()));
        // The first prompt of each is enough for the list, and takes a fraction of the time.
        for batch in new.chunks(BATCH_FILES).take_while(|_| !self.hub.closing.is_cancelled()) {
            self.hub.take_in(batch, Reach::FirstPrompt)?;
            index.tell(|work| work.is_long |= new.len() > BATCH_FILES);
            self.publish();
        }
        let mut bytes = 0;
        let fits = |found: &&Found| {
            let before = bytes;
            bytes += found.size as u64;
            before < BATCH_BYTES
        };
        let count = self.backlog.iter().take(BATCH_FILES).take_while(fits).count();
        let is_long = count < self.backlog.len() || new.iter().any(|found| found.size as u64 > BATCH_BYTES);
        index.tell(|work| (work.stage, work.is_long) = (Stage::Reading, work.is_long || is_long));
        self.hub.take_in(&self.backlog.drain(..count).collect::<Vec<_>>(), Reach::End)?;
        self.done += count;
        self.hub.sessions.catch_up();
        if !self.backlog.is_empty() {
            self.publish();
        }
        Ok(())
    }

    /// Watches every folder that holds sessions or may come to, and returns the files.
    fn look_everywhere(&mut self) -> Result<Vec<PathBuf>> {
        let (folders, real) = (self.hub.folders(), |path: PathBuf| real_path(&path).unwrap_or(path));
        let root = real(folders.sessions_root());
        self.must_poll = false;
        self.hub.index.tell(|work| work.root = root.clone());
        // First, so that no new folder slips in between.
        self.watch(&root);
        let moved = self.hub.workspace_folders()?.into_iter().map(|cwd| folders.sessions_of(&cwd));
        let places: HashSet<_> = folders.all_sessions().into_iter().chain(moved).map(real).collect();
        self.hub.index.tell(|work| work.places = places.clone());
        places.iter().for_each(|place| self.watch(place));
        let listed = places.iter().filter_map(|place| fs::read_dir(place).ok()).flatten().flatten().map(|it| it.path());
        let opened = self.hub.store.query::<(String,)>("SELECT file FROM sessions", [])?;
        Ok(listed.filter(|file| is_session_name(file)).chain(opened.into_iter().map(|(file,)| file.into())).collect())
    }

    fn watch(&mut self, place: &Path) {
        let nearest = place.ancestors().find(|folder| folder.is_dir()).unwrap_or(place);
        self.must_poll |=
            self.watcher.as_mut().is_none_or(|it| it.watch(nearest, RecursiveMode::NonRecursive).is_err());
    }

    fn publish(&self) {
        let progress = Progress { done: self.done as u32, total: (self.done + self.backlog.len()) as u32 };
        self.hub.status.send_modify(|status| {
            status.revision += 1;
            status.indexing = Some(progress).filter(|it| it.total as usize > BATCH_FILES && it.done < it.total);
        });
    }
}

impl Found {
    fn at(path: PathBuf) -> Option<Self> {
        let file = fs::metadata(&path).ok().filter(|it| it.is_file())?;
        Some(Self { path, modified: file.modified().map_or(0, milliseconds) as i64, size: file.len() as i64 })
    }
}
