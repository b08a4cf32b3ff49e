//! Lays text out within a width. A group stays on one line if it fits there, and otherwise takes all its breaks.

use shaderval_options::{Indent, Style};

/// The columns that a tab counts for.
const TAB_WIDTH: usize = 4;

/// One piece of a layout, as the printer takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Text(&'a str),
    /// It ends its line, and takes no room there.
    LastText(&'a str),
    Space,
    /// A new line if its group is broken.
    Break,
    /// A new line if what comes before the next break of its group does not fit.
    BreakIfFull,
    /// The author began a line here. It stays if joining the two would pass the width.
    AuthorsBreak {
        indents: bool,
    },
    /// A new line, which breaks every group around it.
    NewLine,
    /// The same, after a comment. Code that has no break of its own here is indented further.
    EndOfComment,
    /// Makes an empty line of a new line that comes here.
    EmptyLine,
    /// A comma that is written only if its group is broken.
    TrailingComma,
    Open,
    Close,
    Indent,
    Dedent,
}

/// Whether each byte of a text takes one column of one line. That holds for nearly all.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte != b'\n' && byte.is_ascii())
}

/// The columns of a text's first line.
fn columns(text: &str) -> usize {
    if is_plain(text) {
        return text.len();
    }
    text.lines().next().unwrap_or_default().chars().count()
}

/// For each step that must decide, the columns up to the next place where the line may end, if they do not
/// break. `None` for a group that must break.
fn widths(steps: &[Step<'_>]) -> Vec<Option<usize>> {
    /// A group that is being measured, from its end.
    struct Measured {
        /// Counted from the end of the text, as are all places here.
        next_break_after: usize,
        next_own_break: usize,
        must_break: bool,
    }
    let mut widths = vec![None; steps.len()];
    let mut groups = Vec::<Measured>::new();
    let mut from_end = 0;
    let mut next_break = 0;
    let mut next_authors_break = 0;
    for (width, step) in widths.iter_mut().zip(steps).rev() {
        match *step {
            Step::Text(text) => from_end += columns(text),
            Step::Space => from_end += 1,
            Step::Close => groups.push(Measured {
                next_break_after: next_break,
                next_own_break: from_end,
                must_break: false,
            }),
            Step::Open => {
                let Some(group) = groups.pop() else { continue };
                *width = (!group.must_break).then_some(from_end - group.next_break_after);
                if let Some(outer) = groups.last_mut() {
                    outer.must_break |= group.must_break;
                }
            }
            Step::Break | Step::BreakIfFull | Step::NewLine | Step::EndOfComment => {
                next_break = from_end;
                let Some(group) = groups.last_mut() else { continue };
                *width = Some(from_end - std::mem::replace(&mut group.next_own_break, from_end));
                group.must_break |= matches!(step, Step::NewLine | Step::EndOfComment);
            }
            Step::AuthorsBreak { .. } => {
                *width = Some(from_end - next_break.max(next_authors_break));
                next_authors_break = from_end;
            }
            // The comma is there only if the list is broken, so it counts for the last element and not for the list.
            Step::TrailingComma => {
                next_break = next_break.saturating_sub(1);
                if let Some(group) = groups.last_mut() {
                    group.next_own_break = group.next_own_break.saturating_sub(1);
                }
            }
            Step::LastText(_) | Step::EmptyLine | Step::Indent | Step::Dedent => {}
        }
    }
    widths
}

/// What must come before the next text. A later one outranks an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Continuation,
    NewLine,
    EmptyLine,
}

struct Printer<'a> {
    style: Style,
    line_break: &'a str,
    text: String,
    column: usize,
    depth: usize,
    gap: Gap,
}

impl Printer<'_> {
    fn indent_width(&self) -> usize {
        match self.style.indent {
            Indent::Tab => TAB_WIDTH,
            Indent::Spaces(count) => count.into(),
        }
    }

    fn want(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Whether this many columns fit after the gap.
    fn fits(&self, width: usize) -> bool {
        let start = match self.gap {
            Gap::None => self.column,
            Gap::Space => self.column + 1,
            Gap::Continuation => (self.depth + 1) * self.indent_width(),
            Gap::NewLine | Gap::EmptyLine => self.depth * self.indent_width(),
        };
        start + width <= self.style.line_width.into()
    }

    fn begin_line(&mut self, depth: usize) {
        self.text += self.line_break;
        self.column = depth * self.indent_width();
        match self.style.indent {
            Indent::Tab => self.text.extend(std::iter::repeat_n('\t', depth)),
            Indent::Spaces(_) => self.text.extend(std::iter::repeat_n(' ', self.column)),
        }
    }

    fn write(&mut self, text: &str) {
        match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => {}
            Gap::None => {}
            Gap::Space => {
                self.text.push(' ');
                self.column += 1;
            }
            Gap::Continuation => self.begin_line(self.depth + 1),
            Gap::NewLine => self.begin_line(self.depth),
            Gap::EmptyLine => {
                self.text += self.line_break;
                self.begin_line(self.depth);
            }
        }
        self.text += text;
        if is_plain(text) {
            return self.column += text.len();
        }
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => columns(last_line),
            None => self.column + columns(text),
        };
    }
}

pub fn print(steps: &[Step<'_>], style: Style, line_break: &str) -> String {
    let mut printer = Printer { style, line_break, text: String::new(), column: 0, depth: 0, gap: Gap::None };
    // For each group that is open.
    let mut is_broken = Vec::new();
    for (&step, width) in steps.iter().zip(widths(steps)) {
        let breaks = is_broken.last() != Some(&false);
        let fits = width.is_some_and(|width| printer.fits(width));
        match step {
            Step::Text(text) => printer.write(text),
            Step::LastText(text) => {
                printer.want(Gap::Space);
                printer.write(text);
            }
            Step::Space => printer.want(Gap::Space),
            Step::Break | Step::NewLine if breaks => printer.want(Gap::NewLine),
            Step::BreakIfFull if breaks && !fits => printer.want(Gap::NewLine),
            Step::AuthorsBreak { indents } if breaks && !fits && printer.gap < Gap::Continuation => {
                printer.want(if indents { Gap::Continuation } else { Gap::NewLine })
            }
            Step::EndOfComment => printer.want(Gap::Continuation),
            Step::EmptyLine if printer.gap == Gap::NewLine => printer.want(Gap::EmptyLine),
            Step::TrailingComma if breaks => printer.write(","),
            Step::Open => is_broken.push(breaks && !fits),
            Step::Close => _ = is_broken.pop(),
            Step::Indent => printer.depth += 1,
            Step::Dedent => printer.depth -= 1,
            Step::Break
            | Step::NewLine
            | Step::BreakIfFull
            | Step::AuthorsBreak { .. }
            | Step::EmptyLine
            | Step::TrailingComma => {}
        }
    }
    if !printer.text.is_empty() {
        printer.text += line_break;
    }
    printer.text
}
