//! The linker of WESL and naga_oil. Its unit is the declaration.
//!
//! A root is not linked as a whole. Each declaration is resolved and checked once for each choice of the features that
//! it can see, and all roots and permutations share that work. From the bottom up, the queries are:
//!
//! | Query | Gives |
//! |---|---|
//! | `parse_import`, `parse_form` | A file's declarations. |
//! | `items` | Their names, imports and conditions, with no bodies and no positions. |
//! | `scope` | Where each name in the file leads, under any features. |
//! | `module` | For naga_oil, the texts that a module and its imports have under some definitions. |
//! | `written`, `support` | One declaration, and all the features that it can see. |
//! | `uses` | What the names in an *instance* mean. That is a declaration with values for those features. |
//! | `checked`, `face` | The checks of an instance, and the part of their result that its users see. |
//! | `closure` | What holds of all that an instance reaches. |
//! | `survey` | The links that cover a root's permutations, and which of them have the same faults. |
//!
//! [`Linker`] folds the closures of a root's declarations. If there is something to report, [`assemble`] puts the
//! declarations that matter into a [`Shader`](crate::shader::Shader), where the rules of whole shaders and the wording
//! are those of a plain file.

mod assemble;
mod binding;
mod checked;
mod closure;
mod declaration;
pub mod definitions;
mod entered;
mod files;
mod forms;
mod imports;
mod instance;
mod items;
mod modules;
mod naga_oil;
pub mod navigator;
mod paths;
mod root;
mod scope;
mod swept;
mod texts;
mod trail;
mod visibility;

pub use files::{CONSTANTS, File, ModulePath, TOP_MODULES};
pub use forms::parse_import;
pub use items::marks_public;
pub use root::Linker;
pub use swept::SweptRoot;
pub use texts::{generated, input_with, presence, root_input, text_of};
pub use visibility::is_resource;
