//! `settings.json` in the data folder. It is read whenever it is needed, so edits by hand apply at once.

use crate::Hub;
use crate::safety::conceal;
use piazza_protocol::{Context, Error, ErrorCode, Result, Settings, WriteSettings};
use piazza_workspace::jsonc;
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) const PI_RULE: &str = "pi must be an absolute path, start with ~, or be a name on the PATH";

impl Hub {
    pub(crate) fn settings_file(&self) -> PathBuf {
        self.config.data.join("settings.json")
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let file = self.settings_file();
        parse(&read(&file)?).map_err(|cause| broken(&file, cause))
    }

    pub(crate) fn write_settings(&self, changes: WriteSettings) -> Result<Settings> {
        self.patch_settings(serde_json::from_value(json!(changes)).unwrap_or_default())
    }

    pub(crate) fn patch_settings(&self, mut changes: Map<String, Value>) -> Result<Settings> {
        let file = self.settings_file();
        conceal::keep_stored(&mut changes);
        changes.retain(|_, value| !value.is_null());
        let _editing = jsonc::EDITING.lock();
        let new = jsonc::patch(&read(&file)?, &changes).map_err(|cause| broken(&file, cause))?;
        let settings = parse(&new).map_err(|cause| ErrorCode::Invalid.because(cause))?;
        jsonc::save(&file, &new).context(format_args!("Could not write {}", file.display()))?;
        self.revise();
        Ok(settings)
    }
}

fn read(file: &Path) -> Result<String> {
    jsonc::read(file).map_err(|cause| broken(file, cause))
}

fn parse(text: &str) -> Result<Settings, String> {
    let settings = jsonc::parse::<Option<Settings>>(text)?.unwrap_or_default();
    let is_http = |url: url::Url| matches!(url.scheme(), "http" | "https");
    match settings {
        _ if settings.idle_minutes < 0.0 => Err("idleMinutes must not be negative".into()),
        _ if settings.compaction_minutes <= 0.0 => Err("compactionMinutes must be more than 0".into()),
        _ if settings.rounds_megabytes <= 0.0 => Err("roundsMegabytes must be more than 0".into()),
        _ if !settings.webhook.is_empty() && !url::Url::parse(&settings.webhook).is_ok_and(is_http) => {
            Err("webhook must be an address that starts with https:// or http://".into())
        }
        _ if !settings.update_feed.is_empty() && !url::Url::parse(&settings.update_feed).is_ok_and(is_http) => {
            Err("updateFeed must be an address that starts with https:// or http://".into())
        }
        _ if is_relative(&settings.pi) => Err(PI_RULE.into()),
        _ => Ok(settings),
    }
}

/// Pi starts in the workspace, where such a path would name a program of the project's.
pub(crate) fn is_relative(program: &str) -> bool {
    let path = Path::new(program);
    path.is_relative() && path.components().count() > 1 && !path.starts_with("~")
}

fn broken(file: &Path, cause: impl Display) -> Error {
    let error = ErrorCode::Setup.because(format!("Could not read {}: {cause}", file.display()));
    error.hint("Correct the file (JSON in UTF-8; comments are fine) or delete it. Until then the defaults apply.")
}
