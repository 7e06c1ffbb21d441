//! From what a page says of a picked element to its place in the workspace's files.

use crate::Hub;
use piazza_browser::{Clue, Clues};
use piazza_protocol::{ElementSource, SearchFiles, SourceClue};
use piazza_workspace::Roots;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

const MARKUP: [&str; 14] =
    ["jsx", "tsx", "vue", "svelte", "astro", "html", "htm", "erb", "php", "hbs", "ejs", "twig", "js", "ts"];
const ASIDE: [&str; 10] = ["test", "tests", "spec", "e2e", "stories", "snap", "dist", "build", "min", "node_modules"];
const MAX_CLUES: usize = 8;
/// For each clue or needle.
const MAX_FILES: usize = 30;
/// How many bytes after its opening an element's attributes and text are looked for.
const REACH: usize = 600;

/// How well a line fits, and its number.
type Fit = (usize, Reverse<u64>);

impl Hub {
    /// Only ever a file of the workspace, whatever the page says.
    pub(crate) fn source_of(self: &Arc<Self>, roots: &Roots, clues: &Clues) -> Option<ElementSource> {
        let is_usable = |needle: &&str| !needle.trim().is_empty() && !needle.contains('\n');
        let needles: Vec<_> = clues.needles.iter().map(String::as_str).filter(is_usable).take(MAX_CLUES).collect();
        let fit_in = |path: &str| fit(&Roots::text_at(&roots.readable(path).ok()?), &clues.tag, &needles);
        let best = |paths: Vec<String>| {
            let fitted = paths.into_iter().map(|path| (fit_in(&path), path));
            fitted.min_by_key(|(fit, path)| (fit.is_none(), rank(path), Reverse(fit.map(|it| it.0)), path.len()))
        };
        let follow = |Clue { file, line, by }: &Clue| {
            let file = file.replace('\\', "/");
            let exact = roots.readable(&file).ok().filter(|path| path.is_file() && Path::new(&file).is_absolute());
            let (fit, path) = best(match exact {
                Some(path) => vec![roots.relative(&path)],
                None => alike(&file, self.paths(roots.clone()).all()),
            })?;
            Some(ElementSource { line: line.or(fit.map(|(_, line)| line.0)).unwrap_or(1).max(1), path, by: *by })
        };
        let having = |needle: &&str| {
            let found = roots.search(&SearchFiles { query: needle.to_string(), ..SearchFiles::default() });
            let paths: BTreeSet<_> =
                found.into_iter().flat_map(|it| it.matches).map(|it| (rank(&it.path), it.path)).collect();
            paths.into_iter().take(MAX_FILES).map(|(_, path)| path)
        };
        clues.sources.iter().take(MAX_CLUES).find_map(follow).or_else(|| {
            let (fit, path) = best(Vec::from_iter(needles.iter().flat_map(having).collect::<BTreeSet<_>>()))?;
            let (_, Reverse(line)) = fit.filter(|(score, _)| *score > 0)?;
            Some(ElementSource { path, line, by: SourceClue::Search })
        })
    }
}

/// The lower, the likelier it is to hold a page's markup.
fn rank(path: &str) -> (bool, bool) {
    let is_aside = path.split(['/', '.']).any(|part| ASIDE.contains(&part.trim_matches('_')));
    (is_aside, !path.rsplit_once('.').is_some_and(|(_, ending)| MARKUP.contains(&ending)))
}

/// The paths that share the longest end with `file`. A dev server names files from its own root, which may be any folder
/// of the workspace or one in a container. A file's name alone is not enough, unless that is all of either.
fn alike<'a>(file: &str, paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let parts: Vec<_> = file.rsplit('/').take_while(|part| !matches!(*part, "" | "." | "..")).collect();
    let shared = |path: &'a str| {
        let count = path.rsplit('/').zip(&parts).take_while(|(one, other)| one == *other).count();
        (count > 1 || (count == 1 && (parts.len() == 1 || !path.contains('/')))).then_some((count, path))
    };
    let found: Vec<_> = paths.filter(|path| !path.contains("node_modules/")).filter_map(shared).collect();
    let most = found.iter().map(|(count, _)| *count).max();
    found.into_iter().filter(|(count, _)| Some(*count) == most).take(MAX_FILES).map(|(_, path)| path.into()).collect()
}

/// The opening tag or other line that has the most of the needles. A tag that has none scores 0.
fn fit(text: &str, tag: &str, needles: &[&str]) -> Option<Fit> {
    let score =
        |part: &str| needles.iter().filter(|it| words(part, it).next().is_some()).map(|it| it.len().min(40)).sum();
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}"));
    let tags = words(text, &opening).map(|at| {
        let rest = &text[at + opening.len()..];
        let rest = &rest[..rest.floor_char_boundary(REACH)];
        let end = words(rest, &opening).chain(rest.find(&closing)).min().unwrap_or(rest.len());
        let found: usize = score(&rest[..end]);
        (found * 2, Reverse(at))
    });
    let lines = text.split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some((score(line), Reverse(*start - line.len())))
    });
    let (score, Reverse(at)) = tags.chain(lines.filter(|(score, _)| *score > 0)).max()?;
    Some((score, Reverse(text[..at].matches('\n').count() as u64 + 1)))
}

/// Where `needle` stands, other than as part of a longer name.
fn words<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_name = |letter: char| letter.is_ascii_alphanumeric();
    text.match_indices(needle).map(|(at, _)| at).filter(move |at| {
        let joins_before = needle.starts_with(is_name) && text[..*at].ends_with(is_name);
        let joins_after = needle.ends_with(is_name) && text[at + needle.len()..].starts_with(is_name);
        !joins_before && !joins_after
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_is_found_at_its_opening_tag() {
        let text = "<script>\nconst onSave = 'Save'\n</script>\n<button>Cancel</button>\n<button\n  id=ok\n>\n  Save\n</button>";
        let line = |tag, needles| fit(text, tag, needles).map(|(_, line)| line.0);
        assert_eq!(line("button", &["Save"]), Some(5));
        assert_eq!(line("button", &["computed"]), Some(4));
        assert_eq!(line("a", &["Cancel"]), Some(4));
        assert_eq!(line("b", &["Sav"]), None);
    }

    #[test]
    fn a_file_is_known_by_the_end_of_its_path() {
        let paths =
            ["index.html", "admin/src/App.vue", "shop/src/App.vue", "lib/Button.vue", "node_modules/src/App.vue"];
        let found = |file| alike(file, paths.into_iter());
        assert_eq!(found("/src/App.vue"), ["admin/src/App.vue", "shop/src/App.vue"]);
        assert_eq!(found("/container/shop/src/App.vue"), ["shop/src/App.vue"]);
        assert_eq!(found("/container/index.html"), ["index.html"]);
        assert_eq!(found("Button.vue"), ["lib/Button.vue"]);
        for elsewhere in ["/other/Button.vue", "../../secret.js", "", "/"] {
            assert!(found(elsewhere).is_empty(), "{elsewhere}");
        }
    }
}
