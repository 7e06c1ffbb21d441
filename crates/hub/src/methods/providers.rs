use crate::{Caller, Hub};
use piazza_exec::{MAX_SETTINGS, platform, read_text};
use piazza_protocol::*;
use piazza_workspace::jsonc;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};
use tokio::task::block_in_place;

/// Each save builds on what the one before has written.
static SAVING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

impl Hub {
    /// For a service that tells the user's mistakes from its own failures.
    async fn refusing_service<T: DeserializeOwned>(self: &Arc<Self>, name: &str, params: impl Serialize) -> Result<T> {
        self.service::<Result<T>>(None, name, params).await?
    }

    fn models_file(&self) -> std::path::PathBuf {
        self.folders().agent().join("models.json")
    }
}

/// Unlike Pi's parser, this one says where a fault is and quotes nothing, which might be a key.
fn read_models(file: &Path) -> Result<String> {
    let text = match read_text(file, MAX_SETTINGS) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text.map_err(|cause| cause.to_string()),
    };
    text.and_then(|text| jsonc::parse::<Option<Value>>(&text).map(|_| text)).map_err(|cause| broken(file, cause))
}

fn broken(file: &Path, cause: String) -> Error {
    let error = ErrorCode::Setup.because(format!("Could not read {}: {cause}", file.display()));
    error.hint("Correct the file. Piazza does not replace it.")
}

fn write_models(file: &Path, name: &str, provider: Option<&Value>) -> Result<()> {
    let new = jsonc::set(&read_models(file)?, "providers", name, provider).map_err(|cause| broken(file, cause))?;
    let write = || {
        if !file.exists() {
            fs::create_dir_all(file.parent().unwrap_or(file))?;
            platform::create_private_file(file)?;
        }
        jsonc::save(file, &new)
    };
    write().context(format_args!("Could not write {}", file.display()))
}

impl ProviderMethods for Caller {
    async fn provider_list(&self, _: Empty) -> Result<Providers> {
        let mut list: Providers = self.hub.service(None, "providers.list", ()).await?;
        list.problem = read_models(&self.hub.models_file()).err().map(|it| it.to_string()).or(list.problem);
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
        read_models(&self.hub.models_file())?;
        self.hub.refusing_service("models.read", params).await
    }

    async fn provider_save(&self, params: SaveProvider) -> Result<Empty> {
        let (_turn, file) = (SAVING.lock().await, self.hub.models_file());
        read_models(&file)?;
        let provider: Option<Value> = self.hub.refusing_service("models.plan", &params).await?;
        block_in_place(|| write_models(&file, &params.name, provider.as_ref()))?;
        self.hub.renew_pis();
        Ok(Empty {})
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
