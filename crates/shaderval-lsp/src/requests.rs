//! The requests that the server takes, and what it tells the editor of them.

use lsp_server::ErrorCode;
use lsp_types::request::*;
use serde_json::{Value, json};

use crate::client::{Answer, refusal};
use crate::text::Encoding;
use crate::workspace::Workspace;

pub fn capabilities(encoding: Encoding) -> Value {
    json!({
        "positionEncoding": encoding.name(),
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "callHierarchyProvider": true,
        "completionProvider": { "triggerCharacters": [".", "@", ":", "%"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn on<R: Request>(parameters: Value, answer: impl FnOnce(R::Params) -> Answer<R::Result>) -> Answer {
    let parameters = serde_json::from_value(parameters)
        .map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))?;
    serde_json::to_value(answer(parameters)?)
        .map_err(|error| refusal(ErrorCode::InternalError, error.to_string()))
}

pub fn answer(workspace: &mut Workspace, method: &str, parameters: Value) -> Answer {
    macro_rules! table {
        ($($request:ident($own:pat) => $answer:expr,)+) => {
            match method {
                $($request::METHOD => on::<$request>(parameters, |$own| $answer),)+
                "shaderval/stats" => Ok(json!({
                    "functions_checked": workspace.files.stats().functions_checked,
                    "files_due": workspace.open.values().filter(|open| open.is_due).count(),
                })),
                #[cfg(debug_assertions)]
                "shaderval/panic" => panic!("a test asked for it"),
                _ => Err(refusal(ErrorCode::MethodNotFound, format!("shaderval has no method `{method}`"))),
            }
        };
    }
    table! {
        HoverRequest(own) => Ok(workspace.hover(&own.text_document_position_params)),
        Completion(own) => Ok(workspace.completions(&own.text_document_position).map(Into::into)),
        SignatureHelpRequest(own) => Ok(workspace.signatures(&own.text_document_position_params)),
        CodeActionRequest(own) => Ok(workspace.fixes(&own)),
        GotoDefinition(own) => Ok(workspace.definitions(&own.text_document_position_params).map(Into::into)),
        References(own) => Ok(workspace.references(&own.text_document_position, own.context.include_declaration)),
        DocumentHighlightRequest(own) => Ok(workspace.highlights(&own.text_document_position_params)),
        DocumentSymbolRequest(own) => Ok(workspace.symbols(&own.text_document.uri)),
        CallHierarchyPrepare(own) => Ok(workspace.functions_at(&own.text_document_position_params)),
        CallHierarchyIncomingCalls(own) => Ok(workspace.callers(own.item)),
        CallHierarchyOutgoingCalls(own) => Ok(workspace.callees(own.item)),
        PrepareRenameRequest(own) => workspace.prepare_rename(&own),
        Rename(own) => workspace.rename(&own.text_document_position, &own.new_name),
    }
}
