//! All knowledge of Pi: its runtime, its process, its session files.
//!
//! Invariant: Pi's schema stops here. Live events and the file become the same items, and whatever is unknown
//! in either is passed over.

mod bridge;
mod children;
mod command;
mod copy;
mod elsewhere;
mod event;
mod folders;
#[cfg(test)]
mod fuzz;
mod gate;
mod grep;
mod install;
mod lines;
mod log;
mod message;
mod news;
mod outline;
mod page;
mod process;
mod project;
mod runtime;
mod service;
mod setup;
mod stored;
mod tools;
mod transcript;
mod tree;
pub mod typed;
mod ui;

use piazza_protocol::json;

pub use bridge::Reply;
pub use command::{Disposition, Message, PiState};
pub use copy::Copy;
pub use elsewhere::is_written_elsewhere;
pub use event::{Beat, Ending, Event, Ticket};
pub use folders::Folders;
pub use gate::{Briefing, Command, Gate, Operation, Turn};
pub use grep::Grep;
pub use log::{Log, Reach};
pub use news::{Charge, News, Passage};
pub use outline::Header;
pub use page::{Anchor, Page};
pub use process::{Events, Launch, Pi};
pub use project::{ProjectPackages, Resource, project_resources};
pub use runtime::{Runtime, Source};
pub use service::{TaskEvent, TaskNews};
pub use setup::Setup;
pub use soft_canonicalize::soft_canonicalize as real_path;
pub use stored::{Note, Stored};
pub use tools::{Surroundings, Tool, browsing, page_address};
pub use transcript::{Transcript, Update};
pub use tree::{Point, Target};
pub use ui::Asked;
