//! Piazza's two databases, and what becomes of them when the disk is full or they are damaged.
//!
//! Each module keeps the queries for its own tables.

use crate::now;
use parking_lot::Mutex;
use piazza_protocol::{Context, Error, ErrorCode, HubStatus, Result};
use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql, ffi};
use serde::{Serialize, de::DeserializeOwned};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tokio::sync::watch;

/// The format's version is how many of these have been applied. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1.sql")];
const INDEX_SCHEMA: &str = include_str!("index/schema.sql");
/// An index of any other version is made anew. It changes with the schema, and with the fields of `piazza_pi::Log`.
const INDEX_VERSION: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// What only Piazza knows. It is migrated and backed up.
    State,
    /// What Pi's files can tell again.
    Index,
}

pub struct Store {
    kind: Kind,
    path: PathBuf,
    db: Mutex<Connection>,
    status: watch::Sender<HubStatus>,
    was_replaced: AtomicBool,
    is_full: AtomicBool,
    /// When the last backup was made, and how many rows had changed by then.
    backed_up: Mutex<Option<(Instant, u64)>>,
}

fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
}

fn is_full(cause: &rusqlite::Error) -> bool {
    cause.sqlite_error().is_some_and(|it| it.code == DiskFull || it.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE)
}

impl Store {
    /// Problems are reported in `status`.
    pub fn open(private: &Path, kind: Kind, status: watch::Sender<HubStatus>) -> Result<Self> {
        let store = Self {
            kind,
            path: private.join(if kind == Kind::State { "state.db" } else { "index.db" }),
            db: Mutex::new(Connection::open_in_memory().context("Could not start SQLite")?),
            status,
            was_replaced: AtomicBool::new(false),
            is_full: AtomicBool::new(false),
            backed_up: Mutex::default(),
        };
        let is_blank = || Connection::open(&store.path).and_then(|db| version(&db)).is_ok_and(|version| version == 0);
        // Looking makes an empty file of one that is missing.
        let is_emptied = store.backup().exists() && is_blank();
        let db = match (!is_emptied).then(|| store.connect()) {
            Some(Ok(db)) => db,
            Some(Err(cause)) if !is_damage(&cause) => return Err(store.explain(&cause)),
            _ => store.replace()?,
        };
        if kind == Kind::State && version(&db).is_ok_and(|version| version as usize > MIGRATIONS.len()) {
            let error = ErrorCode::Setup.because(format!("{} was written by a newer Piazza", store.path.display()));
            let backup = before_migration(&store.path, MIGRATIONS.len());
            let way_back = match backup.exists() {
                true => {
                    format!("go back to how things were before that upgrade by copying {} over it", backup.display())
                }
                false => "set PIAZZA_DATA_DIR to another folder".into(),
            };
            return Err(error.hint(format!("Update Piazza, or {way_back}.")));
        }
        *store.db.lock() = db;
        Ok(store)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let db = Connection::open(&self.path)?;
        // A commit outlives the process without waiting for the disk, as Pi's own writes do.
        let synchronous = if self.kind == Kind::State { "NORMAL" } else { "OFF" };
        // The state is read near its newest rows, so more would only fill with old ones.
        let cache_kilobytes = if self.kind == Kind::State { 256 } else { 2000 };
        db.execute_batch(&format!(
            "PRAGMA synchronous = {synchronous}; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;
             PRAGMA cache_size = -{cache_kilobytes}"
        ))?;
        match (self.kind, version(&db)?) {
            (Kind::State, _) => migrate(&db, &self.path, &MIGRATIONS)?,
            (Kind::Index, INDEX_VERSION) => {}
            (Kind::Index, 0) => apply(&db, INDEX_SCHEMA, INDEX_VERSION as usize)?,
            (Kind::Index, _) => {
                drop(db);
                return fs::remove_file(&self.path)
                    .map_err(|_| rusqlite::Error::InvalidPath(self.path.clone()))
                    .and_then(|()| self.connect());
            }
        }
        Ok(db)
    }

    fn beside(&self, ending: &str) -> PathBuf {
        format!("{}{ending}", self.path.display()).into()
    }

    fn backup(&self) -> PathBuf {
        self.beside(".backup")
    }

