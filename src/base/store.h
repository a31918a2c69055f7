/* Keeps copies of structs of one type, where a million may all differ. A pool would then miss the
 * processor's cache with nearly every search. A store remembers only recent values, so equal ones
 * mostly share an address, but need not. */
#ifndef PTXSTAT_BASE_STORE_H
#define PTXSTAT_BASE_STORE_H

#include "base/arena.h"

#include <stddef.h>
#include <stdint.h>

struct recent_value {
    const void *copy; /* NULL if the place is free */
    uint32_t hash;
};

/* Starts zeroed. */
struct store {
    struct arena copies;
    struct recent_value *recent; /* by the low bits of a hash */
    size_t recent_count, copy_count;
};

/* As in a pool, the struct may have no padding. */
const void *store_keep(struct store *store, const void *value, size_t size);
void store_release(struct store *store);

#endif
