#include "gpu/occupancy.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/wording.h"
#include "gpu/arch.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"

#include <limits.h>
#include <stdint.h>

enum { UNLIMITED = INT_MAX };

static int64_t round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static int warps_in(int threads)
{
    return (threads + WARP_SIZE - 1) / WARP_SIZE;
}

/* Fermi allocates these counts more coarsely than the others. */
static int register_unit(const struct arch *gpu, int registers)
{
    bool is_fermi = gpu->register_unit == 64;
    bool is_coarse =
        registers >= 21 && registers <= 46 && (registers % 8 == 5 || registers % 8 == 6);
    return is_fermi && is_coarse ? 128 : gpu->register_unit;
}

/* How many warps the registers have room for, from sm_20 on. */
struct warp_room {
    int in_block, on_sm;
};

static struct warp_room warp_room_of(const struct arch *gpu, int registers)
{
    int per_warp = (int)round_up((int64_t)MIN(registers, gpu->registers_per_sm) * WARP_SIZE,
                                 register_unit(gpu, registers));
    /* sm_60 refuses what the other Pascal chips, with four partitions, could not launch. */
    int partitions = gpu->register_partitions, together = gpu->number == 60 ? 4 : partitions;
    return (struct warp_room){gpu->registers_per_block / (per_warp * together) * together,
                              gpu->registers_per_sm / (per_warp * partitions) * partitions};
}

static int blocks_by_registers(const struct arch *gpu, int registers, int warps)
{
    if (registers == 0)
        return UNLIMITED;
    if (arch_is_sm_1x(gpu)) /* allocates for the whole block */
        return (int)(gpu->registers_per_sm /
                     round_up(round_up(warps, gpu->register_partitions) * registers * WARP_SIZE,
                              gpu->register_unit));
    struct warp_room room = warp_room_of(gpu, registers);
    return warps > room.in_block ? 0 : room.on_sm / warps;
}

int largest_block_by_registers(const struct usage *usage, const struct arch *gpu)
{
    if (usage->registers == UNKNOWN)
        return UNKNOWN;
    int warps = gpu->max_block_size / WARP_SIZE;
    if (usage->registers > 0 && !arch_is_sm_1x(gpu)) {
        struct warp_room room = warp_room_of(gpu, usage->registers);
        return MIN(warps, MIN(room.in_block, room.on_sm)) * WARP_SIZE;
    }
    while (warps > 0 && blocks_by_registers(gpu, usage->registers, warps) == 0)
        warps--;
    return warps * WARP_SIZE;
}

int largest_block(const struct usage *usage, const struct arch *gpu)
{
    int by_registers = largest_block_by_registers(usage, gpu),
        bound = bound_of(&(struct placement){usage, gpu, NO_LAUNCH});
    return bound > 0 ? MIN(bound, by_registers) : by_registers;
}

int largest_block_at_home(const struct usage *usage)
{
    return usage->arch->number == 0 ? UNKNOWN : largest_block(usage, usage->arch);
}

static int64_t carveout_holding(const struct arch *gpu, int64_t bytes)
{
    for (const int *size = gpu->carveouts; *size != UNKNOWN; size++)
        if ((int64_t)*size * KIB >= bytes)
            return (int64_t)*size * KIB;
    return gpu->smem_per_sm;
}

static int64_t smem_of_block(const struct placement *placement)
{
    return (int64_t)placement->usage->smem_user + placement->gpu->smem_system +
           MAX(placement->launch.dynamic_smem, 0);
}

/* A carveout is a preference: one that cannot hold a block is overruled. */
static int64_t smem_of_sm(const struct placement *placement, int64_t block_bytes)
{
    const struct arch *gpu = placement->gpu;
    int64_t wish = placement->launch.carveout;
    if (wish == UNKNOWN)
        return gpu->smem_per_sm;
    int64_t preferred = carveout_holding(
        gpu, placement->launch.carveout_is_percent ? wish * gpu->smem_per_sm / 100 : wish);
    if (preferred >= block_bytes)
        return preferred;
    return arch_has_opt_in(gpu) ? carveout_holding(gpu, block_bytes) : gpu->smem_per_sm;
}

static int blocks_by_smem(const struct placement *placement)
{
    int64_t block_bytes = round_up(smem_of_block(placement), placement->gpu->smem_unit);
    if (smem_needed(placement) > smem_limit(placement))
        return 0;
    return block_bytes == 0 ? UNLIMITED : (int)(smem_of_sm(placement, block_bytes) / block_bytes);
}

