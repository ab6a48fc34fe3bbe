! A program for 0.1.0's module, with its keywords, optional arguments and strings. Never change it.
program client
  use, intrinsic :: iso_c_binding
  use strata
  implicit none

  integer(c_int32_t), target :: offsets(3) = [1, 3, 5], columns(4) = [1, 2, 1, 2]
  real(c_double), target :: values(4) = [2, -1, -1, 2]
  real(c_double) :: b(2) = [0, 3], x(2), y(2)
  type(strata_context) :: context
  type(strata_matrix) :: a, absent
  type(strata_precond) :: m
  type(strata_solver) :: solver
  type(strata_solve_report) :: report
  type(strata_matrix_properties) :: properties

  call check(strata_context_create(strata_context_options(backend=STRATA_BACKEND_CPU), context))
  call check(strata_matrix_create(context=context, matrix=a, csr=strata_csr(rows=2, cols=2, nnz=4, &
      row_offsets=c_loc(offsets), col_indices=c_loc(columns), values=c_loc(values))))
  call check(strata_matrix_inspect(a, properties))
  call check(strata_precond_create(a, STRATA_PRECOND_IC, precond=m))
  call check(strata_solver_create(a, m, strata_solver_options(method=STRATA_METHOD_CG), solver))
  call check(strata_solver_solve(solver, memory=STRATA_HOST, b=b, x=x, report=report))
  call check(strata_matrix_apply(a, STRATA_PLAIN, 1.0_c_double, x, 0.0_c_double, y))
  if (properties%symmetric == 0 .or. report%iterations /= 1) error stop 'the reports'
  if (any(abs(x - [1, 2]) > 1d-12) .or. any(abs(y - b) > 1d-12)) error stop 'the solution'
  if (strata_reason_name(report%reason) /= 'converged') error stop 'a string result'
  if (strata_matrix_read(context, 'absent.mtx', STRATA_F64, absent) == STRATA_OK) error stop 'a path'
  if (index(strata_error_message(), 'absent.mtx') == 0) error stop 'the message'

  call strata_solver_destroy(solver)
  call strata_precond_destroy(m)
  call strata_matrix_destroy(a)
  call strata_context_destroy(context)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= STRATA_OK) error stop strata_error_message()
  end subroutine
end program
