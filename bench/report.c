#include "report.h"

#include "json.h"
#include "ops/operations.h"

#include <math.h>
#include <stdio.h>

static const char *const verdict_labels[] = {
    [COUNTED] = "", [LEFT_OUT] = "left out: ", [WRONG] = "WRONG: "};

void print_heading(const Device *device, bool preconds)
{
    printf("%s, %s. ", device->name, is_f64(device) ? "f64" : "f32");
    if (preconds) {
        printf("Strata's preconditioners.\n\n%-20s %-20s %-8s %10s %6s %10s %10s %10s %8s %10s\n",
               "precond", "matrix", "method", "set-up ms", "iters", "solve ms", "total ms",
               "update ms", "error", "MB");
        return;
    }
    puts(
        "Strata against cuSPARSE and cuBLAS; the peer's solvers keep their scalars on the host.\n");
    printf("%-14s %-20s %10s %10s %9s %8s %10s %10s %6s %8s\n", "op", "matrix", "strata ms",
           "peer ms", "speed-up", "error", "strata MB", "peer MB", "iters", "peer its");
}

/* A missing figure is NaN, or a negative count. */
static void print_cell(int width, int decimals, double value)
{
    if (value >= 0) {
        printf(" %*.*f", width, decimals, value);
    } else {
        printf(" %*s", width, "-");
    }
}

static void print_error_and_bytes(const Row *row)
{
    if (isnan(row->error)) {
        printf(" %8s", "-");
    } else {
        printf(" %8.1e", row->error);
    }
    print_cell(10, 1, (double)row->strata_bytes / 1e6);
}

static void print_operation_cells(const Row *row)
{
    printf("%-14s %-20s", row->operation, row->matrix);
    print_cell(10, 4, row->strata_ms);
    print_cell(10, 4, row->peer_ms);
    print_cell(9, 2, row->peer_ms / row->strata_ms);
    print_error_and_bytes(row);
    print_cell(10, 1, (double)row->peer_bytes / 1e6);
    print_cell(6, 0, (double)row->iterations);
    print_cell(8, 0, (double)row->peer_iterations);
}

static void print_precond_cells(const Row *row)
{
    printf("%-20s %-20s %-8s", row->operation, row->matrix, row->method);
    print_cell(10, 3, row->setup_ms);
    print_cell(6, 0, (double)row->iterations);
    print_cell(10, 3, row->solve_ms);
    print_cell(10, 3, row->strata_ms);
    print_cell(10, 3, row->update_ms);
    print_error_and_bytes(row);
}

void print_table_row(const Row *row)
{
    if (row->method == NULL) {
        print_operation_cells(row);
    } else {
        print_precond_cells(row);
    }
    if (row->verdict != COUNTED) {
        printf("  %s%s", verdict_labels[row->verdict], row->note);
    }
    putchar('\n');
}

enum { JSON_DIGITS = 6 };

static void print_peer_figures(JsonObject *object, const Row *row)
{
    json_number(object, "peer_ms", row->peer_ms, JSON_DIGITS);
    json_count(object, "peer_bytes", row->peer_bytes);
    if (row->iterations >= 0) {
        json_count(object, "iterations", row->iterations);
        json_count(object, "peer_iterations", row->peer_iterations);
    }
}

static void print_precond_figures(JsonObject *object, const Row *row)
{
    json_text(object, "method", row->method);
    json_number(object, "setup_ms", row->setup_ms, JSON_DIGITS);
    json_number(object, "update_ms", row->update_ms, JSON_DIGITS);
    json_number(object, "solve_ms", row->solve_ms, JSON_DIGITS);
    json_count(object, "iterations", row->iterations);
}

void print_json_row(const Device *device, const Row *row)
{
    JsonObject object = {.stream = stdout};
    json_text(&object, row->method == NULL ? "op" : "precond", row->operation);
    json_text(&object, "matrix", row->matrix);
    json_text(&object, "device", device->name);
    json_number(&object, "strata_ms", row->strata_ms, JSON_DIGITS);
    json_number(&object, "error", row->error, JSON_DIGITS);
    json_count(&object, "strata_bytes", row->strata_bytes);
    if (row->method == NULL) {
        print_peer_figures(&object, row);
    } else {
        print_precond_figures(&object, row);
    }
    if (row->verdict != COUNTED) {
        char note[sizeof "left out: " + sizeof row->note];
        snprintf(note, sizeof note, "%s%s", verdict_labels[row->verdict], row->note);
        json_text(&object, "note", note);
    }
    json_end(&object);
}

void tally_add(Tally *tally, const Row *row)
{
    if (row->verdict == COUNTED) {
        tally->rows++;
        tally->log_speedups += log(row->peer_ms / row->strata_ms);
    }
}

void print_means(const Tally *tallies)
{
    printf("\n%-14s %8s %24s\n", "op", "matrices", "geometric-mean speed-up");
    for (int k = 0; operations[k] != NULL; k++) {
        if (tallies[k].rows > 0) {
            printf("%-14s %8d %24.2f\n", operations[k]->name, tallies[k].rows,
                   exp(tallies[k].log_speedups / tallies[k].rows));
        }
    }
}
