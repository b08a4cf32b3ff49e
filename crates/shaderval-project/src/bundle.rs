//! Reads the modules of a WESL package that npm has as JavaScript.
//!
//! A bundle has a table from file names to texts. It stands for a folder: the module `lib.wgsl` has the path
//! `dist/weslBundle.js/lib.wgsl`. A large package has a bundle for each module, as `dist/lib/weslBundle.js`.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::Chars;

const FILE_NAME: &str = "weslBundle.js";

/// The path that stands for the folder of a package's modules, if it has bundles.
pub fn of_package(package: &Path) -> Option<PathBuf> {
    let bundle = package.join("dist").join(FILE_NAME);
    (bundle.is_file() || bundle.with_extension("d.ts").is_file()).then_some(bundle)
}

/// For a path inside a bundle: the file that would hold the module, and the module's name there.
pub fn holder(path: &Path) -> Option<(PathBuf, &Path)> {
    let bundle = path.ancestors().skip(1).find(|ancestor| ancestor.ends_with(FILE_NAME))?;
    let name = path.strip_prefix(bundle).ok()?;
    let of_module = bundle.with_file_name(name.with_extension("")).join(FILE_NAME);
    Some((if of_module.is_file() { of_module } else { bundle.to_owned() }, name))
}

/// Each module's name and text: all places where a colon stands between two strings.
pub fn modules(script: &str) -> impl Iterator<Item = (String, String)> {
    let mut rest = script.chars().peekable();
    let mut key = None;
    let mut follows_colon = false;
    std::iter::from_fn(move || {
        loop {
            match rest.next()? {
                quote @ ('"' | '\'' | '`') => {
                    let text = string(&mut rest, quote)?;
                    match key.take().filter(|_| std::mem::take(&mut follows_colon)) {
                        Some(name) => return Some((name, text)),
                        None => (key, follows_colon) = (Some(text), false),
                    }
                }
                '/' if rest.next_if_eq(&'/').is_some() => _ = rest.find(|&c| c == '\n'),
                '/' if rest.next_if_eq(&'*').is_some() => {
                    while rest.next()? != '*' || rest.next_if_eq(&'/').is_none() {}
                }
                ':' => follows_colon = true,
                c if c.is_whitespace() => {}
                _ => key = None,
            }
        }
    })
}

/// The rest of a string, after its opening quote. `None` if it never ends.
fn string(rest: &mut Peekable<Chars<'_>>, quote: char) -> Option<String> {
    // An escape may be half of a surrogate pair.
    let mut units = Vec::new();
    loop {
        let c = match rest.next()? {
            c if c == quote => return Some(String::from_utf16_lossy(&units)),
            '\\' => match rest.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\u{B}',
                'f' => '\u{C}',
                'u' if rest.next_if_eq(&'{').is_some() => {
                    char::from_u32(number(rest.by_ref().take_while(|&c| c != '}'))?)?
                }
                letter @ ('u' | 'x') => {
                    let digits = if letter == 'u' { "XXXX".len() } else { "XX".len() };
                    units.push(number(rest.by_ref().take(digits))? as u16);
                    continue;
                }
                '\r' | '\n' => {
                    rest.next_if_eq(&'\n');
                    continue;
                }
                other => other,
            },
            c => c,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
}

fn number(hexadecimal: impl Iterator<Item = char>) -> Option<u32> {
    u32::from_str_radix(&hexadecimal.collect::<String>(), 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_found_in_each_kind_of_string() {
        let script = r#"// it's made by a tool
            import other from "other"; /* "x": "y" */
            export const weslBundle = { name: "noise", modules: {
                "lib.wgsl":
                    "fn a() {}\n// \"\u00e9\ud83d\ude00\u{1F600}\x41",
                'b/c.wesl': `fn \`b
            `}, dependencies: [other] };"#;
        let found: Vec<_> = modules(script).collect();
        let expected = [("lib.wgsl", "fn a() {}\n// \"é😀😀A"), ("b/c.wesl", "fn `b\n            ")];
        assert_eq!(found, expected.map(|(name, text)| (name.to_owned(), text.to_owned())));
        assert_eq!(modules("{ 'a.wesl': 'never ends").count(), 0);
    }
}
