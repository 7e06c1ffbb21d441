//! A file in a project grants nothing until the user trusts it, and trust is tied to the content.
//!
//! Permissions work as a ratchet: a file may tighten them at once, but whatever is wider than what was last in
//! force waits for the user. So editing or deleting the file gains the agent nothing.

use crate::agent::setup::GrantedSetup;
use crate::safety::resources::{self, Resource};
use crate::store::Json;
use crate::workspaces::project::Project;
use crate::{Hub, digest, workspaces};
use piazza_protocol::{Claim, ClaimKind, ErrorCode, Permission, Permissions, Result, Workspace};
use piazza_workspace::git::Repository;
use piazza_workspace::{Access, Folder};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Granted {
    pub permissions: Permissions,
    pub roots: Vec<PathBuf>,
    /// Memory folders that are only to be read.
    readable: Vec<PathBuf>,
    /// Their digests, by name.
    resources: BTreeMap<String, String>,
    pub setup: GrantedSetup,
    /// Pi's own record of trust counts once.
    pub has_heard_pi: bool,
    /// A workspace file has been read, so there are last good permissions.
    pub has_read_file: bool,
}

pub const CAREFUL: Permissions =
    Permissions { files: Permission::Ask, shell: Permission::Ask, git: Permission::Ask, network: Permission::Ask };

impl Granted {
    fn revoked(&self) -> Self {
        let Self { permissions, has_heard_pi, has_read_file, .. } = *self;
        let permissions = tightest(permissions, Permissions::default());
        Self { permissions, setup: self.setup.revoked(), has_heard_pi, has_read_file, ..Self::default() }
    }

    pub fn covers(&self, folder: &Folder) -> bool {
        self.roots.contains(&folder.path) || (folder.access == Access::Read && self.readable.contains(&folder.path))
    }
}

