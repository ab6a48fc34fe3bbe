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
    cc.find_library('stdc++'),
    cc.find_library('dl'),
    cc.find_library('rt'),
    threads,
  ],
)

nvcc_args = [
  '-std=c++17', '-O3', '--extended-lambda',
  '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
  # Unique symbols could not be made local in the static library.
  '-Xcompiler=-fno-gnu-unique',
  '-I' + meson.project_source_root() / 'include',
  '-I' + meson.project_source_root() / 'src',
  '-I' + meson.project_source_root() / 'src/host',
]
if get_option('debug')
  nvcc_args += '-lineinfo'
endif
if get_option('werror')
  nvcc_args += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif
foreach arch : get_option('gpu_archs')
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
endforeach
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(get_option('gpu_archs')[-1])

nvcc_compile = generator(nvcc,
  output: '@BASENAME@.cu.o',
  depfile: '@BASENAME@.cu.d',
  arguments: nvcc_args + ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
)

# No two may have the same file name, as their objects share a folder.
kernel_objects = nvcc_compile.process(
  'algebra/entrywise.cu',
  'algebra/sum.cu',
  'common/marks.cu',
  'common/primitives.cu',
  'factor/dilu.cu',
  'factor/factor.cu',
  'factor/fill.cu',
  'factor/pass.cu',
  'factor/tasks.cu',
  'matrix/indices.cu',
  'matrix/reorder.cu',
  'matrix/transpose.cu',
  'matrix/value_survey.cu',
  'matrix/values.cu',
  'multigrid/cycle.cu',
  'multigrid/dense_inverse.cu',
  'multigrid/setup.cu',
  'product/bins.cu',
  'product/bitmap.cu',
  'product/group.cu',
  'product/hash.cu',
  'product/huge_pattern.cu',
  'product/huge_values.cu',
  'product/merge.cu',
  'product/piece_values.cu',
  'product/warp_values.cu',
  'spmv/spmm.cu',
  'spmv/spmv.cu',
  'sweep/layout.cu',
  'sweep/pack.cu',
  'sweep/survey.cu',
  'sweep/sweep.cu',
  'triangular/diagonal.cu',
  'triangular/levels.cu',
  'vector/basis.cu',
  'vector/combine.cu',
  'vector/spmv_dot.cu',
  'vector/vector.cu',
)
