fuzz_target = declare_dependency(
  sources: files('market.c'),
  include_directories: [public_include, private_include],
  link_with: strata_parts,
  dependencies: library_deps,
)

test('fuzz seeds', executable('fuzz-replay', 'replay.c', dependencies: fuzz_target),
  timeout: 300,
  args: files(
    'seeds/array.mtx',
    'seeds/column.mtx',
    'seeds/complex.mtx',
    'seeds/general.mtx',
    'seeds/hermitian.mtx',
    'seeds/numbers.mtx',
    'seeds/pattern.mtx',
    'seeds/refused.mtx',
    'seeds/skew.mtx',
    'seeds/symmetric.mtx',
  ),
)

# run.sh builds this one.
if cc.get_id() == 'clang'
  executable('fuzz-market', dependencies: fuzz_target, link_args: '-fsanitize=fuzzer',
             build_by_default: false)
endif
