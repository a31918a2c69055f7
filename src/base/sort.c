/* A quicksort on eight bytes of each text at a time, which stand in its item. Mangled names share
 * long starts and lie all over memory, so with strcmp() nearly every comparison missed the cache.
 */
#include "base/sort.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>
#include <string.h>

enum { FEW = 8, WORTH_A_THREAD = 8192, MOST_SPLITS = 64, KEY_SIZE = sizeof(uint64_t) };

/* Items whose texts agree in their first `depth` bytes. The keys hold the next. */
struct range {
    struct sorted_text *items;
    size_t count, depth;
    int splits; /* that led to it; too many show that the pivots are unlucky */
    struct threads *threads;
};

static uint64_t key_at(const char *text)
{
    uint64_t key = 0;
    for (size_t i = 0; i < KEY_SIZE; i++) {
        key = key << 8 | (uint8_t)*text;
        text += *text != '\0';
    }
    return key;
}

static void load_keys(struct range range)
{
    enum { AHEAD = 16 };
    for (size_t i = 0; i < range.count; i++) {
        __builtin_prefetch(range.items[MIN(i + AHEAD, range.count - 1)].text + range.depth);
        range.items[i].key = key_at(range.items[i].text + range.depth);
    }
}

static int by_text(const struct sorted_text *one, const struct sorted_text *other, size_t depth)
{
    return one->key != other->key ? ORDER(one->key, other->key)
                                  : strcmp(one->text + depth, other->text + depth);
}

static int by_text_and_number(const void *a, const void *b, void *depth)
{
    const struct sorted_text *one = a, *other = b;
    int order = by_text(one, other, *(const size_t *)depth);
    return order != 0 ? order : ORDER(one->number, other->number);
}

static void sort_plainly(struct range range)
{
    if (range.count > 1)
        qsort_r(range.items, range.count, sizeof *range.items, by_text_and_number, &range.depth);
    for (size_t i = 0; i < range.count; i++)
        range.items[i].is_repeat =
            i > 0 && by_text(&range.items[i - 1], &range.items[i], range.depth) == 0;
}

static uint64_t pivot_of(struct range range)
{
    uint64_t first = range.items[range.count / 4].key, second = range.items[range.count / 2].key,
             third = range.items[range.count / 4 * 3].key;
    return MAX(MIN(first, second), MIN(MAX(first, second), third));
}

/* Moves the items whose keys are at most the bound into a range of their own. It has no branch on
 * a key, as that would be guessed wrong half the time. */
static struct range take_front(struct range *range, uint64_t bound)
{
    struct sorted_text *items = range->items;
    size_t taken = 0;
    for (size_t i = 0; i < range->count; i++) {
        struct sorted_text item = items[i];
        items[i] = items[taken];
        items[taken] = item;
        taken += item.key <= bound;
    }
    struct range front = *range;
    front.count = taken;
    range->items += taken;
    range->count -= taken;
    return front;
}

static bool has_one_key(struct range range)
{
    for (size_t i = 1; i < range.count; i++)
        if (range.items[i].key != range.items[0].key)
            return false;
    return true;
}

/* Passes over what all the texts share. False if that is all of them. */
static bool find_difference(struct range *range)
{
    while (has_one_key(*range)) {
        if ((range->items->key & UINT8_MAX) == 0)
            return false;
        range->depth += KEY_SIZE;
        load_keys(*range);
    }
    return true;
}

static void sort_range(struct range range);

static bool sort_part(void *context, size_t index, struct error *error)
{
    (void)error;
    sort_range(((const struct range *)context)[index]);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_SPLITS
static void sort_range(struct range range)
{
    if (range.count <= FEW || range.splits++ == MOST_SPLITS || !find_difference(&range)) {
        sort_plainly(range);
        return;
    }
    uint64_t pivot = pivot_of(range);
    struct range parts[] = {range, range};
    parts[0] = take_front(&parts[1], pivot);
    if (parts[1].count == 0) { /* The pivot is the largest key, so it gets a part of its own. */
        parts[1] = parts[0];
        parts[0] = take_front(&parts[1], pivot - 1);
    }
    struct error unused;
    if (range.count >= WORTH_A_THREAD) {
        run_loop(range.threads, (struct loop){.count = 2, .context = parts, .work = sort_part},
                 &unused);
    } else {
        sort_range(parts[0]);
        sort_range(parts[1]);
    }
}

void sort_texts(struct sorted_text *items, size_t count, size_t thread_count)
{
    struct threads threads;
    threads_allow(&threads, thread_count);
    struct range all = {items, count, .threads = &threads};
    load_keys(all);
    sort_range(all);
}
