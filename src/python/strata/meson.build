package_folder = package_python.get_install_dir(pure: false) / 'strata'
in_package = {'install': true, 'install_dir': package_folder, 'install_tag': 'python'}

# The extension and the command share one copy of the kernels.
package_library = shared_library('strata-python', link_whole: strata_parts,
                                 link_args: '-Wl,--version-script=' + exports,
                                 link_depends: exports, dependencies: library_deps,
                                 kwargs: in_package)
on_package_library = declare_dependency(include_directories: public_include,
                                        link_with: package_library)
package_programs = [
  package_python.extension_module('_native', native_sources, link_with: nanobind,
                                  dependencies: [nanobind_headers, on_package_library, threads,
                                                 package_python.dependency()],
                                  gnu_symbol_visibility: 'hidden', install_rpath: '$ORIGIN',
                                  kwargs: in_package),
  executable('command', objects: strata_command.extract_all_objects(recursive: false),
             dependencies: [on_package_library, math, threads], install_rpath: '$ORIGIN',
             kwargs: in_package),
]
alias_target('python', package_programs)

foreach name : ['__init__.py', '_arrays.py', '_devices.py', '_errors.py', '_files.py',
                '_matrix.py', '_native.pyi', '_operator.py', '_preconditioner.py', '_report.py',
                '_settings.py', '_solver.py', '_sparse.py', '_triangular.py', 'py.typed', 'torch.py']
  configure_file(input: name, output: name, copy: true, kwargs: in_package)
endforeach
