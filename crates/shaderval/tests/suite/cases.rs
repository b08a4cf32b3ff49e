//! Reads the files of test-suite/ into cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use shaderval::{Diagnostic, Options};
use shaderval_diagnostics::Language;

/// Most examples of SPIR-V's own rules are no whole shaders, so Vulkan would refuse them for other reasons.
pub const ASSEMBLY_ENVIRONMENT: &str = "spv1.6";

#[derive(Clone, Default)]
pub struct Case {
    /// The name of its file, without the extension: the rule that it is an example of.
    pub topic: String,
    pub title: String,
    /// Unique among the cases.
    pub path: PathBuf,
    /// Its own lines, without the prelude.
    pub lines: Vec<String>,
    pub args: String,
    pub preludes: String,
    /// The codes that `--allow` silences.
    pub allowed: Vec<String>,
    pub options: Options,
    pub bytes: Vec<u8>,
    pub marks: Vec<Mark>,
    /// The files that it may import.
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    /// `None` matches any place.
    line: Option<u32>,
    severity: &'static str,
    pub code: String,
}

/// A diagnostic, as far as marks and the docs need it.
#[derive(Debug)]
pub struct Found {
    pub line: Option<u32>,
    pub severity: String,
    pub code: String,
    pub aliases: Vec<String>,
    pub message: String,
}

impl Found {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            line: diagnostic.position().map(|(line, _)| line),
            severity: diagnostic.severity().name().into(),
            code: diagnostic.code().into(),
            aliases: diagnostic.aliases().to_vec(),
            message: diagnostic.message().into(),
        }
    }
}

impl Case {
    pub fn is_project(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "toml")
    }

    /// Whether it is SPIR-V assembly whose options leave the environment open.
    pub fn lacks_environment(&self) -> bool {
        let is_chosen = self.args.contains("--target-env") || self.args.contains("--device");
        !is_chosen && self.path.extension().is_some_and(|extension| extension == "spvasm")
    }

    pub fn expects(&self, diagnostics: &[Found]) -> bool {
        let mut unmet = self.marks.clone();
        unmet.sort_by_key(|mark| mark.line.is_none());
        let is_reported = |diagnostic: &&Found| !self.allowed.contains(&diagnostic.code);
        let all_marked = diagnostics.iter().filter(is_reported).all(|diagnostic| {
            let matches = |mark: &Mark| {
                let is_cited = mark.code.starts_with("VUID-") && diagnostic.aliases.contains(&mark.code);
                mark.severity == diagnostic.severity
                    && (mark.code == diagnostic.code || is_cited)
                    && (mark.line.is_none() || mark.line == diagnostic.line)
            };
            unmet.iter().position(matches).map(|position| unmet.remove(position)).is_some()
        });
        all_marked && unmet.is_empty()
    }
}

pub fn cases_of(language: Language) -> Vec<Case> {
    let folder = crate::workspace().join("test-suite").join(language.name());
    let mut paths: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();
    paths.iter().flat_map(|path| read_file(path)).collect()
}

const COMMENT_STARTS: [&str; 3] = [";", "//", "#"];

/// The text after `name:` in a comment on a line of its own.
pub fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let comment = COMMENT_STARTS.iter().find_map(|start| line.trim().strip_prefix(start))?;
    Some(comment.trim().strip_prefix(name)?.strip_prefix(':')?.trim())
}

/// Spells out each `«COUNT × TEXT»`, with a number in place of each `#`.
fn expanded(text: &str) -> String {
    let repeated = |piece: &str| {
        let Some((inner, after)) = piece.split_once('»') else { return piece.to_owned() };
        let (count, text) = inner.split_once(" × ").unwrap();
        (0..count.parse().unwrap()).map(|n: u32| text.replace('#', &n.to_string())).collect::<String>()
            + after
    };
    text.split('«').map(repeated).collect()
}

/// Keeps one side of each `‹RIGHT¦WRONG›`.
fn side_of(text: &str, is_wrong: bool) -> String {
    let chosen = |piece: &str| {
        let Some((sides, after)) = piece.split_once('›') else { return piece.to_owned() };
        let (right, wrong) = sides.split_once('¦').unwrap();
        [if is_wrong { wrong } else { right }, after].concat()
    };
    text.split('‹').map(chosen).collect()
}

/// Makes two cases of each that has a `‹RIGHT¦WRONG›`: the wrong one, and the right one without the marks.
fn with_twins(text: &str) -> String {
    const START: &str = "; case: ";
    let twins = |case: &str| {
        let Some((title, lines)) = case.split_once('\n').filter(|_| case.contains('‹')) else {
            return case.to_owned();
        };
        let unmarked = |line| {
            ["; error: ", "; warning: "]
                .iter()
                .fold(line, |line: &str, mark| line.split(mark).next().unwrap())
        };
        let right: Vec<_> = lines.lines().map(|line| side_of(unmarked(line).trim_end(), false)).collect();
        format!("{title}\n{}\n{START}mended\n{}\n", side_of(lines, true), right.join("\n"))
    };
    text.split(START).map(twins).collect::<Vec<_>>().join(START)
}

/// Replaces each `$NAME` by the text of its last `set: NAME TEXT`.
fn with_settings(lines: &[&str], own: &[String]) -> String {
    let all = lines.iter().copied().chain(own.iter().map(String::as_str));
    let settings =
        all.filter_map(|line| directive(line, "set")).map(|set| set.split_once(' ').unwrap_or((set, "")));
    let settings: BTreeMap<_, _> = settings.collect();
    let replace = |text: String| {
        settings.iter().fold(text, |text, (name, value)| text.replace(&format!("${name}"), value))
    };
    // A text can name another setting.
    replace(replace(lines.join("\n") + "\n"))
}

