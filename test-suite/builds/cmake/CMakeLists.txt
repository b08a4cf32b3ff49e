cmake_minimum_required(VERSION 3.25)
project(sample NONE)

include("${SHADERVAL_MODULE}")
find_program(GLSLANG glslang REQUIRED)

set(sky "${CMAKE_CURRENT_BINARY_DIR}/sky$<CONFIG>.frag.spv")
add_custom_command(
  OUTPUT "${sky}"
  COMMAND "${GLSLANG}" -V -g -o "${sky}" "${CMAKE_CURRENT_SOURCE_DIR}/shaders/sky.frag"
  DEPENDS shaders/sky.frag
  VERBATIM)

shaderval_validate(validate_shaders PATHS "${sky}" prebuilt OPTIONS --target-env vulkan1.3 DEPENDS "${sky}")
