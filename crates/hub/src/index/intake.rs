//! Reads what is new in session files, and writes it to the index.

use super::crawl::Found;
use super::search::{self, PLACE_BITS};
use super::{Index, is_trashed, twin_id};
use crate::session::Record;
use crate::{Hub, workspaces};
use piazza_pi::{Header, Log, News, Reach};
use piazza_protocol::Result;
use rusqlite::{Connection, OptionalExtension};
use std::path::{Path, PathBuf};

const QUARTER_HOUR: u64 = 15 * 60 * 1000;

struct Reading<'a> {
    found: &'a Found,
    key: Option<i64>,
    id: String,
    /// The session has been opened under this id, so no other file may have it.
    owns_id: bool,
    cwd: PathBuf,
    log: Log,
    news: News,
}

impl Hub {
    pub(super) fn take_in(&self, files: &[Found], reach: Reach) -> Result<()> {
        let (mut readings, mut others) = (Vec::new(), Vec::new());
        for found in files {
            match self.read_file(found, reach)? {
                Some(reading) => readings.push(reading),
                None => others.push(&found.path),
            }
        }
        self.index.forget(others.into_iter())?;
        // The full-text index takes rising row ids much faster than others.
        readings.sort_by_key(|reading| reading.key.unwrap_or(i64::MAX));
        self.index.store.transaction(|db| {
            let keys = readings.iter().map(|reading| reading.write(db, reach)).collect::<Result<Vec<_>, _>>()?;
            // Last, since any statement that might have to be rolled back has the full-text index write a segment.
            readings.iter().zip(keys).try_for_each(|(reading, key)| reading.add_passages(db, key))
        })
    }

    /// `None` for what is no session, or cannot be read.
    fn read_file<'a>(&self, found: &'a Found, reach: Reach) -> Result<Option<Reading<'a>>> {
        let sql = "SELECT key, id, log FROM files JOIN logs ON file = key WHERE path = ?";
        let row = self.index.store.query::<(i64, String, Vec<u8>)>(sql, [found.path.to_string_lossy()])?.pop();
        let mut log = Log::new(&found.path, row.as_ref().map_or(&[], |(_, _, saved)| saved));
        let was_empty = log.is_empty();
        let Ok(Some(header)) = Header::read(&found.path) else { return Ok(None) };
        let Ok(mut news) = log.read(reach) else { return Ok(None) };
        news.is_fresh |= was_empty;
        let (key, old_id) = row.map(|(key, id, _)| (key, id)).unzip();
        let record = Record::of_file(&self.store, &found.path)?;
        let owns_id = record.is_some();
        let (id, cwd) = match (record, old_id.filter(|_| !news.is_fresh)) {
            (Some(record), _) => (record.id, record.cwd),
            (None, Some(id)) => (id, header.cwd),
            (None, None) if Record::load(&self.store, &header.id)?.is_some_and(|other| other.file.exists()) => {
                (twin_id(&header.id, &found.path), header.cwd)
            }
            (None, None) => (header.id, header.cwd),
        };
        Ok(Some(Reading { found, key, id, owns_id, cwd, log, news }))
    }
}

