json_dep = declare_dependency(sources: files('json.c'), include_directories: '.')

strata_command = executable('strata',
  'columns.c', 'combine.c', 'facts.c', 'help.c', 'history.c', 'info.c', 'interrupt.c', 'main.c',
  'operands.c', 'options.c', 'paths.c', 'progress.c', 'report.c', 'settings.c',
  'settings_options.c', 'solve.c', 'solve_report.c', 'system.c', 'types.c', 'values.c',
  dependencies: [strata_dep, json_dep, math, threads],
  install: true,
  install_rpath: program_rpath,
)
