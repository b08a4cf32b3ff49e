# find_package(shaderval) gives these targets:
#   shaderval::shaderval     the shared library
#   shaderval::static        the static library
#   shaderval::spirv_tools   the stand-in for SPIRV-Tools' validator, whose shaderval_spirv_tools.h needs your libspirv.h

if(TARGET shaderval::shaderval)
  return()
endif()
get_filename_component(_shaderval_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(_shaderval_shared target name)
  add_library(${target} SHARED IMPORTED)
  if(WIN32)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${_shaderval_prefix}/bin/${name}.dll"
      IMPORTED_IMPLIB "${_shaderval_prefix}/lib/lib${name}.dll.a")
  else()
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${_shaderval_prefix}/lib/lib${name}${CMAKE_SHARED_LIBRARY_SUFFIX}")
  endif()
endfunction()

_shaderval_shared(shaderval::shaderval shaderval_c)
_shaderval_shared(shaderval::spirv_tools shaderval_spirv_tools)

add_library(shaderval::static STATIC IMPORTED)
set_target_properties(shaderval::static PROPERTIES IMPORTED_LOCATION "${_shaderval_prefix}/lib/libshaderval_c.a")
if(WIN32)
  target_link_libraries(shaderval::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
else()
  target_link_libraries(shaderval::static INTERFACE pthread m ${CMAKE_DL_LIBS})
endif()

set_target_properties(shaderval::shaderval shaderval::static shaderval::spirv_tools PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_shaderval_prefix}/include")
unset(_shaderval_prefix)
