//! Definitions, references, symbols and the call hierarchy, from what each language says its names mean.

use std::ops::Range;
use std::path::Path;

use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall, DocumentHighlight,
    DocumentHighlightKind, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
    TextDocumentIdentifier, TextDocumentPositionParams as Cursor, Url, WorkspaceSymbolResponse,
};
use shaderval_engine::editor::{Filter, Kind, Mention, Role, Subject, Symbol};
use shaderval_options::Format;

use crate::workspace::{Shader, Workspace};

/// The name under a cursor.
pub struct Named {
    pub shader: Shader,
    pub mention: Mention,
}

impl Named {
    pub fn text(&self) -> &str {
        &self.shader.text.body()[self.mention.span.clone()]
    }

    /// The file that declares it, and its name there, which an import may have changed.
    pub fn home(&self) -> Option<(&Path, &str)> {
        match &self.mention.subject {
            Subject::Global { file, name } | Subject::Member { file, name, .. } => Some((file, name)),
            Subject::Local(_) => Some((&self.shader.path, self.text())),
            Subject::Module(_) | Subject::Other => None,
        }
    }
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Field => SymbolKind::FIELD,
        Kind::Variable | Kind::Parameter => SymbolKind::VARIABLE,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Struct => SymbolKind::STRUCT,
        Kind::Type => SymbolKind::TYPE_PARAMETER,
        Kind::Module => SymbolKind::MODULE,
        Kind::Enumerant | Kind::Attribute | Kind::Feature | Kind::Keyword => SymbolKind::KEY,
    }
}

/// The declaration that holds a byte, or whose syntax error comes before it.
pub fn holder(symbols: &[Symbol], byte: usize) -> Option<&Symbol> {
    symbols[..symbols.partition_point(|symbol| symbol.whole.start <= byte)].last()
}

impl Shader {
    fn name(&self, symbol: &Symbol) -> String {
        self.text.body()[symbol.name.clone()].to_owned()
    }

    fn call_item(&self, symbol: &Symbol) -> CallHierarchyItem {
        CallHierarchyItem {
            name: self.name(symbol),
            kind: symbol_kind(symbol.kind),
            tags: None,
            detail: self.path.file_name().map(|name| name.to_string_lossy().into_owned()),
            uri: self.uri.clone(),
            range: self.text.range(&symbol.whole),
            selection_range: self.text.range(&symbol.name),
            data: None,
        }
    }

    #[expect(deprecated, reason = "the struct has no default")]
    fn outline(&self, symbol: &Symbol) -> DocumentSymbol {
        DocumentSymbol {
            name: self.name(symbol),
            detail: None,
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            range: self.text.range(&symbol.whole),
            selection_range: self.text.range(&symbol.name),
            children: Some(symbol.children.iter().map(|child| self.outline(child)).collect()),
        }
    }

    #[expect(deprecated, reason = "the struct has no default")]
    fn listed(&self, symbol: &Symbol, parent: Option<&Symbol>) -> SymbolInformation {
        SymbolInformation {
            name: self.name(symbol),
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            location: self.location(&symbol.whole),
            container_name: parent.map(|parent| self.name(parent)),
        }
    }
}

impl Workspace {
    pub fn cursor(&self, cursor: &Cursor) -> Option<(Shader, usize)> {
        let shader = self.shader(&self.path_of(&cursor.text_document.uri))?;
        let offset = shader.text.offset(cursor.position);
        Some((shader, offset))
    }

    pub fn mentions(&self, shader: &Shader, filter: Filter<'_>) -> Vec<Mention> {
        (shader.editor.mentions)(self.document(shader), filter)
    }

    pub fn outline(&self, shader: &Shader) -> Vec<Symbol> {
        (shader.editor.symbols)(self.document(shader))
    }

    pub fn named(&self, cursor: &Cursor) -> Option<Named> {
        let (shader, offset) = self.cursor(cursor)?;
        let mention = self.mentions(&shader, &|_, span| (span.start..=span.end).contains(&offset)).pop()?;
        Some(Named { shader, mention })
    }

