//! LLVM's text form, with typed or opaque pointers.

mod function;
mod lexer;
mod values;

use lexer::Lexer;
use rustc_hash::FxHashMap;

use crate::*;

/// Things that may be used before they are defined, each with where it was first used if it is not defined yet.
type Names<'a, Id> = FxHashMap<&'a str, (Id, Option<usize>)>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module,
    types: Names<'a, TypeId>,
    globals: Names<'a, ValueId>,
    locals: Names<'a, ValueId>,
    nodes: Names<'a, MetadataId>,
    /// Each function's attribute groups, and their definitions.
    group_uses: Vec<(usize, &'a str)>,
    groups: FxHashMap<&'a str, Vec<(String, String)>>,
    depth: u32,
}

fn all_defined<Id>(names: &Names<'_, Id>) -> Read<()> {
    match names.iter().filter_map(|(name, &(_, used))| Some((used?, name))).min() {
        Some((at, name)) => Err(Unreadable { at: Some(at), ..format!("`{name}` is not defined").into() }),
        None => Ok(()),
    }
}

/// Without its sigil, quotes and escapes.
fn unquoted(token: &str) -> String {
    let token = token.trim_start_matches(['@', '%', '!']);
    let mut pieces = token.strip_prefix("c\"").unwrap_or(token).trim_matches('"').split('\\');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(code.into_iter().chain(piece.bytes().skip(if code.is_some() { 2 } else { 0 })));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn read(text: &str) -> Read<Module> {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        module: Module::default(),
        types: Names::default(),
        globals: Names::default(),
        locals: Names::default(),
        nodes: Names::default(),
        group_uses: Vec::new(),
        groups: FxHashMap::default(),
        depth: 0,
    };
    // Instructions need the members of structs that may be declared further down.
    while !parser.lexer.token.is_empty() {
        let mut ahead = parser.lexer;
        if ahead.bump().starts_with('%') && ahead.eat("=") && ahead.eat("type") {
            parser.named_type()?;
        } else {
            parser.lexer.skip_line();
        }
    }
    parser.lexer = Lexer::new(text);
    while !parser.lexer.token.is_empty() {
        parser.declaration()?;
    }
    // Intrinsics need no declaration.
    let mut intrinsics: Vec<_> = parser
        .globals
        .iter()
        .filter(|(name, (_, used))| used.is_some() && name.starts_with("@llvm."))
        .map(|(&name, &(id, _))| (name, id))
        .collect();
    intrinsics.sort_unstable_by_key(|&(name, _)| name);
    for (name, id) in intrinsics {
        let ty = parser.module.values[id].ty;
        parser.define(name, Value { ty, kind: ValueKind::Function(parser.module.functions.len()) })?;
        parser.module.functions.push(Function {
            name: unquoted(name),
            ty,
            attributes: Vec::new(),
            body: 0..0,
            edges: Vec::new(),
            at: 0,
        });
    }
    all_defined(&parser.types)
        .and(all_defined(&parser.globals))
        .and(all_defined(&parser.nodes))
        .and(all_defined(&parser.locals))?;
    for (function, group) in parser.group_uses {
        parser.module.functions[function]
            .attributes
            .extend(parser.groups.get(group).into_iter().flatten().take(64).cloned());
    }
    Ok(parser.module)
}

