//! What is sent to the editor.

use lsp_server::{ErrorCode, Message, Notification, ResponseError};
use lsp_types::{MessageType, ShowMessageParams, notification as told};
use serde_json::Value;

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

pub fn show_error(message: String) {
    notify::<told::ShowMessage>(ShowMessageParams {
        typ: MessageType::ERROR,
        message: format!("shaderval: {message}"),
    });
}
