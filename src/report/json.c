#include "report/json.h"

#include "base/buffer.h"
#include "base/json_output.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/rendering.h"
#include "baseline/comparison.h"
#include "baseline/differences.h"
#include "baseline/stored_report.h"
#include "check/catalogue.h"
#include "check/outcome.h"
#include "model/program.h"
#include "model/status.h"
#include "names/demangle.h"
#include "policy/plan.h"
#include "report/json_entry.h"
#include "report/report.h"
#include "report/sentences.h"
#include "report/style.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* What one thread needs for writing elements. */
struct writer {
    struct json_output json;
    struct report report;
    struct buffer sentence;
};

/* One of the report's arrays, which has a line for each element. */
struct array {
    const char *key;
    void (*put)(struct writer *writer, const void *element);
    const struct report *report;
    ARRAY(const void *) elements;
    struct result_refs results; /* in place of the elements, where `put` is NULL */
};

static void render_elements(const void *source, struct portion *portion, struct buffer *text)
{
    const struct array *array = source;
    struct writer writer = {.report = report_for_thread(array->report)};
    for (size_t i; next_item(portion, &i);) {
        buffer_add(text, i > 0 ? ",\n  " : "\n  ");
        writer.json = (struct json_output){.text = text};
        prefetch_results(&array->results, i);
        if (array->put)
            array->put(&writer, array->elements.items[i]);
        else
            put_entry(&writer.json, NULL, &writer.report, array->results.items[i]);
    }
    demangler_release(&writer.report.demangler);
    free(writer.sentence.text);
}

/* Releases the array. */
static void write_array(FILE *out, struct array *array)
{
    size_t count = array->elements.count + array->results.count;
    fprintf(out, " \"%s\": [", array->key);
    render_in_order((struct rendering){count, render_elements, array, .target = out},
                    report_threads(array->report));
    fputs(count > 0 ? "\n ],\n" : "],\n", out);
    free(array->elements.items);
    free(array->results.items);
}

static void write_entries(FILE *out, struct report *report)
{
    struct array kernels = {"kernels", .report = report},
                 functions = {"functions", .report = report};
    FOR_EACH (const struct result *const, result, in_order(report)->results) {
        struct array *array = (*result)->is_function ? &functions : &kernels;
        APPEND(array->results, *result);
    }
    write_array(out, &kernels);
    write_array(out, &functions);
}

static void put_version(struct writer *writer, const char *key, const struct version *version)
{
    put_entry(&writer->json, key, &writer->report,
              &(struct result){.entry = version->entry,
                               .launches = version->launches,
                               .status = (uint8_t)version->stored_status});
}

static void put_carried(struct writer *writer, const void *element)
{
    put_version(writer, NULL, element);
}

static void write_carried(FILE *out, const struct report *report)
{
    struct array kernels = {"carried_kernels", put_carried, .report = report},
                 functions = {"carried_functions", put_carried, .report = report};
    FOR_EACH (const struct version, version, report->outcome->comparison->unseen) {
        struct array *array = version->entry->is_function ? &functions : &kernels;
        APPEND(array->elements, version);
    }
    write_array(out, &kernels);
    write_array(out, &functions);
}

static const struct atom *keep_file_note(struct pool *pool, const struct file_note *note)
{
    struct buffer text = {0};
    append_file_note(&text, note);
    const struct atom *kept = pool_text(pool, buffer_slice(&text));
    free(text.text);
    return kept;
}

static void put_text(struct writer *writer, const void *element)
{
    out_string(&writer->json, NULL, element);
}

static void write_file_notes(FILE *out, const struct report *report, bool carries)
{
    const struct outcome *outcome = report->outcome;
    struct pool *pool = pool_create();
    struct label_list notes = {0};
    FOR_EACH (const struct file_note, note, outcome->plan->program->file_notes)
        if (plan_selects_file_note(outcome->plan, note))
            APPEND(notes, keep_file_note(pool, note));
    if (carries)
        FOR_EACH (const struct file_note, note, outcome->comparison->baseline->program.file_notes)
            APPEND(notes, keep_file_note(pool, note));
    const struct labels *sorted = labels_keep(pool, &notes);
    struct array array = {"file_notes", put_text, .report = report};
    for (size_t i = 0; i < labels_count(sorted); i++)
        APPEND(array.elements, sorted->items[i]->text);
    write_array(out, &array);
    pool_destroy(pool);
    free(notes.items);
}

