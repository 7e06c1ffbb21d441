//! What becomes of a run that fails, stalls or costs too much: it is taken up again, or held with its cause.

use super::control::PATIENCE;
use super::record::or_warn;
use super::{Handle, Session};
use crate::now;
use piazza_pi::Ending;
use piazza_protocol::{Activity, Error, ErrorCode, Result};
use std::time::{Duration, Instant};

const MAX_TRIES: u64 = 3;
/// Before the first try. It doubles for each further one.
const DELAY: Duration = Duration::from_millis(500);
/// How much of a streaming answer a crash may lose.
const KEEPING: Duration = Duration::from_millis(400);
pub const MAY_HAVE_ACTED: &str = "A tool was at work, and may have had its effect. Check that, then retry or skip.";
const NUDGE: &str = "Your last answer ended before it said or did anything. Go on.";

/// It outlives the Pi that failed.
#[derive(Default)]
pub struct Recovery {
    /// Since the run last made progress.
    pub tries: u64,
    /// When the model is to be asked again.
    pub due: Option<Instant>,
    pub chip: Option<Activity>,
}

pub fn interrupted() -> Error {
    ErrorCode::Failed.because("Piazza stopped during this run").hint("Retry to go on.")
}

/// Adds what a provider's status means.
fn refusal(message: String) -> Error {
    let hint = match message.get(..3).and_then(|status| status.parse().ok()) {
        Some(401 | 403) => Some("The provider does not accept the credential. Renew it, or retry with another model."),
        Some(402 | 429) => Some("A limit of the provider's has been reached. Wait, or retry with another model."),
        Some(500..=599) => Some("The provider has a problem of its own. Wait, or retry with another model."),
        _ => None,
    };
    hint.into_iter().fold(ErrorCode::Failed.because(message), Error::hint)
}

impl Session {
    /// For a run that Pi has ended in good order.
    pub(super) fn conclude(&mut self, ending: Ending) {
        let broken = |cause| ErrorCode::Failed.because(format!("The connection to the model broke: {cause}"));
        match ending {
            Ending::Sound => self.recovery.tries = 0,
            Ending::Blank => self.recover(ErrorCode::Failed.because("The model's answer was empty")),
            Ending::Broken(cause) if !self.work.has_retried => self.recover(broken(cause)),
            Ending::Broken(cause) => self.problem = Some(broken(cause)),
            Ending::Refused(message) => self.problem = Some(refusal(message)),
        }
    }

    /// Asks the model again after a while, unless that has been tried enough.
    pub(super) fn recover(&mut self, error: Error) {
        let is_out_of_turns = self.unattended.as_ref().is_some_and(|terms| terms.turns_left == Some(0));
        if self.recovery.tries == MAX_TRIES || is_out_of_turns {
            self.problem = Some(error.hint("Asking again did not help. Retry, perhaps with another model, or skip."));
            return;
        }
        let (delay, attempt) = (DELAY * (1 << self.recovery.tries), self.recovery.tries + 1);
        let until = now() + delay.as_millis() as u64;
        let chip = Activity::Recovering { attempt, max_attempts: MAX_TRIES, until, error: error.message };
        self.recovery = Recovery { tries: attempt, due: Some(Instant::now() + delay), chip: Some(chip) };
        self.later(delay, |_| ());
    }

    /// Has the model go on from where the file ends, once that is due and Pi is there.
    pub(super) fn resume(&mut self) {
        if self.recovery.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.wake();
        let Some(pi) = self.ready_pi() else { return };
        let (log, chip) = (&self.transcript.stored().log, self.recovery.chip.take());
        self.recovery.due = None;
        if !log.awaits_answer() {
            return;
        }
        let (nudge, me) = (log.ends_in_thought().then_some(NUDGE), self.me.clone());
        (self.work.run, self.work.activity) = (true, chip);
        tokio::spawn(async move {
            // The end of a Pi is reported by its own event.
            let error = pi.continue_run(nudge).await.err().filter(|_| !pi.has_ended())?;
            me.upgrade().map(|session| Handle(session).update(|session| session.on_lost(error)))
        });
    }

    pub(super) fn require_budget(&mut self) -> Result<()> {
        let Some(limit) = self.record.limits.dollars else { return Ok(()) };
        let cost = self.transcript.stored().log.usage().cost;
        let digits = if limit < 0.01 { 4 } else { 2 };
        let error = ErrorCode::Spent
            .because(format!("The session has cost ${cost:.digits$}, and its limit is ${limit:.digits$}"));
        if cost < limit { Ok(()) } else { Err(error.hint("Raise or remove the limit to go on.")) }
    }

    /// Gives the summary that Pi has just begun its time, and no more.
    pub(super) fn bound_summary(&mut self) {
        let minutes = self.hub.settings().unwrap_or_default().compaction_minutes;
        let (began, limit) = (Instant::now(), Duration::try_from_secs_f64(minutes * 60.0).unwrap_or(Duration::MAX));
        if *self.work.summing_since.get_or_insert(began) != began {
            return;
        }
        self.later(limit, move |session| {
            let Some(pi) = session.ready_pi().filter(|_| session.work.summing_since == Some(began)) else { return };
            let error = ErrorCode::Failed
                .because(format!("Summing up the conversation took more than {minutes} minutes, and was stopped"));
            session.problem = Some(error.hint("Retry, perhaps with another model, or raise the limit in Settings."));
            pi.abort();
            session.later(PATIENCE, move |session| {
                session.ready_pi().filter(|_| session.work.summing_since == Some(began)).inspect(|pi| pi.kill());
            });
        });
    }

    /// Keeps the record such that a crash at this moment leaves the run held, with what it had shown.
    pub(super) fn keep_record(&mut self) {
        let is_on = self.work.run || self.recovery.due.is_some();
        let hint = |error: Error| if self.work.has_acted { error.hint(MAY_HAVE_ACTED) } else { error };
        let problem = self.problem.clone().or_else(|| is_on.then(interrupted).map(hint));
        let own = self.record.own && !self.transcript.log().has_messages();
        let record = &mut self.record;
        if (&problem, self.work.run, own) != (&record.problem, record.streamed.is_some(), record.own) {
            (record.problem, record.own) = (problem, own);
            record.streamed = self.work.run.then(|| record.streamed.take().unwrap_or_default());
            self.or_save_later(self.record.save(&self.hub.store));
        }
        if self.is_unsaved {
            self.save_again();
        }
    }

    /// For a change of the record or the queue that has happened whether or not it could be stored.
    pub(super) fn or_save_later<T>(&mut self, saved: Result<T>) {
        if saved.is_err() && !std::mem::replace(&mut self.is_unsaved, true) {
            or_warn(saved);
        }
    }

    pub(super) fn keep_output(&mut self) {
        if self.work.run && !std::mem::replace(&mut self.work.is_keeping, true) {
            self.later(KEEPING, |session| {
                if std::mem::take(&mut session.work.is_keeping) && session.work.run {
                    session.record.streamed = Some(session.transcript.unstored());
                    session.or_save_later(session.record.save(&session.hub.store));
                }
            });
        }
    }
}
