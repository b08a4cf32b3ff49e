//! Enums whose variants are numbers in a binary format.

/// Declares an enum whose variants have a number in a binary format, and perhaps a word in a text format.
#[macro_export]
macro_rules! coded {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $number:literal $word:literal,)+ }) => {
        $crate::coded! { $(#[$meta])* $name { $($variant = $number,)+ } }

        impl $name {
            pub fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(match self {
                    $(Self::$variant => $word,)+
                })
            }
        }
    };
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $number:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name { $($variant = $number,)+ }

        impl $name {
            #[inline]
            pub fn of(number: impl Into<u64>) -> Option<Self> {
                match number.into() {
                    $($number => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
