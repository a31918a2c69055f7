/* Keeps one copy of each distinct value. A build repeats its names and figures many times over,
 * so this is what keeps memory small, and it makes equality a comparison of pointers. */
#ifndef PTXSTAT_BASE_POOL_H
#define PTXSTAT_BASE_POOL_H

#include "base/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pool;

/* A pool's copy of a value. Two atoms of one pool are equal exactly if their addresses are. */
struct atom {
    uint32_t id;     /* a pool numbers its atoms from 0, in order of arrival */
    uint32_t length; /* without the zero byte that follows the text */
    char text[];
};

/* A pool compares bytes, so a struct that is kept in one may have no padding. Between these two
 * marks, the compiler refuses a struct that has any. */
#define BEGIN_UNPADDED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_UNPADDED _Pragma("GCC diagnostic pop")

struct pool *pool_create(void);
void pool_destroy(struct pool *pool);
/* Makes it as new. That takes no longer than filling it did. */
void pool_clear(struct pool *pool);

const struct atom *pool_atom(struct pool *pool, const void *bytes, size_t size);
/* The same for text from outside, which is made printable first. */
const struct atom *pool_text(struct pool *pool, struct slice text);
/* The same for a struct: the address of the pool's copy. */
const void *pool_value(struct pool *pool, const void *bytes, size_t size);
/* The same for a `struct { size_t count; T items[]; }` with these items. NULL if there are none. */
const void *pool_array(struct pool *pool, const void *items, size_t count, size_t item_size);
/* For a pool that is used as a set: adds the value, and says whether it was new. */
bool pool_add(struct pool *pool, const void *bytes, size_t size);
/* NULL if the pool has no such value. */
const struct atom *pool_find(const struct pool *pool, struct slice value);

/* A search in a large pool waits for memory. Where the texts are known ahead, another thread can
 * find their hash_bytes(), and the processor can be asked early for that part of the table. */
void pool_prefetch(const struct pool *pool, uint32_t hash);
const struct atom *pool_hashed_text(struct pool *pool, struct slice text, uint32_t hash);

size_t pool_count(const struct pool *pool);
const struct atom *pool_at(const struct pool *pool, size_t id);

/* NULL for no atom. */
const char *atom_text(const struct atom *atom);
/* False for no atom. */
bool atom_equals(const struct atom *atom, struct slice text);
/* Empty for no atom. */
struct slice atom_slice(const struct atom *atom);

#endif
