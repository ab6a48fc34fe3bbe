/* One JSON object on one line. The benchmark writes its results with this too. */
#ifndef STRATA_CLI_JSON_H
#define STRATA_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* `JsonObject object = {.stream = stream}` starts one. It needs at least one field. */
typedef struct {
    FILE *stream;
    int fields;
} JsonObject;

/* NULL, a negative count and a number that is not finite are all null. */
void json_text(JsonObject *object, const char *key, const char *text);
void json_count(JsonObject *object, const char *key, int64_t count);
void json_number(JsonObject *object, const char *key, double number, int digits);
void json_flag(JsonObject *object, const char *key, bool flag);

/* Writes the key, for a value that the caller writes. */
FILE *json_key(JsonObject *object, const char *key);

void json_end(JsonObject *object);

#endif
