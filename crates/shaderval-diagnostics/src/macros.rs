//! How a check states a fault, in every language.
//!
//! A check that stops at its first fault returns it, with [`fail!`](crate::fail) or [`ensure!`](crate::ensure).
//! One that goes on hands it to a [`Sink`](crate::Sink), with [`report!`](crate::report) or
//! [`expect!`](crate::expect).

/// The number of `{}` in a template. One that names its operand, as `format!` allows, does not compile.
pub const fn placeholders(template: &str) -> usize {
    let mut count = 0;
    let mut rest = template.as_bytes();
    while let [first, after @ ..] = rest {
        match (first, after) {
            (b'{', [b'}', ..]) => count += 1,
            (b'{', [b'a'..=b'z' | b'A'..=b'Z' | b':', ..]) => panic!("a template takes only plain gaps"),
            _ => {}
        }
        rest = after;
    }
    count
}

/// Makes a boxed [`Finding`](crate::Finding): `fault!(CODE, "{} is wrong", operand)`.
///
/// `CODE[4633]` gives a VUID by its number, and `CODE @ place` a place. A code that is chosen at run time
/// stands in parentheses: `(*code)`.
#[macro_export]
macro_rules! fault {
    (@one $operand:expr) => { 1 };
    (@new $code:expr, [$($reference:expr)?], [$($place:expr)?], $template:expr $(, $operand:expr)*) => {
        $crate::Finding::new(&$code, [$($reference,)? 0][0], $template, vec![$($crate::Operand::of(&$operand)),*])
            $(.at($place))?
    };
    ($code:tt $(:: $name:ident)? $([$reference:expr])? $(@ $place:expr)?, $template:literal $(, $operand:expr)* $(,)?) => {{
        const { assert!($crate::placeholders($template) == 0 $(+ $crate::fault!(@one $operand))*, "one operand for each gap") };
        $crate::fault!(@new $code $(:: $name)?, [$($reference)?], [$($place)?], $template $(, $operand)*)
    }};
    ($code:tt $(:: $name:ident)? $([$reference:expr])? $(@ $place:expr)?, $template:expr $(, $operand:expr)* $(,)?) => {
        $crate::fault!(@new $code $(:: $name)?, [$($reference)?], [$($place)?], $template $(, $operand)*)
    };
}

/// Hands a fault to a sink, and gives the sink's receipt: `report!(checker, CODE @ span, "…")`.
#[macro_export]
macro_rules! report {
    ($sink:expr, $($fault:tt)+) => {{
        use $crate::Sink as _;
        let finding = $crate::fault!($($fault)+);
        $sink.accept(finding)
    }};
}

/// Returns a fault as the error. `fail!(in sink, …)` reports it, and returns the receipt as the error.
#[macro_export]
macro_rules! fail {
    (in $sink:expr, $($fault:tt)+) => { return Err($crate::report!($sink, $($fault)+)) };
    ($($fault:tt)+) => { return Err($crate::fault!($($fault)+)) };
}

/// [`fail!`](crate::fail)s unless the condition holds.
#[macro_export]
macro_rules! ensure {
    (in $sink:expr, $condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::fail!(in $sink, $($fault)+);
        }
    };
    ($condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::fail!($($fault)+);
        }
    };
}

/// [`report!`](crate::report)s unless the condition holds. The check goes on either way.
#[macro_export]
macro_rules! expect {
    ($sink:expr, $condition:expr, $($fault:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::report!($sink, $($fault)+);
        }
    }};
}
