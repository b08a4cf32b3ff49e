//! What the system says about folders, and about standard output.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Events that follow each other this closely are one change.
const QUIET: Duration = Duration::from_millis(20);
/// The longest that a change waits for a writer to close its file.
const LONGEST_WRITE: Duration = Duration::from_millis(300);
/// The longest that further events delay a change.
const LONGEST_CHANGE: Duration = Duration::from_secs(1);

/// Windows cannot rename a folder while one inside it is watched, so there one watch covers a whole tree.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");

/// A change in a watched folder.
pub enum Signal {
    /// Only the content of this path has changed.
    Written(PathBuf),
    /// This path was made, removed or renamed, or has other permissions.
    Replaced(PathBuf),
    /// The system dropped some events.
    Lost,
    /// Nobody reads the reports any more.
    #[cfg_attr(not(unix), expect(dead_code, reason = "elsewhere, only a failed write tells"))]
    OutputClosed,
}

enum Notice {
    Signal(Signal),
    /// A program has begun to write the file, which may be empty or half written until it is closed.
    Writing(PathBuf, Signal),
    Closed(PathBuf),
}

/// Watches folders for changes.
pub struct Events {
    /// `None` if the system has no way to tell.
    watcher: Option<RecommendedWatcher>,
    signals: Receiver<Notice>,
    /// Keeps the channel open without a watcher.
    _sender: Sender<Notice>,
    /// The folders that a watch was tried for.
    folders: BTreeSet<PathBuf>,
    /// Some folder could not be watched.
    pub is_incomplete: bool,
}

fn notices_of(event: notify::Result<Event>) -> Vec<Notice> {
    /// Only Linux says when a file is closed.
    const TELLS_OF_CLOSING: bool = cfg!(target_os = "linux");
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return vec![Notice::Signal(Signal::Lost)];
    };
    let notice = |path: PathBuf| match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => Some(Notice::Closed(path)),
        EventKind::Access(_) => None,
        EventKind::Modify(ModifyKind::Data(_)) if TELLS_OF_CLOSING => {
            Some(Notice::Writing(path.clone(), Signal::Written(path)))
        }
        EventKind::Create(CreateKind::File) if TELLS_OF_CLOSING => {
            Some(Notice::Writing(path.clone(), Signal::Replaced(path)))
        }
        EventKind::Modify(ModifyKind::Any | ModifyKind::Data(_)) => {
            Some(Notice::Signal(Signal::Written(path)))
        }
        _ => Some(Notice::Signal(Signal::Replaced(path))),
    };
    event.paths.iter().cloned().filter_map(notice).collect()
}

#[cfg(unix)]
fn signal_when_output_closes(sender: Sender<Notice>) {
    use rustix::event::{PollFd, PollFlags, poll};
    std::thread::spawn(move || {
        let stdout = std::io::stdout();
        // Asked for no event, `poll` waits for an error or a hang-up.
        let mut output = [PollFd::new(&stdout, PollFlags::empty())];
        while poll(&mut output, None) == Err(rustix::io::Errno::INTR) {}
        if output[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            let _ = sender.send(Notice::Signal(Signal::OutputClosed));
        }
    });
}

impl Events {
    pub fn new() -> Self {
        let (sender, signals) = mpsc::channel();
        #[cfg(unix)]
        signal_when_output_closes(sender.clone());
        let to_loop = sender.clone();
        let on_event =
            move |event| notices_of(event).into_iter().for_each(|notice| drop(to_loop.send(notice)));
        let watcher = notify::recommended_watcher(on_event).ok();
        Self { is_incomplete: watcher.is_none(), watcher, signals, _sender: sender, folders: BTreeSet::new() }
    }

    /// Watches `folders`, of which the `scanned` come with all that is under them. Returns whether any is new.
    pub fn watch(&mut self, folders: &BTreeSet<PathBuf>, scanned: &BTreeSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let is_tree = |folder: &Path| WATCHES_TREES && scanned.contains(folder);
        let needed = folders.iter().filter(|folder| !folder.ancestors().skip(1).any(is_tree));
        let new: Vec<_> = needed.filter(|folder| !self.folders.contains(*folder)).cloned().collect();
        for folder in &new {
            let mode = if is_tree(folder) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            self.is_incomplete |= watcher.watch(folder, mode).is_err() && folder.read_dir().is_ok();
        }
        let is_any_new = !new.is_empty();
        self.folders.extend(new);
        is_any_new
    }

    /// A folder that was removed, or renamed, must be watched anew if it comes back.
    pub fn forget(&mut self, tree: &Path) {
        let inside = self.folders.range(tree.to_owned()..).take_while(|folder| folder.starts_with(tree));
        for folder in inside.cloned().collect::<Vec<_>>() {
            self.watcher.iter_mut().for_each(|watcher| drop(watcher.unwatch(&folder)));
            self.folders.remove(&folder);
        }
    }

    /// Hands signals to `matters` until a change that matters is over, or until `deadline` if none comes.
    pub fn wait(&self, deadline: Option<Instant>, mut matters: impl FnMut(Signal) -> bool) {
        let mut end = deadline;
        let mut first = None;
        let mut unclosed = BTreeSet::new();
        loop {
            let now = Instant::now();
            if end.is_some_and(|end| end <= now) {
                return;
            }
            let Ok(notice) = self.signals.recv_timeout(end.map_or(Duration::MAX, |end| end - now)) else {
                return;
            };
            let mut is_finished = false;
            let (signal, begun) = match notice {
                Notice::Signal(signal) => (signal, None),
                Notice::Writing(path, signal) => (signal, Some(path)),
                Notice::Closed(path) => {
                    is_finished = unclosed.remove(&path);
                    (Signal::Written(path), None)
                }
            };
            if matters(signal) || is_finished {
                unclosed.extend(begun);
                let now = Instant::now();
                let quiet = if unclosed.is_empty() { QUIET } else { LONGEST_WRITE };
                end = Some((now + quiet).min(*first.get_or_insert(now) + LONGEST_CHANGE));
            }
        }
    }
}
