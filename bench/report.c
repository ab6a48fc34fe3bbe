#include "report.h"

#include "core/compare.h"
#include "ops/operations.h"

#include <math.h>
#include <stdio.h>

static bool is_chosen(const Options *options, int k)
{
    return options->chosen >> k & 1;
}

void print_absent_peers(FILE *stream, const Device *device, const Options *options)
{
    for (int k = 0; !options->preconds && !options->no_peer && operations[k] != NULL; k++) {
        const char *absence = peer_absence(device, operations[k]);
        if (is_chosen(options, k) && absence != NULL) {
            fprintf(stream, "%s has no peer: %s.\n", operations[k]->name, absence);
        }
    }
}

static void print_peers(const Device *device, const Options *options)
{
    bool has_usual = false;
    bool has_other = false;
    for (int k = 0; operations[k] != NULL; k++) {
        const OptionalPeer *peer = operations[k]->optional_peer;
        has_usual |= is_chosen(options, k) && peer == NULL;
        has_other |= is_chosen(options, k) && peer != NULL;
        if (is_chosen(options, k) && peer != NULL && peer->absence(device) == NULL) {
            printf("The peer of %s is %s.\n", operations[k]->name, peer->name);
        }
    }
    print_absent_peers(stdout, device, options);
    if (has_usual) {
        printf("%s cuSPARSE and cuBLAS, in solvers that keep their scalars on the host.\n",
               has_other ? "The peer of the others is" : "The peer is");
    }
}

void print_heading(const Device *device, const Options *options)
{
    printf("%s, %s.", device->name, strata_type_name(device->type));
    if (options->preconds) {
        printf(" Strata's preconditioners.\n\n%-20s %-20s %-8s %10s %6s %10s %10s %10s %8s %10s\n",
               "precond", "matrix", "method", "set-up ms", "iters", "solve ms", "total ms",
               "update ms", "error", "MB");
        return;
    }
    puts(options->no_peer ? " Strata alone." : "");
    if (!options->no_peer) {
        print_peers(device, options);
    }
    printf("\n%-17s %-20s %10s %10s %9s %8s %10s %10s %10s %6s %8s\n", "op", "matrix", "strata ms",
           "peer ms", "speed-up", "error", "strata MB", "peer MB", "matrix MB", "iters",
           "peer its");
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
    printf("%-17s %-20s", row->operation, row->matrix);
    print_cell(10, 4, row->strata_ms);
    print_cell(10, 4, row->peer_ms);
    print_cell(9, 2, row->peer_ms / row->strata_ms);
    print_error_and_bytes(row);
    print_cell(10, 1, (double)row->peer_bytes / 1e6);
    print_cell(10, 1, (double)row->matrix_bytes / 1e6);
    print_cell(6, 0, (double)row->iterations);
    print_cell(8, 0, (double)row->peer_iterations);
    if (row->peer_settings != NULL) {
        printf("  %s", row->peer_settings);
    }
    if (row->shows_iteration_time && row->iterations > 0) {
        printf("  %.2f us an iteration", iteration_us(row));
    }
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
        printf("  %s%s", verdict_label(row->verdict), row->note);
    }
    putchar('\n');
}

void tally_add(Tally *tally, const Row *row)
{
    if (row->verdict == COUNTED && !isnan(row->peer_ms)) {
        tally->rows++;
        tally->log_speedups += log(row->peer_ms / row->strata_ms);
    }
}

void print_means(const Tally *tallies)
{
    bool has_heading = false;
    for (int k = 0; operations[k] != NULL; k++) {
        if (tallies[k].rows == 0) {
            continue;
        }
        if (!has_heading) {
            printf("\n%-17s %8s %24s\n", "op", "matrices", "geometric-mean speed-up");
            has_heading = true;
        }
        printf("%-17s %8d %24.2f\n", operations[k]->name, tallies[k].rows,
               exp(tallies[k].log_speedups / tallies[k].rows));
    }
}
