#include "report/json_entry.h"

#include "base/figure.h"
#include "base/json_output.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/wording.h"
#include "check/outcome.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/target.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/program.h"
#include "model/status.h"
#include "names/demangle.h"
#include "report/report.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* `group` is NULL for the entry's own. Unrolled, it leaves only the keys and figures to write. */
ALWAYS_INLINE void put_fields(struct json_output *json, const struct usage *usage,
                              const char *group)
{
    size_t count;
    const struct usage_field *fields = usage_fields(&count);
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        const struct usage_field *field = &fields[i];
        if (group && field->group ? strcmp(field->group, group) == 0 : field->group == group)
            out_figure(json, field->key, usage_get(usage, field));
    }
}

static void put_labels(struct json_output *json, const char *key, const struct labels *labels)
{
    out_open(json, key, '[');
    for (size_t i = 0; i < labels_count(labels); i++)
        out_name(json, NULL, atom_slice(labels->items[i]));
    out_close(json, ']');
}

static void put_smem(struct json_output *json, const struct placement *placement)
{
    struct smem_split split = smem_split_of(placement);
    out_open(json, "smem", '{');
    put_fields(json, placement->usage, "smem");
    out_figure(json, "system", split.system);
    out_figure(json, "dynamic", split.dynamic);
    out_figure(json, "total", split.total);
    out_integer_unless(json, "headroom", split.headroom, NO_HEADROOM);
    out_integer_unless(json, "headroom_opt_in", split.headroom_opt_in, NO_HEADROOM);
    if (placement->launch.opt_in)
        out_bool(json, "opt_in", true);
    out_close(json, '}');
}

static void put_cmem(struct json_output *json, const struct usage *usage)
{
    out_open(json, "cmem", '{');
    out_open(json, "banks", '{');
    for (size_t i = 0; i < usage->banks->count; i++)
        out_figure(json, decimal(usage->banks->number[i]).text, usage->banks->bytes[i]);
    out_close(json, '}');
    put_fields(json, usage, "cmem");
    out_close(json, '}');
}

static void put_next_step(struct json_output *json, struct next_step step)
{
    if (!out_open_if(json, "next_step", '{', step.less_smem > 0 || step.fewer_registers > 0))
        return;
    out_integer(json, "less_smem", step.less_smem);
    out_integer(json, "fewer_registers", step.fewer_registers);
    out_close(json, '}');
}

static void put_occupancy(struct json_output *json, const struct placement *placement)
{
    if (!out_open_if(json, "occupancy", '{', block_size_of(placement) != UNKNOWN))
        return;
    struct occupancy occupancy = occupancy_of(placement);
    out_integer(json, "block_size", block_size_of(placement));
    out_figure(json, "blocks_per_sm", occupancy.blocks_per_sm);
    out_string(json, "limited_by",
               occupancy.blocks_per_sm == UNKNOWN ? NULL : limiter_name(occupancy.limited_by));
    out_figure(json, "percent", occupancy.percent);
    put_next_step(json, next_step_of(placement));
    out_close(json, '}');
}

static void put_shape(struct json_output *json, const char *key, struct shape shape)
{
    if (!out_open_if(json, key, '[', shape_size(shape) != 0))
        return;
    out_integer(json, NULL, shape.x);
    out_integer(json, NULL, shape.y);
    out_integer(json, NULL, shape.z);
    out_close(json, ']');
}

static void put_bounds(struct json_output *json, const struct usage *usage)
{
    if (!out_open_if(json, "launch_bounds", '{', usage->is_compiled))
        return;
    out_integer_unless(json, "max_threads", usage->bounds->max_threads, 0);
    put_shape(json, "required_block", usage->bounds->required_block);
    put_shape(json, "cluster", usage->bounds->cluster);
    out_close(json, '}');
}

static void put_file_and_line(struct json_output *json, struct place place)
{
    out_string(json, "file", atom_text(place.file));
    out_integer_unless(json, "line", place.line, 0);
}

static void put_location(struct json_output *json, const struct traits *traits)
{
    if (!out_open_if(json, "location", '{', traits && traits->place.file))
        return;
    put_file_and_line(json, traits->place);
    out_close(json, '}');
}

