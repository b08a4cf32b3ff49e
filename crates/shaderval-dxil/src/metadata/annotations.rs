//! Type annotations, which say what HLSL knew of structs and functions, and the qualifiers of ray payloads.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_dxil_syntax::{MOST_DEPTH, MetadataId, Shape, coded};

use super::node::{Node, Read, malformed, unknown_tag};
use crate::finding::{Findings, Malformed};
use crate::model::Shader;
use crate::rules::tolerated;
use crate::tables::Component;
use crate::types::Ty;

coded! { ListKind { Structs = 0, Functions = 1, } }

coded! {
    MemberTag {
        Matrix = 2, Offset = 3, Semantic = 4, Interpolation = 5, Name = 6, Component = 7, IsPrecise = 8, IsUsed = 9,
        Resource = 10, BitFields = 11, BitWidth = 12, VectorSize = 13,
    }
}

coded! { TemplateArgument { Type = 0, Integer = 1, } }

const FIRST_MINOR_WITH_LIBRARIES: u32 = 3;
const TEMPLATE_ARGUMENTS_TAG: u32 = 0;
const PAYLOAD_STRUCTS_TAG: u32 = 0;
const PAYLOAD_ACCESS_TAG: u32 = 0;
/// Two bits, for reading and writing, in each of four nibbles: the caller, closest hit, miss and any hit.
const PAYLOAD_ACCESS_BITS: u32 = 0x3333;

#[derive(Clone, Copy)]
pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    pub is_row_major: bool,
}

impl Matrix {
    /// How many vectors it is stored as.
    pub fn vectors(self) -> u32 {
        if self.is_row_major { self.rows } else { self.columns }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Member<'a> {
    pub name: &'a str,
    /// The member's offset in a constant buffer.
    pub offset: Option<u32>,
    pub matrix: Option<Matrix>,
    pub component: Option<Component>,
}

/// The members of each annotated struct.
pub type Structs<'a> = FxHashMap<&'a Ty, Vec<Member<'a>>>;

struct Reader<'a> {
    shader: &'a Shader,
    /// Lists share their parts, so each is read once.
    members: FxHashMap<MetadataId, Member<'a>>,
    parameters: FxHashSet<MetadataId>,
}

/// Reads all of `!dx.typeAnnotations`.
pub fn read<'a>(shader: &'a Shader, findings: &mut Findings) -> Read<Structs<'a>> {
    const WHAT: &str = "a list of type annotations";
    let mut reader = Reader { shader, members: FxHashMap::default(), parameters: FxHashSet::default() };
    let mut structs = Structs::default();

    for (position, list) in Node::all_named(&shader.module, "dx.typeAnnotations").enumerate() {
        let mut items = list.list(WHAT)?;
        let number = items.next().and_then(Node::as_integer);
        let kind = match number.and_then(ListKind::of) {
            Some(kind) => kind,
            // Before libraries, dxv takes the second list for that of functions, whatever its number.
            None if position == 1 && number.is_some() && shader.target.minor < FIRST_MINOR_WITH_LIBRARIES => {
                report!(
                    findings,
                    tolerated::RANGE,
                    "a list of type annotations is of structs (0) or of functions (1)"
                );
                ListKind::Functions
            }
            None => return Err(malformed(WHAT, "of structs (0) or of functions (1)")),
        };
        if position > 1 {
            return Err(malformed("`!dx.typeAnnotations`", "at most two lists"));
        }
        for (subject, annotation) in items.pairs().ok_or_else(|| malformed(WHAT, "made of pairs"))? {
            match kind {
                ListKind::Structs => {
                    let (ty, member_count) = annotated_struct(shader, subject)?;
                    structs.insert(ty, reader.of_struct(annotation, member_count)?);
                }
                ListKind::Functions => {
                    reader.of_function(subject.function("what a function's annotation is of")?, annotation)?
                }
            }
        }
    }
    Ok(structs)
}

/// The struct that an annotation describes, and the number of its members.
fn annotated_struct<'a>(shader: &'a Shader, subject: Node<'_>) -> Read<(&'a Ty, usize)> {
    const WHAT: &str = "what a struct's annotation is of";
    let ty = shader.type_of(subject.value(WHAT)?);
    Ok((ty, ty.members().ok_or_else(|| malformed(WHAT, "a struct"))?.len()))
}

