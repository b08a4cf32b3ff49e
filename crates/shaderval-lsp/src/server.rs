//! The protocol's life cycle, and the order of the work.
//!
//! One thread does all the work. Another reads messages, and cancels through salsa what a message makes pointless.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{ClientCapabilities, Url};
use salsa::Database as _;
use serde_json::{Value, json};
use shaderval_engine::cause_of;
use shaderval_project::{Flags, Outcome};

use crate::client::{Answer, ask, refusal, send, show_error};
use crate::inbox::{Activity, Inbox};
use crate::parent::Parent;
use crate::workspace::Workspace;
use crate::{requests, settings, text, uri};

/// Not every editor watches files, and none watches a package outside its folders.
const POLL: Duration = Duration::from_secs(1);
const WATCHED: &str = "**/{*.wesl,*.wgsl,*.WESL,*.WGSL,shaderval.toml,wesl.toml}";

/// How a session ended. The protocol asks for exit status 1 unless `shutdown` came first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    ShutDown,
    Abrupt,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    flags: Flags,
    workspace: Workspace,
    inbox: Inbox,
    parent: Option<Parent>,
    /// The id of the last request for the editor's settings.
    settings_request: Option<RequestId>,
}

/// Serves one editor, over standard input and output.
pub fn run(flags: Flags, client_process: Option<u32>) -> Outcome<Ending> {
    let workspace = Workspace::new(flags.clone())?;
    let inbox = Inbox::open()?;
    let mut server = Server {
        phase: Phase::New,
        flags,
        workspace,
        inbox,
        parent: client_process.and_then(Parent::watch),
        settings_request: None,
    };
    let mut next_poll = Instant::now() + POLL;
    loop {
        // The workspace replaces its database now and then.
        server.inbox.interrupt(server.workspace.files.database().cancellation_token());
        let is_due = server.phase == Phase::Running && server.workspace.next_due().is_some();
        let wait = if is_due { Duration::ZERO } else { next_poll.saturating_duration_since(Instant::now()) };
        match server.inbox.next(wait) {
            Ok(Message::Notification(told)) if told.method == told::Exit::METHOD => break,
            Ok(Message::Notification(told)) if server.phase == Phase::Running => {
                server.guarded(|server| server.hear(told))
            }
            Ok(Message::Notification(_)) => {}
            Ok(Message::Request(request)) => server.answer(request),
            Ok(Message::Response(response)) => server.guarded(|server| server.take_answer(response)),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) if is_due => drop(server.check_next(true)),
            Err(RecvTimeoutError::Timeout) if server.parent.is_some_and(|parent| !parent.is_alive()) => break,
            Err(RecvTimeoutError::Timeout) => {
                server.guarded(|server| server.workspace.refresh(&[]));
                next_poll = Instant::now() + POLL;
            }
        }
    }
    Ok(if server.phase == Phase::ShutDown { Ending::ShutDown } else { Ending::Abrupt })
}

