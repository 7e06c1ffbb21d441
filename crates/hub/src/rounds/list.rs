//! Reading rounds. A round that has changed several homes is one commit in each, and is put together here.

use super::{Coverage, Track};
use crate::workspaces::diffs::{self, MAX_FILES, Origin};
use piazza_protocol::{Diff, ErrorCode, FileChange, ListRounds, Result, Round, RoundKind, Rounds};
use piazza_workspace::Roots;
use piazza_workspace::git::Delta;
use piazza_workspace::rounds::{Entry, undone};
use std::collections::{BTreeSet, HashSet};

/// The commits of each track, newest first, and the rounds that have been taken back.
pub(super) struct Entries {
    pub of_tracks: Vec<Vec<Entry>>,
    pub undone: HashSet<String>,
}

impl Entries {
    /// Newest first, each with the index of its track.
    pub fn all(&self) -> Vec<(usize, &Entry)> {
        let mut all =
            Vec::from_iter(self.of_tracks.iter().enumerate().flat_map(|(at, own)| own.iter().map(move |it| (at, it))));
        if self.of_tracks.len() > 1 {
            all.sort_by(|a, b| b.1.about.id.cmp(&a.1.about.id));
        }
        all
    }
}

pub fn describe(track: &Track, roots: &Roots, deltas: &[Delta]) -> Vec<FileChange> {
    let covered = deltas.iter().filter(|delta| track.covers(&delta.path));
    covered.map(|delta| diffs::change(roots, &track.ledger.store.home.top, delta, Origin::Rounds)).collect()
}

impl Coverage {
    pub(super) fn entries(&self) -> Result<Entries> {
        let of_tracks = self.tracks.iter().map(|track| track.ledger.store.entries()).collect::<Result<_>>()?;
        let entries = Entries { of_tracks, undone: HashSet::new() };
        Ok(Entries { undone: undone(entries.all().into_iter().map(|(_, entry)| &entry.about)), ..entries })
    }

    pub(super) fn names(&self, track: &Track, names: &BTreeSet<String>) -> Vec<String> {
        names.iter().map(|name| track.shown(&self.roots, name)).collect()
    }

    pub fn list(self, ListRounds { session, before, limit, .. }: ListRounds) -> Result<Rounds> {
        let entries = self.entries()?;
        let mut all = entries.all();
        all.retain(|(_, entry)| session.is_none() || entry.about.session == session);
        let all: Vec<_> = all.chunk_by(|a, b| a.1.about.id == b.1.about.id).collect();
        let unknown = || ErrorCode::NotFound.because("`before` is no round").hint("List them again from the newest.");
        let after = |id: String| all.iter().position(|it| it[0].1.about.id == id).map(|at| at + 1).ok_or_else(unknown);
        let rest = &all[before.map_or(Ok(0), after)?..];
        let page = &rest[..rest.len().min(limit.unwrap_or(200).clamp(1, 1000) as usize)];

        let mut deltas = Vec::new();
        for (index, Track { ledger, .. }) in self.tracks.iter().enumerate() {
            let own: Vec<_> = page.concat().into_iter().filter(|it| it.0 == index).map(|it| it.1).collect();
            deltas.push(ledger.history.deltas(&ledger.store, &own)?.into_iter());
        }
        let round = |commits: &&[(usize, &Entry)]| {
            let (mut files, mut left_out, mut shared, mut has_files) = (Vec::new(), Vec::new(), Vec::new(), false);
            for (index, Entry { about, .. }) in *commits {
                let (track, deltas) = (&self.tracks[*index], deltas[*index].next().unwrap_or_default());
                has_files |= !deltas.is_empty();
                files.extend(describe(track, &self.roots, &deltas));
                left_out.extend(self.names(track, &about.left_out));
                shared.extend(self.names(track, &about.shared));
            }
            let Entry { commit, seconds, about, .. } = commits[0].1;
            // Another workspace may be another folder of the same repository.
            (!has_files || !files.is_empty()).then(|| Round {
                id: about.id.clone(),
                commit: commit.clone(),
                kind: about.kind,
                title: about.title.clone(),
                time: seconds * 1000,
                session: about.session.clone(),
                item: about.item.clone(),
                outcome: about.outcome,
                files,
                left_out,
                shared,
                undoes: about.undoes.iter().cloned().collect(),
                undone: entries.undone.contains(&about.id),
            })
        };
        let earlier = page.last().filter(|_| rest.len() > page.len()).map(|it| it[0].1.about.id.clone());
        Ok(Rounds { rounds: page.iter().filter_map(round).collect(), earlier, notes: self.notes.clone() })
    }

    pub fn session_diff(self, session: &str) -> Result<Diff> {
        let (Entries { of_tracks, undone }, mut files, mut shared) = (self.entries()?, Vec::new(), BTreeSet::new());
        for (track, entries) in self.tracks.iter().zip(&of_tracks) {
            let is_own = |Entry { about, .. }: &&Entry| {
                about.kind == RoundKind::Agent
                    && about.session.as_deref() == Some(session)
                    && !undone.contains(&about.id)
            };
            let (own, store): (Vec<_>, _) = (entries.iter().filter(is_own).collect(), &track.ledger.store);
            files.extend(describe(
                track,
                &self.roots,
                &store.objects().sum(&track.ledger.history.deltas(store, &own)?)?,
            ));
            shared.extend(own.iter().flat_map(|entry| self.names(track, &entry.about.shared)));
        }
        let more = files.len() > MAX_FILES;
        files.truncate(MAX_FILES);
        Ok(Diff { files, shared: shared.into_iter().collect(), more })
    }
}
