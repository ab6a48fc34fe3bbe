/* Succeeds if any argument is valid settings text. Otherwise it prints each one's fault. */
#include <stdio.h>
#include <strata/strata.h>

int main(int argc, char **argv)
{
    for (int k = 1; k < argc; k++) {
        if (strata_settings_check(argv[k], NULL) == STRATA_OK) {
            return 0;
        }
        puts(strata_error_message());
    }
    return 1;
}
