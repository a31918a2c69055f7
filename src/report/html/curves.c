#include "report/html/curves.h"

#include "base/figure.h"
#include "base/json_output.h"
#include "base/memory.h"
#include "base/pool.h"
#include "gpu/arch.h"
#include "gpu/bounds.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"
#include "report/html/lists.h"
#include "report/kernel_sentences.h"

#include <stdint.h>
#include <stdlib.h>

/* What a curve varies, from one `stride` up to `end`. */
struct sweep {
    void (*set)(struct placement *trial, int value);
    int stride, end;
};

static void set_block_size(struct placement *trial, int threads)
{
    trial->launch.block_size = threads;
    trial->launch.block = (struct shape){0};
}

static void set_smem_needed(struct placement *trial, int bytes)
{
    trial->launch.dynamic_smem = bytes - arch_smem_overhead(trial->gpu);
}

/* Curves go on past the default limit, to show what an opt-in would give. */
static struct placement opted_in(struct placement placement)
{
    placement.launch.opt_in = true;
    placement.launch.max_dynamic_smem = UNKNOWN;
    return placement;
}

static bool is_same_level(struct occupancy one, struct occupancy other)
{
    return one.blocks_per_sm == other.blocks_per_sm && one.percent == other.percent &&
           one.limited_by == other.limited_by;
}

/* Warps and shared memory are allocated in whole strides, so these steps are exact. */
static void trace_curve(struct curve *curve, struct placement trial, struct sweep sweep)
{
    for (int value = 0; value < sweep.end || curve->count == 0;) {
        value = MIN(value + sweep.stride, sweep.end);
        sweep.set(&trial, value);
        struct occupancy level = occupancy_of(&trial);
        if (curve->count > 0 && is_same_level(LAST(*curve).level, level))
            curve->count--;
        APPEND(*curve, (struct curve_step){value, level});
    }
}

static void add_curve(struct item_list *curves, const struct curve *curve)
{
    struct json_output json = list_add(curves);
    out_open(&json, NULL, '[');
    FOR_EACH (const struct curve_step, step, *curve) {
        out_open(&json, NULL, '[');
        out_integer(&json, NULL, step->up_to);
        out_integer(&json, NULL, step->level.percent);
        out_integer(&json, NULL, step->level.blocks_per_sm);
        out_string(&json, NULL, limiter_words(step->level.limited_by));
        out_close(&json, ']');
    }
    out_close(&json, ']');
}

static void trace_block_curve(struct curve *curve, struct placement placement)
{
    struct placement trial = opted_in(placement);
    int most = trial.gpu->max_block_size, bound = bound_of(&trial);
    curve->count = 0;
    if (shape_size(trial.usage->bounds->required_block) == 0)
        trace_curve(curve, trial,
                    (struct sweep){set_block_size, WARP_SIZE, bound > 0 ? MIN(bound, most) : most});
    FOR_EACH (const struct curve_step, step, *curve)
        if (step->level.percent > 0)
            return;
    curve->count = 0;
}

static int32_t share_block_curve(struct item_list *curves, const struct curve *curve)
{
    if (curve->count == 0)
        return UNKNOWN;
    struct item_place place = list_place(curves, curve->items, curve->count * sizeof *curve->items);
    if (place.is_new)
        add_curve(curves, curve);
    return (int32_t)place.index;
}

BEGIN_UNPADDED

/* All that the curve over shared memory depends on. */
struct smem_curve_key {
    const struct arch *gpu;
    int32_t registers, barriers, block_size, carveout;
    int64_t carveout_is_percent;
};

END_UNPADDED

