//! Reads the editor's messages on a thread of its own, and interrupts the work that they overtake.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, RequestId};
use lsp_types::notification::{Cancel, DidChangeTextDocument, DidCloseTextDocument, Exit, Notification as _};
use rustc_hash::FxHashMap;
use salsa::CancellationToken;
use serde_json::json;
use shaderval_project::Outcome;

/// What the server's main thread is doing.
#[derive(Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// A slow check gives way to any request, and a quick one only to the next edit.
    Checking {
        is_slow: bool,
    },
    Answering(RequestId),
}

#[derive(Default)]
struct State {
    activity: Activity,
    /// The requests that are not yet answered, each with whether it is cancelled.
    requests: FxHashMap<RequestId, bool>,
    /// The waiting messages that [`overtakes`] holds for.
    edits: usize,
    /// Cancels the work of the present database.
    work: Option<CancellationToken>,
}

/// The messages from the editor, which a thread of their own reads.
pub struct Inbox {
    messages: Receiver<Message>,
    state: Arc<Mutex<State>>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether it makes any check pointless.
fn overtakes(message: &Message) -> bool {
    let methods = [DidChangeTextDocument::METHOD, DidCloseTextDocument::METHOD];
    matches!(message, Message::Notification(told) if methods.contains(&&*told.method))
}

impl State {
    /// Returns whether the present work should stop.
    fn note(&mut self, message: &Message) -> bool {
        match message {
            Message::Request(request) => {
                self.requests.insert(request.id.clone(), false);
                self.activity == Activity::Checking { is_slow: true }
            }
            Message::Notification(told) if told.method == Cancel::METHOD => {
                let Ok(id) = serde_json::from_value::<RequestId>(told.params["id"].clone()) else {
                    return false;
                };
                self.requests.entry(id.clone()).and_modify(|is_cancelled| *is_cancelled = true);
                self.activity == Activity::Answering(id)
            }
            _ if overtakes(message) => {
                self.edits += 1;
                matches!(self.activity, Activity::Checking { .. })
            }
            _ => false,
        }
    }
}

/// JSON-RPC answers with a null id, which lsp-server cannot write.
fn refuse_unreadable() {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message" });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut stdout = io::stdout().lock();
    let _ = write!(stdout, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| stdout.flush());
}

impl Inbox {
    /// Lets messages cancel the work of this database from now on.
    pub fn interrupt(&self, work: CancellationToken) {
        lock(&self.state).work = Some(work);
    }

    pub fn open() -> Outcome<Self> {
        let (sender, messages) = mpsc::channel();
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        let read = move || loop {
            let message = match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => message,
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    refuse_unreadable();
                    continue;
                }
                Ok(None) | Err(_) => Notification::new(Exit::METHOD.into(), ()).into(),
            };
            let is_last = matches!(&message, Message::Notification(told) if told.method == Exit::METHOD);
            let mut state = lock(&shared);
            if state.note(&message) || is_last && state.activity == (Activity::Checking { is_slow: true }) {
                state.work.iter().for_each(CancellationToken::cancel);
            }
            if sender.send(message).is_err() || is_last {
                return;
            }
        };
        std::thread::Builder::new().spawn(read).map_err(|error| format!("cannot start a thread: {error}"))?;
        Ok(Self { messages, state })
    }

    pub fn next(&self, wait: Duration) -> Result<Message, RecvTimeoutError> {
        self.messages
            .recv_timeout(wait)
            .inspect(|message| lock(&self.state).edits -= usize::from(overtakes(message)))
    }

    /// Returns false if the work is already overtaken.
    pub fn begin(&self, activity: Activity) -> bool {
        let mut state = lock(&self.state);
        let is_wanted = match &activity {
            Activity::Answering(id) => state.requests.get(id) != Some(&true),
            Activity::Checking { is_slow } => state.edits == 0 && (!is_slow || state.requests.is_empty()),
            Activity::Idle => true,
        };
        state.activity = if is_wanted { activity } else { Activity::Idle };
        is_wanted
    }

    pub fn answered(&self, id: &RequestId) {
        let mut state = lock(&self.state);
        state.requests.remove(id);
        state.activity = Activity::Idle;
    }
}
