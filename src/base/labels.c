#include "base/labels.h"

#include "base/memory.h"
#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

static int by_text(const void *a, const void *b)
{
    const struct atom *const *one = a, *const *other = b;
    return *one == *other ? 0 : strcmp((*one)->text, (*other)->text);
}

const struct labels *labels_keep(struct pool *pool, struct label_list *list)
{
    if (list->count == 0)
        return NULL;
    SORT(*list, by_text);
    size_t count = 1;
    for (size_t i = 1; i < list->count; i++)
        if (by_text(&list->items[i], &list->items[count - 1]) != 0)
            list->items[count++] = list->items[i];
    list->count = 0;
    return pool_array(pool, list->items, count, sizeof *list->items);
}

const struct atom *labels_first(const struct labels *set)
{
    return set ? set->items[0] : NULL;
}

int labels_order(const struct labels *one, const struct labels *other)
{
    int order = ORDER(labels_count(one), labels_count(other));
    for (size_t i = 0; order == 0 && i < labels_count(one); i++)
        order = by_text(&one->items[i], &other->items[i]);
    return order;
}

bool labels_contain(const struct labels *set, const struct atom *label)
{
    return set && bsearch(&label, set->items, set->count, sizeof *set->items, by_text);
}
