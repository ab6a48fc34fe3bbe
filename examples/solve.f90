! A solve from 1-based CSR arrays, as they are.
program solve
  use, intrinsic :: iso_c_binding
  use strata
  implicit none

  integer(c_int32_t), target :: offsets(5) = [1, 3, 6, 9, 11]
  integer(c_int32_t), target :: columns(10) = [1, 2, 1, 2, 3, 2, 3, 4, 3, 4]
  real(c_double), target :: values(10) = [2, -1, -1, 2, -1, -1, 2, -1, -1, 2]
  real(c_double) :: b(4) = [0, 0, 0, 5], x(4)
  type(strata_context) :: context
  type(strata_matrix) :: a
  type(strata_solver) :: solver
  type(strata_solve_report) :: report

  call check(strata_context_create(context=context))
  call check(strata_matrix_create(context, strata_csr(rows=4, cols=4, nnz=10, &
      row_offsets=c_loc(offsets), col_indices=c_loc(columns), values=c_loc(values)), a))
  call check(strata_solver_create_from_settings(a, strata_precond(), settings='rtol=1e-10', &
      solver=solver))
  call check(strata_solver_solve(solver, STRATA_HOST, b, x, report))
  print '(a, ": x =", *(1x, f0.3))', strata_reason_name(report%reason), x

  call strata_solver_destroy(solver)
  call strata_matrix_destroy(a)
  call strata_context_destroy(context)
  if (report%converged == 0) error stop

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= STRATA_OK) error stop strata_error_message()
  end subroutine
end program
