#include "base/json_tree.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/wording.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cJSON *json_object(void)
{
    return allocated(cJSON_CreateObject());
}

cJSON *json_array(void)
{
    return allocated(cJSON_CreateArray());
}

static cJSON *json_null(void)
{
    return allocated(cJSON_CreateNull());
}

cJSON *json_string(const char *text)
{
    return text ? allocated(cJSON_CreateString(text)) : json_null();
}

/* As raw text, since cJSON prints a number as a double and then scans it back. */
cJSON *json_integer(int64_t number)
{
    return allocated(cJSON_CreateRaw(decimal(number).text));
}

cJSON *json_figure(int64_t number)
{
    return number == UNKNOWN ? json_null() : json_integer(number);
}

cJSON *json_bool(bool value)
{
    return allocated(cJSON_CreateBool(value));
}

cJSON *json_put(cJSON *object, const char *key, cJSON *value)
{
    cJSON_AddItemToObjectCS(object, key, value);
    return value;
}

cJSON *json_push(cJSON *array, cJSON *value)
{
    cJSON_AddItemToArray(array, value);
    return value;
}

static void print_into(struct buffer *text, cJSON *tree, size_t expected)
{
    for (size_t room = expected;; room *= 4) {
        buffer_reserve(text, room);
        if (cJSON_PrintPreallocated(tree, text->text + text->length, (int)MIN(room, INT32_MAX),
                                    false))
            break;
    }
    text->length += strlen(text->text + text->length);
}

void json_append(struct buffer *text, cJSON *tree)
{
    print_into(text, tree, 4096);
    cJSON_Delete(tree);
}

void json_write(FILE *out, cJSON *tree)
{
    char *text = allocated(cJSON_PrintBuffered(tree, 1024, false));
    fputs(text, out);
    free(text);
    cJSON_Delete(tree);
}
