//! Reads a DXIL module in text from the standard input, and writes its container. `shapes.py` runs it.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let parts = shaderval_dxil::assemble(&io::read_to_string(io::stdin())?);
    let parts = parts.ok_or_else(|| io::Error::other("the module cannot be read"))?;
    io::stdout().write_all(&shaderval_dxil_syntax::container::write(&parts))
}
