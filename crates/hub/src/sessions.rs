//! The sessions of a hub: finding, opening and importing them.

use crate::Hub;
use crate::index::twin_id;
use crate::session::{Choice, Handle, Limits, Record};
use parking_lot::Mutex;
use piazza_pi::{Copy, Folders, Header, Log, Reach};
use piazza_protocol::{Context, DefaultModel, Error, ErrorCode, ModelRef, Result};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::block_in_place;
use tokio::time::timeout;

/// How long a session that nobody looks at stays in memory.
const UNWATCHED: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Sessions {
    open: Mutex<HashMap<String, Handle>>,
}

impl Sessions {
    pub fn get(&self, id: &str) -> Option<Handle> {
        self.open.lock().get(id).cloned()
    }

    pub fn all(&self) -> Vec<Handle> {
        self.open.lock().values().cloned().collect()
    }

    /// Has each session look again at what governs it.
    pub fn review_safety(&self) {
        self.all().iter().for_each(|handle| handle.update(|session| session.review_safety()));
    }

    /// Has each session take in what others have written.
    pub fn catch_up(&self) {
        self.all().iter().for_each(|handle| handle.update(|session| session.catch_up()));
    }

    pub fn any_busy(&self) -> bool {
        self.all().iter().any(|handle| handle.read(|session| session.is_busy()))
    }

    /// Drops those that nobody needs. None of them can be opened again before `forgotten` has had its id.
    pub fn forget_unwatched(&self, forgotten: impl Fn(String)) {
        self.open.lock().extract_if(|_, handle| handle.is_forgotten(UNWATCHED)).for_each(|(id, _)| forgotten(id));
    }

    /// Lets each session take in the end of its Pi.
    pub async fn close(&self) {
        for handle in self.all() {
            drop(timeout(Duration::from_secs(1), handle.until(|session| !session.is_busy())).await);
            handle.update(|session| session.let_pi_go());
        }
    }
}

fn no_session(name: &str) -> Error {
    let error = ErrorCode::Invalid.because(format!("{name} is not a Pi session"));
    error.hint("A session file is JSON lines in UTF-8, and starts with a header of the type \"session\".")
}

impl Hub {
    /// The record of a session that has no file yet.
    pub(crate) fn new_record(&self, cwd: &Path, folders: &Folders) -> Record {
        let (id, file) = folders.new_session(cwd);
        let DefaultModel { provider, model, thinking } = self.project(cwd).map(|it| it.model).unwrap_or_default();
        let choice = Choice { model: provider.zip(model).map(|(provider, id)| ModelRef { provider, id }), thinking };
        let limits = Limits { preset: self.settings().unwrap_or_default().preset, ..Limits::default() };
        Record {
            id,
            file: piazza_pi::real_path(&file).unwrap_or(file),
            cwd: cwd.into(),
            own: true,
            choice,
            limits,
            ..Record::default()
        }
    }

    pub(crate) fn add_session(&self, record: Record) -> Result<String> {
        record.save(&self.store)?;
        self.index.touch(&record.file);
        Ok(record.id)
    }

    pub(crate) fn session(self: &Arc<Self>, id: &str) -> Result<Handle> {
        if let Some(handle) = self.sessions.get(id) {
            return Ok(handle);
        }
        block_in_place(|| {
            let unknown = || ErrorCode::NotFound.because(format!("There is no session {id:?}"));
            let loaded =
                Handle::open(self, self.record(id)?.ok_or_else(|| unknown().hint("Check the id, or give the file."))?)?;
            // Of two that were opened at once, only the one that is kept ever acts.
            let handle = self.sessions.open.lock().entry(id.into()).or_insert(loaded).clone();
            handle.update(|_| ());
            // Wakes the housekeeping, which follows what others write.
            self.status.send_modify(|_| ());
            Ok(handle)
        })
    }

