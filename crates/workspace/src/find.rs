//! The user's searches through all roots: for a path by some of its letters, and for lines.

use crate::search::{MAX_LINE, check_glob, invalid};
use crate::{Roots, snippet};
use grep_matcher::Matcher as _;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Lossy;
use grep_searcher::{BinaryDetection, SearcherBuilder};
use ignore::WalkState;
use ignore::overrides::OverrideBuilder;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use parking_lot::Mutex;
use piazza_protocol::{ErrorCode, FoundPath, Match, Matches, Result, SearchFiles};
use std::cmp::Reverse;
use std::thread;

const MAX_PATHS: usize = 500_000;
const MAX_MATCHES: usize = 2000;
/// How many of a thread's matching paths are ranked, and as many again whose names match.
const MAX_RANKED: usize = 1000;

/// The paths of a workspace's files, at one moment. Those with the shortest names come first.
pub struct Paths(Vec<Box<str>>);

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Paths {
    pub fn of(roots: &Roots) -> Self {
        let files = roots.walk().build().flatten().filter(|entry| entry.file_type().is_some_and(|it| !it.is_dir()));
        Self::new(files.take(MAX_PATHS).map(|entry| roots.relative(entry.path())).collect())
    }

    fn new(mut paths: Vec<String>) -> Self {
        paths.sort_by_cached_key(|path| (name_of(path).len(), path.len()));
        // Copied in their new order, they lie in memory as they are read.
        Self(paths.iter().map(|path| path.as_str().into()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|path| &**path)
    }

    pub fn find(&self, query: &str, limit: usize) -> Vec<FoundPath> {
        let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let tools = || (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        let score_all = |paths| {
            let (mut matcher, mut letters) = tools();
            let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut letters), &mut matcher);
            let (paths, mut scored): (&[Box<str>], _) = (paths, Vec::new());
            // A few letters match nearly every path, and ranking them all would take several frames.
            for path in paths {
                if scored.len() == 2 * MAX_RANKED {
                    break;
                }
                if scored.len() < MAX_RANKED || score(name_of(path)).is_some() {
                    scored.extend(score(path).map(|score| (Reverse(score), path.len(), &**path)));
                }
            }
            scored
        };
        let share = self.0.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(5000);
        let mut best: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = self.0.chunks(share).map(|paths| scope.spawn(|| score_all(paths))).collect();
            workers.into_iter().filter_map(|worker| worker.join().ok()).flatten().collect()
        });
        if best.len() > limit {
            best.select_nth_unstable(limit);
            best.truncate(limit);
        }
        best.sort_unstable();
        let (mut matcher, _) = tools();
        let found = |(_, _, path): (_, _, &str)| {
            let (letters, mut matched, mut pieces) = (Vec::from_iter(path.chars()), Vec::new(), vec![String::new()]);
            pattern.indices(Utf32Str::Unicode(&letters), &mut matcher, &mut matched);
            for (letter, index) in letters.iter().zip(0..) {
                if matched.contains(&index) != pieces.len().is_multiple_of(2) {
                    pieces.push(String::new());
                }
                pieces.last_mut().into_iter().for_each(|piece| piece.push(*letter));
            }
            FoundPath { path: path.into(), pieces }
        };
        best.into_iter().map(found).collect()
    }
}

fn pieces(matcher: &RegexMatcher, line: &str) -> Vec<String> {
    let (line, mut pieces, mut end) = (line.trim_end_matches(['\r', '\n']), Vec::new(), 0);
    let searched = matcher.find_iter(line.as_bytes(), |found| {
        if let Some((before, text)) = line.get(end..found.start()).zip(line.get(found.start()..found.end())) {
            pieces.extend([if end == 0 { before.trim_start() } else { before }, text]);
            end = found.end();
        }
        pieces.len() < 10
    });
    pieces.extend(searched.ok().and(line.get(end..)));
    snippet(&pieces)
}

