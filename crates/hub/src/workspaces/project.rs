//! A workspace as its file, the app's settings and the user's trust make it right now.

use crate::agent::mcp;
use crate::agent::setup::WishedSetup;
use crate::safety::trust::{CAREFUL, Granted, tightest};
use crate::store::Json;
use crate::{Hub, workspaces};
use parking_lot::Mutex;
use piazza_protocol::{DefaultModel, MemoryEntry, Permissions, Result, RoundsPlace, VoiceSwitches};
use piazza_workspace::{Access, Context, Folder, Manifest, Roots};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What each workspace file said when it could last be read.
pub type LastGood = Mutex<HashMap<PathBuf, Arc<Manifest>>>;

pub struct Project {
    pub cwd: PathBuf,
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub permissions: Permissions,
    /// Those in force.
    pub folders: Vec<Folder>,
    pub instructions: Vec<String>,
    pub skill_paths: Vec<PathBuf>,
    pub model: DefaultModel,
    pub rounds: RoundsPlace,
    pub voice: VoiceSwitches,
    pub warnings: Vec<String>,
    pub wished_permissions: Permissions,
    /// The folders that need trust, whether or not they have it.
    pub wished_folders: Vec<Folder>,
    pub wished_setup: WishedSetup,
    pub granted: Granted,
}

impl Project {
    pub fn folders_to(&self, access: Access) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().filter(move |folder| folder.access == access).map(|folder| folder.path.clone())
    }
}

impl Hub {
    /// Cheap enough for every tool call.
    pub(crate) fn project(&self, cwd: &Path) -> Result<Project> {
        let sql = "SELECT file, granted FROM workspaces WHERE id = ?";
        let row = self.store.query::<(Option<String>, _)>(sql, [workspaces::id_of(cwd)])?.pop();
        let (pinned, Json(stored)): (_, Json<Option<Granted>>) = row.unwrap_or((None, Json(None)));
        let mut granted = stored.clone().or_else(|| self.granted_to_main_worktree(cwd)).unwrap_or_default();
        let mut warnings = Vec::new();
        let pinned = pinned.map(PathBuf::from).filter(|file| file.is_file());
        let file = pinned.or_else(|| match &Manifest::files_in(cwd)[..] {
            [] => None,
            [only] => Some(only.clone()),
            _ => {
                warnings.push("This folder has several workspace files, so none is used. Open one of them.".into());
                None
            }
        });
        let bare = || Manifest { cwd: cwd.into(), ..Manifest::default() };
        let wish = file.as_ref().map_or_else(
            || Arc::new(bare()),
            |file| match self.read_manifest(file).map(Arc::new) {
                Ok(wish) => {
                    granted.has_read_file = true;
                    self.last_good.lock().insert(file.clone(), wish.clone());
                    wish
                }
                Err(error) => {
                    warnings.push(error.message);
                    // After a restart, only what has been granted is known of it.
                    let context =
                        granted.roots.iter().map(|path| Context { path: path.clone(), hidden: false }).collect();
                    let (cwd, permissions) = (cwd.into(), granted.permissions);
                    let known = || Arc::new(Manifest { cwd, context, permissions, ..granted.setup.as_file() });
                    self.last_good.lock().get(file).cloned().unwrap_or_else(known)
                }
            },
        );
        let is_unknown = file.is_some() && !granted.has_read_file;
        warnings.extend(wish.warnings.iter().cloned());
        warnings.extend(is_unknown.then(|| "Writes and commands ask until the workspace file can be read.".into()));
        warnings.extend((!wish.cwd.is_dir()).then(|| format!("The folder {} does not exist", wish.cwd.display())));

        let (settings, real) = (self.settings().unwrap_or_default(), cwd.canonicalize().unwrap_or_else(|_| cwd.into()));
        let apps = settings.memory.into_iter().map(|(name, memory)| (name, memory.entry())).collect();
        let (users, memory) =
            (self.memory(&apps, &BTreeMap::new(), &mut Vec::new()), self.memory(&apps, &wish.memory, &mut warnings));
        let root = |path: &PathBuf, hidden| Folder {
            path: path.clone(),
            access: if hidden { Access::Hidden } else { Access::Write },
            memory: None,
        };
        let context = wish.context.iter().filter(|it| it.path != real).map(|it| root(&it.path, it.hidden));
        let mut folders: Vec<_> = [root(&real, false)].into_iter().chain(context).chain(memory).collect();
        // A worktree has its parent's file.
        let is_worktree = |path: &Path| path == cwd && path.starts_with(self.worktree_shelf());
        // A file that names a folder beside its own as `cwd` widens access just as one more root would.
        let own_folder = file.as_ref().and_then(|file| file.parent()?.canonicalize().ok()).unwrap_or(real);
        let needs_trust = |folder: &Folder| {
            let is_users =
                |it: &Folder| it.path == folder.path && (it.access == Access::Write || folder.access == Access::Read);
            let is_own = folder.path.starts_with(&own_folder) || is_worktree(&folder.path);
            folder.access != Access::Hidden && !is_own && !users.iter().any(is_users)
        };
        let wished_folders = folders.iter().filter(|it| needs_trust(it)).cloned().collect();
        folders.retain_mut(|folder| {
            // Until it may be written, a memory folder of the app's is as the app has it.
            if needs_trust(folder) && !granted.covers(folder) && users.iter().any(|it| it.path == folder.path) {
                folder.access = Access::Read;
            }
            !needs_trust(folder) || granted.covers(folder)
        });
        granted.permissions = tightest(granted.permissions, wish.permissions);
        let shared = mcp::servers_in(&cwd.join(".mcp.json"), &mut warnings);
        let wished_setup = WishedSetup { file: wish.clone(), shared, apps: settings.mcp };
        wished_setup.tighten(&mut granted.setup);
        warnings.extend(wished_setup.warnings());
        let apps_skills = settings
            .skill_paths
            .iter()
            .map(|path| self.folders().expand(path))
            .filter(|it| it.is_absolute() && it.exists());
        let mut project = Project {
            cwd: cwd.into(),
            file,
            name: wish.name.clone(),
            // This stays out of the ratchet, so that mending the file needs no trust.
            permissions: if is_unknown { tightest(granted.permissions, CAREFUL) } else { granted.permissions },
            folders,
            instructions: wish.instructions.clone(),
            skill_paths: wish.skill_paths.iter().cloned().chain(apps_skills).collect(),
            model: wish.model.clone(),
            rounds: wish.rounds,
            voice: VoiceSwitches { input: wish.voice.input != Some(false), output: wish.voice.output != Some(false) },
            warnings,
            wished_permissions: wish.permissions,
            wished_folders,
            wished_setup,
            granted,
        };
        if !project.granted.has_heard_pi && self.folders().trusts(cwd) {
            self.grant(&mut project, &self.resources(cwd))?;
            return self.project(cwd);
        }
        if stored.as_ref() != Some(&project.granted) {
            self.save(cwd, &project.granted)?;
        }
        Ok(project)
    }

