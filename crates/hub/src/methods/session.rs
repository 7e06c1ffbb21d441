use super::{at_length, done};
use crate::agent::setup;
use crate::session::{Handle, Unattended};
use crate::{Caller, Subscription, index, one_line};
use piazza_pi::{Anchor, Point};
use piazza_protocol::*;
use std::path::Path;
use std::sync::Arc;
use tokio::task::block_in_place;

impl Caller {
    /// A first opening may take a while. Other calls go on meanwhile, but those for sessions keep their order.
    pub(super) async fn session(&self, id: &str) -> Result<Handle> {
        let _turn = self.opening.lock().await;
        let (hub, id) = (self.hub.clone(), id.to_owned());
        match hub.sessions.get(&id) {
            Some(handle) => Ok(handle),
            None => at_length(move || hub.session(&id)).await,
        }
    }
}

impl SessionMethods for Caller {
    async fn session_list(&self, params: ListSessions) -> Result<SessionPage> {
        let hub = self.hub.clone();
        at_length(move || hub.list_sessions(&params)).await
    }

    async fn session_create(&self, params: InWorkspace) -> Result<Created> {
        let record = self.hub.new_record(&self.hub.present_folder(&params.workspace)?, &self.hub.folders());
        Ok(Created { id: self.hub.add_session(record)? })
    }

    async fn session_open(&self, params: OpenSession) -> Result<Created> {
        Ok(Created { id: block_in_place(|| self.hub.session_in_file(&params.path))? })
    }

    async fn session_read(&self, params: ReadSession) -> Result<Snapshot> {
        let anchor = match (params.before.as_deref(), params.after.as_deref(), params.around.as_deref()) {
            (None, None, None) => Anchor::End,
            (Some(item), None, None) => Anchor::Before(item),
            (None, Some(item), None) => Anchor::After(item),
            (None, None, Some("start")) => Anchor::Start,
            (None, None, Some(item)) => Anchor::Around(item),
            _ => return Err(ErrorCode::Invalid.because("Only one of `before`, `after` and `around` can be given")),
        };
        let handle = self.session(&params.session).await?;
        block_in_place(|| handle.update(|session| session.snapshot(anchor, params.limit)))
    }

    async fn session_subscribe(&self, params: Subscribe) -> Result<Empty> {
        let subscription = Subscription::Here(self.session(&params.session).await?.subscribe(params.after));
        self.connection().map(|connection| connection.follow_session(params.session, subscription)).map(done)
    }

    async fn session_unsubscribe(&self, params: InSession) -> Result<Empty> {
        let _turn = self.opening.lock().await;
        self.connection().map(|connection| connection.unfollow(params.session)).map(done)
    }

    async fn session_prompt(&self, params: Prompt) -> Result<Empty> {
        let attachments = params.attachments.iter().flatten().map(|id| self.hub.attachments.describe(id));
        let (attachments, mode) = (attachments.collect::<Result<_>>()?, params.mode.unwrap_or_default());
        self.session(&params.session)
            .await?
            .update(|it| it.enqueue(params.text, mode, attachments, params.key))
            .map(done)
    }

    async fn session_stop(&self, params: InSession) -> Result<Stopped> {
        self.session(&params.session).await?.stop().await
    }

    async fn session_retry(&self, params: Retry) -> Result<Empty> {
        self.session(&params.session).await?.retry(params.model).await.map(done)
    }

