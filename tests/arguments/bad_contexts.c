/* Bad arguments for contexts, buffers, and the calls that cannot fail. */
#include "arguments/faults.h"

TEST(making_a_context, F64_ONLY)
{
    strata_context_options chosen = allocator_options(fixture.allocator);
    strata_context_options *options = &chosen;
    strata_context **context = handle_place();
    REFUSES(strata_context_create(options, context), RESULT(context), READ(options),
            TAG(options->backend, STRATA_BACKEND_CPU), WRONG(options->device, -1, "is -1"),
            MISFIT(options->device, 1, "use_device"), MISFIT(options->allocate, NULL, "both"),
            MISFIT(options->release, NULL, "both"));
    keep_context(*context);
}

TEST(using_a_context, F64_ONLY)
{
    strata_context *context = fixture.context;
    strata_context_info *info = BLANK(strata_context_info);
    REFUSES(strata_context_get_info(context, info), GIVEN(context), GIVEN(info), SIZED(info));
    REFUSES(strata_context_reset_peak(context), GIVEN(context));
    REFUSES(strata_context_synchronize(context), GIVEN(context));
    REFUSES(strata_context_trim(context), GIVEN(context));
    REFUSES(strata_context_set_stream(context, NULL), GIVEN(context));
    switch_to_cpu();
    REFUSED(strata_context_set_stream(fixture.context, &info), "a CPU context has none");
}

TEST(making_and_freeing_a_buffer, F64_ONLY)
{
    strata_context *context = fixture.context;
    int64_t bytes = 8;
    void **buffer = handle_place();
    REFUSES(strata_buffer_create(context, bytes, buffer), GIVEN(context), RESULT(buffer),
            WRONG(bytes, -1, "is negative"), WRONG(bytes, INT64_MIN, "is negative"));

    const int64_t held = bytes_held();
    strata_buffer_destroy(context, &bytes);
    strata_buffer_destroy(context, NULL);
    strata_buffer_destroy(NULL, *buffer);
    switch_to_cpu();
    strata_buffer_destroy(fixture.context, *buffer);
    fixture.context = context;
    ASSERT_EQUAL(bytes_held(), held);
    strata_buffer_destroy(context, *buffer);
    strata_buffer_destroy(context, *buffer);
    ASSERT_EQUAL(bytes_held(), held - bytes);
}

TEST(copying_bytes, EVERYWHERE)
{
    strata_context *context = fixture.context;
    int64_t bytes = 3 * (int64_t)fixture.value_bytes;
    strata_memory source_memory = STRATA_DEVICE;
    strata_memory target_memory = STRATA_DEVICE;
    void *source = device_room(VECTOR(1, 2, 3), 3);
    void *target = device_nans(3);
    REFUSES(strata_buffer_copy(context, bytes, source_memory, source, target_memory, target),
            GIVEN(context), WRONG(bytes, -1, "is negative"), TAG(source_memory, STRATA_DEVICE),
            TAG(target_memory, STRATA_DEVICE), GIVEN(source), GIVEN(target), ADDRESSABLE(source),
            ADDRESSABLE(target), APART(target, source));
    ASSERT_VECTOR(target, 1, 2, 3);
}

TEST(destroying_null_does_nothing, F64_ONLY)
{
    FAILS(strata_context_synchronize(NULL), STRATA_ERROR_ARGUMENT, "context is NULL");
    strata_context_destroy(NULL);
    strata_matrix_destroy(NULL);
    strata_levels_destroy(NULL);
    strata_sweep_destroy(NULL);
    strata_precond_destroy(NULL);
    strata_solver_destroy(NULL);
    ck_assert_str_eq(strata_error_message(), "context is NULL");
}

TEST(names_end_where_their_values_do, ONCE)
{
    ck_assert_str_eq(strata_status_name(STRATA_ERROR_OUT_OF_MEMORY), "out of memory");
    ck_assert_str_eq(strata_precond_kind_name(STRATA_PRECOND_AMG), "amg");
    ck_assert_str_eq(strata_method_name(STRATA_METHOD_AUTO), "auto");
    ck_assert_str_eq(strata_method_name(STRATA_METHOD_MINRES), "minres");
    ck_assert_str_eq(strata_reason_name(STRATA_REASON_STOPPED), "stopped");
    ck_assert_str_eq(strata_status_name(tag_after(STRATA_ERROR_CALLBACK)), "unknown status");
    ck_assert_str_eq(strata_status_name(-bad_tag), "unknown status");
    ck_assert(!strata_precond_kind_name(tag_after(STRATA_PRECOND_CPR)) &&
              !strata_precond_kind_name(-bad_tag));
    ck_assert(!strata_method_name(tag_after(STRATA_METHOD_COCG)) && !strata_method_name(-bad_tag));
    ck_assert(!strata_reason_name(tag_after(STRATA_REASON_STOPPED)) &&
              !strata_reason_name(-bad_tag));
    ck_assert_ptr_null(strata_gallery_name(-1));
    ck_assert_ptr_null(strata_gallery_name(INT64_C(1) << 32));
}
