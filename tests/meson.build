python = find_program('python3')
test('command', python, args: [files('cli/command.py'), strata_command],
     workdir: meson.project_source_root(),
     timeout: 1800)
test('precond command', python, args: ['-B', files('cli/precond_command.py'), strata_command])
test('settings command', python, args: ['-B', files('cli/settings_command.py'), strata_command],
     timeout: 300)
test('solve command', python, args: ['-B', files('cli/solve_command.py'), strata_command],
     timeout: 300)
test('facts command', python, args: ['-B', files('cli/facts_command.py'), strata_command],
     timeout: 300)
test('saved files', python, args: ['-B', files('cli/saved_files_command.py'), strata_command],
     timeout: 300)
test('json text', executable('json-text', 'cli/json_text.c', dependencies: [json_dep, math]))
test('complex command', python, args: ['-B', files('cli/complex_command.py'), strata_command],
     timeout: 300)
test('coupled command', python, args: ['-B', files('cli/coupled_command.py'), strata_command],
     timeout: 300)
test('layers', python, args: ['-B', files('scripts/layers.py')])
test('architectures', python, args: ['-B', files('scripts/architectures.py')])
test('abi', python, args: [files('scripts/abi.py'), strata_shared], timeout: 120)
test('publishing', python, args: ['-B', files('scripts/publishing.py')])

# For compat/compat.py.
executable('bench-rows', 'compat/bench_rows.c', '../bench/json_row.c',
           include_directories: [public_include, include_directories('../bench')],
           dependencies: [json_dep, math])

subdir('fuzz')
subdir('manual')

if with_cuda
  test('after a fault',
       executable('after-a-fault', nvcc_compile.process('host/backend/after_a_fault.cu'),
                  dependencies: [strata_dep, library_deps], link_language: 'c'))
  profiler = shared_module('profiler', 'ranges/profiler.c', dependencies: cudart)
  test('ranges', python, args: [files('ranges/ranges.py'), strata_command, profiler])
endif

if is_variable('fortran_dep')
  test('fortran', executable('test-fortran', 'fortran/fortran.f90', dependencies: fortran_dep))
endif

if is_variable('package_python')
  test('python', package_python, args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider'],
       env: {'PYTHONPATH': meson.project_build_root() / 'src/python'},
       workdir: meson.project_source_root(), timeout: 900)
endif

if is_variable('petsc_plugin')
  application = executable('petsc-application', 'petsc/application.c', dependencies: petsc_deps)
  test('petsc', python, args: ['-B', files('petsc/plugin.py'), application, petsc_plugin],
       timeout: 600, env: mpi_test_environment, suite: 'petsc')
  test('across ranks', python,
       args: ['-B', files('petsc/spanning.py'), application, petsc_plugin, petsc_bench],
       timeout: 600, env: mpi_test_environment, suite: 'petsc')
  test('placement', executable('petsc-placement', 'petsc/placement.c',
                               include_directories: private_include), suite: 'petsc')
endif

# Check is linked statically, so that the program runs on a GPU machine that lacks it.
check = dependency('check', static: true, required: false)
static_zlib = cc.find_library('z', static: true, required: false)
if not check.found() or not static_zlib.found()
  warning('Check or libz.a was not found, so the tests are not built; scripts/test installs them')
  subdir_done()
endif

