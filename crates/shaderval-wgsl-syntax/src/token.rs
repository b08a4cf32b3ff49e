//! Tokens, and runs of them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// A run of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(token: u32) -> Self {
        Self { start: token, end: token + 1 }
    }

    pub fn contains(self, token: u32) -> bool {
        (self.start..self.end).contains(&token)
    }

    /// The sum wraps, so that it can also move back.
    pub fn shifted(self, by: u32) -> Self {
        Self { start: self.start.wrapping_add(by), end: self.end.wrapping_add(by) }
    }
}

/// An identifier, interned in its module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub u32);

impl Name {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// A token, known by its place in the text.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Byte offsets.
    pub start: u32,
    pub end: u32,
    /// The number of the token's name, if it is a word.
    pub name: Name,
}

impl Token {
    /// Whether it is the `--` of `a--b`, which the parser takes as a subtraction and a negation.
    pub fn is_double_minus(self) -> bool {
        self.kind == TokenKind::Minus && self.end - self.start > 1
    }
}

macro_rules! tokens {
    (keywords { $($keyword:ident = $word:literal,)+ } signs { $($sign:ident = $text:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum TokenKind {
            Identifier,
            /// A word that WGSL keeps for later.
            Reserved,
            $($keyword,)+
            Number,
            /// The string that wgpu's `debugPrintf` takes first. WGSL has no other.
            Format,
            /// A path of WESL, such as `package::light::shade`. It is one name.
            Qualified,
            $($sign,)+
            TemplateStart,
            TemplateEnd,
            /// The lexer has reported it.
            Invalid,
            End,
        }

        impl TokenKind {
            pub const ALL: &[Self] = &[
                Self::Identifier, Self::Reserved, $(Self::$keyword,)+ Self::Number, Self::Format, Self::Qualified, $(Self::$sign,)+
                Self::TemplateStart, Self::TemplateEnd, Self::Invalid, Self::End,
            ];
            pub const KEYWORDS: &[&str] = &[$($word),+];

            pub(crate) fn of_word(word: &str) -> Self {
                match word {
                    $($word => Self::$keyword,)+
                    _ if is_reserved(word) => Self::Reserved,
                    _ => Self::Identifier,
                }
            }

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$keyword => $word,)+
                    $(Self::$sign => $text,)+
                    Self::TemplateStart => "<",
                    Self::TemplateEnd => ">",
                    _ => "",
                }
            }
        }
    };
}

tokens! {
    keywords {
        Alias = "alias", Break = "break", Case = "case", Const = "const", ConstAssert = "const_assert",
        Continue = "continue", Continuing = "continuing", Default = "default", Diagnostic = "diagnostic",
        Discard = "discard", Else = "else", Enable = "enable", False = "false", Fn = "fn", For = "for", If = "if",
        Let = "let", Loop = "loop", Override = "override", Requires = "requires", Return = "return",
        Struct = "struct", Switch = "switch", True = "true", Var = "var", While = "while",
    }
    signs {
        And = "&", AndAnd = "&&", AndEqual = "&=", Arrow = "->", At = "@", Bang = "!", BangEqual = "!=",
        BraceLeft = "{", BraceRight = "}", BracketLeft = "[", BracketRight = "]", Caret = "^", CaretEqual = "^=",
        Colon = ":", ColonColon = "::", Comma = ",", Equal = "=", EqualEqual = "==", Greater = ">", GreaterEqual = ">=",
        Less = "<", LessEqual = "<=", Minus = "-", MinusEqual = "-=", MinusMinus = "--", Or = "|", OrEqual = "|=",
        OrOr = "||", ParenLeft = "(", ParenRight = ")", Percent = "%", PercentEqual = "%=", Period = ".",
        Plus = "+", PlusEqual = "+=", PlusPlus = "++", Semicolon = ";", ShiftLeft = "<<", ShiftLeftEqual = "<<=",
        ShiftRight = ">>", ShiftRightEqual = ">>=", Slash = "/", SlashEqual = "/=", Star = "*", StarEqual = "*=",
        Question = "?", Tilde = "~", Underscore = "_",
    }
}

impl TokenKind {
    pub fn is_word(self) -> bool {
        self < Self::Number
    }
}

fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| RESERVED.iter().copied().collect());
    WORDS.contains(word)
}

/// The words from the specification's "Reserved Words", in order.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment", "async",
    "attribute", "auto", "await", "become", "cast", "catch", "class", "co_await", "co_return", "co_yield",
    "coherent", "column_major", "common", "compile", "compile_fragment", "concept", "const_cast", "consteval",
    "constexpr", "constinit", "crate", "debugger", "decltype", "delete", "demote", "demote_to_helper", "do",
    "dynamic_cast", "enum", "explicit", "export", "extends", "extern", "external", "fallthrough", "filter",
    "final", "finally", "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "impl",
    "implements", "import", "inline", "instanceof", "interface", "layout", "lowp", "macro", "macro_rules",
    "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil",
    "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null",
    "nullptr", "of", "operator", "package", "packoffset", "partition", "pass", "patch", "pixelfragment",
    "precise", "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless",
    "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared", "sizeof",
    "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine", "super", "target",
    "template", "this", "thread_local", "throw", "trait", "try", "type", "typedef", "typeid", "typename",
    "typeof", "union", "unless", "unorm", "unsafe", "unsized", "use", "using", "varying", "virtual",
    "volatile", "wgsl", "where", "with", "writeonly", "yield",
];
