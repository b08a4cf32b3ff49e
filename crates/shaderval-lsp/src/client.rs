//! What is sent to the editor.

use std::sync::atomic::{AtomicI32, Ordering};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, ResponseError};
use lsp_types::{MessageType, ShowMessageParams, notification as told, request as asked};
use serde_json::Value;

/// The answer to a request.
pub type Answer<T = Value> = Result<T, ResponseError>;

pub fn refusal(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

/// If the editor is gone, the end of the input will say so.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut std::io::stdout().lock());
}

pub fn notify<N: told::Notification>(parameters: N::Params) {
    send(Notification::new(N::METHOD.into(), parameters));
}

pub fn ask<R: asked::Request>(parameters: Value) -> RequestId {
    static NEXT_ID: AtomicI32 = AtomicI32::new(1);
    let id = RequestId::from(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    send(Request::new(id.clone(), R::METHOD.into(), parameters));
    id
}

pub fn show_error(message: String) {
    notify::<told::ShowMessage>(ShowMessageParams {
        typ: MessageType::ERROR,
        message: format!("shaderval: {message}"),
    });
}
