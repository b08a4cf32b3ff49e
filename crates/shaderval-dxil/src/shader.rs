//! What a module's metadata says: its shader model, resources and entry points.

use crate::rules::code;
use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::{MetadataId, Module};

use crate::finding::Findings;
use crate::metadata::Node;
use crate::resources::{self, Resource};
use crate::signatures::Element;
use crate::tables::{Class, Launch, ShaderKind};
use crate::types::Types;

/// The tags of an entry point's properties.
pub mod tag {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const LAUNCH: u32 = 13;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const WAVE_RANGE: u32 = 23;
}

pub const NEWEST_MINOR: u32 = 9;

/// All that the check of an entry point's body reads.
#[derive(Debug, Hash)]
pub struct Interface {
    pub kind: ShaderKind,
    pub launch: Launch,
    /// The input, the output, and the patch-constant or primitive signature.
    pub signatures: [Vec<Element>; 3],
    /// The tessellator's domain: 1 for isolines, 2 for triangles, 3 for quads.
    pub domain: u32,
    pub input_vertices: u32,
    pub streams: u32,
    pub payload_size: u32,
}

pub struct Entry {
    pub function: usize,
    pub name: String,
    pub interface: Interface,
    pub threads: [u32; 3],
    pub patch_function: Option<usize>,
    pub properties: Option<MetadataId>,
}

pub struct Shader {
    pub module: std::sync::Arc<Module>,
    pub types: Types,
    /// It is in the form that Clang has before lowering, with intrinsics in place of metadata.
    pub is_unlowered: bool,
    pub kind: ShaderKind,
    /// Of shader model 6.
    pub minor: u32,
    /// Of the validator that it was compiled for, whose major version is 1.
    pub validator: u32,
    pub flags: u64,
    pub resources: Vec<Resource>,
    pub by_id: FxHashMap<(Class, u32), usize>,
    /// In order, by class, space and first register.
    pub by_register: Vec<((Class, u32, u32), usize)>,
    pub by_global: FxHashMap<usize, usize>,
    pub entries: Vec<Entry>,
    /// By function: its entry point, and whether it is that one's patch-constant function.
    pub roles: FxHashMap<usize, (usize, bool)>,
}

fn kind_named(name: &str) -> Option<ShaderKind> {
    let long = "pixel vertex geometry hull domain compute library raygeneration intersection anyhit closesthit miss callable mesh amplification node";
    let short = "ps vs gs hs ds cs lib . . . . . . ms as";
    ShaderKind::of(
        long.split(' ')
            .position(|own| own == name)
            .or(short.split(' ').position(|own| own == name && own != "."))? as u32,
    )
}

impl Shader {
    /// The error is why the module cannot be judged.
    pub fn new(module: std::sync::Arc<Module>, findings: &mut Findings) -> Result<Self, String> {
        let types = Types::new(&module).ok_or("a type contains itself, or is nested too deeply")?;
        let model = Node::named(&module, "dx.shaderModel");
        let target = module
            .triple
            .split_once("shadermodel")
            .and_then(|(_, rest)| rest.split_once('-'))
            .filter(|_| model.id.is_none());
        let (kind, major, minor) = match target {
            Some((version, kind)) => (
                kind_named(kind),
                6,
                version.strip_prefix("6.").and_then(|minor| minor.parse().ok()).unwrap_or(0),
            ),
            None if !module.triple.starts_with("dxil") && model.id.is_none() => {
                return Err("this LLVM module is not for DXIL".into());
            }
            None => (
                model.item(0).string().and_then(kind_named),
                model.number(1).unwrap_or(0),
                model.number(2).unwrap_or(0),
            ),
        };
        if major == 6 && minor == NEWEST_MINOR + 1 {
            return Err(format!("shader model 6.{minor} is a preview"));
        }
        let least =
            kind.map_or(
                0,
                |kind| if matches!(kind, ShaderKind::Mesh | ShaderKind::Amplification) { 5 } else { 0 },
            );
        expect!(
            findings,
            kind.is_some() && major == 6 && (least..=NEWEST_MINOR).contains(&minor),
            code::Name,
            "the module names no shader model that exists"
        );
        let validator = Node::named(&module, "dx.valver").number(1).unwrap_or(0);
        let (is_unlowered, kind) = (target.is_some(), kind.unwrap_or(ShaderKind::Library));
        let mut shader = Self {
            module,
            types,
            is_unlowered,
            kind,
            minor,
            validator,
            flags: 0,
            resources: Vec::new(),
            by_id: FxHashMap::default(),
            by_register: Vec::new(),
            by_global: FxHashMap::default(),
            entries: Vec::new(),
            roles: FxHashMap::default(),
        };
        if is_unlowered {
            shader.resources = resources::from_intrinsics(&shader.module);
            shader.entries = shader.marked_entries();
        } else {
            shader.check_versions(findings);
            shader.flags =
                Node::named(&shader.module, "dx.entryPoints").item(4).tagged(tag::FLAGS).wide().unwrap_or(0)
                    as u64;
            shader.resources = resources::from_metadata(&shader, findings);
            shader.entries = Node::all_named(&shader.module, "dx.entryPoints")
                .filter_map(|node| shader.entry(node, findings))
                .collect();
            expect!(
                findings,
                kind == ShaderKind::Library || shader.entries.len() == 1,
                code::Required,
                "a shader that is no library has one entry point"
            );
        }
        for (position, resource) in shader.resources.iter().enumerate() {
            shader.by_id.insert((resource.properties.class, resource.id), position);
            shader.by_register.push(((resource.properties.class, resource.space, resource.first), position));
            shader.by_global.extend(resource.global.map(|global| (global, position)));
        }
        shader.by_register.sort_unstable();
        for (position, entry) in shader.entries.iter().enumerate() {
            shader.roles.insert(entry.function, (position, false));
            shader.roles.extend(entry.patch_function.map(|function| (function, (position, true))));
        }
        Ok(shader)
    }

