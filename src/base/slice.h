/* Borrowed text. */
#ifndef PTXSTAT_BASE_SLICE_H
#define PTXSTAT_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>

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

#endif
