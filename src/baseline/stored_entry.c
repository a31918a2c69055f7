#include "baseline/stored_entry.h"

#include "base/error.h"
#include "base/figure.h"
#include "base/hash.h"
#include "base/json_value.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "base/store.h"
#include "baseline/baseline.h"
#include "gpu/arch.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/program.h"
#include "model/status.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool read_figure(const struct json_value *item, int32_t *figure, struct error *error)
{
    *figure = UNKNOWN;
    if (!item || json_is(item, JSON_NULL))
        return true;
    double number = json_number(item);
    if (!(number >= 0 && number <= 2.0 * LARGEST_FIGURE - 1))
        return fail(error, "\"%.60s\" is not a size or a count", item->key);
    *figure = (int32_t)number;
    return true;
}

static const struct atom *keep_string(struct pool *pool, const struct json_value *item)
{
    return json_is(item, JSON_STRING) ? pool_text(pool, json_slice(item)) : NULL;
}

static const struct labels *read_labels(struct pool *pool, const struct json_value *array)
{
    struct label_list labels = {0};
    FOR_EACH_JSON (label, array, JSON_ARRAY)
        if (json_is(label, JSON_STRING))
            APPEND(labels, keep_string(pool, label));
    const struct labels *kept = labels_keep(pool, &labels);
    free(labels.items);
    return kept;
}

/* These came in a later release than the figures, and one that is damaged counts as absent. */
static int32_t count_of(const struct json_value *item, int32_t absent)
{
    int32_t figure;
    struct error unused;
    return read_figure(item, &figure, &unused) && figure != UNKNOWN ? MIN(figure, LARGEST_FIGURE)
                                                                    : absent;
}

static struct shape read_shape(const struct json_value *array)
{
    if (!json_is(array, JSON_ARRAY))
        return (struct shape){0};
    return (struct shape){count_of(json_element(array, 0), 0), count_of(json_element(array, 1), 0),
                          count_of(json_element(array, 2), 0)};
}

static void read_bounds(struct usage *usage, struct pool *pool, const struct json_index *entry)
{
    const struct json_value *bounds = json_find(entry, "launch_bounds");
    usage->is_compiled =
        json_is(bounds, JSON_OBJECT) || json_is(json_find(entry, "compiled"), JSON_TRUE);
    struct bounds values = {count_of(json_member(bounds, "max_threads"), 0),
                            read_shape(json_member(bounds, "required_block")),
                            read_shape(json_member(bounds, "cluster"))};
    usage->bounds = pool_value(pool, &values, sizeof values);
    usage->has_no_dynamic_smem =
        usage->is_compiled &&
        count_of(json_member(json_find(entry, "smem"), "dynamic"), UNKNOWN) == 0;
}

/* Unrolled, it has a literal for each key. */
static bool read_fields(struct usage *usage, const struct json_index *entry, struct error *error)
{
    size_t count;
    const struct usage_field *fields = usage_fields(&count);
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        const struct usage_field *field = &fields[i];
        int32_t figure;
        if (!read_figure(field->group ? json_member(json_find(entry, field->group), field->key)
                                      : json_find(entry, field->key),
                         &figure, error))
            return false;
        usage_set(usage, field, figure);
    }
    return true;
}

static bool read_usage(struct program *program, const struct json_index *entry,
                       const struct usage **kept, struct error *error)
{
    struct pool *pool = program->pools.values;
    const struct atom *target = keep_string(pool, json_find(entry, "arch"));
    struct usage usage = usage_for_target(target, arch_of(target_parse(atom_text(target))));
    if (!read_fields(&usage, entry, error))
        return false;
    int32_t figure;
    usage.performance_notes = read_labels(pool, json_find(entry, "performance_notes"));
    const struct json_value *banks = json_member(json_find(entry, "cmem"), "banks");
    struct banks sizes = {0};
    FOR_EACH_JSON (bank, banks, JSON_OBJECT) {
        if (!read_figure(bank, &figure, error))
            return false;
        banks_set(&sizes, strtol(bank->key, NULL, 10), figure);
    }
    if (!read_figure(json_member(json_find(entry, "smem"), "system"), &figure, error))
        return false;
    if (!usage.target && figure != UNKNOWN)
        usage.arch = arch_of_era(figure > 0 ? ERA_SM_1X : ERA_SM_2X);
    usage.banks = pool_value(pool, &sizes, sizeof sizes);
    read_bounds(&usage, pool, entry);
    *kept = store_keep(&program->usage_stores.items->usages, &usage, sizeof usage);
    return true;
}

static struct place read_place(struct pool *pool, const struct json_value *item)
{
    return (struct place){keep_string(pool, json_member(item, "file")),
                          count_of(json_member(item, "line"), 0)};
}

static const struct traits *read_traits(struct pool *pool, const struct json_index *entry)
{
    const struct json_value *location = json_find(entry, "location"),
                            *list = json_find(entry, "spill_sites");
    if (!json_is(location, JSON_OBJECT) && !json_is(list, JSON_ARRAY))
        return NULL;
    ARRAY(struct spill_site) sites = {0};
    FOR_EACH_JSON (site, list, JSON_ARRAY)
        APPEND(sites,
               (struct spill_site){read_place(pool, site), count_of(json_member(site, "stores"), 0),
                                   count_of(json_member(site, "loads"), 0)});
    struct traits traits = {.place = read_place(pool, location),
                            .spill_sites =
                                pool_array(pool, sites.items, sites.count, sizeof *sites.items)};
    free(sites.items);
    return pool_value(pool, &traits, sizeof traits);
}

