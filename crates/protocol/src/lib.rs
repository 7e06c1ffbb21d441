//! What travels between the hub and its clients: the wire types and the method table.
//!
//! Invariant: this crate does no I/O and knows nothing of Pi. The TypeScript client and the OpenAPI
//! description are generated from it, so a doc comment here is the API's documentation.

/// Declares wire types: camel-cased JSON that also has a schema and a TypeScript form.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

mod access;
mod approval;
mod browser;
mod comments;
mod error;
mod extension_ui;
mod files;
pub mod generate;
mod git;
mod helpers;
mod history;
mod hosts;
mod hub;
mod item;
pub mod json;
mod manifest;
mod methods;
mod notices;
mod params;
mod providers;
mod resources;
mod rounds;
pub mod rpc;
mod safety;
mod schedules;
mod session;
mod tasks;
mod terminals;
mod updates;
mod usage;
mod worktrees;

pub use access::*;
pub use approval::*;
pub use browser::*;
pub use comments::*;
pub use error::*;
pub use extension_ui::*;
pub use files::*;
pub use git::*;
pub use helpers::*;
pub use history::*;
pub use hosts::*;
pub use hub::*;
pub use item::*;
pub use manifest::*;
pub use methods::*;
pub use notices::*;
pub use params::*;
pub use providers::*;
pub use resources::*;
pub use rounds::*;
pub use safety::*;
pub use schedules::*;
pub use session::*;
pub use tasks::*;
pub use terminals::*;
pub use updates::*;
pub use usage::*;
pub use worktrees::*;

/// The largest request that any transport takes, in bytes. Larger files travel in chunks.
pub const MAX_REQUEST: usize = 8 << 20;
