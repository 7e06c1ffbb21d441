//! What the user does to a run, besides sending messages.

use super::record::{Choice, or_warn};
use super::{Handle, Session};
use piazza_pi::{Ticket, Turn};
use piazza_protocol::{Environment, ErrorCode, Level, ModelRef, Result, State, Stopped};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

/// How long Pi has to stop before it is killed.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

/// The terms of a run that a script has started.
pub struct Unattended {
    pub env: Arc<Environment>,
    /// Whether what would ask is allowed, or refused.
    pub approves: bool,
    pub turns_left: Option<u32>,
    /// The script's own. Other messages wait until it has left, unless they are sent to steer its run.
    pub prompt: Option<Ticket>,
}

/// Dropping it stops the script's run, and gives the session back.
pub struct RunGuard {
    handle: Handle,
    _script: watch::Receiver<()>,
}

impl Drop for RunGuard {
    fn drop(&mut self) {
        let handle = self.handle.clone();
        let hub = handle.read(|session| session.hub.clone());
        // The hub stays up for this as it would for the script.
        let client = hub.clients.subscribe();
        hub.spawn(async move {
            if handle.read(|session| session.is_busy()) {
                // Nobody would get the queue's texts, so they stay.
                let (nobody, _) = oneshot::channel();
                handle.stop_for(nobody).await;
            }
            handle.update(|session| {
                session.drop_scripts_prompt();
                // That Pi has the script's environment.
                session.require_idle().map(|()| session.let_pi_go()).ok();
                session.unattended = None;
            });
            drop(client);
        });
    }
}

impl Handle {
    pub fn leave_unattended(&self, terms: Unattended) -> Result<RunGuard> {
        self.update(|session| {
            session.require_idle()?;
            if session.unattended.is_some() {
                return Err(ErrorCode::Conflict.because("Another script is using the session"));
            }
            session.unattended = Some(terms);
            // One that is starting would not have the script's environment.
            session.let_pi_go();
            Ok(RunGuard { handle: self.clone(), _script: session.hub.scripts.subscribe() })
        })
    }

    pub async fn stop(&self) -> Result<Stopped> {
        // A stop that has begun must end, even if its caller leaves.
        let (handle, (caller, stopped)) = (self.clone(), oneshot::channel());
        tokio::spawn(async move { handle.stop_for(caller).await });
        stopped.await.map_err(|_| ErrorCode::Failed.because("Piazza is stopping"))
    }

    async fn stop_for(&self, caller: oneshot::Sender<Stopped>) {
        self.update(Session::begin_stop);
        let stopped = timeout(PATIENCE, self.until(|session| !session.pi_is_working())).await;
        drop(timeout(PATIENCE, self.until(|session| session.recording == 0)).await);
        self.update(|session| session.end_stop(stopped.is_err(), caller));
    }

    pub async fn retry(&self, model: Option<ModelRef>) -> Result<()> {
        self.update(|session| {
            session.require_held()?;
            // The last Pi may have failed for want of a credential that the user has since added.
            session.let_pi_go();
            session.require_budget()
        })?;
        if model.is_some() {
            self.choose(model, None).await?;
        }
        self.update(|session| {
            session.require_held()?;
            session.problem = None;
            session.recovery.due = session.transcript.log().awaits_answer().then(Instant::now);
            Ok(())
        })
    }

    pub async fn shell(&self, command: &str, private: bool) -> Result<()> {
        if command.trim().is_empty() {
            return Err(ErrorCode::Invalid.because("The command is empty"));
        }
        if self.read(|session| session.hub.masks().text(command) != command) {
            let error = ErrorCode::Invalid.because("The command holds a secret's value, which the session would store");
            return Err(error.hint("Write $NAME in its place."));
        }
        let pi = self.writing_pi().await?;
        self.read(|session| session.hub.clone()).user_acts();
        self.update(|session| {
            session.require_folder()?;
            if std::mem::replace(&mut session.work.shell, true) {
                return Err(ErrorCode::Conflict.because("Your last command is still running").hint("Stop it first."));
            }
            session.transcript.start_shell(command, private);
            pi.shell(command, private);
            Ok(())
        })
    }

