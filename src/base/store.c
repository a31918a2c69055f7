#include "base/store.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Most stores belong to one small object file, so the table starts small. A value may stand in any
 * place of its group, so that a few that collide do not keep pushing each other out. */
enum { FIRST_RECENT = 128, MOST_RECENT = 2048, GROWTH = 4, GROUP_SIZE = 4 };

static void widen_memory(struct store *store)
{
    free(store->recent);
    store->recent_count = MAX(GROWTH * store->recent_count, FIRST_RECENT);
    store->recent = allocate(store->recent_count, sizeof *store->recent);
}

const void *store_keep(struct store *store, const void *value, size_t size)
{
    if (store->recent_count < MOST_RECENT && 2 * store->copy_count >= store->recent_count)
        widen_memory(store);
    uint32_t hash = hash_bytes(value, size);
    struct recent_value *group = &store->recent[hash * GROUP_SIZE & (store->recent_count - 1)];
    for (const struct recent_value *recent = group; recent < group + GROUP_SIZE; recent++)
        if (recent->hash == hash && recent->copy && memcmp(recent->copy, value, size) == 0)
            return recent->copy;
    const void *copy = memcpy(arena_take(&store->copies, size), value, size);
    group[store->copy_count++ % GROUP_SIZE] = (struct recent_value){copy, hash};
    return copy;
}

void store_release(struct store *store)
{
    arena_release(&store->copies);
    free(store->recent);
}