    async fn session_skip(&self, params: InSession) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.skip()).map(done)
    }

    async fn session_shell(&self, params: RunShell) -> Result<Empty> {
        self.session(&params.session).await?.shell(&params.command, params.private == Some(true)).await.map(done)
    }

    async fn session_compact(&self, params: Compact) -> Result<Empty> {
        self.session(&params.session).await?.compact(params.instructions.as_deref()).await.map(done)
    }

    async fn session_options(&self, params: InSession) -> Result<Options> {
        let pi = self.session(&params.session).await?.pi().await?;
        let (models, commands, tools) = tokio::try_join!(pi.models(), pi.commands(), pi.tools())?;
        Ok(Options { models, commands, tools: tools.into_iter().map(|tool| tool.name).collect() })
    }

    async fn session_set_preset(&self, SetPreset { session, preset }: SetPreset) -> Result<Empty> {
        self.session(&session).await?.update(|session| session.set_limits(|limits| limits.preset = preset)).map(done)
    }

    async fn session_set_tools(&self, SetTools { session, tools }: SetTools) -> Result<Empty> {
        self.session(&session).await?.update(|session| session.set_limits(|limits| limits.tools = tools)).map(done)
    }

    async fn session_set_servers(&self, SetServers { session, servers }: SetServers) -> Result<Empty> {
        for (name, server) in &servers {
            let checked =
                setup::check_name(name).and(setup::is_whole(server).then_some(()).ok_or("it has no command or url"));
            checked.map_err(|cause| {
                ErrorCode::Invalid.because(format!("The MCP server {name:?} is refused, since {cause}"))
            })?;
        }
        self.session(&session).await?.update(|session| session.servers = servers);
        Ok(Empty {})
    }

    async fn session_set_model(&self, params: SetModel) -> Result<Empty> {
        self.session(&params.session).await?.choose(params.model, params.thinking).await.map(done)
    }

    async fn session_rename(&self, params: Rename) -> Result<Empty> {
        self.session(&params.session).await?.writing_pi().await?.rename(&one_line(&params.title)?).await.map(done)
    }

    async fn session_reload(&self, params: InSession) -> Result<Empty> {
        self.session(&params.session).await?.update(|it| it.require_idle().map(|()| it.let_pi_go())).map(done)
    }

    async fn session_set_spending_limit(&self, params: SetSpendingLimit) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.set_spending_limit(params.dollars)).map(done)
    }

    async fn session_mark(&self, params: Mark) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.mark(&params)).map(done)
    }

    async fn session_delete(&self, params: InSession) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.delete()).map(done)
    }

    async fn session_restore(&self, params: InSession) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.restore()).map(done)
    }

    async fn trash_empty(&self, _: Empty) -> Result<Empty> {
        block_in_place(|| self.hub.empty_trash()).map(done)
    }

    async fn session_relocate(&self, params: Relocate) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.relocate(&params.path)).map(done)
    }

    async fn session_find(&self, params: Find) -> Result<Hits> {
        let stored = self.session(&params.session).await?.stored();
        at_length(move || index::find(&stored, &params.query)).await
    }

    async fn session_tree(&self, params: ReadTree) -> Result<Tree> {
        let (offset, limit) =
            (params.offset.map(|it| it as usize), params.limit.unwrap_or(200).clamp(1, 1000) as usize);
        let handle = self.session(&params.session).await?;
        block_in_place(|| handle.update(|it| it.transcript.stored().log.tree(offset, params.around.as_deref(), limit)))
    }

    async fn session_move(&self, params: Move) -> Result<Empty> {
        let point = if params.tip == Some(true) { Point::Tip(&params.item) } else { Point::After(&params.item) };
        self.session(&params.session).await?.go_to(point, params.summarize == Some(true)).await.map(done)
    }

    async fn session_rewind(&self, params: Rewind) -> Result<Rewound> {
        self.session(&params.session).await?.rewind(params).await
    }

    async fn session_label(&self, params: SetLabel) -> Result<Empty> {
        self.session(&params.session).await?.label(&params.item, &one_line(&params.label)?).await.map(done)
    }

    async fn session_fork(&self, params: Fork) -> Result<Forked> {
        let handle = self.session(&params.session).await?;
        at_length(move || handle.fork(params.item.as_deref())).await
    }

    async fn session_export(&self, params: Export) -> Result<Download> {
        let (hub, stored) = (self.hub.clone(), self.session(&params.session).await?.stored());
        at_length(move || hub.export(&stored, params.format)).await
    }

    async fn session_import(&self, params: Import) -> Result<Created> {
        let (hub, cwd) = (self.hub.clone(), self.hub.present_folder(&params.workspace)?);
        Ok(Created { id: at_length(move || hub.import(&params.attachment, &cwd)).await? })
    }

    async fn session_timeline(&self, params: ReadTimeline) -> Result<Timeline> {
        self.session(&params.session).await?.read(|session| session.timeline(params.before.as_deref()))
    }

    async fn usage_read(&self, params: ReadUsage) -> Result<UsageReport> {
        let hub = self.hub.clone();
        at_length(move || hub.usage(&params)).await
    }

    async fn queue_edit(&self, params: EditQueued) -> Result<Empty> {
        self.session(&params.session).await?.update(|it| it.edit_queued(&params.id, params.text, params.mode)).map(done)
    }

    async fn queue_remove(&self, params: RemoveQueued) -> Result<Empty> {
        self.session(&params.session).await?.update(|session| session.remove_queued(&params.id)).map(done)
    }

    async fn approval_answer(&self, params: AnswerApproval) -> Result<Empty> {
        self.session(&params.session)
            .await?
            .update(|it| it.answer(&params.approval, params.answer, params.reason))
            .map(done)
    }

    async fn dialog_answer(&self, params: AnswerDialog) -> Result<Empty> {
        self.session(&params.session)
            .await?
            .update(|session| session.answer_dialog(&params.dialog, params.value))
            .map(done)
    }

    async fn dialog_input(&self, params: DialogInput) -> Result<Empty> {
        self.session(&params.session).await?.read(|session| session.type_in_dialog(&params)).map(done)
    }

    async fn item_read(&self, params: ReadItem) -> Result<Item> {
        let item = self.session(&params.session).await?.update(|session| session.transcript.item(&params.item));
        item.ok_or_else(|| ErrorCode::NotFound.because(format!("The session has no item {:?}", params.item)))
    }

    async fn item_image(&self, ReadImage { session, item, index }: ReadImage) -> Result<Image> {
        let image = self.session(&session).await?.update(|session| session.transcript.image(&item, index as usize));
        image.ok_or_else(|| ErrorCode::NotFound.because(format!("The item {item:?} has no image {index}")))
    }

    async fn run_start(&self, params: StartRun) -> Result<Created> {
        let (hub, connection) = (&self.hub, self.connection()?);
        let workspace = hub.open_workspace(&params.path, params.trust.then_some(true))?;
        let (cwd, folders) = (Path::new(&workspace.cwd), piazza_pi::Folders::new(&params.env));
        let newest = if params.resume { hub.newest_session(cwd, &folders)? } else { None };
        let id = params.session.or(newest).map_or_else(|| hub.add_session(hub.new_record(cwd, &folders)), Ok)?;
        let model = params.model.map(|model| match model.split_once('/') {
            Some((provider, id)) => Ok(ModelRef { provider: provider.into(), id: id.into() }),
            None => {
                Err(ErrorCode::Invalid.because(format!("{model:?} names no provider")).hint("Give it as PROVIDER/ID."))
            }
        });
        let model = model.transpose()?;
        let handle = self.session(&id).await?;
        let terms = Unattended {
            env: Arc::new(params.env),
            approves: params.auto_approve,
            turns_left: params.max_turns,
            prompt: None,
        };
        let guard = handle.leave_unattended(terms)?;
        handle.choose(model, params.thinking).await?;
        let after = handle.update(|session| {
            let before = session.seq();
            session.enqueue_for_script(params.text).map(|()| before)
        })?;
        connection.runs.lock().push(guard);
        connection.follow_session(id.clone(), Subscription::Here(handle.subscribe(Some(after))));
        Ok(Created { id })
    }
}
