//! The same as `unix.rs`, as far as Windows has it.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

pub const NPM: &str = "npm.cmd";

pub type Pipe = tokio::fs::File;

pub fn read_pipe(reader: io::PipeReader) -> io::Result<Pipe> {
    Ok(Pipe::from_std(OwnedHandle::from(reader).into()))
}

pub(super) fn socket_path(folder: &Path) -> io::Result<((), PathBuf)> {
    Ok(((), format!(r"\\.\pipe\piazza-{}", folder.display().to_string().replace('\\', "/")).into()))
}

/// A folder in the user's profile is theirs alone already.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub fn lead_group(command: &mut Command) {
    const NEW_PROCESS_GROUP: u32 = 0x200;
    const NO_WINDOW: u32 = 0x800_0000;
    command.creation_flags(NEW_PROCESS_GROUP | NO_WINDOW);
}

pub(crate) fn kill_group(id: u32) {
    drop(Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output());
}

pub(crate) fn group_is_alive(_id: u32) -> bool {
    false
}

/// There are no jobs to suspend.
pub fn suspend() {}

pub fn interrupted() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { drop(interrupt.recv().await) })
}

pub fn open_without_links(path: &Path, create: bool) -> io::Result<File> {
    if create {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    }
    File::options().read(true).write(create).create(create).truncate(false).open(path)
}

pub fn identity(_file: &File) -> io::Result<Option<String>> {
    Ok(None)
}

pub fn create_private_file(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(folder, link)
}

pub fn link_to(target: &[u8], link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(&*String::from_utf8_lossy(target), link)
}

pub fn stamp(about: &Metadata) -> ([u64; 2], SystemTime) {
    ([about.file_size(), about.last_write_time()], about.modified().unwrap_or(SystemTime::UNIX_EPOCH))
}

pub fn permission_bits(_about: &Metadata) -> u32 {
    0
}

pub fn set_permission_bits(_file: &File, _bits: u32) -> io::Result<()> {
    Ok(())
}

pub fn pin_folder(folder: &Path) -> io::Result<((), PathBuf)> {
    Ok(((), folder.into()))
}

pub(crate) struct Pty {
    pub output: Pipe,
    pub input: Pipe,
    pub size: PtySize,
}

pub(crate) enum PtySize {}

impl PtySize {
    pub fn set(&self, _columns: u16, _rows: u16) -> io::Result<()> {
        match *self {}
    }
}

pub(crate) fn give_terminal(_command: &mut Command) -> io::Result<Pty> {
    Err(io::Error::other("Piazza has no terminals on Windows"))
}

pub fn give_pipes(_command: &mut Command) -> io::Result<(Pipe, Pipe)> {
    Err(io::Error::other("Piazza cannot drive a browser on Windows"))
}

pub fn is_root() -> bool {
    false
}
