//! The one place that knows which operating system this is. Only Linux is tested.

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use std::io;
use std::path::Path;

pub use allocator::*;
pub use commands::*;
pub use interprocess::local_socket::tokio::{Listener, Stream};
pub use interprocess::local_socket::traits::tokio::Listener as Accept;
pub use system::*;

mod allocator;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "plain.rs")]
mod commands;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

/// Listens on the local socket of a private folder. The caller holds the folder's lock.
pub fn listen(folder: &Path) -> io::Result<Listener> {
    let (_folder, path) = socket_path(folder)?;
    let name = path.to_fs_name::<GenericFilePath>()?;
    ListenerOptions::new().name(name).try_overwrite(true).reclaim_name(false).create_tokio()
}

pub async fn connect(folder: &Path) -> io::Result<Stream> {
    let (_folder, path) = socket_path(folder)?;
    Stream::connect(path.to_fs_name::<GenericFilePath>()?).await
}
