//! Says what a file is that is no shader of ours.

/// How much of a file is searched for signs in its text.
const HEAD: usize = 4096;

/// The kinds of file that are known by their first bytes.
const MAGIC_NUMBERS: [(&[u8], &str); 22] = [
    (b"MTLB", "a Metal library, which shaderval cannot check"),
    (b"Microsoft C/C++ MSF", "a PDB, which holds a shader's debug information; check the shader itself"),
    (b"\x1F\x8B\x08", "compressed with gzip; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "compressed with Zstandard; unpack it first"),
    (b"\xFD7zXZ\0", "compressed with xz; unpack it first"),
    (b"\x04\x22\x4D\x18", "compressed with LZ4; unpack it first"),
    (b"\x78\x9C", "compressed with zlib; unpack it first"),
    (b"\x78\xDA", "compressed with zlib; unpack it first"),
    (b"PK\x03\x04", "a ZIP archive; unpack it first"),
    (b"7z\xBC\xAF\x27\x1C", "a 7-Zip archive; unpack it first"),
    (b"BZh91AY", "compressed with bzip2; unpack it first"),
    (b"LOMS", "SPIR-V that SMOL-V has compressed; decode it first"),
    (b"UnityFS\0", "a bundle of Unity's assets; check the shaders before they are packed"),
    (b"\xC1\x83\x2A\x9E", "an asset of Unreal Engine; check the shaders before they are packed"),
    (b"GDSC", "Godot's cache of a shader; check the SPIR-V before it is packed"),
    (b"SREV_TAM", "a material of Filament; check the SPIR-V before it is packed"),
    (b"NVSP", "ShaderMake's blob of permutations; check the shaders before they are packed"),
    (b"\x00\x03\xFE\xFF", "a vertex shader for Direct3D 9, which shaderval cannot check"),
    (b"\x00\x03\xFF\xFF", "a pixel shader for Direct3D 9, which shaderval cannot check"),
    (b"\x7FELF", "an ELF program or object, not a shader"),
    (b"\x89PNG", "a PNG image, not a shader"),
    (
        b"\xFF\xFE\x03\x00\x02\x00#\x00",
        "a SPIR-V binary that a shell's `>` rewrote as UTF-16 text; write it with the compiler's -o",
    ),
];

/// The kinds of file that are known by words in their text.
const SIGNS: [(&[&str], &str); 6] = [
    (&["OpCapability"], "SPIR-V assembly text; name it .spvasm"),
    (&["0x07230203"], "SPIR-V written as hexadecimal text, not a binary; name it .inc"),
    (&["target triple", "!dx."], "LLVM assembly text; name it .ll"),
    (&["<metal_stdlib>"], "Metal source, which shaderval cannot check"),
    (&["#version", "gl_", "layout("], "GLSL source; compile it to SPIR-V first"),
    (&["SV_", "cbuffer", "[numthreads", "float4"], "HLSL source; compile it to DXIL or SPIR-V first"),
];

/// The words follow "the file is".
pub fn by_magic(bytes: &[u8]) -> Option<&'static str> {
    MAGIC_NUMBERS.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|&(_, kind)| kind)
}

/// What a file that should be a binary is instead, going by its text.
pub fn by_text(bytes: &[u8]) -> Option<&'static str> {
    let text: String =
        bytes.iter().take(HEAD).filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    let by_sign = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)));
    by_sign.map(|&(_, kind)| kind).or(bytes.is_empty().then_some("empty"))
}
