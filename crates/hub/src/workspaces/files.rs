//! What the hub adds to a workspace's files: the trash, the user's editor, go-to-file's memory, and watching.

use crate::{Hub, now, private_folder, random_id};
use parking_lot::Mutex;
use piazza_exec::platform;
use piazza_protocol::{Context, ErrorCode, FilesChanged, GitChange, Result, Watch};
use piazza_workspace::git::{self, Repository};
use piazza_workspace::{Paths, Roots, Watcher};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TRASH_KEPT_MS: u64 = 30 * 24 * 60 * 60 * 1000;
pub const MAX_WATCHED: usize = 1000;
/// For so long go-to-file does not look at the disk again, and for so long it remembers.
const FRESH: Duration = Duration::from_secs(10);
const REMEMBERED: Duration = Duration::from_secs(300);
/// The first keystroke of a name can wait for a walk of so many files.
const FEW: usize = 3000;
const TYPING: Duration = Duration::from_secs(2);

struct Remembered {
    paths: Arc<Paths>,
    walked: Instant,
    is_stale: bool,
}

#[derive(Default)]
pub struct Finder(Mutex<HashMap<PathBuf, Remembered>>);

impl Finder {
    pub fn expire(&self) {
        self.0.lock().retain(|_, it| it.walked.elapsed() < REMEMBERED);
    }

    fn walk(&self, roots: &Roots) -> Arc<Paths> {
        let paths = Arc::new(Paths::of(roots));
        self.0
            .lock()
            .insert(roots.cwd.clone(), Remembered { paths: paths.clone(), walked: Instant::now(), is_stale: false });
        paths
    }
}

/// How an editor is told of a line.
fn place_for(editor: &str, file: &str, line: u32) -> Vec<String> {
    match &*Path::new(editor).file_stem().unwrap_or_default().to_string_lossy() {
        "vi" | "vim" | "gvim" | "nvim" | "nano" | "emacs" | "emacsclient" | "gedit" => {
            vec![format!("+{line}"), file.into()]
        }
        "idea" | "pycharm" | "webstorm" | "rustrover" | "goland" | "clion" | "kate" | "mate" => {
            vec!["--line".into(), line.to_string(), file.into()]
        }
        "subl" | "zed" | "hx" => vec![format!("{file}:{line}")],
        _ => vec!["--goto".into(), format!("{file}:{line}")],
    }
}

impl Hub {
    /// Some file of the workspace in this folder has changed, or may have.
    pub(crate) fn files_changed(&self, cwd: &Path) {
        self.finder.0.lock().entry(cwd.into()).and_modify(|it| it.is_stale = true);
        self.index.outdate(cwd);
        self.revise_workspaces();
    }

    pub(crate) fn paths(self: &Arc<Self>, roots: Roots) -> Arc<Paths> {
        let mut all = self.finder.0.lock();
        let Some(old) = all
            .get_mut(&roots.cwd)
            .filter(|old| old.paths.count() > FEW || (!old.is_stale && old.walked.elapsed() < TYPING))
        else {
            drop(all);
            return self.finder.walk(&roots);
        };
        if old.is_stale || old.walked.elapsed() > FRESH {
            (old.is_stale, old.walked) = (false, Instant::now());
            let hub = self.clone();
            tokio::task::spawn_blocking(move || hub.finder.walk(&roots));
        }
        old.paths.clone()
    }

    pub(crate) fn git_status(&self, roots: &Roots) -> Vec<GitChange> {
        let env = self.env();
        let changes = roots.shown().filter_map(|folder| git::status(&folder.path, &env)).flatten();
        changes.map(|(path, mark)| GitChange { path: roots.relative(&path), mark }).collect()
    }

    /// What is in there is named by the time of its deletion.
    fn trash(&self) -> PathBuf {
        private_folder(&self.config.data).join("trash")
    }

    pub(crate) fn delete_file(&self, roots: &Roots, path: &str) -> Result<String> {
        fs::create_dir_all(self.trash()).context("Could not make the trash")?;
        for old in fs::read_dir(self.trash()).into_iter().flatten().flatten() {
            let time = old.file_name().to_str().and_then(|name| name.split('-').next()?.parse::<u64>().ok());
            if time.is_some_and(|time| now().saturating_sub(time) > TRASH_KEPT_MS) {
                drop(fs::remove_file(old.path()).or_else(|_| fs::remove_dir_all(old.path())));
            }
        }
        let name: String = Path::new(path).file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let id = format!("{}-{}-{name}", now(), &random_id()[..8]);
        roots.take_out(path, &self.trash().join(&id)).map(|()| id)
    }

    pub(crate) fn restore_file(&self, roots: &Roots, id: &str, path: &str) -> Result<()> {
        let kept = fs::read_dir(self.trash()).into_iter().flatten().flatten().find(|entry| entry.file_name() == id);
        roots.bring_in(&kept.ok_or_else(|| ErrorCode::NotFound.because("That is not in the trash"))?.path(), path)
    }

    /// The editor is the user's own program, and outlives Piazza.
    pub(crate) fn open_editor(&self, roots: &Roots, path: &str, line: u32) -> Result<()> {
        let (file, env) = (roots.readable(path)?, self.env());
        let setting = env.get("PIAZZA_EDITOR").filter(|it| !it.trim().is_empty()).map_or("code", String::as_str);
        let words =
            if Path::new(setting).is_file() { vec![setting.into()] } else { shlex::split(setting).unwrap_or_default() };
        let (editor, options) = words.split_first().map_or((setting, &[][..]), |(first, rest)| (first, rest));
        let mut command = self.users_command(&[editor]);
        command.args(options).args(place_for(editor, &file.to_string_lossy(), line.max(1)));
        platform::lead_group(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).as_std_mut());
        let failed = |cause| ErrorCode::Setup.because(format!("Could not start the editor {editor}: {cause}"));
        command.spawn().map(drop).map_err(|cause| failed(cause).hint("Set PIAZZA_EDITOR to your editor's command."))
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
        real.extend(roots.shown().filter_map(|folder| Repository::of(&folder.path)).map(|it| it.common.join("index")));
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
