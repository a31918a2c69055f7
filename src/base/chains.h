/* Files numbers under keys that are small numbers too, such as a record's diagnostics under the
 * record's index. Keys that hold nothing cost little. */
#ifndef PTXSTAT_BASE_CHAINS_H
#define PTXSTAT_BASE_CHAINS_H

#include "base/memory.h"

#include <stddef.h>
#include <stdint.h>

/* Links are counted from 1, so that 0 can end a chain. */
struct chain_link {
    uint32_t value, next;
};

struct chain_ends {
    uint32_t first, last;
};

/* Starts zeroed. A key's values come back in the order in which they were added. */
struct chains {
    ARRAY(struct chain_ends) ends; /* by key */
    ARRAY(struct chain_link) links;
};

void chains_add(struct chains *chains, size_t key, size_t value);
/* Forgets the first of a key's values, which must have one. */
void chains_drop_first(struct chains *chains, size_t key);
/* Forgets all, and keeps the memory. */
void chains_clear(struct chains *chains);
void chains_release(struct chains *chains);

/* Asks the processor for what chain_first() will read. */
void chains_prefetch(const struct chains *chains, size_t key);
/* Both are NULL at the end of the chain, and valid until a value is added. */
const struct chain_link *chain_first(const struct chains *chains, size_t key);
const struct chain_link *chain_next(const struct chains *chains, const struct chain_link *link);

#define FOR_CHAIN(link, chains, key)                                                               \
    for (const struct chain_link *link = chain_first(chains, key); link;                           \
         link = chain_next(chains, link))

#endif
