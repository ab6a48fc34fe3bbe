foreach name : ['calls', 'crossover', 'files']
  executable('strata-' + name, 'whole' / name + '.c', 'whole/program.c',
             dependencies: [strata_dep, json_dep, math])
endforeach
executable('strata-time-loop', 'whole/time_loop.c', 'whole/program.c',
           dependencies: [strata_dep, json_dep, math, applications_dep])

cusparse = cc.find_library('cusparse', dirs: cuda_library_dirs, required: false)
cublas = cc.find_library('cublas', dirs: cuda_library_dirs, required: false)
if not (cusparse.found() and cublas.found()
        and cc.has_header_symbol('cusparse.h', 'cusparseSpMV_preprocess', dependencies: cudart))
  warning('strata-bench is not built: it needs cuSPARSE and cuBLAS from CUDA 12.4 or later')
  subdir_done()
endif

hypre = []
if get_option('hypre') != ''
  hypre_prefix = get_option('hypre')
  hypre_args = ['-isystem', hypre_prefix / 'include']
  hypre_library = cc.find_library('HYPRE', dirs: [hypre_prefix / 'lib', hypre_prefix / 'lib64'])
  # A hypre without the pool would run, but its times would flatter Strata.
  foreach wanted : ['HYPRE_USING_CUDA', 'HYPRE_SEQUENTIAL', 'HYPRE_USING_DEVICE_MALLOC_ASYNC']
    if cc.get_define(wanted, prefix: '#include <HYPRE_config.h>', args: hypre_args) == ''
      error('the hypre in @0@ was built without @1@: see docs/benchmark.md'.format(hypre_prefix,
                                                                                   wanted))
    endif
  endforeach
  hypre = declare_dependency(
    compile_args: hypre_args + ['-DBENCH_WITH_HYPRE'],
    dependencies: [hypre_library, cc.find_library('curand', dirs: cuda_library_dirs),
                   cc.find_library('stdc++')],
  )
endif
summary('Benchmark against hypre', get_option('hypre') != '' ? get_option('hypre') : 'not built')

cudss = []
cudss_dirs = []
if get_option('cudss') != ''
  cudss_dirs = [get_option('cudss') / 'lib']
  cudss_args = ['-isystem', get_option('cudss') / 'include']
  # The Python package has no libcudss.so for the linker to find.
  cudss_library = cudss_dirs[0] / 'libcudss.so.0'
  if not (import('fs').is_file(cudss_library)
          and cc.has_header_symbol('cudss.h', 'CUDSS_CONFIG_DETERMINISTIC_MODE', args: cudss_args,
                                   dependencies: cudart))
    error('there is no cuDSS 0.7 in @0@: see docs/benchmark.md'.format(get_option('cudss')))
  endif
  cudss = declare_dependency(compile_args: cudss_args + ['-DBENCH_WITH_CUDSS'],
                             link_args: cudss_library)
endif
summary('Benchmark against cuDSS', get_option('cudss') != '' ? get_option('cudss') : 'not built')

bench_sources = files(
  'json_row.c',
  'main.c',
  'options.c',
  'report.c',

  'core/block_shapes.c',
  'core/compare.c',
  'core/derived.c',
  'core/device.c',
  'core/failure.c',
  'core/gallery.c',
  'core/problem.c',
  'core/scope.c',
  'core/timing.c',
  'core/vector.c',

  'ops/algebra.c',
  'ops/application.c',
  'ops/blocks.c',
  'ops/columns.c',
  'ops/direct.c',
  'ops/direct_peer.c',
  'ops/handles.c',
  'ops/ilu0.c',
  'ops/operations.c',
  'ops/solve.c',
  'ops/solve_peer.c',
  'ops/spmm.c',
  'ops/spmv.c',
  'ops/sweep.c',

  'peer/algebra.c',
  'peer/blocks.c',
  'peer/boomeramg.c',
  'peer/cudss_solver.c',
  'peer/factors.c',
  'peer/krylov.c',
  'peer/sparse.c',

  'preconds/configurations.c',
  'preconds/measure.c',
)

executable('strata-bench', bench_sources,
  # cuSPARSE has deprecated its incomplete factorizations, and offers no others.
  c_args: '-DDISABLE_CUSPARSE_DEPRECATED',
  dependencies: [strata_dep, json_dep, math, shapes_dep, hypre, cudss, cudart, cusparse,
                 cublas],
  # The second serves a copy of the program on a machine with another toolkit folder.
  build_rpath: ':'.join(cuda_library_dirs + ['/usr/local/cuda/lib64'] + cudss_dirs),
  install: true,
  install_rpath: ':'.join([program_rpath] + cuda_library_dirs + cudss_dirs),
)
