project('strata', 'c', 'cpp',
  version: '0.2.0',
  license: 'BSD-3-Clause',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'fortran_std=f2018', 'buildtype=release',
                    'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments('-Wconversion', '-Wshadow', '-Wstrict-prototypes',
                             '-Wmissing-prototypes', '-Wformat=2', '-Wvla'),
  # Results must not depend on whether the host has fused multiply-add.
  '-ffp-contract=off',
  '-D_GNU_SOURCE',
  language: 'c',
)
# So that a new value type fails to compile until every switch on the type handles it.
add_project_arguments('-Werror=switch', language: ['c', 'cpp'])

public_include = include_directories('include')
math = cc.find_library('m')
threads = dependency('threads')
zlib = dependency('zlib')
# For the PETSc plug-in and one example. The library itself never links it.
mpi = dependency('mpi', language: 'c', method: 'config-tool', required: false,
                 include_type: 'system')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('gpu'))
with_cuda = nvcc.found()

subdir('src')
if not meson.is_subproject()
  subdir('bench/applications')
  subdir('bench/shapes')
  if is_variable('petsc_plugin')
    petsc_bench = executable('strata-petsc', 'bench/whole/petsc.c',
                             dependencies: [applications_dep, json_dep, petsc_deps, math])
  endif
  if with_cuda
    subdir('bench')
  endif
endif
if get_option('tests') and not meson.is_subproject()
  subdir('include')
  subdir('examples')
  subdir('tests')
endif

summary('GPU back end', with_cuda ? ', '.join(gpu_archs) : 'not built')
summary('PETSc plug-in', is_variable('petsc_plugin') ? 'for ' + petsc.version() : 'not built')