    /// The mentions of a subject in one file, under any name.
    fn uses_in(&self, shader: &Shader, subject: &Subject, name: &str) -> Vec<Mention> {
        let may_be_renamed = matches!(subject, Subject::Global { file, .. } if *file != shader.path);
        let mut mentions = self.mentions(shader, &|text, _| may_be_renamed || text == name);
        mentions.retain(|mention| mention.subject == *subject);
        mentions
    }

    /// The mentions of a name in all files.
    pub fn uses(&self, named: &Named) -> Vec<(Shader, Vec<Mention>)> {
        let (Some((home, name)), subject) = (named.home(), &named.mention.subject) else { return Vec::new() };
        let is_shared = !matches!(subject, Subject::Local(_)) && named.shader.format != Format::SpirvAssembly;
        let mut paths = if is_shared { self.neighbours(&named.shader) } else { Default::default() };
        paths.extend([home, &named.shader.path].map(Path::to_owned));
        let in_file = |path: &Path| {
            let shader =
                self.shader_with(path, self.read(path).filter(|text| text.body().contains(name))?)?;
            let mentions = self.uses_in(&shader, subject, name);
            (!mentions.is_empty()).then_some((shader, mentions))
        };
        paths.iter().filter_map(|path| in_file(path)).collect()
    }

    /// There are several where conditions choose between them.
    fn declarations(
        &self,
        home: &Path,
        name: &str,
        subject: &Subject,
    ) -> Option<(Shader, Vec<Range<usize>>)> {
        let shader = self.shader(home)?;
        let declarations = self
            .uses_in(&shader, subject, name)
            .into_iter()
            .filter(|mention| mention.role == Role::Declaration);
        Some((shader, declarations.map(|mention| mention.span).collect()))
    }

    pub fn definitions(&self, cursor: &Cursor) -> Option<Vec<Location>> {
        let named = self.named(cursor)?;
        if let Subject::Module(path) = &named.mention.subject {
            return Some(vec![Location::new(self.uri_of(path)?, Default::default())]);
        }
        let (shader, spans) =
            named.home().and_then(|(home, name)| self.declarations(home, name, &named.mention.subject))?;
        Some(spans.iter().map(|span| shader.location(span)).collect())
    }

    pub fn references(&self, cursor: &Cursor, with_declarations: bool) -> Option<Vec<Location>> {
        let mut locations = Vec::new();
        for (shader, mentions) in self.uses(&self.named(cursor)?) {
            let wanted =
                mentions.iter().filter(|mention| with_declarations || mention.role != Role::Declaration);
            locations.extend(wanted.map(|mention| shader.location(&mention.span)));
        }
        Some(locations)
    }

    pub fn highlights(&self, cursor: &Cursor) -> Option<Vec<DocumentHighlight>> {
        let named = self.named(cursor)?;
        let mentions = self.uses_in(&named.shader, &named.mention.subject, named.home()?.1);
        let highlight = |mention: &Mention| {
            let kind = match mention.role {
                Role::Declaration | Role::Assignment => DocumentHighlightKind::WRITE,
                Role::Call | Role::Use => DocumentHighlightKind::READ,
            };
            DocumentHighlight { range: named.shader.text.range(&mention.span), kind: Some(kind) }
        };
        Some(mentions.iter().map(highlight).collect())
    }