impl<'a> Reader<'a> {
    fn of_struct(&mut self, annotation: Node<'a>, member_count: usize) -> Read<Vec<Member<'a>>> {
        const WHAT: &str = "a struct's annotation";
        let wrong_length = || malformed(WHAT, format_args!("a size and {member_count} members"));
        let mut items = annotation.list(WHAT)?;
        items.next().ok_or_else(wrong_length)?.number("a struct's size")?;
        // An empty struct has one member for padding, and no annotation for it.
        if items.len() == 0 && member_count <= 1 {
            return Ok(Vec::new());
        }
        // The arguments of a template may follow the members.
        if !(member_count..=member_count + 1).contains(&items.len()) {
            return Err(wrong_length());
        }
        let members = items.by_ref().take(member_count).map(|member| self.member(member, 0)).collect();
        items.try_for_each(template_arguments).and(members)
    }

    fn member(&mut self, annotation: Node<'a>, depth: u32) -> Read<Member<'a>> {
        const WHAT: &str = "a member's annotation";
        let id = annotation.id.filter(|_| depth < MOST_DEPTH).ok_or_else(|| malformed(WHAT, "a list"))?;
        if let Some(&known) = self.members.get(&id) {
            return Ok(known);
        }
        let mut member = Member::default();
        for pair in annotation.tags(WHAT)? {
            let (tag, value) = pair?;
            match MemberTag::of(tag).ok_or_else(|| unknown_tag(WHAT, tag))? {
                MemberTag::Name => member.name = value.string("a member's name")?,
                MemberTag::Semantic => _ = value.string("a member's semantic")?,
                MemberTag::Offset => member.offset = Some(value.number("a member's offset")?),
                MemberTag::Component => member.component = Component::of(value.number("a member's type")?),
                MemberTag::Matrix => member.matrix = Some(matrix(value)?),
                MemberTag::Resource => {
                    let properties = self.shader.type_of(value.value("a member's resource properties")?);
                    properties
                        .members()
                        .ok_or_else(|| malformed("a member's resource properties", "a struct"))?;
                }
                MemberTag::BitFields => {
                    for field in value.list("a member's bit fields")? {
                        self.member(field, depth + 1)?;
                    }
                }
                MemberTag::Interpolation
                | MemberTag::IsPrecise
                | MemberTag::IsUsed
                | MemberTag::BitWidth
                | MemberTag::VectorSize => {
                    value.number(&format!("the value of a member's tag {tag}"))?;
                }
            }
        }
        self.members.insert(id, member);
        Ok(member)
    }

    fn of_function(&mut self, function: usize, annotation: Node<'a>) -> Read<()> {
        const WHAT: &str = "a function's annotation";
        let module = &self.shader.module;
        let Shape::Function { parameters, .. } = module.shape(module.functions[function].ty) else {
            return Ok(());
        };
        let items = annotation.list(WHAT)?;
        if items.len() != parameters.len() + 1 {
            return Err(malformed(WHAT, format_args!("a result and {} parameters", parameters.len())));
        }
        for parameter in items {
            let [direction, member, indices] = parameter.fields("a parameter's annotation")?;
            if parameter.id.is_some_and(|id| self.parameters.insert(id)) {
                direction.number("a parameter's direction")?;
                self.member(member, 0)?;
                indices
                    .list("a parameter's indices")?
                    .try_for_each(|index| index.number("a parameter's index").map(drop))?;
            }
        }
        Ok(())
    }
}

fn matrix(value: Node<'_>) -> Read<Matrix> {
    const WHAT: &str = "a matrix's shape";
    const ROW_MAJOR: u32 = 1;
    let [rows, columns, orientation] = value.fields::<3>(WHAT).and(value.numbers(WHAT))?;
    Ok(Matrix { rows, columns, is_row_major: orientation == ROW_MAJOR })
}

fn template_arguments(properties: Node<'_>) -> Read<()> {
    const WHAT: &str = "a struct's properties";
    for pair in properties.tags(WHAT)? {
        let arguments = match pair? {
            (TEMPLATE_ARGUMENTS_TAG, arguments) => arguments.list("a template's arguments")?,
            (tag, _) => return Err(unknown_tag(WHAT, tag)),
        };
        for argument in arguments {
            let [kind, value] = argument.fields("a template's argument")?;
            match kind.as_integer().and_then(TemplateArgument::of) {
                Some(TemplateArgument::Type) => _ = value.value("a template's argument")?,
                Some(TemplateArgument::Integer) => _ = value.wide("a template's argument")?,
                None => return Err(malformed("a template's argument", "a type (0) or an integer (1)")),
            }
        }
    }
    Ok(())
}

/// Reads all of `!dx.dxrPayloadAnnotations`.
pub fn check_payloads(shader: &Shader, findings: &mut Findings) -> Read<()> {
    const WHAT: &str = "a list of payload annotations";
    for list in Node::all_named(&shader.module, "dx.dxrPayloadAnnotations") {
        if shader.target.minor < 6 {
            return Err(malformed("the shader model, with payload annotations,", "at least 6.6"));
        }
        let mut items = list.list(WHAT)?;
        if items.next().and_then(Node::as_integer) != Some(PAYLOAD_STRUCTS_TAG.into()) {
            return Err(malformed(WHAT, "of structs (0)"));
        }
        let mut payloads = items.pairs().ok_or_else(|| malformed(WHAT, "made of pairs"))?;
        payload(shader, payloads.next().ok_or_else(|| malformed(WHAT, "of at least one struct"))?)?;
        // dxv reads only the first.
        if let Err(Malformed(cause)) = payloads.try_for_each(|later| payload(shader, later)) {
            findings.push(&tolerated::PAYLOAD, cause);
        }
    }
    Ok(())
}

fn payload(shader: &Shader, (subject, annotation): (Node<'_>, Node<'_>)) -> Read<()> {
    let (_, member_count) = annotated_struct(shader, subject)?;
    let mut members = annotation.list("a payload's annotation")?;
    if members.len() != member_count {
        return Err(malformed(
            "a payload's annotation",
            format_args!("a list of its {member_count} members"),
        ));
    }
    members.try_for_each(payload_member)
}

fn payload_member(annotation: Node<'_>) -> Read<()> {
    const WHAT: &str = "the annotation of a payload's member";
    annotation.list(WHAT)?;
    for pair in annotation.tags(WHAT)? {
        match pair? {
            (PAYLOAD_ACCESS_TAG, access)
                if access.number("a payload's qualifiers")? & !PAYLOAD_ACCESS_BITS == 0 => {}
            (PAYLOAD_ACCESS_TAG, _) => {
                return Err(malformed(
                    "a payload's qualifiers",
                    "those of reading and writing, for four stages",
                ));
            }
            (tag, _) => return Err(unknown_tag(WHAT, tag)),
        }
    }
    Ok(())
}
