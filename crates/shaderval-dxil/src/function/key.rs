//! A hash of all that a function's check can read. No numbering of values, types or metadata is in it.

use shaderval_dxil_syntax::{ValueId, ValueKind};
use shaderval_engine::Key;

use crate::shader::Shader;

/// What every function of the module can read.
pub fn context(shader: &Shader) -> Key {
    Key::of(&(
        shader.kind,
        shader.minor,
        shader.validator,
        shader.flags,
        shader.is_unlowered,
        &shader.resources,
    ))
}

struct Hasher<'a> {
    shader: &'a Shader,
    first: usize,
    bytes: Vec<u8>,
    /// Constants can share parts, so the parts of one are counted.
    parts_left: u32,
}

impl Hasher<'_> {
    fn word(&mut self, word: u64) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn value(&mut self, id: ValueId) {
        let (module, types) = (&self.shader.module, &self.shader.types);
        let value = &module.values[id];
        let (tag, word, parts): (u8, u64, &[ValueId]) = match &value.kind {
            ValueKind::Result(position) => (0, position.wrapping_sub(self.first) as u64, &[]),
            ValueKind::Int(value) => (1, *value as u64, &[]),
            ValueKind::Zero => (1, 0, &[]),
            ValueKind::Undef => (2, 0, &[]),
            ValueKind::Float(value) => (3, value.to_bits(), &[]),
            ValueKind::Argument(position) => (4, *position as u64, &[]),
            ValueKind::Aggregate(parts) => (5, parts.len() as u64, parts),
            ValueKind::Expression(opcode, parts) => (6, Key::of(&(opcode, parts.len())).0 as u64, parts),
            // No check reads the elements of an array.
            ValueKind::Data(_) => (7, 0, &[]),
            &ValueKind::Global(position) => {
                let global = &module.globals[position];
                (
                    8,
                    Key::of(&(&global.name, global.is_constant, self.shader.by_global.get(&position))).0
                        as u64,
                    &[],
                )
            }
            &ValueKind::Function(position) => {
                let function = &module.functions[position];
                (
                    9 + u8::from(function.body.is_empty()),
                    Key::of_bytes(function.name.as_bytes()).0 as u64 ^ types.get(function.ty).hash,
                    &[],
                )
            }
        };
        self.bytes.push(tag);
        self.word(word);
        self.word(types.get(value.ty).hash);
        for &part in parts {
            let Some(left) = self.parts_left.checked_sub(1) else { return };
            self.parts_left = left;
            self.value(part);
        }
    }
}

pub fn key(shader: &Shader, position: usize, context: Key) -> Key {
    let (module, function) = (&shader.module, &shader.module.functions[position]);
    let mut hasher = Hasher {
        shader,
        first: function.body.start,
        bytes: Vec::with_capacity(80 * function.body.len()),
        parts_left: 0,
    };
    for instruction in &module.instructions[function.body.clone()] {
        hasher.word(std::hash::BuildHasher::hash_one(
            &rustc_hash::FxBuildHasher,
            (instruction.opcode, module.operands(instruction).len()),
        ));
        hasher.word(shader.types.get(instruction.ty).hash);
        for &operand in module.operands(instruction) {
            hasher.parts_left = 256;
            hasher.value(operand);
        }
    }
    let role = shader
        .roles
        .get(&position)
        .map(|&(entry, is_patch_function)| (&shader.entries[entry].interface, is_patch_function));
    Key::of(&(Key::of_bytes(&hasher.bytes), context, role, &function.edges))
}
