//! Prompts that run by the clock.
//!
//! A schedule keeps only its next time. That stays due until it has been run, so times that were missed, while Piazza
//! was off or the last run went on, come to one run.

use crate::store::Json;
use crate::{Hub, now};
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use piazza_protocol::*;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};

const MAX_SCHEDULES: usize = 200;
const KEPT_RUNS: usize = 20;

/// The times after `after`, in milliseconds since 1970.
pub fn times(Timing { when, time_zone }: &Timing, after: u64, count: usize) -> Result<Vec<u64>> {
    let unknown =
        |name| ErrorCode::Invalid.because(format!("There is no time zone {name:?}")).hint("Name one as Europe/Rome.");
    let zone =
        time_zone.as_ref().map_or(Ok(TimeZone::system()), |name| TimeZone::get(name).map_err(|_| unknown(name)))?;
    let milliseconds = |time: jiff::ZonedDateTime| time.timestamp().as_millisecond().max(0) as u64;
    match when {
        When::Once { at } => {
            let time = at.trim().parse::<civil::DateTime>().and_then(|time| time.to_zoned_datetime(zone));
            let unusable = |_| {
                ErrorCode::Invalid
                    .because(format!("{at:?} is not a date and time"))
                    .hint("Write it as 2027-03-01T09:00.")
            };
            Ok([milliseconds(time.map_err(unusable)?)].into_iter().filter(|time| *time > after).collect())
        }
        When::Cron { expression } => {
            // As in cron itself, a fixed time runs once when the clocks change, and an interval follows real time.
            let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed);
            let cron =
                parser.fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(expression).map_err(|cause| {
                    // Of a wrong number of fields the hint says it better.
                    let cause =
                        if expression.split_whitespace().count() == 5 { format!(": {cause}") } else { String::new() };
                    let error = ErrorCode::Invalid.because(format!("{expression:?} is not a cron expression{cause}"));
                    error.hint(
                        "It has five fields: minute, hour, day, month and weekday. 0 9 * * 1-5 is nine on weekdays.",
                    )
                })?;
            let start =
                Timestamp::from_second((after / 1000) as i64).context("The clock is wrong")?.to_zoned_datetime(zone);
            Ok(cron.iter_after(start).take(count).map(milliseconds).collect())
        }
    }
}

pub fn first_time(timing: &Timing) -> Result<u64> {
    let never = || ErrorCode::Invalid.because("That time has passed, or never comes").hint("Choose a later one.");
    times(timing, now(), 1)?.pop().ok_or_else(never)
}

impl Hub {
    /// All of them, or the one with this id.
    pub(crate) fn schedules(&self, id: Option<&str>) -> Result<Vec<Schedule>> {
        let sql = "SELECT id, plan, next, runs FROM schedules WHERE ?1 ISNULL OR id = ?1 ORDER BY id";
        let schedule = |(id, Json(plan), next, Json(runs)): (i64, Json<Plan>, Option<i64>, _)| Schedule {
            id: id.to_string(),
            cwd: self.workspace_folder(&plan.workspace).unwrap_or_default().display().to_string(),
            plan,
            next: next.map(|time| time as u64),
            runs,
        };
        Ok(self.store.query(sql, [id])?.into_iter().map(schedule).collect())
    }

    fn schedule(&self, id: &str) -> Result<Schedule> {
        let found = self.schedules(Some(id))?.pop();
        found.ok_or_else(|| ErrorCode::NotFound.because(format!("There is no schedule {id:?}")))
    }

    pub(crate) fn has_schedules(&self) -> bool {
        self.store
            .query::<(u8,)>("SELECT 1 FROM schedules WHERE next NOT NULL LIMIT 1", [])
            .is_ok_and(|it| !it.is_empty())
    }

