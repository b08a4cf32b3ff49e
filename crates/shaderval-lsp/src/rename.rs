//! Renames in all files and all branches, unless the new name would change what another means.

use std::path::Path;

use lsp_server::ErrorCode;
use lsp_types::{PrepareRenameResponse, TextDocumentPositionParams as Cursor, TextEdit, WorkspaceEdit};
use shaderval_engine::editor::{Mention, Subject};
use shaderval_project::disk;
use shaderval_project::gate::is_installed;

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
            Some(named) => {
                let (home, declared) = named.home().unwrap_or((&named.shader.path, named.text()));
                // A name that an import gives with `as` belongs to the importer.
                let owner = if declared == named.text() { home } else { &named.shader.path };
                self.refuse_dependency(owner, &named)?;
                Ok(Some(named))
            }
            None => Ok(None),
        }
    }

    /// A dependency is an installed package, or a package outside the editor's folders that the cursor's file imports.
    fn refuse_dependency(&self, file: &Path, named: &Named) -> Answer<()> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folders: Vec<_> = self.folders.iter().map(|folder| real(folder)).collect();
        let real_file = real(&disk::backing(file));
        let mut within_editor =
            real_file.ancestors().skip(1).take_while(|above| !folders.iter().any(|own| own == above));
        let wesl = &named.shader.options.engine().wesl;
        let mut packages =
            wesl.packages.folders().chain(wesl.manifests.iter().map(|manifest| &manifest.folder));
        let is_foreign = !folders.iter().any(|folder| real_file.starts_with(folder))
            && packages.any(|package| file.starts_with(package) && !named.shader.path.starts_with(package));
        if is_foreign || disk::backing(file) != file || within_editor.any(is_installed) {
            let cause = format!("renaming `{}` would change a dependency: {}", named.text(), file.display());
            return Err(refusal(ErrorCode::RequestFailed, cause));
        }
        Ok(())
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
            if !mentions.is_empty() {
                self.refuse_dependency(&shader.path, &named)?;
            }
            let edits =
                mentions.iter().map(|mention| TextEdit::new(shader.text.range(&mention.span), name.clone()));
            changes.push((shader.uri.clone(), edits.collect()));
        }
        Ok(Some(WorkspaceEdit::new(changes.into_iter().collect())))
    }
}