impl Server {
    /// The error is the cause of a panic, or `None` for a cancellation.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Option<String>> {
        catch_unwind(AssertUnwindSafe(|| work(self))).map_err(|payload| cause_of(&*payload))
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(Some(cause)) = self.attempt(work) {
            show_error(format!("the server failed, which is a bug: {cause}"));
        }
    }

    /// Returns whether it finished a file.
    fn check_next(&mut self, may_be_slow: bool) -> bool {
        let due = self.workspace.next_due().filter(|(_, is_slow)| may_be_slow || !is_slow);
        let Some((path, _)) = due.filter(|&(_, is_slow)| self.inbox.begin(Activity::Checking { is_slow }))
        else {
            return false;
        };
        let start = Instant::now();
        let found = self.attempt(|server| server.workspace.check(&path));
        self.inbox.begin(Activity::Idle);
        match found {
            Ok(found) => self.workspace.publish(&path, found, start.elapsed()),
            Err(None) => {
                self.workspace.open.entry(path).and_modify(|open| open.cost = open.cost.max(start.elapsed()));
                return false;
            }
            Err(Some(cause)) => {
                self.workspace.publish(&path, Vec::new(), start.elapsed());
                show_error(format!("{} was not checked, which is a bug: {cause}", path.display()));
            }
        }
        true
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let response_result = match (self.phase, &*method) {
            (Phase::New, asked::Initialize::METHOD) => self.initialize(params),
            (Phase::New, _) => Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::Running, asked::Initialize::METHOD) => {
                Err(refusal(ErrorCode::InvalidRequest, "`initialize` may come only once"))
            }
            (Phase::ShutDown, _) => {
                Err(refusal(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"))
            }
            (Phase::Running, asked::Shutdown::METHOD) => {
                while self.check_next(false) {}
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, _) => loop {
                // What is quick to check is published before any later request is answered.
                while self.check_next(false) {}
                if !self.inbox.begin(Activity::Answering(id.clone())) {
                    break Err(refusal(ErrorCode::RequestCanceled, "the request was cancelled"));
                }
                match self.attempt(|server| requests::answer(&mut server.workspace, &method, params.clone()))
                {
                    Ok(answer) => break answer,
                    Err(Some(cause)) => {
                        break Err(refusal(
                            ErrorCode::InternalError,
                            format!("shaderval failed, which is a bug: {cause}"),
                        ));
                    }
                    // The cancellation may have been meant for earlier work.
                    Err(None) => {}
                }
            },
        };
        self.inbox.answered(&id);
        send(Response { id, response_result });
    }

    fn initialize(&mut self, mut parameters: Value) -> Answer {
        if !parameters.is_object() {
            return Err(refusal(ErrorCode::InvalidParams, "`initialize` takes an object"));
        }
        // One capability in a form that is newer than lsp-types must not cost the others.
        let mut take = |pointer| parameters.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        let workspace = &mut self.workspace;
        workspace.client = ClientCapabilities {
            workspace: serde_json::from_value(take("/capabilities/workspace")).unwrap_or_default(),
            text_document: serde_json::from_value(take("/capabilities/textDocument")).unwrap_or_default(),
            ..ClientCapabilities::default()
        };
        workspace.encoding = text::Encoding::negotiate(&take("/capabilities/general/positionEncodings"));
        let folders = take("/workspaceFolders");
        let folders = folders.as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let root = take("/rootUri");
        workspace.folders = folders
            .chain([&root])
            .filter_map(|folder| uri::file_path(&Url::parse(folder.as_str()?).ok()?))
            .collect();
        let capabilities = requests::capabilities(workspace);
        let process = take("/processId").as_u64().and_then(|id| id.try_into().ok());
        self.parent = self.parent.or(process.and_then(Parent::watch));
        self.configure(&take("/initializationOptions"));
        self.phase = Phase::Running;
        Ok(
            json!({ "capabilities": capabilities, "serverInfo": { "name": "shaderval", "version": env!("CARGO_PKG_VERSION") } }),
        )
    }

    fn configure(&mut self, settings: &Value) {
        match settings::applied(self.flags.clone(), settings) {
            Ok(flags) => self.workspace.set_flags(flags),
            Err(cause) => show_error(format!("the editor's settings: {cause}")),
        }
    }

    fn ask_to_watch_files(&mut self) {
        let client = self.workspace.client.workspace.as_ref();
        if client.and_then(|client| client.did_change_watched_files?.dynamic_registration) == Some(true) {
            let method = told::DidChangeWatchedFiles::METHOD;
            let options = json!({ "watchers": [{ "globPattern": WATCHED }] });
            let registration = json!({ "id": method, "method": method, "registerOptions": options });
            ask::<asked::RegisterCapability>(json!({ "registrations": [registration] }));
        }
    }

    fn ask_for_settings(&mut self) {
        if self.workspace.client.workspace.as_ref().and_then(|client| client.configuration) == Some(true) {
            self.settings_request =
                Some(ask::<asked::WorkspaceConfiguration>(json!({ "items": [{ "section": "shaderval" }] })));
        }
    }

    fn take_answer(&mut self, Response { id, response_result }: Response) {
        if let Some(Ok(sections)) =
            self.settings_request.as_ref().filter(|&asked| id == *asked).map(|_| response_result)
            && sections[0].is_object()
        {
            self.configure(&sections[0]);
        }
    }

    /// An unknown notification is ignored, as the protocol allows.
    fn hear(&mut self, Notification { method, params }: Notification) {
        fn on<N: told::Notification>(parameters: Value, hear: impl FnOnce(N::Params)) {
            match serde_json::from_value(parameters) {
                Ok(parameters) => hear(parameters),
                Err(error) => show_error(format!("cannot read {}: {error}", N::METHOD)),
            }
        }
        let workspace = &mut self.workspace;
        match &*method {
            told::Initialized::METHOD => {
                self.ask_to_watch_files();
                self.ask_for_settings();
            }
            told::DidOpenTextDocument::METHOD => {
                on::<told::DidOpenTextDocument>(params, |opened| workspace.open(opened.text_document))
            }
            told::DidChangeTextDocument::METHOD => {
                on::<told::DidChangeTextDocument>(params, |changes| workspace.change(changes))
            }
            told::DidCloseTextDocument::METHOD => {
                on::<told::DidCloseTextDocument>(params, |closed| workspace.close(&closed.text_document.uri))
            }
            told::DidSaveTextDocument::METHOD => workspace.refresh(&[]),
            told::DidChangeWatchedFiles::METHOD => on::<told::DidChangeWatchedFiles>(params, |watched| {
                let paths: Vec<_> =
                    watched.changes.iter().filter_map(|change| uri::file_path(&change.uri)).collect();
                workspace.refresh(&paths)
            }),
            told::DidChangeWorkspaceFolders::METHOD => {
                on::<told::DidChangeWorkspaceFolders>(params, |changed| {
                    let paths = |folders: Vec<lsp_types::WorkspaceFolder>| {
                        folders.into_iter().filter_map(|folder| uri::file_path(&folder.uri))
                    };
                    for removed in paths(changed.event.removed) {
                        workspace.folders.retain(|folder| *folder != removed);
                    }
                    workspace.folders.extend(paths(changed.event.added));
                })
            }
            told::DidChangeConfiguration::METHOD => match &params["settings"]["shaderval"] {
                Value::Null => self.ask_for_settings(),
                settings => self.configure(settings),
            },
            _ => {}
        }
    }
}
