/* Any bytes, such as those of a file's name in the benchmark's results, stay one JSON string. */
#include "json.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    static const char *const cases[][2] = {
        {"a\", \"b\": \"\\", "{\"name\": \"a\\\", \\\"b\\\": \\\"\\\\\"}\n"},
        {"a\n\x1b%s", "{\"name\": \"a\\u000a\\u001b%s\"}\n"},
        {"caf\xC3\xA9", "{\"name\": \"caf\xC3\xA9\"}\n"},
        {"caf\xE9", "{\"name\": \"caf\\u00e9\"}\n"},
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        char text[64] = "";
        JsonObject object = {.stream = fmemopen(text, sizeof text, "w")};
        if (object.stream != NULL) {
            json_text(&object, "name", cases[k][0]);
            json_end(&object);
            fclose(object.stream);
        }
        if (strcmp(text, cases[k][1]) != 0) {
            fprintf(stderr, "wrote %sand not %s", text, cases[k][1]);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