    pub(crate) fn save_schedule(&self, id: Option<String>, mut plan: Plan) -> Result<Schedule> {
        // A worktree is soon removed, and the schedule should outlast it.
        if let Ok(stored) = self.worktree(&plan.workspace) {
            (plan.workspace, plan.worktree) = (stored.about.parent, Some(true));
        }
        let (old, cwd) =
            (id.as_deref().map(|id| self.schedule(id)).transpose()?, self.workspace_folder(&plan.workspace)?);
        if plan.prompt.trim().is_empty() {
            return Err(ErrorCode::Invalid.because("The prompt is empty"));
        }
        if old.is_none() && self.schedules(None)?.len() >= MAX_SCHEDULES {
            return Err(ErrorCode::TooLarge
                .because(format!("There can be {MAX_SCHEDULES} schedules"))
                .hint("Remove one."));
        }
        if plan.worktree == Some(true) {
            crate::workspaces::git::repository_of(&cwd)?;
        }
        plan.prompt = self.masks().text(&plan.prompt);
        plan.timing.time_zone = plan.timing.time_zone.or_else(|| TimeZone::system().iana_name().map(String::from));
        let next = match old {
            _ if plan.paused == Some(true) => times(&plan.timing, 0, 0).map(|_| None)?,
            // A time that is due stays so, and one run that is over stays over.
            Some(old) if old.plan.timing == plan.timing && old.plan.paused != Some(true) => old.next,
            _ => Some(first_time(&plan.timing)?),
        };
        let sql = "INSERT INTO schedules (id, plan, next) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET plan = ?2, next = ?3 RETURNING id";
        let saved = self.store.query::<(i64,)>(sql, (id, Json(&plan), next.map(|time| time as i64)))?.pop();
        self.revise_workspaces();
        self.schedule(&saved.unwrap_or_default().0.to_string())
    }

    pub(crate) fn remove_schedule(&self, id: &str) -> Result<()> {
        self.store
            .execute("DELETE FROM schedules WHERE id = ?", [self.schedule(id)?.id])
            .map(|_| self.revise_workspaces())
    }

    pub(crate) async fn keep_schedules(self: Arc<Self>) {
        let mut changes = self.status.subscribe();
        while !self.closing.is_cancelled() {
            let due = self.store.query::<(i64,)>("SELECT id FROM schedules WHERE next <= ?", [now() as i64]);
            for (id,) in due.unwrap_or_default() {
                // What has failed is in its row.
                drop(self.run_schedule(&id.to_string(), true).await);
            }
            sleep(Duration::from_secs(1)).await;
            let next = self.store.query::<(i64,)>("SELECT next FROM schedules WHERE next NOT NULL ORDER BY 1", []);
            // A timer stands still while the machine sleeps, so the clock is read each minute.
            let left = |(next,): &(i64,)| Duration::from_millis((*next as u64).saturating_sub(now()).min(60_000));
            let left = next.map_or(Duration::ZERO, |all| all.first().map_or(Duration::MAX, left));
            drop(timeout(left, changes.changed()).await);
        }
    }

    pub(crate) async fn run_schedule(self: &Arc<Self>, id: &str, is_due: bool) -> Result<String> {
        let _turn = self.scheduling.lock().await;
        let Schedule { plan, mut next, runs, .. } = self.schedule(id)?;
        let last = runs.first().and_then(|last| self.session(last.session.as_ref()?).ok());
        if last.is_some_and(|handle| handle.read(|session| session.is_busy())) {
            return Err(ErrorCode::Conflict.because("Its last run is still going").hint("Wait for it, or stop it."));
        }
        if is_due {
            if next.is_none_or(|time| time > now()) {
                return Err(ErrorCode::Conflict.because("It was paused or moved while another was starting"));
            }
            next = times(&plan.timing, now(), 1).unwrap_or_default().pop();
        }
        let note = |session, problem| {
            let run = ScheduledRun { time: now(), session, problem };
            let runs: Vec<_> = [&run].into_iter().chain(&runs).take(KEPT_RUNS).collect();
            let sql = "UPDATE schedules SET next = ?, runs = ? WHERE id = ?";
            self.store.execute(sql, (next.map(|time| time as i64), Json(runs), id)).map(|_| self.revise_workspaces())
        };
        // The hub must not think itself unused between its last schedule and that one's run.
        let _client = self.clients.subscribe();
        let begun = async {
            let session = self.session_for(&plan).await?;
            note(Some(session.clone()), None)?;
            let (handle, setup) = (
                self.session(&session)?,
                plan.setup.clone().filter(|it| plan.worktree == Some(true) && !it.trim().is_empty()),
            );
            handle.update(|it| it.set_limits(|limits| limits.preset = plan.preset.unwrap_or(limits.preset)))?;
            handle.set_up(plan.model.clone(), setup, Some(plan.prompt.clone())).map(|()| session)
        };
        begun.await.or_else(|error: Error| {
            note(None, Some(error.clone()))?;
            if is_due {
                self.tell(NoticeKind::Failed, None, &plan.prompt, &error.message);
            }
            Err(error)
        })
    }