    /// Sets a damaged file aside, and starts from the backup or from nothing.
    fn replace(&self) -> Result<Connection> {
        let aside = if self.kind == Kind::State { format!(".damaged-{}", now()) } else { ".damaged".into() };
        fs::rename(&self.path, self.beside(&aside))
            .context(format_args!("Could not set {} aside", self.path.display()))?;
        drop((
            fs::rename(self.beside("-wal"), self.beside(&format!("{aside}-wal"))),
            fs::remove_file(self.beside("-shm")),
        ));
        let is_sound = |db: Connection| db.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0));
        let backup = Some(self.backup())
            .filter(|it| it.exists() && Connection::open(it).and_then(is_sound).is_ok_and(|it| it == "ok"));
        if let Some(backup) = &backup {
            // A rename needs no free space, and the next backup follows at once.
            fs::rename(backup, &self.path).context(format_args!("Could not restore {}", backup.display()))?;
        }
        let db = self.connect().map_err(|cause| self.explain(&cause))?;
        let outcome = match (self.kind, backup) {
            (Kind::Index, _) => "The index is being rebuilt from Pi's files. Nothing is lost.",
            (Kind::State, Some(_)) => {
                let held =
                    ErrorCode::Conflict.because("The queue was restored from a backup, and may have been sent since");
                let hold = "UPDATE sessions SET problem = ? WHERE id IN (SELECT session FROM queue)";
                db.execute(hold, [Json(held.hint("Remove what was sent, then skip."))])
                    .map_err(|it| self.explain(&it))?;
                "Its last backup has been restored, which may lack the last minute. Conversations are in Pi's files, and whole."
            }
            (Kind::State, None) => {
                "There was no backup, so workspaces, rules, secrets and devices start empty. Conversations are in Pi's files, and whole."
            }
        };
        let problem =
            format!("{} was damaged, and has been set aside as {}", self.path.display(), self.beside(&aside).display());
        self.report(ErrorCode::Failed.because(problem).hint(outcome));
        self.was_replaced.store(true, Ordering::Relaxed);
        Ok(db)
    }

    /// True once after each replacement, when the owner has to write again what it knows.
    pub fn was_replaced(&self) -> bool {
        self.was_replaced.swap(false, Ordering::Relaxed)
    }

    fn full(&self) -> Error {
        let error =
            ErrorCode::Failed.because(format!("The disk is full, so {} cannot be written", self.path.display()));
        error.hint("Free some space, then try again. Nothing that Piazza has accepted is lost.")
    }

    fn explain(&self, cause: &rusqlite::Error) -> Error {
        if !is_full(cause) {
            return ErrorCode::Failed.because(format!("Could not use {}: {cause}", self.path.display()));
        }
        if !self.is_full.swap(true, Ordering::Relaxed) {
            self.report(self.full());
        }
        self.full()
    }

    fn report(&self, problem: Error) {
        self.status.send_modify(|status| status.problems.push(problem));
    }

    fn reconnect(&self, db: &mut Connection) -> Result<()> {
        // The old connection must be closed before its files are moved.
        *db = Connection::open_in_memory().map_err(|cause| self.explain(&cause))?;
        self.replace().map(|new| *db = new)
    }

    fn with<T>(&self, work: impl Fn(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut db = self.db.lock();
        let changes = db.total_changes();
        let mut done = work(&mut db);
        if done.as_ref().is_err_and(is_damage) {
            self.reconnect(&mut db)?;
            // What was meant for the old index may build on what that had.
            if self.kind == Kind::State {
                done = work(&mut db);
            }
        }
        if done.is_ok() && db.total_changes() > changes && self.is_full.swap(false, Ordering::Relaxed) {
            self.status.send_modify(|status| status.problems.retain(|problem| *problem != self.full()));
        }
        done.map_err(|cause| self.explain(&cause))
    }

    /// Returns how many rows changed.
    pub fn execute(&self, sql: &str, params: impl Params + Clone) -> Result<usize> {
        self.with(|db| db.prepare_cached(sql)?.execute(params.clone()))
    }

    /// Returns the rows, as tuples.
    pub fn query<T>(&self, sql: &str, params: impl Params + Clone) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        self.with(|db| db.prepare_cached(sql)?.query_map(params.clone(), |row| row.try_into())?.collect())
    }

    pub fn transaction<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|db| db.transaction().and_then(|it| work(&it).and_then(|result| it.commit().map(|()| result))))
    }

    /// Leaves all in the one file, for those who copy it.
    pub fn close(&self) {
        drop(self.db.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"));
    }

    /// Makes a backup if anything has changed, and the last is older than `age`.
    pub fn back_up(&self, age: Duration) {
        let (mut last, changes) = (self.backed_up.lock(), self.db.lock().total_changes());
        if last.is_some_and(|(time, old)| old == changes || time.elapsed() < age) && self.backup().exists() {
            return;
        }
        *last = Some((Instant::now(), changes));
        let new = self.beside(".backup-new");
        drop(fs::remove_file(&new));
        // A connection of its own holds nobody up. It reads every row, so no damage gets into the backup.
        match Connection::open(&self.path).and_then(|db| db.execute("VACUUM INTO ?", [new.to_string_lossy()])) {
            Ok(_) => {
                drop(fs::File::open(&new).and_then(|it| it.sync_all()).and_then(|()| fs::rename(&new, self.backup())))
            }
            Err(cause) if is_damage(&cause) => drop(self.reconnect(&mut self.db.lock())),
            Err(_) => drop(fs::remove_file(&new)),
        }
    }
}

