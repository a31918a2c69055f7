/* Sets of strings, such as a kernel's sources. NULL is the empty set. */
#ifndef PTXSTAT_BASE_LABELS_H
#define PTXSTAT_BASE_LABELS_H

#include "base/pool.h"

#include <stdbool.h>
#include <stddef.h>

/* Sorted by text, and kept in a pool, so two equal sets of one pool have one address. */
struct labels {
    size_t count;
    const struct atom *items[];
};

/* Labels on their way into a set, in any order and with repeats. Starts zeroed. */
struct label_list {
    const struct atom **items;
    size_t count, capacity;
};

/* Empties the list, and keeps its memory. */
const struct labels *labels_keep(struct pool *pool, struct label_list *list);

static inline size_t labels_count(const struct labels *set)
{
    return set ? set->count : 0;
}

/* NULL for the empty set. */
const struct atom *labels_first(const struct labels *set);
int labels_order(const struct labels *one, const struct labels *other);
/* Compares text, so the label may be of another pool. */
bool labels_contain(const struct labels *set, const struct atom *label);

#endif
