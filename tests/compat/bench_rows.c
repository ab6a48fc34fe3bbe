/* Prints one of each kind of the benchmark's JSON rows, which takes no GPU. */
#include "json_row.h"

#include <stddef.h>

int main(void)
{
    const Row rows[] = {
        {.operation = "spmv", .matrix = "a", .iterations = -1},
        {.operation = "cg-jacobi", .matrix = "a", .iterations = 1, .verdict = LEFT_OUT},
        {.operation = "ic0", .matrix = "a", .method = "cg", .iterations = 1},
    };
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        print_json_row("a GPU", &rows[k]);
    }
    return 0;
}
