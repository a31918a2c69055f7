#include "base/chains.h"

#include "base/memory.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

void chains_add(struct chains *chains, size_t key, size_t value)
{
    assert(value <= UINT32_MAX && chains->links.count < UINT32_MAX);
    while (chains->ends.count <= key)
        APPEND(chains->ends, (struct chain_ends){0});
    APPEND(chains->links, (struct chain_link){.value = (uint32_t)value});
    struct chain_ends *ends = &chains->ends.items[key];
    uint32_t added = (uint32_t)chains->links.count;
    if (ends->first == 0)
        ends->first = added;
    else
        chains->links.items[ends->last - 1].next = added;
    ends->last = added;
}

void chains_drop_first(struct chains *chains, size_t key)
{
    const struct chain_link *first = chain_first(chains, key);
    assert(first);
    chains->ends.items[key].first = first->next;
}

void chains_clear(struct chains *chains)
{
    chains->ends.count = chains->links.count = 0;
}

void chains_release(struct chains *chains)
{
    free(chains->ends.items);
    free(chains->links.items);
}

static const struct chain_link *link_numbered(const struct chains *chains, uint32_t number)
{
    return number > 0 ? &chains->links.items[number - 1] : NULL;
}

void chains_prefetch(const struct chains *chains, size_t key)
{
    if (key < chains->ends.count)
        __builtin_prefetch(&chains->ends.items[key]);
}

const struct chain_link *chain_first(const struct chains *chains, size_t key)
{
    return key < chains->ends.count ? link_numbered(chains, chains->ends.items[key].first) : NULL;
}

const struct chain_link *chain_next(const struct chains *chains, const struct chain_link *link)
{
    return link_numbered(chains, link->next);
}