impl Reading<'_> {
    /// Of two files with one id, the older keeps it.
    fn claim_id(&self, db: &Connection, path: &str) -> rusqlite::Result<String> {
        let mut rivals = db.prepare_cached("SELECT modified, path FROM files WHERE id = ? AND path != ?")?;
        let rival: Option<(i64, String)> = rivals.query_row((&self.id, path), |row| row.try_into()).optional()?;
        let Some((modified, rival)) = rival else { return Ok(self.id.clone()) };
        if !self.owns_id && (modified, &*rival) < (self.found.modified, path) && Path::new(&rival).exists() {
            return Ok(twin_id(&self.id, &self.found.path));
        }
        db.execute("UPDATE files SET id = ? WHERE path = ?", (twin_id(&self.id, rival.as_ref()), &rival))?;
        Ok(self.id.clone())
    }

    /// Returns the file's key.
    fn write(&self, db: &Connection, reach: Reach) -> rusqlite::Result<i64> {
        let Self { found, cwd, log, news, .. } = self;
        let path = found.path.to_string_lossy();
        if let Some(key) = self.key.filter(|_| news.is_fresh) {
            clear(db, key)?;
        }
        let shelf = match (is_trashed(&found.path), log.has_messages()) {
            (true, _) => "trashed",
            (_, true) => "listed",
            (_, false) => "empty",
        };
        let (id, size) = (self.claim_id(db, &path)?, (reach == Reach::End).then_some(found.size));
        let row = (
            self.key,
            &path,
            id,
            cwd.to_string_lossy(),
            workspaces::id_of(cwd),
            log.title(),
            shelf,
            log.updated_at(found.modified as u64) as i64,
            found.modified,
            size,
            log.is_fork(),
        );
        db.prepare_cached(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT
             DO UPDATE SET id = ?3, cwd = ?4, workspace = ?5, title = ?6, shelf = ?7, updated = ?8, modified = ?9,
             size = ?10, forked = ?11",
        )?
        .execute(row)?;
        let key = self.key.unwrap_or_else(|| db.last_insert_rowid());
        db.prepare_cached("INSERT OR REPLACE INTO logs VALUES (?, ?)")?.execute((key, log.save()))?;
        if news.is_renamed {
            db.prepare_cached("DELETE FROM passages WHERE rowid = ?")?.execute([key << PLACE_BITS])?;
        }
        let mut add = db.prepare_cached(
            "INSERT INTO charges VALUES (?1, ?2, ?3, 1, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET
             requests = requests + 1, input = input + ?4, output = output + ?5, cache_read = cache_read + ?6,
             cache_write = cache_write + ?7, cost = cost + ?8, rebilled = coalesce(rebilled + ?9, rebilled, ?9)",
        )?;
        for charge in &news.charges {
            let (usage, time) = (charge.usage, (charge.time / QUARTER_HOUR * QUARTER_HOUR) as i64);
            let [input, output, read, written] =
                [usage.input, usage.output, usage.cache_read, usage.cache_write].map(|it| it as f64);
            add.execute((
                key,
                time,
                &charge.model,
                input,
                output,
                read,
                written,
                usage.cost,
                charge.rebilled.map(|it| it as f64),
            ))?;
        }
        Ok(key)
    }

    fn add_passages(&self, db: &Connection, key: i64) -> rusqlite::Result<()> {
        let mut add = db.prepare_cached("INSERT INTO passages (rowid, text, item) VALUES (?, ?, ?)")?;
        if self.news.is_renamed {
            add.execute((key << PLACE_BITS, search::spaced(self.log.name().unwrap_or_default()), ""))?;
        }
        for passage in &self.news.passages {
            add.execute(((key << PLACE_BITS) + passage.place as i64, search::spaced(&passage.text), &passage.item))?;
        }
        Ok(())
    }
}

fn clear(db: &Connection, key: i64) -> rusqlite::Result<()> {
    db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", (key << PLACE_BITS, (key + 1) << PLACE_BITS))?;
    db.execute("DELETE FROM charges WHERE file = ?", [key]).map(drop)
}

impl Index {
    pub(super) fn forget<'a>(&self, files: impl Iterator<Item = &'a PathBuf> + Clone) -> Result<()> {
        self.store.transaction(|db| {
            for file in files.clone() {
                let sql = "DELETE FROM files WHERE path = ? RETURNING key";
                let key = db.query_row(sql, [file.to_string_lossy()], |row| row.get(0)).optional()?;
                key.map(|key| clear(db, key)).transpose()?;
            }
            Ok(())
        })
    }

    /// Has a file's row written again though the file is the same, since its session's record is not.
    pub fn review(&self, file: &Path) {
        drop(self.store.execute("UPDATE files SET size = NULL WHERE path = ?", [file.to_string_lossy()]));
        self.touch(file);
    }
}