struct occupancy occupancy_of(const struct placement *placement)
{
    const struct arch *gpu = placement->gpu;
    const struct usage *usage = placement->usage;
    int threads = block_size_of(placement);
    if (gpu->number == 0 || threads == UNKNOWN || usage->registers == UNKNOWN ||
        usage->smem_user == UNKNOWN)
        return (struct occupancy){.blocks_per_sm = UNKNOWN, .percent = UNKNOWN};
    int warps = warps_in(threads);
    const int blocks[LIMITER_COUNT] = {
        [LIMITED_BY_WARPS] = threads > gpu->max_block_size ? 0 : gpu->warps_per_sm / warps,
        [LIMITED_BY_BOUNDS] = breaks_bounds(placement) ? 0 : UNLIMITED,
        [LIMITED_BY_BLOCKS] = gpu->blocks_per_sm,
        [LIMITED_BY_SMEM] = blocks_by_smem(placement),
        [LIMITED_BY_REGISTERS] = blocks_by_registers(gpu, usage->registers, warps),
        [LIMITED_BY_BARRIERS] = gpu->barriers_per_sm > 0 && usage->barriers > 0
                                    ? gpu->barriers_per_sm / usage->barriers
                                    : UNLIMITED,
        [LIMITED_BY_STACK] = usage_local(usage) > arch_local_limit(gpu) ? 0 : UNLIMITED,
    };

    enum limiter least = LIMITED_BY_WARPS;
    for (enum limiter limiter = least; limiter < LIMITER_COUNT; limiter++)
        if (blocks[limiter] < blocks[least])
            least = limiter;
    return (struct occupancy){blocks[least], 100 * blocks[least] * warps / gpu->warps_per_sm,
                              least};
}

struct best_block best_block_of(const struct placement *placement)
{
    struct placement trial = *placement;
    struct best_block best = {UNKNOWN, UNKNOWN};
    int bound = bound_of(placement),
        most = bound > 0 ? MIN(bound, trial.gpu->max_block_size) : trial.gpu->max_block_size;
    trial.launch.block = (struct shape){0};
    for (int warps = 1; warps <= warps_in(most); warps++) {
        trial.launch.block_size = MIN(warps * WARP_SIZE, most);
        int percent = occupancy_of(&trial).percent;
        if (percent != UNKNOWN && percent >= best.percent)
            best = (struct best_block){trial.launch.block_size, percent};
    }
    return best;
}

const char *limiter_name(enum limiter limiter)
{
    static const char *const names[LIMITER_COUNT] = {
        [LIMITED_BY_WARPS] = "warps",         [LIMITED_BY_BOUNDS] = "launch_bounds",
        [LIMITED_BY_BLOCKS] = "blocks",       [LIMITED_BY_SMEM] = "smem",
        [LIMITED_BY_REGISTERS] = "registers", [LIMITED_BY_BARRIERS] = "barriers",
        [LIMITED_BY_STACK] = "stack",
    };
    return names[limiter];
}

struct next_step next_step_of(const struct placement *placement)
{
    const struct arch *gpu = placement->gpu;
    int wanted = occupancy_of(placement).blocks_per_sm + 1;
    if (wanted <= 1)
        return (struct next_step){0};

    struct usage leaner = *placement->usage;
    struct placement trial = {&leaner, gpu, placement->launch};
    while (leaner.registers > 1 &&
           blocks_by_registers(gpu, leaner.registers, warps_in(block_size_of(placement))) < wanted)
        leaner.registers--;
    int64_t block_bytes = smem_of_block(placement), less = 0;
    if (blocks_by_smem(placement) < wanted) {
        int64_t share = smem_of_sm(placement, round_up(block_bytes, gpu->smem_unit)) / wanted;
        less = block_bytes - share / gpu->smem_unit * gpu->smem_unit;
    }
    int64_t left = block_bytes - gpu->smem_system - less;
    leaner.smem_user = 0;
    trial.launch.dynamic_smem = (int32_t)left;
    trial.launch.opt_in = true;
    trial.launch.max_dynamic_smem = UNKNOWN;
    if (left < 0 || occupancy_of(&trial).blocks_per_sm < wanted)
        return (struct next_step){0};
    return (struct next_step){less, placement->usage->registers - leaner.registers};
}

static void append_next_step(struct buffer *text, const struct placement *placement,
                             struct next_step step)
{
    bool both = step.less_smem > 0 && step.fewer_registers > 0;
    if (step.less_smem > 0)
        buffer_printf(text, "%s less shared memory%s", counted(step.less_smem, "byte").text,
                      both ? " and " : "");
    if (step.fewer_registers > 0)
        buffer_add(text, counted(step.fewer_registers, "fewer register").text);
    buffer_printf(text, " %s one more block", both ? "fit" : "fits");
    if (step.fewer_registers > 0)
        buffer_printf(text, ", which __launch_bounds__(%d, %d) asks for", block_size_of(placement),
                      occupancy_of(placement).blocks_per_sm + 1);
}

void append_occupancy_advice(struct buffer *text, const struct placement *placement)
{
    struct next_step step = next_step_of(placement);
    bool has_step = step.less_smem > 0 || step.fewer_registers > 0;
    if (has_step)
        append_next_step(text, placement, step);
    struct best_block best = best_block_of(placement);
    int percent = occupancy_of(placement).percent;
    if (percent != UNKNOWN && best.percent > percent)
        buffer_printf(text, "%sblocks of %s threads would reach %d%%", has_step ? "; " : "",
                      grouped(best.threads).text, best.percent);
}