    /// The declarations in all files whose names have the query's letters, in order and in any case.
    pub fn all_symbols(&self, query: &str) -> WorkspaceSymbolResponse {
        const MOST_SYMBOLS: usize = 1000;
        let query = query.to_lowercase();
        let matches = |symbol: &SymbolInformation| {
            let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        let shaders =
            self.all_files().into_iter().filter_map(|path| self.unplanned(&path, self.read(&path)?));
        let symbols = shaders.flat_map(|shader| {
            self.outline(&shader).into_iter().map(move |symbol| shader.listed(&symbol, None))
        });
        let mut found: Vec<_> = symbols.filter(matches).collect();
        found.sort_by_key(|symbol| symbol.name.len());
        found.truncate(MOST_SYMBOLS);
        WorkspaceSymbolResponse::Flat(found)
    }

    pub fn symbols(&self, uri: &Url) -> Option<DocumentSymbolResponse> {
        let shader = &self.shader(&self.path_of(uri))?;
        let symbols = self.outline(shader);
        let client = self.client.text_document.as_ref();
        if client.and_then(|client| client.document_symbol.as_ref()?.hierarchical_document_symbol_support)
            == Some(true)
        {
            return Some(DocumentSymbolResponse::Nested(
                symbols.iter().map(|symbol| shader.outline(symbol)).collect(),
            ));
        }
        let flat = symbols.iter().flat_map(|symbol| {
            [shader.listed(symbol, None)]
                .into_iter()
                .chain(symbol.children.iter().map(|child| shader.listed(child, Some(symbol))))
        });
        Some(DocumentSymbolResponse::Flat(flat.collect()))
    }

    fn functions(&self, subject: &Subject) -> Option<Vec<CallHierarchyItem>> {
        let Subject::Global { file, name } = subject else { return None };
        let shader = self.shader(file)?;
        let functions = self
            .outline(&shader)
            .into_iter()
            .filter(|symbol| symbol.kind == Kind::Function && shader.name(symbol) == *name);
        Some(functions.map(|symbol| shader.call_item(&symbol)).collect())
            .filter(|items: &Vec<_>| !items.is_empty())
    }

    pub fn functions_at(&self, cursor: &Cursor) -> Option<Vec<CallHierarchyItem>> {
        self.functions(&self.named(cursor)?.mention.subject)
    }

    fn item_named(&self, item: CallHierarchyItem) -> Option<Named> {
        self.named(&Cursor::new(TextDocumentIdentifier::new(item.uri), item.selection_range.start))
    }

    pub fn callers(&self, item: CallHierarchyItem) -> Option<Vec<CallHierarchyIncomingCall>> {
        let mut callers = Vec::new();
        for (shader, mut calls) in self.uses(&self.item_named(item)?) {
            calls.retain(|mention| mention.role == Role::Call);
            let symbols = self.outline(&shader);
            let caller = |call: &Mention| holder(&symbols, call.span.start);
            let groups = calls.chunk_by(|a, b| {
                caller(a).map(|symbol| &symbol.name) == caller(b).map(|symbol| &symbol.name)
            });
            callers.extend(groups.filter_map(|calls| {
                let from_ranges = calls.iter().map(|call| shader.text.range(&call.span)).collect();
                Some(CallHierarchyIncomingCall { from: shader.call_item(caller(&calls[0])?), from_ranges })
            }));
        }
        Some(callers)
    }

    pub fn callees(&self, item: CallHierarchyItem) -> Option<Vec<CallHierarchyOutgoingCall>> {
        let Named { shader, mention } = self.item_named(item)?;
        let symbols = self.outline(&shader);
        let mut groups = Vec::<(Subject, Vec<_>)>::new();
        let function = holder(&symbols, mention.span.start)?;
        for call in self
            .mentions(&shader, &|_, span| function.whole.contains(&span.start))
            .into_iter()
            .filter(|mention| mention.role == Role::Call)
        {
            let range = shader.text.range(&call.span);
            match groups.iter_mut().find(|(callee, _)| *callee == call.subject) {
                Some((_, ranges)) => ranges.push(range),
                None => groups.push((call.subject, vec![range])),
            }
        }
        let calls = groups.into_iter().flat_map(|(callee, ranges)| {
            self.functions(&callee)
                .into_iter()
                .flatten()
                .map(move |to| CallHierarchyOutgoingCall { to, from_ranges: ranges.clone() })
        });
        Some(calls.collect())
    }
}
