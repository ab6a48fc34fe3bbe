petsc = dependency('PETSc', version: '>=3.18', required: get_option('petsc'),
                   include_type: 'system')
if not petsc.found()
  subdir_done()
endif

# PETSc's pkg-config file leaves MPI out. A PETSc without MPI brings a stand-in of its own.
petsc_deps = [petsc]
if cc.get_define('PETSC_HAVE_MPIUNI', prefix: '#include <petscconf.h>', dependencies: petsc) == ''
  petsc_deps += mpi
endif

if not petsc_deps[-1].found()
  obstacle = 'the MPI that PETSc uses was not found; put its mpicc on the PATH'
  assert(not get_option('petsc').enabled(), obstacle)
  warning('The PETSc plug-in is not built:', obstacle)
  subdir_done()
endif

petsc_plugin = shared_library('strata_petsc',
  'aij.c', 'block.c', 'common.c', 'cycle.c', 'drift.c', 'factor.c', 'facts.c', 'halves.c',
  'hierarchy.c', 'local.c', 'plugin.c', 'prolongator.c', 'register.c', 'rows.c', 'settings.c',
  'tentative.c', 'weights.c',
  dependencies: [strata_dep, petsc_deps, math],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_rpath: '$ORIGIN',
)