    async fn session_for(self: &Arc<Self>, plan: &Plan) -> Result<String> {
        let cwd = self.present_folder(&plan.workspace)?;
        if plan.worktree != Some(true) {
            return self.add_session(self.new_record(&cwd, &self.folders()));
        }
        let wanted = CreateWorktrees { workspace: plan.workspace.clone(), setup: None, prompt: None, models: None };
        Ok(self.create_worktrees(wanted).await?.pop().map(|worktree| worktree.session).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times are in UTC.
    #[track_caller]
    fn check(when: &str, zone: &str, after: &str, expected: &str) {
        let when =
            if when.contains(' ') { When::Cron { expression: when.into() } } else { When::Once { at: when.into() } };
        let after = format!("{after}Z").parse::<Timestamp>().unwrap().as_millisecond() as u64;
        let timing = Timing { when, time_zone: Some(zone.into()) };
        // One by one and a moment late, as the hub asks.
        let found =
            std::iter::successors(Some(after), |last| times(&timing, last + 700, 1).unwrap().pop()).skip(1).take(3);
        let shown = found.map(|time| Timestamp::from_millisecond(time as i64).unwrap().to_string()[5..16].to_owned());
        assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn a_fixed_time_runs_once_on_the_days_that_clocks_change() {
        check("0 9 * * *", "Europe/Rome", "2027-03-27T00:00", "03-27T08:00 03-28T07:00 03-29T07:00");
        check("30 2 * * *", "Europe/Rome", "2027-03-27T00:00", "03-27T01:30 03-28T01:00 03-29T00:30");
        check("30 2 * * *", "Europe/Rome", "2027-10-30T00:00", "10-30T00:30 10-31T00:30 11-01T01:30");
        check("30 1,13 * * *", "America/New_York", "2027-11-07T00:00", "11-07T05:30 11-07T18:30 11-08T06:30");
        check("2027-03-28T02:30", "Europe/Rome", "2027-03-01T00:00", "03-28T01:30");
        check("2027-10-31T02:30", "Europe/Rome", "2027-03-01T00:00", "10-31T00:30");
    }

    #[test]
    fn an_interval_follows_real_time() {
        check("0 * * * *", "Europe/Rome", "2027-03-27T23:30", "03-28T00:00 03-28T01:00 03-28T02:00");
        check("0 * * * *", "Europe/Rome", "2027-10-30T23:30", "10-31T00:00 10-31T01:00 10-31T02:00");
        check("*/30 * * * *", "Australia/Lord_Howe", "2027-10-02T14:45", "10-02T15:00 10-02T15:30 10-02T16:00");
    }

    #[test]
    fn days_are_those_of_the_zone() {
        check("0 9 * * 1-5", "Asia/Shanghai", "2027-01-01T01:00", "01-04T01:00 01-05T01:00 01-06T01:00");
        check("0 0 * * 0", "Asia/Calcutta", "2027-01-01T00:00", "01-02T18:30 01-09T18:30 01-16T18:30");
        // Its clocks skip this midnight.
        check("0 0 * * *", "America/Havana", "2024-03-09T00:00", "03-09T05:00 03-10T05:00 03-11T04:00");
        check("0 0 30 2 *", "UTC", "2027-01-01T00:00", "");
    }
}
