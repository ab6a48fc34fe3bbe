check_settings = executable('check-settings', 'check_settings.c', dependencies: strata_dep)
sanitize = get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')]
manual_args = [strata_command, strata_shared, check_settings,
               '--cc', ' '.join(cc.cmd_array() + sanitize)]
manual_python = python
manual_needs = []
manual_path = [meson.project_source_root() / 'tests/cli']

if is_variable('fortran_dep')
  manual_args += ['--fortran', ' '.join(meson.get_compiler('fortran').cmd_array() + sanitize)]
endif
mpicc = find_program('mpicc', required: false)
if mpicc.found()
  manual_args += ['--mpicc', mpicc.full_path()]
endif
if is_variable('petsc_plugin') and mpiexec.found()
  manual_args += ['--petsc', petsc_plugin, petsc_bench]
endif
if library_args.contains('-DSTRATA_WITH_AMD') and library_args.contains('-DSTRATA_WITH_SCOTCH')
  manual_args += '--orderings'
endif
if is_variable('package_python')
  manual_args += '--python'
  manual_python = package_python
  manual_needs = package_programs
  manual_path += meson.project_build_root() / 'src/python'
endif

test('manual', manual_python, args: ['-B', files('manual.py'), manual_args], timeout: 300,
     depends: manual_needs, env: mpi_test_environment + {'PYTHONPATH': ':'.join(manual_path)})
