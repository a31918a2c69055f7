#include "ptxstat/pool.h"

#include "ptxstat/memory.h"

#include <libiberty/hashtab.h>
#include <libiberty/objalloc.h>
#include <stdalign.h>
#include <string.h>

struct pool {
    htab_t table;
    struct objalloc *arena;
};

struct entry {
    hashval_t hash;
    uint32_t id, size;
    alignas(void *) char bytes[];
};

struct key {
    hashval_t hash;
    struct slice value;
};

static hashval_t hash_of_entry(const void *entry)
{
    return ((const struct entry *)entry)->hash;
}

static int entry_has_key(const void *stored, const void *wanted)
{
    const struct entry *entry = stored;
    const struct key *key = wanted;
    return entry->hash == key->hash && entry->size == key->value.length &&
           memcmp(entry->bytes, key->value.text, entry->size) == 0;
}

static struct key key_for(struct slice value)
{
    return (struct key){iterative_hash(value.text, value.length, 0), value};
}

static const struct entry *entry_of(const void *value)
{
    return (const void *)((const char *)value - offsetof(struct entry, bytes));
}

struct pool *pool_create(void)
{
    struct pool *pool = allocate(1, sizeof *pool);
    pool->table = htab_create_alloc(61, hash_of_entry, entry_has_key, NULL, allocate, free);
    pool->arena = allocated(objalloc_create());
    return pool;
}

void pool_destroy(struct pool *pool)
{
    if (!pool)
        return;
    htab_delete(pool->table);
    objalloc_free(pool->arena);
    free(pool);
}

const void *pool_intern(struct pool *pool, const void *bytes, size_t size)
{
    struct key key = key_for((struct slice){size > 0 ? bytes : "", size});
    void **slot = htab_find_slot_with_hash(pool->table, &key, key.hash, INSERT);
    if (!*slot) {
        struct entry *entry =
            allocated(_objalloc_alloc(pool->arena, sizeof *entry + size + 1));
        *entry = (struct entry){key.hash, (uint32_t)pool_count(pool) - 1, (uint32_t)size};
        memcpy(entry->bytes, key.value.text, size);
        entry->bytes[size] = '\0';
        *slot = entry;
    }
    return ((const struct entry *)*slot)->bytes;
}

const char *pool_text(struct pool *pool, struct slice text)
{
    if (is_printable_ascii(text))
        return pool_intern(pool, text.text, text.length);
    struct buffer copy = {0};
    buffer_append(&copy, text);
    make_printable(copy.text, copy.length);
    const char *result = pool_intern(pool, copy.text, copy.length);
    free(copy.text);
    return result;
}

bool pool_add(struct pool *pool, const void *bytes, size_t size)
{
    size_t count = pool_count(pool);
    return pool_id(pool_intern(pool, bytes, size)) == count;
}

const void *pool_find(const struct pool *pool, struct slice value)
{
    struct key key = key_for(value);
    const struct entry *entry = htab_find_with_hash(pool->table, &key, key.hash);
    return entry ? entry->bytes : NULL;
}

size_t pool_count(const struct pool *pool)
{
    return htab_elements(pool->table);
}

uint32_t pool_id(const void *value)
{
    return entry_of(value)->id;
}

size_t pool_size(const void *value)
{
    return entry_of(value)->size;
}
