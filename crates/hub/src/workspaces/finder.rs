//! Remembers each workspace's paths, for go-to-file.

use crate::Hub;
use parking_lot::Mutex;
use piazza_workspace::{Paths, Roots};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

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

    pub fn outdate(&self, cwd: &Path) {
        self.0.lock().entry(cwd.into()).and_modify(|it| it.is_stale = true);
    }

    fn walk(&self, roots: &Roots) -> Arc<Paths> {
        let paths = Arc::new(Paths::of(roots));
        self.0
            .lock()
            .insert(roots.cwd.clone(), Remembered { paths: paths.clone(), walked: Instant::now(), is_stale: false });
        paths
    }
}

impl Hub {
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
}