impl<'a> Parser<'a> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.lexer.error(format!("this is nested more than {MOST_DEPTH} deep")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items between commas, up to and with `closer`.
    fn list<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.eat(closer) {
            if !items.is_empty() {
                self.lexer.expect(",")?;
            }
            items.push(self.nested(&mut item)?);
        }
        Ok(items)
    }

    fn named_type(&mut self) -> Read<()> {
        let (name, id) = (self.lexer.token, self.type_named());
        self.lexer.bump();
        self.lexer.bump();
        let body = if self.lexer.eat("opaque") { None } else { Some(self.ty()?) };
        let members = if let Some(Type::Struct(_, members)) = body.map(|body| &self.module.types[body]) {
            members.clone()
        } else {
            Vec::new()
        };
        self.module.types[id] = Type::Struct(unquoted(name), members);
        self.types.insert(name, (id, None));
        Ok(())
    }

    fn declaration(&mut self) -> Read<()> {
        let (token, at) = (self.lexer.token, self.lexer.at as u32);
        match token {
            "define" | "declare" => return self.function(at),
            "target" => {
                let (_, what, _, value) =
                    (self.lexer.bump(), self.lexer.bump(), self.lexer.expect("=")?, self.lexer.bump());
                self.module.triple.extend((what == "triple").then(|| unquoted(value)));
                return Ok(());
            }
            "attributes" => {
                let (_, name) = (self.lexer.bump(), self.lexer.bump());
                let attributes = self.attributes("}", None);
                self.groups.insert(name, attributes);
                return self.lexer.expect("}");
            }
            _ if token == "source_filename" || token.starts_with(['%', '$']) => {}
            _ if token.starts_with('@') => self.global(at)?,
            _ if token.starts_with('!') => return self.metadata_declaration(),
            _ => return Err(self.lexer.expected("a declaration")),
        }
        self.lexer.skip_line_of(at as usize);
        Ok(())
    }

    /// Up to `closer`, or the end of the line. Only those that are strings are kept.
    fn attributes(&mut self, closer: &str, function: Option<usize>) -> Vec<(String, String)> {
        let mut attributes = Vec::new();
        while self.lexer.token != closer && !self.lexer.begins_line {
            let token = self.lexer.bump();
            self.group_uses
                .extend(function.filter(|_| token.starts_with('#')).map(|function| (function, token)));
            if token.starts_with('"') {
                attributes.push((
                    unquoted(token),
                    if self.lexer.eat("=") { unquoted(self.lexer.bump()) } else { String::new() },
                ));
            }
        }
        attributes
    }

    fn define(&mut self, name: &'a str, value: Value) -> Read<()> {
        let names = if name.starts_with('@') { &mut self.globals } else { &mut self.locals };
        let (id, used) =
            names.entry(name).or_insert_with(|| (self.module.values.alloc(value.clone()), Some(0)));
        self.module.values[*id] = value;
        used.take().map(drop).ok_or_else(|| self.lexer.error(format!("`{name}` is defined twice")))
    }

    fn global(&mut self, at: u32) -> Read<()> {
        let (name, mut space, mut is_internal, mut has_initializer) = (self.lexer.bump(), 0, false, true);
        while !matches!(self.lexer.token, "global" | "constant") {
            match self.lexer.token {
                _ if self.lexer.begins_line => return Err(self.lexer.expected("`global` or `constant`")),
                "addrspace" => space = self.address_space()?,
                word => {
                    (is_internal, has_initializer) = (
                        is_internal || matches!(word, "internal" | "private"),
                        has_initializer && word != "external",
                    );
                    self.lexer.bump();
                }
            }
        }
        let (is_constant, ty) = (self.lexer.bump() == "constant", self.ty()?);
        if has_initializer {
            self.value(ty)?;
        }
        self.module.globals.push(Global {
            name: unquoted(name),
            ty,
            space,
            is_constant,
            is_internal,
            has_initializer,
            at,
        });
        let ty = self.module.intern(Type::Pointer(Some(ty), space));
        self.define(name, Value { ty, kind: ValueKind::Global(self.module.globals.len() - 1) })
    }

    fn metadata_declaration(&mut self) -> Read<()> {
        let name = self.lexer.token;
        let id = name[1..].starts_with(|c: char| c.is_ascii_digit()).then(|| self.node_named());
        if id.is_none() {
            self.lexer.bump();
        }
        self.lexer.expect("=")?;
        self.lexer.eat("distinct");
        match (id, self.new_metadata()?) {
            (Some(id), metadata) => {
                (self.module.metadata[id], _) = (metadata, self.nodes.insert(name, (id, None)))
            }
            (None, Metadata::Node(nodes)) => {
                self.module.named_metadata.push((unquoted(name), nodes.into_iter().flatten().collect()))
            }
            _ => return Err(self.lexer.expected("a list of nodes")),
        }
        Ok(())
    }

    fn node_named(&mut self) -> MetadataId {
        let at = self.lexer.at;
        self.nodes
            .entry(self.lexer.bump())
            .or_insert_with(|| (self.module.metadata.alloc(Metadata::Node(Vec::new())), Some(at)))
            .0
    }

    fn metadata(&mut self) -> Read<Option<MetadataId>> {
        if self.lexer.eat("null") {
            return Ok(None);
        }
        if self
            .lexer
            .token
            .strip_prefix('!')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            return Ok(Some(self.node_named()));
        }
        self.new_metadata().map(|metadata| Some(self.module.metadata.alloc(metadata)))
    }

    fn new_metadata(&mut self) -> Read<Metadata> {
        if !self.lexer.token.starts_with('!') {
            return self.typed_value().map(Metadata::Value);
        }
        match self.lexer.bump() {
            "!" => self.lexer.expect("{").and_then(|()| self.list("}", Self::metadata)).map(Metadata::Node),
            token if token.starts_with("!\"") => Ok(Metadata::String(unquoted(token))),
            _ => self.debug_information(),
        }
    }

    /// Keeps only what leads to a line in a file.
    fn debug_information(&mut self) -> Read<Metadata> {
        let (mut line, mut column, mut file, mut scope, mut depth) = (0, 0, None, None, 1);
        self.lexer.expect("(")?;
        while depth > 0 {
            match self.lexer.bump() {
                "" => return Err(self.lexer.expected("`)`")),
                "(" => depth += 1,
                ")" => depth -= 1,
                "line:" => line = self.lexer.number()?,
                "column:" => column = self.lexer.number()?,
                "scope:" => scope = self.nested(Self::metadata)?,
                "file:" => file = self.nested(Self::metadata)?,
                "filename:" => {
                    file = Some(self.module.metadata.alloc(Metadata::String(unquoted(self.lexer.bump()))))
                }
                _ => {}
            }
        }
        Ok(Metadata::Debug { line, column, parent: file.or(scope) })
    }
}
