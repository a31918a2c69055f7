/* Borrowed text. */
#ifndef PTXSTAT_BASE_SLICE_H
#define PTXSTAT_BASE_SLICE_H

#include "base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It is not terminated. */
struct slice {
    const char *text;
    size_t length;
};

struct slice slice_of(const char *text);
struct slice slice_between(const char *start, const char *end);
const char *slice_end(struct slice slice);
bool slice_equals(struct slice slice, const char *text);
bool slice_starts_with(struct slice slice, const char *prefix);
bool slice_ends_with(struct slice slice, const char *suffix);
/* NULL if absent. */
const char *slice_find(struct slice slice, const char *needle);
/* What follows the last `/` or `\`. */
struct slice slice_file_name(struct slice path);
struct slice slice_trimmed(struct slice slice);

/* For a class that is rare. It is written for the compiler to vectorise: no loop ends early, and
 * the bytes past the last whole block are tested as one more block, which overlaps. */
ALWAYS_INLINE bool any_byte_is(bool (*is_of_class)(char c), struct slice text)
{
    enum { BLOCK = 16 };
    uint8_t any = 0;
    size_t most = text.length < BLOCK ? text.length : text.length / BLOCK * BLOCK;
    for (size_t i = 0; i < most; i++)
        any |= is_of_class(text.text[i]) ? UINT8_MAX : 0;
    const char *last = text.text + text.length - MIN(text.length, BLOCK);
    for (size_t i = 0; i < BLOCK && text.length >= BLOCK; i++)
        any |= is_of_class(last[i]) ? UINT8_MAX : 0;
    return any;
}

#endif
