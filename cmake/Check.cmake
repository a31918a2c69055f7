# ptxstat_check(TARGET [ARGS OPTION...]) adds the target TARGET_ptxstat, which checks the kernels of
# TARGET and of the static and object libraries that it links.
#
# Compiles and device links run under `ptxstat --record`, and the check reads the records of the
# objects that the build has now. It runs in every build: a stamp file would have to know each file
# that ptxstat reads, including a ptxstat.json that does not exist yet.
#
# The file that includes this one sets the global property PTXSTAT_PROGRAM. It is a plain path,
# because a rule's launcher takes no generator expression before CMake 3.27.

cmake_policy(VERSION 3.20)

function(ptxstat_check target)
  cmake_parse_arguments(PARSE_ARGV 1 check "" "" ARGS)
  if(NOT TARGET ${target} OR DEFINED check_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ptxstat_check takes a target, then ARGS and ptxstat's options")
  endif()
  if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" OR NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "ptxstat_check needs CUDA enabled with nvcc, and Ninja or Make")
  endif()

  set(script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_ptxstat-$<CONFIG>.cmake")
  add_custom_target(${target}_ptxstat ALL
    COMMAND "${CMAKE_COMMAND}" -P "${script}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Checking the kernels of ${target}"
    VERBATIM)
  set_target_properties(${target}_ptxstat PROPERTIES
    PTXSTAT_SCRIPT "${script}" PTXSTAT_ARGUMENTS "${check_ARGS}")
  # Sources, libraries and launchers can still be added, from any folder.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _ptxstat_finish ${target})")
endfunction()

function(_ptxstat_finish target)
  set(check ${target}_ptxstat)
  _ptxstat_find_parts(parts ${target})
  add_dependencies(${check} ${parts})
  get_property(excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
  if(excluded)
    set_property(TARGET ${check} PROPERTY EXCLUDE_FROM_ALL "${excluded}")
  endif()

  set(objects "")
  set(device_links "")
  set(relabelled "")
  foreach(part IN LISTS parts)
    _ptxstat_record(${part} RULE_LAUNCH_COMPILE)
    # Make rebuilds for a new flag, but not for a new launcher.
    target_compile_options(${part} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--verbose>)
    list(APPEND objects $<TARGET_OBJECTS:${part}>)
    _ptxstat_add_relabelled(relabelled ${part})
    _ptxstat_add_device_link(device_links ${part} "${parts}")
  endforeach()

  get_property(program GLOBAL PROPERTY PTXSTAT_PROGRAM)
  get_property(script TARGET ${check} PROPERTY PTXSTAT_SCRIPT)
  get_property(arguments TARGET ${check} PROPERTY PTXSTAT_ARGUMENTS)
  set(content "")
  foreach(name program arguments objects device_links relabelled)
    string(APPEND content "set(${name} [==[${${name}}]==])\n")
  endforeach()
  file(GENERATE OUTPUT "${script}" CONTENT
    "${content}include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunCheck.cmake]==])\n")
endfunction()

# The target, and each static or object library of this build that it reaches. Generator
# expressions have no value yet, so a library that one names counts unless it is plainly off.
function(_ptxstat_find_parts result target)
  set(parts "")
  set(seen "")
  set(waiting ${target})
  while(NOT waiting STREQUAL "")
    list(POP_FRONT waiting name)
    if(NOT TARGET "${name}" OR name IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${name})
    foreach(property NAME TYPE IMPORTED SOURCES INTERFACE_SOURCES LINK_LIBRARIES
                     INTERFACE_LINK_LIBRARIES)
      get_property(${property} TARGET ${name} PROPERTY ${property})
    endforeach()
    if(NAME STREQUAL target OR (TYPE MATCHES "STATIC|OBJECT" AND NOT IMPORTED))
      list(APPEND parts ${NAME})
    else()
      set(SOURCES "")
      set(LINK_LIBRARIES "")
    endif()
    string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" embedded "${SOURCES};${INTERFACE_SOURCES}")
    string(REGEX REPLACE "[$]<[$]<BOOL:(0|OFF|FALSE|NO)?>:[^<>]*>" "" linked
           "${LINK_LIBRARIES};${INTERFACE_LINK_LIBRARIES}")
    string(REGEX MATCHALL "[^$<>,;:]+(::[^$<>,;:]+)*" names "${embedded};${linked}")
    list(APPEND waiting ${names})
  endwhile()
  list(REMOVE_DUPLICATES parts)
  set(${result} ${parts} PARENT_SCOPE)
endfunction()

# Puts the recorder outside any other launcher, so that it sees what a compiler cache replays.
function(_ptxstat_record target rule)
  get_property(program GLOBAL PROPERTY PTXSTAT_PROGRAM)
  get_property(launcher TARGET ${target} PROPERTY ${rule}) # or its folder's, or the global one
  if(launcher MATCHES " --record --")
    return()
  elseif(launcher MATCHES "^[A-Za-z0-9_]+=")
    set(launcher "env ${launcher}")
  endif()
  set_property(TARGET ${target} PROPERTY ${rule} "\"${program}\" --record -- ${launcher}")
  if(TARGET ptxstat_launcher)
    add_dependencies(${target} ptxstat_launcher)
  endif()
endfunction()

# Adds the names of the sources whose LANGUAGE contradicts their ending, such as a .cpp for nvcc.
function(_ptxstat_add_relabelled list target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(cu|c|cc|cpp|cxx)$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    cmake_path(GET source FILENAME name)
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
    if(language AND NOT "${language} ${name}" MATCHES "^CUDA .*\\.cu$"
       AND "${language} ${name}" MATCHES "^CUDA |\\.cu$")
      list(APPEND ${list} "${name}")
    endif()
  endforeach()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

# CMake does not tell whether a target has a device link, and the files of a former one stay in the
# build folder. So this follows CMake's rule for it.
function(_ptxstat_add_device_link list target parts)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(links TARGET ${target} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS)
  if("${links}" STREQUAL "" AND NOT type MATCHES "STATIC|OBJECT")
    foreach(part IN LISTS parts)
      get_property(separable TARGET ${part} PROPERTY CUDA_SEPARABLE_COMPILATION)
      get_property(resolved TARGET ${part} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS)
      if(separable AND NOT resolved)
        set(links ON)
      endif()
    endforeach()
  endif()
  if(links)
    _ptxstat_record(${target} RULE_LAUNCH_LINK)
    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(object "CMakeFiles/${target}.dir$<${has_configurations}:/$<CONFIG>>/cmake_device_link.o")
    # Make keeps it in the target's folder, and Ninja at the top.
    list(APPEND ${list} "${folder}/${object}" "${CMAKE_BINARY_DIR}/${object}")
    list(REMOVE_DUPLICATES ${list})
    set(${list} "${${list}}" PARENT_SCOPE)
  endif()
endfunction()
