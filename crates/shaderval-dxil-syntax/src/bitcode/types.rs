//! The table of types.

use rustc_hash::FxHashMap;

use super::codes::TypeRecord;
use super::reader::{Outcome, Reader, WRONG_LENGTH, text};
use crate::error::Read;
use crate::ir::{Shape, Type, TypeId};
use crate::limits::MOST_INTEGER_BITS;

#[derive(Default)]
struct Table {
    /// How many types the table says that it has.
    count: u64,
    /// The name of the next struct.
    name: String,
    /// The types that were used before their records, by number. Only named structs may be.
    awaited: FxHashMap<u64, TypeId>,
}

impl Reader<'_> {
    pub(super) fn type_block(&mut self) -> Read<()> {
        let mut table = Table::default();
        self.records("the types", |reader, code, fields| reader.type_record(&mut table, code, fields))?;
        if self.types.len() as u64 != table.count {
            return Err(
                format!("the bitcode declares {} types, but has {}", table.count, self.types.len()).into()
            );
        }
        Ok(())
    }

    /// A type that the one being read is made of, and that `is_allowed` there.
    fn part(
        &mut self,
        table: &mut Table,
        number: u64,
        is_allowed: fn(&Shape<TypeId>) -> bool,
    ) -> Outcome<TypeId> {
        let ty = match self.ty(number) {
            Err(_) if number < table.count => {
                let placeholder = Type(Shape::Struct(String::new(), Vec::new()));
                *table.awaited.entry(number).or_insert_with(|| self.module.types.alloc(placeholder))
            }
            known => known?,
        };
        if is_allowed(self.module.shape(ty)) {
            Ok(ty)
        } else {
            Err("it is made of a type that it cannot hold")
        }
    }

    fn parts(
        &mut self,
        table: &mut Table,
        numbers: &[u64],
        is_allowed: fn(&Shape<TypeId>) -> bool,
    ) -> Outcome<Vec<TypeId>> {
        let mut parts = Vec::with_capacity(numbers.len());
        for &number in numbers {
            parts.push(self.part(table, number, is_allowed)?);
        }
        Ok(parts)
    }

    fn type_record(&mut self, table: &mut Table, code: u64, fields: &[u64]) -> Outcome {
        let record = TypeRecord::of(code).ok_or("LLVM 3.7 has no such type")?;
        let shape = match (record, fields) {
            (TypeRecord::Count, &[count, ..]) => {
                table.count = count;
                return Ok(());
            }
            (TypeRecord::StructName, _) => {
                table.name = text(fields);
                return Ok(());
            }
            (TypeRecord::Void, _) => Shape::Void,
            (TypeRecord::Half, _) => Shape::Float(16),
            (TypeRecord::Float, _) => Shape::Float(32),
            (TypeRecord::Double, _) => Shape::Float(64),
            (TypeRecord::Float80, _) => Shape::Float(80),
            (TypeRecord::Float128 | TypeRecord::DoubleDouble, _) => Shape::Float(128),
            (TypeRecord::Label, _) => Shape::Label,
            (TypeRecord::Metadata, _) => Shape::Metadata,
            (TypeRecord::Mmx, _) => Shape::Foreign,
            (TypeRecord::Integer, &[bits @ 1..=MOST_INTEGER_BITS, ..]) => Shape::Int(bits as u32),
            (TypeRecord::Integer, _) => return Err("no integer has this width"),
            (TypeRecord::Pointer, &[target, ref space @ ..]) => {
                let target = self.part(table, target, Shape::can_be_pointed_to)?;
                Shape::Pointer(Some(target), space.first().map_or(0, |&space| space as u32))
            }
            (TypeRecord::Array, &[length, element, ..]) => {
                Shape::Array(length, self.part(table, element, Shape::is_storable)?)
            }
            (TypeRecord::Vector, [0, ..]) => return Err("a vector cannot be empty"),
            (TypeRecord::Vector, &[length, element, ..]) => {
                Shape::Vector(length, self.part(table, element, Shape::is_scalar)?)
            }
            (TypeRecord::LiteralStruct, [_is_packed, members @ ..]) => {
                Shape::Struct(String::new(), self.parts(table, members, Shape::is_storable)?)
            }
            (TypeRecord::NamedStruct | TypeRecord::Opaque, [_is_packed, members @ ..]) => {
                Shape::Struct(std::mem::take(&mut table.name), self.parts(table, members, |_| true)?)
            }
            (TypeRecord::Function, &[is_variadic, result, ref parameters @ ..]) => Shape::Function {
                result: self.part(table, result, |_| true)?,
                parameters: self.parts(table, parameters, Shape::can_be_passed)?,
                is_variadic: is_variadic != 0,
            },
            _ => return Err(WRONG_LENGTH),
        };
        let is_named = matches!(record, TypeRecord::NamedStruct | TypeRecord::Opaque);
        let ty = match table.awaited.remove(&(self.types.len() as u64)) {
            Some(_) if !is_named => return Err("it is used before its record, but is no named struct"),
            Some(awaited) => {
                self.module.types[awaited] = Type(shape);
                awaited
            }
            None if is_named => self.module.types.alloc(Type(shape)),
            None => self.module.intern(shape),
        };
        self.types.push(ty);
        Ok(())
    }
}