fn read_file(path: &Path) -> Vec<Case> {
    let topic = path.file_stem().unwrap().to_str().unwrap();
    // The first holds the file's defaults.
    let mut cases = vec![Case { topic: topic.to_owned(), ..Case::default() }];
    for line in with_twins(&fs::read_to_string(path).unwrap()).lines() {
        if let Some(title) = directive(line, "case") {
            let name = format!("{topic}-{}.{}", cases.len(), path.extension().unwrap().display());
            cases.push(Case { title: title.to_owned(), path: name.into(), ..cases[0].clone() });
            continue;
        }
        let case = cases.last_mut().unwrap();
        match (directive(line, "args"), directive(line, "prelude")) {
            (Some(args), _) => case.args = args.to_owned(),
            _ if let Some(table) = directive(line, "permutations") => {
                let table = expanded(table);
                let (features, limit) = table.trim_start_matches("vary ").split_once(", limit ").unwrap();
                case.options.vary(features.split_whitespace(), limit.parse().unwrap());
                case.lines.push(line.to_owned());
            }
            _ if let Some((name, text)) = directive(line, "file").and_then(|file| file.split_once(' ')) => {
                case.files.push((name.to_owned(), text.chars().map(|c| u8::try_from(c).unwrap()).collect()));
                case.lines.push(line.to_owned());
            }
            (_, Some(preludes)) => case.preludes = preludes.to_owned(),
            _ if line.trim().is_empty() => {}
            _ => case.lines.push(line.to_owned()),
        }
    }
    cases.remove(0);
    cases.iter_mut().for_each(|case| complete(case, path));
    cases
}

fn complete(case: &mut Case, path: &Path) {
    if case.lacks_environment() {
        case.options.set("target-env", ASSEMBLY_ENVIRONMENT).unwrap();
    }
    for flag in case.args.split("--").skip(1) {
        let (name, value) = flag.trim().split_once(' ').unwrap_or((flag.trim(), "true"));
        match name {
            "allow" => case.allowed.push(value.to_owned()),
            "warn" | "deny" => case.options.engine_mut().ask_for(value),
            _ => _ = case.options.set(name, value).unwrap(),
        }
    }
    let read = |name: &str| {
        let (folder, name) = match name.split_once('/') {
            Some((language, name)) => {
                (crate::workspace().join("test-suite").join(language).join("preludes"), name)
            }
            None => (path.with_file_name("preludes"), name),
        };
        fs::read_to_string(folder.join(name).with_extension(path.extension().unwrap())).unwrap()
    };
    let preludes: Vec<_> = case.preludes.split_whitespace().map(read).collect();
    let own = preludes
        .iter()
        .skip(1)
        .flat_map(|prelude| prelude.lines())
        .chain(case.lines.iter().map(String::as_str));
    let lines = fill_slots(preludes.first().map_or("; slot:", |frame| frame), own);

    for (line, number) in lines.iter().zip(1..) {
        for severity in ["error", "warning", "info"] {
            let marked =
                COMMENT_STARTS.iter().find_map(|comment| line.split_once(&format!("{comment} {severity}: ")));
            let Some((before, codes)) = marked else { continue };
            let line = (!before.trim().is_empty()).then_some(number);
            case.marks.extend(codes.split(", ").map(|code| Mark {
                line,
                severity,
                code: code.trim().to_owned(),
            }));
        }
    }
    case.bytes = expanded(&with_settings(&lines, &case.lines)).into_bytes();
    #[cfg(feature = "dxil")]
    if let Some(edit) = case.lines.iter().find_map(|line| directive(line, "part")) {
        case.bytes = crate::containers::edited(str::from_utf8(&case.bytes).unwrap(), edit);
        case.path.set_extension("dxil");
    }
    if path.extension().unwrap() == "hex" {
        case.bytes = lines.iter().flat_map(|line| from_hex(line.split(';').next().unwrap())).collect();
    }
}

pub fn from_hex(digits: &str) -> Vec<u8> {
    let pairs = digits
        .split_whitespace()
        .flat_map(|word| (0..word.len()).step_by(2).map(move |at| &word[at..at + 2]));
    pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect()
}

/// Puts each line in the slot whose pattern matches it best, or else in the slot with no pattern.
fn fill_slots<'a>(frame: &'a str, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut filled: Vec<_> = frame.lines().map(|line| (directive(line, "slot"), vec![line])).collect();
    let mut open_range = None;
    for line in lines {
        let code = line.split(';').next().unwrap();
        let matches = |pattern: &str| {
            pattern.split('*').try_fold(code, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        };
        let patterns =
            filled.iter().enumerate().filter_map(|(slot, (patterns, _))| Some((slot, (*patterns)?)));
        let patterns =
            patterns.flat_map(|(slot, patterns)| patterns.split(" | ").map(move |pattern| (slot, pattern)));
        let best = patterns
            .filter(|(_, pattern)| matches(pattern.split(" .. ").next().unwrap()))
            .max_by_key(|(_, pattern)| pattern.len());
        let (slot, pattern) = open_range.or(best).expect("a slot for each line");
        open_range = pattern.split_once(" .. ").filter(|(_, last)| !matches(last)).map(|_| (slot, pattern));
        filled[slot].1.push(line);
    }
    filled.into_iter().flat_map(|(slot, lines)| lines.into_iter().skip(usize::from(slot.is_some()))).collect()
}
