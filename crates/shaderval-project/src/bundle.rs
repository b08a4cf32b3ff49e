//! Reads the modules of a WESL package that npm has as JavaScript.
//!
//! A bundle has a table from file names to texts. It stands for a folder: the module `lib.wgsl` has the path
//! `dist/weslBundle.js/lib.wgsl`. A large package has a bundle for each module, as `dist/lib/weslBundle.js`.

use std::path::{Path, PathBuf};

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

/// Each module's name and text.
pub fn modules(script: &str) -> impl Iterator<Item = (String, String)> {
    shaderval_embedded::string_properties(script).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_found_in_each_kind_of_string() {
        let script = r#"// it's made by a tool
            import other from "other"; /* "x": "y" */ const quote = /"/;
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
