//! Reads files that others write, which may be of any size or kind.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The most that a file of settings may have, whether Piazza's, Pi's or git's.
pub const MAX_SETTINGS: u64 = 8 << 20;

pub fn read_text(file: &Path, max_bytes: u64) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    if !file.metadata()?.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file"));
    }
    let mut bytes = Vec::new();
    if File::open(file)?.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MB", max_bytes >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is not valid UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_within_the_limit_is_read() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let file = folder.join("Cargo.toml");
        let size = read_text(&file, MAX_SETTINGS).unwrap().len() as u64;
        assert!(read_text(&file, size).is_ok());
        assert_eq!(read_text(&file, size - 1).unwrap_err().kind(), ErrorKind::FileTooLarge);
        assert_eq!(read_text(folder, size).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}
