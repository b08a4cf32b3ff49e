//! LLVM 3.7 bitcode. As in LLVM, a record of an unknown kind is passed over where the rest does not depend on it.

mod codes;
mod constants;
mod declarations;
mod function;
mod metadata;
mod reader;
mod stream;
mod types;
#[cfg(feature = "write")]
mod writer;

use codes::{BlockId, MAGIC, ModuleRecord};
use reader::{Reader, malformed};
use stream::Entry;
#[cfg(feature = "write")]
pub use writer::write;

use crate::error::{Read, Unreadable};
use crate::ir::Module;

pub fn read(bytes: &[u8]) -> Read<Module> {
    if !bytes.starts_with(MAGIC) {
        return Err("this is not LLVM bitcode".into());
    }
    if !bytes.len().is_multiple_of(size_of::<u32>()) {
        return Err("the bitcode is truncated: its length is no multiple of 4".into());
    }
    let mut reader = Reader::new(bytes);
    match reader.stream.next(&mut Vec::new())? {
        Entry::Block(Some(BlockId::Module)) => module_block(&mut reader)?,
        Entry::Block(Some(BlockId::Identification)) => {
            let cause = "this bitcode is newer than that of LLVM 3.7, which DXIL uses; check its text form";
            return Err(Unreadable { is_unsupported: true, ..cause.into() });
        }
        _ => return Err("the bitcode has no module".into()),
    }
    if !reader.stream.is_at_end() {
        return Err("the bitcode goes on after its module".into());
    }
    if !reader.bodies.is_empty() {
        return Err("the bitcode lacks a function's body".into());
    }
    reader.check_references()?;
    Ok(reader.module)
}

fn module_block(reader: &mut Reader<'_>) -> Read<()> {
    const TOO_LATE: &str = "the bitcode has declarations after a function's body";
    let mut fields = Vec::with_capacity(reader::USUAL_FIELDS);
    loop {
        let block = match reader.stream.next(&mut fields)? {
            Entry::End => return Ok(()),
            Entry::Block(block) => block,
            Entry::Record(code) => {
                match ModuleRecord::of(code) {
                    None => {}
                    Some(ModuleRecord::DataLayout) => crate::layout::check(&reader::text(&fields))?,
                    Some(_) if reader.has_begun_bodies() => return Err(TOO_LATE.into()),
                    Some(record) => reader
                        .declaration(record, &fields)
                        .map_err(|flaw| malformed("the module", code, flaw))?,
                }
                continue;
            }
        };
        match block {
            Some(BlockId::Constants | BlockId::Metadata) if reader.has_begun_bodies() => {
                return Err(TOO_LATE.into());
            }
            Some(BlockId::AttributeGroups) => reader.records("the attributes", Reader::attribute_group)?,
            Some(BlockId::AttributeLists) => reader.records("the attributes", Reader::attribute_list)?,
            Some(BlockId::Types) => reader.type_block()?,
            Some(BlockId::Constants) => reader.constant_block()?,
            Some(BlockId::Metadata) => reader.metadata_block()?,
            Some(BlockId::Names) => reader.records("the names", Reader::name)?,
            Some(BlockId::Function) => reader.function_block()?,
            Some(BlockId::UseLists) => reader.stream.skip(),
            _ => return Err("the bitcode's module has a block of a kind that no module has".into()),
        }
    }
}
