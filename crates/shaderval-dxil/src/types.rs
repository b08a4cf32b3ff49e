//! What is known of each type as a whole.

use crate::rules::code;
use shaderval_dxil_syntax::{MOST_DEPTH, Module, Type, TypeId, index};
use shaderval_engine::Key;

use shaderval_diagnostics::Code;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// Equal for equal types of any two modules.
    pub hash: u64,
    pub size: u64,
    align: u64,
    /// Why DXIL has no such type, vectors aside.
    pub flaw: Option<&'static Code>,
    pub has_vector: bool,
}

pub struct Types(Vec<Option<Facts>>);

impl Types {
    /// `None` if a type contains itself, or nests too deeply.
    pub fn new(module: &Module) -> Option<Self> {
        let mut types = Self(vec![None; module.types.len()]);
        module.types.iter().try_for_each(|(id, _)| types.learn(module, id, 0).map(drop)).map(|()| types)
    }

    pub fn get(&self, ty: TypeId) -> Facts {
        self.0[index(ty)].unwrap_or_default()
    }

    fn learn(&mut self, module: &Module, id: TypeId, depth: u32) -> Option<Facts> {
        if self.0[index(id)].is_some() || depth > MOST_DEPTH {
            return self.0[index(id)];
        }
        let (ty, mut facts) = (&module.types[id], Facts { align: 1, ..Facts::default() });
        let (parts, own): (Vec<TypeId>, _) = match ty {
            &Type::Pointer(target, space) => (target.into_iter().collect(), Key::of(&space)),
            &Type::Array(length, element) | &Type::Vector(length, element) => {
                (vec![element], Key::of(&length))
            }
            Type::Struct(name, members) => (members.clone(), Key::of(name)),
            Type::Function(result, parameters) => ([&[*result], &parameters[..]].concat(), Key(0)),
            _ => (Vec::new(), Key::of(ty)),
        };
        facts.hash = Key::of(&(std::mem::discriminant(ty), own)).0 as u64;
        for part in parts {
            let part = self.learn(module, part, depth + 1)?;
            let size = (facts.size.next_multiple_of(part.align) + part.size).min(1 << 40);
            facts = Facts {
                hash: Key::of(&(facts.hash, part.hash)).0 as u64,
                size,
                align: facts.align.max(part.align),
                flaw: facts.flaw.or(part.flaw),
                has_vector: facts.has_vector || part.has_vector,
            };
        }
        match *ty {
            Type::Int(bits) | Type::Float(bits) => {
                let size = if bits == 1 { 4 } else { u64::from(bits / 8).clamp(1, 8) };
                (facts.size, facts.align, facts.flaw) =
                    (size, size, (![1, 8, 16, 32, 64].contains(&bits)).then_some(&code::IntWidth));
            }
            Type::Array(length, element) | Type::Vector(length, element) => {
                facts.size = facts.size.saturating_mul(length).min(1 << 40);
                facts.has_vector |= matches!(ty, Type::Vector(..));
                facts.flaw = facts
                    .flaw
                    .or(matches!(module.types[element], Type::Array(..)).then_some(&code::NoMultiDim));
            }
            Type::Struct(..) => facts.size = facts.size.next_multiple_of(facts.align),
            _ => {}
        }
        self.0[index(id)] = Some(facts);
        Some(facts)
    }
}