test_sources = files(
  'arguments/bad_algebra.c',
  'arguments/bad_contexts.c',
  'arguments/bad_facts.c',
  'arguments/bad_files.c',
  'arguments/bad_matrices.c',
  'arguments/bad_orderings.c',
  'arguments/bad_preconds.c',
  'arguments/bad_settings.c',
  'arguments/bad_solvers.c',
  'arguments/bad_sweeps.c',
  'arguments/faults.c',
  'bench/shapes.c',
  'host/algebra/complex_algebra.c',
  'host/algebra/factors_in_range.c',
  'host/algebra/product.c',
  'host/algebra/product_huge.c',
  'host/algebra/product_records.c',
  'host/algebra/submatrix.c',
  'host/algebra/sum.c',
  'host/algebra/unary.c',
  'host/core/context.c',
  'host/core/memory.c',
  'host/core/messages.c',
  'host/gallery/gallery.c',
  'host/io/complex_files.c',
  'host/io/market_amgx.c',
  'host/io/market_files.c',
  'host/io/market_limits.c',
  'host/io/market_numbers.c',
  'host/io/market_read.c',
  'host/io/market_write.c',
  'host/io/tables.c',
  'host/krylov/nesting.c',
  'host/krylov/resident.c',
  'host/matrix/alignment.c',
  'host/matrix/bad_indices.c',
  'host/matrix/block_csr.c',
  'host/matrix/degenerate.c',
  'host/matrix/facts.c',
  'host/matrix/index_forms.c',
  'host/matrix/large.c',
  'host/matrix/matrix.c',
  'host/matrix/spmm.c',
  'host/matrix/spmv.c',
  'host/matrix/statistics.c',
  'host/multigrid/aggregates.c',
  'host/multigrid/applications.c',
  'host/multigrid/chebyshev.c',
  'host/multigrid/multigrid.c',
  'host/multigrid/multigrid_api.c',
  'host/multigrid/multigrid_inputs.c',
  'host/multigrid/nodal.c',
  'host/multigrid/wide_cycles.c',
  'host/ordering/matching.c',
  'host/ordering/orders.c',
  'host/precond/block_factors.c',
  'host/precond/cpr.c',
  'host/precond/factor_options.c',
  'host/precond/parts.c',
  'host/precond/pivots.c',
  'host/precond/reordered.c',
  'host/precond/repairs.c',
  'host/precond/schur.c',
  'host/precond/transposes.c',
  'host/settings/nested_settings.c',
  'host/settings/settings_text.c',
  'host/solver/complex_solves.c',
  'host/solver/coupled_physics.c',
  'host/solver/real_matrices.c',
  'host/solver/solver.c',
  'host/solver/solver_cache.c',
  'host/solver/solver_callbacks.c',
  'host/solver/solver_choice.c',
  'host/solver/solver_columns.c',
  'host/solver/solver_endings.c',
  'host/solver/solver_failures.c',
  'host/solver/solver_loops.c',
  'host/solver/solver_ranks.c',
  'host/solver/solver_settings.c',
  'host/solver/solver_singular.c',
  'host/solver/solver_verdict.c',
  'host/triangular/any_nan.c',
  'host/triangular/factorization.c',
  'host/triangular/fill.c',
  'host/triangular/levels.c',
  'host/triangular/repeats.c',
  'host/triangular/sweep.c',
  'out_of_memory/oom_algebra.c',
  'out_of_memory/oom_blocks.c',
  'out_of_memory/oom_facts.c',
  'out_of_memory/oom_matrices.c',
  'out_of_memory/oom_orderings.c',
  'out_of_memory/oom_parts.c',
  'out_of_memory/oom_preconds.c',
  'out_of_memory/oom_solvers.c',
  'out_of_memory/shortage.c',
  'property/applications.c',
  'property/cases.c',
  'property/forms.c',
  'property/random_algebra.c',
  'property/random_blocks.c',
  'property/random_cycles.c',
  'property/random_factors.c',
  'property/random_files.c',
  'property/random_matrices.c',
  'property/random_products.c',
  'property/random_solves.c',
  'property/random_spmv.c',
  'property/random_sweeps.c',
  'property/shapes.c',
  'property/systems.c',
  'property/texts.c',
)

support_sources = files(
  'support/algebra.c',
  'support/allocator.c',
  'support/arrays.c',
  'support/blocks.c',
  'support/columns.c',
  'support/combs.c',
  'support/comparisons.c',
  'support/data.c',
  'support/direct.c',
  'support/entries.c',
  'support/fixture.c',
  'support/harness.c',
  'support/heap.c',
  'support/host_csr.c',
  'support/index_form.c',
  'support/main.c',
  'support/multigrid.c',
  'support/nans.c',
  'support/node_blocks.c',
  'support/objects.c',
  'support/operators.c',
  'support/orders.c',
  'support/physics.c',
  'support/products.c',
  'support/solving.c',
  'support/structures.c',
  'support/values.c',
  'support/variants.c',
)

