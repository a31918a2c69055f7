/* It works in passes, from the surest likeness to the loosest. A pass takes one name at a time.
 * It files the baseline's entries of that name by target and source, and looks the new ones up. */
#include "baseline/pairing.h"

#include "base/chains.h"
#include "base/error.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "baseline/baseline.h"
#include "baseline/likeness.h"
#include "baseline/name_numbers.h"
#include "baseline/path_tree.h"
#include "baseline/sources.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "model/program.h"
#include "policy/plan.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* How far apart the sources of a pair may be. Each allows all that the ones before it do. */
enum reach { SAME_SOURCE, SAME_FILE_NAME, ANY_SOURCE };

static const struct pass {
    enum likeness likeness;
    enum reach reach;
    bool same_figures;
    bool shares_entries; /* one entry may stand for several files, and pair with each */
    const char *guess;
} passes[] = {
    {SAME_NAME, SAME_SOURCE, true, true, NULL},
    {SAME_BUT_LAMBDAS, SAME_SOURCE, true, false, "its lambdas were renumbered"},
    {SAME_NAME, SAME_SOURCE, false, true, NULL},
    {SAME_NAME, SAME_FILE_NAME, true, true, NULL},
    {SAME_BUT_LAMBDAS, SAME_FILE_NAME, true, false, "its lambdas were renumbered"},
    {SAME_NAME, SAME_FILE_NAME, false, true, NULL},
    {SAME_NAME, ANY_SOURCE, true, false, NULL},
    {SAME_NAME, ANY_SOURCE, false, false, "it moved to another file"},
    {SAME_BUT_LAMBDAS, SAME_FILE_NAME, false, false, "its lambdas were renumbered"},
    {SAME_BUT_PARAMETERS, SAME_FILE_NAME, false, false, "its parameters changed"},
    {SAME_TEMPLATE, SAME_FILE_NAME, false, false, "its template arguments changed"},
    {SAME_PLACE, ANY_SOURCE, false, false, "it was renamed, and stands on the same line"},
};

/* These stand in a key beside the nodes of the path tree. */
#define UNPROVEN_SOURCE UINT32_MAX
#define SOME_PROVEN_SOURCE (UINT32_MAX - 1)
#define SOME_REBUILT_SOURCE (UINT32_MAX - 2)

BEGIN_UNPADDED

struct key {
    uint32_t home; /* a source, or in the last step a name's number */
    int32_t target;
    uint16_t is_function, is_compiled_function; /* a log and a file count its spills differently */
    int32_t registers, smem, stack, spill;      /* 0 unless the pass asks for the same figures */
};

END_UNPADDED

struct side {
    const struct plan *plan;
    const struct entry_list *entries;
    uint32_t *same_name, *loose_name; /* by entry: the numbers of its name's forms */
    struct entry_choice open;         /* the entries that take part in the pass at hand */
    struct chains by_name;            /* those, by the number of their name */
    uint32_t *pairings;               /* by entry */
    const struct node_cache *nodes;
    bool has_unproven_source;
};

/* A node of the path tree, with what orders it among an entry's. */
struct listed_node {
    uint32_t node, depth;
    uint32_t source; /* its place among the entry's, which are sorted by their text */
};

struct pairer {
    struct side before, after;
    struct pairs *pairs;
    struct name_numbers names;
    const struct baseline *baseline;
    const struct sources *sources;
    size_t comparisons;

    const struct pass *pass;
    /* The index of the name at hand. */
    struct pool *keys;
    struct chains filed; /* by a key's id: entries of the baseline */
    ARRAY(uint32_t) namesakes;
    ARRAY(struct listed_node) nodes;
};

struct candidate {
    uint32_t entry; /* NO_INDEX while there is none */
    int64_t distance;
    size_t rivals; /* how many were seen that no source tells from it */
};

