//! Searches files by name and by content, as fd and ripgrep do. Ignore files are honoured, and links are never followed.

use globset::GlobBuilder;
use grep_regex::RegexMatcherBuilder;
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use ignore::overrides::OverrideBuilder;
use ignore::{DirEntry, WalkBuilder};
use piazza_exec::platform::open_without_links;
use piazza_protocol::{ErrorCode, Result};
use std::io;
use std::path::{Path, PathBuf};

/// A binary file may be a single line.
pub(crate) const MAX_LINE: usize = 64 << 20;
const MAX_GLOB: usize = 1000;
const MAX_IGNORE_FILE: u64 = 1 << 20;

pub struct Search<Skip> {
    /// A resolved path, of a folder or a file.
    pub root: PathBuf,
    /// What to pass over, with all below it.
    pub skip: Skip,
}

pub struct Pattern {
    pub text: String,
    /// Which files to look in. As in an ignore file, but `!` leaves out.
    pub glob: Option<String>,
    pub is_literal: bool,
    pub ignores_case: bool,
    /// How many lines to give on each side of a match.
    pub context: usize,
}

pub struct Line {
    pub path: PathBuf,
    pub number: u64,
    pub text: String,
    pub is_match: bool,
}

pub(crate) fn invalid(cause: impl ToString) -> piazza_protocol::Error {
    ErrorCode::Invalid.because(cause.to_string())
}

/// Compiling a huge glob takes gigabytes, or panics.
pub(crate) fn check_glob(glob: &str) -> Result<()> {
    let error = ErrorCode::TooLarge.because(format!("The glob is longer than {MAX_GLOB} characters"));
    if glob.chars().nth(MAX_GLOB).is_some() { Err(error.hint("Search in several steps.")) } else { Ok(()) }
}

/// A walk reads these files whole, even if they are pipes or links to `/dev/zero`.
fn has_fit_rules(folder: &Path) -> bool {
    let about = |name: &str| folder.join(name).metadata().ok();
    let git = about(".git").and_then(|git| if git.is_dir() { about(".git/info/exclude") } else { Some(git) });
    let mut files = [git, about(".gitignore"), about(".ignore")].into_iter().flatten();
    files.all(|file| file.is_dir() || (file.is_file() && file.len() <= MAX_IGNORE_FILE))
}

/// Passes over a folder whose ignore files cannot be read. If it is at or above a root, no ignore file is honoured.
pub(crate) fn walk(
    root: &Path,
    others: &[&PathBuf],
    keep: impl Fn(&DirEntry) -> bool + Send + Sync + 'static,
) -> WalkBuilder {
    let mut walk = WalkBuilder::new(root);
    for other in others {
        walk.add(other);
    }
    let honours = root.ancestors().chain(others.iter().flat_map(|it| it.ancestors())).all(has_fit_rules);
    walk.standard_filters(honours).hidden(false).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
        entry.file_name() != ".git" && keep(entry) && (!is_folder || has_fit_rules(entry.path()))
    });
    walk
}

impl<Skip: Fn(&Path) -> bool + Send + Sync + 'static> Search<Skip> {
    fn walk(self) -> Result<WalkBuilder> {
        let Self { root, skip } = self;
        root.metadata()
            .map_err(|cause| ErrorCode::NotFound.because(format!("Could not search {}: {cause}", root.display())))?;
        let mut walk = walk(&root, &[], move |entry| !skip(entry.path()));
        // In a repository, its `.gitignore` stops at a nested one.
        let is_in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
        walk.require_git(is_in_repository).sort_by_file_name(Ord::cmp);
        Ok(walk)
    }

    /// Paths from the root, a folder's with a final slash. A glob without a slash matches a name at any depth, and
    /// one without capitals ignores case.
    pub fn paths(self, glob: &str) -> Result<impl Iterator<Item = String>> {
        check_glob(glob)?;
        let (root, glob) = (self.root.clone(), glob.trim_start_matches("./"));
        let anywhere = if glob.contains('/') { glob.into() } else { format!("**/{glob}") };
        let matcher =
            GlobBuilder::new(&anywhere).literal_separator(true).case_insensitive(glob == glob.to_lowercase()).build();
        let (matcher, is_absolute) = (matcher.map_err(invalid)?.compile_matcher(), glob.starts_with('/'));
        let found = move |entry: DirEntry| {
            let relative = entry.path().strip_prefix(&root).ok().filter(|_| entry.depth() > 0)?;
            let end = if entry.file_type()?.is_dir() { "/" } else { "" };
            matcher
                .is_match(if is_absolute { entry.path() } else { relative })
                .then(|| format!("{}{end}", relative.display()))
        };
        Ok(self.walk()?.build().flatten().filter_map(found))
    }

    /// Calls `found` for each line until it returns false.
    pub fn lines(self, pattern: &Pattern, found: impl FnMut(Line) -> bool) -> Result<()> {
        let mut matcher = RegexMatcherBuilder::new();
        matcher.fixed_strings(pattern.is_literal).case_insensitive(pattern.ignores_case).multi_line(true);
        let matcher = matcher.line_terminator(Some(b'\n')).build(&pattern.text).map_err(invalid)?;
        let mut globs = OverrideBuilder::new(&self.root);
        if let Some(glob) = &pattern.glob {
            check_glob(glob)?;
            let (sign, glob) = glob.split_at(usize::from(glob.starts_with('!')));
            globs.add(&format!("{sign}{}", glob.trim_start_matches("./"))).map_err(invalid)?;
        }
        let mut searcher = SearcherBuilder::new();
        // A file that is asked for by name is searched even if it is binary.
        searcher
            .binary_detection(if self.root.is_dir() { BinaryDetection::quit(0) } else { BinaryDetection::none() })
            .heap_limit(Some(MAX_LINE))
            .before_context(pattern.context)
            .after_context(pattern.context);
        let (mut searcher, mut lines) = (searcher.build(), Lines { path: PathBuf::new(), found, goes_on: true });
        for path in self.walk()?.overrides(globs.build().map_err(invalid)?).build().flatten().map(DirEntry::into_path) {
            let file = open_without_links(&path, false).ok().filter(|it| it.metadata().is_ok_and(|it| it.is_file()));
            lines.path = path;
            file.map(|file| searcher.search_file(&matcher, &file, &mut lines));
            if !lines.goes_on {
                break;
            }
        }
        Ok(())
    }
}

struct Lines<Found> {
    path: PathBuf,
    found: Found,
    goes_on: bool,
}

impl<Found: FnMut(Line) -> bool> Lines<Found> {
    fn report(&mut self, number: Option<u64>, bytes: &[u8], is_match: bool) -> io::Result<bool> {
        let text = String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).into();
        self.goes_on = (self.found)(Line { path: self.path.clone(), number: number.unwrap_or(0), text, is_match });
        Ok(self.goes_on)
    }
}

impl<Found: FnMut(Line) -> bool> Sink for Lines<Found> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch) -> io::Result<bool> {
        self.report(line.line_number(), line.bytes(), true)
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext) -> io::Result<bool> {
        self.report(line.line_number(), line.bytes(), false)
    }
}
