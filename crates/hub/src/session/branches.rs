//! Moving in a session's tree, and copying a branch out of it.

use super::record::Limits;
use super::{Handle, Record};
use piazza_pi::{Copy, Point, Stored};
use piazza_protocol::{ErrorCode, Forked, Result, Rewound};
use tokio::task::block_in_place;

impl Handle {
    /// What the file has now, to be read without holding up the session.
    pub fn stored(&self) -> Stored {
        self.update(|session| session.transcript.stored().clone())
    }

    pub async fn go_to(&self, point: Point<'_>, summarize: bool) -> Result<()> {
        self.read(|session| session.require_idle().and_then(|()| session.transcript.log().check(point)))?;
        let pi = self.writing_pi().await?;
        let (target, model) = self.update(|session| {
            session.require_idle()?;
            if summarize {
                session.require_budget()?;
            }
            let target = session.transcript.stored().log.target(point)?;
            session.work.moving = true;
            session.bound_summary();
            Ok((target, session.model.clone()))
        })?;
        // A move that has begun must end, even if its caller leaves.
        let handle = self.clone();
        let task = tokio::spawn(async move {
            let moved = pi.go_to(&target, summarize).await;
            // The next Pi would take the model that this branch last had.
            if let Some(model) = model.filter(|it| handle.stored().log.model().as_ref() != Some(it)) {
                drop(pi.set_model(&model).await);
            }
            handle.update(|session| {
                (session.work.moving, session.work.summing_since) = (false, None);
                session.transcript.catch_up();
                session.transcript.take_updates();
                session.feed.reset();
                // What failed has been left behind, but the queue should not go on unasked.
                session.problem.take_if(|_| moved.is_ok() && session.queue.is_empty());
            });
            moved
        });
        task.await.map_err(|_| ErrorCode::Failed.because("Piazza is stopping"))?
    }

    /// A prompt as the composer takes it.
    pub fn draft(&self, item: &str) -> Result<Rewound> {
        let (hub, prompt) = self.update(|session| (session.hub.clone(), session.transcript.stored().log.prompt(item)));
        let (text, images) = prompt?;
        let (text, attachments) = block_in_place(|| hub.attachments.of_message(&text, images));
        Ok(Rewound { text, attachments, ..Rewound::default() })
    }

    pub async fn label(&self, item: &str, label: &str) -> Result<()> {
        self.read(|session| session.transcript.log().check(Point::After(item)))?;
        let pi = self.writing_pi().await?;
        pi.label(&self.update(|session| session.transcript.stored().log.itself(item))?, label).await
    }

    pub fn fork(&self, item: Option<&str>) -> Result<Forked> {
        let (hub, original, log) =
            self.update(|it| (it.hub.clone(), it.record.clone(), it.transcript.stored().log.clone()));
        let draft = item.and_then(|item| self.draft(item).ok());
        let end = item.map(if draft.is_some() { Point::Before } else { Point::After });
        // The copy is no freer than the original.
        let limits = Limits { granted: Vec::new(), ..original.limits };
        let record = Record { limits, ..hub.new_record(&original.cwd, &hub.folders()) };
        log.copy_branch(end, &Copy { id: &record.id, file: &record.file, cwd: &record.cwd, is_fork: true })?;
        let Rewound { text, attachments, .. } = draft.unwrap_or_default();
        Ok(Forked { id: hub.add_session(record)?, text, attachments })
    }
}
