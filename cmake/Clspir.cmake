# clspir_add_kernel(<name> SOURCE <file> OUTPUT <file> [OPTIONS <option>...])
#
# Adds the target <name>, which builds SOURCE into OUTPUT, and builds it again when SOURCE, a header that it includes,
# the options or the compiler change. SOURCE is relative to the current source folder, and OUTPUT to the current binary
# folder. For several targets, pass `--offload` with `--bundle`. Needs CMake 3.21.

find_program(CLSPIR clspir REQUIRED DOC "The clspir compiler")

function(clspir_add_kernel name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;OUTPUT" "OPTIONS")
    if(NOT arg_SOURCE OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: clspir_add_kernel(<name> SOURCE <file> OUTPUT <file> [OPTIONS <option>...])")
    endif()
    cmake_path(ABSOLUTE_PATH arg_SOURCE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE source)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
    cmake_path(GET output PARENT_PATH folder)
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND "${CLSPIR}" build "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=" ${arg_OPTIONS} "${source}"
                -o "${output}" -MF "${output}.d"
        DEPENDS "${source}" "${CLSPIR}"
        DEPFILE "${output}.d"
        COMMENT "Building kernel ${arg_OUTPUT}"
        COMMAND_EXPAND_LISTS
        VERBATIM)
    add_custom_target("${name}" ALL DEPENDS "${output}")
endfunction()
