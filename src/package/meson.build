# What is installed beside the libraries: headers, the Fortran module, and the files by which
# pkg-config and CMake find them.

includedir = get_option('includedir')
libdir = get_option('libdir')
install_subdir('../../include/strata', install_dir: includedir)
install_data(fortran_module, install_dir: includedir / 'strata')
install_data('../../LICENSE', install_dir: get_option('datadir') / 'doc/strata')

# Each file finds the rest from its own place, so the prefix can be moved. Meson leaves a folder
# absolute only if it is outside the prefix.
up = []
foreach folder : libdir.split('/')
  up += '..'
endforeach
if libdir.startswith('/') or includedir.startswith('/')
  pc_includedir = get_option('prefix') / includedir
  cmake_includedir = pc_includedir
else
  pc_includedir = '${libdir}' / '/'.join(up) / includedir
  cmake_includedir = '${_strata_libdir}' / '/'.join(up) / includedir
endif

package_facts = {
  'version': meson.project_version(),
  'pc_includedir': pc_includedir,
  'cmake_includedir': cmake_includedir,
  'static_link_args': ' '.join(static_link_args),
}
package_files = {
  'strata.pc': 'pkgconfig',
  'strata-config.cmake': 'cmake/strata',
  'strata-config-version.cmake': 'cmake/strata',
}
foreach name, folder : package_files
  configure_file(input: name + '.in', output: name, configuration: package_facts,
                 install_dir: libdir / folder)
endforeach
