//! The ranked full-text index of a workspace's files. Nothing watches a whole tree, so a query first has a pass look
//! at every file's time and size, and read those that differ.

use super::Index;
use super::search::{check, spaced};
use crate::{Hub, milliseconds, workspaces};
use piazza_protocol::{ErrorCode, IndexState, IndexStatus, Match, Matches, Result};
use piazza_workspace::{Roots, best_line};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::time::timeout;

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 1 << 20;
/// One transaction's worth.
const BATCH_BYTES: usize = 1 << 20;
/// For so long after a pass, typing a query starts no other.
const FRESH: Duration = Duration::from_secs(5);
const USERS_WAIT: Duration = Duration::from_secs(2);
const AGENTS_WAIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Pass {
    is_running: bool,
    /// When the last began, unless a file is known to have changed since.
    began: Option<Instant>,
    has_run: bool,
    /// A rebuild was asked for while this one ran.
    is_followed: bool,
    problem: Option<String>,
}

/// Parts the words of `camelCase` as the tokenizer does those of `snake_case`.
fn words_of(text: &str) -> String {
    let (mut parted, mut last) = (String::with_capacity(text.len()), ' ');
    for letter in text.chars() {
        parted.extend((std::mem::replace(&mut last, letter).is_lowercase() && letter.is_uppercase()).then_some(' '));
        parted.push(letter);
    }
    spaced(&parted)
}

impl Index {
    fn pass(&self, cwd: &Path) -> watch::Sender<Pass> {
        self.passes.lock().entry(cwd.into()).or_default().clone()
    }

    pub fn outdate(&self, cwd: &Path) {
        self.pass(cwd).send_modify(|pass| pass.began = None);
    }

    /// Each is a path, with its stamp and its words, or without if it is gone.
    fn write_documents(&self, workspace: &str, batch: &[(String, Option<(String, String)>)]) -> Result<()> {
        self.store.transaction(|db| {
            let mut remove =
                db.prepare_cached("DELETE FROM documents WHERE workspace = ? AND path = ? RETURNING key")?;
            for (path, _) in batch {
                for key in remove.query_map((workspace, path), |row| row.get::<_, i64>(0))? {
                    db.prepare_cached("DELETE FROM contents WHERE rowid = ?")?.execute([key?])?;
                }
            }
            for (path, (stamp, text)) in batch.iter().filter_map(|(path, new)| Some((path, new.as_ref()?))) {
                db.prepare_cached("INSERT INTO documents VALUES (NULL, ?, ?, ?)")?.execute((workspace, path, stamp))?;
                let add = "INSERT INTO contents (rowid, path, text) VALUES (?, ?, ?)";
                db.prepare_cached(add)?.execute((db.last_insert_rowid(), words_of(path), text))?;
            }
            Ok(())
        })
    }
}

impl Hub {
    fn index_documents(&self, cwd: &Path, anew: bool) -> Result<()> {
        let (id, roots) = (workspaces::id_of(cwd), self.roots_of(&self.project(cwd)?));
        let known = self
            .index
            .store
            .query::<(String, String)>("SELECT path, stamp FROM documents WHERE workspace = ?", [&id])?;
        let (mut known, mut batch, mut bytes) = (HashMap::<_, _>::from_iter(known), Vec::new(), 0);
        let files = roots.walk().build().flatten().filter(|entry| entry.file_type().is_some_and(|it| it.is_file()));
        for entry in files.take(MAX_FILES) {
            let Some(about) = entry.metadata().ok().filter(|about| about.len() <= MAX_BYTES) else { continue };
            let (path, stamp) =
                (roots.relative(entry.path()), format!("{} {}", about.modified().map_or(0, milliseconds), about.len()));
            if known.remove(&path).is_some_and(|old| old == stamp && !anew) {
                continue;
            }
            let text = words_of(&Roots::text_at(entry.path()));
            bytes += text.len() + 1000;
            batch.push((path, Some((stamp, text))));
            if bytes > BATCH_BYTES {
                self.index.write_documents(&id, &std::mem::take(&mut batch))?;
                bytes = 0;
            }
            if self.closing.is_cancelled() {
                return Ok(());
            }
        }
        batch.extend(known.into_keys().map(|path| (path, None)));
        self.index.write_documents(&id, &batch)
    }

