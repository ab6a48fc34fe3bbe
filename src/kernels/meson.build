# The kernels are compiled by hand-made rules, because only recent versions of Meson's own CUDA
# support rebuild them when a header changes.

# nvcc knows where its toolkit is, even when it is a link or a wrapper script.
nvcc_settings = run_command(nvcc, '--dryrun', '-E', '-x', 'cu', '/dev/null', check: true).stderr()
cuda_root = '/usr'
foreach line : nvcc_settings.split('\n')
  if line.startswith('#$ TOP=')
    cuda_root = line.split('=')[1]
  endif
endforeach
cuda_library_dirs = [cuda_root / 'lib64', cuda_root / 'lib']

# The static runtime lets a program start on a machine with no driver.
cudart = declare_dependency(
  compile_args: cuda_root == '/usr' ? [] : ['-isystem', cuda_root / 'include'],
  dependencies: [
    cc.find_library('cudart_static', dirs: cuda_library_dirs, static: true),
    cc.find_library('dl'),
    cc.find_library('rt'),
    threads,
  ],
)

nvcc_args = [
  '-std=c++17', '-O3', '--extended-lambda',
  '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra,-Werror=switch',
  # Unique symbols could not be made local in the static library.
  '-Xcompiler=-fno-gnu-unique',
  '-I' + meson.project_source_root() / 'include',
  '-I' + meson.project_source_root() / 'src',
]
if get_option('debug')
  nvcc_args += '-lineinfo'
endif
if get_option('werror')
  nvcc_args += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif

# The tighter compression needs a driver that only CUDA 13 asks for anyway.
nvcc_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
assert(nvcc_version.version_compare('>=12.0'),
       'Strata needs CUDA 12.0 or later, and this nvcc is ' + nvcc_version)
nvcc_args += '-Xfatbin=-compress-all'
if nvcc_version.version_compare('>=13.0')
  nvcc_args += '--compress-mode=size'
endif

gpu_archs = get_option('gpu_archs')
if gpu_archs == ['native']
  gpu_archs = run_command('bash', '-c', 'source "$0"; local_archs',
                          meson.project_source_root() / 'scripts/common.sh',
                          check: true).stdout().strip().split(',')
elif gpu_archs == ['all']
  known_archs = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  gpu_archs = []
  foreach arch : ['75', '80', '90', '100', '110', '120']
    gpu_archs += 'sm_' + arch in known_archs ? [arch] : []
  endforeach
endif
foreach arch : gpu_archs
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
endforeach
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(gpu_archs[-1])

nvcc_compile = generator(nvcc,
  output: '@BASENAME@.cu.o',
  depfile: '@BASENAME@.cu.d',
  arguments: nvcc_args + ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
)

# No two may have the same file name, as their objects share a folder.
kernel_objects = nvcc_compile.process(
  'algebra/entrywise.cu',
  'algebra/selection.cu',
  'algebra/sum.cu',
  'blocks/block_factor.cu',
  'blocks/block_patterns.cu',
  'blocks/block_scaling.cu',
  'common/counting_sort.cu',
  'common/marks.cu',
  'common/primitives.cu',
  'common/probe.cu',
  'coupling/coupling.cu',
  'direct/front_solves.cu',
  'direct/panels.cu',
  'direct/updates.cu',
  'factor/dilu.cu',
  'factor/factor.cu',
  'factor/fill.cu',
  'factor/fixed_point.cu',
  'factor/jacobi_sweep.cu',
  'factor/pivot_sweep.cu',
  'factor/tasks.cu',
  'factor/terms.cu',
  'matrix/indices.cu',
  'matrix/reorder.cu',
  'matrix/transpose.cu',
  'matrix/value_statistics.cu',
  'matrix/values.cu',
  'multigrid/block_product.cu',
  'multigrid/column_steps.cu',
  'multigrid/cycle.cu',
  'multigrid/dense_inverse.cu',
  'multigrid/nodes.cu',
  'multigrid/setup.cu',
  'product/bins.cu',
  'product/bitmap.cu',
  'product/group.cu',
  'product/hash.cu',
  'product/huge_pattern.cu',
  'product/huge_values.cu',
  'product/mask_values.cu',
  'product/masks.cu',
  'product/merge.cu',
  'product/piece_values.cu',
  'product/runs.cu',
  'product/term_lists.cu',
  'product/warp_values.cu',
  'resident/resident.cu',
  'spmv/codes.cu',
  'spmv/spmm.cu',
  'spmv/spmv.cu',
  'sweep/band_scan.cu',
  'sweep/layout.cu',
  'sweep/node_layout.cu',
  'sweep/node_sweep.cu',
  'sweep/pack.cu',
  'sweep/statistics.cu',
  'sweep/sweep.cu',
  'triangular/diagonal.cu',
  'triangular/levels.cu',
  'vector/basis.cu',
  'vector/combine.cu',
  'vector/residual.cu',
  'vector/spmv_dot.cu',
  'vector/vector.cu',
)
