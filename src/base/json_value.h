/* A JSON value that has been read. The values of one text lie in an array, each before the ones
 * that it holds. Every function takes NULL, for a value that is absent. */
#ifndef PTXSTAT_BASE_JSON_VALUE_H
#define PTXSTAT_BASE_JSON_VALUE_H

#include "base/memory.h"
#include "base/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum json_kind {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
};

struct json_value {
    const char *key;  /* terminated; empty unless it is in an object */
    const char *text; /* a string's is terminated and unescaped; a number's is as it was written */
    uint32_t key_length, length;
    uint32_t span; /* how many values it is, with all those inside it */
    enum json_kind kind;
};

ALWAYS_INLINE bool json_is(const struct json_value *value, enum json_kind kind)
{
    return value && value->kind == kind;
}

/* Goes through an array or an object, and does nothing if `parent` is not of that kind. */
#define FOR_EACH_JSON(item, parent, kind)                                                          \
    for (const struct json_value *item##_parent = (parent),                                        \
                                 *item = json_is(item##_parent, kind) ? item##_parent + 1 : NULL;  \
         item && item < item##_parent + item##_parent->span; item += item->span)

/* These are inline, so that a literal key is compared without a call. */

ALWAYS_INLINE const struct json_value *json_member_from(const struct json_value *object,
                                                        size_t start, const char *key)
{
    size_t length = strlen(key);
    for (const struct json_value *member = object + start; member < object + object->span;
         member += member->span)
        if (member->key_length == length && *member->key == *key &&
            memcmp(member->key, key, length) == 0)
            return member;
    return NULL;
}

/* The first with that key. */
ALWAYS_INLINE const struct json_value *json_member(const struct json_value *object, const char *key)
{
    return json_is(object, JSON_OBJECT) ? json_member_from(object, 1, key) : NULL;
}

enum { JSON_INDEX_SIZE = 64 };

/* For an object in which many keys are looked up. */
struct json_index {
    const struct json_value *object;
    uint32_t starts[JSON_INDEX_SIZE]; /* of the first member whose key has this hash, or 0 */
};

ALWAYS_INLINE size_t json_key_hash(const char *key, size_t length)
{
    return length > 0
               ? (7 * length + 3 * (size_t)key[0] + (size_t)key[length - 1]) % JSON_INDEX_SIZE
               : 0;
}

void json_index_object(struct json_index *index, const struct json_value *object);

/* As json_member(). */
ALWAYS_INLINE const struct json_value *json_find(const struct json_index *index, const char *key)
{
    uint32_t start = index->starts[json_key_hash(key, strlen(key))];
    return start > 0 ? json_member_from(index->object, start, key) : NULL;
}

/* 0 unless it is an array. */
size_t json_count(const struct json_value *array);
const struct json_value *json_element(const struct json_value *array, size_t index);
/* NULL unless it is a string. */
const char *json_text(const struct json_value *value);
/* The `text` of a value that is there. */
struct slice json_slice(const struct json_value *value);
/* NaN unless it is a number. */
double json_number(const struct json_value *value);

#endif
