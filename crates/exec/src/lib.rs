//! Child processes, the sandbox, and everything else that differs between operating systems.
//!
//! Invariant: every child leads a process group and has an owner that ends all it has started. What a killed
//! owner leaves behind, the next one ends.

mod binary;
mod group;
pub mod platform;
mod shell;
mod terminal;
mod text;

pub use binary::{binary, inherited, locate, portable_folder};
pub use group::{Group, Owner};
pub use shell::{Label, Output, Sandbox, Shell};
pub use terminal::{Printed, Terminal};
pub use text::{MAX_SETTINGS, read_text};
