//! Renames in all files and all branches, unless the new name would change what another means.

use lsp_server::ErrorCode;
use lsp_types::{PrepareRenameResponse, TextDocumentPositionParams as Cursor, TextEdit, WorkspaceEdit};
use shaderval_engine::editor::{Mention, Subject};

use crate::client::{Answer, refusal};
use crate::navigation::{Named, holder};
use crate::workspace::{Shader, Workspace};

impl Workspace {
    fn renamable(&self, cursor: &Cursor) -> Answer<Option<Named>> {
        match self.named(cursor) {
            Some(named) if named.home().is_none() => Err(refusal(
                ErrorCode::RequestFailed,
                format!("`{}` is not a declaration of yours", named.text()),
            )),
            named => Ok(named),
        }
    }

    pub fn prepare_rename(&self, cursor: &Cursor) -> Answer<Option<PrepareRenameResponse>> {
        Ok(self
            .renamable(cursor)?
            .map(|named| PrepareRenameResponse::Range(named.shader.text.range(&named.mention.span))))
    }

    /// A mention of the new name that would hide some of `renamed`, or be hidden by them.
    fn rival(&self, shader: &Shader, renamed: &[Mention], name: &str) -> Option<Mention> {
        let symbols = self.outline(shader);
        let subject = &renamed.first()?.subject;
        let function =
            |mention: &Mention| holder(&symbols, mention.span.start).map(|symbol| symbol.name.start);
        let is_bare = |mention: &&Mention| !shader.text.body()[..mention.span.start].ends_with("::");
        self.mentions(shader, &|text, _| text == name).into_iter().find(|rival| {
            match (subject, &rival.subject) {
                (
                    Subject::Member { file, owner, .. },
                    Subject::Member { file: rival_file, owner: rival_owner, .. },
                ) => (file, owner) == (rival_file, rival_owner),
                (Subject::Member { .. }, _) | (_, Subject::Member { .. }) => false,
                (Subject::Local(_), _) | (_, Subject::Local(_)) => {
                    is_bare(&rival)
                        && renamed.iter().filter(is_bare).any(|mention| function(mention) == function(rival))
                }
                _ => is_bare(&rival) && renamed.iter().any(|mention| is_bare(&mention)),
            }
        })
    }

    /// At a name that an import gives with `as`, only that name changes.
    pub fn rename(&self, cursor: &Cursor, name: &str) -> Answer<Option<WorkspaceEdit>> {
        let Some(named) = self.renamable(cursor)? else { return Ok(None) };
        let refuse = |cause: String| refusal(ErrorCode::RequestFailed, cause);
        let name = (named.shader.editor.spell_name)(name).map_err(refuse)?;
        let old = named.text();
        let is_alias = named.home().is_some_and(|(_, declared)| declared != old);
        let mut changes = Vec::new();
        for (shader, mut mentions) in
            self.uses(&named).into_iter().filter(|(shader, _)| !is_alias || shader.path == named.shader.path)
        {
            mentions.retain(|mention| shader.text.body()[mention.span.clone()] == *old);
            if let Some(rival) = self.rival(&shader, &mentions, &name).filter(|_| name != old) {
                let file = shader.path.file_name().unwrap_or_default().display();
                let line = shader.text.position(rival.span.start).line + 1;
                return Err(refuse(format!("`{name}` already means something else, at {file}:{line}")));
            }
            let edits =
                mentions.iter().map(|mention| TextEdit::new(shader.text.range(&mention.span), name.clone()));
            changes.push((shader.uri.clone(), edits.collect()));
        }
        Ok(Some(WorkspaceEdit::new(changes.into_iter().collect())))
    }
}