static void put_spill_sites(struct json_output *json, const struct spill_sites *sites)
{
    if (!out_open_if(json, "spill_sites", '[', sites))
        return;
    FOR_EACH (const struct spill_site, site, *sites) {
        out_open(json, NULL, '{');
        put_file_and_line(json, site->place);
        out_integer(json, "stores", site->stores);
        out_integer(json, "loads", site->loads);
        out_close(json, '}');
    }
    out_close(json, ']');
}

static void put_arch(struct json_output *json, const char *key, int number)
{
    out_string(json, key, number > 0 ? target_text((struct target){number, 0}).text : NULL);
}

static void put_launch(struct json_output *json, const struct launch *launch)
{
    out_open(json, NULL, '{');
    out_string(json, "origin", launch_origin_name(launch->origin));
    out_figure(json, "block_size", launch->block_size);
    put_shape(json, "block", launch->block);
    out_figure(json, "dynamic_smem", launch->dynamic_smem);
    out_bool(json, "opt_in", launch->opt_in);
    if (launch->origin == LAUNCH_DECLARED) {
        put_arch(json, "lowest_arch", launch->lowest_arch);
        put_arch(json, "highest_arch", launch->highest_arch);
    } else if (launch->origin == LAUNCH_RECORDED) {
        out_figure(json, "max_dynamic_smem", launch->max_dynamic_smem);
        put_arch(json, "gpu", launch->ran_on);
        put_arch(json, "acting_as", launch->acted_as);
        out_string(json, "caller", atom_text(launch->caller));
        out_string(json, "error", atom_text(launch->failure));
    }
    out_close(json, '}');
}

static void put_launches(struct json_output *json, const struct launch_set *launches)
{
    out_open(json, "launches", '[');
    for (size_t i = 0; launches && i < launches->count; i++)
        if (launch_says_anything(&launches->items[i]))
            put_launch(json, &launches->items[i]);
    out_close(json, ']');
}

static void put_visits(struct json_output *json, struct result_list visits)
{
    out_open(json, "on", '[');
    FOR_EACH (const struct result, visit, visits) {
        struct placement placement = placement_of(visit);
        out_open(json, NULL, '{');
        out_string(json, "name", visit->gpu->name);
        out_string(json, "arch", visit->gpu->arch->name);
        out_string(json, "status", status_name(visit->status));
        out_bool(json, "stands_in", visit->stands_in);
        out_integer_unless(json, "headroom", smem_split_of(&placement).headroom, NO_HEADROOM);
        put_occupancy(json, &placement);
        out_close(json, '}');
    }
    out_close(json, ']');
}

/* What a device function lacks. */
static void put_kernel_members(struct json_output *json, const struct outcome *outcome,
                               const struct result *kernel)
{
    const struct entry *entry = kernel->entry;
    struct placement placement = placement_of(kernel);
    out_bool(json, "final", entry->is_final);
    out_bool(json, "ambiguous", entry->least != NULL);
    if (entry->is_dropped)
        out_bool(json, "dropped", true);
    put_smem(json, &placement);
    put_cmem(json, entry->usage);
    out_figure(json, "max_block_size", largest_block_at_home(entry->usage));
    put_bounds(json, entry->usage);
    put_launches(json, kernel->launches);
    put_occupancy(json, &placement);
    if (outcome->gpus.count > 0)
        put_visits(json, visits_of(outcome, kernel));
}

void put_entry(struct json_output *json, const char *key, struct report *report,
               const struct result *result)
{
    const struct entry *entry = result->entry;
    const struct usage *usage = entry->usage;
    out_open(json, key, '{');
    out_name(json, "name", atom_slice(entry->name));
    out_name(json, "demangled", demangle(&report->demangler, entry->name));
    put_labels(json, "sources", entry->sources);
    out_string(json, "arch", atom_text(usage->target));
    out_string(json, "status", status_name(result->status));
    put_fields(json, usage, NULL);
    if (entry->lacks_notes && usage->is_compiled)
        out_null(json, "performance_notes");
    else
        put_labels(json, "performance_notes", usage->performance_notes);
    put_location(json, entry->traits);
    put_spill_sites(json, entry->traits ? entry->traits->spill_sites : NULL);
    if (!entry->is_function)
        put_kernel_members(json, report->outcome, result);
    else if (usage->is_compiled)
        out_bool(json, "compiled", true);
    out_close(json, '}');
}
