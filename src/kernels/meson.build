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

kernel_objects = nvcc_compile.process(
  'dense_inverse.cu',
  'basis.cu',
  'combine.cu',
  'diagonal.cu',
  'entrywise.cu',
  'factor.cu',
  'factor_diagonal.cu',
  'factor_tasks.cu',
  'fill.cu',
  'indices.cu',
  'levels.cu',
  'marks.cu',
  'pass.cu',
  'multigrid_cycle.cu',
  'multigrid_setup.cu',
  'primitives.cu',
  'product_bins.cu',
  'product_bitmap.cu',
  'product_group.cu',
  'product_hash.cu',
  'product_huge_pattern.cu',
  'product_huge_values.cu',
  'product_merge.cu',
  'product_pieces.cu',
  'product_values.cu',
  'reorder.cu',
  'spmm.cu',
  'spmv.cu',
  'spmv_dot.cu',
  'sum.cu',
  'survey.cu',
  'sweep.cu',
  'sweep_layout.cu',
  'sweep_pack.cu',
  'sweep_survey.cu',
  'transpose.cu',
  'values.cu',
  'vector.cu',
)
