//! `spv_target_env`, and the version of the library.

use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::LazyLock;

use shaderval_options::{Api, TargetEnv};

/// The environments' names, by their values in the header. WebGPU's has been withdrawn.
const NAMES: [&str; 27] = [
    "spv1.0",
    "vulkan1.0",
    "spv1.1",
    "opencl2.1",
    "opencl2.2",
    "opengl4.0",
    "opengl4.1",
    "opengl4.2",
    "opengl4.3",
    "opengl4.5",
    "spv1.2",
    "opencl1.2",
    "opencl1.2embedded",
    "opencl2.0",
    "opencl2.0embedded",
    "opencl2.1embedded",
    "opencl2.2embedded",
    "spv1.3",
    "vulkan1.1",
    "webgpu0",
    "spv1.4",
    "vulkan1.1spv1.4",
    "spv1.5",
    "vulkan1.2",
    "spv1.6",
    "vulkan1.3",
    "vulkan1.4",
];

pub fn environment(value: c_int) -> Option<TargetEnv> {
    NAMES.get(usize::try_from(value).ok()?)?.parse().ok()
}

/// Returns whether there is an environment. Without one, the value is that of SPIR-V 1.0.
unsafe fn give(found: Option<TargetEnv>, place: *mut c_int) -> bool {
    let value = found.and_then(|env| NAMES.iter().position(|&name| name == env.name));
    if !place.is_null() {
        // SAFETY: the caller passes a place for the value.
        unsafe { place.write_unaligned(value.unwrap_or(0) as c_int) };
    }
    value.is_some()
}

#[unsafe(export_name = "shaderval_spvParseTargetEnv")]
pub unsafe extern "C" fn spvParseTargetEnv(name: *const c_char, env: *mut c_int) -> bool {
    // SAFETY: the caller passes a string or null, and a place for the value.
    unsafe {
        give(
            (!name.is_null())
                .then(|| TargetEnv::at_start_of(&CStr::from_ptr(name).to_string_lossy()))
                .flatten(),
            env,
        )
    }
}

/// Finds the least environment that has both versions, which are packed as Vulkan and SPIR-V pack them.
#[unsafe(export_name = "shaderval_spvParseVulkanEnv")]
pub unsafe extern "C" fn spvParseVulkanEnv(vulkan: u32, spirv: u32, env: *mut c_int) -> bool {
    let has_both = |env: &&TargetEnv| {
        let (major, minor) = env.api_version;
        let own_vulkan = u32::from(major) << 22 | u32::from(minor) << 12;
        let own_spirv = u32::from_be_bytes([0, 1, env.spirv_minor, 0]);
        env.api == Api::Vulkan && vulkan <= own_vulkan && spirv <= own_spirv
    };
    // SAFETY: the caller passes a place for the value.
    TargetEnv::ALL.iter().find(has_both).is_some_and(|&found| unsafe { give(Some(found), env) })
}

#[unsafe(export_name = "shaderval_spvTargetEnvDescription")]
pub extern "C" fn spvTargetEnvDescription(env: c_int) -> *const c_char {
    static DESCRIPTIONS: LazyLock<[CString; NAMES.len()]> = LazyLock::new(|| {
        NAMES.map(|name| {
            CString::new(name.parse().map(TargetEnv::description).unwrap_or_default()).unwrap_or_default()
        })
    });
    usize::try_from(env).ok().and_then(|env| DESCRIPTIONS.get(env)).map_or(c"".as_ptr(), |text| text.as_ptr())
}

#[unsafe(export_name = "shaderval_spvSoftwareVersionString")]
pub extern "C" fn spvSoftwareVersionString() -> *const c_char {
    c"v2026.4".as_ptr()
}

#[unsafe(export_name = "shaderval_spvSoftwareVersionDetailsString")]
pub extern "C" fn spvSoftwareVersionDetailsString() -> *const c_char {
    concat!(
        "SPIRV-Tools v2026.4 (shaderval ",
        env!("CARGO_PKG_VERSION"),
        ", standing in for its validator)\0"
    )
    .as_ptr()
    .cast()
}