fn each(Permissions { files, shell, git, network }: Permissions) -> [(&'static str, Permission); 4] {
    [("files", files), ("shell", shell), ("git", git), ("network", network)]
}

pub fn tightest(a: Permissions, b: Permissions) -> Permissions {
    Permissions {
        files: a.files.max(b.files),
        shell: a.shell.max(b.shell),
        git: a.git.max(b.git),
        network: a.network.max(b.network),
    }
}

impl Hub {
    pub(crate) fn granted_to_main_worktree(&self, cwd: &Path) -> Option<Granted> {
        let main = Repository::of(cwd)?.in_main_worktree(cwd)?;
        let is_main = Repository::of(&main).is_some_and(|it| it.in_main_worktree(&main).is_none());
        is_main.then(|| self.project(&main).ok()).flatten().map(|project| project.granted)
    }

    pub(crate) fn save(&self, cwd: &Path, granted: &Granted) -> Result<()> {
        let sql =
            "INSERT INTO workspaces (id, path, granted) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET granted = ?3";
        self.store.execute(sql, (workspaces::id_of(cwd), cwd.to_string_lossy(), Json(granted))).map(drop)
    }

    pub(crate) fn resources(&self, cwd: &Path) -> Vec<Resource> {
        resources::of(cwd, self.folders().home())
    }

    fn untrusted<'a>(&self, project: &Project, all: &'a [Resource]) -> Vec<&'a Resource> {
        let lacking = |granted: &Granted, it: &Resource| granted.resources.get(&it.name) != Some(&it.digest);
        let mut untrusted: Vec<_> = all.iter().filter(|it| lacking(&project.granted, it)).collect();
        if let Some(main) = untrusted.first().and_then(|_| self.granted_to_main_worktree(&project.cwd)) {
            untrusted.retain(|it| lacking(&main, it));
        }
        untrusted
    }

    /// Pi loads all of a project's resources or none.
    pub(crate) fn may_load_resources(&self, cwd: &Path) -> bool {
        let all = self.resources(cwd);
        !all.is_empty() && self.project(cwd).is_ok_and(|project| self.untrusted(&project, &all).is_empty())
    }

    pub(crate) fn waiting_resources(&self, cwd: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.untrusted(&self.project(cwd)?, &self.resources(cwd)).iter().map(|it| it.path.clone()).collect())
    }

    /// Trusts these as they are now, and nothing else.
    pub(crate) fn grant_resources(&self, cwd: &Path, paths: &[PathBuf]) -> Result<()> {
        let resources = self.resources(cwd).into_iter().filter(|it| paths.contains(&it.path));
        let mut granted = self.project(cwd)?.granted;
        granted.resources.extend(resources.map(|it| (it.name, it.digest)));
        self.save(cwd, &granted)
    }

    pub(crate) fn describe(&self, cwd: &Path) -> Result<Workspace> {
        Ok(self.describe_with(&self.project(cwd)?, &self.resources(cwd)))
    }

    fn describe_with(&self, project: &Project, resources: &[Resource]) -> Workspace {
        let untrusted = self.untrusted(project, resources);
        let resource = |resource: &&Resource| Claim {
            kind: if resource.is_code { ClaimKind::Code } else { ClaimKind::Instructions },
            name: resource.name.clone(),
            detail: resources::preview(&resource.path),
            changed: project.granted.resources.contains_key(&resource.name),
        };
        let wider = each(project.wished_permissions)
            .into_iter()
            .zip(each(project.granted.permissions))
            .filter(|(wish, now)| wish.1 < now.1);
        let claim = |kind, name: String, detail: String| Claim { kind, name, detail, changed: false };
        let permissions = wider
            .map(|((name, wish), _)| claim(ClaimKind::Permission, name.into(), format!("{wish:?}").to_lowercase()));
        let roots = project.wished_folders.iter().filter(|folder| !project.granted.covers(folder)).map(|folder| {
            claim(
                ClaimKind::Root,
                folder.path.display().to_string(),
                if folder.access == Access::Read { "read-only" } else { "" }.into(),
            )
        });
        let setup = project.wished_setup.claims(&project.granted.setup);
        let claims: Vec<_> = untrusted.iter().map(resource).chain(permissions).chain(roots).chain(setup).collect();
        let cwd = project.cwd.display().to_string();
        let folder_name = project.cwd.file_name().map_or(cwd.clone(), |name| name.to_string_lossy().into());
        Workspace {
            id: workspaces::id_of(&project.cwd),
            name: self.given_name(&project.cwd).or(project.name.clone()).unwrap_or(folder_name),
            cwd,
            file: project.file.as_ref().map(|file| file.display().to_string()),
            roots: self.roots_of(project).describe(),
            trusted: claims.is_empty(),
            granted: project.granted != project.granted.revoked(),
            version: digest(format!("{claims:?}{:?}", untrusted.iter().map(|it| &it.digest).collect::<Vec<_>>())),
            claims,
            permissions: project.permissions,
            voice: project.voice,
            warnings: project.warnings.clone(),
            worktree: self.worktree(&workspaces::id_of(&project.cwd)).ok().map(|stored| stored.about),
        }
    }

    /// With a `version`, only if that is what there is to trust.
    pub(crate) fn trust(&self, cwd: &Path, version: Option<&str>) -> Result<Workspace> {
        let (mut project, resources) = (self.project(cwd)?, self.resources(cwd));
        if version.is_some() {
            resources.iter().try_for_each(Resource::check_size)?;
        }
        if version.is_some_and(|version| version != self.describe_with(&project, &resources).version) {
            return Err(ErrorCode::Conflict
                .because("The project has changed since it was shown")
                .hint("Look at it again."));
        }
        self.grant(&mut project, &resources)?;
        self.describe(cwd)
    }

    pub(crate) fn grant(&self, project: &mut Project, resources: &[Resource]) -> Result<()> {
        let granted = &mut project.granted;
        granted.resources.extend(resources.iter().map(|it| (it.name.clone(), it.digest.clone())));
        let wished =
            |access| project.wished_folders.iter().filter(|it| it.access == access).map(|it| it.path.clone()).collect();
        (granted.permissions, granted.roots, granted.readable) =
            (project.wished_permissions, wished(Access::Write), wished(Access::Read));
        project.wished_setup.grant(&mut granted.setup);
        granted.has_heard_pi = true;
        self.save(&project.cwd, granted)
    }

    /// Grants what the user's own change of the settings has widened, and nothing that was waiting before it.
    pub(crate) fn grant_change(&self, before: &Project, changes: &Map<String, Value>) -> Result<()> {
        let Project { mut granted, wished_permissions: new, wished_folders, wished_setup, cwd, .. } =
            self.project(&before.cwd)?;
        wished_setup.grant_change(&before.wished_setup, changes, &mut granted.setup);
        let (old, now) = (before.wished_permissions, granted.permissions);
        let pick = |of: fn(Permissions) -> Permission| of(if of(new) == of(old) { now } else { new });
        granted.permissions = Permissions {
            files: pick(|it| it.files),
            shell: pick(|it| it.shell),
            git: pick(|it| it.git),
            network: pick(|it| it.network),
        };
        for folder in wished_folders {
            if !before.wished_folders.iter().any(|it| (&it.path, it.access) == (&folder.path, folder.access)) {
                if folder.access == Access::Write { &mut granted.roots } else { &mut granted.readable }
                    .push(folder.path);
            }
        }
        self.save(&cwd, &granted)
    }

    pub(crate) fn distrust(&self, cwd: &Path) -> Result<Workspace> {
        self.save(cwd, &Granted { has_heard_pi: true, has_read_file: false, ..self.project(cwd)?.granted.revoked() })?;
        self.describe(cwd)
    }
}
