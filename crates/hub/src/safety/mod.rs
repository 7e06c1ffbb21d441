//! Who is let in, what a project and the agent are trusted with, and what is kept secret.

pub mod access;
pub mod conceal;
pub mod keychain;
pub mod mask;
pub mod passkeys;
pub mod resources;
pub mod rules;
pub mod sandbox;
pub mod trust;
