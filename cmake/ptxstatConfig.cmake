# find_package(ptxstat) gives ptxstat_check(), ptxstat::ptxstat and ptxstat::launch.

include("${CMAKE_CURRENT_LIST_DIR}/ptxstatTargets.cmake")
get_target_property(ptxstat_EXECUTABLE ptxstat::ptxstat LOCATION)
set_property(GLOBAL PROPERTY PTXSTAT_PROGRAM "${ptxstat_EXECUTABLE}")
include("${CMAKE_CURRENT_LIST_DIR}/Check.cmake")
