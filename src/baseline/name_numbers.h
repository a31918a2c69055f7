/* Numbers the forms in which names are compared, so that alike names of both sides get one number.
 */
#ifndef PTXSTAT_BASELINE_NAME_NUMBERS_H
#define PTXSTAT_BASELINE_NAME_NUMBERS_H

#include "base/pool.h"
#include "baseline/likeness.h"
#include "model/program.h"

#include <stddef.h>
#include <stdint.h>

struct name_numbers {
    const struct pool *known; /* the baseline's names: most forms are one, and get its id */
    struct pool *others;
    size_t thread_count;
};

/* Some entries of a list. */
struct entry_choice {
    const struct entry *entries;
    uint32_t *items; /* indexes */
    size_t count, capacity;
};

/* Writes `numbers` at the chosen indexes. */
void number_names(uint32_t *numbers, struct name_numbers *names, const struct entry_choice *choice,
                  enum likeness likeness);

#endif
