seeds = {
  'market': [
    'amgx.mtx', 'amgx_complex.mtx', 'array.mtx', 'block.mtx', 'column.mtx', 'commas.txt',
    'complex.mtx', 'general.mtx', 'hermitian.mtx', 'numbers.mtx', 'pattern.mtx', 'refused.mtx',
    'skew.mtx', 'symmetric.mtx', 'table.txt',
  ],
  'settings': [
    'direct.txt', 'incomplete.txt', 'multigrid.txt', 'nested.txt', 'refused.txt', 'schur.txt',
    'shifts.txt', 'spellings.txt',
  ],
}

foreach name, seed_names : seeds
  fuzz_target = declare_dependency(
    sources: files(name + '.c', 'checks.c'),
    include_directories: [public_include, private_include],
    link_with: strata_parts,
    dependencies: library_deps,
  )
  seed_files = []
  foreach seed : seed_names
    seed_files += files('seeds' / name / seed)
  endforeach
  test('fuzz seeds, ' + name, executable('replay-' + name, 'replay.c', dependencies: fuzz_target),
       args: seed_files, timeout: 300)

  # run.sh builds this one.
  if cc.get_id() == 'clang'
    executable('fuzz-' + name, name == 'settings' ? 'settings_mutator.c' : [],
               dependencies: fuzz_target, link_args: '-fsanitize=fuzzer', build_by_default: false)
  endif
endforeach
