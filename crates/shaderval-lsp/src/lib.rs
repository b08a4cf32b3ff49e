//! The language server's protocol. What a shader means comes from the language's `Editor`, and from its reports.

mod actions;
mod assistance;
mod client;
mod diagnostics;
mod inbox;
mod navigation;
mod parent;
mod presentation;
mod rename;
mod requests;
mod server;
mod settings;
mod text;
mod uri;
mod workspace;

pub use server::{Ending, run};
