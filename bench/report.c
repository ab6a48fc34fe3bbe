#include "report.h"

#include "ops/operations.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

/* JSON is UTF-8, and a file's name need not be. Such a name is taken for Latin-1. */
static void print_escaped(const char *text)
{
    const bool is_utf8 = mbstowcs(NULL, text, 0) != (size_t)-1;
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
        if (*c == '"' || *c == '\\') {
            printf("\\%c", *c);
        } else if (*c < ' ' || (*c > '~' && !is_utf8)) {
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
}

static void print_json_text(const char *key, const char *label, const char *text)
{
    printf(", \"%s\": \"%s", key, label);
    print_escaped(text);
    putchar('"');
}

static void print_json_real(const char *key, double value)
{
    if (isfinite(value)) {
        printf(", \"%s\": %.6g", key, value);
    } else {
        printf(", \"%s\": null", key);
    }
}

static void print_json_count(const char *key, int64_t count)
{
    if (count >= 0) {
        printf(", \"%s\": %" PRId64, key, count);
    } else {
        printf(", \"%s\": null", key);
    }
}

static void print_peer_figures(const Row *row)
{
    print_json_real("peer_ms", row->peer_ms);
    print_json_count("peer_bytes", row->peer_bytes);
    if (row->iterations >= 0) {
        print_json_count("iterations", row->iterations);
        print_json_count("peer_iterations", row->peer_iterations);
    }
}

static void print_precond_figures(const Row *row)
{
    print_json_text("method", "", row->method);
    print_json_real("setup_ms", row->setup_ms);
    print_json_real("update_ms", row->update_ms);
    print_json_real("solve_ms", row->solve_ms);
    print_json_count("iterations", row->iterations);
}

void print_json_row(const Device *device, const Row *row)
{
    printf("{\"%s\": \"%s\"", row->method == NULL ? "op" : "precond", row->operation);
    print_json_text("matrix", "", row->matrix);
    print_json_text("device", "", device->name);
    print_json_real("strata_ms", row->strata_ms);
    print_json_real("error", row->error);
    print_json_count("strata_bytes", row->strata_bytes);
    if (row->method == NULL) {
        print_peer_figures(row);
    } else {
        print_precond_figures(row);
    }
    if (row->verdict != COUNTED) {
        print_json_text("note", verdict_labels[row->verdict], row->note);
    }
    puts("}");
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
