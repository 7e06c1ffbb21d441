//! Answers the system calls that the filter cannot judge.
//!
//! The caller could change an address or a path after it has been checked. So a call that passes is never let
//! through: the mediator makes it, with its own copy of what it checked.

use super::procfs;
use crate::Sandbox;
use crate::group::entries;
use libc::{c_int, c_long, seccomp_notif, seccomp_notif_resp};
use parking_lot::Mutex;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, chmod, open, utimensat};
use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketAddrUnix, connect, listen, sockopt};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, Signal, pidfd_getfd, pidfd_open};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV6};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread;

pub struct Mediator {
    listener: OwnedFd,
    sandbox: Sandbox,
    workspace: PathBuf,
    ledger: PathBuf,
    /// Sockets that are known to be this workspace's.
    own_sockets: Mutex<HashSet<u64>>,
}

/// The thread that waits in a call.
struct Caller {
    id: u32,
    handle: OwnedFd,
    memory: File,
}

impl Caller {
    fn bytes(&self, address: u64, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; most];
        let count = self.memory.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
        bytes.truncate(count);
        Ok(bytes)
    }

    fn file(&self, descriptor: u64) -> io::Result<OwnedFd> {
        Ok(pidfd_getfd(&self.handle, descriptor as c_int, PidfdGetfdFlags::empty())?)
    }

    /// Finds what the caller means by a C string and the descriptor that it is relative to.
    fn open(&self, base: u64, path: &[u8], follow: bool) -> io::Result<OwnedFd> {
        let path = Path::new(OsStr::from_bytes(path.split(|byte| *byte == 0).next().unwrap_or_default()));
        let own = PathBuf::from(format!("/proc/{}", self.id));
        let base =
            if base as c_int == libc::AT_FDCWD { own.join("cwd") } else { own.join(format!("fd/{}", base as c_int)) };
        let (whole, follow) = match path.strip_prefix("/proc/self") {
            _ if path.as_os_str().is_empty() => (base, true),
            Ok(rest) => (own.join(rest), follow),
            Err(_) => (base.join(path), follow),
        };
        let flags = OFlags::PATH | OFlags::CLOEXEC | if follow { OFlags::empty() } else { OFlags::NOFOLLOW };
        Ok(open(whole, flags, Mode::empty())?)
    }
}

