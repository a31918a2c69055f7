#include "report/fits.h"

#include "base/figure.h"
#include "gpu/arch.h"
#include "gpu/launch.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"
#include "model/builds.h"
#include "model/program.h"

#include <assert.h>
#include <limits.h>

arch_set archs_of_other_builds(struct builds *builds, const struct program *program, size_t index)
{
    size_t count;
    const struct arch *table = arch_table(&count);
    assert(count <= CHAR_BIT * sizeof(arch_set));
    const struct entry *entry = &program->entries.items[index];
    if (entry->is_function || usage_target(entry->usage).number == 0)
        return 0;
    arch_set others = 0;
    for (size_t row = 0; row < count; row++)
        if (&table[row] != entry->usage->arch &&
            load_of(builds, index, &table[row]).kind == LOADS_ANOTHER_BUILD)
            others |= (arch_set)1 << row;
    return others;
}

static enum fit_answer fit_of(const struct placement *placement)
{
    if (!launch_is_meant_for(&placement->launch, placement->gpu))
        return ANSWER_OTHER_LAUNCH;
    int64_t needed = smem_needed(placement);
    if (needed == UNKNOWN)
        return ANSWER_UNKNOWN;
    if (needed <= smem_limit(placement))
        return ANSWER_FITS;
    if (needed > placement->gpu->smem_opt_in)
        return ANSWER_CANNOT_FIT;
    return placement->usage->smem_refused ? ANSWER_ONLY_AS_DYNAMIC : ANSWER_NEEDS_OPT_IN;
}

struct fit_answers fit_on_each(struct placement placement, arch_set other_builds)
{
    size_t count;
    const struct arch *table = arch_table(&count), *own = placement.gpu;
    struct fit_answers answers = {{0}};
    for (size_t row = 0; row < count; row++) {
        placement.gpu = &table[row];
        bool has_other_build = placement.gpu != own && other_builds >> row & 1;
        answers.archs[has_other_build ? ANSWER_OTHER_BUILD : fit_of(&placement)] |= (arch_set)1
                                                                                    << row;
    }
    return answers;
}
