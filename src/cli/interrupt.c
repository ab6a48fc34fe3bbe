#include "interrupt.h"

#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static char temporary[PATH_MAX + 64];

/* The handler has been reset by now, so the signal then takes its usual course. */
static void remove_temporary(int number)
{
    unlink(temporary);
    raise(number);
}

void clean_up_if_interrupted(const Invocation *invocation)
{
    const char *out = option_text(invocation, "out");
    if (out == NULL) {
        return;
    }
    char target[PATH_MAX];
    if (realpath(out, target) == NULL) {
        snprintf(target, sizeof target, "%s", out);
    }
    snprintf(temporary, sizeof temporary, "%s/.strata-%d-0.tmp", dirname(target), (int)getpid());

    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    const struct sigaction action = {.sa_handler = remove_temporary, .sa_flags = (int)SA_RESETHAND};
    for (size_t k = 0; k < sizeof signals / sizeof *signals; k++) {
        struct sigaction before;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(signals[k], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(signals[k], &action, NULL);
        }
    }
}
