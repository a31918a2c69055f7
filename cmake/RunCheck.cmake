# The build step of ptxstat_check. The script that includes this one is written by Check.cmake, and
# sets program, arguments, objects, device_links and relabelled.

cmake_policy(VERSION 3.20)

function(is_cuda result object)
  cmake_path(GET object STEM LAST_ONLY source)
  if(source IN_LIST relabelled)
    string(REGEX MATCH "\\.c[cpx]*$" ${result} "${source}")
  else()
    string(REGEX MATCH "\\.cu$" ${result} "${source}")
  endif()
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

set(compile_records "")
set(link_records "")
set(unrecorded "")
foreach(object IN LISTS objects)
  is_cuda(needs_record "${object}")
  if(EXISTS "${object}.ptxstat")
    list(APPEND compile_records "${object}.ptxstat")
  elseif(needs_record)
    list(APPEND unrecorded "${object}")
  endif()
endforeach()
foreach(object IN LISTS device_links)
  if(EXISTS "${object}.ptxstat")
    list(APPEND link_records "${object}.ptxstat")
  elseif(EXISTS "${object}")
    list(APPEND unrecorded "${object}")
  endif()
endforeach()
if(unrecorded)
  file(REMOVE ${unrecorded}) # so that the next build makes them again, with their records
  list(JOIN unrecorded "\n " lines)
  message(FATAL_ERROR "ptxstat: these objects have no record; build again\n ${lines}")
endif()

set(sign_of_figures "^ptxas ")
if(link_records) # where code for link-time optimisation gets its figures
  string(APPEND sign_of_figures "|[=,[]lto_[0-9]| -dlto ")
endif()
foreach(record IN LISTS compile_records)
  file(STRINGS "${record}" figures REGEX "${sign_of_figures}" LIMIT_COUNT 1)
  if(NOT figures AND NOT "--allow-empty" IN_LIST arguments)
    message(FATAL_ERROR "ptxstat: ptxas did not run for this object; compile for a real "
                        "architecture, or add --allow-empty to ARGS\n ${record}")
  endif()
endforeach()

execute_process(COMMAND "${program}" ${arguments} ${compile_records} ${link_records}
                INPUT_FILE /dev/null OUTPUT_VARIABLE report RESULT_VARIABLE status)

# A pass is shown once, not in every build that changes nothing.
set(last_report "${CMAKE_SCRIPT_MODE_FILE}.out")
file(TOUCH "${last_report}")
file(READ "${last_report}" shown)
if(NOT status EQUAL 0 OR NOT report STREQUAL shown)
  file(WRITE "${last_report}" "${report}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E cat "${last_report}")
endif()
if(NOT status EQUAL 0)
  message(FATAL_ERROR "ptxstat: the check did not pass")
endif()
