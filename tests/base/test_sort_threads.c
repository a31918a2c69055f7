/* The sort of texts agrees with strcmp(), whatever they share. */
#include "unit.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

/* Each text is a start that all share, and then up to `most_parts` of the first `kinds` parts. */
static const struct row {
    size_t count, shared_length;
    int kinds, most_parts;
} rows[] = {
    {0, 0, 1, 1},     {1, 0, 2, 3},     {9, 7, 2, 2},       {500, 8, 1, 40},
    {500, 300, 3, 4}, {20000, 0, 1, 0}, {20000, 13, 6, 12}, {20000, 0, 2, 30},
};

static const char *random_text(struct arena *arena, const struct row *row, uint64_t *seed)
{
    static const char *const parts[] = {"a", "b", "\xff", "_ZN3cub6detail", "\x01", "aaaaaaaa"};
    struct buffer text = {0};
    buffer_printf(&text, "%*s", (int)row->shared_length, "");
    for (int left = random_below(seed, row->most_parts + 1); left > 0; left--)
        buffer_add(&text, parts[random_below(seed, row->kinds)]);
    const char *copy = arena_copy(arena, buffer_slice(&text));
    free(text.text);
    return copy;
}

static int by_strcmp(const void *a, const void *b)
{
    const struct sorted_text *one = a, *other = b;
    int order = strcmp(one->text, other->text);
    return order != 0 ? order : ORDER(one->number, other->number);
}

static void texts_come_in_order_with_their_repeats_marked(void **state)
{
    const struct row *row = *state;
    struct arena arena = {0};
    struct sorted_text *items = allocate(row->count, sizeof *items),
                       *expected = allocate(row->count, sizeof *expected);
    uint64_t seed = row->count;
    for (uint32_t i = 0; i < row->count; i++)
        items[i] = expected[i] = (struct sorted_text){random_text(&arena, row, &seed), .number = i};
    sort_texts(items, row->count, 3);
    qsort(expected, row->count, sizeof *expected, by_strcmp);
    for (size_t i = 0; i < row->count; i++) {
        assert_int_equal(items[i].number, expected[i].number);
        assert_int_equal(items[i].is_repeat,
                         i > 0 && strcmp(items[i - 1].text, items[i].text) == 0);
    }
    free(items);
    free(expected);
    arena_release(&arena);
}

int main(void)
{
    return RUN_ROWS(texts_come_in_order_with_their_repeats_marked, rows);
}
