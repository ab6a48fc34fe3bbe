/* Bad arguments, one at a time. The arguments are variables that bear the parameters' names:
 *
 *     REFUSES(strata_sweep_apply(sweep, op, 1, b, x),
 *             GIVEN(sweep), TAG(op, STRATA_CONJUGATE_TRANSPOSED),
 *             DEVICE_ARRAY(b), DEVICE_ARRAY(x));
 *
 * The call is made once with each fault, and must fail, name the cause and keep no memory. It is
 * then made with none, and must work. check.py sees that no function, parameter or field is left
 * out. */
#ifndef STRATA_TESTS_FAULTS_H
#define STRATA_TESTS_FAULTS_H

#include "support/objects.h"

#include <math.h>

typedef struct {
    const char *text; /* Of the variable or field. */
    void *place;
    const void *value;
    size_t bytes;
    const char *words;
    strata_status status;
    bool follows_name; /* In the message, the words come right after its name. */
    bool needs_gpu;    /* And one that cannot reach host memory. */
    bool is_result;    /* It points to a handle, which each failure must make NULL. */
} Fault;

typedef struct {
    const char *call;
    const Fault *faults;
    int count;
    int next;
    int64_t held;
    unsigned char saved[sizeof(int64_t)];
} Planting;

bool plant_next(Planting *planting);
void judge(Planting *planting, strata_status status, const char *file, int line);

#define REFUSES(tested, ...) \
    do { \
        const Fault faults[] = {__VA_ARGS__}; \
        Planting planting = {.call = #tested, .faults = faults, .count = COUNT_OF(faults)}; \
        while (plant_next(&planting)) { \
            judge(&planting, (tested), __FILE__, __LINE__); \
        } \
        OK(tested); \
    } while (0)

#define FAULT(variable, bad, ...) \
    {.text = #variable, \
     .place = &(variable), \
     .value = (__typeof__(variable)[]){bad}, \
     .bytes = sizeof(__typeof__(variable)[1]), \
     __VA_ARGS__}

/* The message has the variable's name and then `rest`. */
#define WRONG(variable, bad, rest) \
    FAULT(variable, bad, .status = STRATA_ERROR_ARGUMENT, .words = " " rest, .follows_name = true)

/* The value does not suit the other arguments, and the message has `cause`. */
#define MISFIT(variable, bad, cause) \
    FAULT(variable, bad, .status = STRATA_ERROR_ARGUMENT, .words = (cause))

#define GIVEN(pointer) WRONG(pointer, NULL, "is NULL")

#define RESULT(pointer) \
    FAULT(pointer, NULL, .status = STRATA_ERROR_ARGUMENT, .words = " is NULL", \
          .follows_name = true, .is_result = true)

/* A function, so that static analysis does not object to the value. */
int tag_after(int last);

#define TAG(tag, last) WRONG(tag, -bad_tag, "is -"), WRONG(tag, tag_after(last), "is ")

#define RESERVED(field) FAULT(field, 1, .status = STRATA_ERROR_UNSUPPORTED, .words = "reserved")

/* Cut to 32 bits, the last would be 1. */
#define COUNT(count) \
    WRONG(count, -1, "is negative"), WRONG(count, INT64_MIN, "is negative"), \
        TOO_LARGE(count, INT64_C(1) << 31), TOO_LARGE(count, INT64_MAX), \
        TOO_LARGE(count, (INT64_C(1) << 32) + 1)

#define TOO_LARGE(count, bad) \
    FAULT(count, bad, .status = STRATA_ERROR_OVERFLOW, .words = " is ", .follows_name = true)

#define FINITE(number) \
    WRONG(number, NAN, "is nan"), WRONG(number, INFINITY, "is inf"), \
        WRONG(number, -INFINITY, "is -inf")

#define NOT_NEGATIVE(number) FINITE(number), WRONG(number, -1e-300, "is -1e-300")

/* A struct whose size is unset, too short, odd, or far too long. */
#define SIZED(pointer) \
    BAD_SIZE(pointer, 0), BAD_SIZE(pointer, -16), BAD_SIZE(pointer, 8), \
        BAD_SIZE(pointer, (pointer)->size - 4), BAD_SIZE(pointer, INT64_C(1) << 32)

#define BAD_SIZE(pointer, bad) MISFIT((pointer)->size, bad, #pointer "->size is")

/* One that the call reads may also come from a later release. */
#define READ(pointer) \
    SIZED(pointer), FAULT(pointer, with_unknown_field(pointer), \
                          .status = STRATA_ERROR_UNSUPPORTED, .words = "newer library")

#define ALIGNED(array) WRONG(array, (char *)(array) + 2, "is not aligned")

#define ADDRESSABLE(array) \
    FAULT(array, host_bytes(256), .status = STRATA_ERROR_ARGUMENT, .words = " is not memory", \
          .follows_name = true, .needs_gpu = true)

#define OPTIONAL_ARRAY(array) ALIGNED(array), ADDRESSABLE(array)
#define DEVICE_ARRAY(array) GIVEN(array), OPTIONAL_ARRAY(array)

/* An array that starts one part of a value after the other, or before it. */
#define APART(array, other) \
    MISFIT(array, (char *)(other) + fixture.part_bytes, "overlap"), \
        MISFIT(array, (char *)(other) - fixture.part_bytes, "overlap")

#define INDEX_FORM(index, base, memory) \
    TAG(index, STRATA_I64), TAG(base, 1), TAG(memory, STRATA_DEVICE)

/* Two columns of three rows, by columns. */
#define BLOCKS(layout, width, in, ldin, out, ldout) \
    TAG(layout, STRATA_ROW_MAJOR), COUNT(width), DEVICE_ARRAY(in), DEVICE_ARRAY(out), \
        LEADING(ldin, #in), LEADING(ldout, #out), APART(out, in), \
        MISFIT(out, element(in, 5), "overlap")

#define LEADING(ld, of) \
    MISFIT(ld, 2, "dimension of " of), MISFIT(ld, -3, "dimension of " of), \
        MISFIT(ld, INT64_MAX, "dimension of " of)

/* A matrix beside T, */
#define OPERAND(matrix) \
    GIVEN(matrix), MISFIT(matrix, t_in_another_context(), "context"), \
        MISFIT(matrix, t_of_another_type(), "type")

/* and one that updates an object made from T. */
#define LIKE_T(matrix) \
    OPERAND(matrix), MISFIT(matrix, oblong(), "pattern has changed"), \
        MISFIT(matrix, make_matrix(DENSE(3, 3, 1, 1, 1, 0, 1, 0, 1, 1, 1)), "pattern has changed")

#define SQUARE(matrix) GIVEN(matrix), MISFIT(matrix, oblong(), "square")

strata_matrix *t_in_another_context(void);
strata_matrix *t_of_another_type(void);
strata_matrix *oblong(void);

/* Device values, with room on both sides for an array that overlaps them. */
void *device_room(const Value *values, int64_t count);
void *element(const void *values, int64_t position);

/* A copy of a size-prefixed struct, with one more field that is not 0. */
void *with_unknown_field(const void *known);

#define BLANK(Type) (&(Type){.size = sizeof(Type)})

/* Where a constructor can leave its handle. */
void *handle_place(void);

/* Three 64-bit indices on the device. */
void *order_of(int64_t first, int64_t second, int64_t third);

#endif
