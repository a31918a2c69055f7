/* Without -v, a diagnostic may be all that the log says of a function. A shared-memory error then
 * makes a kernel of its own, and a spill warning a function, so that budgets see it. */
#include "builder.h"

struct spill {
    const char *name;
    int64_t stores, loads;
};

static struct record *add_record(struct log *log, const struct diagnostic *diagnostic)
{
    APPEND(log->runs,
           (struct run){.target = diagnostic->target, .job = diagnostic->job, .tool = TOOL_BUILD});
    APPEND(log->records, (struct record){.name = diagnostic->name,
                                         .frame = UNKNOWN_FRAME,
                                         .run = (uint32_t)log->runs.count - 1});
    return &LAST(log->records);
}

void add_records_for_orphan_diagnostics(struct log *log)
{
    if (log->diagnostics.count == 0)
        return;
    bool *has_kernel = allocate(pool_count(log->names), sizeof *has_kernel);
    struct pool *seen = pool_create();
    FOR_EACH (const struct record, record, log->records) {
        has_kernel[pool_id(record->name)] |= record->is_kernel;
        struct spill spill = {record->name, record->frame.spill_stores, record->frame.spill_loads};
        if (spill.stores > 0 || spill.loads > 0)
            pool_add(seen, &spill, sizeof spill);
    }
    FOR_EACH (const struct diagnostic, diagnostic, log->diagnostics) {
        if (!diagnostic->name)
            continue;
        struct spill spill = {diagnostic->name, diagnostic->used, diagnostic->limit};
        if (diagnostic->kind == DIAGNOSTIC_SMEM && !has_kernel[pool_id(diagnostic->name)])
            add_record(log, diagnostic)->is_kernel = true;
        else if (diagnostic->kind == DIAGNOSTIC_SPILL && pool_add(seen, &spill, sizeof spill))
            add_record(log, diagnostic)->frame =
                (struct frame){UNKNOWN, (int32_t)MIN(spill.stores, LARGEST_FIGURE),
                               (int32_t)MIN(spill.loads, LARGEST_FIGURE)};
    }
    pool_destroy(seen);
    free(has_kernel);
}