static void start_side(struct pairer *pairer, struct side *side, const struct plan *plan,
                       const struct node_cache *nodes)
{
    const struct entry_list *entries = &plan->program->entries;
    *side = (struct side){.plan = plan,
                          .nodes = nodes,
                          .entries = entries,
                          .same_name = allocate(entries->count, sizeof(uint32_t)),
                          .loose_name = allocate(entries->count, sizeof(uint32_t)),
                          .open.entries = entries->items,
                          .pairings = allocate(entries->count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < entries->count; i++) {
        side->has_unproven_source |= !entries->items[i].sources;
        if (plan_selects(plan, &entries->items[i]))
            APPEND(side->open, i);
    }
    number_names(side->same_name, &pairer->names, &side->open, SAME_NAME);
}

static void release_side(struct side *side)
{
    free(side->same_name);
    free(side->loose_name);
    free(side->open.items);
    chains_release(&side->by_name);
    free(side->pairings);
}

/* Lists the nodes of an entry's sources: the whole paths, and their endings if the pass allows. */
static void list_nodes(struct pairer *pairer, const struct side *side, const struct entry *entry)
{
    const struct path_node *tree = pairer->sources->tree.nodes.items;
    assert(tree || !entry->sources);
    pairer->nodes.count = 0;
    for (size_t i = 0; entry->sources && i < entry->sources->count; i++) {
        uint32_t node = node_of(side->nodes, entry->sources->items[i]);
        do {
            APPEND(pairer->nodes, (struct listed_node){node, tree[node].depth, (uint32_t)i});
            node = tree[node].parent;
        } while (node != NO_INDEX && pairer->pass->reach > SAME_SOURCE);
    }
}

static struct key key_of(const struct pairer *pairer, const struct side *side, size_t index)
{
    const struct entry *entry = &side->entries->items[index];
    const struct pass *pass = pairer->pass;
    struct key key = {
        .target = target_rank(usage_target(entry->usage)),
        .is_function = entry->is_function,
        .is_compiled_function = entry->is_function && entry->usage->is_compiled,
    };
    if (pass->same_figures) {
        key.registers = entry->usage->registers;
        key.smem = entry->usage->smem_user;
        key.stack = entry->usage->stack;
        key.spill = usage_spill(entry->usage);
    }
    return key;
}

static bool is_left_over(const struct side *side, size_t index)
{
    return side->pairings[index] == 0 && plan_selects(side->plan, &side->entries->items[index]);
}

static bool is_open(const struct side *side, size_t index, const struct pass *pass)
{
    uint32_t pairings = side->pairings[index];
    return is_left_over(side, index) ||
           (pass->shares_entries && pairings > 0 &&
            pairings < labels_count(side->entries->items[index].sources));
}

static void file_under(struct pairer *pairer, struct key key, uint32_t source, size_t index)
{
    key.home = source;
    chains_add(&pairer->filed, pool_atom(pairer->keys, &key, sizeof key)->id, index);
}

/* A kernel has another name only if it is gone under its old one. So it must have been compiled
 * again, and a report that only carried it along does not show that. */
static bool could_have_partner(const struct pairer *pairer, size_t index)
{
    const struct entry *entry = &pairer->before.entries->items[index];
    if (pairer->pass->likeness == SAME_NAME || pairer->pass->same_figures)
        return true;
    if (pairer->pass->likeness == SAME_PLACE && !(entry->traits && entry->traits->place.file))
        return false;
    bool is_proven = entry->sources && pairer->sources->are_known;
    return is_proven ? may_be_rebuilt(pairer->sources, entry)
                     : !stored_facts_of(pairer->baseline, index).is_carried;
}

static void file_entry(struct pairer *pairer, size_t index)
{
    const struct pass *pass = pairer->pass;
    const struct entry *entry = &pairer->before.entries->items[index];
    struct key key = key_of(pairer, &pairer->before, index);
    if (!entry->sources)
        file_under(pairer, key, UNPROVEN_SOURCE, index);
    else if (pairer->after.has_unproven_source)
        file_under(pairer, key, SOME_PROVEN_SOURCE, index);
    /* A namesake in a file that was not rebuilt is still there, so it has not moved. */
    if (entry->sources && pass->reach == ANY_SOURCE &&
        (pass->same_figures || may_be_rebuilt(pairer->sources, entry)))
        file_under(pairer, key, SOME_REBUILT_SOURCE, index);
    list_nodes(pairer, &pairer->before, entry);
    FOR_EACH (const struct listed_node, listed, pairer->nodes)
        file_under(pairer, key, listed->node, index);
}

/* Keeps in `best` the nearest by figures of those filed under one source. */
static void search_source(struct pairer *pairer, struct key key, uint32_t source,
                          size_t after_index, struct candidate *best)
{
    key.home = source;
    const struct atom *known =
        pool_find(pairer->keys, (struct slice){(const char *)&key, sizeof key});
    if (!known)
        return;
    for (const struct chain_link *first; (first = chain_first(&pairer->filed, known->id)) &&
                                         !is_open(&pairer->before, first->value, pairer->pass);)
        chains_drop_first(&pairer->filed, known->id);
    const struct entry *after = &pairer->after.entries->items[after_index];

    FOR_CHAIN (link, &pairer->filed, known->id) {
        const struct entry *before = &pairer->before.entries->items[link->value];
        if (++pairer->comparisons > MAX_COMPARISONS)
            return;
        if (!is_open(&pairer->before, link->value, pairer->pass) ||
            (pairer->before.pairings[link->value] > 0 && pairer->after.pairings[after_index] > 0))
            continue;
        int64_t distance = figure_distance(before, after);
        best->rivals += !before->sources || !after->sources;
        if (distance < best->distance)
            *best = (struct candidate){link->value, distance, best->rivals};
        if (distance == 0)
            return;
    }
}

static int by_depth(const void *a, const void *b)
{
    const struct listed_node *one = a, *other = b;
    return one->depth != other->depth ? ORDER(other->depth, one->depth)
                                      : ORDER(one->source, other->source);
}

/* Pairs an entry with the one of its source that has the nearest figures. An entry with no known
 * source is a candidate for every source. */
static void pair_under(struct pairer *pairer, struct key key, uint32_t source, uint32_t after)
{
    struct candidate best = {NO_INDEX, INT64_MAX, 0};
    if (is_open(&pairer->after, after, pairer->pass)) {
        if (pairer->before.has_unproven_source)
            search_source(pairer, key, UNPROVEN_SOURCE, after, &best);
        if (best.distance > 0)
            search_source(pairer, key, source, after, &best);
    }
    if (best.entry == NO_INDEX)
        return;
    struct pair pair = {best.entry, after, pairer->pass->guess, pairer->pass->same_figures};
    if (!pair.guess && !pair.has_same_figures && pairer->pass->reach > SAME_SOURCE &&
        !may_be_rebuilt(pairer->sources, &pairer->before.entries->items[best.entry]))
        pair.guess = "a file of the same name in another folder had it";
    if (!pair.guess && !pair.has_same_figures && best.rivals > 1)
        pair.guess = "several kernels have its name, and no source tells them apart";
    pairer->before.pairings[best.entry]++;
    pairer->after.pairings[after]++;
    APPEND(*pairer->pairs, pair);
}

/* Its own paths come first, and then their endings from the longest to the shortest. */
static void pair_entry(struct pairer *pairer, uint32_t after)
{
    const struct entry *entry = &pairer->after.entries->items[after];
    struct key key = key_of(pairer, &pairer->after, after);
    list_nodes(pairer, &pairer->after, entry);
    SORT(pairer->nodes, by_depth);
    FOR_EACH (const struct listed_node, listed, pairer->nodes)
        pair_under(pairer, key, listed->node, after);
    if (!entry->sources)
        pair_under(pairer, key, SOME_PROVEN_SOURCE, after);
    else if (pairer->pass->reach == ANY_SOURCE)
        pair_under(pairer, key, SOME_REBUILT_SOURCE, after);
}

static void list_open_entries(const struct pairer *pairer, struct side *side)
{
    side->open.count = 0;
    for (uint32_t i = 0; i < side->entries->count; i++)
        if (is_open(side, i, pairer->pass) &&
            (side == &pairer->after || could_have_partner(pairer, i)))
            APPEND(side->open, i);
}

/* Returns the numbers of the names, by entry. */
static const uint32_t *group_by_name(struct pairer *pairer, struct side *side)
{
    enum likeness likeness = pairer->pass->likeness;
    if (likeness != SAME_NAME)
        number_names(side->loose_name, &pairer->names, &side->open, likeness);
    const uint32_t *numbers = likeness == SAME_NAME ? side->same_name : side->loose_name;
    chains_clear(&side->by_name);
    FOR_EACH (const uint32_t, index, side->open)
        chains_add(&side->by_name, numbers[*index], *index);
    return numbers;
}

static void clear_index(struct pairer *pairer)
{
    pool_clear(pairer->keys);
    chains_clear(&pairer->filed);
}

/* Each entry takes the nearest partner that is left, so their order can decide a verdict, and must
 * not be the one in which compiles happened to finish. The worst spills choose first. */
static int by_claim(const void *a, const void *b, void *entries)
{
    const struct entry *one = (const struct entry *)entries + *(const uint32_t *)a,
                       *other = (const struct entry *)entries + *(const uint32_t *)b;
    int order = ORDER(usage_spill(other->usage), usage_spill(one->usage));
    if (order == 0)
        order = usage_order(one->usage, other->usage);
    if (order == 0)
        order = labels_order(one->sources, other->sources);
    if (order == 0)
        order = strcmp(one->name->text, other->name->text);
    return order != 0 ? order : ORDER(one, other);
}

static void list_namesakes(struct pairer *pairer, const struct side *side, uint32_t name)
{
    pairer->namesakes.count = 0;
    FOR_CHAIN (link, &side->by_name, name)
        APPEND(pairer->namesakes, link->value);
    if (pairer->namesakes.count > 1)
        qsort_r(pairer->namesakes.items, pairer->namesakes.count, sizeof(uint32_t), by_claim,
                side->entries->items);
}

static void pair_namesakes(struct pairer *pairer, uint32_t name)
{
    if (!chain_first(&pairer->before.by_name, name))
        return;
    clear_index(pairer);
    list_namesakes(pairer, &pairer->before, name);
    /* Of partners that are equally near, the first is taken, so the cleanest are filed first. */
    for (size_t i = pairer->namesakes.count; i-- > 0;)
        file_entry(pairer, pairer->namesakes.items[i]);
    list_namesakes(pairer, &pairer->after, name);
    FOR_EACH (const uint32_t, index, pairer->namesakes)
        pair_entry(pairer, *index);
}

/* The two sides have their names in different orders, so the baseline's lie all over memory. */
static void prefetch_partners(const struct pairer *pairer, const uint32_t *names, size_t place)
{
    enum { STEP = 8 };
    const struct side *before = &pairer->before, *after = &pairer->after;
    if (place + 4 * STEP >= after->open.count)
        return;
    const uint32_t *ahead = after->open.items + place;
    chains_prefetch(&before->by_name, names[ahead[4 * STEP]]);
    chains_prefetch(&after->by_name, names[ahead[4 * STEP]]);
    __builtin_prefetch(chain_first(&before->by_name, names[ahead[3 * STEP]]));
    const struct chain_link *far = chain_first(&before->by_name, names[ahead[2 * STEP]]),
                            *near = chain_first(&before->by_name, names[ahead[STEP]]);
    if (far) {
        __builtin_prefetch(&before->entries->items[far->value]);
        __builtin_prefetch(&before->pairings[far->value]);
    }
    if (near)
        prefetch_usage(&before->entries->items[near->value]);
}

static void make_pass(struct pairer *pairer, const struct pass *pass)
{
    pairer->pass = pass;
    list_open_entries(pairer, &pairer->after);
    if (pairer->after.open.count == 0)
        return;
    list_open_entries(pairer, &pairer->before);
    if (pairer->before.open.count == 0)
        return;
    group_by_name(pairer, &pairer->before);
    const uint32_t *names = group_by_name(pairer, &pairer->after);
    for (size_t place = 0; place < pairer->after.open.count; place++) {
        uint32_t index = pairer->after.open.items[place];
        prefetch_partners(pairer, names, place);
        if (chain_first(&pairer->after.by_name, names[index])->value == index)
            pair_namesakes(pairer, names[index]);
    }
}

static bool could_be_any_namesake(const struct pairer *pairer, const struct pair *pair)
{
    const struct entry *before = &pairer->before.entries->items[pair->before],
                       *after = &pairer->after.entries->items[pair->after];
    return !(before->sources && after->sources) && usage_spill(after->usage) > 0 &&
           usage_spill(before->usage) != usage_spill(after->usage);
}

static void prefer_cleaner_namesake(struct pairer *pairer, struct pair *pair)
{
    struct side *side = &pairer->before;
    struct key key = key_of(pairer, side, pair->before);
    key.home = side->same_name[pair->before];
    uint32_t id = pool_atom(pairer->keys, &key, sizeof key)->id, held = pair->before;
    FOR_CHAIN (link, &pairer->filed, id) {
        if (++pairer->comparisons > MAX_COMPARISONS)
            break;
        if (is_left_over(side, link->value) &&
            usage_spill(side->entries->items[link->value].usage) <
                usage_spill(side->entries->items[pair->before].usage) &&
            by_claim(&link->value, &held, side->entries->items) > 0)
            held = link->value;
    }
    if (held == pair->before)
        return;
    side->pairings[pair->before]--;
    side->pairings[held]++;
    chains_add(&pairer->filed, id, pair->before);
    pair->before = held;
    pair->has_same_figures = false;
    pair->guess = "several files have a kernel of this name, and the log names no source";
}

/* With no sources, a changed kernel could be any of its namesakes that is left over. Another's old
 * spills must not excuse it, so it is held to the one that spilled least. */
static void prefer_cleaner_namesakes(struct pairer *pairer)
{
    static const struct pass by_name = {.likeness = SAME_NAME};
    pairer->pass = &by_name;
    clear_index(pairer);
    for (size_t i = 0; i < pairer->before.entries->count; i++)
        if (is_left_over(&pairer->before, i))
            file_under(pairer, key_of(pairer, &pairer->before, i), pairer->before.same_name[i], i);
    FOR_EACH (struct pair, pair, *pairer->pairs)
        if (pool_count(pairer->keys) > 0 && could_be_any_namesake(pairer, pair))
            prefer_cleaner_namesake(pairer, pair);
}

bool pair_entries(struct pairs *pairs, const struct baseline *baseline, const struct plan *before,
                  const struct plan *after, const struct sources *sources, struct error *error)
{
    struct pairer pairer = {
        .pairs = pairs,
        .names = {baseline->program.pools.names, pool_create(), after->policy->threads},
        .keys = pool_create(),
        .baseline = baseline,
        .sources = sources};
    start_side(&pairer, &pairer.before, before, &sources->before);
    start_side(&pairer, &pairer.after, after, &sources->after);
    for (size_t i = 0; i < COUNT(passes); i++)
        make_pass(&pairer, &passes[i]);
    prefer_cleaner_namesakes(&pairer);

    release_side(&pairer.before);
    release_side(&pairer.after);
    pool_destroy(pairer.names.others);
    pool_destroy(pairer.keys);
    chains_release(&pairer.filed);
    free(pairer.namesakes.items);
    free(pairer.nodes.items);
    return pairer.comparisons <= MAX_COMPARISONS ||
           fail(error, "too many kernels share one name and target to be paired with the baseline; "
                       "build with Ninja or `make -O`, so that the log names their sources");
}
