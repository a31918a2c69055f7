/* Values lie in an arena, under an open-addressed table. It is not libiberty's hashtab: that keeps
 * no hashes in its slots, so every probe and every resize reads the values, and a large run spent
 * a sixth of its time on that and on iterative_hash. */
#include "base/pool.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/printable.h"
#include "base/slice.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 64 };

static_assert(offsetof(struct atom, text) % sizeof(void *) == 0, "a pooled struct is aligned");

struct slot {
    uint32_t hash;
    uint32_t number; /* an atom's id plus 1; 0 if the slot is free */
};

struct pool {
    struct slot *slots;
    size_t slot_count; /* a power of two, at least half as many again as the atoms */
    ARRAY(const struct atom *) atoms;
    struct arena arena;
    struct buffer scratch;
};

/* The value's slot, or the free one where it belongs. */
static struct slot *slot_for(const struct pool *pool, struct slice value, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        struct slot *slot = &pool->slots[place & (pool->slot_count - 1)];
        if (slot->number == 0)
            return slot;
        if (slot->hash != hash)
            continue;
        if (atom_equals(pool->atoms.items[slot->number - 1], value))
            return slot;
    }
}

static void double_table(struct pool *pool)
{
    size_t count = 2 * pool->slot_count;
    struct slot *slots = prefaulted(allocate(count, sizeof *slots), count * sizeof *slots);
    for (const struct slot *old = pool->slots; old < pool->slots + pool->slot_count; old++) {
        size_t place = old->hash & (count - 1);
        while (old->number > 0 && slots[place].number > 0)
            place = (place + 1) & (count - 1);
        if (old->number > 0)
            slots[place] = *old;
    }
    free(pool->slots);
    pool->slots = slots;
    pool->slot_count = count;
}

static const struct atom *insert(struct pool *pool, struct slot *slot, struct slice value,
                                 uint32_t hash)
{
    assert(value.length < UINT32_MAX);
    struct atom *atom = arena_take(&pool->arena, sizeof *atom + value.length + 1);
    *atom = (struct atom){(uint32_t)pool->atoms.count, (uint32_t)value.length};
    memcpy(atom->text, value.text, value.length);
    atom->text[value.length] = '\0';

    APPEND(pool->atoms, atom);
    *slot = (struct slot){hash, atom->id + 1};
    if (3 * pool->atoms.count > 2 * pool->slot_count)
        double_table(pool);
    return atom;
}

static const struct atom *atom_in(const struct pool *pool, const struct slot *slot)
{
    return slot->number > 0 ? pool->atoms.items[slot->number - 1] : NULL;
}

struct pool *pool_create(void)
{
    struct pool *pool = allocate(1, sizeof *pool);
    pool->slots = allocate(FIRST_SLOT_COUNT, sizeof *pool->slots);
    pool->slot_count = FIRST_SLOT_COUNT;

    return pool;
}

void pool_destroy(struct pool *pool)
{
    if (!pool)
        return;
    arena_release(&pool->arena);
    free(pool->atoms.items);
    free(pool->slots);
    free(pool->scratch.text);
    free(pool);
}

void pool_clear(struct pool *pool)
{
    pool->slot_count = FIRST_SLOT_COUNT;
    memset(pool->slots, 0, pool->slot_count * sizeof *pool->slots);
    pool->atoms.count = 0;
    arena_clear(&pool->arena);
}

const struct atom *pool_atom(struct pool *pool, const void *bytes, size_t size)
{
    struct slice value = {size > 0 ? bytes : "", size};
    uint32_t hash = hash_bytes(bytes, size);
    struct slot *slot = slot_for(pool, value, hash);
    return slot->number > 0 ? atom_in(pool, slot) : insert(pool, slot, value, hash);
}

const struct atom *pool_hashed_text(struct pool *pool, struct slice text, uint32_t hash)
{
    struct slot *slot = slot_for(pool, text, hash);
    if (slot->number > 0)
        return atom_in(pool, slot);
    if (is_printable_ascii(text))
        return insert(pool, slot, text, hash);
    struct buffer copy = {0};
    buffer_append(&copy, text);
    make_printable(copy.text, copy.length);
    const struct atom *result = pool_atom(pool, copy.text, copy.length);
    free(copy.text);
    return result;
}

const struct atom *pool_text(struct pool *pool, struct slice text)
{
    return pool_hashed_text(pool, text, hash_bytes(text.text, text.length));
}

const void *pool_value(struct pool *pool, const void *bytes, size_t size)
{
    return pool_atom(pool, bytes, size)->text;
}

const void *pool_array(struct pool *pool, const void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return NULL;
    buffer_truncate(&pool->scratch, 0);
    buffer_append(&pool->scratch, (struct slice){(const char *)&count, sizeof count});
    buffer_append(&pool->scratch, (struct slice){items, count * item_size});
    return pool_value(pool, pool->scratch.text, pool->scratch.length);
}

bool pool_add(struct pool *pool, const void *bytes, size_t size)
{
    size_t count = pool_count(pool);
    return pool_atom(pool, bytes, size)->id == count;
}

const struct atom *pool_find(const struct pool *pool, struct slice value)
{
    return atom_in(pool, slot_for(pool, value, hash_bytes(value.text, value.length)));
}

void pool_prefetch(const struct pool *pool, uint32_t hash)
{
    __builtin_prefetch(&pool->slots[hash & (pool->slot_count - 1)]);
}

size_t pool_count(const struct pool *pool)
{
    return pool->atoms.count;
}

const struct atom *pool_at(const struct pool *pool, size_t id)
{
    assert(id < pool->atoms.count);
    return pool->atoms.items[id];
}

const char *atom_text(const struct atom *atom)
{
    return atom ? atom->text : NULL;
}

bool atom_equals(const struct atom *atom, struct slice text)
{
    return atom && atom->length == text.length && memcmp(atom->text, text.text, text.length) == 0;
}

struct slice atom_slice(const struct atom *atom)
{
    return atom ? (struct slice){atom->text, atom->length} : slice_of("");
}
