//! Pi's own services, in a Pi that has no session, and the tasks that run there.

use crate::{Hub, random_id};
use parking_lot::Mutex;
use piazza_pi::{Event, Launch, Pi, Reply, Setup, TaskEvent, TaskNews};
use piazza_protocol::{AnswerTask, ErrorCode, ReadTask, Result, Task, TaskState};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

const IDLE: Duration = Duration::from_secs(60);
const CALL_LIMIT: Duration = Duration::from_secs(60);
const TASK_LIMIT: Duration = Duration::from_secs(30 * 60);
/// How long a task can be read after its end.
const KEPT: Duration = Duration::from_secs(600);
/// Less than proxies wait for an answer.
const WAIT: Duration = Duration::from_secs(20);
const MAX_STEPS: usize = 500;
/// Settings goes back and forth between one with the user's extensions and one without.
const MAX_KEPT: usize = 2;
const MAX_TASKS: usize = 20;

#[derive(Default)]
pub struct Services {
    /// The last used first.
    pis: tokio::sync::Mutex<Vec<(Launch, Arc<Pi>, Instant)>>,
    tasks: Mutex<HashMap<String, Running>>,
}

struct Running {
    task: watch::Sender<Task>,
    question: Option<Reply>,
    cancel: CancellationToken,
}

impl Running {
    fn change(&self, change: impl FnOnce(&mut Task)) {
        self.task.send_modify(|task| {
            change(task);
            task.revision += 1;
        });
    }
}

impl Services {
    pub fn expire(&self) {
        self.pis.try_lock().map(|mut pis| pis.retain(|(.., used)| used.elapsed() < IDLE)).ok();
    }

    fn with<T>(&self, id: &str, work: impl FnOnce(&mut Running) -> T) -> Result<T> {
        let unknown = || ErrorCode::NotFound.because(format!("There is no task {id:?}")).hint("Begin it again.");
        self.tasks.lock().get_mut(id).map(work).ok_or_else(unknown)
    }

    pub async fn read(&self, ReadTask { id, after }: ReadTask) -> Result<Task> {
        let mut task = self.with(&id, |running| running.task.subscribe())?;
        drop(timeout(WAIT, task.wait_for(|it| Some(it.revision) != after || it.state != TaskState::Running)).await);
        Ok(task.borrow().clone())
    }

    pub fn answer(&self, AnswerTask { id, question, value }: AnswerTask) -> Result<()> {
        let answer = |running: &mut Running| {
            let is_open = running.task.borrow().question.as_ref().is_some_and(|it| it.id == question);
            running.question.take_if(|_| is_open).map(|reply| reply.succeed(value))?;
            running.change(|task| task.question = None);
            Some(())
        };
        self.with(&id, answer)?.ok_or_else(|| ErrorCode::NotFound.because("That question is no longer waiting"))
    }

    pub fn cancel(&self, id: &str) -> Result<()> {
        self.with(id, |running| running.cancel.cancel())
    }

    fn take_in(&self, (TaskNews { task, step, question }, reply): TaskEvent) {
        drop(self.with(&task, |running| {
            match question {
                Some(_) => running.question = Some(reply),
                None => reply.succeed(()),
            }
            running.change(|task| {
                task.steps.extend(step);
                task.steps.drain(..task.steps.len().saturating_sub(MAX_STEPS));
                task.question = question.or(task.question.take());
            });
        }));
    }

    fn drop_withdrawn(&self) {
        for running in self.tasks.lock().values_mut() {
            running
                .question
                .take_if(|reply| reply.over.is_cancelled())
                .inspect(|_| running.change(|it| it.question = None));
        }
    }
}

pub async fn call<T: DeserializeOwned>(pi: &Pi, name: &str, params: impl Serialize) -> Result<T> {
    let silent = |_| ErrorCode::Failed.because(format!("Pi did not answer within {} seconds", CALL_LIMIT.as_secs()));
    timeout(CALL_LIMIT, pi.service(name, params, None)).await.map_err(silent)?
}

impl Hub {
    /// One that has loaded what a session in `cwd` would, or without one only what is the user's own.
    async fn service_pi(self: &Arc<Self>, cwd: Option<&Path>) -> Result<Arc<Pi>> {
        let launch = self.launch(cwd.unwrap_or(&self.config.data));
        let error = match self.kept_pi(launch.clone()).await {
            Ok(pi) => return Ok(pi),
            Err(error) => error,
        };
        // A broken extension must not keep the user from their providers.
        let bare = Launch { trusted: false, setup: Setup { is_bare: true, ..Setup::default() }, ..launch.clone() };
        let pi = Arc::new(self.fresh_pi(&bare).await.map_err(|_| error)?);
        self.services.pis.lock().await.push((launch, pi.clone(), Instant::now()));
        Ok(pi)
    }

