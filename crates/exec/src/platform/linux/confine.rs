//! Puts a command in the sandbox: read-only mounts, no capabilities, Landlock, and the system call filter.

use super::filter;
use crate::Sandbox;
use landlock::{ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr};
use landlock::{RulesetCreated, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags, open};
use rustix::mount::{MountPropagationFlags, mount_bind_recursive, mount_change};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage};
use rustix::net::{SendFlags, recvmsg, sendmsg};
use rustix::process::{PidfdFlags, PidfdGetfdFlags, getegid, geteuid, getpid, pidfd_getfd, pidfd_open};
use rustix::thread::{CapabilitySet, CapabilitySets, UnshareFlags, capabilities, set_capabilities, unshare_unsafe};
use std::ffi::CString;
use std::fs::{self, FileType};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The first with a scope for signals: Linux 6.12.
const LANDLOCK: ABI = ABI::V6;
/// The rest of `/dev` has disks and other people's terminals.
const DEVICES: [&str; 6] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

/// Makes `command` confine itself. Once it has been spawned, the result gives the filter's listener.
pub fn prepare(command: &mut Command, sandbox: &Sandbox) -> io::Result<impl FnOnce() -> io::Result<OwnedFd> + use<>> {
    // The mediator needs this, and containers often forbid it.
    pidfd_open(getpid(), PidfdFlags::empty()).and_then(|me| pidfd_getfd(me, 0, PidfdGetfdFlags::empty())).map_err(
        |cause| {
            io::Error::other(format!("The sandbox needs pidfd_getfd ({cause}); a container needs SYS_PTRACE for it"))
        },
    )?;
    let mut rules = Some(rules(sandbox)?);
    let (program, read_only) = (filter::program(sandbox.network), sandbox.read_only.clone());
    let (ours, theirs) = UnixStream::pair()?;
    let confine = move || {
        mount_read_only(&read_only)?;
        drop_capabilities()?;
        rules.take().ok_or(io::ErrorKind::Other)?.restrict_self().map_err(io::Error::other)?;
        send(&theirs, filter::install(&program)?)
    };
    // SAFETY: the supervisor has a single thread when it forks, so the child may do anything.
    unsafe { command.pre_exec(confine) };
    Ok(move || receive(&ours))
}

fn rules(sandbox: &Sandbox) -> io::Result<RulesetCreated> {
    let all = AccessFs::from_all(LANDLOCK);
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all);
    let mut rules = ruleset
        .and_then(|it| it.scope(Scope::from_all(LANDLOCK))?.create())
        .map_err(|_| io::Error::other("The sandbox needs Linux 6.12 or newer, with Landlock switched on"))?;
    let hidden: Vec<_> = sandbox.hidden.iter().map(PathBuf::as_path).collect();
    allow(&mut rules, Path::new("/"), AccessFs::ReadDir.into(), &[]);
    allow(&mut rules, Path::new("/"), AccessFs::from_read(LANDLOCK), &[&hidden[..], &[Path::new("/dev")]].concat());
    for path in sandbox.writable.iter().map(PathBuf::as_path).chain(DEVICES.map(Path::new)) {
        allow(&mut rules, path, all & !(AccessFs::MakeBlock | AccessFs::MakeChar), &hidden);
    }
    Ok(rules)
}

fn allow(rules: &mut RulesetCreated, path: &Path, access: BitFlags<AccessFs>, but: &[&Path]) {
    if let Ok(about) = path.symlink_metadata()
        && !but.iter().any(|exception| path.starts_with(exception))
    {
        let inside: Vec<_> = but.iter().filter_map(|exception| exception.strip_prefix(path).ok()).collect();
        allow_entry(rules, path, about.file_type(), access, &inside);
    }
}

/// Landlock can only grant, so a folder with exceptions `inside` it is granted entry by entry.
fn allow_entry(rules: &mut RulesetCreated, path: &Path, kind: FileType, access: BitFlags<AccessFs>, inside: &[&Path]) {
    if kind.is_dir() && !inside.is_empty() {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let inside: Vec<_> = inside.iter().filter_map(|exception| exception.strip_prefix(&name).ok()).collect();
            if let Some(kind) = entry.file_type().ok().filter(|_| !inside.contains(&Path::new(""))) {
                allow_entry(rules, &entry.path(), kind, access, &inside);
            }
        }
    // A link is judged by where it leads. So is one that has just become a link: the rule on it grants nothing.
    } else if !kind.is_symlink()
        && inside.is_empty()
        && let Ok(file) = open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
    {
        let access = if kind.is_dir() { access } else { access & AccessFs::from_file(LANDLOCK) };
        // Some of the kernel's own files take no rule, and need none.
        drop(rules.add_rule(PathBeneath::new(file, access)));
    }
}

fn mount_read_only(paths: &[PathBuf]) -> io::Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: no file table is unshared.
    if unsafe { unshare_unsafe(UnshareFlags::NEWNS) }.is_err() {
        // SAFETY: likewise.
        unsafe { unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNS) }?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }
    mount_change("/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)?;
    for path in paths {
        mount_bind_recursive(path, path)?;
        let name = CString::new(path.as_os_str().as_encoded_bytes())?;
        let attributes =
            libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
        let (at, size) = (libc::AT_FDCWD, size_of_val(&attributes));
        // SAFETY: both pointers outlive the call.
        if unsafe { libc::syscall(libc::SYS_mount_setattr, at, name.as_ptr(), libc::AT_RECURSIVE, &attributes, size) }
            < 0
        {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Root keeps its right to files that are not its own, which Landlock still bounds.
fn drop_capabilities() -> io::Result<()> {
    let kept = if geteuid().is_root() {
        capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE
    } else {
        CapabilitySet::empty()
    };
    Ok(set_capabilities(
        None,
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
    )?)
}

fn send(socket: &UnixStream, file: OwnedFd) -> io::Result<()> {
    let (mut space, files) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [file.as_fd()]);
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    Ok(sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::empty()).map(drop)?)
}

fn receive(socket: &UnixStream) -> io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT)?;
    let file = |message| if let RecvAncillaryMessage::ScmRights(mut files) = message { files.next() } else { None };
    control.drain().find_map(file).ok_or_else(|| io::Error::other("The sandbox did not start"))
}
