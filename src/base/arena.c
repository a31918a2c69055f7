#include "base/arena.h"

#include "base/memory.h"
#include "base/slice.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 2 << 10, LARGEST_CHUNK_SIZE = 256 << 10 };

void *arena_take(struct arena *arena, size_t size)
{
    size = (size + sizeof(void *) - 1) & -sizeof(void *);
    if (arena->chunks.count == 0 || arena->chunk_used + size > arena->chunk_size) {
        arena->chunk_size =
            MAX(size, MIN(2 * arena->chunk_size + FIRST_CHUNK_SIZE, LARGEST_CHUNK_SIZE));
        arena->chunk_used = 0;
        APPEND(arena->chunks, prefaulted(allocated(malloc(arena->chunk_size)), arena->chunk_size));
    }
    arena->chunk_used += size;
    return LAST(arena->chunks) + arena->chunk_used - size;
}

const char *arena_copy(struct arena *arena, struct slice text)
{
    char *copy = arena_take(arena, text.length + 1);
    memcpy(copy, text.text, text.length);
    copy[text.length] = '\0';
    return copy;
}

void arena_adopt(struct arena *arena, struct arena other)
{
    FOR_EACH (char *, chunk, other.chunks)
        APPEND(arena->chunks, *chunk);
    if (other.chunks.count > 0) {
        arena->chunk_size = other.chunk_size;
        arena->chunk_used = other.chunk_used;
    }
    free(other.chunks.items);
}

void arena_clear(struct arena *arena)
{
    for (; arena->chunks.count > 1; arena->chunks.count--) {
        free(arena->chunks.items[arena->chunks.count - 2]);
        arena->chunks.items[arena->chunks.count - 2] = LAST(arena->chunks);
    }
    arena->chunk_used = 0;
}

void arena_release(struct arena *arena)
{
    FOR_EACH (char *, chunk, arena->chunks)
        free(*chunk);
    free(arena->chunks.items);
}
