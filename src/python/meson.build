# The package `strata`. It can be imported from this folder of a build, and pyproject.toml makes a
# wheel of what has the tag "python".

package_python = import('python').find_installation(get_option('python'), modules: 'nanobind')
nanobind_root = run_command(package_python, '-c', 'import nanobind; print(nanobind.__path__[0])',
                            check: true).stdout().strip()
nanobind_headers = declare_dependency(
  compile_args: ['-isystem', nanobind_root / 'include',
                 '-isystem', nanobind_root / 'ext/robin_map/include', '-DNB_COMPACT_ASSERTIONS'],
  dependencies: package_python.dependency().as_system(),
)
nanobind = static_library('nanobind', nanobind_root / 'src/nb_combined.cpp',
  cpp_args: '-fno-strict-aliasing',
  dependencies: nanobind_headers,
  override_options: ['warning_level=0', 'werror=false'],
  gnu_symbol_visibility: 'hidden',
)

native_sources = files('native/arrays.cpp', 'native/context.cpp', 'native/matrix.cpp',
                       'native/module.cpp', 'native/operators.cpp', 'native/solver.cpp')
subdir('strata')

package_python.install_sources('_strata_command.py', pure: false, install_tag: 'python')
