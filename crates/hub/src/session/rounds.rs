//! A session's part in the rounds. A round lasts from a prompt until the next one, or until the run is over.

use super::gate::Judged;
use super::{Handle, Session};
use crate::rounds::{Coverage, Terms, Track, no_rounds};
use futures_util::future::join_all;
use piazza_pi::{Gate, Operation, Point, typed};
use piazza_policy::Effect;
use piazza_protocol::{Call, Changed, Level, Preset, Result, Rewind, Rewound, RoundKind, RoundOutcome};
use piazza_workspace::rounds::{About, Ids, Reach, Window};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const MAX_LISTED: usize = 100;
/// What a command changes later than this is shared, unless it names the file.
const SURE_FOR: Duration = Duration::from_secs(3);
const AFTER_FIRST_TOKEN: Duration = Duration::from_millis(50);

pub struct Round {
    about: About,
    coverage: Arc<Coverage>,
    /// The calls that may be writing, and whether their cards list what they change.
    calls: Vec<(String, bool)>,
    has_written: bool,
}

/// None if a call writes nothing, or not yet.
fn reach(gate: &Gate, effects: &[Effect], cwd: &Path) -> Option<Reach> {
    // A built-in tool comes through the gate again when it acts.
    let acts = match gate.operation {
        Some(Operation::Shell(_) | Operation::Open { create: true }) => true,
        Some(_) => false,
        None => !gate.tool.is_built_in,
    };
    let (mut claims, mut is_wide) = (Vec::new(), false);
    for effect in effects {
        match effect {
            Effect::Writes(path) | Effect::CommandWrites(path) => claims.push(path.clone()),
            Effect::Network { .. } if matches!(gate.operation, Some(Operation::Open { .. })) => {}
            effect => is_wide |= !effect.leaves_files(),
        }
    }
    let text = match gate.call(cwd) {
        Call::Shell { command: text } | Call::Other { input: text } => text,
        _ => String::new(),
    };
    // What the user has said of a tool is enough to ask by, but need not be all that it writes.
    let (writes, is_wide) = (is_wide || !claims.is_empty(), is_wide || !gate.tool.is_built_in);
    (acts && writes).then_some(Reach { claims, is_wide, text, sure_for: SURE_FOR })
}