/// The line that has most of some words, counted from 1, and its snippet. The words are alphanumeric.
pub fn best_line(text: &str, words: &[String]) -> (u64, Vec<String>) {
    let score = |line: &str| {
        let line = line.to_lowercase();
        words.iter().filter(|word| line.contains(*word)).count()
    };
    let (line, number) = text.lines().zip(1..).min_by_key(|(line, _)| Reverse(score(line))).unwrap_or(("", 1));
    // In scripts that have spaces, the mark goes on to the end of the word.
    let patterns: Vec<_> = words.iter().map(|word| format!("{word}[a-zÀ-ԯ]*")).collect();
    let matcher = RegexMatcherBuilder::new().case_insensitive(true).build_many(&patterns);
    (number, matcher.map_or_else(|_| snippet(&[line]), |matcher| pieces(&matcher, line)))
}

impl Roots {
    pub fn search(&self, params: &SearchFiles) -> Result<Matches> {
        if params.query.contains('\n') {
            return Err(ErrorCode::Invalid.because("A search is within lines, so it cannot have a line break"));
        }
        let mut matcher = RegexMatcherBuilder::new();
        matcher.fixed_strings(params.regex != Some(true)).case_insensitive(params.ignore_case == Some(true));
        let matcher =
            matcher.multi_line(true).crlf(true).line_terminator(Some(b'\n')).build(&params.query).map_err(invalid)?;
        check_glob(params.glob.as_deref().unwrap_or_default())?;
        let mut globs = OverrideBuilder::new(&self.cwd);
        params
            .glob
            .iter()
            .filter(|glob| !glob.is_empty())
            .try_for_each(|glob| globs.add(glob).map(drop))
            .map_err(invalid)?;
        // As the walk's own overrides they would outrank the ignore files.
        let (globs, matches) = (globs.build().map_err(invalid)?, Mutex::new(Vec::new()));
        self.walk().build_parallel().run(|| {
            let mut searcher = SearcherBuilder::new();
            let mut searcher = searcher.binary_detection(BinaryDetection::quit(0)).heap_limit(Some(MAX_LINE)).build();
            let (matcher, globs, matches) = (matcher.clone(), &globs, &matches);
            Box::new(move |entry| {
                let Ok(entry) = entry else { return WalkState::Continue };
                let (path, kind) = (entry.path(), entry.file_type());
                if entry.depth() > 0 && globs.matched(path, kind.is_some_and(|it| it.is_dir())).is_ignore() {
                    return WalkState::Skip;
                }
                let found = Lossy(|line, text| {
                    let (found, mut all) =
                        (Match { path: self.relative(path), line, snippet: pieces(&matcher, text) }, matches.lock());
                    all.push(found);
                    Ok(all.len() <= MAX_MATCHES)
                });
                kind.filter(|kind| kind.is_file()).map(|_| searcher.search_path(&matcher, path, found));
                if matches.lock().len() > MAX_MATCHES { WalkState::Quit } else { WalkState::Continue }
            })
        });
        let mut matches = matches.into_inner();
        matches.sort_by(|a, b| {
            (a.path.starts_with("../"), &a.path, a.line).cmp(&(b.path.starts_with("../"), &b.path, b.line))
        });
        let more = matches.len() > MAX_MATCHES;
        matches.truncate(MAX_MATCHES);
        Ok(Matches { matches, more })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_behind_more_matches_than_are_ranked() {
        let crowd = (0..4 * MAX_RANKED).map(|number| format!("pool/of/rust/{number}.rs"));
        let paths = Paths::new(crowd.chain(["deep/down/port_and_a_long_name.rs".into()]).collect());
        assert_eq!(paths.find("port", 1)[0].path, "deep/down/port_and_a_long_name.rs");
        assert_eq!(paths.find("rust/3999", 1)[0].path, "pool/of/rust/3999.rs");
    }
}