fn version(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn apply(db: &Connection, sql: &str, version: usize) -> rusqlite::Result<()> {
    db.execute_batch(&format!("BEGIN; {sql}; PRAGMA user_version = {version}; COMMIT"))
}

/// Where a database is kept as it last was in this format.
fn before_migration(path: &Path, format: usize) -> PathBuf {
    format!("{}.format-{format}", path.display()).into()
}

/// All or nothing, and nothing without a backup, so the older Piazza can always go on.
fn migrate(db: &Connection, path: &Path, migrations: &[&str]) -> rusqlite::Result<()> {
    let done = version(db)? as usize;
    if done >= migrations.len() {
        return Ok(());
    }
    if done > 0 {
        let backup = before_migration(path, done);
        drop(fs::remove_file(&backup));
        db.execute("VACUUM INTO ?", [backup.to_string_lossy()]).inspect_err(|_| drop(fs::remove_file(&backup)))?;
        let synced = fs::File::options().append(true).open(&backup).and_then(|it| it.sync_all());
        synced.map_err(|_| rusqlite::Error::InvalidPath(backup))?;
    }
    apply(db, &migrations[done..].join(";\n"), migrations.len())
}

/// A column that holds JSON.
#[derive(Clone)]
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0).map_err(|it| rusqlite::Error::ToSqlConversionFailure(it.into()))?.to_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The format, and the workspace's path.
    fn state(path: &Path) -> (usize, String) {
        let db = Connection::open(path).unwrap();
        (version(&db).unwrap() as usize, db.query_row("SELECT path FROM workspaces", [], |row| row.get(0)).unwrap())
    }

    #[test]
    fn a_migration_comes_after_a_backup_and_is_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Kind::State, watch::Sender::default()).unwrap();
        store.execute("INSERT INTO workspaces (id, path) VALUES ('1', 'old')", []).unwrap();
        let (path, today, change) = (&store.path, MIGRATIONS.len(), "UPDATE workspaces SET path = 'new'");
        let upgrade =
            |more: &[&str]| migrate(&Connection::open(path).unwrap(), path, &[&MIGRATIONS[..], more].concat());
        let backup = before_migration(path, today);
        upgrade(&[]).unwrap();
        assert!(!backup.exists() && !before_migration(path, 0).exists());

        fs::create_dir(&backup).unwrap();
        upgrade(&[change]).unwrap_err();
        fs::remove_dir(&backup).unwrap();
        upgrade(&[change, "DROP TABLE missing"]).unwrap_err();
        assert_eq!(state(path), (today, "old".into()));

        upgrade(&[change]).unwrap();
        assert_eq!([state(path), state(&backup)], [(today + 1, "new".into()), (today, "old".into())]);
    }
}
