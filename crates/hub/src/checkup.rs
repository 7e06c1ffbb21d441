//! Whether this machine has what Piazza needs.

use crate::{Hub, private_folder};
use piazza_exec::platform;
use piazza_protocol::{Context, Empty, Finding, Health, Result, SideModels};
use piazza_workspace::git;
use std::io::Write;
use std::sync::Arc;

/// `otherwise` is how bad an error is.
fn finding(name: &str, otherwise: Health, result: Result<String, impl ToString>) -> Finding {
    let (health, text) = result.map_or_else(|cause| (otherwise, cause.to_string()), |text| (Health::Ok, text));
    Finding { name: name.into(), health, text }
}

impl Hub {
    pub(crate) async fn check_pi(self: &Arc<Self>) -> Vec<Finding> {
        let started = async {
            let runtime = self.runtime().await?;
            let models: SideModels = self.service(None, "helper.models", Empty {}).await?;
            let engine = runtime.engine.as_ref().map(|engine| format!(" on {engine}")).unwrap_or_default();
            Result::<_>::Ok((format!("Pi {}{engine}", runtime.pi_version), models.chat.len()))
        };
        let (runtime, count) = match started.await {
            Ok((text, count)) => (Ok(text), Some(count)),
            Err(error) => (Err(error), None),
        };
        let models = count.map(|count| match count {
            0 => Err("No provider is set up. Add one in Settings."),
            count => Ok(format!("{count} with credentials")),
        });
        let models = models.map(|models| finding("models", Health::Warning, models));
        [finding("runtime", Health::Failed, runtime)].into_iter().chain(models).collect()
    }

    pub(crate) fn check_machine(&self) -> Vec<Finding> {
        let env = self.env();
        let git = git::text(git::command(&self.config.data, &env).arg("--version"));
        let git = git.map(|text| text.trim().into()).map_err(|error| format!("{error}. Install it, on the PATH."));

        let browser = self.find_browser().map(|program| program.display().to_string());

        let sandbox = match self.sandbox.get_or_init(platform::probe_sandbox) {
            Ok(true) => Ok("Commands are confined".into()),
            Ok(false) => Err("Commands are confined, but .git and .pi cannot be made read-only for them.".into()),
            Err(cause) => Err(format!("{}. Commands ask instead.", cause.trim_end_matches('.'))),
        };
        vec![
            finding("git", Health::Failed, git),
            finding("browser", Health::Warning, browser),
            finding("sandbox", Health::Warning, sandbox),
            finding("data folder", Health::Failed, self.check_data()),
        ]
    }

    fn check_data(&self) -> Result<String> {
        let folder = self.config.data.display().to_string();
        let file = tempfile::tempfile_in(private_folder(&self.config.data));
        file.and_then(|mut file| file.write_all(&[0; 4096]).and_then(|()| file.sync_all()))
            .context(format_args!("Could not write to {folder}"))?;
        self.settings()?;
        self.status.borrow().problems.first().cloned().map_or(Ok(folder), Err)
    }
}
