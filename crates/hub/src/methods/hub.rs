use super::done;
use crate::safety::conceal;
use crate::{Access, Caller, workspaces};
use piazza_protocol::*;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::block_in_place;

impl Caller {
    /// What has been taken away must not come back with a backup.
    fn for_good(&self, removal: Result<()>) -> Result<Empty> {
        removal.map(|()| block_in_place(|| self.hub.store.back_up(Duration::ZERO))).map(done)
    }
}

impl HubMethods for Caller {
    async fn auth_sign_in(&self, params: SignIn) -> Result<SignedIn> {
        Ok(SignedIn { token: self.hub.sign_in(params, &self.visitor)? })
    }

    async fn auth_options(&self, _: Empty) -> Result<SignInOptions> {
        self.hub.sign_in_options()
    }

    async fn auth_link(&self, _: Empty) -> Result<Link> {
        self.hub.pairing_link()
    }

    async fn passkey_add(&self, params: AddPasskey) -> Result<Empty> {
        self.hub.add_passkey(params, &self.visitor).map(done)
    }

    async fn device_list(&self, _: Empty) -> Result<Devices> {
        self.hub.devices(&self.visitor)
    }

    async fn device_revoke(&self, params: ById) -> Result<Empty> {
        self.for_good(self.hub.revoke_device(&params.id))
    }

    async fn hub_ping(&self, _: Empty) -> Result<Empty> {
        Ok(Empty {})
    }

    async fn hub_version(&self, _: Empty) -> Result<Versions> {
        let runtime = if self.hub.source().is_installed() { self.hub.runtime().await.ok() } else { None };
        Ok(Versions {
            piazza: env!("CARGO_PKG_VERSION").into(),
            pi: runtime.as_ref().map(|runtime| runtime.pi_version.clone()),
            runtime: runtime.and_then(|runtime| runtime.engine.clone()),
            forced_pi: self.hub.config.source.executable().map(|path| path.display().to_string()),
        })
    }

    async fn hub_subscribe(&self, _: Empty) -> Result<Empty> {
        self.connection().map(|connection| connection.follow_hub(&self.hub, self.link.get().is_none())).map(done)
    }

    async fn hub_listen(&self, params: Listen) -> Result<Listening> {
        if !matches!(self.visitor.access, Access::Local) {
            return Err(ErrorCode::Forbidden.because("Only the local socket takes hub.listen"));
        }
        let (hub, connection) = (&self.hub, self.connection()?);
        let mut current = hub.serving.lock();
        let already = current.upgrade();
        let serving = already.clone().map_or_else(|| (hub.config.listen)(hub.clone(), &params).map(Arc::new), Ok)?;
        if already.is_none() {
            hub.doorkeeper.set_password(params.env.get("PIAZZA_PASSWORD"));
            *hub.env.lock() = Arc::new(params.env);
            hub.index.cover(&hub.folders().sessions_root());
            hub.start_indexing();
            hub.link_hosts();
            *current = Arc::downgrade(&serving);
            *connection.serving.lock() = Some(serving.clone());
        }
        let code = hub.doorkeeper.new_code(None);
        Ok(Listening { url: serving.url.clone(), code, already: already.is_some(), exposed: serving.is_exposed })
    }

    async fn hub_stop(&self, params: StopHub) -> Result<Empty> {
        if !matches!(self.visitor.access, Access::Local) {
            return Err(ErrorCode::Forbidden.because("Only the local socket takes hub.stop"));
        }
        self.hub.dismiss(params.now != Some(true)).await;
        Ok(Empty {})
    }

    async fn update_check(&self, _: Empty) -> Result<Update> {
        self.hub.check_for_update().await
    }

    async fn runtime_install(&self, _: Empty) -> Result<Empty> {
        self.hub.runtime().await.map(|_| Empty {})
    }

    async fn settings_read(&self, _: Empty) -> Result<Settings> {
        self.hub.settings().map(conceal::settings)
    }

    async fn settings_write(&self, params: WriteSettings) -> Result<Settings> {
        let changes_pi = params.pi.is_some();
        if let Some(pi) = params.pi.as_deref().filter(|pi| !pi.is_empty()) {
            self.hub.try_pi(pi).await?;
        }
        let settings = block_in_place(|| self.hub.write_settings(params))?;
        if changes_pi {
            self.hub.renew_pis();
        }
        Ok(conceal::settings(settings))
    }

    async fn task_read(&self, params: ReadTask) -> Result<Task> {
        self.hub.services.read(params).await
    }

    async fn task_answer(&self, params: AnswerTask) -> Result<Empty> {
        self.hub.services.answer(params).map(done)
    }

    async fn task_cancel(&self, params: ById) -> Result<Empty> {
        self.hub.services.cancel(&params.id).map(done)
    }

    async fn download_read(&self, params: ReadDownload) -> Result<Chunk> {
        block_in_place(|| self.hub.downloads.read(&params.id, params.offset))
    }

    async fn rule_list(&self, params: MaybeInWorkspace) -> Result<Rules> {
        Ok(Rules { rules: self.hub.rules(params.workspace.as_deref())? })
    }

    async fn rule_revoke(&self, params: ById) -> Result<Empty> {
        self.for_good(self.hub.revoke_rule(&params.id))
    }

    async fn decision_list(&self, params: MaybeInWorkspace) -> Result<Decisions> {
        Ok(Decisions { decisions: self.hub.decisions(params.workspace.as_deref())? })
    }

    async fn process_list(&self, params: MaybeInWorkspace) -> Result<Processes> {
        let mut processes = block_in_place(|| self.hub.owner.processes());
        processes.retain(|it| params.workspace.as_ref().is_none_or(|id| *id == workspaces::id_of(it.cwd.as_ref())));
        Ok(Processes { processes })
    }

    async fn process_end(&self, params: ById) -> Result<Empty> {
        let has_ended = self.hub.owner.end(&params.id).await;
        has_ended.then_some(Empty {}).ok_or_else(|| ErrorCode::NotFound.because("That command has ended already"))
    }

    async fn secret_set(&self, params: SetSecret) -> Result<Empty> {
        block_in_place(|| self.hub.set_secret(&params.name, &params.value)).map(done)
    }

    async fn secret_list(&self, _: Empty) -> Result<Secrets> {
        Ok(Secrets { names: self.hub.secret_names()?, keyring: self.hub.uses_keyring() })
    }

    async fn secret_remove(&self, params: ByName) -> Result<Empty> {
        self.for_good(self.hub.remove_secret(&params.name))
    }

    async fn attachment_upload(&self, params: Upload) -> Result<Attachment> {
        block_in_place(|| self.hub.attachments.upload(params))
    }
}
