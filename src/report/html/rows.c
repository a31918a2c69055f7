#include "report/html/rows.h"

#include "base/json_output.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "check/catalogue.h"
#include "check/outcome.h"
#include "gpu/gpu.h"
#include "model/builds.h"
#include "model/status.h"
#include "report/ranking.h"
#include "report/report.h"

#include <stdlib.h>

BEGIN_UNPADDED

/* The pool numbers these in order of arrival, so a key's id is its row's index. */
struct row_key {
    const struct result *build;
    const struct gpu *gpu;
};

END_UNPADDED

static void add_row(struct page_rows *rows, struct row row)
{
    if (!pool_add(rows->keys, &(struct row_key){row.build, row.gpu}, sizeof(struct row_key)))
        return;
    if (row.figures && row.build->entry->refused)
        row.status = STATUS_ERROR;
    rows->total++;
    if (rows->count < MAX_LISTED)
        APPEND(*rows, row);
}

static gpu_set visited_gpus(const struct outcome *outcome, const struct result *build)
{
    gpu_set visited = 0;
    struct result_list visits = visits_of(outcome, build);
    FOR_EACH (const struct result, visit, visits)
        visited |= (gpu_set)1 << (visit->gpu - outcome->plan->policy->gpus.items);
    return visited;
}

static bool lacks_code(struct builds *builds, size_t entry, const struct gpu *gpu)
{
    enum load_kind kind = load_of(builds, entry, gpu->arch).kind;
    return kind == LOADS_NOTHING || kind == LOADS_UNSHOWN;
}

static void add_rows_for_finding(struct page_rows *rows, const struct outcome *outcome,
                                 struct builds *builds, const struct finding *finding)
{
    const struct result *build = finding->result;
    gpu_set with_row = finding->gpus & visited_gpus(outcome, build);
    bool may_lack_code = finding->rule == RULE_COMPATIBLE_GPU && build->entry->usage->target;
    for (size_t i = 0; may_lack_code && i < outcome->gpus.count; i++) {
        const struct gpu *gpu = outcome->gpus.items[i].gpu;
        if (finding->gpus >> i & 1 &&
            lacks_code(builds, (size_t)(build - outcome->results.items), gpu)) {
            add_row(rows, (struct row){build, gpu, NULL, finding->severity});
            with_row |= (gpu_set)1 << i;
        }
    }
    if (with_row == 0)
        add_row(rows, (struct row){build, NULL, build, finding->severity});
}

/* With --run-on, those that no visit to a GPU gives. */
static void add_rows_for_findings(struct page_rows *rows, const struct outcome *outcome,
                                  enum status severity)
{
    if (outcome->gpus.count == 0)
        return;
    struct builds *builds = builds_create(outcome->plan->program);
    FOR_EACH (const struct finding, finding, outcome->findings)
        if (finding->severity == severity && finding->result && is_shown(finding->result))
            add_rows_for_finding(rows, outcome, builds, finding);
    builds_destroy(builds);
}

/* For each visit, the build that makes it. */
static const struct result **find_visitors(const struct outcome *outcome)
{
    const struct result **visitors = allocate(outcome->visits.count, sizeof *visitors);
    FOR_EACH (const struct result, build, outcome->results)
        for (size_t i = 0; i < build->visit_count; i++)
            visitors[build->first_visit + i] = build;
    return visitors;
}

static void add_ranked_rows(struct page_rows *rows, const struct outcome *outcome,
                            const struct result_refs *kernels, const struct result *const *visitors,
                            bool with_errors)
{
    for (size_t i = 0; i < kernels->count; i++) {
        const struct result *kernel = kernels->items[i];
        const struct result *build =
            kernel->gpu ? visitors[kernel - outcome->visits.items] : kernel;
        if ((kernel->status == STATUS_ERROR) == with_errors)
            add_row(rows, (struct row){build, kernel->gpu, kernel, kernel->status});
    }
}

/* Errors with figures come before the rows of missing code, which could be thousands alike. */
struct page_rows list_rows(struct report *report)
{
    const struct outcome *outcome = report->outcome;
    struct result_refs kernels = rank_kernels(report, ROWS_BY_GPU, NULL, MAX_LISTED);
    struct page_rows rows = {.keys = pool_create(), .total = row_count(outcome) - kernels.count};
    const struct result **visitors = find_visitors(outcome);
    add_ranked_rows(&rows, outcome, &kernels, visitors, true);
    add_rows_for_findings(&rows, outcome, STATUS_ERROR);
    add_ranked_rows(&rows, outcome, &kernels, visitors, false);
    add_rows_for_findings(&rows, outcome, STATUS_WARNING);
    free(visitors);
    free(kernels.items);
    return rows;
}

void rows_release(struct page_rows *rows)
{
    free(rows->items);
    pool_destroy(rows->keys);
}

static bool put_row(struct json_output *json, const struct page_rows *rows, struct row_key key)
{
    const struct atom *found =
        pool_find(rows->keys, (struct slice){(const char *)&key, sizeof key});
    bool is_listed = found && found->id < rows->count;
    if (is_listed)
        out_integer(json, NULL, found->id);
    return is_listed;
}

/* The build's rows on those GPUs, or else its own. */
static bool put_rows_on(struct json_output *json, const struct page_rows *rows,
                        const struct outcome *outcome, const struct result *build, gpu_set gpus)
{
    bool has_any = false;
    out_open(json, NULL, '[');
    for (size_t i = 0; i < outcome->gpus.count; i++)
        if (gpus >> i & 1)
            has_any |= put_row(json, rows, (struct row_key){build, outcome->gpus.items[i].gpu});
    has_any = has_any || put_row(json, rows, (struct row_key){build, NULL});
    out_close(json, ']');
    return has_any;
}

bool put_rows_of_finding(struct json_output *json, const struct page_rows *rows,
                         const struct outcome *outcome, const struct finding *finding)
{
    return put_rows_on(json, rows, outcome, finding->result, finding->gpus);
}

bool put_rows_of_build(struct json_output *json, const struct page_rows *rows,
                       const struct outcome *outcome, const struct result *build)
{
    return put_rows_on(json, rows, outcome, build, build ? visited_gpus(outcome, build) : 0);
}