fn check(result: c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// A path that means exactly this open file.
fn alias(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

impl Mediator {
    pub fn new(listener: OwnedFd, sandbox: Sandbox, workspace: PathBuf, ledger: PathBuf) -> Self {
        Self { listener, sandbox, workspace, ledger, own_sockets: Mutex::default() }
    }

    pub fn serve(&self) {
        thread::scope(|scope| {
            loop {
                // SAFETY: the struct is plain numbers, and the kernel wants it zeroed.
                let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
                match self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).map_err(|it| it.raw_os_error()) {
                    // A connection may take long.
                    Ok(()) if c_long::from(call.data.nr) == libc::SYS_connect => {
                        drop(scope.spawn(move || self.answer(call)))
                    }
                    Ok(()) => self.answer(call),
                    Err(Some(libc::EINTR | libc::ENOENT)) if self.has_callers() => {}
                    Err(_) => return,
                }
            }
        })
    }

    /// Once the last process under the filter has ended, waiting for a call fails at once, for ever.
    fn has_callers(&self) -> bool {
        let mut state = libc::pollfd { fd: self.listener.as_raw_fd(), events: 0, revents: 0 };
        // SAFETY: the struct outlives the call.
        unsafe { libc::poll(&mut state, 1, 0) };
        state.revents & libc::POLLHUP == 0
    }

    fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<()> {
        // SAFETY: each request is given the struct that it is defined with.
        check(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, argument) })
    }

    fn answer(&self, call: seccomp_notif) {
        let mut response = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        if c_long::from(call.data.nr) != libc::SYS_kill {
            response.error = self.make(call).map_or_else(|it| -it.raw_os_error().unwrap_or(libc::EPERM), |()| 0);
        } else if !self.signal_sibling(call.data.args[0] as i32, call.data.args[1] as i32) {
            // Landlock keeps it to the caller's own command.
            response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        }
        drop(self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response));
    }

    fn make(&self, seccomp_notif { mut id, pid, data, .. }: seccomp_notif) -> io::Result<()> {
        let thread = Pid::from_raw(pid as i32).ok_or(Errno::SRCH)?;
        let handle = pidfd_open(thread, PidfdFlags::from_bits_retain(libc::PIDFD_THREAD))?;
        let caller = Caller { id: pid, handle, memory: File::open(format!("/proc/{pid}/mem"))? };
        // The id might have been another process's by then.
        self.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id)?;

        let [a, b, c, d, e, _] = data.args;
        let target = |base: u64, path: u64, flags: u64| {
            let path = if path == 0 { Vec::new() } else { caller.bytes(path, libc::PATH_MAX as usize)? };
            self.writable(caller.open(base, &path, flags as c_int & libc::AT_SYMLINK_NOFOLLOW == 0)?)
        };
        let set_mode = |file: OwnedFd, mode: u64| Ok(chmod(alias(&file), Mode::from_raw_mode(mode as u32 & 0o3777))?);
        let set_owner = |file: OwnedFd, user: u64, group: u64| {
            std::os::unix::fs::chown(alias(&file), Some(user as u32), Some(group as u32))
        };
        match c_long::from(data.nr) {
            libc::SYS_connect => self.connect(&caller, caller.file(a)?, &caller.bytes(b, (c as usize).min(128))?),
            libc::SYS_listen => listen_on_loopback(caller.file(a)?, b as i32),
            libc::SYS_fchmod => set_mode(target(a, 0, 0)?, b),
            libc::SYS_fchmodat => set_mode(target(a, b, 0)?, c),
            libc::SYS_fchown => set_owner(target(a, 0, 0)?, b, c),
            libc::SYS_fchownat => set_owner(target(a, b, e)?, c, d),
            libc::SYS_utimensat => Ok(utimensat(CWD, alias(&target(a, b, d)?), &times(&caller, c)?, AtFlags::empty())?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => set_mode(target(libc::AT_FDCWD as u64, a, 0)?, b),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chown => set_owner(target(libc::AT_FDCWD as u64, a, 0)?, b, c),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_lchown => set_owner(target(libc::AT_FDCWD as u64, a, libc::AT_SYMLINK_NOFOLLOW as u64)?, b, c),
            _ => Err(Errno::NOSYS.into()),
        }
    }

    fn writable(&self, file: OwnedFd) -> io::Result<OwnedFd> {
        let path = fs::read_link(alias(&file))?;
        let is_in = |places: &[PathBuf]| places.iter().any(|place| path.starts_with(place));
        let Sandbox { writable, read_only, hidden, .. } = &self.sandbox;
        // A pipe has no path.
        let is_allowed = path.is_relative() || (is_in(writable) && !is_in(read_only) && !is_in(hidden));
        if is_allowed { Ok(file) } else { Err(Errno::ACCESS.into()) }
    }

    fn connect(&self, caller: &Caller, socket: OwnedFd, address: &[u8]) -> io::Result<()> {
        let family = c_int::from(u16::from_ne_bytes(part(address, 0)?));
        let to = match family {
            // Sockets elsewhere, or with abstract names, are those of Docker, D-Bus, the SSH agent and the hub.
            libc::AF_UNIX if address.get(2).is_some_and(|first| *first != 0) => {
                let file = self.writable(caller.open(libc::AT_FDCWD as u64, &address[2..], true)?)?;
                return Ok(connect(socket, &SocketAddrUnix::new(alias(&file))?)?);
            }
            libc::AF_UNSPEC => return Ok(rustix::net::connect_unspec(socket)?),
            libc::AF_INET => {
                SocketAddr::from((Ipv4Addr::from(part::<4>(address, 4)?), u16::from_be_bytes(part(address, 2)?)))
            }
            libc::AF_INET6 => {
                let scope = part(address, 24).map_or(0, u32::from_ne_bytes);
                SocketAddrV6::new(part::<16>(address, 8)?.into(), u16::from_be_bytes(part(address, 2)?), 0, scope)
                    .into()
            }
            _ => return Err(Errno::ACCESS.into()),
        };
        if !self.sandbox.network && !self.is_own_server(to)? {
            static SAID: Once = Once::new();
            SAID.call_once(|| drop(writeln!(io::stdout(), "[sandbox] Blocked a connection to {to}")));
            return Err(Errno::ACCESS.into());
        }
        Ok(connect(socket, &to)?)
    }

    /// The leaders of this workspace's commands.
    fn siblings(&self, only_sandboxed: bool) -> Vec<u32> {
        let ours = entries(&self.ledger).filter(|(_, it)| it.workspace.as_ref() == Some(&self.workspace));
        ours.filter(|(_, it)| it.sandboxed || !only_sandboxed)
            .map(|(leader, _)| leader)
            .chain([std::process::id()])
            .collect()
    }

    fn is_own_server(&self, to: SocketAddr) -> io::Result<bool> {
        let address = to.ip().to_canonical();
        if !address.is_loopback() && !address.is_unspecified() {
            return Ok(false);
        }
        let servers = procfs::listeners().into_iter().filter(|(port, _)| *port == to.port());
        let servers: HashSet<_> = servers.map(|(_, inode)| inode).collect();
        // A script that waits for its server to come up expects this.
        if servers.is_empty() {
            return Err(Errno::CONNREFUSED.into());
        }
        let mut own = self.own_sockets.lock();
        if !servers.is_subset(&own) {
            *own = procfs::sockets(&self.siblings(false));
        }
        Ok(servers.is_subset(&own))
    }

    /// Lets a command end the dev server that an earlier one started.
    fn signal_sibling(&self, target: i32, signal: i32) -> bool {
        let mut leaders = self.siblings(true);
        leaders.retain(|leader| *leader != std::process::id());
        if leaders.is_empty() || target == 0 || target == -1 {
            return false;
        }
        let is_meant = |it: &procfs::Stat| target.unsigned_abs() == if target < 0 { it.group } else { it.id };
        let send = |it: &procfs::Stat| {
            Signal::from_named_raw(signal).map_or(signal == 0, |signal| procfs::signal(it.id, signal).is_ok())
        };
        procfs::family(&leaders).into_iter().filter(is_meant).filter(send).count() > 0
    }
}

