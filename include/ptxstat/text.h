/* Borrowed slices, owned buffers, and numbers as people read them. */
#ifndef PTXSTAT_TEXT_H
#define PTXSTAT_TEXT_H

#include "ptxstat/ascii.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* A figure that the input does not show. */
enum { UNKNOWN = -1 };

/* Borrowed text, not terminated. */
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

/* Owned text. Starts zeroed, is terminated once written to, and is released with free(text). */
struct buffer {
    char *text;
    size_t length, capacity;
};

/* Makes room for that many more bytes and a terminator. */
void buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_append(struct buffer *buffer, struct slice slice);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(struct buffer *buffer, const char *format,
                                                          va_list arguments);
void buffer_truncate(struct buffer *buffer, size_t length);
struct slice buffer_slice(const struct buffer *buffer);

bool is_printable_ascii(struct slice text);
/* Overwrites control characters and invalid UTF-8, so that the text is safe in any report. */
void make_printable(char *text, size_t length);
/* Characters, not bytes. */
size_t text_width(struct slice text);
/* The first `width` characters. */
struct slice text_prefix(struct slice text, size_t width);
/* Takes up to `width` characters off the text, breaking at a space where there is one. */
struct slice take_wrapped_line(struct slice *text, size_t width);
/* Appends at most `width` characters, with "..." in place of the middle. */
void buffer_append_clipped(struct buffer *buffer, struct slice text, size_t width);

/* Returned by value, so that `grouped(n).text` can be an argument of printf. */
struct number_text {
    char text[64];
};

/* "49152" */
struct number_text decimal(int64_t number);
/* "49,152" */
struct number_text grouped(int64_t number);
/* "49,152", or "unknown" */
struct number_text figure_text(int64_t number);
/* "1 kernel", "1,024 kernels" */
struct number_text counted(int64_t number, const char *noun);

/* Of the candidate seen so far and a new one, the likelier to be what `typed` meant. */
const char *nearer_word(const char *typed, const char *best, const char *candidate);

#endif