if library_args.contains('-DSTRATA_WITH_AMD') and library_args.contains('-DSTRATA_WITH_SCOTCH')
  test_sources += files(
    'host/direct/complex_direct.c',
    'host/direct/direct.c',
    'host/direct/direct_defaults.c',
    'host/direct/direct_failures.c',
    'out_of_memory/oom_direct.c',
    'property/dense.c',
    'property/random_direct.c',
    'property/random_facts.c',
    'property/random_nesting.c',
    'property/random_orders.c',
    'property/random_settings.c',
  )
  test('direct command', python, args: ['-B', files('cli/direct_command.py'), strata_command])
  test_sources += with_cuda ? files('host/backend/direct_graphs.c') : []
else
  warning('AMD or Scotch was not found, so the direct solver is not tested')
endif

if with_cuda
  test_sources += files(
    'host/backend/algebra_graphs.c',
    'host/backend/block_graphs.c',
    'host/backend/devices.c',
    'host/backend/earlier_errors.c',
    'host/backend/factor_graphs.c',
    'host/backend/graphs.c',
    'host/backend/multigrid_graphs.c',
    'host/backend/part_graphs.c',
    'host/backend/streams.c',
    'host/backend/unplayed_graphs.c',
    'kernels/contention.c',
    'kernels/deep_and_long.c',
    'kernels/small_kernels.c',
  )
  support_sources += files('support/stream.c')
  support_sources += nvcc_compile.process('support/occupier.cu')
else
  test_sources += files('host/backend/without_cuda.c')
endif

# The library and a zlib of its own, with their host allocations sent to support/heap.c. That
# wraps only the allocators in use, so a call to another in this list fails to link.
allocators = ['malloc', 'calloc', 'realloc', 'free', 'newlocale', 'pthread_create', 'reallocarray',
              'aligned_alloc', 'posix_memalign', 'strdup', 'strndup', 'asprintf', 'vasprintf',
              'getline', 'realpath', 'fopen', 'mmap']
watched_library = custom_target('strata-watched',
  input: strata_parts,
  output: 'strata-watched.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--wrap=' + ',--wrap='.join(allocators),
            '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive', '-l:libz.a',
            '-o', '@OUTPUT@'],
)

test_includes = [public_include, private_include, include_directories('.')]
test_support = declare_dependency(
  include_directories: test_includes,
  compile_args: library_args,
  link_whole: static_library('test-support', support_sources, include_directories: test_includes,
                             c_args: library_args, dependencies: [check, library_deps, applications_dep]),
  sources: watched_library,
  dependencies: [check, library_deps, shapes_dep, cc.find_library('suitesparseconfig', required: false)],
)

test_program = executable('strata-tests', test_sources, dependencies: test_support)

test('bad arguments', python,
     args: ['-B', files('arguments/check.py'), test_program],
     env: {'PYTHONPATH': meson.project_source_root() / 'scripts'})

# The long solves and the product of 2^31 terms run no code that the short ones leave out, and sanitizers
# make them slower still. Nor does c64 run any that f32 and c128 leave out between them.
redundant = ['-long_solves*', '-large_count_of_products', '-cpu-c64']
test_names = get_option('b_sanitize') == 'none' ? [] : redundant

# These suites take about half the time, so they run beside the others.
slow_suites = ['direct', 'direct_failures', 'multigrid_inputs', 'product', 'real_matrices']
other_suites = []
foreach suite : slow_suites
  other_suites += '-' + suite
endforeach
foreach name, suites : {'library': other_suites, 'library, slow suites': slow_suites}
  test(name, test_program, args: suites + test_names, workdir: meson.project_source_root(),
       timeout: 1800, priority: 1)
endforeach

subdir('stress')
