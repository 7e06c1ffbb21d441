//! The folders that the user works in, and all that belongs to one.

pub mod browser;
pub mod comments;
pub mod diffs;
pub mod editor;
pub mod element_source;
pub mod finder;
pub mod git;
pub mod project;
pub mod terminals;
pub mod trash;
pub mod watch;
pub mod worktrees;

use crate::safety::conceal;
use crate::{Hub, digest, now, one_line};
use piazza_protocol::{Context, ErrorCode, Folder, Folders, Result, Workspace};
use piazza_workspace::{Manifest, jsonc};
use serde_json::{Map, Value};
use std::fs;
use std::path::{Path, PathBuf};

/// The same for a folder on every start, and known before the folder is opened.
pub fn id_of(cwd: &Path) -> String {
    digest(cwd.as_os_str().as_encoded_bytes())[..12].into()
}

fn file_for(folder: &Path, name: &str) -> PathBuf {
    let words: Vec<_> = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).take(6).collect();
    folder.join(format!(
        "{}.workspace.json",
        if words.is_empty() { "piazza".into() } else { words.join("-").to_lowercase() }
    ))
}

impl Hub {
    /// The real path of something that exists.
    pub(crate) fn real_path(&self, path: &str) -> Result<PathBuf> {
        let expanded = self.folders().expand(path);
        if !expanded.is_absolute() {
            let error = ErrorCode::Invalid.because(format!("{path:?} is not an absolute path"));
            return Err(error.hint("Start it with / or ~."));
        }
        let real = expanded.canonicalize();
        match real.map_err(|cause| ErrorCode::NotFound.because(format!("Could not open {path}: {cause}")))? {
            real if real.to_str().is_none() => {
                Err(ErrorCode::Invalid.because(format!("{real:?} is not named in UTF-8")))
            }
            real => Ok(real),
        }
    }

    pub(crate) fn read_manifest(&self, file: &Path) -> Result<Manifest> {
        Manifest::read(file, |path| self.folders().expand(path))
    }

    pub(crate) fn open_workspace(&self, path: &str, trust: Option<bool>) -> Result<Workspace> {
        let path = self.real_path(path)?;
        let (cwd, file) = if path.is_file() {
            (self.read_manifest(&path)?.cwd, Some(path))
        } else {
            // A folder opens even if its file is broken or points nowhere. The warnings say so.
            let file = <[_; 1]>::try_from(Manifest::files_in(&path)).ok().map(|[file]| file);
            let cwd = file.as_ref().and_then(|file| self.read_manifest(file).ok()).map(|it| it.cwd);
            (cwd.filter(|cwd| cwd.is_dir()).unwrap_or(path), file)
        };
        if !cwd.is_dir() {
            return Err(
                ErrorCode::NotFound.because(format!("The workspace's folder, {}, does not exist", cwd.display()))
            );
        }
        self.store.execute(
            "INSERT INTO workspaces (id, path, file, used_at) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET file = ?3, used_at = ?4",
            (id_of(&cwd), cwd.to_string_lossy(), file.map(|file| file.display().to_string()), now() as i64),
        )?;
        self.index.cover(&self.folders().sessions_of(&cwd));
        self.revise();
        match trust {
            Some(true) => self.trust(&cwd, None),
            Some(false) => self.distrust(&cwd),
            None => self.describe(&cwd),
        }
    }

    pub(crate) fn workspace_folder(&self, id: &str) -> Result<PathBuf> {
        let row = self.store.query::<(String,)>("SELECT path FROM workspaces WHERE id = ?", [id])?.pop();
        let unknown = || ErrorCode::NotFound.because(format!("There is no workspace {id:?}"));
        let path = row.map(|(path,)| path).or_else(|| self.index.folder_of(id));
        path.map(PathBuf::from).ok_or_else(|| unknown().hint("`workspace.open` returns a folder's id."))
    }

    pub(crate) fn present_folder(&self, workspace: &str) -> Result<PathBuf> {
        let cwd = self.workspace_folder(workspace)?;
        let gone = ErrorCode::NotFound.because(format!("The folder {} is gone", cwd.display())).hint("Open another.");
        if cwd.is_dir() { Ok(cwd) } else { Err(gone) }
    }

    /// What the user calls a workspace, if not by its own name.
    pub(crate) fn given_name(&self, cwd: &Path) -> Option<String> {
        self.store.query::<(_,)>("SELECT name FROM workspaces WHERE id = ?", [id_of(cwd)]).ok()?.pop()?.0
    }

