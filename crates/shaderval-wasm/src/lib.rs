//! shaderval for JavaScript. An instance of the module is one library, and answers requests in JSON.
//!
//! integrations/npm/src/instance.ts is the other side.

#[cfg(target_arch = "wasm32")]
mod exports;
mod requests;

pub use requests::Session;
