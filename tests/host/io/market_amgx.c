/* Files with AmgX's extension, which hold a right side and a first guess too. */
#include "host/io/market_files.h"
#include "out_of_memory/shortage.h"

#define ENTRIES "2 2 3\n1 1 4\n2 1 -1\n2 2 5\n"

typedef struct {
    strata_matrix *matrix;
    void *b;
    void *guess;
} System;

static void destroy_buffer(void *buffer)
{
    strata_buffer_destroy(fixture.context, buffer);
}

static strata_status read_system(const char *path, System *system)
{
    return strata_system_read(fixture.context, path, fixture.type, 0, &system->matrix, &system->b,
                              &system->guess);
}

static System keep_system(System system)
{
    return (System){keep_matrix(system.matrix), defer(destroy_buffer, system.b),
                    defer(destroy_buffer, system.guess)};
}

static System system_of(const char *text)
{
    System system;
    OK(read_system(save_text("system.mtx", text), &system));
    ASSERT_MATRIX(system.matrix, DENSE(2, 2, 4, 0, -1, 5), 0);
    ASSERT_MATRIX(read_text(text), DENSE(2, 2, 4, 0, -1, 5), 0);
    return keep_system(system);
}

TEST(the_right_side_follows_the_entries, EVERYWHERE)
{
    static const char *const texts[] = {
        GENERAL "%%AMGX rhs\n" ENTRIES "2\n7.5\n",
        GENERAL "% first\r\n%%amgx  RHS sorted\r\n" ENTRIES "\r\n2 7.5 % b\r\n\r\n",
        GENERAL "%%NVAMG 1 1 rhs \n" ENTRIES "2\n2.0e+00\n7.5e+00\n",
        GENERAL "%%AMGX base0 rhs\n2 2 3\n0 0 4\n1 0 -1\n1 1 5\n2\n7.5\n",
        GENERAL "%%NVAMG 1 1 diagonal rhs\n2 2 1\n2 1 -1\n4 \n5 \n2\n2\n7.5\n",
    };
    for (int k = 0; k < COUNT_OF(texts); k++) {
        describe("text %d", k);
        const System system = system_of(texts[k]);
        ASSERT_VECTOR(system.b, 2, 7.5);
        ck_assert_ptr_null(system.guess);
    }
}

TEST(a_guess_follows_the_right_side, EVERYWHERE)
{
    const System both =
        system_of(GENERAL "%%NVAMG 1 1 sorted rhs solution\n" ENTRIES "2\n1\n3\n2\n8\n9\n");
    ASSERT_VECTOR(both.b, 1, 3);
    ASSERT_VECTOR(both.guess, 8, 9);
    const System alone = system_of(GENERAL "%%AMGX solution\n" ENTRIES "8\n9\n");
    ck_assert_ptr_null(alone.b);
    ASSERT_VECTOR(alone.guess, 8, 9);
}

TEST(other_comments_promise_nothing, EVERYWHERE)
{
    const System system = system_of(GENERAL "% AMGX rhs\n%%AMGXX rhs\n" ENTRIES);
    ck_assert(system.b == NULL && system.guess == NULL);
    ASSERT_MATRIX(read_text(GENERAL "%%AMGX rhs\n" ENTRIES), DENSE(2, 2, 4, 0, -1, 5), 0);
}

TEST(diagonal_blocks_are_by_rows, EVERYWHERE)
{
    ASSERT_MATRIX(read_text(GENERAL "%%NVAMG 2 2 diagonal\n4 4 1\n4 1 9\n1 2 3 4\n5 6 7 8\n"),
                  DENSE(4, 4, 1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 5, 6, 9, 0, 7, 8), 0);
}

TEST(vectors_of_the_wrong_length_are_refused, EVERYWHERE)
{
    static const struct {
        const char *text;
        const char *words;
    } cases[] = {
        {GENERAL "%%AMGX rhs\n" ENTRIES, "but 0 numbers"},
        {GENERAL "%%AMGX rhs\n" ENTRIES "1\n", "but 1 numbers"},
        {GENERAL "%%AMGX rhs\n" ENTRIES "1\n2\n3\n", "but 3 numbers"},
        {GENERAL "%%AMGX rhs\n" ENTRIES "2 1 1 1 1 1 1\n", "at least 5 numbers"},
        {GENERAL "%%NVAMG 1 1 rhs\n" ENTRIES "2\n7.5\n", "but 2 numbers"},
        {GENERAL "%%AMGX rhs\n" ENTRIES "1\n2,5\n", "no commas"},
        {GENERAL "%%AMGX diagonal\n" ENTRIES "1\n", "1 of the 2 values of the diagonal"},
        {GENERAL "%%AMGX diagonal\n" ENTRIES "1 2 3\n", "the file goes on"},
        {GENERAL "%%AMGX 3 diagonal\n" ENTRIES, "does not divide"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        System system;
        FAILS(read_system(save_text("system.mtx", cases[k].text), &system), STRATA_ERROR_FORMAT,
              cases[k].words);
        ck_assert(system.matrix == NULL && system.b == NULL && system.guess == NULL);
    }
}

TEST(each_allocation_may_fail, F64_ONLY)
{
    const char *path =
        save_text("system.mtx", SYMMETRIC "%%AMGX rhs solution\n2 2 2\n1 2 3\n2 1 3\n1 2 3 4\n");
    while (next_shortage()) {
        System system;
        ATTEMPT(read_system(path, &system));
        keep_system(system);
        note_matrix(system.matrix);
        note_vector(system.b, 2);
        note_vector(system.guess, 2);
    }
}
