/* The caller's text in messages. */
#include "host/io/market_files.h"

TEST(control_characters_do_not_reach_a_message, ONCE)
{
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_read(fixture.context, scratch_path("\x1B[2J\n\x7Fé.mtx"), STRATA_F64,
                             &matrix),
          STRATA_ERROR_FILE, "/?[2J??é.mtx: ");
    expect_refusal(save_text("a\rb.mtx", GENERAL "1 1\n"), STRATA_ERROR_FORMAT, 2,
                   "/a?b.mtx, line 2");
    FAILS(strata_vector_write(scratch_path("no\tfolder/x.mtx"), STRATA_F64, 0, NULL),
          STRATA_ERROR_FILE, "/no?folder/x.mtx: ");
    REFUSED(strata_gallery_create(fixture.context, "\a\b", 1, STRATA_F64, &matrix), "no \"??\"");
}
