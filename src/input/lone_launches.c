#include "input/lone_launches.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/target.h"
#include "input/batch.h"

static void add_record_for(struct batch *batch, struct named_launch *launch)
{
    /* A launch that failed for want of code names no build. */
    const struct atom *target = launch->target;
    if (!target)
        target = batch_keep_label(
            batch, slice_of(target_text((struct target){launch->launch.ran_on, 0}).text));
    launch->record =
        batch_add_record(batch, batch_add_run(batch, TOOL_DRIVER, target), launch->kernel);
    struct record *record = &LAST(batch->records);
    record->finality = FINALITY_FINAL;
    record->cut_off = false;
    if (launch->static_smem != UNKNOWN) {
        struct figures figures = UNKNOWN_FIGURES;
        figures.registers = launch->registers;
        figures.smem = launch->static_smem;
        figures.stack = launch->local;
        record->figures = batch_keep_figures(batch, figures, &(struct banks){0});
    }
    batch->kernel_count++;
}

void add_records_for_lone_launches(struct batch *batch)
{
    bool has_build = batch->has_log || batch->is_from_command || batch->compiled_files.count > 0;
    if (has_build || batch->launches.count == 0)
        return;
    APPEND(batch->jobs, (struct job){0});
    FOR_EACH (struct named_launch, launch, batch->launches)
        add_record_for(batch, launch);
}
