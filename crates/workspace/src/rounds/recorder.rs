//! Follows a home's files, and notes who changes them.
//!
//! It looks before and after each tool call that can write. What changes between those two looks is a step of that
//! call's round; what changes at any other time is the user's.

use super::blame::{Touched, Window};
use super::history::About;
use super::rewind::Write;
use super::scan::{Found, MAX_BYTES, Scanner};
use super::{Scope, State, Store};
use crate::git::{self, Blob};
use piazza_protocol::{ErrorCode, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(super) struct Seen {
    pub blob: Blob,
    /// 0 if the file has to be read again.
    pub stamp: u64,
    /// The number of the last look that met it.
    pub met: AtomicU32,
    /// Its permissions, of which git keeps one. 0 if they are not known.
    pub bits: u32,
}

impl Seen {
    pub fn of(blob: Blob) -> Self {
        Self { blob, stamp: 0, met: 0.into(), bits: 0 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub round: String,
    pub before: State,
    pub after: State,
}

/// A round that has not been committed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Open {
    pub about: About,
    pub windows: Vec<Window>,
    /// What a rewind has yet to do.
    pub writes: Vec<Write>,
}

pub struct Recorder {
    pub(super) store: Store,
    pub(super) scanner: Scanner,
    /// The files as they were at the last look.
    pub(super) files: HashMap<String, Seen>,
    pub(super) left_out: HashMap<String, u64>,
    pub(super) tip: Option<String>,
    /// The files as the tip has them, where that differs.
    pub(super) committed: BTreeMap<String, State>,
    /// Oldest first.
    pub(super) steps: BTreeMap<String, Vec<Step>>,
    /// By the ids that they were opened with.
    pub(super) rounds: BTreeMap<String, Open>,
    /// The folders that have a baseline.
    pub(super) roots: BTreeSet<String>,
    pub(super) looks: u32,
    /// How many files have been read since their stamps were saved.
    pub(super) unsaved_stamps: usize,
    /// How much has been stored since the rounds were measured.
    pub(super) unmeasured_bytes: u64,
    pub max_bytes: u64,
}

/// Whether a file could change again without getting a new time.
fn is_recent(changed: SystemTime, now: SystemTime) -> bool {
    let is_coarse = changed.duration_since(UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
    changed + Duration::from_millis(if is_coarse { 2100 } else { 30 }) > now
}

/// Whether a file or one of its folders is in there.
fn is_among(name: &str, left_out: &HashMap<String, u64>) -> bool {
    let folders = name.match_indices('/').map(|(at, _)| &name[..=at]);
    folders.chain([name, ""]).any(|it| left_out.contains_key(it))
}

impl Recorder {
    pub fn is_idle(&self) -> bool {
        self.rounds.is_empty()
    }

    pub(super) fn state(&self, name: &str) -> State {
        self.files.get(name).map(|seen| seen.blob.clone())
    }

    /// Looks at all of a scope. The first time, that makes its baseline.
    pub fn look(&mut self, scope: &Scope) -> Result<()> {
        let (files, look) = (&self.files, self.looks + 1);
        let is_known = |name: &str, stamp, bits| {
            let seen = files.get(name).filter(|seen| (seen.stamp, seen.bits) == (stamp, bits));
            seen.inspect(|seen| seen.met.store(look, Relaxed)).is_some()
        };
        // A look that fails has met files too, so its number is used up.
        self.looks = look;
        let found = self.scanner.all(&self.store, scope, &is_known)?;
        if found.untracked_bytes > self.max_bytes {
            let error = ErrorCode::TooLarge.because("Its untracked files are larger than rounds may be");
            return Err(error.hint("Name some in a .gitignore, or raise the limit in Settings."));
        }
        self.take_in(found, scope, None)?;
        self.commit_baseline(scope)?;
        self.save_stamps();
        Ok(())
    }

    /// Whether a file is there, and rounds leave it out.
    pub fn leaves_out(&self, path: &Path) -> bool {
        !self.scanner.one(&self.store, path).left_out.is_empty()
    }

    /// What no commit has yet may have been taken by the user's `git gc`.
    pub(super) fn store_again(&mut self) -> Result<()> {
        let mut objects = self.store.objects();
        let pending = self.committed.keys().filter_map(|name| Some((name, &self.files.get(name)?.blob)));
        for (name, blob) in Vec::from_iter(pending.filter(|(_, blob)| objects.get(&blob.id).is_err())) {
            git::content(&self.store.home.top.join(name), blob.mode, MAX_BYTES)
                .map_or(Ok(()), |it| objects.put(it).map(drop))?;
        }
        objects.save().map(drop)
    }

    fn look_through(&mut self, window: &Window) -> Result<()> {
        if window.reach.is_wide {
            return self.look(&window.scope);
        }
        let mut covered = window.reach.claims.iter().filter(|path| window.scope.covers(path));
        covered.try_for_each(|path| {
            self.looks += 1;
            self.take_in(self.scanner.one(&self.store, path), &window.scope, Some(path))
        })
    }

    /// A call of a round is about to write.
    pub fn open(&mut self, about: &About, window: Window) -> Result<()> {
        if !self.rounds.contains_key(&about.id) {
            self.store_again()?;
        }
        if !window.reach.is_wide && self.has_new_root(&window.scope) {
            self.look(&window.scope)?;
        }
        self.look_through(&window)?;
        let new = || Open { about: about.clone(), windows: Vec::new(), writes: Vec::new() };
        let open = self.rounds.entry(about.id.clone()).or_insert_with(new);
        open.about.left_out.extend(about.left_out.iter().cloned());
        open.windows.push(Window { opened: SystemTime::now(), ..window });
        self.save_journal()
    }

    /// Ends a call's windows, with those of the calls that it has made. Without a call, all of the round's.
    pub fn close(&mut self, round: &str, call: Option<&str>, at: SystemTime) -> Result<Touched> {
        let is_meant = |window: &Window| Window::is_within(&window.call, call);
        let windows = self.rounds.get_mut(round).into_iter().flat_map(|open| &mut open.windows);
        let mut ending: Vec<_> =
            windows.filter(|it| is_meant(it)).map(|it| (it.ended.get_or_insert(at).to_owned(), it.clone()).1).collect();
        if ending.iter().any(|window| window.reach.is_wide) {
            // After a crash in the look, this still tells the call's changes from later ones.
            self.save_journal()?;
        }
        // One look at everything serves them all.
        ending.sort_by_key(|window| !window.reach.is_wide);
        ending.dedup_by(|later, first| first.reach.is_wide && later.reach.is_wide);
        ending.iter().try_for_each(|window| self.look_through(window))?;
        let mut all = Touched::default();
        let ended = self.rounds.get_mut(round).into_iter().flat_map(|it| it.windows.extract_if(.., |it| is_meant(it)));
        for Window { touched, .. } in ended {
            all.files.extend(touched.files);
            all.left_out.extend(touched.left_out);
        }
        if ending.is_empty() { Ok(all) } else { self.save_journal().map(|()| all) }
    }

    fn take_in(&mut self, found: Found, scope: &Scope, only: Option<&Path>) -> Result<()> {
        let (store, began) = (self.store.clone(), SystemTime::now());
        let (mut objects, mut changes) = (store.objects(), Vec::new());
        let mut left_out: HashMap<_, _> = found.left_out.into_iter().collect();
        for file in found.files {
            if let Some(seen) = self.files.get_mut(&file.name).filter(|seen| seen.stamp == file.stamp) {
                (seen.met, seen.bits) = (self.looks.into(), file.bits);
                continue;
            }
            let Ok(bytes) = git::content(&store.home.top.join(&file.name), file.mode, MAX_BYTES) else {
                left_out.insert(file.name, file.stamp);
                continue;
            };
            let blob = Blob { mode: file.mode, id: store.id_of(&bytes) };
            let stamp = if is_recent(file.changed, began) { 0 } else { file.stamp };
            self.unsaved_stamps += 1;
            let new = Seen { blob: blob.clone(), stamp, met: self.looks.into(), bits: file.bits };
            match self.files.get_mut(&file.name).filter(|seen| seen.blob == blob && [0, file.bits].contains(&seen.bits))
            {
                Some(seen) => *seen = new,
                None => {
                    self.unmeasured_bytes += bytes.len() as u64;
                    objects.put_as(blob.id.clone(), bytes)?;
                    let old = self.files.get_mut(&file.name).map(|seen| seen.met = self.looks.into());
                    // A file that only comes into view has not been made by anyone.
                    let is_change = old.is_some() || !is_among(&file.name, &self.left_out);
                    changes.push((file.name, Some(new), Some((file.changed, file.written)), is_change));
                }
            }
        }
        objects.save()?;

        let (top, only) = (&store.home.top, only.and_then(|path| store.home.name_of(path)));
        let is_in_view =
            |name: &String| only.as_ref().map_or_else(|| scope.covers(&top.join(name)), |only| only == name);
        let is_gone = |name: &String| {
            top.join(name).symlink_metadata().is_err_and(|it| it.kind() != std::io::ErrorKind::PermissionDenied)
        };
        let unmet = self.files.iter().filter(|(name, seen)| seen.met.load(Relaxed) != self.looks && is_in_view(name));
        // Nor has one that goes out of view been deleted.
        changes.extend(unmet.map(|(name, _)| (name.clone(), None, None, !is_among(name, &left_out) || is_gone(name))));

        let old: HashMap<_, _> = self.left_out.extract_if(|name, _| is_in_view(name)).collect();
        let differing = left_out.iter().filter(|(name, stamp)| old.get(*name) != Some(stamp)).map(|(name, _)| name);
        let removed = old.keys().filter(|name| !left_out.contains_key(*name) && is_gone(name));
        // Without its slash, a folder that is gone counts for more than one that has changed.
        differing
            .map(String::as_str)
            .chain(removed.map(|it| it.trim_end_matches('/')))
            .for_each(|it| self.name_left_out(it));
        self.left_out.extend(left_out);

        let replaced: HashSet<_> = changes.iter().filter_map(|(name, ..)| Some(self.state(name)?.id)).collect();
        for (name, seen, times, is_change) in changes {
            let is_unknown =
                !self.files.contains_key(&name) && seen.as_ref().is_some_and(|it| !replaced.contains(&it.blob.id));
            let round = is_change.then(|| self.blame(&name, times, is_unknown)).flatten();
            if !is_change {
                self.name_left_out(&name);
            }
            self.set(name, seen, round);
        }
        Ok(())
    }

    /// Notes a file's new state, as a step of a round or as the user's doing.
    pub(super) fn set(&mut self, name: String, seen: Option<Seen>, round: Option<String>) {
        let (after, bits) = (seen.as_ref().map(|seen| seen.blob.clone()), seen.as_ref().map_or(0, |seen| seen.bits));
        let old = match seen {
            Some(seen) => self.files.insert(name.clone(), seen),
            None => self.files.remove(&name),
        };
        let (old_bits, before) = (old.as_ref().map_or(0, |seen| seen.bits), old.map(|seen| seen.blob));
        if *self.committed.entry(name.clone()).or_insert_with(|| before.clone()) == after {
            self.committed.remove(&name);
        }
        let Some(round) = round else { return };
        if let Some(open) = self.rounds.get_mut(&round) {
            open.about.modes.entry(name.clone()).or_insert((old_bits, 0)).1 = bits;
        }
        let steps = self.steps.entry(name).or_default();
        match steps.last_mut().filter(|last| last.round == round && last.after == before) {
            Some(last) => last.after = after,
            None => steps.push(Step { round, before, after }),
        }
    }
}