impl Session {
    /// Changes the session once some jobs of the ledgers are done.
    fn after<T: Send, F>(&self, jobs: Vec<F>, change: impl FnOnce(&mut Self, Vec<T>) + Send + 'static)
    where
        F: Future<Output = T> + Send + 'static,
    {
        let me = self.me.clone();
        tokio::spawn(async move {
            let results = join_all(jobs).await;
            me.upgrade().map(|session| Handle(session).update(|session| change(session, results)))
        });
    }

    fn end_recording(&mut self) {
        self.recording -= 1;
        self.feed.nudge();
    }

    /// Has the first look at the files taken while the model answers, once its first token is out.
    pub(super) fn prepare_round(&mut self) {
        if self.record.limits.preset != Preset::ReadOnly {
            self.later(AFTER_FIRST_TOKEN, |session| _ = session.work.run && session.round(true).is_some());
        }
    }

    /// The round of the last prompt. Each needs one look at all files, to find what the user has changed before it.
    fn round(&mut self, looks: bool) -> Option<&mut Round> {
        let item = self.transcript.stored().log.last_prompt();
        if self.round.as_ref().is_some_and(|round| round.about.item == item) {
            return self.round.as_mut();
        }
        self.end_round(RoundOutcome::Finished);
        let project = self.project().ok()?;
        let coverage = Arc::new(self.hub.coverage(&project));
        coverage
            .tracks
            .iter()
            .filter(|_| looks)
            .for_each(|track| drop(track.run(|recorder, scope| recorder.look(scope))));
        let text = item.as_ref().and_then(|item| self.transcript.log().prompt(item).ok()).unwrap_or_default().0;
        let about =
            About { session: Some(self.record.id.clone()), item, ..About::new(RoundKind::Agent, typed::words(&text)) };
        Some(self.round.insert(Round { about, coverage, calls: Vec::new(), has_written: false }))
    }

    /// Those in which a call may be writing.
    pub fn tracks_at_work(&self) -> Vec<Track> {
        self.round.iter().filter(|round| !round.calls.is_empty()).flat_map(|it| it.coverage.tracks.clone()).collect()
    }

    /// Lets a call go on. One that can write waits until the files as they are have been stored.
    pub(super) fn let_through(&mut self, gate: Gate, judged: Judged) {
        let (reach, data) = (reach(&gate, &judged.effects, &self.record.cwd), self.hub.config.data.clone());
        let Some((reach, round)) = reach.and_then(|it| self.round(!it.is_wide).map(|round| (it, round))) else {
            return self.perform(gate, judged);
        };
        round.has_written = true;
        // A file tool's card shows its file already.
        round.calls.push((gate.call_id.clone(), !matches!(gate.operation, Some(Operation::Open { .. }))));
        let is_covered =
            |path: &&PathBuf| path.starts_with(&data) || round.coverage.tracks.iter().any(|it| it.scope.covers(path));
        let outside = reach.claims.iter().filter(|path| !is_covered(path)).map(|path| path.display().to_string());
        let git = judged.effects.iter().any(|effect| matches!(effect, Effect::WritesGit(_))).then(|| ".git/".into());
        let mut beyond: BTreeSet<_> = outside.chain(git).collect();
        let open = |track: &Track| {
            let about = About { left_out: std::mem::take(&mut beyond), ..round.about.clone() };
            let window = Window::new(&gate.call_id, track.scope.clone(), reach.clone());
            track.run(move |recorder, _| recorder.open(&about, window))
        };
        let (jobs, coverage) = (round.coverage.tracks.iter().map(open).collect(), round.coverage.clone());
        self.after(jobs, move |session, results| {
            session.warn_of(&coverage, &results);
            if !gate.reply.over.is_cancelled() {
                session.perform(gate, judged);
            }
        });
    }

    /// The work goes on without rounds, but the user must not count on them.
    fn warn_of<T>(&mut self, coverage: &Coverage, results: &[Result<T>]) {
        let failed =
            coverage.tracks.iter().zip(results).find_map(|(track, result)| Some((track, result.as_ref().err()?)));
        if let Some((track, error)) = failed.filter(|_| !std::mem::replace(&mut self.has_warned_of_rounds, true)) {
            self.notify(Level::Warning, no_rounds(&track.scope.roots[0], error));
        }
    }

    /// A call has ended. Without one, all have.
    pub(super) fn end_writing(&mut self, call: Option<&str>) {
        let Some(round) = &mut self.round else { return };
        let ended: Vec<_> = round.calls.extract_if(.., |(id, _)| Window::is_within(id, call)).collect();
        if ended.is_empty() {
            return;
        }
        let (at, coverage) = (SystemTime::now(), round.coverage.clone());
        let close = |track: &Track| {
            let (round, call) = (round.about.id.clone(), call.map(String::from));
            track.run(move |recorder, _| recorder.close(&round, call.as_deref(), at))
        };
        let jobs = coverage.tracks.iter().map(close).collect();
        let has_list = |call: &&str| ended.iter().any(|(id, lists)| *lists || id != call);
        let item = call.filter(has_list).and_then(|call| self.transcript.item_of(call));
        self.recording += 1;
        self.after(jobs, move |session, results| {
            session.end_recording();
            let mut changed = Changed::default();
            for (track, touched) in
                coverage.tracks.iter().zip(results).filter_map(|(track, it)| Some((track, it.ok()?)))
            {
                changed.total += touched.files.len() as u32;
                changed
                    .paths
                    .extend(touched.files.iter().take(MAX_LISTED).map(|name| track.shown(&coverage.roots, name)));
                changed.left_out.extend(touched.left_out.iter().map(|name| track.shown(&coverage.roots, name)));
            }
            changed.paths.truncate(MAX_LISTED);
            if let Some(item) = item.filter(|_| changed != Changed::default()) {
                session.transcript.note_changes(item, changed);
            }
        });
    }

    /// Commits the round once nothing more can come of it.
    pub(super) fn settle_round(&mut self) {
        if self.round.is_some() && !self.pi_is_working() && (self.recovery.due.is_none() || self.work.stopping) {
            self.end_round(match () {
                () if self.hub.closing.is_cancelled() => RoundOutcome::Interrupted,
                () if self.work.stopping => RoundOutcome::Stopped,
                () if self.problem.is_some() => RoundOutcome::Failed,
                () => RoundOutcome::Finished,
            });
        }
    }

    fn end_round(&mut self, outcome: RoundOutcome) {
        let Some(Round { about, coverage, .. }) = self.round.take().filter(|round| round.has_written) else { return };
        let ids = Ids::default();
        let finish = |track: &Track| {
            let (round, ids) = (about.id.clone(), ids.clone());
            let finished = track.run(move |recorder, _| recorder.finish(&round, ids, outcome));
            drop(track.run(|recorder, _| recorder.keep_within_limit()));
            finished
        };
        self.recording += 1;
        self.after(coverage.tracks.iter().map(finish).collect(), move |session, results| {
            session.end_recording();
            session.warn_of(&coverage, &results);
            session.hub.files_changed(&session.record.cwd);
        });
    }
}

impl Handle {
    pub async fn rewind(
        &self,
        Rewind { item, files, conversation, summarize, preview, resolve, .. }: Rewind,
    ) -> Result<Rewound> {
        let mut rewound = self.draft(&item)?;
        let moves = conversation != Some(false) && preview != Some(true);
        if files == Some(true) {
            self.read(Session::require_idle)?;
            if moves {
                // The files should not go back alone because Pi does not start.
                self.writing_pi().await?;
            }
            let (log, title) = (self.stored().log, format!("Rewind to before: {}", rewound.text));
            let (hub, record, time) =
                self.update(|it| (it.hub.clone(), it.record.clone(), it.transcript.item(&item).and_then(|it| it.time)));
            let own =
                About { session: Some(record.id), item: Some(item.clone()), ..About::new(RoundKind::Rewind, &title) };
            let since = (time, |other: &str| log.is_since(other, &item));
            rewound.undone = hub.rewind_files(&record.cwd, own, since, Terms { preview, resolve }).await?;
        }
        if moves && rewound.undone.conflicts.is_empty() {
            let hint = "The files have been taken back. Changes can redo that.";
            let moved = self.go_to(Point::Before(&item), summarize == Some(true)).await;
            moved.map_err(|error| if rewound.undone.round.is_some() { error.hint(hint) } else { error })?;
        }
        Ok(rewound)
    }
}
