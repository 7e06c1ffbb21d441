//! Supplies Pi processes: installs the runtime once, and keeps one process warm.

use crate::settings::{PI_RULE, is_relative};
use crate::{Hub, private_folder};
use parking_lot::Mutex;
use piazza_pi::{Events, Launch, Pi, Runtime, Source, project_resources};
use piazza_protocol::{Error, ErrorCode, Result, RuntimeStatus};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

/// A start takes a core for a moment, which should not be the moment of a first answer or a first page.
const SPARE_DELAY: Duration = Duration::from_millis(300);
const START_LIMIT: Duration = Duration::from_secs(120);
const VERSION_LIMIT: Duration = Duration::from_secs(20);
const PROBE_LIMIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Pool {
    runtime: tokio::sync::Mutex<Option<(Source, Arc<Runtime>)>>,
    spare: Mutex<Option<Spare>>,
}

struct Spare {
    launch: Launch,
    start: AbortOnDropHandle<Result<(Pi, Events)>>,
}

impl Hub {
    /// `PIAZZA_PI`, else the Pi that the settings name, else the pinned one.
    pub(crate) fn source(&self) -> Source {
        match self.settings().map(|settings| settings.pi) {
            Ok(pi) if !pi.is_empty() && self.config.source.executable().is_none() => {
                Source::Executable(self.folders().expand(&pi))
            }
            _ => self.config.source.clone(),
        }
    }

    /// Keeps the settings from naming a Pi that would leave every session without one.
    pub(crate) async fn try_pi(&self, pi: &str) -> Result<()> {
        if is_relative(pi) {
            return Err(ErrorCode::Invalid.because(PI_RULE));
        }
        let (program, support) = (self.folders().expand(pi), private_folder(&self.config.data));
        let source = Source::Executable(program.clone());
        let tried = timeout(VERSION_LIMIT, Runtime::prepare(&source, &support, |_, _| ())).await;
        tried.ok().and_then(Result::ok).map(drop).ok_or_else(|| does_not_run(&program))
    }

    /// Installs Pi if that is needed. A failure is not remembered, so the next call tries again.
    pub(crate) async fn runtime(self: &Arc<Self>) -> Result<Arc<Runtime>> {
        let hub = self.clone();
        let prepare = async move {
            let (mut kept, source) = (hub.pool.runtime.lock().await, hub.source());
            if let Some((_, runtime)) = kept.as_ref().filter(|(old, _)| *old == source) {
                return Ok(runtime.clone());
            }
            let prepared = hub.prepare_runtime(&source).await;
            prepared.map(|runtime| kept.insert((source, Arc::new(runtime))).1.clone())
        };
        // An install goes on when the caller who began it leaves.
        let prepared = tokio::spawn(self.closing.clone().run_until_cancelled_owned(prepare)).await;
        prepared.ok().flatten().unwrap_or_else(|| Err(ErrorCode::Failed.because("Piazza is stopping")))
    }

    /// Not in the private folder, since the agent reads a skill with its own tools.
    pub(crate) fn bundled_skills(&self) -> PathBuf {
        self.config.data.join("bundled-skills")
    }

    async fn prepare_runtime(&self, source: &Source) -> Result<Runtime> {
        let report = |runtime| self.status.send_modify(|status| status.runtime = runtime);
        let progress = |done, total| report(RuntimeStatus::Installing { done, total });
        let runtime = Runtime::prepare(source, &private_folder(&self.config.data), progress).await;
        let runtime = runtime.map_err(|error| match source.executable() {
            Some(program) if *source != self.config.source => does_not_run(program),
            _ => error,
        });
        let runtime = Runtime::place_skills(&self.bundled_skills()).and(runtime);
        report(
            runtime.as_ref().err().cloned().map_or(RuntimeStatus::Ready, |problem| RuntimeStatus::Failed { problem }),
        );
        runtime
    }

    /// A Pi that is up and has no session: the spare if it fits and still answers, else a new one.
    pub(crate) async fn take_pi(self: &Arc<Self>, launch: &Launch) -> Result<(Pi, Events)> {
        let spare = self.pool.spare.lock().take_if(|spare| spare.launch == *launch);
        if let Some(spare) = spare
            && let Ok(Ok((pi, mut events))) = spare.start.await
            && probe(&pi, &mut events, PROBE_LIMIT).await.is_ok()
        {
            return Ok((pi, events));
        }
        self.start_pi(launch).await
    }

    async fn start_pi(self: &Arc<Self>, launch: &Launch) -> Result<(Pi, Events)> {
        let runtime = self.runtime().await?;
        let (pi, mut events) = Pi::start(&runtime, launch, &self.owner)?;
        probe(&pi, &mut events, START_LIMIT).await?;
        Ok((pi, events))
    }

    /// Makes the spare one for this folder. A hub that only runs scripts keeps none.
    pub(crate) fn warm(self: &Arc<Self>, cwd: &Path) {
        let (hub, cwd) = (self.clone(), cwd.to_owned());
        self.spawn(async move {
            sleep(SPARE_DELAY).await;
            let launch = hub.launch(&cwd);
            // Pi loads code a moment after it was checked. The agent is at work by now, and may change it in between.
            if launch.trusted && project_resources(&cwd, hub.folders().home()).iter().any(|it| it.is_code) {
                return;
            }
            let mut spare = hub.pool.spare.lock();
            if hub.serving.lock().strong_count() > 0 && spare.as_ref().is_none_or(|spare| spare.launch != launch) {
                let (hub, wanted) = (hub.clone(), launch.clone());
                let start = AbortOnDropHandle::new(tokio::spawn(async move { hub.start_pi(&wanted).await }));
                *spare = Some(Spare { launch, start });
            }
        });
    }
}

fn does_not_run(program: &Path) -> Error {
    let error = ErrorCode::Setup.because(format!("{} does not run as Pi", program.display()));
    error.hint("In Settings, name a `pi` executable, or none to use Piazza's own.")
}

/// Waits for Pi to answer. What extensions said until then is dropped; they say it again to the real session.
async fn probe(pi: &Pi, events: &mut Events, limit: Duration) -> Result<()> {
    let discard = async {
        while events.recv().await.is_some() {}
        std::future::pending().await
    };
    let answered = tokio::select! {
        biased;
        () = discard => return Ok(()),
        answered = timeout(limit, pi.state()) => answered,
    };
    let silent = || ErrorCode::Failed.because(format!("Pi did not start within {} seconds", limit.as_secs()));
    let started = answered.unwrap_or_else(|_| Err(silent()));
    started.map(drop).map_err(|error| error.hint("Run `pi` in that folder to see whether one of its extensions fails."))
}