    pub fn is_library(&self) -> bool {
        self.kind == ShaderKind::Library
    }

    pub fn properties(&self, entry: &Entry) -> Node<'_> {
        entry.properties.map_or(Node::named(&self.module, ""), |id| Node::new(&self.module, id))
    }

    fn check_versions(&self, findings: &mut Findings) {
        expect!(
            findings,
            self.module.triple == "dxil-ms-dx",
            code::Target,
            "the target must be `dxil-ms-dx`"
        );
        let (version, validator) =
            (Node::named(&self.module, "dx.version").numbers(), Node::named(&self.module, "dx.valver"));
        expect!(
            findings,
            version == [1, self.minor],
            code::DxilVersion,
            "shader model 6.{} needs DXIL version 1.{}",
            0,
            0
        );
        let [major, minor] = validator.numbers();
        expect!(
            findings,
            validator.id.is_none() || major == 1 && minor <= NEWEST_MINOR + 1,
            code::VersionSupported,
            "validator version {}.{} does not exist",
            major,
            minor
        );
    }

    fn marked_entries(&self) -> Vec<Entry> {
        let entry = |(position, function): (usize, &shaderval_dxil_syntax::Function)| {
            let attribute = |name| {
                function.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
            };
            let mut threads = attribute("hlsl.numthreads")
                .unwrap_or_default()
                .split(',')
                .map(|count| count.parse().unwrap_or(1));
            let interface = Interface {
                kind: kind_named(attribute("hlsl.shader")?)?,
                launch: Launch::Invalid,
                signatures: Default::default(),
                domain: 0,
                input_vertices: 0,
                streams: 0,
                payload_size: 0,
            };
            Some(Entry {
                function: position,
                name: function.name.clone(),
                interface,
                threads: [(); 3].map(|()| threads.next().unwrap_or(1)),
                patch_function: None,
                properties: None,
            })
        };
        self.module.functions.iter().enumerate().filter_map(entry).collect()
    }

    fn entry(&self, node: Node<'_>, findings: &mut Findings) -> Option<Entry> {
        let (function, properties) = (node.item(0).function()?, node.item(4));
        let kind = if self.is_library() {
            ShaderKind::of(properties.tagged(tag::KIND).wide()? as u32)?
        } else {
            self.kind
        };
        let [geometry, domain, hull, mesh, amplification] =
            [tag::GEOMETRY, tag::DOMAIN, tag::HULL, tag::MESH, tag::AMPLIFICATION]
                .map(|tag| properties.tagged(tag));
        let (threads, payload_size) = match kind {
            ShaderKind::Mesh => (mesh.item(0), mesh.number(4)),
            ShaderKind::Amplification => (amplification.item(0), amplification.number(1)),
            _ => (properties.tagged(tag::THREADS), None),
        };
        // A point, a line, a triangle, two with adjacency, and then patches.
        let vertices_of = |primitive: u32| {
            [0, 1, 2, 3, 0, 0, 4, 6].get(primitive as usize).copied().unwrap_or_else(|| primitive - 7)
        };
        let signature = |which: usize| {
            let elements = node
                .item(2)
                .item(which)
                .items()
                .take(256)
                .map(|element| Element::read(element, kind.points()[which], self.minor))
                .collect::<Option<_>>();
            expect!(findings, elements.is_some(), code::WellFormed, "an element of a signature is malformed");
            elements.unwrap_or_default()
        };
        let interface = Interface {
            kind,
            launch: properties
                .tagged(tag::LAUNCH)
                .wide()
                .and_then(|launch| Launch::of(launch as u32))
                .unwrap_or(Launch::Invalid),
            signatures: [0, 1, 2].map(signature),
            domain: hull.number(3).or(domain.number(0)).unwrap_or(0),
            input_vertices: hull
                .number(1)
                .or(domain.number(1))
                .or(geometry.number(0).map(vertices_of))
                .unwrap_or(0),
            streams: geometry.number(2).unwrap_or(0),
            payload_size: payload_size.unwrap_or(0),
        };
        let name = node.item(1).string().unwrap_or_default().chars().take(256).collect();
        Some(Entry {
            function,
            name,
            interface,
            threads: threads.numbers(),
            patch_function: hull.item(0).function(),
            properties: properties.id,
        })
    }
}
