! Strata's whole C API, for Fortran 2018. Compile this file with your program, and link libstrata.
!
! Handles are types of their own. A struct's `size` is preset, and so is `base`, to 1. Vectors are
! arrays of any type, strings are Fortran's, and what may be NULL in C is optional.
!
! Written by scripts/generate.py. To change it, edit include/strata and run that again.
module strata
  use, intrinsic :: iso_c_binding
  implicit none
  private :: to_c

  ! ---- types.h -----------------------------------------------------------------------------------
  ! The tags that the rest of the API shares.
  ! These rules hold in every header:
  ! - A struct starts with `size`, which the caller sets to its sizeof. A field left at zero
  ! takes its default, and so does every field when a pointer to options is NULL. `reserved`
  ! stays 0.
  ! - What a call reads comes before what it writes, but an object that it changes comes first.
  ! - A handle is made by a function whose last argument receives it, or NULL on failure.
  ! Handles may be destroyed in any order, and destroying NULL does nothing.
  ! - A pointer to vector data is device memory unless the call says otherwise.
  ! - An array of the caller's indices has a width, `index`, and counts from `base`, 0 or 1.
  ! - A call whose name ends in _complex takes alpha and beta as pointers to one STRATA_C128
  ! each, in host memory, whatever the matrix's type. With a real matrix they must be real.
  ! - Later releases add values to enumerations and fields to the ends of structs.

  ! The type of a matrix's values, and of every vector used with it.
  enum, bind(c)
    enumerator :: STRATA_F64 = 0
    enumerator :: STRATA_F32 = 1
    enumerator :: STRATA_C128 = 2 ! A real and an imaginary f64, as in C99, C++, Fortran and NumPy.
    enumerator :: STRATA_C64 = 3 ! The same in f32.
  end enum

  ! The size of one value; 0 past the last type.
  interface
    function strata_type_bytes(type) bind(c)
      import
      integer(c_int), value :: type
      integer(c_int64_t) :: strata_type_bytes
    end function
  end interface

  ! The width of the caller's indices.
  enum, bind(c)
    enumerator :: STRATA_I32 = 0
    enumerator :: STRATA_I64 = 1
  end enum

  ! Where the caller's array lives. In a CPU context both mean ordinary memory.
  enum, bind(c)
    ! Any host memory. The call has finished with the array when it returns.
    enumerator :: STRATA_HOST = 0
    ! Memory that the context's GPU can address: its own, a peer's, pinned, managed or, with HMM,
    ! any. The array is read and written in stream order.
    enumerator :: STRATA_DEVICE = 1
  end enum

  ! Whether an operation uses a matrix or its transpose.
  enum, bind(c)
    enumerator :: STRATA_PLAIN = 0
    enumerator :: STRATA_TRANSPOSED = 1
    ! For a real matrix, the same as the last. Whatever prepares for that prepares for this.
    enumerator :: STRATA_CONJUGATE_TRANSPOSED = 2
  end enum

  ! One side of the diagonal.
  enum, bind(c)
    enumerator :: STRATA_LOWER = 0
    enumerator :: STRATA_UPPER = 1
  end enum

  ! How a dense block with leading dimension ld is stored.
  enum, bind(c)
    enumerator :: STRATA_COLUMN_MAJOR = 0 ! Element (i, j) is at i + j * ld.
    enumerator :: STRATA_ROW_MAJOR = 1 ! Element (i, j) is at i * ld + j.
  end enum

  ! ---- status.h ----------------------------------------------------------------------------------
  ! What a call returns, and the detail of the calling thread's latest failure.

  ! The result of a call. A call that fails leaves its objects usable.
  enum, bind(c)
    enumerator :: STRATA_OK = 0
    enumerator :: STRATA_ERROR_ARGUMENT = 1 ! An argument is wrong, or operands do not fit together.
    enumerator :: STRATA_ERROR_STRUCTURE = 2 ! Index arrays do not describe a matrix.
    enumerator :: STRATA_ERROR_OVERFLOW = 3 ! A size or an index is past 2^31 - 1.
    enumerator :: STRATA_ERROR_OUT_OF_MEMORY = 4 ! An allocation failed, on the host or the device.
    ! A row stores no diagonal entry, and one is needed.
    enumerator :: STRATA_ERROR_MISSING_DIAGONAL = 5
    enumerator :: STRATA_ERROR_PIVOT = 6 ! A pivot is zero, not finite or, in IC, negative.
    enumerator :: STRATA_ERROR_FILE = 7 ! A file cannot be opened, read or written.
    enumerator :: STRATA_ERROR_FORMAT = 8 ! A file's content is malformed.
    enumerator :: STRATA_ERROR_UNSUPPORTED = 9 ! Valid input that Strata does not handle.
    enumerator :: STRATA_ERROR_NO_DEVICE = 10 ! The GPU that was asked for is not there.
    enumerator :: STRATA_ERROR_DEVICE = 11 ! CUDA reported a failure.
    enumerator :: STRATA_ERROR_CAPTURE = 12 ! The call must wait or allocate, under graph capture.
    enumerator :: STRATA_ERROR_CALLBACK = 13 ! A callback failed, or a solve did on another rank.
  end enum

  ! The matrix row of this thread's latest failure, always from 0, or -1 if it has none.
  interface
    function strata_error_row() bind(c)
      import
      integer(c_int64_t) :: strata_error_row
    end function
  end interface

  ! The file line of this thread's latest failure, from 1, or -1 if it has none.
  interface
    function strata_error_line() bind(c)
      import
      integer(c_int64_t) :: strata_error_line
    end function
  end interface

  ! ---- context.h ---------------------------------------------------------------------------------
  ! A context: a device, a stream and an allocator. Every other object belongs to one.

  ! One thread at a time may use a context and its objects. Contexts are independent.
  type, bind(c) :: strata_context
    type(c_ptr) :: address = c_null_ptr
  end type

  ! Where a context computes.
  enum, bind(c)
    ! A usable GPU; else the CPU, unless given a device or stream.
    enumerator :: STRATA_BACKEND_AUTO = 0
    enumerator :: STRATA_BACKEND_GPU = 1 ! The GPU; it is an error if there is none.
    enumerator :: STRATA_BACKEND_CPU = 2 ! The serial reference code.
  end enum

  ! Returns `bytes` of device memory, aligned to 256 and usable in `stream`'s order, or NULL. In
  ! a CPU context it returns host memory aligned as malloc's is.
  abstract interface
    function strata_allocate_fn(user, bytes, stream) bind(c)
      import
      type(c_ptr), value :: user
      integer(c_int64_t), value :: bytes
      type(c_ptr), value :: stream
      type(c_ptr) :: strata_allocate_fn
    end function
  end interface

  ! Takes back what a strata_allocate_fn gave. Work enqueued on `stream` may still be using it.
  abstract interface
    subroutine strata_release_fn(user, pointer, bytes, stream) bind(c)
      import
      type(c_ptr), value :: user
      type(c_ptr), value :: pointer
      integer(c_int64_t), value :: bytes
      type(c_ptr), value :: stream
    end subroutine
  end interface

  ! How to make a context. The stream and the allocator must outlive it and all its objects.
  type, bind(c) :: strata_context_options
    integer(c_int64_t) :: size = 56
    integer(c_int) :: backend = 0
    ! Non-zero: use `device`. Zero: use the thread's current CUDA device.
    integer(c_int32_t) :: use_device = 0
    integer(c_int64_t) :: device = 0 ! A CUDA device number.
    ! A cudaStream_t of that device. NULL is the legacy default stream.
    type(c_ptr) :: stream = c_null_ptr
    ! Give both or neither. The default is the context's own pool.
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: user = c_null_ptr ! For `allocate` and `release`.
  end type

  ! What a context runs on, and the device memory that it and its objects hold.
  type, bind(c) :: strata_context_info
    integer(c_int64_t) :: size = 48
    integer(c_int64_t) :: current_bytes = 0
    integer(c_int64_t) :: peak_bytes = 0
    ! Such as "NVIDIA H100 80GB HBM3", or "CPU". The context owns it.
    type(c_ptr) :: device_name = c_null_ptr
    integer(c_int64_t) :: device = 0 ! The CUDA device number, or -1.
    integer(c_int) :: backend = 0 ! GPU or CPU, never AUTO.
    integer(c_int32_t) :: reserved = 0
  end type

  ! The number of GPUs that CUDA sees: 0 without a driver, or in a build without CUDA.
  interface
    function strata_device_count() bind(c)
      import
      integer(c_int64_t) :: strata_device_count
    end function
  end interface

  ! Makes a context.
  interface
    function strata_context_create(options, context) bind(c)
      import
      type(strata_context_options), intent(in), optional, target :: options
      type(strata_context), intent(out) :: context
      integer(c_int) :: strata_context_create
    end function
  end interface

  ! Gives up the handle. The context lasts until its last object is destroyed, and then waits
  ! for its stream unless it was given an allocator.
  interface
    subroutine strata_context_destroy(context) bind(c)
      import
      type(strata_context), value :: context
    end subroutine
  end interface

  ! Fills `info`.
  interface
    function strata_context_get_info(context, info) bind(c)
      import
      type(strata_context), value :: context
      type(strata_context_info), intent(inout), target :: info
      integer(c_int) :: strata_context_get_info
    end function
  end interface

  ! Lowers the peak to the bytes held now, so that the next operation's peak can be read.
  interface
    function strata_context_reset_peak(context) bind(c)
      import
      type(strata_context), value :: context
      integer(c_int) :: strata_context_reset_peak
    end function
  end interface

  ! Returns to the driver the memory that the context's pool has kept for later objects: at most
  ! about a sixteenth of the device's. It waits for the stream.
  interface
    function strata_context_trim(context) bind(c)
      import
      type(strata_context), value :: context
      integer(c_int) :: strata_context_trim
    end function
  end interface

  ! Puts all later work on another stream of the same device, after the work so far. The old
  ! stream must still exist. A CPU context takes only NULL.
  interface
    function strata_context_set_stream(context, stream) bind(c)
      import
      type(strata_context), value :: context
      type(c_ptr), value :: stream
      integer(c_int) :: strata_context_set_stream
    end function
  end interface

  ! Waits for everything enqueued on the context's stream.
  interface
    function strata_context_synchronize(context) bind(c)
      import
      type(strata_context), value :: context
      integer(c_int) :: strata_context_synchronize
    end function
  end interface

  ! Allocates device memory, for codes that make no CUDA calls of their own.
  interface
    function strata_buffer_create(context, bytes, buffer) bind(c)
      import
      type(strata_context), value :: context
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(out) :: buffer
      integer(c_int) :: strata_buffer_create
    end function
  end interface

  ! Frees what strata_buffer_create gave, in stream order. `context` is the one that gave it,
  ! which the buffer keeps alive even after strata_context_destroy.
  interface
    subroutine strata_buffer_destroy(context, buffer) bind(c)
      import
      type(strata_context), value :: context
      type(c_ptr), value :: buffer
    end subroutine
  end interface

  ! Copies bytes in stream order. It waits for a STRATA_HOST side. The two must not overlap.
  interface
    function strata_buffer_copy(context, bytes, source_memory, source, target_memory, target) &
        bind(c)
      import
      type(strata_context), value :: context
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: source_memory
      type(*), intent(in) :: source(*)
      integer(c_int), value :: target_memory
      type(*), intent(inout) :: target(*)
      integer(c_int) :: strata_buffer_copy
    end function
  end interface

  ! ---- matrix.h ----------------------------------------------------------------------------------
  ! Sparse matrices. Inside they are CSR in the inner form: indices from 0, and ascending,
  ! unique columns in each row. A matrix's pattern is fixed; its values can change.

  ! A sparse matrix in a context's memory.
  type, bind(c) :: strata_matrix
    type(c_ptr) :: address = c_null_ptr
  end type

  ! CSR or block CSR arrays. Columns may be unsorted, and repeated ones are summed in the order
  ! given.
  type, bind(c) :: strata_csr
    integer(c_int64_t) :: size = 88
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: nnz = 0 ! The entries in `col_indices` and in `values`.
    ! rows + 1 of them. With no entries, all three arrays may be NULL.
    type(c_ptr) :: row_offsets = c_null_ptr
    type(c_ptr) :: col_indices = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int) :: index = 0 ! The width of `row_offsets` and `col_indices`.
    integer(c_int) :: memory = 0 ! Where all three arrays live.
    integer(c_int32_t) :: base = 1 ! 0 or 1, for `row_offsets` and `col_indices` alike.
    integer(c_int32_t) :: transposed_use = 0 ! Non-zero: prepare for STRATA_TRANSPOSED now.
    integer(c_int32_t) :: reserved = 0
    ! Above 1, this is block CSR: each entry is a square block of this size, and `rows`, `cols`,
    ! `nnz` and the indices count blocks. Every other call counts scalars. A square matrix takes
    ! this block size as if from strata_matrix_set_block_size.
    integer(c_int32_t) :: block_size = 0
    integer(c_int) :: block_layout = 0 ! How each block's values lie. The default is by columns.
  end type

  ! (row, column, value) triplets in any order. Repeated ones are summed in the order given.
  type, bind(c) :: strata_coo
    integer(c_int64_t) :: size = 80
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: nnz = 0 ! The length of all three arrays.
    type(c_ptr) :: row_indices = c_null_ptr
    type(c_ptr) :: col_indices = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int) :: index = 0 ! The width of `row_indices` and `col_indices`.
    integer(c_int) :: memory = 0 ! Where all three arrays live.
    integer(c_int32_t) :: base = 1 ! 0 or 1.
    integer(c_int32_t) :: transposed_use = 0 ! Non-zero: prepare for STRATA_TRANSPOSED now.
    integer(c_int32_t) :: reserved = 0
  end type

  ! What a pass over a matrix finds.
  type, bind(c) :: strata_matrix_properties
    integer(c_int64_t) :: size = 56
    integer(c_int64_t) :: symmetric = 0 ! 1 if A equals its transpose exactly; absent entries are 0.
    ! Of the first min(rows, cols) rows, those that store none.
    integer(c_int64_t) :: missing_diagonals = 0
    integer(c_int64_t) :: positive_diagonals = 0 ! Diagonal entries that are real and above zero.
    real(c_double) :: frobenius_norm = 0
    integer(c_int64_t) :: finite = 0 ! 1 if no value is a NaN or an Inf.
    integer(c_int64_t) :: hermitian = 0 ! 1 if A equals its conjugate transpose exactly.
  end type

  ! Checks and copies CSR or block CSR arrays. The arrays are never written.
  interface
    function strata_matrix_create(context, csr, matrix) bind(c)
      import
      type(strata_context), value :: context
      type(strata_csr), intent(in), target :: csr
      type(strata_matrix), intent(out) :: matrix
      integer(c_int) :: strata_matrix_create
    end function
  end interface

  ! Checks device arrays that are already in the inner form, with 32-bit indices, and uses them
  ! where they are. They must outlive the matrix and everything made from it.
  interface
    function strata_matrix_borrow(context, csr, matrix) bind(c)
      import
      type(strata_context), value :: context
      type(strata_csr), intent(in), target :: csr
      type(strata_matrix), intent(out) :: matrix
      integer(c_int) :: strata_matrix_borrow
    end function
  end interface

  ! Checks triplets and assembles them. The arrays are never written.
  interface
    function strata_matrix_assemble(context, coo, matrix) bind(c)
      import
      type(strata_context), value :: context
      type(strata_coo), intent(in), target :: coo
      type(strata_matrix), intent(out) :: matrix
      integer(c_int) :: strata_matrix_assemble
    end function
  end interface

  ! Gives up the handle.
  interface
    subroutine strata_matrix_destroy(matrix) bind(c)
      import
      type(strata_matrix), value :: matrix
    end subroutine
  end interface

  ! Replaces the values. They come in the number and order of the arrays that made the matrix;
  ! for a matrix that Strata made, in the inner order. From device memory this only enqueues.
  ! Objects made from the matrix keep the old values until their own update.
  interface
    function strata_matrix_update(matrix, memory, values) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: memory
      type(*), intent(in) :: values(*)
      integer(c_int) :: strata_matrix_update
    end function
  end interface

  ! Takes the values of a matrix with the same pattern, however each was made. It first waits to
  ! compare the patterns. Borrowed values are never written: unless `source` borrows the same
  ! array, a borrowing matrix allocates its own, once, and a graph of yours must then be
  ! captured again.
  interface
    function strata_matrix_update_from(matrix, source) bind(c)
      import
      type(strata_matrix), value :: matrix
      type(strata_matrix), value :: source
      integer(c_int) :: strata_matrix_update_from
    end function
  end interface

  ! Tells a borrowing matrix that its value array was written. Only enqueues.
  interface
    function strata_matrix_values_changed(matrix) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_matrix_values_changed
    end function
  end interface

  ! Describes the matrix: its shape, its type and its own read-only device arrays, which are in
  ! the inner form and last as long as its handle. Costs nothing. A view always has 32-bit
  ! indices and scalar entries: any other form that a later release stores will have a call of
  ! its own.
  interface
    function strata_matrix_view(matrix, view) bind(c)
      import
      type(strata_matrix), value :: matrix
      type(strata_csr), intent(inout), target :: view
      integer(c_int) :: strata_matrix_view
    end function
  end interface

  ! Copies the matrix out, sorted and unique, which is not the order that strata_matrix_update
  ! takes if the input was otherwise. A NULL array is skipped.
  interface
    function strata_matrix_export(matrix, index, base, memory, row_offsets, col_indices, &
        values) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout), optional :: row_offsets(*)
      type(*), intent(inout), optional :: col_indices(*)
      type(*), intent(inout), optional :: values(*)
      integer(c_int) :: strata_matrix_export
    end function
  end interface

  ! How many blocks of this size hold an entry. The size must divide the rows and the columns.
  ! The first call for a size may wait for the device.
  interface
    function strata_matrix_count_blocks(matrix, block_size, blocks) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int64_t), value :: block_size
      integer(c_int64_t), intent(out) :: blocks
      integer(c_int) :: strata_matrix_count_blocks
    end function
  end interface

  ! strata_matrix_export as block CSR, of any matrix. The arrays have rows / block_size + 1
  ! offsets, and an index and block_size^2 values for each block that strata_matrix_count_blocks
  ! counts. Absent entries of a block are zeros.
  interface
    function strata_matrix_export_blocks(matrix, block_size, block_layout, index, base, &
        memory, row_offsets, col_indices, values) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int64_t), value :: block_size
      integer(c_int), value :: block_layout
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout) :: row_offsets(*)
      type(*), intent(inout) :: col_indices(*)
      type(*), intent(inout) :: values(*)
      integer(c_int) :: strata_matrix_export_blocks
    end function
  end interface

  ! Gives min(rows, cols) diagonal values, 0 where absent, and their positions in the inner
  ! order, `base` - 1 where absent. A NULL array is skipped.
  interface
    function strata_matrix_diagonal(matrix, index, base, memory, positions, values) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout), optional :: positions(*)
      type(*), intent(inout), optional :: values(*)
      integer(c_int) :: strata_matrix_diagonal
    end function
  end interface

  ! Measures the matrix on its device, and waits for the result.
  interface
    function strata_matrix_inspect(matrix, properties) bind(c)
      import
      type(strata_matrix), value :: matrix
      type(strata_matrix_properties), intent(inout), target :: properties
      integer(c_int) :: strata_matrix_inspect
    end function
  end interface

  ! y = alpha op(A) x + beta y. With beta = 0, y is not read; alpha = 0 still reads x. x and y
  ! must not overlap. Only enqueues, except that a first transposed use that was not declared
  ! prepares for it.
  interface
    function strata_matrix_apply(matrix, op, alpha, x, beta, y) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: op
      real(c_double), value :: alpha
      type(*), intent(in) :: x(*)
      real(c_double), value :: beta
      type(*), intent(inout) :: y(*)
      integer(c_int) :: strata_matrix_apply
    end function
  end interface

  ! strata_matrix_apply with complex factors.
  interface
    function strata_matrix_apply_complex(matrix, op, alpha, x, beta, y) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: op
      complex(c_double_complex), intent(in) :: alpha
      type(*), intent(in) :: x(*)
      complex(c_double_complex), intent(in) :: beta
      type(*), intent(inout) :: y(*)
      integer(c_int) :: strata_matrix_apply_complex
    end function
  end interface

  ! strata_matrix_apply for a block of `width` columns, which share their passes over the
  ! matrix. No width needs preparing.
  interface
    function strata_matrix_apply_block(matrix, op, layout, width, alpha, x, ldx, beta, y, ldy) &
        bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: op
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      real(c_double), value :: alpha
      type(*), intent(in) :: x(*)
      integer(c_int64_t), value :: ldx
      real(c_double), value :: beta
      type(*), intent(inout) :: y(*)
      integer(c_int64_t), value :: ldy
      integer(c_int) :: strata_matrix_apply_block
    end function
  end interface

  ! strata_matrix_apply_block with complex factors.
  interface
    function strata_matrix_apply_block_complex(matrix, op, layout, width, alpha, x, ldx, beta, &
        y, ldy) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: op
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      complex(c_double_complex), intent(in) :: alpha
      type(*), intent(in) :: x(*)
      integer(c_int64_t), value :: ldx
      complex(c_double_complex), intent(in) :: beta
      type(*), intent(inout) :: y(*)
      integer(c_int64_t), value :: ldy
      integer(c_int) :: strata_matrix_apply_block_complex
    end function
  end interface

  ! ---- algebra.h ---------------------------------------------------------------------------------
  ! Matrices made from other matrices: products, sums, transposes and selections.
  ! Operands share a context and a type, and are never written. A result is an ordinary matrix,
  ! and a snapshot: it keeps its values until its own update, and may outlive its operands. An
  ! update allocates nothing. Given the operands that made the result, it only enqueues; given
  ! others, it first waits to compare the patterns, and refuses any that differ.

  ! C = alpha op(A) op(B). Entries that cancel stay as stored zeros.
  interface
    function strata_matrix_multiply(alpha, op_a, a, op_b, b, c) bind(c)
      import
      real(c_double), value :: alpha
      integer(c_int), value :: op_a
      type(strata_matrix), value :: a
      integer(c_int), value :: op_b
      type(strata_matrix), value :: b
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_multiply
    end function
  end interface

  ! The product's pattern, with zero values until an update.
  interface
    function strata_matrix_multiply_pattern(op_a, a, op_b, b, c) bind(c)
      import
      integer(c_int), value :: op_a
      type(strata_matrix), value :: a
      integer(c_int), value :: op_b
      type(strata_matrix), value :: b
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_multiply_pattern
    end function
  end interface

  ! Computes a product's values again, with the ops that made it.
  interface
    function strata_matrix_multiply_update(c, alpha, a, b) bind(c)
      import
      type(strata_matrix), value :: c
      real(c_double), value :: alpha
      type(strata_matrix), value :: a
      type(strata_matrix), value :: b
      integer(c_int) :: strata_matrix_multiply_update
    end function
  end interface

  ! The same with a complex factor. For a first product with one, call this after
  ! strata_matrix_multiply_pattern.
  interface
    function strata_matrix_multiply_update_complex(c, alpha, a, b) bind(c)
      import
      type(strata_matrix), value :: c
      complex(c_double_complex), intent(in) :: alpha
      type(strata_matrix), value :: a
      type(strata_matrix), value :: b
      integer(c_int) :: strata_matrix_multiply_update_complex
    end function
  end interface

  ! C = alpha op(A) + beta op(B), on the union of the patterns, whatever alpha and beta are.
  interface
    function strata_matrix_add(alpha, op_a, a, beta, op_b, b, c) bind(c)
      import
      real(c_double), value :: alpha
      integer(c_int), value :: op_a
      type(strata_matrix), value :: a
      real(c_double), value :: beta
      integer(c_int), value :: op_b
      type(strata_matrix), value :: b
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_add
    end function
  end interface

  ! The sum's pattern, with zero values until an update.
  interface
    function strata_matrix_add_pattern(op_a, a, op_b, b, c) bind(c)
      import
      integer(c_int), value :: op_a
      type(strata_matrix), value :: a
      integer(c_int), value :: op_b
      type(strata_matrix), value :: b
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_add_pattern
    end function
  end interface

  ! Computes a sum's values again, with the ops that made it.
  interface
    function strata_matrix_add_update(c, alpha, a, beta, b) bind(c)
      import
      type(strata_matrix), value :: c
      real(c_double), value :: alpha
      type(strata_matrix), value :: a
      real(c_double), value :: beta
      type(strata_matrix), value :: b
      integer(c_int) :: strata_matrix_add_update
    end function
  end interface

  ! The same with complex factors. For a first sum with them, call this after
  ! strata_matrix_add_pattern.
  interface
    function strata_matrix_add_update_complex(c, alpha, a, beta, b) bind(c)
      import
      type(strata_matrix), value :: c
      complex(c_double_complex), intent(in) :: alpha
      type(strata_matrix), value :: a
      complex(c_double_complex), intent(in) :: beta
      type(strata_matrix), value :: b
      integer(c_int) :: strata_matrix_add_update_complex
    end function
  end interface

  ! Gives the position in the sum C of each entry of A and of B. Entries come in the number and
  ! order that strata_matrix_update takes. A NULL map is skipped.
  interface
    function strata_matrix_add_maps(c, a, b, index, base, memory, map_a, map_b) bind(c)
      import
      type(strata_matrix), value :: c
      type(strata_matrix), value :: a
      type(strata_matrix), value :: b
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout), optional :: map_a(*)
      type(*), intent(inout), optional :: map_b(*)
      integer(c_int) :: strata_matrix_add_maps
    end function
  end interface

  ! C = A^T. The CSR arrays of either are the CSC arrays of the other.
  interface
    function strata_matrix_transpose(a, c) bind(c)
      import
      type(strata_matrix), value :: a
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_transpose
    end function
  end interface

  ! C = A^H.
  interface
    function strata_matrix_conjugate_transpose(a, c) bind(c)
      import
      type(strata_matrix), value :: a
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_conjugate_transpose
    end function
  end interface

  ! C(i, j) = A(order[i], order[j]) for a square A. `order` holds each row number once.
  interface
    function strata_matrix_permute(a, index, base, memory, order, c) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(in) :: order(*)
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_permute
    end function
  end interface

  ! One triangle of A, in A's shape. A non-zero `with_diagonal` keeps the diagonal's entries
  ! too.
  interface
    function strata_matrix_triangle(a, triangle, with_diagonal, c) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int), value :: triangle
      integer(c_int32_t), value :: with_diagonal
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_triangle
    end function
  end interface

  ! C(i, j) = A(rows[i], columns[j]). Either set may be in any order, and holds no number twice.
  interface
    function strata_matrix_submatrix(a, index, base, memory, row_count, rows, column_count, &
        columns, c) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      integer(c_int64_t), value :: row_count
      type(*), intent(in) :: rows(*)
      integer(c_int64_t), value :: column_count
      type(*), intent(in) :: columns(*)
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_submatrix
    end function
  end interface

  ! Takes A's values again, into a transpose, a permutation, a triangle or a submatrix of A.
  interface
    function strata_matrix_refresh(c, a) bind(c)
      import
      type(strata_matrix), value :: c
      type(strata_matrix), value :: a
      integer(c_int) :: strata_matrix_refresh
    end function
  end interface

  ! C = diag(row_factors) A diag(column_factors). NULL factors are ones.
  interface
    function strata_matrix_scale(a, row_factors, column_factors, c) bind(c)
      import
      type(strata_matrix), value :: a
      type(*), intent(in), optional :: row_factors(*)
      type(*), intent(in), optional :: column_factors(*)
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_scale
    end function
  end interface

  ! Computes a scaled matrix's values again.
  interface
    function strata_matrix_scale_update(c, a, row_factors, column_factors) bind(c)
      import
      type(strata_matrix), value :: c
      type(strata_matrix), value :: a
      type(*), intent(in) :: row_factors(*)
      type(*), intent(in) :: column_factors(*)
      integer(c_int) :: strata_matrix_scale_update
    end function
  end interface

  ! A without its entries of magnitude below `tolerance`. NaN stays, and so does the diagonal of
  ! a factor from strata_precond_extract_factor. The pattern depends on the values, so C has no
  ! update.
  interface
    function strata_matrix_drop(a, tolerance, c) bind(c)
      import
      type(strata_matrix), value :: a
      real(c_double), value :: tolerance
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_drop
    end function
  end interface

  ! ---- precond.h ---------------------------------------------------------------------------------
  ! Preconditioners, for Strata's solvers or the caller's own: x = op(M)^-1 b with M close to A.

  ! A preconditioner: a snapshot of its matrix until its next update.
  type, bind(c) :: strata_precond
    type(c_ptr) :: address = c_null_ptr
  end type

  ! What M is. The incomplete factorizations exchange rows only within a diagonal block.
  enum, bind(c)
    enumerator :: STRATA_PRECOND_NONE = 0 ! The identity.
    enumerator :: STRATA_PRECOND_JACOBI = 1 ! The diagonal of A.
    enumerator :: STRATA_PRECOND_ILU = 2 ! L U on the pattern of A and its fill.
    enumerator :: STRATA_PRECOND_IC = 3 ! L L^H on the lower triangle of A; the upper is not read.
    ! (D + L) D^-1 (D + U) with A's own strict triangles: elimination changes only the pivots D.
    ! It is symmetric if A is.
    enumerator :: STRATA_PRECOND_DILU = 4
    ! M^-1 is a polynomial in A, once its rows are scaled.
    enumerator :: STRATA_PRECOND_CHEBYSHEV = 5
    ! One cycle of algebraic multigrid, by smoothed aggregation.
    enumerator :: STRATA_PRECOND_AMG = 6
    ! The complete L L^H, for a Hermitian positive definite A. It reads the lower triangle.
    enumerator :: STRATA_PRECOND_CHOLESKY = 7
    ! The complete L D L^H for any Hermitian A, or L D L^T for a complex symmetric one. It reads
    ! the lower triangle.
    enumerator :: STRATA_PRECOND_LDL = 8
    enumerator :: STRATA_PRECOND_LU = 9 ! The complete L U, for any A.
    enumerator :: STRATA_PRECOND_DIRECT = 10 ! LDL if A is Hermitian or symmetric, and otherwise LU.
    ! For a saddle point: one part for field 0, and one for the Schur complement of field 1.
    ! Settings text may name each part.
    enumerator :: STRATA_PRECOND_SCHUR = 11
    ! Constrained pressure residual, for reservoirs: multigrid on the nodes' pressures, and then
    ! ILU on the whole. Settings text may name other parts.
    enumerator :: STRATA_PRECOND_CPR = 12
  end enum

  ! How to build M, and the uses to prepare for. An option that does not apply to the kind is an
  ! error. A use that was not declared is prepared by its first call, which then allocates and
  ! cannot be captured in a graph.
  type, bind(c) :: strata_precond_options
    integer(c_int64_t) :: size = 104
    real(c_double) :: absolute_shift = 0 ! Build M from A + absolute_shift I.
    ! Build M from A + relative_shift diag(A). Both shifts add up.
    real(c_double) :: relative_shift = 0
    ! A pivot of smaller magnitude becomes this, with its own phase. In IC, every pivot below it
    ! becomes this, negative ones too.
    real(c_double) :: pivot_threshold = 0
    ! Non-zero: a missing diagonal entry counts as a stored zero.
    integer(c_int32_t) :: insert_diagonal = 0
    integer(c_int32_t) :: transposed_use = 0 ! Non-zero: prepare for STRATA_TRANSPOSED.
    integer(c_int64_t) :: block_width = 0 ! Above 1: prepare for blocks, of any width.
    ! ILU(k) and IC(k): keep fill up to this level. A's entries have level 0, and eliminating m
    ! gives (i, j) the level of (i, m) plus that of (m, j) plus 1. Fill that arises past level 64
    ! is refused with STRATA_ERROR_UNSUPPORTED.
    integer(c_int64_t) :: fill = 0
    ! The most entries that `fill` may leave in L and U together, or in L and L^T. More are
    ! refused with STRATA_ERROR_OVERFLOW, before they are allocated. Default: 20 times A's, and at
    ! least 10 million.
    integer(c_int64_t) :: fill_limit = 0
    ! Non-zero: while a pivot is bad, strata_precond_update factors again with a larger relative
    ! shift. Each such update starts afresh from `relative_shift`. An enqueued update tries once,
    ! with the shift that the latest waiting one ended with.
    integer(c_int32_t) :: grow_shift = 0
    ! Non-zero: under f64, keep the entries that an apply reads in f32. Vectors and sums stay f64.
    ! Factors are kept divided by their pivots; a ratio past f32's range counts as a bad pivot.
    integer(c_int32_t) :: store_f32 = 0
    ! From 1 to 100: this many Jacobi sweeps over each triangle take the place of an exact solve
    ! with it. A symmetric M stays so.
    integer(c_int64_t) :: sweeps = 0
    ! DILU: this share, from 0 to 1, of what elimination drops from a row goes to its pivot. At 1,
    ! M has A's row sums.
    real(c_double) :: relaxation = 0
    ! Chebyshev: the polynomial's degree, which is its products with A. Up to 100. Default: 3.
    integer(c_int64_t) :: degree = 0
    ! So many consecutive rows are the unknowns of one node, such as its displacements. Above 1,
    ! Jacobi, ILU, IC and DILU go by blocks. The default is the matrix's block size, which those
    ! four take only if it was stated.
    integer(c_int64_t) :: unknowns_per_node = 0
  end type

  ! How the latest numeric phase went.
  type, bind(c) :: strata_pivot_report
    integer(c_int64_t) :: size = 72
    integer(c_int64_t) :: failed_row = 0 ! The first row with a bad pivot or block, from 0, or -1.
    real(c_double) :: failed_pivot = 0 ! That pivot; in IC, before its square root.
    integer(c_int64_t) :: replaced_pivots = 0 ! By `pivot_threshold`, or by the direct solver.
    integer(c_int64_t) :: inserted_diagonals = 0 ! How many `insert_diagonal` added.
    ! The one that was used, which `grow_shift` may have raised.
    real(c_double) :: relative_shift = 0
    ! In L and U together, or L and L^T; 0 if there are no factors.
    integer(c_int64_t) :: factor_nnz = 0
    ! The text of the settings that make this M. It lasts until the next check.
    type(c_ptr) :: settings = c_null_ptr
    ! The imaginary part of that pivot, if it is complex.
    real(c_double) :: failed_pivot_imaginary = 0
  end type

  ! Both phases at once: strata_precond_analyze, then strata_precond_update. A bad pivot leaves
  ! no handle; to keep the analysis for another try with a shift, call the two apart.
  interface
    function strata_precond_create(matrix, kind, options, precond) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: kind
      type(strata_precond_options), intent(in), optional, target :: options
      type(strata_precond), intent(out) :: precond
      integer(c_int) :: strata_precond_create
    end function
  end interface

  ! The symbolic phase, which makes every allocation. A missing diagonal entry is an error,
  ! unless it is to be inserted. Multigrid, the complete factorizations, SCHUR and CPR read the
  ! values too and include a first numeric phase, so they can be applied at once. Other kinds
  ! read only the pattern, and need an update first.
  interface
    function strata_precond_analyze(matrix, kind, options, precond) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: kind
      type(strata_precond_options), intent(in), optional, target :: options
      type(strata_precond), intent(out) :: precond
      integer(c_int) :: strata_precond_analyze
    end function
  end interface

  ! Gives up the handle.
  interface
    subroutine strata_precond_destroy(precond) bind(c)
      import
      type(strata_precond), value :: precond
    end subroutine
  end interface

  ! The numeric phase, for any matrix with the analysed pattern: strata_precond_enqueue_update,
  ! then strata_precond_check, and again as `grow_shift` asks.
  interface
    function strata_precond_update(precond, matrix) bind(c)
      import
      type(strata_precond), value :: precond
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_precond_update
    end function
  end interface

  ! The numeric phase, without allocating. Given the matrix that was analysed, it only enqueues;
  ! given another, it first waits to compare the patterns.
  interface
    function strata_precond_enqueue_update(precond, matrix) bind(c)
      import
      type(strata_precond), value :: precond
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_precond_enqueue_update
    end function
  end interface

  ! Waits for the latest numeric phase, fills `report` unless it is NULL, and fails if a pivot
  ! was bad. From such a phase until a good one, applying gives NaN and a solve returns this
  ! error.
  interface
    function strata_precond_check(precond, report) bind(c)
      import
      type(strata_precond), value :: precond
      type(strata_pivot_report), intent(inout), optional, target :: report
      integer(c_int) :: strata_precond_check
    end function
  end interface

  ! Sets the shifts that later numeric phases use. A captured graph keeps the ones it had.
  interface
    function strata_precond_set_shift(precond, absolute_shift, relative_shift) bind(c)
      import
      type(strata_precond), value :: precond
      real(c_double), value :: absolute_shift
      real(c_double), value :: relative_shift
      integer(c_int) :: strata_precond_set_shift
    end function
  end interface

  ! x = op(M)^-1 b. x may be b. Only enqueues, unless a part is an inner solve.
  interface
    function strata_precond_apply(precond, op, b, x) bind(c)
      import
      type(strata_precond), value :: precond
      integer(c_int), value :: op
      type(*), intent(in) :: b(*)
      type(*), intent(inout) :: x(*)
      integer(c_int) :: strata_precond_apply
    end function
  end interface

  ! The same for a block of `width` columns. x may be b if the leading dimensions are equal.
  interface
    function strata_precond_apply_block(precond, op, layout, width, b, ldb, x, ldx) bind(c)
      import
      type(strata_precond), value :: precond
      integer(c_int), value :: op
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      type(*), intent(in) :: b(*)
      integer(c_int64_t), value :: ldb
      type(*), intent(inout) :: x(*)
      integer(c_int64_t), value :: ldx
      integer(c_int) :: strata_precond_apply_block
    end function
  end interface

  ! Copies one factor into a new matrix. ILU and DILU have a strictly lower L, whose unit
  ! diagonal is implied, and U with its diagonal. IC has only L, with its diagonal. It fails if
  ! strata_precond_check would, and for a factorization by blocks, or with an ordering or a
  ! matching.
  interface
    function strata_precond_extract_factor(precond, triangle, factor) bind(c)
      import
      type(strata_precond), value :: precond
      integer(c_int), value :: triangle
      type(strata_matrix), intent(out) :: factor
      integer(c_int) :: strata_precond_extract_factor
    end function
  end interface

  ! Brings a matrix from strata_precond_extract_factor up to date, in one scatter. `precond` is
  ! of the kind and the pattern that made it. Only enqueues. After a bad pivot the values mean
  ! nothing.
  interface
    function strata_matrix_refresh_factor(factor, precond) bind(c)
      import
      type(strata_matrix), value :: factor
      type(strata_precond), value :: precond
      integer(c_int) :: strata_matrix_refresh_factor
    end function
  end interface

  ! ---- direct.h ----------------------------------------------------------------------------------
  ! What a complete factorization costs, and what it found. The kinds CHOLESKY, LDL, LU and
  ! DIRECT are made, updated and applied as any other preconditioner.

  ! The size of a complete factorization, and for a Hermitian one the signs of its pivots.
  type, bind(c) :: strata_direct_info
    integer(c_int64_t) :: size = 72
    ! In the factors, with the zeros that fronts store: L and U, or L alone if it is symmetric.
    integer(c_int64_t) :: entries = 0
    real(c_double) :: flops = 0 ! Of one numeric phase. A complex operation counts as one.
    integer(c_int64_t) :: factor_bytes = 0 ! The device memory of the factors alone.
    integer(c_int64_t) :: bytes = 0 ! All the device memory that the preconditioner holds.
    integer(c_int64_t) :: levels = 0 ! The height of the assembly tree.
    ! The inertia of the latest numeric phase, or -1 for LU, a complex symmetric matrix, an
    ! augmented system or a prediction.
    integer(c_int64_t) :: negative_eigenvalues = 0
    integer(c_int64_t) :: positive_eigenvalues = 0
    ! 1 if no pivot was replaced, and a trial refinement converges.
    integer(c_int32_t) :: inertia_is_sure = 0
    integer(c_int) :: kind = 0 ! CHOLESKY, LDL or LU; for DIRECT, the one that it picked.
  end type

  ! Fills `info` for a complete factorization. It waits for the latest numeric phase. Confirming
  ! an inertia takes a copy of A to the host, and a solve or a few.
  interface
    function strata_direct_get_info(precond, info) bind(c)
      import
      type(strata_precond), value :: precond
      type(strata_direct_info), intent(inout), target :: info
      integer(c_int) :: strata_direct_get_info
    end function
  end interface

  ! ---- facts.h -----------------------------------------------------------------------------------
  ! What you know about the problem behind a square matrix. Preconditioners and the automatic
  ! choice use it. Every fact is optional and outlasts updates of the values. A poor hint costs
  ! iterations, and never gives a wrong answer.
  ! State the facts before making a preconditioner or a solver. Values have the matrix's type.
  ! Arrays have no padding, and are copied. A block size or a count of 0 withdraws a fact, and a
  ! call that fails leaves it as it was.

  ! The most null vectors that a matrix takes, and the most near-null vectors.
  integer(c_int), parameter :: STRATA_MAX_NULL_VECTORS = 16

  ! Each `block_size` consecutive rows are one node's unknowns. Products then go by blocks if
  ! most blocks are full, and Jacobi, ILU, IC and DILU invert the diagonal blocks. The call
  ! waits.
  interface
    function strata_matrix_set_block_size(matrix, block_size) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int64_t), value :: block_size
      integer(c_int) :: strata_matrix_set_block_size
    end function
  end interface

  ! Gives the stated block size; failing that, the one that the coordinates or the pattern
  ! imply.
  interface
    function strata_matrix_get_block_size(matrix, block_size) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int64_t), intent(out) :: block_size
      integer(c_int) :: strata_matrix_get_block_size
    end function
  end interface

  ! A row for each node, in 2 or 3 columns. If a node has as many unknowns, they are taken for
  ! its displacements, and the rigid motions become the near-null vectors.
  interface
    function strata_matrix_set_coordinates(matrix, memory, layout, nodes, dimensions, &
        coordinates) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: memory
      integer(c_int), value :: layout
      integer(c_int64_t), value :: nodes
      integer(c_int64_t), value :: dimensions
      type(*), intent(in) :: coordinates(*)
      integer(c_int) :: strata_matrix_set_coordinates
    end function
  end interface

  ! Columns that A nearly annihilates, in place of any rigid motions. Multigrid keeps them on
  ! every level, and drops those that depend on the others.
  interface
    function strata_matrix_set_near_null(matrix, memory, layout, rows, count, vectors) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: memory
      integer(c_int), value :: layout
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: count
      type(*), intent(in) :: vectors(*)
      integer(c_int) :: strata_matrix_set_near_null
    end function
  end interface

  ! Columns that A annihilates, which is checked here and whenever a solve meets new values.
  ! Solves project them out of x and, if A is Hermitian, out of b. The verdict is then on the
  ! projected b. Columns that depend on the others are dropped.
  interface
    function strata_matrix_set_null_space(matrix, memory, layout, rows, count, vectors) &
        bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: memory
      integer(c_int), value :: layout
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: count
      type(*), intent(in) :: vectors(*)
      integer(c_int) :: strata_matrix_set_null_space
    end function
  end interface

  ! strata_matrix_set_null_space with the vector of ones, as for a pure Neumann problem.
  interface
    function strata_matrix_set_constant_null_space(matrix) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_matrix_set_constant_null_space
    end function
  end interface

  ! Each row's field, 0 or 1, in any interleaving, such as 1 for the pressures. Neither field
  ! may be empty. Without this, the rows of a saddle point that have a zero diagonal are field
  ! 1.
  interface
    function strata_matrix_set_fields(matrix, memory, rows, fields) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: memory
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(in) :: fields(*)
      integer(c_int) :: strata_matrix_set_fields
    end function
  end interface

  ! A matrix close to minus the Schur complement of field 1, such as the pressure's mass matrix
  ! over the viscosity. Its rows are that field's, in A's order. It is kept and not copied, so a
  ! preconditioner's update takes its values as they then are. NULL withdraws it.
  interface
    function strata_matrix_set_schur_matrix(matrix, schur) bind(c)
      import
      type(strata_matrix), value :: matrix
      type(strata_matrix), value :: schur
      integer(c_int) :: strata_matrix_set_schur_matrix
    end function
  end interface

  ! The order of elimination: unknown order[k] is the k-th, and each is there once. Complete
  ! factorizations use it unless another is named, and ILU and IC with precond.ordering=given. A
  ! NULL order withdraws it.
  interface
    function strata_matrix_set_order(matrix, index, base, memory, order) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(in), optional :: order(*)
      integer(c_int) :: strata_matrix_set_order
    end function
  end interface

  ! ---- file.h ------------------------------------------------------------------------------------
  ! Matrix Market files. Results do not depend on the process's locale.

  ! How a file lists a matrix.
  enum, bind(c)
    enumerator :: STRATA_FILE_COORDINATE = 0 ! The stored entries.
    enumerator :: STRATA_FILE_ARRAY = 1 ! Every element, column by column.
  end enum

  ! What a file holds for each entry.
  enum, bind(c)
    enumerator :: STRATA_FILE_REAL = 0 ! The value, which for a complex type is two real numbers.
    enumerator :: STRATA_FILE_INTEGER = 1
    enumerator :: STRATA_FILE_PATTERN = 2 ! No value; each entry reads as 1.
  end enum

  ! Whether a file holds the whole matrix or one triangle of it.
  enum, bind(c)
    enumerator :: STRATA_FILE_GENERAL = 0
    enumerator :: STRATA_FILE_SYMMETRIC = 1
    enumerator :: STRATA_FILE_SKEW_SYMMETRIC = 2
    enumerator :: STRATA_FILE_HERMITIAN = 3 ! Real values are written as symmetric.
    ! The first of those symmetries that holds, or general.
    enumerator :: STRATA_FILE_FROM_VALUES = 4
  end enum

  ! The form of file to write. One that would change the matrix's values is refused, except that
  ! STRATA_FILE_PATTERN leaves them out.
  type, bind(c) :: strata_file_options
    integer(c_int64_t) :: size = 24
    integer(c_int) :: format = 0
    integer(c_int) :: field = 0
    integer(c_int) :: symmetry = 0
    integer(c_int32_t) :: reserved = 0
  end type

  ! ---- gallery.h ---------------------------------------------------------------------------------
  ! Generated test problems: the benchmark's, at any size.

  ! ---- levels.h ----------------------------------------------------------------------------------
  ! Level schedules: the rows of a triangle, grouped so that each depends only on earlier
  ! groups.

  ! A row's level is 0 if it stores no entry in the strict triangle, and otherwise one more than
  ! the highest level among those entries' columns. Stored zeros count.
  type, bind(c) :: strata_levels
    type(c_ptr) :: address = c_null_ptr
  end type

  ! A schedule's read-only device arrays, which last as long as its handle. All count from 0.
  type, bind(c) :: strata_levels_arrays
    integer(c_int64_t) :: size = 48
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: count = 0 ! The number of levels.
    type(c_ptr) :: level_ptrs = c_null_ptr ! count + 1 offsets into `level_rows`.
    type(c_ptr) :: level_rows = c_null_ptr ! Every row, by level, ascending within a level.
    type(c_ptr) :: row_levels = c_null_ptr ! The level of each row.
  end type

  ! Schedules one triangle of a square matrix, on its device.
  interface
    function strata_levels_create(matrix, triangle, levels) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: triangle
      type(strata_levels), intent(out) :: levels
      integer(c_int) :: strata_levels_create
    end function
  end interface

  ! Frees a schedule.
  interface
    subroutine strata_levels_destroy(levels) bind(c)
      import
      type(strata_levels), value :: levels
    end subroutine
  end interface

  ! Fills `view`. strata_buffer_copy brings its arrays to the host.
  interface
    function strata_levels_view(levels, view) bind(c)
      import
      type(strata_levels), value :: levels
      type(strata_levels_arrays), intent(inout), target :: view
      integer(c_int) :: strata_levels_view
    end function
  end interface

  ! ---- multigrid.h -------------------------------------------------------------------------------
  ! What a STRATA_PRECOND_AMG preconditioner made of its matrix, and its aggregation alone.

  ! The most levels that a hierarchy has.
  integer(c_int), parameter :: STRATA_MULTIGRID_MAX_LEVELS = 24

  ! A hierarchy's levels, from the finest, which is A. An update does not change them.
  type, bind(c) :: strata_multigrid_info
    integer(c_int64_t) :: size = 408
    integer(c_int64_t) :: levels = 0 ! 1 if A is small or does not coarsen.
    real(c_double) :: operator_complexity = 0 ! The entries of all levels over A's.
    ! Of each level's matrix; 0 past the last.
    integer(c_int64_t) :: rows(STRATA_MULTIGRID_MAX_LEVELS) = 0
    integer(c_int64_t) :: nnz(STRATA_MULTIGRID_MAX_LEVELS) = 0 ! Likewise.
  end type

  ! Fills `info`. Any other kind of preconditioner is an error.
  interface
    function strata_multigrid_get_info(precond, info) bind(c)
      import
      type(strata_precond), value :: precond
      type(strata_multigrid_info), intent(inout), target :: info
      integer(c_int) :: strata_multigrid_get_info
    end function
  end interface

  ! The aggregates that multigrid would make of A, for a hierarchy of your own. Each
  ! `block_size` consecutive rows are a node. `aggregates` receives the number of each node's
  ! aggregate, or `base` - 1 for a node that is left to the smoother, and `count` how many there
  ! are. `strength` is the setting precond.strength, and 0 takes its default. A zero on the
  ! diagonal is STRATA_ERROR_PIVOT. It waits for the device.
  interface
    function strata_multigrid_find_aggregates(a, block_size, strength, index, base, memory, &
        aggregates, count) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int64_t), value :: block_size
      real(c_double), value :: strength
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout) :: aggregates(*)
      integer(c_int64_t), intent(out) :: count
      integer(c_int) :: strata_multigrid_find_aggregates
    end function
  end interface

  ! ---- ordering.h --------------------------------------------------------------------------------
  ! Permutations of a square matrix: one of its rows that makes the diagonal large, and one of
  ! its unknowns that keeps the factors sparse. Preconditioners find and apply both themselves,
  ! as `precond.matching` and `precond.ordering` ask; these calls are for your own use of them.
  ! Both are found on the host, so the calls wait. The same matrix gives the same result.

  ! The maximum-product matching: row order[j] goes with column j, and the product of those
  ! entries' magnitudes is the largest there is. In diag(row_scales) A diag(column_scales) they
  ! have magnitude 1, and no entry has more. The scales have A's type and numbering, and are cut
  ! off near 1e-148 and 1e148, or 1e-19 and 1e19 in f32. A NULL output is skipped. Stored zeros
  ! are never matched. A structurally singular A is STRATA_ERROR_PIVOT, at an unmatched row.
  interface
    function strata_matrix_find_matching(a, index, base, memory, order, row_scales, &
        column_scales) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(inout), optional :: order(*)
      type(*), intent(inout), optional :: row_scales(*)
      type(*), intent(inout), optional :: column_scales(*)
      integer(c_int) :: strata_matrix_find_matching
    end function
  end interface

  ! C(i, j) = A(order[i], j). `order` holds each row number once. strata_matrix_refresh is its
  ! update.
  interface
    function strata_matrix_permute_rows(a, index, base, memory, order, c) bind(c)
      import
      type(strata_matrix), value :: a
      integer(c_int), value :: index
      integer(c_int32_t), value :: base
      integer(c_int), value :: memory
      type(*), intent(in) :: order(*)
      type(strata_matrix), intent(out) :: c
      integer(c_int) :: strata_matrix_permute_rows
    end function
  end interface

  ! ---- settings.h --------------------------------------------------------------------------------
  ! Settings as text, such as "method=bicgstab rtol=1e-10 precond=ilu precond.fill=2".
  ! Words are key=value, separated by white space, and # starts a comment. Case does not matter.
  ! Zero means zero, and not the default. A key that is unknown, or does not apply, is an error.

  ! The longest text, in bytes.
  integer(c_int), parameter :: STRATA_SETTINGS_MAX_BYTES = 65536

  ! What a setting's value is.
  enum, bind(c)
    enumerator :: STRATA_SETTING_FLAG = 0 ! true or false.
    enumerator :: STRATA_SETTING_COUNT = 1 ! A whole number.
    enumerator :: STRATA_SETTING_NUMBER = 2 ! A real number.
    enumerator :: STRATA_SETTING_CHOICE = 3 ! One of several names.
  end enum

  ! One setting, for programs that offer them as options of their own. The strings are constant.
  type, bind(c) :: strata_setting_info
    integer(c_int64_t) :: size = 56
    type(c_ptr) :: key = c_null_ptr ! Such as "rtol" or "precond.fill".
    type(c_ptr) :: range = c_null_ptr ! The valid values, in words. The default is always valid.
    type(c_ptr) :: default_value = c_null_ptr ! As text spells it.
    ! The names of the methods that it applies to, separated by spaces; for a key under
    ! "precond.", those of the kinds. "" means all.
    type(c_ptr) :: applies_to = c_null_ptr
    type(c_ptr) :: help = c_null_ptr ! A sentence or two.
    integer(c_int) :: type = 0
    integer(c_int32_t) :: reserved = 0
  end type

  ! The number of settings.
  interface
    function strata_settings_count() bind(c)
      import
      integer(c_int64_t) :: strata_settings_count
    end function
  end interface

  ! Describes a setting, counting from 0. A later release may number them differently.
  interface
    function strata_settings_get_info(index, info) bind(c)
      import
      integer(c_int64_t), value :: index
      type(strata_setting_info), intent(inout), target :: info
      integer(c_int) :: strata_settings_get_info
    end function
  end interface

  ! ---- solver.h ----------------------------------------------------------------------------------
  ! Krylov solvers for A x = b.

  ! A method and its work vectors, for any number of solves.
  type, bind(c) :: strata_solver
    type(c_ptr) :: address = c_null_ptr
  end type

  ! The Krylov method. BiCGSTAB and both kinds of GMRES are preconditioned on the right. A real
  ! matrix is Hermitian if it is symmetric.
  enum, bind(c)
    enumerator :: STRATA_METHOD_AUTO = 0 ! Chosen from the matrix, and changed if it does badly.
    enumerator :: STRATA_METHOD_CG = 1 ! For Hermitian, definite A and M.
    enumerator :: STRATA_METHOD_BICGSTAB = 2 ! For any A, in little memory; it can break down.
    enumerator :: STRATA_METHOD_GMRES = 3 ! For any A; its residual never grows.
    enumerator :: STRATA_METHOD_FGMRES = 4 ! GMRES for an M that varies, in twice the memory.
    enumerator :: STRATA_METHOD_MINRES = 5 ! For Hermitian A, and Hermitian positive definite M.
    enumerator :: STRATA_METHOD_COCG = 6 ! For complex symmetric A and M; it can break down.
  end enum

  ! Why a solve ended.
  enum, bind(c)
    enumerator :: STRATA_REASON_NOT_RUN = 0 ! The call failed, and zeroed the report.
    ! The recomputed |b - A x| <= max(rtol |b|, atol), in 2-norms.
    enumerator :: STRATA_REASON_CONVERGED = 1
    enumerator :: STRATA_REASON_ITERATION_LIMIT = 2 ! `max_iterations` ran out.
    enumerator :: STRATA_REASON_STAGNATION = 3 ! The residual has stopped falling, or all but.
    enumerator :: STRATA_REASON_BREAKDOWN = 4 ! The method met a divisor that is zero, or all but.
    enumerator :: STRATA_REASON_INDEFINITE = 5 ! CG met an indefinite A or M, or MINRES such an M.
    enumerator :: STRATA_REASON_NON_FINITE = 6 ! A NaN or an Inf is in the input, or arose.
    enumerator :: STRATA_REASON_STOPPED = 7 ! The monitor asked to stop.
  end enum

  ! Sees the method's estimate of |b - A x| / |b| at the start (iteration 0) and after each
  ! iteration. A non-zero result stops the solve. It must not use the solver.
  abstract interface
    function strata_monitor_fn(user, iteration, relative_residual) bind(c)
      import
      type(c_ptr), value :: user
      integer(c_int64_t), value :: iteration
      real(c_double), value :: relative_residual
      integer(c_int32_t) :: strata_monitor_fn
    end function
  end interface

  ! A strata_monitor_fn that is also told the column, from 0. A non-zero result stops that
  ! column alone. Each column's calls come in order, interleaved with those of the others.
  abstract interface
    function strata_column_monitor_fn(user, column, iteration, relative_residual) bind(c)
      import
      type(c_ptr), value :: user
      integer(c_int64_t), value :: column
      integer(c_int64_t), value :: iteration
      real(c_double), value :: relative_residual
      integer(c_int32_t) :: strata_column_monitor_fn
    end function
  end interface

  ! Writes y = A x, or y = M^-1 x, for vectors in device memory that do not overlap. Its work
  ! must be on the context's stream, or ordered with it. A non-zero result fails the solve. It
  ! may use the context's other objects, but not the solver.
  abstract interface
    function strata_apply_fn(user, x, y) bind(c)
      import
      type(c_ptr), value :: user
      type(c_ptr), value :: x
      type(c_ptr), value :: y
      integer(c_int32_t) :: strata_apply_fn
    end function
  end interface

  ! Replaces `count` host values by their sums over all ranks, with the same bits on each, as
  ! MPI_Allreduce does in place. A complex sum comes as two. A non-zero result fails the solve.
  abstract interface
    function strata_sum_fn(user, values, count) bind(c)
      import
      type(c_ptr), value :: user
      real(c_double), intent(inout) :: values(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: strata_sum_fn
    end function
  end interface

  ! A matrix that the caller applies, or one rank's rows of it.
  type, bind(c) :: strata_operator
    integer(c_int64_t) :: size = 40
    integer(c_int64_t) :: rows = 0 ! The length of this rank's vectors, which may be 0.
    type(c_funptr) :: apply = c_null_funptr
    type(c_funptr) :: sum = c_null_funptr ! NULL if there is one rank.
    type(c_ptr) :: user = c_null_ptr ! For `apply` and `sum`.
  end type

  ! How to solve.
  type, bind(c) :: strata_solver_options
    integer(c_int64_t) :: size = 96
    integer(c_int) :: method = 0
    integer(c_int32_t) :: use_guess = 0 ! Non-zero: start from the x passed in. Zero: x is not read.
    real(c_double) :: rtol = 0 ! Default 1e-8; 1e-5 in f32 and c64. For `atol` alone, give DBL_MIN.
    real(c_double) :: atol = 0 ! Default 0.
    ! Default 10000 + 20 sqrt(rows), for all methods tried together.
    integer(c_int64_t) :: max_iterations = 0
    ! GMRES's basis size, at most 1000. Default 30, which the automatic choice may lengthen.
    integer(c_int64_t) :: restart = 0
    type(c_funptr) :: monitor = c_null_funptr
    type(c_funptr) :: precondition = c_null_funptr ! In place of a strata_precond.
    type(c_ptr) :: user = c_null_ptr ! For either monitor and `precondition`.
    ! Non-zero: never capture a CUDA graph. CUDA fails another thread's cudaDeviceSynchronize
    ! during a capture.
    integer(c_int32_t) :: without_graphs = 0
    integer(c_int32_t) :: reserved = 0
    ! Non-zero: the monitor sees the same residuals, but only when the solve next waits for the
    ! device, so that it costs no time. A stop then comes up to 135 iterations late.
    integer(c_int64_t) :: monitor_may_lag = 0
    type(c_funptr) :: column_monitor = c_null_funptr ! In place of `monitor`.
  end type

  ! How a solve went. The method and preconditioner are those of its last attempt. Its pointers
  ! last until the solver solves again or is destroyed.
  type, bind(c) :: strata_solve_report
    integer(c_int64_t) :: size = 144
    integer(c_int32_t) :: converged = 0 ! 1 or 0.
    integer(c_int) :: reason = 0 ! Why it ended.
    integer(c_int) :: method = 0 ! The method that ran; never AUTO.
    integer(c_int) :: precond_kind = 0 ! The kind of preconditioner; NONE for a callback.
    integer(c_int64_t) :: iterations = 0 ! Those of all attempts.
    real(c_double) :: residual = 0 ! |b - A x|, recomputed from the x that is returned.
    real(c_double) :: relative_residual = 0 ! `residual` over |b|, or 0 for b = 0.
    integer(c_int64_t) :: fill = 0 ! The preconditioner's level of fill.
    real(c_double) :: relative_shift = 0 ! The relative shift with which it was built.
    integer(c_int64_t) :: replaced_pivots = 0 ! In the preconditioner.
    integer(c_int64_t) :: inserted_diagonals = 0 ! Likewise.
    type(strata_precond) :: precond = strata_precond() ! The preconditioner, or NULL.
    type(c_ptr) :: account = c_null_ptr ! What ran and why, in words.
    type(c_ptr) :: advice = c_null_ptr ! What to try next, or "" after convergence.
    ! What finally ran, as text. A solver that is made from it skips the search. It names the
    ! preconditioner unless that, or A, is a callback.
    type(c_ptr) :: settings = c_null_ptr
    ! |D^-1 (b - A x)| / |D^-1 b|, where D holds each row's largest magnitude. Unlike the plain
    ! residual, it does not overlook rows of small entries. D is the identity for a callback.
    real(c_double) :: scaled_residual = 0
    ! The share of |b| that lay in the stated null space, and was left out.
    real(c_double) :: null_share = 0
    ! Why x may not be what you want even if the solve converged, or "".
    type(c_ptr) :: warning = c_null_ptr
    ! 1 if the solve failed and then found that A is singular, with b outside its range.
    integer(c_int64_t) :: inconsistent = 0
  end type

  ! Makes a solver. Each solve uses the values that `matrix` and `precond` have by then;
  ! `precond` may come from another matrix of the same size. If it is NULL, and there is no
  ! callback, the solver sets up its own from the present values, keeps it up to date, and moves
  ! to a stronger one when the rate of convergence says that it will pay.
  interface
    function strata_solver_create(matrix, precond, options, solver) bind(c)
      import
      type(strata_matrix), value :: matrix
      type(strata_precond), value :: precond
      type(strata_solver_options), intent(in), optional, target :: options
      type(strata_solver), intent(out) :: solver
      integer(c_int) :: strata_solver_create
    end function
  end interface

  ! Makes a solver for an operator of the caller's. A NULL `precond` is the identity, and the
  ! automatic method is GMRES, or FGMRES with a `precondition` callback.
  ! With a `sum`, all ranks solve together, with the same options but for the monitor. They call
  ! their callbacks in the same order and get the same verdict. If a pivot is bad on one, or any
  ! callback but `sum` fails there, the solve fails on all.
  interface
    function strata_solver_create_matrix_free(context, type, matrix, precond, options, solver) &
        bind(c)
      import
      type(strata_context), value :: context
      integer(c_int), value :: type
      type(strata_operator), intent(in), optional, target :: matrix
      type(strata_precond), value :: precond
      type(strata_solver_options), intent(in), optional, target :: options
      type(strata_solver), intent(out) :: solver
      integer(c_int) :: strata_solver_create_matrix_free
    end function
  end interface

  ! Frees a solver.
  interface
    subroutine strata_solver_destroy(solver) bind(c)
      import
      type(strata_solver), value :: solver
    end subroutine
  end interface

  ! Changes `use_guess` for the solves that follow.
  interface
    function strata_solver_set_use_guess(solver, use_guess) bind(c)
      import
      type(strata_solver), value :: solver
      integer(c_int32_t), value :: use_guess
      integer(c_int) :: strata_solver_set_use_guess
    end function
  end interface

  ! Solves A x = b and waits for the result. b and x must not overlap. Not converging is no
  ! error: the call returns STRATA_OK, and `report` says so. x is then the iterate with the
  ! least residual, with two exceptions. A monitor's stop gives the last iterate. So does the
  ! iteration limit for CG or MINRES with a preconditioner of your choice, unless they have lost
  ! a digit.
  interface
    function strata_solver_solve(solver, memory, b, x, report) bind(c)
      import
      type(strata_solver), value :: solver
      integer(c_int), value :: memory
      type(*), intent(in) :: b(*)
      type(*), intent(inout) :: x(*)
      type(strata_solve_report), intent(inout), target :: report
      integer(c_int) :: strata_solver_solve
    end function
  end interface

  ! Solves A^T x = b, with the transpose of the same preconditioner. The first such solve makes
  ! their transposed copies. Callbacks are refused. Nothing is conjugated: for A^H, give
  ! STRATA_CONJUGATE_TRANSPOSED to strata_solver_solve_block.
  interface
    function strata_solver_solve_transposed(solver, memory, b, x, report) bind(c)
      import
      type(strata_solver), value :: solver
      integer(c_int), value :: memory
      type(*), intent(in) :: b(*)
      type(*), intent(inout) :: x(*)
      type(strata_solve_report), intent(inout), target :: report
      integer(c_int) :: strata_solver_solve_transposed
    end function
  end interface

  ! Solves op(A) X = B for `width` columns, which are laid out as in strata_matrix_apply_block.
  ! Up to eight at a time share each pass over A and the preconditioner. Each has its own
  ! iterations and verdict, as if it were solved alone. `reports` is an array of `width`, of
  ! which only the first needs its `size` set. A monitor sees every column.
  interface
    function strata_solver_solve_block(solver, op, memory, layout, width, b, ldb, x, ldx, &
        reports) bind(c)
      import
      type(strata_solver), value :: solver
      integer(c_int), value :: op
      integer(c_int), value :: memory
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      type(*), intent(in) :: b(*)
      integer(c_int64_t), value :: ldb
      type(*), intent(inout) :: x(*)
      integer(c_int64_t), value :: ldx
      type(strata_solve_report), intent(inout), target :: reports(*)
      integer(c_int) :: strata_solver_solve_block
    end function
  end interface

  ! ---- sweep.h -----------------------------------------------------------------------------------
  ! Triangular solves: x = alpha op(T)^-1 b.

  ! An analysed triangle, with a snapshot of its values.
  type, bind(c) :: strata_sweep
    type(c_ptr) :: address = c_null_ptr
  end type

  ! How to read the triangle, and the uses to prepare for. A use that was not declared is
  ! prepared by its first call, which then allocates and cannot be captured in a graph.
  type, bind(c) :: strata_sweep_options
    integer(c_int64_t) :: size = 24
    integer(c_int32_t) :: unit_diagonal = 0 ! Non-zero: the diagonal is 1, whatever is stored.
    integer(c_int32_t) :: transposed_use = 0 ! Non-zero: prepare for STRATA_TRANSPOSED.
    integer(c_int64_t) :: block_width = 0 ! Above 1: prepare for blocks, of any width.
  end type

  ! Analyses one triangle of a square matrix and ignores the other. Unless the diagonal is unit,
  ! a diagonal entry that is missing, zero or too small to invert is an error. Each entry
  ! divided by its row's diagonal must be within the range of the type.
  interface
    function strata_sweep_create(matrix, triangle, options, sweep) bind(c)
      import
      type(strata_matrix), value :: matrix
      integer(c_int), value :: triangle
      type(strata_sweep_options), intent(in), optional, target :: options
      type(strata_sweep), intent(out) :: sweep
      integer(c_int) :: strata_sweep_create
    end function
  end interface

  ! Frees a sweep.
  interface
    subroutine strata_sweep_destroy(sweep) bind(c)
      import
      type(strata_sweep), value :: sweep
    end subroutine
  end interface

  ! Takes new values from a matrix with the same pattern: strata_sweep_enqueue_update, then
  ! strata_sweep_check.
  interface
    function strata_sweep_update(sweep, matrix) bind(c)
      import
      type(strata_sweep), value :: sweep
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_sweep_update
    end function
  end interface

  ! Takes new values without allocating. Given the matrix that was analysed, it only enqueues;
  ! given another, it first waits to compare the patterns.
  interface
    function strata_sweep_enqueue_update(sweep, matrix) bind(c)
      import
      type(strata_sweep), value :: sweep
      type(strata_matrix), value :: matrix
      integer(c_int) :: strata_sweep_enqueue_update
    end function
  end interface

  ! Waits for the latest update, and fails if it met a zero on the diagonal. From such an update
  ! until a good one, applying gives NaN.
  interface
    function strata_sweep_check(sweep) bind(c)
      import
      type(strata_sweep), value :: sweep
      integer(c_int) :: strata_sweep_check
    end function
  end interface

  ! x = alpha op(T)^-1 b. x may be b. Only enqueues. NaN and Inf propagate.
  interface
    function strata_sweep_apply(sweep, op, alpha, b, x) bind(c)
      import
      type(strata_sweep), value :: sweep
      integer(c_int), value :: op
      real(c_double), value :: alpha
      type(*), intent(in) :: b(*)
      type(*), intent(inout) :: x(*)
      integer(c_int) :: strata_sweep_apply
    end function
  end interface

  ! The same for a block of `width` columns, which share their passes over the matrix. x may be
  ! b if the leading dimensions are equal.
  interface
    function strata_sweep_apply_block(sweep, op, layout, width, alpha, b, ldb, x, ldx) bind(c)
      import
      type(strata_sweep), value :: sweep
      integer(c_int), value :: op
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      real(c_double), value :: alpha
      type(*), intent(in) :: b(*)
      integer(c_int64_t), value :: ldb
      type(*), intent(inout) :: x(*)
      integer(c_int64_t), value :: ldx
      integer(c_int) :: strata_sweep_apply_block
    end function
  end interface

  ! strata_sweep_apply_block with a complex factor.
  interface
    function strata_sweep_apply_block_complex(sweep, op, layout, width, alpha, b, ldb, x, ldx) &
        bind(c)
      import
      type(strata_sweep), value :: sweep
      integer(c_int), value :: op
      integer(c_int), value :: layout
      integer(c_int64_t), value :: width
      complex(c_double_complex), intent(in) :: alpha
      type(*), intent(in) :: b(*)
      integer(c_int64_t), value :: ldb
      type(*), intent(inout) :: x(*)
      integer(c_int64_t), value :: ldx
      integer(c_int) :: strata_sweep_apply_block_complex
    end function
  end interface

  ! ---- version.h ---------------------------------------------------------------------------------
  ! The version of the headers, and of the library that is loaded.

  ! The headers' major version.
  integer(c_int), parameter :: STRATA_VERSION_MAJOR = 0

  ! Their minor version.
  integer(c_int), parameter :: STRATA_VERSION_MINOR = 2

  ! Their patch number.
  integer(c_int), parameter :: STRATA_VERSION_PATCH = 0

contains

  ! "f64", "f32", "c128" or "c64"; NULL past the last type.
  function strata_type_name(type) result(outcome)
    integer(c_int), value :: type
    character(:), allocatable :: outcome
    interface
      function in_c(type) bind(c, name='strata_type_name')
        import
        integer(c_int), value :: type
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(type))
  end function

  ! A few words for a status, such as "out of memory".
  function strata_status_name(status) result(outcome)
    integer(c_int), value :: status
    character(:), allocatable :: outcome
    interface
      function in_c(status) bind(c, name='strata_status_name')
        import
        integer(c_int), value :: status
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(status))
  end function

  ! The cause of this thread's latest failure, valid until its next one. Rows in the text count
  ! as the matrix's input did: from 1 for a file or for base-1 arrays.
  function strata_error_message() result(outcome)
    character(:), allocatable :: outcome
    interface
      function in_c() bind(c, name='strata_error_message')
        import
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c())
  end function

  ! strata_precond_create from text, such as "precond=ilu precond.fill=2". It must name a kind.
  ! A matching, from precond.matching=product, is found once: updates keep it and its scales.
  function strata_precond_create_from_settings(matrix, settings, precond) result(outcome)
    type(strata_matrix), value :: matrix
    character(*), intent(in) :: settings
    type(strata_precond), intent(out) :: precond
    integer(c_int) :: outcome
    interface
      function in_c(matrix, settings, precond) bind(c, &
          name='strata_precond_create_from_settings')
        import
        type(strata_matrix), value :: matrix
        character(kind=c_char), intent(in) :: settings(*)
        type(strata_precond), intent(out) :: precond
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(matrix, to_c(settings), precond)
  end function

  ! "none", "jacobi", "ilu", "ic" and so on; NULL past the last kind.
  function strata_precond_kind_name(kind) result(outcome)
    integer(c_int), value :: kind
    character(:), allocatable :: outcome
    interface
      function in_c(kind) bind(c, name='strata_precond_kind_name')
        import
        integer(c_int), value :: kind
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(kind))
  end function

  ! Runs the analysis on the host alone, for settings such as "precond=lu", and allocates
  ! nothing large. If the factors cannot fit the device, the figures are lower bounds.
  function strata_direct_predict(matrix, settings, info) result(outcome)
    type(strata_matrix), value :: matrix
    character(*), intent(in) :: settings
    type(strata_direct_info), intent(inout), target :: info
    integer(c_int) :: outcome
    interface
      function in_c(matrix, settings, info) bind(c, name='strata_direct_predict')
        import
        type(strata_matrix), value :: matrix
        character(kind=c_char), intent(in) :: settings(*)
        type(strata_direct_info), intent(inout), target :: info
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(matrix, to_c(settings), info)
  end function

  ! Reads a matrix from a file or a pipe, gzipped or not. Symmetry is expanded, repeated entries
  ! are summed, and an array's zeros are not stored. A complex file needs a complex type.
  function strata_matrix_read(context, path, type, matrix) result(outcome)
    type(strata_context), value :: context
    character(*), intent(in) :: path
    integer(c_int), value :: type
    type(strata_matrix), intent(out) :: matrix
    integer(c_int) :: outcome
    interface
      function in_c(context, path, type, matrix) bind(c, name='strata_matrix_read')
        import
        type(strata_context), value :: context
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int), value :: type
        type(strata_matrix), intent(out) :: matrix
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(context, to_c(path), type, matrix)
  end function

  ! strata_matrix_read for a file that may also hold a right side and a first guess, as AmgX's
  ! do. Each comes in device memory, for strata_buffer_destroy, or as a null pointer if the file
  ! has none. A NULL `b` or `guess` is skipped. With a non-zero `allow_complex`, a complex file
  ! is read in the complex type of `type`'s precision, and strata_matrix_view tells which type
  ! it was.
  function strata_system_read(context, path, type, allow_complex, matrix, b, guess) &
      result(outcome)
    type(strata_context), value :: context
    character(*), intent(in), optional :: path
    integer(c_int), value :: type
    integer(c_int32_t), value :: allow_complex
    type(strata_matrix), intent(out) :: matrix
    type(c_ptr), intent(out), optional :: b
    type(c_ptr), intent(out), optional :: guess
    integer(c_int) :: outcome
    character(kind=c_char), allocatable :: c_path(:)
    interface
      function in_c(context, path, type, allow_complex, matrix, b, guess) bind(c, &
          name='strata_system_read')
        import
        type(strata_context), value :: context
        character(kind=c_char), intent(in), optional :: path(*)
        integer(c_int), value :: type
        integer(c_int32_t), value :: allow_complex
        type(strata_matrix), intent(out) :: matrix
        type(c_ptr), intent(out), optional :: b
        type(c_ptr), intent(out), optional :: guess
        integer(c_int) :: in_c
      end function
    end interface
    if (present(path)) allocate(c_path, source=to_c(path))
    outcome = in_c(context, c_path, type, allow_complex, matrix, b, guess)
  end function

  ! Writes a matrix so that its values read back to the same bits, gzipped if the path ends in
  ! ".gz". On failure an existing file stays as it was.
  function strata_matrix_write(matrix, path, options) result(outcome)
    type(strata_matrix), value :: matrix
    character(*), intent(in) :: path
    type(strata_file_options), intent(in), optional, target :: options
    integer(c_int) :: outcome
    interface
      function in_c(matrix, path, options) bind(c, name='strata_matrix_write')
        import
        type(strata_matrix), value :: matrix
        character(kind=c_char), intent(in) :: path(*)
        type(strata_file_options), intent(in), optional, target :: options
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(matrix, to_c(path), options)
  end function

  ! Reads one row or one column into host memory, from a Matrix Market file or a plain table of
  ! numbers. A file of another length is an error. On failure `values` is not written.
  function strata_vector_read(path, type, length, values) result(outcome)
    character(*), intent(in) :: path
    integer(c_int), value :: type
    integer(c_int64_t), value :: length
    type(*), intent(inout) :: values(*)
    integer(c_int) :: outcome
    interface
      function in_c(path, type, length, values) bind(c, name='strata_vector_read')
        import
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int), value :: type
        integer(c_int64_t), value :: length
        type(*), intent(inout) :: values(*)
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(to_c(path), type, length, values)
  end function

  ! Writes host values as an array of one column, with the guarantees of strata_matrix_write.
  function strata_vector_write(path, type, length, values) result(outcome)
    character(*), intent(in) :: path
    integer(c_int), value :: type
    integer(c_int64_t), value :: length
    type(*), intent(in) :: values(*)
    integer(c_int) :: outcome
    interface
      function in_c(path, type, length, values) bind(c, name='strata_vector_write')
        import
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int), value :: type
        integer(c_int64_t), value :: length
        type(*), intent(in) :: values(*)
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(to_c(path), type, length, values)
  end function

  ! Reads columns, from a file like strata_vector_read's, and gives their shape. They come one
  ! after another in device memory, for strata_buffer_destroy. A file with more than
  ! `most_values` rows times columns is refused as soon as that is seen.
  function strata_block_read(context, path, type, most_values, rows, width, values) &
      result(outcome)
    type(strata_context), value :: context
    character(*), intent(in) :: path
    integer(c_int), value :: type
    integer(c_int64_t), value :: most_values
    integer(c_int64_t), intent(out) :: rows
    integer(c_int64_t), intent(out) :: width
    type(c_ptr), intent(out) :: values
    integer(c_int) :: outcome
    interface
      function in_c(context, path, type, most_values, rows, width, values) bind(c, &
          name='strata_block_read')
        import
        type(strata_context), value :: context
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int), value :: type
        integer(c_int64_t), value :: most_values
        integer(c_int64_t), intent(out) :: rows
        integer(c_int64_t), intent(out) :: width
        type(c_ptr), intent(out) :: values
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(context, to_c(path), type, most_values, rows, width, values)
  end function

  ! strata_vector_write for `width` columns, which lie one after another in host memory.
  function strata_block_write(path, type, rows, width, values) result(outcome)
    character(*), intent(in) :: path
    integer(c_int), value :: type
    integer(c_int64_t), value :: rows
    integer(c_int64_t), value :: width
    type(*), intent(in) :: values(*)
    integer(c_int) :: outcome
    interface
      function in_c(path, type, rows, width, values) bind(c, name='strata_block_write')
        import
        character(kind=c_char), intent(in) :: path(*)
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int64_t), value :: width
        type(*), intent(in) :: values(*)
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(to_c(path), type, rows, width, values)
  end function

  ! The name of a problem, counting from 0; NULL past the last.
  function strata_gallery_name(index) result(outcome)
    integer(c_int64_t), value :: index
    character(:), allocatable :: outcome
    interface
      function in_c(index) bind(c, name='strata_gallery_name')
        import
        integer(c_int64_t), value :: index
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(index))
  end function

  ! Generates a problem's matrix. `size` is the grid's edge, or the row count for "powerlaw" and
  ! "band"; 0 gives the benchmark's size. Size 1 is the smallest, and one whose entries would
  ! come near 2^31 is refused at once. The host's threads share the work; the result is the same
  ! with any number of them.
  function strata_gallery_create(context, name, size, type, matrix) result(outcome)
    type(strata_context), value :: context
    character(*), intent(in) :: name
    integer(c_int64_t), value :: size
    integer(c_int), value :: type
    type(strata_matrix), intent(out) :: matrix
    integer(c_int) :: outcome
    interface
      function in_c(context, name, size, type, matrix) bind(c, name='strata_gallery_create')
        import
        type(strata_context), value :: context
        character(kind=c_char), intent(in) :: name(*)
        integer(c_int64_t), value :: size
        integer(c_int), value :: type
        type(strata_matrix), intent(out) :: matrix
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(context, to_c(name), size, type, matrix)
  end function

  ! Writes to `b` the right-hand side of the problem `name`, whose matrix is given: ones for the
  ! four diffusion problems, and otherwise A v with v[k] = cos(k), plus i sin(2k) for a complex
  ! type. A NULL name gives that A v for any matrix.
  function strata_gallery_rhs(matrix, name, memory, b) result(outcome)
    type(strata_matrix), value :: matrix
    character(*), intent(in), optional :: name
    integer(c_int), value :: memory
    type(*), intent(inout), optional :: b(*)
    integer(c_int) :: outcome
    character(kind=c_char), allocatable :: c_name(:)
    interface
      function in_c(matrix, name, memory, b) bind(c, name='strata_gallery_rhs')
        import
        type(strata_matrix), value :: matrix
        character(kind=c_char), intent(in), optional :: name(*)
        integer(c_int), value :: memory
        type(*), intent(inout), optional :: b(*)
        integer(c_int) :: in_c
      end function
    end interface
    if (present(name)) allocate(c_name, source=to_c(name))
    outcome = in_c(matrix, c_name, memory, b)
  end function

  ! A fill-reducing order for the pattern of A + A^T, as strata_matrix_permute and
  ! strata_matrix_set_order take it. `method` is "amd" or "dissection". One that the build lacks
  ! is STRATA_ERROR_UNSUPPORTED.
  function strata_matrix_find_order(a, method, index, base, memory, order) result(outcome)
    type(strata_matrix), value :: a
    character(*), intent(in) :: method
    integer(c_int), value :: index
    integer(c_int32_t), value :: base
    integer(c_int), value :: memory
    type(*), intent(inout) :: order(*)
    integer(c_int) :: outcome
    interface
      function in_c(a, method, index, base, memory, order) bind(c, &
          name='strata_matrix_find_order')
        import
        type(strata_matrix), value :: a
        character(kind=c_char), intent(in) :: method(*)
        integer(c_int), value :: index
        integer(c_int32_t), value :: base
        integer(c_int), value :: memory
        type(*), intent(inout) :: order(*)
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(a, to_c(method), index, base, memory, order)
  end function

  ! Checks a solver's settings before there is a matrix. `normal_form`, unless NULL, receives
  ! them as reports spell them, in one line; it is valid until this thread's next check.
  function strata_settings_check(settings, normal_form) result(outcome)
    character(*), intent(in), optional :: settings
    type(c_ptr), intent(out), optional :: normal_form
    integer(c_int) :: outcome
    character(kind=c_char), allocatable :: c_settings(:)
    interface
      function in_c(settings, normal_form) bind(c, name='strata_settings_check')
        import
        character(kind=c_char), intent(in), optional :: settings(*)
        type(c_ptr), intent(out), optional :: normal_form
        integer(c_int) :: in_c
      end function
    end interface
    if (present(settings)) allocate(c_settings, source=to_c(settings))
    outcome = in_c(c_settings, normal_form)
  end function

  ! strata_solver_create with settings as text, such as "method=cg precond=amg rtol=1e-10". Its
  ! words override the same fields of `options`, which may be NULL. If they name a
  ! preconditioner, `precond` must be NULL: the solver makes that one, and keeps it up to date.
  function strata_solver_create_from_settings(matrix, precond, options, settings, solver) &
      result(outcome)
    type(strata_matrix), value :: matrix
    type(strata_precond), value :: precond
    type(strata_solver_options), intent(in), optional, target :: options
    character(*), intent(in), optional :: settings
    type(strata_solver), intent(out) :: solver
    integer(c_int) :: outcome
    character(kind=c_char), allocatable :: c_settings(:)
    interface
      function in_c(matrix, precond, options, settings, solver) bind(c, &
          name='strata_solver_create_from_settings')
        import
        type(strata_matrix), value :: matrix
        type(strata_precond), value :: precond
        type(strata_solver_options), intent(in), optional, target :: options
        character(kind=c_char), intent(in), optional :: settings(*)
        type(strata_solver), intent(out) :: solver
        integer(c_int) :: in_c
      end function
    end interface
    if (present(settings)) allocate(c_settings, source=to_c(settings))
    outcome = in_c(matrix, precond, options, c_settings, solver)
  end function

  ! strata_solver_create_matrix_free with settings as text. They cannot name a preconditioner,
  ! since there is no matrix to make it from: pass one as `precond`.
  function strata_solver_create_matrix_free_from_settings(context, type, matrix, precond, &
      options, settings, solver) result(outcome)
    type(strata_context), value :: context
    integer(c_int), value :: type
    type(strata_operator), intent(in), target :: matrix
    type(strata_precond), value :: precond
    type(strata_solver_options), intent(in), optional, target :: options
    character(*), intent(in) :: settings
    type(strata_solver), intent(out) :: solver
    integer(c_int) :: outcome
    interface
      function in_c(context, type, matrix, precond, options, settings, solver) bind(c, &
          name='strata_solver_create_matrix_free_from_settings')
        import
        type(strata_context), value :: context
        integer(c_int), value :: type
        type(strata_operator), intent(in), target :: matrix
        type(strata_precond), value :: precond
        type(strata_solver_options), intent(in), optional, target :: options
        character(kind=c_char), intent(in) :: settings(*)
        type(strata_solver), intent(out) :: solver
        integer(c_int) :: in_c
      end function
    end interface
    outcome = in_c(context, type, matrix, precond, options, to_c(settings), solver)
  end function

  ! "auto", "cg", "bicgstab" and so on; NULL past the last method.
  function strata_method_name(method) result(outcome)
    integer(c_int), value :: method
    character(:), allocatable :: outcome
    interface
      function in_c(method) bind(c, name='strata_method_name')
        import
        integer(c_int), value :: method
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(method))
  end function

  ! "converged", "iteration_limit", "stagnation" and so on; NULL past the last reason.
  function strata_reason_name(reason) result(outcome)
    integer(c_int), value :: reason
    character(:), allocatable :: outcome
    interface
      function in_c(reason) bind(c, name='strata_reason_name')
        import
        integer(c_int), value :: reason
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c(reason))
  end function

  ! The loaded library's version, as "major.minor.patch".
  function strata_version() result(outcome)
    character(:), allocatable :: outcome
    interface
      function in_c() bind(c, name='strata_version')
        import
        type(c_ptr) :: in_c
      end function
    end interface
    outcome = strata_string(in_c())
  end function

  function to_c(text)
    character(*), intent(in) :: text
    character(kind=c_char), allocatable :: to_c(:)
    to_c = transfer(trim(text)//c_null_char, c_null_char, len_trim(text) + 1)
  end function

  ! Copies a C string, such as a context's `device_name`. NULL becomes the empty string.
  function strata_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface
    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function
end module
