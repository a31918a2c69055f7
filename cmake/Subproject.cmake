# Under FetchContent or add_subdirectory: the names that find_package(ptxstat) gives.

add_executable(ptxstat::ptxstat ALIAS ptxstat)
add_library(ptxstat::launch ALIAS ptxstat_launch)

# It is a tool of the parent's build, so the parent's build type must not slow it.
target_compile_options(ptxstat_options INTERFACE -O2)

# project() lends its version to a parent that has none.
if("${${CMAKE_PROJECT_NAME}_VERSION}" STREQUAL "")
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

# The copy has a path that is known now, wherever the parent sends its programs. And Ninja makes a
# compile wait for a custom target, but not for an executable.
set(launcher "${PROJECT_BINARY_DIR}/launcher/ptxstat")
add_custom_command(OUTPUT "${launcher}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:ptxstat> "${launcher}"
  DEPENDS ptxstat
  VERBATIM)
add_custom_target(ptxstat_launcher DEPENDS "${launcher}")

set_property(GLOBAL PROPERTY PTXSTAT_PROGRAM "${launcher}")
include(cmake/Check.cmake)
