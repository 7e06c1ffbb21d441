//! The helper model's job that belongs to no session.

use crate::workspaces::git::repository_of;
use crate::{Hub, now, workspaces};
use piazza_protocol::{ErrorCode, Result, Usage};
use serde::Deserialize;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;

const MAX_DIFF: usize = 48 << 10;

#[derive(Deserialize)]
struct Written {
    text: String,
    usage: Usage,
}

impl Hub {
    /// The cost goes to the workspace in `cwd`.
    pub(crate) async fn suggest_commit(self: &Arc<Self>, cwd: &Path, folder: &Path) -> Result<String> {
        let model = self.settings()?.helper_model;
        if model.is_empty() {
            return Err(ErrorCode::Setup.because("There is no helper model").hint("Choose one in Settings."));
        }
        let top = repository_of(folder)?.top;
        let read = |arguments: &[&str]| self.ask_git(&top, arguments).map(|text| self.masks().text(&text));
        let diff = read(&["diff", "--cached", "--no-ext-diff", "--no-textconv", "--no-color", "--stat", "--patch"])?;
        if diff.is_empty() {
            return Err(ErrorCode::Conflict.because("Nothing is staged").hint("Stage what the message is for."));
        }
        // Before the first commit there is no log.
        let subjects = read(&["log", "-10", "--no-show-signature", "--format=%s"]).unwrap_or_default();
        let params = json!({"model": model, "diff": &diff[..diff.floor_char_boundary(MAX_DIFF)], "subjects": subjects});
        let Written { text, usage } = self.service(None, "helper.commitMessage", params).await?;

        let [input, output, cache_read, cache_write] =
            [usage.input, usage.output, usage.cache_read, usage.cache_write].map(|count| count as f64);
        let (workspace, cwd) = (workspaces::id_of(cwd), cwd.display().to_string());
        let row = (now() as i64, model, workspace, cwd, input, output, cache_read, cache_write, usage.cost);
        self.store.execute("INSERT INTO side_charges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        if text.is_empty() { Err(ErrorCode::Failed.because("The helper model wrote nothing")) } else { Ok(text) }
    }
}