    /// The memory folders that are switched on. What a workspace says of one wins over what the app does.
    fn memory(
        &self,
        apps: &BTreeMap<String, MemoryEntry>,
        own: &BTreeMap<String, MemoryEntry>,
        warnings: &mut Vec<String>,
    ) -> Vec<Folder> {
        let folder = |name: &String| {
            let [own, app] = [own, apps].map(|all| all.get(name).cloned().unwrap_or_default());
            let app = if own.path.is_some() { MemoryEntry::default() } else { app };
            own.enabled.or(app.enabled).unwrap_or(true).then_some(())?;
            let path = own.path.or(app.path).map(|path| self.folders().expand(&path)).filter(|path| path.is_absolute());
            let path = path.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_dir());
            warnings.extend(
                path.is_none().then(|| format!("The memory {name:?} is left out, since its folder is not there")),
            );
            let access = if own.writable.or(app.writable) == Some(true) { Access::Write } else { Access::Read };
            Some(Folder { path: path?, access, memory: Some(name.clone()) })
        };
        apps.keys().chain(own.keys().filter(|name| !apps.contains_key(*name))).filter_map(folder).collect()
    }

    pub(crate) fn roots_of(&self, project: &Project) -> Roots {
        let cwd = project.cwd.canonicalize().unwrap_or_else(|_| project.cwd.clone());
        let mut folders = project.folders.clone();
        // The user has opened it, even if the agent may not write there yet.
        if !folders.iter().any(|folder| folder.path == cwd) {
            folders.insert(0, Folder { path: cwd.clone(), access: Access::Write, memory: None });
        }
        let mut credentials = self.places(project, &self.folders()).credentials;
        credentials.retain(|path| {
            folders.iter().any(|folder| path.starts_with(&folder.path) || folder.path.starts_with(path))
        });
        Roots { cwd, home: self.folders().home().into(), folders, credentials }
    }

    pub(crate) fn roots(&self, workspace: &str) -> Result<Roots> {
        Ok(self.roots_of(&self.project(&self.workspace_folder(workspace)?)?))
    }
}
