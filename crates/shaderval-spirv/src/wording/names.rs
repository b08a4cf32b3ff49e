//! Ids and types as a reader knows them.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{Dim, FPEncoding, Index, Op, StorageClass, literal_string};

use crate::module::{InFile, Module, Node};
use crate::parse::Text;

/// Words of a name that are shown.
const LONGEST_NAME: usize = 20;
/// Levels of a type that a message spells out.
const DEEPEST_TYPE: u32 = 4;
/// Levels of a type that reflection spells out. A layout is compared by that text.
const DEEPEST_REFLECTED_TYPE: u32 = 64;

/// The names that messages give to ids.
pub struct Names<'m> {
    module: &'m Module,
    text: Option<&'m Text>,
    /// For each id, the last instruction that names it.
    namers: Vec<Index>,
    /// The words of each member's name, by its struct's id and its position. An id past `namers` has its name here too.
    others: FxHashMap<(u32, Option<usize>), &'m [u32]>,
}

/// The id that an OpName or an OpEntryPoint names, and the words of the name.
fn naming(node: Node<'_>) -> Option<(u32, &[u32])> {
    match (node.op(), node.words()) {
        (Op::Name, [id, name @ ..]) | (Op::EntryPoint, [_, id, name @ ..]) if name[0] != 0 => {
            Some((*id, name))
        }
        _ => None,
    }
}

impl<'m> Names<'m> {
    pub fn new(module: &'m Module, text: Option<&'m Text>) -> Self {
        let mut namers = vec![Index::UNDEFINED; module.binary.definitions.len()];
        let mut others = Vec::new();
        for node in module.globals() {
            if let Some((id, name)) = naming(node) {
                match namers.get_mut(id as usize) {
                    Some(namer) => *namer = node.index(),
                    None => others.push(((id, None), name)),
                }
            } else if let (Op::MemberName, [id, member, name @ ..]) = (node.op(), node.words())
                && name[0] != 0
            {
                others.push(((*id, Some(*member as usize)), name));
            }
        }
        Self { module, text, namers, others: others.into_iter().collect() }
    }

    fn given(&self, id: u32, member: Option<usize>) -> Option<String> {
        let words = match (member, self.namers.get(id as usize)) {
            (None, Some(&namer)) => naming(self.module.node(namer))?.1,
            _ => self.others.get(&(id, member))?,
        };
        let mut name = literal_string(&words[..words.len().min(LONGEST_NAME)]);
        // glslang appends the parameter types.
        name.truncate(name.bytes().position(|byte| byte == b'(').filter(|&at| at > 0).unwrap_or(name.len()));
        Some(name)
    }

    /// An id's name, with its `%`.
    pub fn id(&self, id: u32) -> String {
        let written = self.module.binary.id_as_written(id);
        let in_text = self.text.and_then(|text| text.names.get(written as usize).cloned());
        in_text.unwrap_or_else(|| {
            let node = self.module.defined(id);
            let name = self.given(id, None).or_else(|| self.short(node));
            ["%", &name.unwrap_or_else(|| written.to_string())].concat()
        })
    }

    /// A name made from a simple declaration, which unlike its id is the same in every permutation.
    fn short(&self, node: Node<'_>) -> Option<String> {
        match node.op() {
            Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat => Some(self.ty(node, 0)),
            Op::TypeVector if node.arg(0) == node.scalar() => {
                Some(format!("vec{}_{}", node.count(), self.ty(node.scalar(), 0)))
            }
            Op::Constant => Some(format!("{}_{}", self.ty(node.ty(), 0), node.default_signed()?)),
            _ => None,
        }
    }

    pub fn function(&self, function: Node<'_>) -> String {
        let id = function.id().unwrap_or(0);
        self.given(id, None).unwrap_or_else(|| {
            let name = self.id(id);
            if name[1..].parse::<u32>().is_ok() { name } else { name[1..].to_owned() }
        })
    }

    pub fn member(&self, block: Node<'_>, member: usize) -> String {
        self.given(block.id().unwrap_or(0), Some(member)).unwrap_or_else(|| member.to_string())
    }

    /// A type spelled out, or another id's name.
    pub fn spell(&self, node: Node<'_>) -> String {
        match node.id() {
            _ if node.index() == Index::UNDEFINED => "nothing".to_owned(),
            Some(_) if node.class().is_type => format!("`{}`", self.ty(node, DEEPEST_TYPE)),
            Some(id) => self.id(id),
            None => node.op().name().to_owned(),
        }
    }

    /// A type as reflection gives it.
    pub fn reflected(&self, ty: Node<'_>) -> String {
        self.ty(ty, DEEPEST_REFLECTED_TYPE).replace(['`', '%'], "").replace("struct ", "")
    }

    fn ty(&self, ty: Node<'_>, depth: u32) -> String {
        let part = |n| if depth == 0 { "…".to_owned() } else { self.ty(ty.arg(n), depth - 1) };
        let size = |n| ty.arg(n).unsigned().map_or_else(|| self.id(ty.words()[n]), |size| size.to_string());
        match (ty.op(), ty.words()) {
            (Op::TypeVoid, _) => "void".to_owned(),
            (Op::TypeBool, _) => "bool".to_owned(),
            (Op::TypeInt, &[width, signed]) => format!("{}{width}", if signed == 0 { 'u' } else { 'i' }),
            (Op::TypeFloat, &[width]) => format!("f{width}"),
            (Op::TypeFloat, &[_, encoding]) => FPEncoding(encoding).name().to_owned(),
            _ if depth == 0 => "…".to_owned(),
            (Op::TypeVector, &[_, count]) => format!("vec{count}<{}>", part(0)),
            (Op::TypeVectorIdEXT, _) => format!("vector<{}, {}>", part(0), size(1)),
            (Op::TypeMatrix, &[_, columns]) => {
                format!("mat{columns}x{}<{}>", ty.arg(0).count(), self.ty(ty.scalar(), 0))
            }
            (Op::TypeArray, _) => format!("array<{}, {}>", part(0), size(1)),
            (Op::TypeRuntimeArray, _) => format!("array<{}>", part(0)),
            (Op::TypePointer, &[storage, _]) => format!("ptr<{}, {}>", StorageClass(storage).name(), part(1)),
            (Op::TypeUntypedPointerKHR, &[storage]) => format!("ptr<{}>", StorageClass(storage).name()),
            (Op::TypeImage, &[_, dim, ..]) => format!("image<{}, {}>", part(0), Dim(dim).name()),
            (Op::TypeSampledImage, _) => format!("sampled {}", part(0)),
            (op, _) => {
                let name = ty.id().map_or_else(String::new, |id| self.id(id));
                format!("{} {name}", op.name().strip_prefix("OpType").unwrap_or("value").to_lowercase())
            }
        }
    }
}
