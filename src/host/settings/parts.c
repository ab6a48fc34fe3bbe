#include "settings/parts.h"

#include "settings/keys.h"
#include "settings/write.h"

#include <string.h>

bool part_settings_store(const Settings *settings, PartSettings *part)
{
    Settings unspelled = *settings;
    unspelled.spelled = 0;
    SettingsText written;
    settings_write(&unspelled, &written);
    const size_t bytes = strlen(written.text) + 1;
    if (bytes > sizeof part->words) {
        return false;
    }
    part->kind = settings->precond.kind;
    part->varies =
        settings->method != STRATA_METHOD_AUTO || precond_settings_vary(&settings->precond);
    memcpy(part->words, written.text, bytes);
    return true;
}

bool precond_has_parts(int64_t kind)
{
    return precond_has_setting(kind, part_name(0));
}

bool precond_settings_vary(const PrecondSettings *precond)
{
    return precond->parts[0].varies || precond->parts[1].varies;
}

strata_status require_fitting_method(const char *part, int64_t method,
                                     const PrecondSettings *precond)
{
    const Key key = outer_key(part, "method");
    REQUIRE(method == STRATA_METHOD_AUTO || method == STRATA_METHOD_FGMRES ||
                !precond_settings_vary(precond),
            "%s is %s, which needs a fixed preconditioner, but an inner solve makes this one vary; "
            "use %s=fgmres",
            key.text, strata_method_name((strata_method)method), key.text);
    return STRATA_OK;
}

void prefer_symmetric_form(PrecondSettings *precond)
{
    if (precond->form == AUTO && precond_has_setting(precond->kind, "precond.form")) {
        precond->form = FORM_DIAGONAL;
    }
}