    fn record(self: &Arc<Self>, id: &str) -> Result<Option<Record>> {
        let old = Record::load(&self.store, id)?;
        if old.as_ref().is_some_and(|record| record.own || record.file.exists()) {
            return Ok(old);
        }
        let file = self.index.file_of(id).or_else(|| {
            self.find_all_sessions();
            self.index.file_of(id)
        });
        let Some((Ok(Some(header)), file)) = file.map(|file| (Header::read(&file), file)) else { return Ok(None) };
        // A known id follows its file to a new place.
        let record = Record { id: id.into(), file, cwd: header.cwd, ..old.unwrap_or_default() };
        // A session can be read when nothing can be written.
        drop(record.save(&self.store));
        Ok(Some(record))
    }

    pub(crate) fn session_in_file(self: &Arc<Self>, path: &str) -> Result<String> {
        let unreadable = |cause| ErrorCode::NotFound.because(format!("Could not open {path}: {cause}"));
        let file = self.folders().expand(path).canonicalize().map_err(unreadable)?;
        let header = file.is_file().then(|| Header::read(&file)).transpose().map_err(unreadable)?.flatten();
        let header = header.ok_or_else(|| no_session(path))?;
        if Record::of_file(&self.store, &file)?.is_none() {
            // It may be a copy, whose id is the original's.
            self.find_all_sessions();
        }
        self.adopt(&file, header)
    }

    /// Gives a file a record, which fixes its id.
    fn adopt(&self, file: &Path, Header { id, cwd, .. }: Header) -> Result<String> {
        if let Some(record) = Record::of_file(&self.store, file)? {
            return Ok(record.id);
        }
        let id = self.index.id_of(file).unwrap_or(if self.has_session(&id)? { twin_id(&id, file) } else { id });
        self.add_session(Record { id, file: file.into(), cwd, ..Record::default() })
    }

    fn has_session(&self, id: &str) -> Result<bool> {
        Ok(self.index.file_of(id).is_some() || Record::load(&self.store, id)?.is_some_and(|it| it.file.exists()))
    }

    /// The one that `pi --continue` would take.
    pub(crate) fn newest_session(&self, cwd: &Path, folders: &Folders) -> Result<Option<String>> {
        let files = folders.sessions_of(cwd).canonicalize().and_then(fs::read_dir).into_iter().flatten().flatten();
        let mut files: Vec<_> =
            files.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "jsonl")).collect();
        files.sort_by_cached_key(|file| Reverse((file.metadata().and_then(|it| it.modified()).ok(), file.clone())));
        let begun = |file: &Path| {
            let (header, mut log) = (Header::read(file).ok()??, Log::new(file, &[]));
            (header.cwd == cwd && log.read(Reach::FirstPrompt).is_ok() && log.has_messages()).then_some(header)
        };
        files.iter().find_map(|file| Some(self.adopt(file, begun(file)?))).transpose()
    }

    pub(crate) fn import(self: &Arc<Self>, attachment: &str, cwd: &Path) -> Result<String> {
        let (upload, name) = (self.attachments.path(attachment)?, self.attachments.describe(attachment)?.name);
        let failed = format!("Could not read {name}");
        let header = Header::read(&upload).context(&failed)?.ok_or_else(|| no_session(&name))?;
        let mut log = Log::new(&upload, &[]);
        log.read(Reach::End).context(&failed)?;
        if !log.has_messages() {
            return Err(ErrorCode::Invalid.because(format!("{name} has no messages")));
        }
        self.find_all_sessions();
        let record = Record { own: false, ..self.new_record(cwd, &self.folders()) };
        log.copy_all(&Copy { id: &record.id, file: &record.file, cwd, is_fork: self.has_session(&header.id)? })?;
        drop(upload.parent().map(fs::remove_dir_all));
        self.add_session(record)
    }

    pub(crate) fn empty_trash(self: &Arc<Self>) -> Result<()> {
        for (id, file) in self.trashed()? {
            fs::remove_file(&file).context(format_args!("Could not remove {}", file.display()))?;
            self.index.touch(&file);
            self.sessions.open.lock().remove(&id);
            self.store.execute("DELETE FROM sessions WHERE id = ?", [id])?;
        }
        Ok(())
    }
}
