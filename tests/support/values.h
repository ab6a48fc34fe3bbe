/* Tests speak in Values on the host, whatever the fixture's type. */
#ifndef STRATA_TESTS_VALUES_H
#define STRATA_TESTS_VALUES_H

#include "support/fixture.h"

#include <complex.h>

/* Holds a value of any type. In a real type its imaginary part is 0. */
typedef double complex Value;

/* Without the imaginary part in a real type. */
Value value_of(double real, double imaginary);

/* Each part rounded to f32. */
Value narrowed(Value value);

bool is_nan(Value value);
bool is_finite_value(Value value);

enum { OPS = STRATA_CONJUGATE_TRANSPOSED + 1 };

/* The last op that differs from those before it in the fixture's type. */
strata_op last_op(void);

/* Plain, or a transpose, which in a complex type conjugates unless `turn` is a multiple of 3. */
strata_op op_in_turn(bool transposed, int turn);

/* The value, conjugated if the op conjugates. */
Value under_op(strata_op op, Value value);

Value *filled(Value value, int64_t count);
Value *scaled(const Value *values, Value factor, int64_t count);
Value *conjugated(const Value *values, int64_t count);

/* u + factor v */
Value *plus(const Value *u, Value factor, const Value *v, int64_t n);

/* cos k + i sin 2k */
Value *cosines(int64_t count);

/* u^H v */
Value inner_product(const Value *u, const Value *v, int64_t count);
double norm2(const Value *values, int64_t count);

/* Random numbers restart from the same seed in every test. */
void random_seed(uint64_t seed);
int32_t random_below(int32_t limit);
double random_unit(void);

/* Each part is between -1 and 1, and exact in f32. */
Value random_value(void);
Value *random_vector(int64_t count);

/* The value as an f32; in a complex type, turned by a random angle of up to `most` either way. */
Value turned(double value, double most);

/* Each part within `tolerance` times the largest wanted part. NaN matches only NaN; but in a
 * complex type, where a product turns an Inf into NaN or not by its formula, any value that is not
 * finite matches any other. */
void expect_close(const Value *got, const Value *wanted, int64_t count, double tolerance,
                  const char *file, int line);
#define ASSERT_CLOSE(got, wanted, count, tolerance) \
    expect_close((got), (wanted), (count), (tolerance), __FILE__, __LINE__)

/* For the reference of a comparison, in which a NaN would match any other. Gives the values. */
const Value *finite_values(const Value *values, int64_t count);

#endif
