/* Builds and prints cJSON trees. Keys must be string literals, as they are not copied. */
#ifndef PTXSTAT_BASE_JSON_TREE_H
#define PTXSTAT_BASE_JSON_TREE_H

#include "base/buffer.h"

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

cJSON *json_object(void);
cJSON *json_array(void);
/* null for NULL. */
cJSON *json_string(const char *text);
cJSON *json_integer(int64_t number);
/* null for UNKNOWN. */
cJSON *json_figure(int64_t number);
cJSON *json_bool(bool value);

/* Both return the value. */
cJSON *json_put(cJSON *object, const char *key, cJSON *value);
cJSON *json_push(cJSON *array, cJSON *value);

/* Both print on one line, and delete the tree. */
void json_append(struct buffer *text, cJSON *tree);
void json_write(FILE *out, cJSON *tree);

#endif
