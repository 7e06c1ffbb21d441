//! The Landlock rules of a sandbox. Landlock can only grant, so a folder with an exception in it is granted entry by entry.

use crate::platform::stamp;
use landlock::{ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr};
use landlock::{RulesetCreated, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags, open};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

/// The first with a scope for signals: Linux 6.12.
const LANDLOCK: ABI = ABI::V6;
/// The rest of `/dev` has disks and other people's terminals.
const DEVICES: [&str; 6] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

pub struct Rules {
    set: RulesetCreated,
    hidden: Vec<PathBuf>,
    /// The folders whose entries have rules, with their stamps from before they were listed.
    listed: Vec<(PathBuf, Option<[u64; 5]>)>,
}

fn stamp_of(folder: &Path) -> Option<[u64; 5]> {
    folder.symlink_metadata().ok().map(|about| stamp(&about).0)
}

impl Rules {
    /// All but what is `hidden`. These are hundreds, and hardly differ from one command to the next.
    pub fn to_read(hidden: Vec<PathBuf>) -> io::Result<Self> {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let set = ruleset
            .handle_access(AccessFs::from_all(LANDLOCK))
            .and_then(|it| it.scope(Scope::from_all(LANDLOCK))?.create())
            .map_err(|_| io::Error::other("The sandbox needs Linux 6.12 or newer, with Landlock switched on"))?;
        let unread = [&hidden[..], &["/dev".into()]].concat();
        let mut rules = Self { set, hidden, listed: Vec::new() };
        rules.allow(Path::new("/"), AccessFs::ReadDir.into(), &[]);
        rules.allow(Path::new("/"), AccessFs::from_read(LANDLOCK), &unread);
        Ok(rules)
    }

    /// Whether `to_read` would make the same now.
    pub fn are_for(&self, hidden: &[PathBuf]) -> bool {
        self.hidden == hidden && self.listed.iter().all(|(folder, stamp)| stamp_of(folder) == *stamp)
    }

    pub fn and_to_write(mut self, writable: &[PathBuf]) -> RulesetCreated {
        let access = AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let hidden = std::mem::take(&mut self.hidden);
        for path in writable.iter().map(PathBuf::as_path).chain(DEVICES.map(Path::new)) {
            self.allow(path, access, &hidden);
        }
        self.set
    }

    fn allow(&mut self, path: &Path, access: BitFlags<AccessFs>, but: &[PathBuf]) {
        if let Ok(about) = path.symlink_metadata()
            && !but.iter().any(|exception| path.starts_with(exception))
        {
            let inside: Vec<_> = but.iter().filter_map(|exception| exception.strip_prefix(path).ok()).collect();
            self.allow_entry(path, about.file_type(), access, &inside);
        }
    }

    /// A link is judged by where it leads, and a rule on one that has just become a link grants nothing.
    fn allow_entry(&mut self, path: &Path, kind: FileType, access: BitFlags<AccessFs>, inside: &[&Path]) {
        if kind.is_dir() && !inside.is_empty() {
            self.listed.push((path.into(), stamp_of(path)));
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let inside: Vec<_> = inside.iter().filter_map(|exception| exception.strip_prefix(&name).ok()).collect();
                if let Some(kind) = entry.file_type().ok().filter(|_| !inside.contains(&Path::new(""))) {
                    self.allow_entry(&entry.path(), kind, access, &inside);
                }
            }
        } else if !kind.is_symlink()
            && inside.is_empty()
            && let Ok(file) = open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
        {
            let access = if kind.is_dir() { access } else { access & AccessFs::from_file(LANDLOCK) };
            // Some of the kernel's own files take no rule, and need none.
            drop((&mut self.set).add_rule(PathBeneath::new(file, access)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_made_ahead_serve_neither_other_exceptions_nor_a_folder_that_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let [key, notes] = ["key", "notes"].map(|name| folder.path().canonicalize().unwrap().join(name));
        [&key, &notes].iter().for_each(|file| fs::write(file, "").unwrap());
        fs::File::open(folder.path()).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let mut rules = Rules::to_read(vec![key.clone()]).unwrap();
        // Other programs change the folders above.
        rules.listed.retain(|(listed, _)| Some(&**listed) == key.parent());
        assert!(rules.are_for(std::slice::from_ref(&key)) && !rules.are_for(&[key.clone(), notes.clone()]));
        // The rule for the notes would now open the key.
        fs::rename(notes, &key).unwrap();
        assert!(!rules.are_for(&[key]));
    }
}
