/* Settings as text: what it means, and what a report gives back. */
#include "property/texts.h"
#include "support/columns.h"

#include <ctype.h>

static const char *draw_solver_text(NodalSystem system)
{
    const bool may_vary = one_in(3);
    const char *method = may_vary ? "fgmres" : any_word("gmres fgmres bicgstab");
    const char *precond = draw_precond_text(slot_for(system, may_vary));
    const char *text = text_of("rtol=1e-4 method=%s %s", method, precond);
    note("%s", text);
    return text;
}

/* The same words in another order, case and spacing, with comments and repeats. */
static const char *respelled(const char *text)
{
    const char *result = "";
    for (text += strspn(text, " "); *text != '\0'; text += strspn(text, " ")) {
        const int key_length = (int)strcspn(text, "=");
        const int length = (int)strcspn(text, " ");
        static const char *const signs[] = {"=", " =", "\t= "};
        char *word = text_of("%.*s%s%.*s", key_length, text, signs[random_below(COUNT_OF(signs))],
                             length - key_length - 1, text + key_length + 1);
        for (char *letter = word; *letter != '\0'; letter++) {
            *letter = (char)(one_in(3) ? toupper(*letter) : *letter);
        }
        static const char *const gaps[] = {" ", "\t", "\n", "\r\n\r\n", " # rtol=2\n"};
        for (int32_t copies = 1 + one_in(8); copies > 0; copies--) {
            const char *gap = gaps[random_below(COUNT_OF(gaps))];
            result = one_in(2) ? text_of("%s%s%s", word, gap, result)
                               : text_of("%s%s%s", result, gap, word);
        }
        text += length;
    }
    return result;
}

PROPERTY(the_normal_form_is_fixed_and_ignores_spelling, ONCE, 300)
{
    const char *text = draw_solver_text((NodalSystem){.size = 3, .is_hermitian = true});
    const char *normal = normal_form(text);
    ck_assert_str_eq(normal_form(normal), normal);
    ck_assert_str_eq(normal_form(respelled(text)), normal);
}

PROPERTY(a_reports_settings_repeat_the_solve_to_the_bit, EVERYWHERE, 30)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = hand_over_nodal(system).matrix;
    const Value *b = random_vector(n);
    const char *text = one_in(6) ? "rtol=1e-4" : draw_solver_text(system);
    const Solution first = solve(solver_from(matrix, text), b, NULL, n);
    check_verdict(system.csr, STRATA_PLAIN, b, first, 1e-4);

    const Solution again = solve(solver_from(matrix, first.report.settings), b, NULL, n);
    ck_assert_str_eq(again.report.settings, first.report.settings);
    /* A later attempt of the automatic choice starts where the one before it left off. */
    if (strstr(first.report.account, "left with") == NULL) {
        HOLDS(again.report.iterations == first.report.iterations);
        ASSERT_CLOSE(again.x, first.x, n, 0);
    }
}

PROPERTY(a_preconditioners_settings_make_it_again, EVERYWHERE, 25)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const strata_matrix *matrix = hand_over_nodal(system).matrix;
    const char *text = draw_precond_text(slot_for(system, one_in(3)));
    note("%s", text);
    strata_precond *precond = precond_from(matrix, text);
    const strata_pivot_report report = report_of(precond);
    const Value *b = random_vector(n);
    const strata_op op = random_op();
    ASSERT_CLOSE(precond_result(precond_from(matrix, report.settings), op, b, n),
                 finite_values(precond_result(precond, op, b, n), n), n, 0);
}

PROPERTY(with_any_settings_each_column_is_solved_as_reported, EVERYWHERE, 25)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const BlockForm form = {.op = random_op(), .on_host = one_in(3), .by_rows = one_in(2)};
    const int32_t width = 1 + random_below(10);
    const char *text = text_of("rtol=1e-4 method=fgmres restart=200 %s",
                               draw_precond_text(slot_for(system, one_in(3))));
    note("op %d, %d columns, %s", form.op, width, text);
    const Input input = hand_over_nodal(system);
    strata_solver *solver = solver_from(input.matrix, text);
    const HostCsr csr = with_diffusion_values(system.csr, system.is_hermitian, 0.2);
    hand_over_values(input, csr);
    Value **b = random_columns(n, width);
    for (int32_t j = 0; j < width; j++) {
        b[j] = scaled(b[j], ANY_OF(0, 1, 1, 0x1p-20, 0x1p20), n);
    }
    const Solution *solutions = solve_columns(solver, form, n, width, b, NULL);
    for (int32_t j = 0; j < width; j++) {
        ASSERT_REASON(solutions[j], STRATA_REASON_CONVERGED);
        check_verdict(csr, form.op, b[j], solutions[j], 1e-4);
    }
}
