//! Taking changes back in all of a workspace's homes, or in none.

use super::list::Entries;
use super::{Coverage, Track, describe};
use crate::Hub;
use piazza_protocol::{Context, ErrorCode, Resolution, Result, RoundKind, Undone};
use piazza_workspace::git::Delta;
use piazza_workspace::rounds::{About, Entry, Ids, Undo};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use tokio::task::block_in_place;

/// How the user wants it done.
pub struct Terms {
    pub preview: Option<bool>,
    pub resolve: Option<BTreeMap<String, Resolution>>,
}

impl Coverage {
    /// For each track with a round that is picked, its commits back to the oldest such. Notes their ids in `own`.
    fn pick(
        &self,
        entries: &Entries,
        own: &mut About,
        is_picked: impl Fn(&About) -> bool,
    ) -> Result<Vec<(Track, Vec<Undo>)>> {
        let mut picked = Vec::new();
        for (track, entries) in self.tracks.iter().zip(&entries.of_tracks) {
            let Some(oldest) = entries.iter().rposition(|entry| is_picked(&entry.about)) else { continue };
            let since: Vec<_> = entries[..=oldest].iter().collect();
            let undo =
                |(deltas, entry): (_, &Entry)| Undo { deltas, about: Some(entry.about.clone()).filter(&is_picked) };
            let commits: Vec<_> =
                track.ledger.history.deltas(&track.ledger.store, &since)?.into_iter().zip(since).map(undo).collect();
            own.undoes.extend(commits.iter().flat_map(|commit| &commit.about).map(|about| about.id.clone()));
            picked.push((track.clone(), commits));
        }
        Ok(picked)
    }
}

impl Hub {
    /// Takes back what a session has done for the prompts that `is_since`. The first was sent at `time`.
    pub(crate) async fn rewind_files(
        self: &Arc<Self>,
        cwd: &Path,
        mut own: About,
        (time, is_since): (Option<u64>, impl Fn(&str) -> bool),
        terms: Terms,
    ) -> Result<Undone> {
        let coverage = self.coverage_of(cwd).await?;
        let (entries, session) = (block_in_place(|| coverage.entries())?, own.session.clone());
        let is_picked = |it: &About| {
            let is_own = it.kind == RoundKind::Agent && it.session == session && !entries.undone.contains(&it.id);
            is_own && it.item.as_deref().is_some_and(&is_since)
        };
        let picked = block_in_place(|| coverage.pick(&entries, &mut own, is_picked))?;
        let is_later = |entry: &Entry| entry.is_pruned() && time.is_none_or(|time| time / 1000 <= entry.seconds);
        let is_pruned = entries.of_tracks.iter().filter_map(|entries| entries.last()).any(is_later);
        let mut notes = coverage.notes.clone();
        notes.extend(is_pruned.then(|| "Some rounds since then have been pruned.".into()));
        let mut undone = self.undo(coverage, picked, own, terms).await?;
        undone.uncovered.extend(notes);
        Ok(undone)
    }

    pub(crate) async fn undo_round(self: &Arc<Self>, cwd: &Path, round: &str, terms: Terms) -> Result<Undone> {
        let coverage = self.coverage_of(cwd).await?;
        let entries = block_in_place(|| coverage.entries())?;
        let found = entries.all().into_iter().find(|(_, entry)| entry.about.id == round || entry.commit == round);
        let about = &found.ok_or_else(|| ErrorCode::NotFound.because(format!("There is no round {round:?}")))?.1.about;
        if about.kind == RoundKind::Baseline {
            return Err(ErrorCode::Invalid.because("Nothing comes before a baseline, so it cannot be taken back"));
        }
        let title = match (about.kind, about.title.split_once(": ")) {
            (RoundKind::Rewind, Some(("Undo" | "Rewind to before", what))) => format!("Redo: {what}"),
            (RoundKind::Rewind, Some(("Redo", what))) => format!("Undo: {what}"),
            _ => format!("Undo: {}", about.title),
        };
        let mut own = About::new(RoundKind::Rewind, &title);
        own.session = about.session.clone();
        let picked = block_in_place(|| coverage.pick(&entries, &mut own, |it| it.id == about.id))?;
        self.undo(coverage, picked, own, terms).await
    }

    /// Takes back a change that need not be any round's. Its sides are stored in `track`.
    pub(crate) async fn revert(
        self: &Arc<Self>,
        coverage: Coverage,
        track: Track,
        delta: Delta,
        terms: Terms,
    ) -> Result<Undone> {
        let own = About::new(RoundKind::Rewind, &format!("Revert {}", track.shown(&coverage.roots, &delta.path)));
        let commits = vec![Undo { deltas: [delta].into(), about: Some(own.clone()) }];
        self.undo(coverage, vec![(track, commits)], own, terms).await
    }

    async fn undo(
        self: &Arc<Self>,
        coverage: Coverage,
        picked: Vec<(Track, Vec<Undo>)>,
        mut own: About,
        terms: Terms,
    ) -> Result<Undone> {
        let hub = self.clone();
        // Once it has begun it must end, even if its caller leaves.
        let task = tokio::spawn(async move {
            let (_alone, mut undone, mut plans) = (hub.ledgers.undoing.lock().await, Undone::default(), Vec::new());
            for (track, commits) in picked {
                let name = |path| track.ledger.store.home.name_of(&coverage.roots.named(path));
                let choices =
                    terms.resolve.iter().flatten().filter_map(|(path, choice)| Some((name(path)?, *choice))).collect();
                let plan = track.run(move |recorder, scope| recorder.plan(scope, &commits, &choices)).await?;
                undone.conflicts.extend(coverage.names(&track, &plan.conflicts));
                undone.uncovered.extend(coverage.names(&track, &plan.uncovered));
                undone.files.extend(describe(&track, &coverage.roots, &plan.files));
                own.undoes.retain(|_| !plan.is_partial);
                plans.push((track, plan));
            }
            if terms.preview == Some(true) || !undone.conflicts.is_empty() || undone.files.is_empty() {
                return Ok(undone);
            }
            let ids = Ids::default();
            for (track, plan) in plans {
                let (own, ids) = (own.clone(), ids.clone());
                let missed = track.run(move |recorder, _| recorder.apply(plan, own, ids)).await?;
                undone.uncovered.extend(missed.iter().map(|name| track.shown(&coverage.roots, name)));
            }
            undone.files.retain(|file| !undone.uncovered.contains(&file.path));
            hub.files_changed(&coverage.roots.cwd);
            Ok(Undone { round: Some(ids.round).filter(|_| !undone.files.is_empty()), ..undone })
        });
        task.await.context("Could not finish")?
    }
}
