# Each example fails unless it solves its problem.
foreach name : ['solve', 'newton', 'assembly', 'elasticity']
  test(name, executable(name, name + '.c', dependencies: [strata_dep, math]), suite: 'examples')
endforeach

if with_cuda
  newton_graph = executable('newton_graph', 'newton_graph.c',
                            dependencies: [strata_dep, math, cudart])
  test('newton_graph', newton_graph, suite: 'examples')
endif

if with_cuda and cublas.found()
  own_loop = executable('own_loop', 'own_loop.c', dependencies: [strata_dep, math, cudart, cublas])
  test('own_loop', own_loop, suite: 'examples')
endif

# Lets Open MPI start local ranks as root and on fewer cores. MPI libraries do not free all they hold.
mpi_test_environment = {
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_btl': 'self,vader',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'OMPI_MCA_mpi_yield_when_idle': '1',
  'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'ASAN_OPTIONS': 'detect_leaks=0',
}

mpiexec = find_program('mpiexec', required: false)
if mpi.found() and mpiexec.found()
  mpi_example = executable('mpi', 'mpi.c', dependencies: [strata_dep, math, mpi])
  test('mpi', mpiexec, args: ['-n', '2', mpi_example], env: mpi_test_environment, suite: 'examples')
endif

if add_languages('fortran', required: false, native: false)
  fortran_dep = declare_dependency(
    link_with: static_library('strata-fortran', fortran_module, dependencies: strata_dep),
    dependencies: strata_dep,
  )
  test('fortran', executable('solve-fortran', 'solve.f90', dependencies: fortran_dep),
       suite: 'examples')
endif