/* It is made from the key alone, so two kernels with one key cannot differ in it. */
static void add_smem_curve(struct item_list *curves, struct smem_curve_key key)
{
    struct usage usage = usage_for_target(NULL, key.gpu);
    usage.registers = key.registers;
    usage.barriers = key.barriers;
    usage.smem_user = 0;
    struct placement trial = placement_at_home(&usage, NULL);
    trial.launch.block_size = key.block_size;
    trial.launch.carveout = key.carveout;
    trial.launch.carveout_is_percent = key.carveout_is_percent != 0;
    struct curve curve = {0};
    trace_curve(&curve, opted_in(trial),
                (struct sweep){set_smem_needed, key.gpu->smem_unit, key.gpu->smem_opt_in});
    add_curve(curves, &curve);
    free(curve.items);
}

/* This one takes up to 1,800 trials, so it is looked up by what it depends on. It is UNKNOWN if the
 * launch would fail with any amount. */
static int32_t share_smem_curve(struct item_list *curves, struct placement placement)
{
    struct usage without_smem = *placement.usage;
    without_smem.smem_user = 0;
    struct placement trial = {&without_smem, placement.gpu, placement.launch};
    trial.launch.dynamic_smem = 0;
    if (occupancy_of(&trial).blocks_per_sm == 0)
        return UNKNOWN;
    const struct smem_curve_key key = {placement.gpu,
                                       placement.usage->registers,
                                       placement.usage->barriers,
                                       placement.launch.block_size,
                                       placement.launch.carveout,
                                       placement.launch.carveout_is_percent};
    struct item_place place = list_place(curves, &key, sizeof key);
    if (place.is_new)
        add_smem_curve(curves, key);
    return (int32_t)place.index;
}

/* What the curves assume and the launch lacks, or NULL. */
static const char *condition_of(const struct placement *placement)
{
    int64_t needed = smem_needed(placement);
    if (needed <= smem_limit(placement) || needed > placement->gpu->smem_opt_in)
        return NULL;
    return placement->usage->smem_refused ? "as dynamic memory" : "after opting in";
}

static int best_threads(struct placement placement)
{
    struct usage usage = *placement.usage;
    struct placement trial = opted_in(placement);
    trial.usage = &usage;
    usage.smem_refused = false;
    struct best_block best = best_block_of(&trial);
    if (best.percent != 0)
        return best.threads;
    /* No block has room for its shared memory, so the registers decide. */
    usage.smem_user = 0;
    trial.launch.dynamic_smem = 0;
    return best_block_of(&trial).threads;
}

void fill_occupancy_sheet(struct occupancy_sheet *sheet, struct placement placement)
{
    sheet->is_best = block_size_of(&placement) == UNKNOWN;
    placement.launch.block_size =
        sheet->is_best ? best_threads(placement) : block_size_of(&placement);
    sheet->placement = placement;
    trace_block_curve(&sheet->block_curve, placement);
}

BEGIN_UNPADDED

struct occupancy_item {
    const char *condition;
    int32_t threads, percent, block_curve, smem_curve;
    int64_t is_best;
};

END_UNPADDED

int64_t share_occupancy(struct item_list *lists, const struct occupancy_sheet *sheet)
{
    struct occupancy occupancy = occupancy_of(&sheet->placement);
    if (occupancy.blocks_per_sm == UNKNOWN)
        return UNKNOWN;
    const struct occupancy_item item = {
        condition_of(&sheet->placement),
        sheet->placement.launch.block_size,
        occupancy.percent,
        share_block_curve(&lists[LIST_BLOCK_CURVES], &sheet->block_curve),
        share_smem_curve(&lists[LIST_SMEM_CURVES], sheet->placement),
        sheet->is_best};
    struct item_place place = list_place(&lists[LIST_OCCUPANCIES], &item, sizeof item);
    if (place.is_new) {
        struct json_output json = list_add(&lists[LIST_OCCUPANCIES]);
        out_open(&json, NULL, '{');
        out_integer(&json, "threads", item.threads);
        out_bool(&json, "isBest", item.is_best);
        out_integer(&json, "percent", item.percent);
        out_string(&json, "condition", item.condition);
        out_figure(&json, "blockCurve", item.block_curve);
        out_figure(&json, "smemCurve", item.smem_curve);
        out_close(&json, '}');
    }
    return place.index;
}
