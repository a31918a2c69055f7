/* Hands out many small pieces of memory that are all freed together. */
#ifndef PTXSTAT_BASE_ARENA_H
#define PTXSTAT_BASE_ARENA_H

#include "base/memory.h"
#include "base/slice.h"

#include <stddef.h>

/* Starts zeroed. */
struct arena {
    ARRAY(char *) chunks;
    size_t chunk_size, chunk_used; /* of the last */
};

/* It is aligned for a pointer. */
void *arena_take(struct arena *arena, size_t size);
/* With a zero byte after it. */
const char *arena_copy(struct arena *arena, struct slice text);
/* Takes over all of the other, which needs no release then. */
void arena_adopt(struct arena *arena, struct arena other);
/* Takes all pieces back, and keeps some memory for new ones. */
void arena_clear(struct arena *arena);
void arena_release(struct arena *arena);

#endif
