//! The requests that the server takes, and what it tells the editor of them.

use lsp_server::ErrorCode;
use lsp_types::CodeActionKind;
use lsp_types::request::*;
use serde_json::{Value, json};
use shaderval_engine::Db;

use crate::actions::APPLY_EDIT;
use crate::client::{Answer, refusal};
use crate::presentation::legend;
use crate::workspace::Workspace;

pub fn capabilities(workspace: &Workspace) -> Value {
    // Kinds may be given only to an editor that takes actions as literals.
    let kinds = json!({ "codeActionKinds": [CodeActionKind::QUICKFIX, CodeActionKind::SOURCE_FIX_ALL] });
    json!({
        "positionEncoding": workspace.encoding.name(),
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
        "codeActionProvider": if workspace.takes_literal_actions() { kinds } else { json!(true) },
        "executeCommandProvider": { "commands": [APPLY_EDIT] },
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
        "inlayHintProvider": true,
        "semanticTokensProvider": { "legend": legend(), "full": true, "range": true },
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "workspaceSymbolProvider": true,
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
        ($($request:ident($asked:pat) => $answer:expr,)+) => {
            match method {
                $($request::METHOD => on::<$request>(parameters, |$asked| $answer),)+
                "shaderval/stats" => Ok(json!({
                    "functions_checked": workspace.files.stats().functions_checked,
                    "files_linked": workspace.files.files_linked(),
                    "files_known": workspace.files.database().shared().imported_paths().len(),
                    "files_due": workspace.open.values().filter(|open| open.is_due).count(),
                })),
                #[cfg(debug_assertions)]
                "shaderval/panic" => panic!("a test asked for it"),
                _ => Err(refusal(ErrorCode::MethodNotFound, format!("shaderval has no method `{method}`"))),
            }
        };
    }
    table! {
        HoverRequest(asked) => Ok(workspace.hover(&asked.text_document_position_params)),
        Completion(asked) => Ok(workspace.completions(&asked.text_document_position).map(Into::into)),
        SignatureHelpRequest(asked) => Ok(workspace.signatures(&asked.text_document_position_params)),
        CodeActionRequest(asked) => Ok(workspace.actions(&asked)),
        ExecuteCommand(asked) => workspace.execute(asked),
        Formatting(asked) => Ok(workspace.formatting(&asked.text_document.uri, None)),
        RangeFormatting(asked) => Ok(workspace.formatting(&asked.text_document.uri, Some(asked.range))),
        InlayHintRequest(asked) => Ok(workspace.inlays(&asked.text_document.uri, asked.range)),
        SemanticTokensFullRequest(asked) => Ok(workspace.tokens(&asked.text_document.uri, None).map(Into::into)),
        SemanticTokensRangeRequest(asked) => Ok(workspace.tokens(&asked.text_document.uri, Some(asked.range)).map(Into::into)),
        FoldingRangeRequest(asked) => Ok(workspace.folds(&asked.text_document.uri)),
        SelectionRangeRequest(asked) => Ok(workspace.selections(&asked.text_document.uri, &asked.positions)),
        WorkspaceSymbolRequest(asked) => Ok(Some(workspace.all_symbols(&asked.query))),
        GotoDefinition(asked) => Ok(workspace.definitions(&asked.text_document_position_params).map(Into::into)),
        References(asked) => Ok(workspace.references(&asked.text_document_position, asked.context.include_declaration)),
        DocumentHighlightRequest(asked) => Ok(workspace.highlights(&asked.text_document_position_params)),
        DocumentSymbolRequest(asked) => Ok(workspace.symbols(&asked.text_document.uri)),
        CallHierarchyPrepare(asked) => Ok(workspace.functions_at(&asked.text_document_position_params)),
        CallHierarchyIncomingCalls(asked) => Ok(workspace.callers(asked.item)),
        CallHierarchyOutgoingCalls(asked) => Ok(workspace.callees(asked.item)),
        PrepareRenameRequest(asked) => workspace.prepare_rename(&asked),
        Rename(asked) => workspace.rename(&asked.text_document_position, &asked.new_name),
    }
}
