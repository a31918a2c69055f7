#include "base/json_value.h"

#include "base/ascii.h"
#include "base/slice.h"

#include <math.h>
#include <stdlib.h>

void json_index_object(struct json_index *index, const struct json_value *object)
{
    *index = (struct json_index){.object = object};
    FOR_EACH_JSON (member, object, JSON_OBJECT) {
        uint32_t *start = &index->starts[json_key_hash(member->key, member->key_length)];
        if (*start == 0)
            *start = (uint32_t)(member - object);
    }
}

size_t json_count(const struct json_value *array)
{
    size_t count = 0;
    FOR_EACH_JSON (element, array, JSON_ARRAY)
        count++;
    return count;
}

const struct json_value *json_element(const struct json_value *array, size_t index)
{
    FOR_EACH_JSON (element, array, JSON_ARRAY)
        if (index-- == 0)
            return element;
    return NULL;
}

const char *json_text(const struct json_value *value)
{
    return json_is(value, JSON_STRING) ? value->text : NULL;
}

struct slice json_slice(const struct json_value *value)
{
    return (struct slice){value->text, value->length};
}

/* Nearly all are a few digits, for which strtod() is slow. */
double json_number(const struct json_value *value)
{
    enum { EXACT_DIGITS = 15 };
    if (!json_is(value, JSON_NUMBER))
        return NAN;
    int64_t whole = 0;
    for (size_t i = 0; i < value->length; i++) {
        if (i == EXACT_DIGITS || !is_digit(value->text[i]))
            return strtod(value->text, NULL);
        whole = 10 * whole + (value->text[i] - '0');
    }
    return (double)whole;
}
