//! The module's own records: variables, functions, their names and their attributes.

use super::codes::{
    AttributeForm, AttributeRecord, DLL_IMPORT, FUNCTION_SLOT, ModuleRecord, NameRecord, linkage, variable,
};
use super::reader::{Outcome, Reader, WRONG_LENGTH, has_alignment, text};
use crate::attributes::{Attribute, AttributeSet, Attributes, Slot};
use crate::ir::{Function, Global, Linkage, Shape, TypeId, Value, ValueKind, id_at};
use crate::limits::MOST_ATTRIBUTE_SETS;

impl Reader<'_> {
    pub(super) fn declaration(&mut self, record: ModuleRecord, fields: &[u64]) -> Outcome {
        match record {
            ModuleRecord::Version => {
                self.has_relative_ids = match fields.first().ok_or(WRONG_LENGTH)? {
                    0 => false,
                    1 => true,
                    _ => return Err("the format has no such version"),
                }
            }
            ModuleRecord::Triple => self.module.triple = text(fields),
            ModuleRecord::SectionName => self.section_count += 1,
            ModuleRecord::CollectorName => self.collector_count += 1,
            ModuleRecord::DataLayout => {}
            ModuleRecord::Variable => self.variable(fields)?,
            ModuleRecord::Function => self.function(fields)?,
            ModuleRecord::Alias => {
                let &[ty, space, target, linkage, ..] = fields else { return Err(WRONG_LENGTH) };
                self.alias((self.ty(ty)?, space as u32), target, linkage);
            }
            ModuleRecord::OldAlias => {
                let &[pointer, target, linkage, ..] = fields else { return Err(WRONG_LENGTH) };
                self.alias(self.pointee(self.ty(pointer)?)?, target, linkage);
            }
        }
        Ok(())
    }

    /// The type that a pointer points to, and its address space.
    fn pointee(&self, pointer: TypeId) -> Outcome<(TypeId, u32)> {
        match *self.module.shape(pointer) {
            Shape::Pointer(Some(target), space) => Ok((target, space)),
            _ => Err("its type is no pointer"),
        }
    }

    fn check_placement(&self, alignment: u64, section: u64) -> Outcome {
        has_alignment(alignment)?;
        if section > self.section_count { Err("its section does not exist") } else { Ok(()) }
    }

    fn add_global(&mut self, global: Global) {
        let ty = self.module.intern(Shape::Pointer(Some(global.ty), global.space));
        self.module.values.alloc(Value { ty, kind: ValueKind::Global(self.module.globals.len()) });
        self.module.globals.push(global);
    }

    fn variable(&mut self, fields: &[u64]) -> Outcome {
        let &[ty, flags, initializer, linkage_field, alignment, section, ..] = fields else {
            return Err(WRONG_LENGTH);
        };
        self.check_placement(alignment, section)?;
        let (ty, space) = match flags & variable::HAS_EXPLICIT_TYPE {
            0 => self.pointee(self.ty(ty)?)?,
            _ => (self.ty(ty)?, (flags >> variable::SPACE_SHIFT) as u32),
        };
        if !self.module.shape(ty).is_storable() {
            return Err("no variable can have its type");
        }
        let initializer = initializer.checked_sub(1).map(|number| self.value_of_type(number, ty));
        self.add_global(Global {
            name: String::new(),
            ty,
            space,
            linkage: linkage(linkage_field),
            is_constant: flags & variable::IS_CONSTANT != 0,
            is_alias: false,
            initializer,
            at: 0,
        });
        Ok(())
    }

    fn alias(&mut self, (ty, space): (TypeId, u32), target: u64, linkage_field: u64) {
        let initializer = Some(self.value(target));
        let linkage = linkage(linkage_field);
        let name = String::new();
        self.add_global(Global {
            name,
            ty,
            space,
            linkage,
            is_constant: false,
            is_alias: true,
            initializer,
            at: 0,
        });
    }

    fn function(&mut self, fields: &[u64]) -> Outcome {
        let &[
            ty,
            _convention,
            is_declaration,
            linkage_field,
            attributes,
            alignment,
            section,
            _visibility,
            ref rest @ ..,
        ] = fields
        else {
            return Err(WRONG_LENGTH);
        };
        self.check_placement(alignment, section)?;
        if rest.first().is_some_and(|&collector| collector > self.collector_count) {
            return Err("its garbage collector does not exist");
        }
        let ty = self.ty(ty)?;
        let ty = self.pointee(ty).map_or(ty, |(target, _)| target);
        if !matches!(self.module.shape(ty), Shape::Function { .. }) {
            return Err("its type is not that of a function");
        }
        if let &[_collector, _is_unnamed, _prologue, DLL_IMPORT, ..] = rest
            && is_declaration == 0
            && linkage(linkage_field) != Linkage::AvailableExternally
        {
            return Err("it has a body, but is `dllimport`");
        }
        let position = self.module.functions.len();
        if is_declaration == 0 {
            self.bodies.push_back(position);
        }
        self.module.functions.push(Function {
            name: String::new(),
            ty,
            linkage: linkage(linkage_field),
            attributes: self.attributes(attributes).cloned().unwrap_or_default(),
            is_unnamed: rest.get(1).is_some_and(|&field| field != 0),
            body: 0..0,
            at: 0,
        });
        let ty = self.module.intern(Shape::Pointer(Some(ty), 0));
        self.module.values.alloc(Value { ty, kind: ValueKind::Function(position) });
        Ok(())
    }

    /// Lists count from 1.
    #[inline]
    pub(super) fn attributes(&self, field: u64) -> Option<&Attributes> {
        self.attribute_lists.get((field as usize).checked_sub(1)?)
    }

    pub(super) fn attribute_list(&mut self, code: u64, groups: &[u64]) -> Outcome {
        if AttributeRecord::of(code) == Some(AttributeRecord::List) {
            let sets = groups.iter().filter_map(|group| self.attribute_groups.get(group).copied());
            self.attribute_lists.push(sets.take(MOST_ATTRIBUTE_SETS).collect());
        }
        Ok(())
    }

    pub(super) fn attribute_group(&mut self, code: u64, fields: &[u64]) -> Outcome {
        if AttributeRecord::of(code) != Some(AttributeRecord::Group) {
            return Ok(());
        }
        let &[id, slot, ref rest @ ..] = fields else { return Err(WRONG_LENGTH) };
        let mut set = AttributeSet::new(match slot as u32 {
            FUNCTION_SLOT => Slot::Function,
            0 => Slot::Result,
            number => Slot::Parameter(number as usize - 1),
        });
        let mut rest = rest.iter().copied();
        while let Some(form) = rest.next() {
            let form = AttributeForm::of(form).ok_or("an attribute has an unknown form")?;
            if let AttributeForm::Kind | AttributeForm::KindWithNumber = form {
                set.insert(rest.next().and_then(Attribute::of).ok_or("LLVM 3.7 has no such attribute")?);
                if form == AttributeForm::KindWithNumber {
                    rest.next().ok_or(WRONG_LENGTH)?;
                }
            } else {
                let mut string = || text(&rest.by_ref().take_while(|&field| field != 0).collect::<Vec<_>>());
                let key = string();
                set.strings
                    .push((key, if form == AttributeForm::KeyWithValue { string() } else { String::new() }));
            }
        }
        self.attribute_groups.insert(id, self.module.attribute_sets.alloc(set));
        Ok(())
    }

    pub(super) fn name(&mut self, code: u64, fields: &[u64]) -> Outcome {
        if NameRecord::of(code).is_none() {
            return Ok(());
        }
        let (&number, name) = fields.split_first().ok_or(WRONG_LENGTH)?;
        if number >= self.module.values.len() as u64 {
            return Err("it names a value that does not exist");
        }
        match self.module.values[id_at(number as u32)].kind {
            ValueKind::Global(position) => self.module.globals[position].name = text(name),
            ValueKind::Function(position) => self.module.functions[position].name = text(name),
            _ => {}
        }
        Ok(())
    }
}
