# shaderval_validate(<target> PATHS <file or folder>... [OPTIONS <flag>...] [DEPENDS <file or target>...] [HOST_STRUCTS <header>])
#
# Adds a target, built by default, that runs `shaderval check` when something that it read has changed.
# Relative PATHS start from the current source folder; give absolute ones in OPTIONS.
# Both may hold generator expressions, such as $<CONFIG>. List generated shaders under DEPENDS too.
# Shaders in a build folder outside the sources take the shaderval.toml of the current source folder.
# HOST_STRUCTS keeps a header of assertions on the types of `[host.types]` current. A relative path starts from the
# current build folder. Make the target that includes it depend on this one.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)
# CMake's own rewriting of a depfile for Ninja loses the escapes of `#` and `$`.
if(POLICY CMP0218)
  cmake_policy(SET CMP0218 NEW)
  cmake_diagnostic(PUSH)
  cmake_diagnostic(SET CMD_DEPRECATED IGNORE)
  cmake_policy(SET CMP0116 OLD)
  cmake_diagnostic(POP)
else()
  block(SCOPE_FOR VARIABLES)
    set(CMAKE_WARN_DEPRECATED OFF)
    cmake_policy(SET CMP0116 OLD)
  endblock()
endif()

find_program(SHADERVAL_EXECUTABLE shaderval REQUIRED)

function(shaderval_validate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST_STRUCTS" "PATHS;OPTIONS;DEPENDS")
  if(NOT arg_PATHS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: shaderval_validate(<target> PATHS <path>... [OPTIONS <flag>...] [DEPENDS <dependency>...] [HOST_STRUCTS <header>])")
  endif()

  # A list file keeps thousands of paths, and their special characters, off the command line.
  set(lines --source-root "${CMAKE_SOURCE_DIR}" --config-from "${CMAKE_CURRENT_SOURCE_DIR}" ${arg_OPTIONS})
  if(arg_HOST_STRUCTS)
    cmake_path(ABSOLUTE_PATH arg_HOST_STRUCTS BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    list(APPEND lines --host-structs "${arg_HOST_STRUCTS}")
  endif()
  string(REPLACE ">" "$<ANGLE-R>" folder "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REPLACE "," "$<COMMA>" folder "${folder}")
  foreach(path IN LISTS arg_PATHS)
    if(path MATCHES "^\\$<")
      # Only its value tells whether it is absolute.
      set(path "$<PATH:ABSOLUTE_PATH,NORMALIZE,${path},${folder}>")
    else()
      cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
    endif()
    list(APPEND lines "${path}")
  endforeach()
  list(JOIN lines "\n" lines)
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${target}.shaderval")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    string(APPEND base "/$<CONFIG>")
  endif()
  file(GENERATE OUTPUT "${base}/arguments" CONTENT "${lines}\n")
  # Ninja knows the stamp by its path from the top build folder, and the depfile must name it so.
  set(stamp "${base}/stamp")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    cmake_path(RELATIVE_PATH stamp BASE_DIRECTORY "${CMAKE_BINARY_DIR}")
  endif()

  add_custom_command(
    OUTPUT "${base}/stamp"
    BYPRODUCTS ${arg_HOST_STRUCTS}
    COMMAND "${SHADERVAL_EXECUTABLE}" check "@${base}/arguments" --stamp "${stamp}" --depfile "${base}/depfile"
    DEPENDS "${SHADERVAL_EXECUTABLE}" "${base}/arguments" ${arg_DEPENDS}
    DEPFILE "${base}/depfile"
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
    COMMENT "Validating shaders (${target})"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${base}/stamp")
endfunction()

cmake_policy(POP)
