# These tests want a large GPU to themselves, so they are a program of their own.
stress_sources = files('billions.c', 'sharing.c', 'simulations.c', 'soak.c', 'workload.c')
if with_cuda
  stress_sources += [files('full_device.c'), nvcc_compile.process('periodic.cu')]
endif

stress_program = executable('strata-stress', stress_sources,
                            dependencies: [test_support, applications_dep])
test('stress', stress_program, args: 'cpu-*', timeout: 600)
