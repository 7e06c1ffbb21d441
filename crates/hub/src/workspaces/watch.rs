//! Notices that a workspace's files have changed, and tells all who keep something of them.

use crate::Hub;
use piazza_protocol::{ErrorCode, FilesChanged, Result, Watch};
use piazza_workspace::Watcher;
use piazza_workspace::git::Repository;
use std::path::Path;
use std::sync::Arc;

pub const MAX_WATCHED: usize = 1000;

impl Hub {
    /// Some file of the workspace in this folder has changed, or may have.
    pub(crate) fn files_changed(&self, cwd: &Path) {
        self.finder.outdate(cwd);
        self.index.outdate(cwd);
        self.revise_workspaces();
    }

    /// Calls `tell` at every change, for as long as the future is kept.
    pub(crate) fn watch<Told: Future<Output: Send> + Send, Tell: Fn(FilesChanged) -> Told + Send>(
        self: &Arc<Self>,
        Watch { workspace, mut paths }: Watch,
        tell: Tell,
    ) -> Result<impl Future<Output = ()> + Send + use<Told, Tell>> {
        if paths.len() > MAX_WATCHED {
            let error = ErrorCode::TooLarge.because(format!("At most {MAX_WATCHED} paths can be watched"));
            return Err(error.hint("Name only those that are shown."));
        }
        let project = self.project(&self.workspace_folder(&workspace)?)?;
        let (roots, mut real) = (self.roots_of(&project), Vec::new());
        paths.retain(|path| roots.readable(path).map(|path| real.push(path)).is_ok());
        real.extend(roots.shown().filter_map(|folder| Repository::of(&folder.path)).map(|it| it.own.join("index")));
        let settings_from = real.len();
        real.extend(project.file.clone().into_iter().chain([self.settings_file()]));
        let (hub, mut watcher) = (self.clone(), Watcher::new(real));
        Ok(async move {
            loop {
                let changed = watcher.changes().await;
                hub.files_changed(&project.cwd);
                if changed.last() >= Some(&settings_from) {
                    hub.sessions.review_safety();
                    hub.revise();
                }
                let paths = changed.into_iter().filter_map(|index| paths.get(index).cloned()).collect();
                tell(FilesChanged { workspace: workspace.clone(), paths }).await;
            }
        })
    }
}