static int16_t read_arch(const struct json_value *item)
{
    return (int16_t)target_parse(json_text(item)).number;
}

static struct launch read_launch(struct pool *pool, const struct json_value *item)
{
    struct launch launch = NO_LAUNCH;
    const char *origin = json_text(json_member(item, "origin"));
    for (enum launch_origin known = 0; origin && known < LAUNCH_ORIGIN_COUNT; known++)
        if (strcmp(origin, launch_origin_name(known)) == 0)
            launch.origin = (uint16_t)known;
    launch.block_size = count_of(json_member(item, "block_size"), UNKNOWN);
    launch.block = read_shape(json_member(item, "block"));
    launch.dynamic_smem = count_of(json_member(item, "dynamic_smem"), UNKNOWN);
    launch.max_dynamic_smem = count_of(json_member(item, "max_dynamic_smem"), UNKNOWN);
    launch.opt_in = json_is(json_member(item, "opt_in"), JSON_TRUE);
    launch.lowest_arch = read_arch(json_member(item, "lowest_arch"));
    launch.highest_arch = read_arch(json_member(item, "highest_arch"));
    launch.ran_on = read_arch(json_member(item, "gpu"));
    launch.acted_as = read_arch(json_member(item, "acting_as"));
    launch.caller = keep_string(pool, json_member(item, "caller"));
    launch.failure = keep_string(pool, json_member(item, "error"));
    return launch;
}

/* The first release stored only the launch that an entry shows, spread over two of its keys. */
static bool read_shown_launch(const struct json_index *entry, struct launch *launch,
                              struct error *error)
{
    *launch = NO_LAUNCH;
    const struct json_value *smem = json_find(entry, "smem");
    launch->opt_in = json_is(json_member(smem, "opt_in"), JSON_TRUE);
    return read_figure(json_member(smem, "dynamic"), &launch->dynamic_smem, error) &&
           read_figure(json_member(json_find(entry, "occupancy"), "block_size"),
                       &launch->block_size, error);
}

static bool read_launches(struct pool *pool, const struct json_index *entry,
                          const struct launch_set **kept, struct error *error)
{
    const struct json_value *list = json_find(entry, "launches");
    struct launch_list launches = {0};
    struct launch shown;
    if (!read_shown_launch(entry, &shown, error))
        return false;
    if (!json_is(list, JSON_ARRAY) && launch_says_anything(&shown))
        APPEND(launches, shown);
    else if (json_count(list) > 0 && !launch_says_anything(&shown))
        APPEND(launches, NO_LAUNCH); /* all its launches are for other GPUs */
    FOR_EACH_JSON (item, list, JSON_ARRAY)
        APPEND(launches, read_launch(pool, item));
    FOR_EACH (struct launch, launch, launches)
        if (launch->block_size == 0)
            launch->block_size = UNKNOWN;
    *kept = pool_array(pool, launches.items, launches.count, sizeof *launches.items);
    free(launches.items);
    return true;
}

static enum status read_status(const struct json_value *item)
{
    for (enum status status = STATUS_OK; status <= STATUS_ERROR; status++)
        if (json_is(item, JSON_STRING) && strcmp(item->text, status_name(status)) == 0)
            return status;
    return STATUS_OK;
}

bool read_stored_entry(struct baseline *baseline, const struct json_value *item, bool is_function,
                       bool is_carried, struct error *error)
{
    struct pool *pool = baseline->program.pools.values;
    struct json_index members;
    json_index_object(&members, item);
    const struct json_value *name = json_find(&members, "name");
    if (!json_is(name, JSON_STRING) && !json_is(name, JSON_NULL))
        return fail(error, "an entry has no \"name\"");
    /* The name is kept last, so that its place in the pool has time to come from memory. */
    struct slice text = json_is(name, JSON_NULL) ? slice_of("") : json_slice(name);
    uint32_t hash = hash_bytes(text.text, text.length);
    pool_prefetch(baseline->program.pools.names, hash);
    struct entry entry = {
        .sources = read_labels(pool, json_find(&members, "sources")),
        .is_function = is_function,
        .traits = read_traits(pool, &members),
        .lacks_notes = json_is(json_find(&members, "performance_notes"), JSON_NULL),
        .is_final = !json_is(json_find(&members, "final"), JSON_FALSE),
        .is_dropped = json_is(json_find(&members, "dropped"), JSON_TRUE),
    };
    struct stored_facts facts = {NULL, read_status(json_find(&members, "status")), is_carried};
    bool ok = read_usage(&baseline->program, &members, &entry.usage, error) &&
              read_launches(pool, &members, &facts.launches, error);
    entry.name = pool_hashed_text(baseline->program.pools.names, text, hash);
    if (!ok)
        return fail_at(error, "%.200s", entry.name->text);
    entry.least = json_is(json_find(&members, "ambiguous"), JSON_TRUE) ? entry.usage : NULL;
    APPEND(baseline->program.entries, entry);
    APPEND(baseline->stored, facts);
    return true;
}
