/* Small helpers for messages: numbers, plurals and "did you mean". */
#ifndef PTXSTAT_BASE_WORDING_H
#define PTXSTAT_BASE_WORDING_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* Returned by value, so that `grouped(n).text` can be an argument of printf. */
struct number_text {
    char text[64];
};

/* "49152" */
struct number_text decimal(int64_t number);
void append_decimal(struct buffer *text, int64_t number);
/* "49,152" */
struct number_text grouped(int64_t number);
void append_grouped(struct buffer *text, int64_t number);
size_t grouped_length(int64_t number);
/* "49,152", or "unknown" */
struct number_text figure_text(int64_t number);
/* "1 kernel", "1,024 kernels" */
struct number_text counted(int64_t number, const char *noun);

/* Of the candidate seen so far and a new one, the likelier to be what `typed` meant. */
const char *nearer_word(const char *typed, const char *best, const char *candidate);
/* Whether that word is near enough to be worth suggesting. */
bool could_be_meant(const char *typed, const char *word);

#endif
