//! What Linux and macOS have in common.

use rustix::fs::{CWD, Mode, OFlags, mkdirat, openat};
use rustix::io::{dup2, fcntl_dupfd_cloexec};
use rustix::process::{Pid, Signal, ioctl_tiocsctty, kill_process_group, setsid, test_kill_process_group};
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use std::fs::{self, File, Permissions};
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tokio::signal::unix::{SignalKind, signal};

pub const NPM: &str = "npm";

pub type Pipe = tokio::net::unix::pipe::Receiver;

pub fn read_pipe(reader: io::PipeReader) -> io::Result<Pipe> {
    Pipe::from_owned_fd(reader.into())
}

/// The path is good while the file is open.
pub(super) fn socket_path(folder: &Path) -> io::Result<(File, PathBuf)> {
    // A socket's path may be only 107 bytes long, and a data folder's may be longer.
    pin_folder(&folder.canonicalize()?).map(|(open, short)| (open, short.join("hub.sock")))
}

/// A path that leads to a resolved folder for as long as the file is open. On Linux, whatever is renamed meanwhile.
pub fn pin_folder(folder: &Path) -> io::Result<(File, PathBuf)> {
    let open = open_without_links(folder, false)?;
    let pinned =
        if cfg!(target_os = "linux") { format!("/proc/self/fd/{}", open.as_raw_fd()).into() } else { folder.into() };
    Ok((open, pinned))
}

/// Our side of a pseudo-terminal.
pub(crate) struct Pty {
    pub output: Pipe,
    pub input: tokio::net::unix::pipe::Sender,
    pub size: PtySize,
}

pub(crate) struct PtySize(OwnedFd);

impl PtySize {
    pub fn set(&self, columns: u16, rows: u16) -> io::Result<()> {
        Ok(tcsetwinsize(&self.0, Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 })?)
    }
}

/// Makes a new terminal the one that `command` will run in.
pub(crate) fn give_terminal(command: &mut Command) -> io::Result<Pty> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let ours = openat(CWD, "/dev/ptmx", flags | OFlags::NONBLOCK, Mode::empty())?;
    grantpt(&ours).and_then(|()| unlockpt(&ours))?;
    let theirs = openat(CWD, ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    command.stdin(theirs.try_clone()?).stdout(theirs.try_clone()?).stderr(theirs.try_clone()?);
    // SAFETY: both are plain system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(move || Ok(setsid().and_then(|_| ioctl_tiocsctty(&theirs))?)) };
    let input = tokio::net::unix::pipe::Sender::from_owned_fd_unchecked(ours.try_clone()?)?;
    Ok(Pty { output: Pipe::from_owned_fd_unchecked(ours.try_clone()?)?, input, size: PtySize(ours) })
}

/// Gives `command` descriptors 3 to read from and 4 to write to, and returns our ends. Drop it once it has started.
pub fn give_pipes(command: &mut Command) -> io::Result<(tokio::net::unix::pipe::Sender, Pipe)> {
    let ((their_input, our_output), (our_input, their_output)) = (io::pipe()?, io::pipe()?);
    // Out of the way of the numbers that they are to get.
    let theirs = [fcntl_dupfd_cloexec(their_input, 10)?, fcntl_dupfd_cloexec(their_output, 10)?];
    let place = move || {
        theirs.iter().zip(3..).try_for_each(|(end, number)| {
            // SAFETY: the number is only overwritten, and never closed.
            Ok(dup2(end, &mut ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(number) }))?)
        })
    };
    // SAFETY: `dup2` is a plain system call, which is safe between fork and exec.
    unsafe { command.pre_exec(place) };
    Ok((tokio::net::unix::pipe::Sender::from_owned_fd(our_output.into())?, read_pipe(our_input)?))
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// Gives the child a process group of its own, and no terminal to ask for passwords on or get signals from.
pub fn lead_group(command: &mut Command) {
    // SAFETY: `setsid` is a plain system call, which is safe between fork and exec. It fails only in a child that has a
    // session of its own already.
    unsafe { command.pre_exec(|| setsid().map(drop).or(Ok(()))) };
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}

pub(crate) fn kill_group(id: u32) {
    pid(id).map(|group| kill_process_group(group, Signal::KILL));
}

pub(crate) fn group_is_alive(id: u32) -> bool {
    pid(id).is_some_and(|group| test_kill_process_group(group).is_ok())
}

/// Does what Ctrl+Z does in a terminal that is not raw, and returns when the shell lets this job go on.
pub fn suspend() {
    _ = rustix::process::kill_current_process_group(Signal::TSTP);
}

/// Resolves when the user or the system asks this process to end. Listens from the call on.
pub fn interrupted() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Opens a resolved path, and fails if any part of it has become a link since. `create` makes what is missing.
pub fn open_without_links(path: &Path, create: bool) -> io::Result<File> {
    let always = OFlags::NOFOLLOW | OFlags::CLOEXEC | OFlags::NONBLOCK | OFlags::NOCTTY;
    #[cfg(target_os = "linux")]
    let passing = always | OFlags::DIRECTORY | OFlags::PATH;
    #[cfg(not(target_os = "linux"))]
    let passing = always | OFlags::DIRECTORY;
    let mut folder = openat(CWD, "/", passing, Mode::empty())?;
    for name in path.parent().into_iter().flatten().skip(1) {
        if create {
            // If it is there already, or cannot be made, opening it says so.
            mkdirat(&folder, name, Mode::from_raw_mode(0o777)).ok();
        }
        folder = openat(&folder, name, passing, Mode::empty())?;
    }
    let flags = if create { always | OFlags::WRONLY | OFlags::CREATE } else { always };
    Ok(openat(&folder, path.file_name().unwrap_or(".".as_ref()), flags, Mode::from_raw_mode(0o666))?.into())
}

/// Tells a file from every other: its device and inode, with a colon between.
pub fn identity(file: &File) -> io::Result<Option<String>> {
    file.metadata().map(|it| Some(format!("{}:{}", it.dev(), it.ino())))
}

/// Makes a new file that only the owner can read.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    std::os::unix::fs::OpenOptionsExt::mode(File::options().write(true).create_new(true), 0o600).open(path)
}

pub fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(folder, link)
}

/// `target` is as `read_link` has given it.
pub fn link_to(target: &[u8], link: &Path) -> io::Result<()> {
    link_folder(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(target).as_ref(), link)
}

/// What differs after any change to a file, and when that was. No program can set this time back.
pub fn stamp(about: &fs::Metadata) -> ([u64; 5], SystemTime) {
    let changed = UNIX_EPOCH + Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32);
    let times = [about.ctime() << 30 | about.ctime_nsec(), about.mtime() << 30 | about.mtime_nsec()];
    ([about.ino(), about.size(), about.mode().into(), times[0] as u64, times[1] as u64], changed)
}

/// 0 for a link.
pub fn permission_bits(about: &fs::Metadata) -> u32 {
    if about.is_symlink() { 0 } else { about.mode() & 0o777 }
}

pub fn set_permission_bits(file: &File, bits: u32) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(bits))
}
