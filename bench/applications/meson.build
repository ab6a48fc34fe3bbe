# The benchmark and the tests share these.
applications_dep = declare_dependency(
  include_directories: include_directories('..'),
  link_with: static_library('applications', 'applications.c', 'cavity.c', 'cells.c', 'darcy.c',
                            'elasticity.c', 'elements.c', 'implicit_steps.c', 'rows.c', 'stencil.c',
                            'threads.c', 'volumes.c',
                            include_directories: '..',
                            dependencies: [math, threads], build_by_default: false),
)
