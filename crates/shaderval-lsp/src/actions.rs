//! Code actions: the fixes that faults carry, and the import of a missing name.

use std::collections::HashMap;

use lsp_server::ErrorCode;
use lsp_types::request::ApplyWorkspaceEdit;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, ExecuteCommandParams,
    TextEdit, Url, WorkspaceEdit,
};
use serde_json::{Value, json};
use shaderval_diagnostics::Fix;

use crate::client::{Answer, ask, refusal};
use crate::workspace::{Fault, Workspace};

/// An editor that takes no action as a literal gets this command, with the edit as its argument.
pub const APPLY_EDIT: &str = "shaderval.applyEdit";

/// The code of the fault that an import may mend.
const UNDECLARED_NAME: &str = "undeclared-name";

fn action(fix: Fix<(Url, TextEdit)>, kind: CodeActionKind, faults: Vec<lsp_types::Diagnostic>) -> CodeAction {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for (uri, edit) in fix.edits {
        changes.entry(uri).or_default().push(edit);
    }
    CodeAction {
        title: fix.title,
        kind: Some(kind),
        diagnostics: Some(faults),
        edit: Some(WorkspaceEdit::new(changes)),
        is_preferred: Some(fix.is_safe),
        ..CodeAction::default()
    }
}

/// One action with the safe fixes of all these faults.
fn fix_all(faults: &[&Fault]) -> Option<CodeAction> {
    let mut edits = Vec::new();
    for edit in
        faults.iter().flat_map(|fault| &fault.fixes).filter(|fix| fix.is_safe).flat_map(|fix| &fix.edits)
    {
        if !edits.contains(edit) {
            edits.push(edit.clone());
        }
    }
    edits.sort_by_key(|(_, edit): &(Url, TextEdit)| edit.range.start);
    (!edits.is_empty())
        .then(|| action(Fix::safe("Apply all safe fixes", edits), CodeActionKind::SOURCE_FIX_ALL, Vec::new()))
}

impl Workspace {
    pub fn takes_literal_actions(&self) -> bool {
        let actions = self.client.text_document.as_ref().and_then(|client| client.code_action.as_ref());
        actions.is_some_and(|actions| actions.code_action_literal_support.is_some())
    }

    pub fn actions(&self, request: &CodeActionParams) -> Option<Vec<CodeActionOrCommand>> {
        let uri = &request.text_document.uri;
        let faults = self.faults_in(&self.path_of(uri));
        let is_asked_for = |kind: CodeActionKind| {
            request
                .context
                .only
                .as_ref()
                .map(|only| only.iter().any(|asked| kind.as_str().starts_with(asked.as_str())))
        };
        let mut actions = Vec::new();
        if is_asked_for(CodeActionKind::QUICKFIX) != Some(false) {
            let mut seen = Vec::new();
            let lines = request.range.start.line..=request.range.end.line;
            for fault in faults.iter().filter(|fault| lines.contains(&fault.diagnostic.range.start.line)) {
                for fix in self.imports(uri, fault).into_iter().flatten().chain(fault.fixes.iter().cloned()) {
                    if !seen.contains(&fix) {
                        seen.push(fix.clone());
                        actions.push(action(fix, CodeActionKind::QUICKFIX, vec![fault.diagnostic.clone()]));
                    }
                }
            }
        }
        if is_asked_for(CodeActionKind::SOURCE_FIX_ALL) == Some(true) {
            actions.extend(fix_all(&faults));
        }
        if self.takes_literal_actions() {
            return Some(actions.into_iter().map(Into::into).collect());
        }
        let command = |action: CodeAction| {
            Command::new(action.title, APPLY_EDIT.into(), Some(vec![json!(action.edit)])).into()
        };
        Some(actions.into_iter().map(command).collect())
    }

    /// For a name that is not declared: an import from each file that declares it.
    fn imports(&self, uri: &Url, fault: &Fault) -> Option<Vec<Fix<(Url, TextEdit)>>> {
        let (shader, tree) = self.with_tree(uri).filter(|_| fault.code == UNDECLARED_NAME)?;
        let name = &shader.text.body()[shader.text.span(fault.diagnostic.range)];
        let import = |path: std::path::PathBuf| {
            let declaring = self.unplanned(
                &path,
                self.read(&path).filter(|text| path != shader.path && text.body().contains(name))?,
            )?;
            self.outline(&declaring)
                .iter()
                .find(|symbol| declaring.text.body()[symbol.name.clone()] == *name)?;
            let import = (tree.import)(self.document(&shader), &path, name)?;
            let edit = TextEdit::new(shader.text.range(&import.replacement.span), import.replacement.text);
            Some(Fix::offered(format!("Import `{}`", import.path), [(shader.uri.clone(), edit)]))
        };
        Some(self.neighbours(&shader).into_iter().filter_map(import).collect())
    }

    pub fn execute(
        &self,
        ExecuteCommandParams { command, arguments, .. }: ExecuteCommandParams,
    ) -> Answer<Option<Value>> {
        let (APPLY_EDIT, [edit]) = (command.as_str(), &arguments[..]) else {
            return Err(refusal(
                ErrorCode::InvalidParams,
                format!("the only command is `{APPLY_EDIT}`, with an edit"),
            ));
        };
        ask::<ApplyWorkspaceEdit>(json!({ "edit": edit }));
        Ok(None)
    }
}