    pub(crate) async fn kept_pi(self: &Arc<Self>, launch: Launch) -> Result<Arc<Pi>> {
        let mut kept = self.services.pis.lock().await;
        let found = kept.extract_if(.., |(old, ..)| *old == launch).last().filter(|(_, pi, _)| !pi.has_ended());
        let pi = match found {
            Some((_, pi, _)) => pi,
            None => Arc::new(self.fresh_pi(&launch).await?),
        };
        kept.insert(0, (launch, pi.clone(), Instant::now()));
        kept.truncate(MAX_KEPT);
        Ok(pi)
    }

    pub(crate) async fn fresh_pi(self: &Arc<Self>, launch: &Launch) -> Result<Pi> {
        let ((pi, mut events), hub) = (self.take_pi(launch).await?, self.clone());
        self.spawn(async move {
            while let Some(event) = events.recv().await {
                match event {
                    Event::Task(news) => hub.services.take_in(*news),
                    Event::Withdrawn => hub.services.drop_withdrawn(),
                    _ => {}
                }
            }
        });
        Ok(pi)
    }

    /// Calls a function in `bridge/services/`.
    pub(crate) async fn service<T: DeserializeOwned>(
        self: &Arc<Self>,
        cwd: Option<&Path>,
        name: &str,
        params: impl Serialize,
    ) -> Result<T> {
        let pi = self.service_pi(cwd).await?;
        call(&pi, name, params).await
    }

    /// For a service that tells the user's mistakes from its own failures.
    pub(crate) async fn refusing_service<T: DeserializeOwned>(
        self: &Arc<Self>,
        name: &str,
        params: impl Serialize,
    ) -> Result<T> {
        self.service::<Result<T>>(None, name, params).await?
    }

    /// Like `service`, but returns the id of a task at once. `finish` runs after a success, before clients hear of it.
    pub(crate) async fn start_task(
        self: &Arc<Self>,
        cwd: Option<&Path>,
        name: &'static str,
        params: impl Serialize + Send + 'static,
        finish: impl FnOnce(&Arc<Self>) -> Result<()> + Send + 'static,
    ) -> Result<String> {
        self.run_task(self.service_pi(cwd).await?, name, params, finish)
    }

    pub(crate) fn run_task(
        self: &Arc<Self>,
        pi: Arc<Pi>,
        name: &'static str,
        params: impl Serialize + Send + 'static,
        finish: impl FnOnce(&Arc<Self>) -> Result<()> + Send + 'static,
    ) -> Result<String> {
        if self.services.tasks.lock().values().filter(|it| it.task.borrow().state == TaskState::Running).count()
            >= MAX_TASKS
        {
            return Err(ErrorCode::Conflict.because(format!("{MAX_TASKS} tasks are running")).hint("Cancel one."));
        }
        let (hub, id, cancel) = (self.clone(), random_id(), CancellationToken::new());
        let running = Running { task: watch::Sender::default(), question: None, cancel: cancel.clone() };
        self.services.tasks.lock().insert(id.clone(), running);
        let own = id.clone();
        self.spawn(async move {
            let work = timeout(TASK_LIMIT, pi.service::<IgnoredAny>(name, params, Some(&own)));
            let late = |_| Err(ErrorCode::Failed.because("It took more than 30 minutes, and was ended"));
            let result =
                cancel.run_until_cancelled(work).await.map(|it| it.unwrap_or_else(late).and_then(|_| finish(&hub)));
            drop(pi);
            let (state, problem) = match result {
                None => (TaskState::Cancelled, None),
                Some(Ok(())) => (TaskState::Done, None),
                Some(Err(error)) => (TaskState::Failed, Some(error)),
            };
            drop(
                hub.services
                    .with(&own, |it| it.change(|it| (it.state, it.problem, it.question) = (state, problem, None))),
            );
            sleep(KEPT).await;
            hub.services.tasks.lock().remove(&own);
        });
        Ok(id)
    }

    /// After a change to what Pi reads as it starts. Each session gets a new Pi once it is between runs.
    pub(crate) fn renew_pis(&self) {
        self.status.send_modify(|status| status.setup_revision += 1);
    }
}
