#include "pipeline.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/slice.h"
#include "base/threads.h"
#include "baseline/baseline.h"
#include "baseline/comparison.h"
#include "baseline/stored_report.h"
#include "check/check.h"
#include "check/outcome.h"
#include "input/batch.h"
#include "input/loader.h"
#include "input/loaders.h"
#include "input/reconcile.h"
#include "input/stream.h"
#include "model/model.h"
#include "model/program.h"
#include "policy/plan.h"
#include "policy/policy.h"
#include "report/formats.h"
#include "report/report.h"
#include "report/style.h"

#include <assert.h>
#include <string.h>

struct source {
    struct slice rest;
    size_t piece_size;
};

static ssize_t read_piece(void *context, char *into, size_t room, struct error *error)
{
    (void)error;
    struct source *source = context;
    size_t length =
        MIN(source->rest.length, source->piece_size > 0 ? MIN(source->piece_size, room) : room);
    if (length > 0) {
        memcpy(into, source->rest.text, length);
        source->rest = slice_between(source->rest.text + length, slice_end(source->rest));
    }
    return (ssize_t)length;
}

static bool build(struct program *program, struct source source)
{
    struct batch *batch = batch_create();
    struct stream stream;
    struct error error;
    bool ok = stream_open(&stream, "input", read_piece, &source, &error);
    if (ok) {
        ok = load_stream(batch, &stream, &(struct load_options){.threads = &(struct threads){0}},
                         &error);
        stream_close(&stream);
    }
    if (!ok) {
        batch_destroy(batch);
        return false;
    }
    reconcile_inputs(batch, NULL);
    program_build(program, batch, &(struct assumptions){0}, &(struct threads){0});
    return true;
}

bool pipeline_run(struct pipeline *pipeline, struct slice bytes)
{
    if (!build(&pipeline->program, (struct source){bytes, pipeline->piece_size}))
        return false;
    plan_create(&pipeline->plan, &pipeline->policy, &pipeline->program);
    if (pipeline->baseline)
        compare(&pipeline->comparison, &pipeline->plan, pipeline->baseline);
    check_program(&pipeline->outcome, &pipeline->plan,
                  pipeline->baseline ? &pipeline->comparison : NULL);
    return true;
}

char *pipeline_render(const struct pipeline *pipeline, const char *format, size_t width)
{
    char *text = NULL;
    size_t length;
    struct error error;
    FILE *out = allocated(open_memstream(&text, &length));
    struct report *report = report_create(&pipeline->outcome);
    format_named(format, &error)
        ->write(out, report, &(struct style){.width = width, .input_name = "log"});
    report_destroy(report);
    fclose(out);
    return text;
}

void pipeline_release(struct pipeline *pipeline)
{
    outcome_release(&pipeline->outcome);
    comparison_release(&pipeline->comparison);
    plan_release(&pipeline->plan);
    program_release(&pipeline->program);
    policy_release(&pipeline->policy);
}

bool baseline_from_report(struct baseline *baseline, struct slice json, struct error *error)
{
    struct source source = {json, 0};
    struct stream stream;
    if (!stream_open(&stream, "report", read_piece, &source, error))
        return false;
    bool ok = read_stored_report(baseline, &stream, error);
    stream_close(&stream);
    return ok;
}

void baseline_from_log(struct baseline *baseline, struct slice log)
{
    if (!build(&baseline->program, (struct source){log, 0}))
        abort();
}