static void put_finding(struct writer *writer, const void *element)
{
    const struct finding *finding = element;
    struct json_output *json = &writer->json;
    out_open(json, NULL, '{');
    out_string(json, "rule", rule_info(finding->rule)->name);
    out_string(json, "severity", status_name(finding->severity));
    out_name(json, "kernel", atom_slice(finding->name));
    out_string(json, "arch", finding->target);
    out_string(json, "source", finding->source);
    out_integer_unless(json, "line", finding->line, 0);
    out_string(json, "resource", resource_name(finding->resource));
    out_figure(json, "used", finding->used);
    out_figure(json, "limit", finding->limit);
    buffer_truncate(&writer->sentence, 0);
    append_message(&writer->sentence, &writer->report, finding, "; ");
    out_string(json, "message", writer->sentence.text);
    out_close(json, '}');
}

static void write_findings(FILE *out, struct report *report)
{
    struct array array = {"findings", put_finding, .report = report};
    FOR_EACH (const struct finding *const, finding, in_order(report)->findings)
        APPEND(array.elements, *finding);
    write_array(out, &array);
}

static void put_change(struct writer *writer, const void *element)
{
    const struct change *change = element;
    struct json_output *json = &writer->json;
    out_open(json, NULL, '{');
    out_string(json, "kind", change_kind_name(change->kind));
    out_name(json, "kernel", atom_slice(change_subject(change)->name));
    out_string(json, "arch", atom_text(change_subject(change)->usage->target));
    out_string(json, "guess", change->guess);
    if (change->before.entry)
        put_version(writer, "before", &change->before);
    else
        out_null(json, "before");
    if (change->after.entry)
        put_entry(json, "after", &writer->report,
                  &writer->report.outcome->results.items[change->index]);
    else
        out_null(json, "after");
    out_close(json, '}');
}

static void write_changes(FILE *out, struct report *report)
{
    struct array array = {"changes", put_change, .report = report};
    FOR_EACH (const struct change *const, change, in_order(report)->changes)
        APPEND(array.elements, *change);
    write_array(out, &array);
}

static void put_gpu(struct writer *writer, const void *element)
{
    const struct gpu_verdict *verdict = element;
    struct json_output *json = &writer->json;
    out_open(json, NULL, '{');
    out_string(json, "name", verdict->gpu->name);
    out_string(json, "arch", verdict->gpu->arch->name);
    out_bool(json, "passed", verdict->passed);
    out_integer(json, "machine_code", (int64_t)verdict->machine_code);
    out_integer(json, "ptx", (int64_t)verdict->ptx);
    out_integer(json, "neither", (int64_t)verdict->neither);
    out_integer(json, "errors", (int64_t)verdict->errors);
    out_integer(json, "warnings", (int64_t)verdict->warnings);
    out_close(json, '}');
}

static void write_gpus(FILE *out, const struct report *report)
{
    struct array array = {"gpus", put_gpu, .report = report};
    FOR_EACH (const struct gpu_verdict, verdict, report->outcome->gpus)
        APPEND(array.elements, verdict);
    write_array(out, &array);
}

static void write_summary(FILE *out, const struct outcome *outcome)
{
    const struct summary *summary = &outcome->summary;
    struct buffer text = {0}, sentence = {0};
    struct json_output json = {.text = &text};
    out_open(&json, NULL, '{');
    out_integer(&json, "kernels", (int64_t)summary->kernels);
    out_integer(&json, "errors", (int64_t)summary->errors);
    out_integer(&json, "warnings", (int64_t)summary->warnings);
    out_bool(&json, "passed", summary->exit_status == EXIT_PASSED);
    out_integer(&json, "static_only", (int64_t)summary->static_only);
    append_verdict(&sentence, outcome);
    out_string(&json, "verdict", sentence.text);
    out_open(&json, "caveats", '[');
    for (size_t place = 0; next_caveat(&sentence, outcome, &place);)
        out_string(&json, NULL, sentence.text);
    out_close(&json, ']');
    out_close(&json, '}');
    fprintf(out, " \"summary\": %s", text.text);
    free(sentence.text);
    free(text.text);
}

void write_json(FILE *out, struct report *report, const struct style *style)
{
    fprintf(out, "{\"schema_version\": %d,\n", SCHEMA_VERSION);
    write_entries(out, report);
    write_findings(out, report);
    bool carries = style->replaces_baseline && report->outcome->comparison->unseen.count > 0;
    write_file_notes(out, report, carries);
    if (carries)
        write_carried(out, report);
    if (report->outcome->comparison)
        write_changes(out, report);
    if (report->outcome->gpus.count > 0)
        write_gpus(out, report);
    write_summary(out, report->outcome);
    fputs("}\n", out);
}
