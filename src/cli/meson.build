strata_command = executable('strata',
  'combine.c', 'info.c', 'main.c', 'operands.c', 'options.c', 'precond_options.c',
  'progress.c', 'report.c', 'solve.c',
  dependencies: strata_static_dep,
  install: true,
)
