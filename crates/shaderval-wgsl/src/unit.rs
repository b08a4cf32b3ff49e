//! A declaration with its conditions applied. Every permutation and root that has it shares it.

use std::sync::{Arc, OnceLock};

use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Item, Module, Name, Problem, Span, SyntaxError};

/// A token of at most this many bytes is copied without a call.
const WINDOW: usize = 16;
/// The bytes before each token: [`START_OF_TOKEN`], and its kind.
const MARK: usize = 2;
/// It is in no UTF-8 text.
const START_OF_TOKEN: u8 = 0xFF;

/// How much of a declaration a key covers.
#[derive(Clone, Copy)]
pub enum Extent {
    /// All but a function's body.
    Head,
    Whole,
}

impl Extent {
    pub fn of(self, item: &Item) -> Span {
        match self {
            Self::Head => item.head(),
            Self::Whole => item.span,
        }
    }
}

/// Stands for all that the parser made of an item. That follows from its tokens, unless it has a syntax error: line
/// breaks then steer the parser's recovery. So comments and blank space count only there.
pub fn hash_item(module: &Module, item: &Item, extent: Extent, buffer: &mut Vec<u8>) -> Key {
    let span = extent.of(item);
    let text = module.text.as_bytes();
    let tokens = &module.tokens[span.start as usize..span.end as usize];
    // Each token is copied with a whole window, whose surplus the next overwrites.
    let most = module.bytes_of(span).len() + MARK * tokens.len() + WINDOW;
    buffer.resize(most, 0);
    let (room, mut filled) = (&mut buffer[..], 0u32);
    for token in tokens {
        let (start, length, at) = (token.start as usize, token.end - token.start, filled as usize);
        let slot = &mut room[at..at + MARK + WINDOW];
        slot[..MARK].copy_from_slice(&[START_OF_TOKEN, token.kind as u8]);
        match text.get(start..start + WINDOW) {
            Some(window) if length as usize <= WINDOW => slot[MARK..].copy_from_slice(window),
            _ => room[at + MARK..][..length as usize].copy_from_slice(&text[start..token.end as usize]),
        }
        filled += MARK as u32 + length;
    }
    buffer.truncate(filled as usize);
    let is_recovered = match extent {
        Extent::Head => item.is_broken(),
        Extent::Whole => item.is_broken() || item.function().is_some() && !item.has_body(),
    };
    if is_recovered || !module.errors.is_empty() && !module.errors_in(span).is_empty() {
        buffer.extend([START_OF_TOKEN, START_OF_TOKEN, item.is_broken().into(), item.has_body().into()]);
        buffer.extend_from_slice(module.text_of(span).as_bytes());
    }
    Key::of_bytes(buffer)
}

/// One declaration as it is checked, after its conditions are applied.
pub struct Unit {
    /// The file's, or a variant.
    pub module: Arc<Module>,
    /// The item's position in `module`.
    pub position: u32,
    /// For each mention, its name in the file's module.
    pub names: Box<[Name]>,
    /// The syntax errors that count only where the declaration is used.
    pub errors: Box<[SyntaxError]>,
    /// The hash of each [`Extent`].
    hashes: [OnceLock<Key>; 2],
}

impl Unit {
    /// Whether an item is the same under all features.
    pub fn is_whole(item: &Item) -> bool {
        item.inner_regions.is_empty() || item.is_broken()
    }

    /// `switches` say which of the item's inner regions are on.
    pub fn new(file: &Arc<Module>, item: u32, switches: &[bool]) -> Self {
        if Self::is_whole(&file.items[item as usize]) {
            Self::whole(file, item)
        } else {
            Self::variant(file, item, switches)
        }
    }

    pub fn whole(file: &Arc<Module>, item: u32) -> Self {
        let parsed = &file.items[item as usize];
        Self {
            module: Arc::clone(file),
            position: item,
            names: file.mentions_of(parsed).iter().map(|&token| file.name_at(token)).collect(),
            errors: redeclarations(file, parsed).copied().collect(),
            hashes: Default::default(),
        }
    }

    pub fn variant(file: &Module, item: u32, switches: &[bool]) -> Self {
        let (module, originals) = file.variant(item as usize, switches);
        let mentions = module.mentions_of(&module.items[0]);
        // An error that the file has as written is reported there.
        let is_sound_as_written = file.errors_in(file.items[item as usize].span).is_empty();
        Self {
            position: 0,
            names: mentions.iter().map(|&token| originals[module.name_at(token).get()]).collect(),
            errors: module.errors.iter().copied().filter(|_| is_sound_as_written).collect(),
            hashes: Default::default(),
            module: Arc::new(module),
        }
    }

    pub fn item(&self) -> &Item {
        &self.module.items[self.position as usize]
    }

    pub fn hash(&self, extent: Extent) -> Key {
        // Only a function is more than its head.
        let extent = if self.item().function().is_some() { extent } else { Extent::Whole };
        *self.hashes[extent as usize]
            .get_or_init(|| hash_item(&self.module, self.item(), extent, &mut Vec::new()))
    }
}

pub fn redeclarations<'a>(
    module: &'a Module,
    item: &Item,
) -> impl Iterator<Item = &'a SyntaxError> + use<'a> {
    module.errors_in(item.span).iter().filter(|error| error.problem == Problem::Redeclaration)
}