    /// Starts a pass unless one is on. A rebuild then follows that one.
    pub(crate) fn start_pass(self: &Arc<Self>, cwd: &Path, anew: bool) {
        let (hub, cwd, pass) = (self.clone(), cwd.to_owned(), self.index.pass(cwd));
        let begin = |pass: &mut Pass| {
            let may = !std::mem::replace(&mut pass.is_running, true);
            pass.began = if may { Some(Instant::now()) } else { pass.began };
            pass.is_followed = !may && (anew || pass.is_followed);
            may
        };
        if pass.send_if_modified(begin) {
            self.revise_workspaces();
            tokio::task::spawn_blocking(move || {
                let problem = hub.index_documents(&cwd, anew).err().map(|error| error.to_string());
                pass.send_modify(|pass| (pass.is_running, pass.has_run, pass.problem) = (false, true, problem));
                hub.revise_workspaces();
                if pass.borrow().is_followed {
                    hub.start_pass(&cwd, true);
                }
            });
        }
    }

    pub(crate) fn index_status(self: &Arc<Self>, cwd: &Path) -> Result<IndexStatus> {
        let pass = self.index.pass(cwd);
        if !pass.borrow().has_run {
            self.start_pass(cwd, false);
        }
        let (state, problem) = match &*pass.borrow() {
            Pass { is_running: true, .. } => (IndexState::Indexing, None),
            Pass { problem: Some(problem), .. } => (IndexState::Failed, Some(problem.clone())),
            Pass { began: None, .. } => (IndexState::Stale, None),
            _ => (IndexState::Ready, None),
        };
        let count = self
            .index
            .store
            .query::<(_,)>("SELECT count(*) FROM documents WHERE workspace = ?", [workspaces::id_of(cwd)]);
        Ok(IndexStatus { state, files: count?.pop().unwrap_or_default().0, problem })
    }

    pub(crate) async fn search_documents(self: &Arc<Self>, cwd: &Path, query: &str, limit: usize) -> Result<Matches> {
        self.rank(cwd, query, limit, (FRESH, USERS_WAIT)).await
    }

    pub(crate) async fn search_for_agent(self: &Arc<Self>, cwd: &Path, query: &str) -> Result<String> {
        let Matches { matches, .. } = self.rank(cwd, query, 20, (Duration::ZERO, AGENTS_WAIT)).await?;
        let lines: Vec<_> =
            matches.iter().map(|it| format!("{}:{}: {}", it.path, it.line, it.snippet.concat())).collect();
        Ok(if lines.is_empty() { "No file has any of these words".into() } else { lines.join("\n") })
    }

    async fn rank(
        self: &Arc<Self>,
        cwd: &Path,
        query: &str,
        limit: usize,
        (age, wait): (Duration, Duration),
    ) -> Result<Matches> {
        check(query)?;
        let terms: Vec<_> =
            query.replace('"', " ").split_whitespace().map(|term| format!("\"{}\"", words_of(term))).collect();
        if terms.is_empty() {
            return Err(ErrorCode::Invalid.because("The query is empty"));
        }
        let mut pass = self.index.pass(cwd).subscribe();
        if pass.borrow().began.is_none_or(|began| began.elapsed() >= age) {
            self.start_pass(cwd, false);
        }
        drop(timeout(wait, pass.wait_for(|pass| !pass.is_running)).await);
        tokio::task::block_in_place(|| {
            let sql = "SELECT documents.path FROM contents JOIN documents ON key = contents.rowid
                       WHERE contents MATCH ? AND workspace = ? ORDER BY bm25(contents, 3, 1) LIMIT ?";
            let paths = self
                .index
                .store
                .query::<(String,)>(sql, (terms.join(" OR "), workspaces::id_of(cwd), limit as i64 + 1))?;
            let roots = self.roots_of(&self.project(cwd)?);
            // The index knows a word by its stem, which is near enough its start.
            let stem = |word: &str| word.chars().take(word.chars().count().saturating_sub(3).max(4)).collect();
            let words = query.to_lowercase();
            let words: Vec<String> =
                words.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(stem).collect();
            let found = |(path,): &(String,)| {
                let (line, snippet) = best_line(&roots.read(path).ok()?.text, &words);
                Some(Match { path: path.clone(), line, snippet })
            };
            Ok(Matches { matches: paths.iter().take(limit).filter_map(found).collect(), more: paths.len() > limit })
        })
    }
}
