#include "krylov/history.h"

#include "core/transfer.h"
#include "krylov/operations.h"

/* A solution counts as dependent on the newer ones if elimination shrinks its pivot to this many
 * epsilons. */
static const double dependent_roundings = 100;

static void *column(const Krylov *krylov, void *vectors, int32_t j)
{
    return (char *)vectors + value_bytes(krylov->space.type, j * krylov->space.stride);
}

strata_status history_create(Krylov *krylov, int32_t capacity, History *history)
{
    *history = (History){.capacity = capacity, .newest = capacity - 1};
    if (capacity > 0) {
        const int64_t length = capacity * krylov->space.stride;
        history->solutions = arena_values(&krylov->arena, krylov->space.type, length);
        history->images = arena_values(&krylov->arena, krylov->space.type, length);
    }
    return arena_status(&krylov->arena);
}

static int32_t slot_at_age(const History *history, int32_t age)
{
    return (history->newest - age + history->capacity) % history->capacity;
}

/* Updates the table of backward differences in place: x replaces the highest, and each other one
 * becomes the difference of the next order. */
strata_status history_add(History *history, Krylov *krylov, const void *x)
{
    const Cycle cycle = outside_cycle(krylov);
    history->newest = (history->newest + 1) % history->capacity;
    history->count += history->count < history->capacity;
    void *lower = column(krylov, history->solutions, history->newest);
    TRY(device_copy(krylov->context, lower, x, vector_bytes(krylov)));
    for (int32_t age = 1; age < history->count; age++) {
        void *higher = column(krylov, history->solutions, slot_at_age(history, age));
        TRY(combine(&cycle,
                    (Combination){.out = higher, .terms = {{1, NULL, lower}, {-1, NULL, higher}}}));
        lower = higher;
    }
    return STRATA_OK;
}

/* Gauss-Jordan elimination of the Hermitian `gram`, newest first. A dependent solution gets a
 * weight of 0. The weights replace the right side. */
static void solve_projection(const History *history, Number gram[][MAX_BASIS], double least_part,
                             Number *weights)
{
    const int32_t count = history->count;
    double least[MAX_BASIS];
    bool is_used[MAX_BASIS] = {false};
    for (int32_t k = 0; k < count; k++) {
        least[k] = least_part * fabs(real_part(gram[k][k]));
    }
    for (int32_t age = 0; age < count; age++) {
        const int32_t k = slot_at_age(history, age);
        is_used[k] = fabs(real_part(gram[k][k])) > least[k];
        for (int32_t i = 0; i < count && is_used[k]; i++) {
            const Number factor = i != k ? gram[i][k] / real_part(gram[k][k]) : 0;
            for (int32_t j = 0; j < count; j++) {
                gram[i][j] -= factor * gram[k][j];
            }
            weights[i] -= factor * weights[k];
        }
    }
    for (int32_t k = 0; k < count; k++) {
        weights[k] = is_used[k] ? weights[k] / real_part(gram[k][k]) : 0;
    }
}

strata_status history_improve(const History *history, Krylov *krylov, bool is_definite,
                              const void *r, void *x)
{
    const Cycle cycle = outside_cycle(krylov);
    const int32_t count = history->count;
    const Basis tests = {count, is_definite ? history->solutions : history->images};
    Number gram[MAX_BASIS][MAX_BASIS];
    for (int32_t j = 0; j < count; j++) {
        void *image = column(krylov, history->images, j);
        TRY(multiply(&cycle, column(krylov, history->solutions, j), image, NULL, STEP_NONE));
        TRY(basis_products(krylov, (Basis){j + 1, tests.vectors}, image, gram[j]));
        for (int32_t i = 0; i < j; i++) {
            gram[i][j] = gram[j][i];
            gram[j][i] = conjugate(gram[i][j]);
        }
    }
    Number weights[MAX_BASIS];
    TRY(basis_products(krylov, tests, r, weights));
    solve_projection(history, gram, dependent_roundings * machine_epsilon(krylov->space.type),
                     weights);
    return add_basis(krylov, (Basis){count, history->solutions}, weights, x);
}
