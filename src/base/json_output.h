/* Writes JSON on one line, straight into a buffer. A large report has hundreds of millions of
 * values, so none becomes a tree, and the functions that take a key are inline. */
#ifndef PTXSTAT_BASE_JSON_OUTPUT_H
#define PTXSTAT_BASE_JSON_OUTPUT_H

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/slice.h"
#include "base/wording.h"

#include <stdbool.h>
#include <stdint.h>

/* Starts with only its buffer set. */
struct json_output {
    struct buffer *text;
    bool needs_comma;
};

/* With its quotes, and no key or comma before it. */
void append_json_string(struct buffer *text, struct slice string);

/* Starts a member, or with no key an element of an array. A key needs no escapes. The text is
 * terminated again by the value that must follow. */
ALWAYS_INLINE void out_key(struct json_output *json, const char *key)
{
    size_t length = key ? strlen(key) : 0;
    buffer_reserve(json->text, length + strlen(",\"\":"));
    char *start = json->text->text, *at = start + json->text->length;
    *at = ',';
    at += json->needs_comma;
    if (key) {
        at[0] = '"';
        memcpy(at + 1, key, length + 1);
        at[length + 1] = '"';
        at[length + 2] = ':';
        at += length + strlen("\"\":");
    }
    json->text->length = (size_t)(at - start);
    json->needs_comma = true;
}

ALWAYS_INLINE void out_open(struct json_output *json, const char *key, char bracket)
{
    out_key(json, key);
    buffer_add_char(json->text, bracket);
    json->needs_comma = false;
}

ALWAYS_INLINE void out_close(struct json_output *json, char bracket)
{
    buffer_add_char(json->text, bracket);
    json->needs_comma = true;
}

ALWAYS_INLINE void out_null(struct json_output *json, const char *key)
{
    out_key(json, key);
    buffer_add(json->text, "null");
}

/* Opens an object or an array that exists, or else writes null. Returns `exists`. */
ALWAYS_INLINE bool out_open_if(struct json_output *json, const char *key, char bracket, bool exists)
{
    if (exists)
        out_open(json, key, bracket);
    else
        out_null(json, key);
    return exists;
}

ALWAYS_INLINE void out_bool(struct json_output *json, const char *key, bool value)
{
    out_key(json, key);
    buffer_add(json->text, value ? "true" : "false");
}

ALWAYS_INLINE void out_integer(struct json_output *json, const char *key, int64_t number)
{
    out_key(json, key);
    if (number >= 0 && number <= 9) /* as most are, which spares them a call */
        buffer_add_char(json->text, (char)('0' + number));
    else
        append_decimal(json->text, number);
}

/* null if the number is the one that stands for its absence. */
ALWAYS_INLINE void out_integer_unless(struct json_output *json, const char *key, int64_t number,
                                      int64_t absent)
{
    if (number == absent)
        out_null(json, key);
    else
        out_integer(json, key, number);
}

/* null for UNKNOWN. */
ALWAYS_INLINE void out_figure(struct json_output *json, const char *key, int64_t number)
{
    out_integer_unless(json, key, number, UNKNOWN);
}

/* null for NULL. */
ALWAYS_INLINE void out_string(struct json_output *json, const char *key, const char *text)
{
    out_key(json, key);
    if (text)
        append_json_string(json->text, slice_of(text));
    else
        buffer_add(json->text, "null");
}

/* null if it is empty. */
ALWAYS_INLINE void out_name(struct json_output *json, const char *key, struct slice name)
{
    out_key(json, key);
    if (name.length > 0)
        append_json_string(json->text, name);
    else
        buffer_add(json->text, "null");
}

#endif
