#include "support/values.h"

#include <math.h>

static uint64_t random_state;

Value value_of(double real, double imaginary)
{
    return __builtin_complex(real, fixture.is_complex ? imaginary : 0);
}

Value narrowed(Value value)
{
    return (float complex)value;
}

bool is_nan(Value value)
{
    return isnan(creal(value)) || isnan(cimag(value));
}

bool is_finite_value(Value value)
{
    return isfinite(creal(value)) && isfinite(cimag(value));
}

strata_op last_op(void)
{
    return fixture.is_complex ? STRATA_CONJUGATE_TRANSPOSED : STRATA_TRANSPOSED;
}

strata_op op_in_turn(bool transposed, int turn)
{
    if (!transposed) {
        return STRATA_PLAIN;
    }
    return turn % 3 == 0 ? STRATA_TRANSPOSED : last_op();
}

Value under_op(strata_op op, Value value)
{
    return op == STRATA_CONJUGATE_TRANSPOSED ? conj(value) : value;
}

Value *filled(Value value, int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value;
    }
    return values;
}

Value *scaled(const Value *values, Value factor, int64_t count)
{
    Value *products = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        products[k] = cimag(factor) == 0 ? creal(factor) * values[k] : factor * values[k];
    }
    return products;
}

Value *conjugated(const Value *values, int64_t count)
{
    Value *conjugates = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        conjugates[k] = conj(values[k]);
    }
    return conjugates;
}

Value *plus(const Value *u, Value factor, const Value *v, int64_t n)
{
    Value *sum = scaled(v, factor, n);
    for (int64_t k = 0; k < n; k++) {
        sum[k] += u[k];
    }
    return sum;
}

Value *cosines(int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value_of(cos((double)k), fixture.is_complex ? sin(2 * (double)k) : 0);
    }
    return values;
}

Value inner_product(const Value *u, const Value *v, int64_t count)
{
    long double complex sum = 0;
    for (int64_t k = 0; k < count; k++) {
        sum += (long double complex)conj(u[k]) * v[k];
    }
    return (Value)sum;
}

double norm2(const Value *values, int64_t count)
{
    long double sum = 0;
    for (int64_t k = 0; k < count; k++) {
        const long double real = creal(values[k]);
        const long double imaginary = fixture.is_complex ? cimag(values[k]) : 0;
        sum += real * real + imaginary * imaginary;
    }
    return (double)sqrtl(sum);
}

void random_seed(uint64_t seed)
{
    random_state = seed;
}

double random_unit(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)(random_state >> 11U) * 0x1p-53;
}

int32_t random_below(int32_t limit)
{
    return (int32_t)(random_unit() * limit);
}

Value random_value(void)
{
    const double real = (float)(2 * random_unit() - 1);
    return value_of(real, fixture.is_complex ? (float)(2 * random_unit() - 1) : 0);
}

Value turned(double value, double most)
{
    return narrowed(fixture.is_complex ? value * cexp(I * most * (2 * random_unit() - 1)) : value);
}

Value *random_vector(int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = random_value();
    }
    return values;
}

static double larger(double largest, double part)
{
    return fabs(part) > largest && isfinite(part) ? fabs(part) : largest;
}

static bool is_within(double got, double wanted, double margin)
{
    return got == wanted || fabs(got - wanted) <= margin;
}

static bool matches(Value got, Value wanted, double margin)
{
    if (!fixture.is_complex) {
        return is_within(creal(got), creal(wanted), margin) ||
               (isnan(creal(got)) && isnan(creal(wanted)));
    }
    return (is_within(creal(got), creal(wanted), margin) &&
            is_within(cimag(got), cimag(wanted), margin)) ||
           (!is_finite_value(got) && !is_finite_value(wanted));
}

void expect_close(const Value *got, const Value *wanted, int64_t count, double tolerance,
                  const char *file, int line)
{
    double largest = 0;
    for (int64_t k = 0; k < count; k++) {
        largest = larger(larger(largest, creal(wanted[k])), cimag(wanted[k]));
    }
    for (int64_t k = 0; k < count; k++) {
        if (!matches(got[k], wanted[k], tolerance * largest)) {
            ck_abort_msg("%s:%d: element %lld of %lld is %.17g%+.17gi, not %.17g%+.17gi [%s]", file,
                         line, (long long)k, (long long)count, creal(got[k]), cimag(got[k]),
                         creal(wanted[k]), cimag(wanted[k]), description());
        }
    }
}

const Value *finite_values(const Value *values, int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        if (!is_finite_value(values[k])) {
            ck_abort_msg("element %lld is not finite [%s]", (long long)k, description());
        }
    }
    return values;
}
