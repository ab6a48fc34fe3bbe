# cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=/where/strata/is/installed
cmake_minimum_required(VERSION 3.16)
project(strata_examples C)

find_package(strata REQUIRED)

add_executable(solve solve.c)
target_link_libraries(solve PRIVATE strata::strata)

add_executable(solve-static solve.c)
target_link_libraries(solve-static PRIVATE strata::static)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(solve-fortran solve.f90 ${strata_FORTRAN_MODULE})
  target_link_libraries(solve-fortran PRIVATE strata::strata)
endif()
