#include "json_row.h"

#include "json.h"

#include <stdio.h>

enum { JSON_DIGITS = 6 };

static void print_peer_figures(JsonObject *object, const Row *row)
{
    json_number(object, "peer_ms", row->peer_ms, JSON_DIGITS);
    json_count(object, "peer_bytes", row->peer_bytes);
    if (row->iterations >= 0) {
        json_count(object, "iterations", row->iterations);
        json_count(object, "peer_iterations", row->peer_iterations);
    }
    if (row->peer_settings != NULL) {
        json_text(object, "peer_settings", row->peer_settings);
    }
    if (row->shows_iteration_time) {
        json_number(object, "iteration_us", iteration_us(row), JSON_DIGITS);
    }
    if (row->extra_key != NULL) {
        json_number(object, row->extra_key, row->extra_ms, JSON_DIGITS);
    }
}

static void print_factor_figures(JsonObject *object, const Row *row)
{
    json_number(object, "setup_ms", row->setup_ms, JSON_DIGITS);
    json_number(object, "peer_error", row->peer_error, JSON_DIGITS);
    json_count(object, "factor_entries", row->factors.entries);
    json_number(object, "factor_flops", row->factors.flops, JSON_DIGITS);
    json_count(object, "factor_levels", row->factors.levels);
}

static void print_precond_figures(JsonObject *object, const Row *row)
{
    json_text(object, "method", row->method);
    json_number(object, "setup_ms", row->setup_ms, JSON_DIGITS);
    json_number(object, "update_ms", row->update_ms, JSON_DIGITS);
    json_number(object, "solve_ms", row->solve_ms, JSON_DIGITS);
    json_count(object, "iterations", row->iterations);
}

void print_json_row(const char *device_name, const Row *row)
{
    JsonObject object = {.stream = stdout};
    json_text(&object, row->method == NULL ? "op" : "precond", row->operation);
    json_text(&object, "matrix", row->matrix);
    json_text(&object, "device", device_name);
    json_number(&object, "strata_ms", row->strata_ms, JSON_DIGITS);
    json_number(&object, "error", row->error, JSON_DIGITS);
    json_count(&object, "strata_bytes", row->strata_bytes);
    if (row->method == NULL) {
        print_peer_figures(&object, row);
    } else {
        print_precond_figures(&object, row);
    }
    if (row->factors.size > 0) {
        print_factor_figures(&object, row);
    }
    json_count(&object, "rows", row->rows);
    json_count(&object, "matrix_bytes", row->matrix_bytes);
    if (row->verdict != COUNTED) {
        char note[sizeof "left out: " + sizeof row->note];
        snprintf(note, sizeof note, "%s%s", verdict_label(row->verdict), row->note);
        json_text(&object, "note", note);
    }
    json_end(&object);
}
