private_include = include_directories('host', '.')

library_args = ['-DSTRATA_PROJECT_VERSION="@0@"'.format(meson.project_version())]
library_deps = [math, threads, zlib, cc.find_library('stdc++')]
gpu_sources = []
# What the static library takes in, and what its users add. They name the run-time files, so that
# they need no -dev packages, C++ compiler or CUDA toolkit. nvcc refuses -pthread.
bundled_libraries = []
static_link_args = ['-lm', '-lpthread', '-l:libz.so.1', '-l:libstdc++.so.6']

# Debian keeps each header in a folder of its own.
foreach package : [['amd', 'amd.h', 'suitesparse', 'amd_order'],
                   ['scotch', 'scotch.h', 'scotch', 'SCOTCH_contextBindGraph']]
  found = cc.find_library(package[0], required: get_option(package[0]))
  folder = import('fs').is_dir('/usr/include' / package[2]) ? ['-isystem/usr/include' / package[2]] : []
  companions = package[0] == 'scotch' ? [cc.find_library('scotcherr', required: false)] : []
  usable = (found.found() and cc.has_header(package[1], args: folder)
            and cc.has_function(package[3], dependencies: [found] + companions))
  assert(usable or not get_option(package[0]).enabled(), package[0] + ' lacks its header, or is too old')
  if usable
    library_args += folder + ['-DSTRATA_WITH_' + package[0].to_upper()]
    library_deps += [found] + companions
    static_link_args += ['-l' + package[0]] + (companions.length() > 0 ? ['-lscotcherr'] : [])
  endif
  summary(package[0] == 'amd' ? 'Minimum degree (AMD)' : 'Nested dissection (Scotch)', usable, bool_yn: true)
endforeach

subdir('host')
if with_cuda
  subdir('kernels')
  library_args += '-DSTRATA_WITH_CUDA'
  library_deps += cudart
  gpu_sources = [cuda_sources, kernel_objects]
  bundled_libraries = ['-L' + cuda_library_dirs[0], '-L' + cuda_library_dirs[1], '-lcudart_static']
  static_link_args += ['-ldl', '-lrt']
endif

# Everything, with its inner names still visible. The two libraries are made from it.
strata_parts = static_library('strata-parts', host_sources, gpu_sources,
  include_directories: [public_include, private_include],
  c_args: library_args,
  cpp_args: ['-fno-exceptions', '-fvisibility-inlines-hidden',
             meson.get_compiler('cpp').get_supported_arguments('-fno-gnu-unique')],
  # Before Meson 0.63, a subproject's own standards were ignored.
  override_options: ['c_std=c11', 'cpp_std=c++17'],
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

exports = meson.current_source_dir() / 'exports.map'
strata_shared = shared_library('strata',
  link_whole: strata_parts,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  dependencies: library_deps,
  version: meson.project_version(),
  # Every release serves the programs of all before it.
  soversion: '0',
  install: true,
)

# One object in which only strata_ names are global, so that ours never clash with a program's.
merged = custom_target('strata-merged',
  input: strata_parts,
  output: 'strata-merged.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--force-group-allocation',
            '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive', bundled_libraries,
            '-o', '@OUTPUT@'],
)
sealed = custom_target('strata-sealed',
  input: merged,
  output: 'strata.o',
  command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=strata_*', '@INPUT@',
            '@OUTPUT@'],
)
strata_static = static_library('strata', sealed, install: true)

strata_dep = declare_dependency(include_directories: public_include, link_with: strata_shared)
strata_static_dep = declare_dependency(
  include_directories: public_include,
  link_with: strata_static,
  link_args: static_link_args,
)
# How an installed program finds the shared library, wherever the prefix is moved.
program_rpath = '$ORIGIN'
foreach folder : get_option('bindir').split('/')
  program_rpath = program_rpath / '..'
endforeach
program_rpath = program_rpath / get_option('libdir')
fortran_module = files('fortran/strata.f90')
meson.override_dependency('strata', strata_dep, static: false)
meson.override_dependency('strata', strata_static_dep, static: true)

subdir('cli')
subdir('package')
subdir('petsc')
if get_option('python') != ''
  subdir('python')
endif
