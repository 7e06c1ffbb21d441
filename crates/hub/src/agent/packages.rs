//! Pi's packages and resources. They are managed from a Pi that loads none of them, so a broken one is no obstacle.

use crate::Hub;
use crate::agent::services::call;
use piazza_pi::{Launch, ProjectPackages, Setup};
use piazza_protocol::{BrokenExtensions, ChangePackage, ErrorCode, PackageScope, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::task::block_in_place;

/// The user's own change of a project's packages. It is trusted when this is dropped, since a failure leaves files too.
struct OwnChange {
    hub: Arc<Hub>,
    cwd: PathBuf,
    before: ProjectPackages,
    source: PathBuf,
}

impl Drop for OwnChange {
    fn drop(&mut self) {
        let written = self.before.written_for(&self.cwd, &self.source);
        let granted = block_in_place(|| self.hub.grant_resources(&self.cwd, &written));
        granted.unwrap_or_else(|error| tracing::warn!("{error}"));
        self.hub.revise();
    }
}

impl Hub {
    /// A launch that loads no extension and nothing of the project's, and `params` with what a session would load.
    fn bare(&self, cwd: &Path, mut params: Value) -> (Launch, Value) {
        let real = block_in_place(|| self.launch(cwd));
        params["place"] = json!({"trusted": real.trusted, "skillPaths": real.skill_paths, "off": real.setup.off()});
        let setup = Setup { is_bare: true, ..Setup::default() };
        (Launch { trusted: false, skill_paths: Vec::new(), setup, revision: 0, ..real }, params)
    }

    pub(crate) async fn bare_service<T: DeserializeOwned>(
        self: &Arc<Self>,
        cwd: &Path,
        name: &str,
        params: Value,
    ) -> Result<T> {
        let (launch, params) = self.bare(cwd, params);
        let pi = self.kept_pi(launch).await?;
        call(&pi, name, params).await
    }

    /// Whatever the extensions start as they load ends with this Pi.
    pub(crate) async fn check_extensions(self: &Arc<Self>, cwd: &Path) -> Result<BrokenExtensions> {
        let (launch, params) = self.bare(cwd, json!({}));
        let pi = self.fresh_pi(&launch).await?;
        call(&pi, "resources.check", params).await
    }

    /// In a Pi of its own, so that cancelling the task ends npm and git too.
    pub(crate) async fn change_package(
        self: &Arc<Self>,
        cwd: PathBuf,
        name: &'static str,
        change: ChangePackage,
    ) -> Result<String> {
        let (launch, params) = self.bare(&cwd, json!(change));
        let pi = self.fresh_pi(&launch).await?;
        let is_projects = change.scope == PackageScope::Project;
        // npm and git would obey what is in .pi, and trusting the outcome would trust that too.
        if is_projects && !block_in_place(|| self.waiting_resources(&cwd))?.is_empty() {
            let error = ErrorCode::Conflict.because("This project has files for Pi that wait for your trust");
            return Err(error.hint("Review them first, or install the package for yourself."));
        }
        let source = cwd.join(self.folders().expand(change.source.trim()));
        let own = is_projects.then(|| OwnChange { hub: self.clone(), before: ProjectPackages::of(&cwd), cwd, source });
        self.run_task(Arc::new(pi), name, params, move |hub| {
            drop(own);
            hub.renew_pis();
            Ok(())
        })
    }
}
