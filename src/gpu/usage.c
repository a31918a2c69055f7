#include "gpu/usage.h"

#include "base/figure.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "gpu/arch.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/target.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

#define FIELD(group, key, label, member, comparing)                                                \
    {                                                                                              \
        group, key, label, offsetof(struct usage, member), comparing                               \
    }

static const struct usage_field fields[] = {
    FIELD(NULL, "registers", "registers", registers, COMPARED),
    FIELD(NULL, "barriers", "barriers", barriers, COMPARED_WITHIN_KIND),
    FIELD(NULL, "stack", "stack", stack, COMPARED),
    FIELD(NULL, "stack_frame", "stack frame", stack_frame, COMPARED_APART_FROM_STACK),
    FIELD(NULL, "lmem", "local memory", lmem, COMPARED),
    FIELD(NULL, "spill_stores", "spill stores", spill_stores, COMPARED),
    FIELD(NULL, "spill_loads", "spill loads", spill_loads, COMPARED),

    FIELD("smem", "user", "shared memory", smem_user, COMPARED),
    FIELD("cmem", "user", "constant memory", cmem_user, NOT_COMPARED),
    FIELD("cmem", "system", "system constants", cmem_system, NOT_COMPARED),
    FIELD("cmem", "params", "parameters", cmem_params, COMPARED),
    FIELD("cmem", "compiler", "compiler constants", cmem_compiler, NOT_COMPARED),
};

const struct usage_field *usage_fields(size_t *count)
{
    *count = COUNT(fields);
    return fields;
}

int32_t usage_get(const struct usage *usage, const struct usage_field *field)
{
    int32_t value;
    memcpy(&value, (const char *)usage + field->offset, sizeof value);
    return value;
}

void usage_set(struct usage *usage, const struct usage_field *field, int32_t value)
{
    memcpy((char *)usage + field->offset, &value, sizeof value);
}

struct usage usage_for_target(const struct atom *target, const struct arch *arch)
{
    static const struct banks no_banks;
    static const struct bounds no_bounds;
    /* A copy of this is quicker to read back than one that is written member by member. */
    static const struct usage unknown = {
        .banks = &no_banks,
        .bounds = &no_bounds,
        .registers = UNKNOWN,
        .barriers = UNKNOWN,
        .stack = UNKNOWN,
        .stack_frame = UNKNOWN,
        .lmem = UNKNOWN,
        .spill_stores = UNKNOWN,
        .spill_loads = UNKNOWN,
        .smem_user = UNKNOWN,
        .cmem_user = UNKNOWN,
        .cmem_system = UNKNOWN,
        .cmem_params = UNKNOWN,
        .cmem_compiler = UNKNOWN,
        .printed_smem = UNKNOWN,
        .printed_smem_second = UNKNOWN,
    };
    struct usage usage = unknown;
    usage.arch = arch;
    usage.target = target;
    return usage;
}

int usage_order(const struct usage *one, const struct usage *other)
{
    const size_t numbers = offsetof(struct usage, registers);
    static_assert(offsetof(struct usage, registers) == 5 * sizeof(void *), "pointers come first");
    int order = one->target == other->target
                    ? 0
                    : strverscmp(atom_slice(one->target).text, atom_slice(other->target).text);
    if (order == 0)
        order = memcmp((const char *)one + numbers, (const char *)other + numbers,
                       sizeof *one - numbers);
    if (order == 0)
        order = strcmp(one->arch->name, other->arch->name);
    if (order == 0)
        order = memcmp(one->banks, other->banks, sizeof *one->banks);
    if (order == 0)
        order = memcmp(one->bounds, other->bounds, sizeof *one->bounds);
    return order != 0 ? order : labels_order(one->performance_notes, other->performance_notes);
}

struct target usage_target(const struct usage *usage)
{
    return target_parse(atom_text(usage->target));
}

int32_t usage_spill(const struct usage *usage)
{
    return MAX(usage->spill_stores, usage->spill_loads);
}

int32_t usage_local(const struct usage *usage)
{
    /* With no stack printed, only an old toolkit's lmem can stand in for it. */
    if (usage->stack == UNKNOWN)
        return usage->lmem > 0 || arch_is_sm_1x(usage->arch) ? usage->lmem : UNKNOWN;
    return usage->stack + MAX(usage->lmem, 0);
}
