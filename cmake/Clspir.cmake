# clspir_add_kernel(<name> SOURCE <file> OUTPUT <file> [HEADER <file>] [OPTIONS <option>...])
#
# Adds the target <name>, which builds SOURCE into OUTPUT, and builds it again when SOURCE, a header that it includes,
# its clspir.toml, the options or the compiler change. HEADER is the file for `--header`. SOURCE is relative to the current
# source folder, and the others to the current binary folder. For several targets, pass `--offload` with `--bundle`.
#
# clspir_add_kernel(<name> SOURCE <folder> OUTPUT <folder> [OPTIONS <option>...])
#
# The same for a project: builds each program, variant and device of the folder SOURCE into the folder OUTPUT.
#
# Needs CMake 3.21.

find_program(CLSPIR clspir REQUIRED DOC "The clspir compiler")

function(clspir_add_kernel name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;OUTPUT;HEADER" "OPTIONS")
    if(NOT arg_SOURCE OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: clspir_add_kernel(<name> SOURCE <file> OUTPUT <file> [HEADER <file>] [OPTIONS <option>...])")
    endif()
    cmake_path(ABSOLUTE_PATH arg_SOURCE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE source)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
    set(build "${CLSPIR}" build "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=" ${arg_OPTIONS} "${source}" -o "${output}")
    if(IS_DIRECTORY "${source}")
        # Only the config knows the names of the outputs, so a stamp stands for them.
        set(folder "${output}")
        set(result "${output}/${name}.stamp")
    else()
        cmake_path(GET output PARENT_PATH folder)
        set(result "${output}")
    endif()
    set(header "")
    if(arg_HEADER)
        cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE header)
        list(APPEND build --header "${header}")
    endif()
    add_custom_command(
        OUTPUT "${result}" ${header}
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND ${build} -MQ "${result}" -MF "${result}.d"
        COMMAND "${CMAKE_COMMAND}" -E touch "${result}"
        DEPENDS "${CLSPIR}"
        DEPFILE "${result}.d"
        COMMENT "Building kernel ${arg_OUTPUT}"
        COMMAND_EXPAND_LISTS
        VERBATIM)
    add_custom_target("${name}" ALL DEPENDS "${result}" ${header})
endfunction()
