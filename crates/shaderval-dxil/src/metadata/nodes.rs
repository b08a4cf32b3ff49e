//! The properties of a work graph's node, as DirectX proposal 0018 lays them out.

use shaderval_dxil_syntax::coded;

use super::node::{Node, Read, unknown_tag};
use crate::model::{NodeId, NodePort, Target, WorkNode};

coded! {
    /// Among an entry point's properties.
    Tag {
        Launch = 13, IsProgramEntry = 14, Id = 15, LocalRootTable = 16, SharesInputOf = 17, DispatchGrid = 18,
        MostRecursion = 19, Inputs = 20, Outputs = 21, MostDispatchGrid = 22,
    }
}

coded! {
    PortTag {
        Target = 0, Flags = 1, Record = 2, MostRecords = 3, SharesBudgetWith = 4, ArraySize = 5,
        AllowsSparseNodes = 6, MostRecordsPerNode = 7,
    }
}

coded! { RecordTag { Size = 0, Grid = 1, Alignment = 2, } }

/// A negative number stands for no index.
fn index(number: u32) -> Option<u32> {
    (number.cast_signed() >= 0).then_some(number)
}

pub fn read(tag: Tag, value: Node<'_>, target: Target, node: &mut WorkNode) -> Read<()> {
    let ports = || {
        value
            .list("a node's inputs or outputs")?
            .map(|properties| port(properties, target))
            .collect::<Read<Vec<_>>>()
    };
    match tag {
        Tag::Launch => node.launch = value.number("a node's kind of launch")?,
        Tag::IsProgramEntry => node.is_program_entry = value.flag("whether a node begins a program")?,
        Tag::Id => node.id = id(value)?,
        Tag::LocalRootTable => node.local_root_table = index(value.number("a node's local root table")?),
        Tag::SharesInputOf => node.shares_input_of = id(value)?,
        Tag::DispatchGrid => node.dispatch_grid = value.numbers("a node's dispatch grid")?,
        Tag::MostDispatchGrid => node.most_dispatch_grid = value.numbers("a node's largest dispatch grid")?,
        Tag::MostRecursion => node.most_recursion = value.number("a node's depth of recursion")?,
        Tag::Inputs => node.inputs.extend(ports()?),
        Tag::Outputs => node.outputs.extend(ports()?),
    }
    Ok(())
}

fn id(value: Node<'_>) -> Read<NodeId> {
    let [name, index] = value.first_fields("a node's id")?;
    Ok(NodeId { name: name.string("a node's name")?.to_owned(), index: index.number("a node's index")? })
}

fn port(properties: Node<'_>, target: Target) -> Read<NodePort> {
    const WHAT: &str = "a node's input or output";
    let mut port = NodePort::default();
    properties.list(WHAT)?;
    for pair in properties.tags(WHAT)? {
        let (tag, value) = pair?;
        match PortTag::of(tag).ok_or_else(|| unknown_tag(WHAT, tag))? {
            PortTag::Target => port.target = id(value)?,
            PortTag::Flags => port.flags = value.number("the flags of a node's input or output")?,
            PortTag::Record => record(value, &mut port)?,
            PortTag::MostRecords => port.most_records = value.number("a number of records")?,
            PortTag::MostRecordsPerNode if !target.is_after_1_9() => return Err(unknown_tag(WHAT, tag)),
            PortTag::MostRecordsPerNode => {
                port.most_records_per_node = value.number("a number of records")?
            }
            PortTag::SharesBudgetWith => {
                port.shares_budget_with = index(value.number("an output's position")?)
            }
            PortTag::ArraySize => port.array_size = value.number("the size of an array of outputs")?,
            PortTag::AllowsSparseNodes => {
                port.allows_sparse_nodes = value.flag("whether an array is sparse")?
            }
        }
    }
    Ok(port)
}

fn record(properties: Node<'_>, port: &mut NodePort) -> Read<()> {
    const WHAT: &str = "the type of a node's record";
    properties.list(WHAT)?;
    for pair in properties.tags(WHAT)? {
        let (tag, value) = pair?;
        match RecordTag::of(tag).ok_or_else(|| unknown_tag(WHAT, tag))? {
            RecordTag::Size => port.record_size = value.number("a record's size")?,
            RecordTag::Grid => port.record_grid = value.numbers("a record's dispatch grid")?,
            RecordTag::Alignment => port.record_alignment = value.number("a record's alignment")?,
        }
    }
    Ok(())
}
