#include "property/texts.h"

#include "support/node_blocks.h"
#include "support/orders.h"

#include <stdarg.h>
#include <stdio.h>

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = host_bytes(bytes);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

const char *any_word(const char *words)
{
    const char *chosen = words;
    int32_t count = 1;
    for (const char *space = strchr(words, ' '); space != NULL; space = strchr(space + 1, ' ')) {
        chosen = one_in(++count) ? space + 1 : chosen;
    }
    return text_of("%.*s", (int)strcspn(chosen, " "), chosen);
}

static bool has_word(const char *words, const char *word)
{
    return strstr(text_of(" %s ", words), text_of(" %s ", word)) != NULL;
}

NodalSystem draw_nodal_system(void)
{
    NodalSystem system = {.size = 2 + random_below(3)};
    system.is_hermitian = one_in(2);
    const HostCsr graph =
        one_in(3) ? random_graph(2 + random_below(50), 0, true) : neumann(2 + random_below(12), 1);
    system.csr = with_diffusion_values(blocks_on(graph, system.size), system.is_hermitian, 0.1);
    system.fields = HOST_ARRAY(int32_t, system.csr.rows);
    const int32_t *order = random_order(graph.rows);
    const int32_t second_nodes = 1 + random_below(graph.rows - 1);
    for (int32_t row = 0; row < system.csr.rows; row++) {
        system.fields[row] = order[row / system.size] < second_nodes;
    }
    note("%d nodes of %d, Hermitian %d", graph.rows, system.size, system.is_hermitian);
    return system;
}

Input hand_over_nodal(NodalSystem system)
{
    const Input input = hand_over(system.csr);
    const Form form = {STRATA_I32, 0, random_memory()};
    OK(strata_matrix_set_fields(input.matrix, form.memory, system.csr.rows,
                                placed_indices(form, system.fields, system.csr.rows)));
    return input;
}

Slot slot_for(NodalSystem system, bool may_vary)
{
    return (Slot){"precond", system.size, system.is_hermitian, true, 2, may_vary};
}

/* Values with which M stays a fair likeness of A. A flag or a choice that is not here takes any
 * value, and a new number fails the tests until it is. */
static const struct {
    const char *key;
    const char *values;
} samples[] = {
    {"fill", "0 1 2"},
    {"fill_limit", "1e8"},
    {"relaxation", "0 0.5"},
    {"sweeps", "0 2 5"},
    {"degree", "1 2 5"},
    {"lowest_eigenvalue", "0.1 0.3"},
    {"strength", "0.1 0.5"},
    {"smoother_degree", "1 3"},
    {"refactorizations", "0 1e6"},
    {"unknowns_per_node", "1"},
    {"pressure", "0 1"},
    {"relative_shift", "0 0.1"},
    {"absolute_shift", "0 1e-2"},
    {"imaginary_shift", "0 1e-2"},
    {"pivot_threshold", "1e-3"},
    {"relative_threshold", "1e-3"},
    {"block_width", "1 3 40"},
    {"ordering", "natural amd dissection"},
    {"complement", "auto diagonal product commutator"},
};

static const char *draw_value(strata_setting_info info, const char *key)
{
    if (strcmp(key, "imaginary_shift") == 0 && !fixture.is_complex) {
        return "0";
    }
    for (int k = 0; k < COUNT_OF(samples); k++) {
        if (strcmp(key, samples[k].key) == 0) {
            return any_word(samples[k].values);
        }
    }
    if (info.type == STRATA_SETTING_FLAG) {
        return any_word("true true false");
    }
    ck_assert_msg(info.type == STRATA_SETTING_CHOICE, "%s has no samples", info.key);
    return any_word(strchr(info.range, ':') + 2);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the slot's depth. */
static const char *draw_part_text(Slot whole, const char *kind, const char *name)
{
    const bool is_first = strcmp(name, "first") == 0;
    const bool of_cpr = strcmp(kind, "cpr") == 0;
    const bool is_inner_solve = whole.may_vary && one_in(3);
    const Slot slot = {.key = text_of("%s.%s", whole.key, name),
                       .node_size = of_cpr && is_first ? 1 : whole.node_size,
                       /* Neither a pressure matrix nor a Schur complement is. */
                       .is_definite = whole.is_definite && is_first != of_cpr,
                       .depth = whole.depth - 1,
                       .may_vary = whole.may_vary};
    const char *text = one_in(4) ? "" : draw_precond_text(slot);
    return is_inner_solve ? text_of("%s %s.method=fgmres %s.max_iterations=%d", text, slot.key,
                                    slot.key, 2 + random_below(3))
                          : text;
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise. */
const char *draw_kind_text(Slot slot, const char *kind)
{
    const char *text = text_of("%s=%s", slot.key, kind);
    const bool by_nodes =
        strcmp(kind, "cpr") == 0 || (has_word("jacobi ilu ic dilu amg", kind) && one_in(2));
    for (int64_t k = 0; k < strata_settings_count(); k++) {
        strata_setting_info info = {.size = sizeof info};
        OK(strata_settings_get_info(k, &info));
        const char *dot = strchr(info.key, '.');
        if (dot == NULL || (info.applies_to[0] != '\0' && !has_word(info.applies_to, kind))) {
            continue;
        }
        const char *key = dot + 1;
        if (has_word("first second", key)) {
            text = text_of("%s %s", text, draw_part_text(slot, kind, key));
        } else if (by_nodes && strcmp(key, "unknowns_per_node") == 0) {
            text = text_of("%s %s.%s=%d", text, slot.key, key, slot.node_size);
        } else if (one_in(4) && !(by_nodes && has_word("ordering matching relaxation", key))) {
            text = text_of("%s %s.%s=%s", text, slot.key, key, draw_value(info, key));
        }
    }
    return text;
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise. */
const char *draw_precond_text(Slot slot)
{
    const bool has_parts = slot.depth > 0;
    return draw_kind_text(
        slot, any_word(text_of("jacobi ilu dilu amg lu direct%s%s%s",
                               slot.is_definite ? " ic chebyshev cholesky ldl" : "",
                               has_parts && slot.node_size > 1 ? " cpr cpr" : "",
                               has_parts && slot.has_fields ? " schur schur schur" : "")));
}
