/* Pairs each record of a linker with the compiles that it finishes. One name can stand for
 * different kernels in different programs, so a compile of the same CMake target comes first, and
 * then the nearest that no link has taken. */
#include "builder.h"

/* Namesakes further away than this are not searched, which keeps the time linear. */
enum { REACH = 512 };

struct search {
    const struct record *linked;
    struct record_range nearby;
    const char *target; /* NULL while unknown */
};

static bool could_be_compile_of(const struct builder *builder, const struct record *record,
                                const struct search *search)
{
    if (!record->is_kernel || run_of(builder, record)->tool != TOOL_PTXAS)
        return false;
    const struct job *job = job_of(builder, record);
    if (job->code == CODE_WHOLE_PROGRAM && !job->doubtful && !builder->assumptions->relocatable &&
        run_of(builder, search->linked)->tool == TOOL_NVLINK)
        return false;
    const char *target = target_of(builder, record);
    return !search->target || !target || target == search->target;
}

static int closeness(const struct builder *builder, const struct record *record,
                     const struct search *search)
{
    const struct job *job = job_of(builder, record), *link = job_of(builder, search->linked);
    bool same_product = job->product && job->product == link->product && !job->doubtful;
    bool is_free = !annotation_of(builder, record)->partner;
    return 4 * same_product + 2 * is_free + (record < search->linked);
}

/* Sets `*target_is_clear` to whether all the closest have one target. */
static const struct record *closest_compile(const struct builder *builder,
                                            const struct search *search, bool *target_is_clear)
{
    const struct record *closest = NULL;
    int best = -1;
    FOR_EACH (const uint32_t, index, search->nearby) {
        const struct record *record = &builder->log->records.items[*index];
        int score =
            could_be_compile_of(builder, record, search) ? closeness(builder, record, search) : -1;
        if (score < 0 || score < best)
            continue;
        *target_is_clear = score > best || (*target_is_clear && target_of(builder, record) ==
                                                                    target_of(builder, closest));
        if (score > best || record < search->linked)
            closest = record;
        best = score;
    }
    return closest;
}

static void pair(struct builder *builder, struct search search)
{
    const struct run *run = run_of(builder, search.linked);
    search.target = run->target ? run->target : job_of(builder, search.linked)->target;
    bool target_is_clear = false;
    const struct record *closest = closest_compile(builder, &search, &target_is_clear);
    if (closest && !target_is_clear && !search.target) {
        search.target = builder->assumed_target;
        closest = search.target ? closest_compile(builder, &search, &target_is_clear) : NULL;
    }
    if (closest && !search.target)
        search.target = target_of(builder, closest);
    annotate(builder, search.linked)->target = search.target;
    annotate(builder, search.linked)->partner = closest;
    if (!closest)
        return;
    /* Every file that instantiates a template compiles it, and the linker keeps one copy. */
    FOR_EACH (const uint32_t, index, search.nearby) {
        const struct record *record = &builder->log->records.items[*index];
        if (record->figures != closest->figures || annotation_of(builder, record)->partner ||
            !could_be_compile_of(builder, record, &search) ||
            closeness(builder, record, &search) / 4 < closeness(builder, closest, &search) / 4 ||
            (record > search.linked && closest < search.linked))
            continue;
        annotate(builder, record)->partner = search.linked;
        annotate(builder, search.linked)->is_emitted_with_partner = true;
        builder->run_facts[record->run].has_linked_kernel |= run->tool == TOOL_NVLINK;
    }
}

void pair_with_linker(struct builder *builder)
{
    for (size_t name = 0; name < pool_count(builder->log->names); name++) {
        struct record_range all = records_named(builder, name);
        for (size_t i = 0; i < all.count; i++) {
            const struct record *record = &builder->log->records.items[all.items[i]];
            size_t first = i - MIN(i, REACH), end = MIN(i + REACH, all.count);
            if (record->is_kernel && record->name[0] != '\0' && is_linker_record(builder, record))
                pair(builder, (struct search){record, {all.items + first, end - first}, NULL});
        }
    }
}
