//! Writes the shaders that `cargo xtask dist --guided` trains the compiler on, into the folder that is named.

use std::path::PathBuf;
use std::{env, fs, io};

use benches::generated::{Recipe, dxil, spirv, wgsl};

const FAMILIES: usize = 100;
const PERMUTATIONS: usize = 3;
const MOST_FUNCTIONS: usize = 12;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?);
    fs::create_dir_all(&folder)?;
    for family in 0..FAMILIES {
        for edit in 0..PERMUTATIONS {
            let recipe = Recipe { functions: 1 + family % MOST_FUNCTIONS, edit, family };
            let path = folder.join(format!("{family}-{edit}"));
            fs::write(path.with_extension("spv"), spirv::binary(recipe))?;
            fs::write(path.with_extension("wgsl"), wgsl::text(recipe))?;
            fs::write(path.with_extension("dxil"), dxil::container(recipe))?;
        }
    }
    Ok(())
}