fn part<const N: usize>(bytes: &[u8], at: usize) -> io::Result<[u8; N]> {
    Ok(*bytes.get(at..).and_then(|rest| rest.first_chunk()).ok_or(Errno::INVAL)?)
}

fn times(caller: &Caller, address: u64) -> io::Result<Timestamps> {
    let bytes = if address == 0 { None } else { Some(caller.bytes(address, 32)?) };
    let time = |at: usize| -> io::Result<Timespec> {
        let Some(bytes) = &bytes else { return Ok(Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_NOW }) };
        Ok(Timespec { tv_sec: i64::from_ne_bytes(part(bytes, at)?), tv_nsec: i64::from_ne_bytes(part(bytes, at + 8)?) })
    };
    Ok(Timestamps { last_access: time(0)?, last_modification: time(16)? })
}

/// A server that asks for every address still hears only this machine.
fn listen_on_loopback(socket: OwnedFd, backlog: i32) -> io::Result<()> {
    if sockopt::socket_domain(&socket)? != AddressFamily::UNIX {
        let (mut device, mut length) = (0, size_of::<c_int>() as libc::socklen_t);
        let (file, level, option, loopback) = (socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_BINDTOIFINDEX, 1);
        // SAFETY: each pointer is to a `c_int` that outlives its call.
        check(unsafe { libc::getsockopt(file, level, option, (&raw mut device).cast(), &mut length) })?;
        // Setting it a second time takes a capability.
        if device != loopback {
            check(unsafe { libc::setsockopt(file, level, option, (&raw const loopback).cast(), length) })?;
        }
    }
    Ok(listen(socket, backlog)?)
}
