use super::done;
use crate::{Caller, Hub};
use piazza_protocol::*;
use serde_json::json;
use std::sync::Arc;

impl ProviderMethods for Caller {
    async fn provider_list(&self, _: Empty) -> Result<Providers> {
        let mut list: Providers = self.hub.service(None, "providers.list", ()).await?;
        list.problem = self.hub.read_models().err().map(|it| it.to_string()).or(list.problem);
        Ok(list)
    }

    async fn provider_login(&self, params: LogIn) -> Result<Created> {
        let renew = |hub: &Arc<Hub>| {
            hub.renew_pis();
            Ok(())
        };
        Ok(Created { id: self.hub.start_task(None, "providers.login", params, renew).await? })
    }

    async fn provider_logout(&self, params: ByName) -> Result<Empty> {
        self.hub.refusing_service("providers.logout", params).await.inspect(|_| self.hub.renew_pis())
    }

    async fn provider_read(&self, params: ByName) -> Result<ProviderEntry> {
        self.hub.read_models()?;
        self.hub.refusing_service("models.read", params).await
    }

    async fn provider_save(&self, params: SaveProvider) -> Result<Empty> {
        self.hub.save_provider(params).await.map(done)
    }

    async fn provider_discover(&self, params: DiscoverModels) -> Result<Discovered> {
        self.hub.refusing_service("discovery.discover", params).await
    }

    async fn provider_find_local(&self, _: Empty) -> Result<LocalServers> {
        let ports = self.hub.env.lock().get("PIAZZA_LOCAL_PORTS").cloned();
        self.hub.service(None, "discovery.findLocal", json!({"ports": ports})).await
    }

    async fn defaults_read(&self, _: Empty) -> Result<PiDefaults> {
        Ok(self.hub.folders().defaults())
    }

    async fn defaults_write(&self, params: WritePiDefaults) -> Result<PiDefaults> {
        let Empty {} = self.hub.refusing_service("defaults.write", params).await?;
        self.hub.renew_pis();
        Ok(self.hub.folders().defaults())
    }
}
