//! The built-in functions: their overloads, and how each is evaluated and analysed.

mod builtin;
mod native;
mod overload;
mod table;
mod textures;

pub use builtin::{Builtin, Class, Constraint, Evaluation, MOST_LANES, NativeCall, Typing};
pub use native::NATIVE_BUILTINS;
pub use overload::{Fit, Overload, Pattern, Scalars};
pub use table::BUILTINS;
pub use textures::{TextureCall, TextureOverload};
