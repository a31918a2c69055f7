#include "report/order.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "base/sort.h"
#include "check/outcome.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "model/program.h"
#include "names/normalise.h"

#include <stdlib.h>
#include <string.h>

enum { NAMES_PER_TURN = 2048 };

struct ordering {
    const struct outcome *outcome;
    /* The normal form of each name, numbered as the names stand in the program. */
    ARRAY(struct sorted_text) names;
    ARRAY(uint32_t) starts;    /* by that number: its first result; and then the end of the last */
    struct arena normal_names; /* those that are no name as it stands */
    const struct result **by_name; /* with the results of each name in order */
};

static int by_target_source_and_figures(const void *a, const void *b)
{
    const struct entry *one = (*(const struct result *const *)a)->entry,
                       *other = (*(const struct result *const *)b)->entry;
    int order =
        ORDER(target_rank(usage_target(one->usage)), target_rank(usage_target(other->usage)));
    if (order == 0)
        order = strcmp(atom_slice(labels_first(one->sources)).text,
                       atom_slice(labels_first(other->sources)).text);
    size_t count;
    const struct usage_field *fields = usage_fields(&count);
    for (size_t i = 0; i < count && order == 0; i++)
        order = ORDER(usage_get(one->usage, &fields[i]), usage_get(other->usage, &fields[i]));
    return order != 0 ? order : strcmp(one->name->text, other->name->text);
}

static void list_names(struct ordering *ordering)
{
    const struct program *program = ordering->outcome->plan->program;
    const struct entry_list *entries = &program->entries;
    for (uint32_t i = 0; i < entries->count; i += (uint32_t)namesakes_of(program, i).count) {
        APPEND(ordering->names, (struct sorted_text){entries->items[i].name->text,
                                                     .number = (uint32_t)ordering->starts.count});
        APPEND(ordering->starts, i);
    }
    APPEND(ordering->starts, (uint32_t)entries->count);
}

/* Most names are their own normal form, and need no copy. */
static void normalise_names(struct ordering *ordering, struct turn turn)
{
    struct buffer normal = {0};
    for (size_t i = turn.first; i < turn.end; i++) {
        struct sorted_text *name = &ordering->names.items[i];
        normalise_name(&normal, name->text);
        if (strcmp(normal.text, name->text) != 0)
            name->text = arena_copy(turn.desk, buffer_slice(&normal));
    }
    free(normal.text);
}

static void sort_results(const struct result **first, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (by_target_source_and_figures(&first[i - 1], &first[i]) > 0) {
            qsort(first, count, sizeof *first, by_target_source_and_figures);
            return;
        }
    }
}

/* This is done before the names are sorted, while neighbours still lie together in memory. */
static void prepare_names(void *context, struct turn turn)
{
    struct ordering *ordering = context;
    const uint32_t *starts = ordering->starts.items;
    normalise_names(ordering, turn);
    for (uint32_t i = starts[turn.first]; i < starts[turn.end]; i++)
        ordering->by_name[i] = &ordering->outcome->results.items[i];
    for (size_t name = turn.first; name < turn.end; name++)
        sort_results(ordering->by_name + starts[name], starts[name + 1] - starts[name]);
}

static void keep_normal_names(void *context, void *desk)
{
    arena_adopt(&((struct ordering *)context)->normal_names, *(struct arena *)desk);
}

static const struct result **join_in_order(const struct ordering *ordering)
{
    const struct result **ordered = allocate(ordering->outcome->results.count, sizeof *ordered);
    size_t count = 0, first_namesake = 0;
    FOR_EACH (const struct sorted_text, name, ordering->names) {
        const uint32_t *start = &ordering->starts.items[name->number];
        if (!name->is_repeat)
            first_namesake = count;
        for (uint32_t i = start[0]; i < start[1]; i++)
            ordered[count++] = ordering->by_name[i];
        if (name->is_repeat && (name == &LAST(ordering->names) || !name[1].is_repeat))
            sort_results(ordered + first_namesake, count - first_namesake);
    }
    return ordered;
}

const struct result **results_in_order(const struct outcome *outcome)
{
    size_t threads = outcome->plan->policy->threads;
    struct ordering ordering = {
        outcome, .by_name = allocate(outcome->results.count, sizeof *ordering.by_name)};
    list_names(&ordering);
    run_relay_on(threads, (struct relay){ordering.names.count, NAMES_PER_TURN, &ordering,
                                         sizeof(struct arena), .work = prepare_names,
                                         .clear_up = keep_normal_names});
    sort_texts(ordering.names.items, ordering.names.count, threads);
    const struct result **ordered = join_in_order(&ordering);

    arena_release(&ordering.normal_names);
    free(ordering.names.items);
    free(ordering.starts.items);
    free(ordering.by_name);
    return ordered;
}
