//! Notices a `pi` in a terminal.

use piazza_exec::platform;
use std::path::Path;

/// Whether a Pi that is not Piazza's is running, and could be the one that last wrote this session file.
pub fn is_written_elsewhere(file: &Path, cwd: &Path) -> bool {
    let Ok(written) = file.metadata().and_then(|it| it.modified()) else { return false };
    platform::strangers(written, "PIAZZA_BRIDGE").any(|(folder, arguments)| {
        let is_pi =
            arguments.iter().take(8).any(|it| it.ends_with("pi") || it.iter().any(|it| it == "pi-coding-agent"));
        is_pi && (folder == cwd || arguments.iter().any(|it| it.file_name() == file.file_name()))
    })
}
