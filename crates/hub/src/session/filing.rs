//! Where a session is kept: its marks, the trash and its folder.

use super::Session;
use super::record::or_warn;
use crate::index::{TRASHED, is_trashed};
use piazza_protocol::{Context, ErrorCode, Mark, Result};
use std::fs;
use std::path::PathBuf;

impl Session {
    pub fn mark(&mut self, mark: &Mark) -> Result<()> {
        self.record.change(&self.hub.store, |record| {
            record.marks.pinned = mark.pinned.unwrap_or(record.marks.pinned);
            record.marks.archived = mark.archived.unwrap_or(record.marks.archived);
            record.marks.unread = mark.unread.unwrap_or(record.marks.unread);
        })
    }

    /// A run has come to an end that the user has not brought about, nor a script waited for.
    pub(super) fn mark_unread(&mut self) {
        if !self.work.stopping && self.unattended.is_none() && self.recovery.due.is_none() {
            self.has_news = true;
            or_warn(self.record.change(&self.hub.store, |record| record.marks.unread = true));
        }
    }

    pub(super) fn is_deleted(&self) -> bool {
        is_trashed(&self.record.file) || (!self.record.own && self.transcript.log().is_empty())
    }

    pub(super) fn require_present(&self) -> Result<()> {
        let error = ErrorCode::Conflict.because("The session has been deleted");
        if self.is_deleted() { Err(error.hint("Restore it from the trash, or start another.")) } else { Ok(()) }
    }

    pub fn delete(&mut self) -> Result<()> {
        if self.is_deleted() {
            return Ok(());
        }
        self.require_idle()?;
        self.require_sole_writer()?;
        // An extension that writes as Pi shuts down would bring the file back.
        self.ready_pi().inspect(|pi| pi.kill());
        self.let_pi_go();
        self.transcript.ensure_file(&self.record.id)?;
        self.rename_file(self.record.file.with_added_extension(TRASHED))
    }

    pub fn restore(&mut self) -> Result<()> {
        if is_trashed(&self.record.file) {
            self.rename_file(self.record.file.with_extension(""))
        } else {
            self.require_present()
                .map_err(|_| ErrorCode::NotFound.because("The session's file has been removed for good"))
        }
    }

    fn rename_file(&mut self, new: PathBuf) -> Result<()> {
        let old = self.record.file.clone();
        if new.exists() {
            return Err(ErrorCode::Conflict
                .because(format!("{} is in the way", new.display()))
                .hint("Move or remove it."));
        }
        fs::rename(&old, &new).context(format_args!("Could not move {}", old.display()))?;
        self.transcript.relocate(&new, &self.record.cwd);
        self.record.file = new;
        // Deleting is how a full disk is made to work again, and the file's name alone says that it is in the trash.
        self.or_save_later(self.record.save(&self.hub.store));
        self.hub.index.touch(&old);
        Ok(())
    }

    pub fn relocate(&mut self, path: &str) -> Result<()> {
        self.require_idle()?;
        let cwd = Some(self.hub.real_path(path)?).filter(|cwd| cwd.is_dir());
        let cwd = cwd.ok_or_else(|| ErrorCode::Invalid.because(format!("{path} is not a folder")))?;
        self.let_pi_go();
        // What was allowed in one folder is not in another.
        self.record.change(&self.hub.store, |record| (record.cwd, record.limits.granted) = (cwd, Vec::new()))?;
        self.transcript.relocate(&self.record.file, &self.record.cwd);
        self.hub.index.review(&self.record.file);
        self.folder_gone = false;
        self.review_safety();
        self.feed.reset();
        self.announce();
        Ok(())
    }
}
