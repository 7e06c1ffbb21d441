//! Where this program and others are installed, and what the others are told.

use piazza_protocol::Environment;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The file itself, not a link to it. The first answer is kept, since an upgrade may move or remove the file.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        // Never a relative path, beside which would be a project's files.
        let path = std::env::current_exe().unwrap_or_else(|_| "/piazza".into());
        if path.is_symlink() { path.canonicalize().unwrap_or(path) } else { path }
    });
    &BINARY
}

/// The data folder of a portable installation.
pub fn portable_folder() -> Option<PathBuf> {
    Some(binary().with_file_name("data")).filter(|folder| folder.is_dir())
}

/// A relative folder on the `PATH` is passed over, since it would name a project's programs.
pub fn locate(program: &str, env: &Environment) -> Option<PathBuf> {
    let folders = std::env::split_paths(env.get("PATH").map_or("", String::as_str)).filter(|it| it.is_absolute());
    // Joined to a folder, an absolute name stays as it is.
    folders.chain(["/".into()]).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// The variables that a child gets: not those meant for this Piazza, such as its password.
pub fn inherited(env: &Environment) -> impl Iterator<Item = (&String, &String)> {
    env.iter().filter(|(name, _)| !name.starts_with("PIAZZA_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_folders_are_searched() {
        let on = |path: &str| locate("Cargo.toml", &[("PATH".into(), path.into())].into());
        assert_eq!(on("."), None);
        assert_eq!(on(env!("CARGO_MANIFEST_DIR")), Some(env!("CARGO_MANIFEST_PATH").into()));
    }
}
