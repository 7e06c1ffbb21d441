//! Puts a command in the sandbox: read-only mounts, no capabilities, Landlock, and the system call filter.

use super::filter;
use super::rules::Rules;
use crate::Sandbox;
use rustix::mount::{MountPropagationFlags, mount_bind_recursive, mount_change};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage};
use rustix::net::{SendFlags, recvmsg, sendmsg};
use rustix::process::{PidfdFlags, PidfdGetfdFlags, getegid, geteuid, getpid, pidfd_getfd, pidfd_open};
use rustix::thread::{CapabilitySet, CapabilitySets, UnshareFlags, capabilities, set_capabilities, unshare_unsafe};
use std::ffi::CString;
use std::fs;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

/// Makes `command` confine itself. Once it has been spawned, the result gives the filter's listener.
pub fn prepare(
    command: &mut Command,
    sandbox: &Sandbox,
    early: Option<Rules>,
) -> io::Result<impl FnOnce() -> io::Result<OwnedFd> + use<>> {
    // The mediator needs this, and containers often forbid it.
    pidfd_open(getpid(), PidfdFlags::empty()).and_then(|me| pidfd_getfd(me, 0, PidfdGetfdFlags::empty())).map_err(
        |cause| {
            io::Error::other(format!("The sandbox needs pidfd_getfd ({cause}); a container needs SYS_PTRACE for it"))
        },
    )?;
    let reading = early.filter(|rules| rules.are_for(&sandbox.hidden));
    let reading = reading.map_or_else(|| Rules::to_read(sandbox.hidden.clone()), Ok)?;
    let mut rules = Some(reading.and_to_write(&sandbox.writable));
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
