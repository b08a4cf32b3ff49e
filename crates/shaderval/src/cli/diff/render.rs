//! Writes the changes in each format.

use serde::Serialize;
use serde_json::json;
use shaderval_diagnostics::text::printable;
use shaderval_pipeline::diff::Change;

use crate::cli::arguments::DiffFormat;
use crate::cli::terminal::counted;

/// A change, with every file that has it.
#[derive(Serialize)]
pub struct Shared {
    #[serde(flatten)]
    pub change: Change,
    pub files: Vec<String>,
}

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_MARKDOWN_BYTES: usize = 60_000;

fn line(Shared { change, files }: &Shared) -> String {
    let label = if change.breaking { "breaking" } else { "harmless" };
    let place = match &files[..] {
        [only] => only.clone(),
        _ => format!("{}, such as {}", counted(files.len() as u64, "file"), files[0]),
    };
    format!("{label}: {} ({})\n", printable(&change.message), printable(&place))
}

/// The lines go in a code block, where no name can become a link, a mention or HTML.
fn markdown(all: &[Shared], summary: &str) -> String {
    let mut text = format!("**Shaders: {summary}**\n");
    let mut bytes = 0;
    let fits = |line: &String| {
        bytes += line.len();
        bytes <= MOST_MARKDOWN_BYTES
    };
    let lines: Vec<_> = all.iter().map(line).take_while(fits).collect();
    if !lines.is_empty() {
        // Each line starts with its label, so none can end the block.
        text += &format!("\n```text\n{}```\n", lines.concat());
    }
    if lines.len() < all.len() {
        text += &format!("\nThis list leaves out {}.\n", counted((all.len() - lines.len()) as u64, "change"));
    }
    text
}

pub(super) fn render(all: &[Shared], format: DiffFormat) -> String {
    let breaking = all.iter().filter(|shared| shared.change.breaking).count();
    let summary = match all.len() {
        0 => "no changes".to_owned(),
        count => format!("{}, {breaking} breaking", counted(count as u64, "change")),
    };
    match format {
        DiffFormat::Human => all.iter().map(line).chain([summary + "\n"]).collect(),
        DiffFormat::Json => format!("{}\n", json!({ "breaking": breaking > 0, "changes": all })),
        DiffFormat::Markdown => markdown(all, &summary),
    }
}
