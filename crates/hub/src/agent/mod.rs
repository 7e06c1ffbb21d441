//! Pi outside a session: its processes, its services, and what it is set up with.

pub mod helper;
pub mod mcp;
pub mod models;
pub mod packages;
pub mod pool;
pub mod services;
pub mod setup;
