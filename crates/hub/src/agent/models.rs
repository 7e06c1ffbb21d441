//! Pi's `models.json`. Pi works out a provider's entry, and the hub writes it, so that the rest of the file stays.

use crate::Hub;
use piazza_protocol::{Context, Error, ErrorCode, Result, SaveProvider};
use piazza_workspace::jsonc;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::task::block_in_place;

/// Each save builds on what the one before has written.
static SAVING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

fn broken(file: &Path, cause: String) -> Error {
    let error = ErrorCode::Setup.because(format!("Could not read {}: {cause}", file.display()));
    error.hint("Correct the file. Piazza does not replace it.")
}

impl Hub {
    fn models_file(&self) -> PathBuf {
        self.folders().agent().join("models.json")
    }

    /// Unlike Pi's parser, this one says where a fault is and quotes nothing, which might be a key.
    pub(crate) fn read_models(&self) -> Result<String> {
        let file = self.models_file();
        let text = jsonc::read(&file).map_err(|cause| cause.to_string());
        text.and_then(|text| jsonc::parse::<Option<Value>>(&text).map(|_| text)).map_err(|cause| broken(&file, cause))
    }

    fn write_models(&self, name: &str, provider: Option<&Value>) -> Result<()> {
        let (file, old) = (self.models_file(), self.read_models()?);
        let new = jsonc::set(&old, "providers", name, provider).map_err(|cause| broken(&file, cause))?;
        jsonc::save_private(&file, &new).context(format_args!("Could not write {}", file.display()))
    }

    pub(crate) async fn save_provider(self: &Arc<Self>, params: SaveProvider) -> Result<()> {
        let _turn = SAVING.lock().await;
        self.read_models()?;
        let provider: Option<Value> = self.refusing_service("models.plan", &params).await?;
        block_in_place(|| self.write_models(&params.name, provider.as_ref()))?;
        self.renew_pis();
        Ok(())
    }
}