    pub(crate) fn rename_workspace(&self, id: &str, name: &str) -> Result<Workspace> {
        let (cwd, name) = (self.workspace_folder(id)?, one_line(name)?);
        let sql = "INSERT INTO workspaces (id, path, name) VALUES (?1, ?2, nullif(?3, '')) ON CONFLICT DO UPDATE SET name = excluded.name";
        self.store.execute(sql, (id, cwd.to_string_lossy(), name))?;
        self.revise();
        self.describe(&cwd)
    }

    pub(crate) fn create_workspace(&self, folder: &str, name: &str) -> Result<Workspace> {
        let name = one_line(name)?;
        let file = file_for(&self.real_path(folder)?, &name);
        if file.exists() {
            return Err(ErrorCode::Conflict
                .because(format!("{} is there already", file.display()))
                .hint("Open it, or choose another name."));
        }
        self.write_manifest(&file, &Map::from_iter([("name".into(), name.into())]), None)?;
        self.open_workspace(&file.to_string_lossy(), None)
    }

    pub(crate) fn workspace_settings(&self, id: &str) -> Result<Value> {
        let file = self.project(&self.workspace_folder(id)?)?.file;
        let fields = file.map(|file| self.read_manifest(&file)).transpose()?.unwrap_or_default().fields;
        Ok(conceal::workspace_file(fields.into()))
    }

    pub(crate) fn configure(&self, id: &str, changes: &Map<String, Value>) -> Result<Workspace> {
        let before = self.project(&self.workspace_folder(id)?)?;
        let (cwd, changes) = (&before.cwd, &mut changes.clone());
        conceal::keep_stored(changes);
        if before.file.is_none() && !Manifest::files_in(cwd).is_empty() {
            return Err(ErrorCode::Conflict
                .because("This folder has several workspace files")
                .hint("Open one of them."));
        }
        let file = before
            .file
            .clone()
            .unwrap_or_else(|| file_for(cwd, &cwd.file_name().unwrap_or_default().to_string_lossy()));
        self.write_manifest(&file, changes, Some(cwd))?;
        self.store.execute("UPDATE workspaces SET file = ? WHERE id = ?", (file.to_string_lossy(), id))?;
        self.grant_change(&before, changes)?;
        self.revise();
        self.describe(cwd)
    }

    fn write_manifest(&self, file: &Path, changes: &Map<String, Value>, cwd: Option<&Path>) -> Result<()> {
        let (folders, _editing) = (self.folders(), jsonc::EDITING.lock());
        let (text, new) = Manifest::patched(file, changes, |path| folders.expand(path))?;
        if changes.contains_key("cwd") && cwd.is_some_and(|cwd| cwd != new.cwd) {
            let error = ErrorCode::Invalid.because("A workspace is known by its folder, so `cwd` cannot be changed");
            return Err(error.hint("Open the other folder as a workspace of its own."));
        }
        jsonc::save(file, &text).context(format_args!("Could not write {}", file.display()))
    }

    /// What it has been allowed or denied stays, since its sessions can still go on.
    pub(crate) fn remove_workspace(&self, id: &str) -> Result<()> {
        self.workspace_folder(id)?;
        self.store.execute("UPDATE workspaces SET used_at = 0, name = NULL WHERE id = ?", [id]).map(|_| self.revise())
    }

    /// The most recently used first.
    pub(crate) fn workspace_folders(&self) -> Result<Vec<PathBuf>> {
        let rows =
            self.store.query::<(String,)>("SELECT path FROM workspaces WHERE used_at > 0 ORDER BY used_at DESC", [])?;
        Ok(rows.into_iter().map(|(path,)| path.into()).collect())
    }

    pub(crate) fn list_folders(&self, path: &str) -> Result<Folders> {
        let path = self.real_path(path)?;
        let entries = fs::read_dir(&path)
            .map_err(|cause| ErrorCode::Forbidden.because(format!("Could not list {}: {cause}", path.display())))?;
        let folder = |entry: fs::DirEntry| {
            let path = Some(entry.path()).filter(|path| path.is_dir())?;
            let (name, repository) = (entry.file_name().into_string().ok()?, path.join(".git").exists());
            Some(Folder { name, path: path.to_str()?.into(), repository })
        };
        let mut folders: Vec<_> = entries.flatten().filter_map(folder).collect();
        folders.sort_by_cached_key(|folder| folder.name.to_lowercase());
        let text = |path: &Path| path.display().to_string();
        let workspace_files = Manifest::files_in(&path).iter().map(|file| text(file)).collect();
        Ok(Folders {
            workspace_files,
            parent: path.parent().map(text),
            path: text(&path),
            home: text(self.folders().home()),
            folders,
        })
    }
}