    pub async fn compact(&self, instructions: Option<&str>) -> Result<()> {
        let pi = self.writing_pi().await?;
        self.update(|session| {
            session.require_idle()?;
            session.work.compaction = true;
            pi.compact(instructions);
            Ok(())
        })
    }

    /// Sets the model and level, and learns what Pi has made of them.
    pub async fn choose(&self, model: Option<ModelRef>, thinking: Option<String>) -> Result<()> {
        let pi = self.writing_pi().await?;
        if let Some(model) = &model {
            let hint = "Enter /model in Piazza to see the models that have credentials.";
            pi.set_model(model).await.map_err(|error| error.hint(hint))?;
        }
        if let Some(level) = &thinking {
            pi.set_thinking(level).await?;
        }
        let state = pi.state().await?;
        self.update(|session| {
            let choice = Choice { model: state.model.clone(), thinking: Some(state.thinking.clone()) };
            or_warn(session.record.change(&session.hub.store, |record| record.choice = choice));
            session.work.missing_model.take_if(|_| model.is_some());
            session.on_state(state);
        });
        Ok(())
    }
}

impl Session {
    fn require_held(&self) -> Result<()> {
        if self.state() == State::Held { Ok(()) } else { Err(ErrorCode::Conflict.because("The session is not held")) }
    }

    pub fn skip(&mut self) -> Result<()> {
        if self.is_yielding {
            self.has_foreign_end = false;
            return Ok(());
        }
        self.require_held().map(|()| self.problem = None)
    }

    pub fn set_spending_limit(&mut self, dollars: Option<f64>) -> Result<()> {
        if dollars.is_some_and(|dollars| dollars <= 0.0) {
            return Err(ErrorCode::Invalid.because("The limit must be more than 0").hint("Null removes it."));
        }
        self.set_limits(|limits| limits.dollars = dollars)
    }

    fn begin_stop(&mut self) {
        self.work.stopping = true;
        if self.is_starting() {
            return self.let_pi_go();
        }
        if let Some(pi) = self.ready_pi().filter(|_| self.pi_is_working()) {
            pi.abort();
        }
        self.dialogs.clear();
        // The abort ends the bridge's wait for these.
        self.approvals.clear();
    }

    fn end_stop(&mut self, is_stuck: bool, caller: oneshot::Sender<Stopped>) {
        // Of two stops at once, the second must not take what was sent after the first.
        if !self.work.stopping {
            return drop(caller.send(Stopped { returned: Vec::new(), attachments: Vec::new() }));
        }
        if let Some(pi) = self.ready_pi().filter(|_| is_stuck) {
            pi.kill();
            let reason = "Pi did not respond to Stop, so it was ended. The next message starts it again.";
            self.on_lost(ErrorCode::Failed.because(reason));
            if !self.transcript.log().has_messages() {
                self.notify(Level::Warning, reason.into());
            }
        }
        (self.work.stopping, self.problem) = (false, None);
        if !caller.is_closed() {
            return drop(caller.send(self.return_queue()));
        }
        self.drop_scripts_prompt();
        if !self.queue.is_empty() {
            let error = ErrorCode::Conflict.because("The run was stopped, and the queued messages were not sent");
            self.problem = Some(error.hint("Edit or remove them, or skip to send them."));
        }
    }

    pub(super) fn on_turn(&mut self, turn: Turn) {
        // Pi has stored the results by now.
        if std::mem::take(&mut self.work.has_acted) {
            self.hub.files_changed(&self.record.cwd);
        }
        if turn.unfinished {
            self.recovery.tries = 0;
        }
        if (turn.unfinished || !self.visible_queue().is_empty())
            && let Err(error) = self.require_budget()
        {
            self.problem = Some(error);
            return if turn.unfinished { turn.abort() } else { turn.go_on() };
        }
        if let Some(left) = self.unattended.as_mut().and_then(|terms| terms.turns_left.as_mut()) {
            *left = left.saturating_sub(1);
            if *left == 0 && turn.unfinished {
                let error = ErrorCode::Failed.because("The run reached its limit of turns");
                self.problem = Some(error.hint("Raise --max-turns, or go on with --continue."));
                return turn.abort();
            }
        }
        self.work.cleared.clear();
        self.work.turn = Some(turn);
    }
}
