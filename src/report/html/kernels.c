#include "report/html/kernels.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/json_output.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/relay.h"
#include "base/rendering.h"
#include "base/slice.h"
#include "check/outcome.h"
#include "model/builds.h"
#include "model/program.h"
#include "names/demangle.h"
#include "names/normalise.h"
#include "names/short_name.h"
#include "names/signature.h"
#include "report/fits.h"
#include "report/html/figures.h"
#include "report/html/lists.h"
#include "report/html/rows.h"
#include "report/kernel_sentences.h"
#include "report/report.h"
#include "report/sentences.h"
#include "report/short_names.h"

#include <stdlib.h>
#include <string.h>

/* A name can demangle to 256 times its length, and the page should stay in step with the log. */
enum { SIGNATURE_WIDTH = 20000 };

struct listed_name {
    const struct atom *mangled;
    const char *shortened;
};

struct kernel_writer {
    struct report *report;
    struct item_list *lists;
    bool *has_row;          /* by result */
    arch_set *other_builds; /* the same */
    ARRAY(struct listed_name) names;
    struct pool *copies;
    struct buffer text;
};

/* null if it would only repeat the short name. */
static void put_longer_name(struct json_output *json, struct buffer *scratch, struct slice name,
                            const char *shortened)
{
    if (name.length > SIGNATURE_WIDTH) {
        buffer_truncate(scratch, 0);
        buffer_append_clipped(scratch, name, SIGNATURE_WIDTH);
        name = buffer_slice(scratch);
    }
    out_key(json, NULL);
    if (slice_equals(name, shortened))
        buffer_add(json->text, "null");
    else
        append_json_string(json->text, name);
}

static void render_names(const void *source, struct portion *portion, struct buffer *text)
{
    const struct kernel_writer *writer = source;
    struct buffer demangled = {0}, unclipped = {0}, scratch = {0};
    for (size_t i; next_item(portion, &i);) {
        const struct listed_name *name = &writer->names.items[i];
        demangle_into(&demangled, name->mangled->text);
        buffer_truncate(&unclipped, 0);
        append_short_name(&unclipped, buffer_slice(&demangled));
        struct json_output json = {.text = text};
        out_open(&json, NULL, '[');
        out_string(&json, NULL, name_id(name->mangled->text).text);
        out_string(&json, NULL, name->shortened);
        put_longer_name(&json, &scratch, buffer_slice(&unclipped), name->shortened);
        put_longer_name(&json, &scratch, without_return_type(buffer_slice(&demangled)),
                        name->shortened);
        out_string(&json, NULL, name->mangled->text);
        out_close(&json, ']');
    }
    free(demangled.text);
    free(unclipped.text);
    free(scratch.text);
}

static bool take_name(void *target, size_t index, struct slice text)
{
    (void)index;
    buffer_append(list_add(target).text, text);
    return true;
}

/* Its item is added later, with all the others. */
static uint32_t share_name(struct kernel_writer *writer, struct listed_name name)
{
    struct item_place place =
        list_place(&writer->lists[LIST_NAMES], &name.mangled, sizeof name.mangled);
    if (place.is_new)
        APPEND(writer->names, name);
    return place.index;
}

BEGIN_UNPADDED

struct origin_key {
    const struct labels *sources;
    const struct traits *traits;
};

END_UNPADDED

static uint32_t share_origin(struct kernel_writer *writer, const struct entry *entry)
{
    struct item_list *lists = writer->lists;
    const struct origin_key key = {entry->sources, entry->traits};
    struct item_place place = list_place(&lists[LIST_ORIGINS], &key, sizeof key);
    if (!place.is_new)
        return place.index;
    struct json_output json = list_add(&lists[LIST_ORIGINS]);
    out_open(&json, NULL, '[');
    out_open(&json, NULL, '[');
    for (size_t i = 0; i < labels_count(key.sources); i++)
        out_integer(&json, NULL, share_text(lists, key.sources->items[i]->text));
    out_close(&json, ']');
    out_open(&json, NULL, '[');
    const char *heading;
    for (size_t position = 0; (heading = next_source_topic(&writer->text, key.traits, &position));)
        put_topic(&json, lists, heading, writer->text.text);
    out_close(&json, ']');
    out_close(&json, ']');
    return place.index;
}

static bool continues_name(const struct entry_list *entries, size_t index)
{
    return index > 0 && index < entries->count &&
           entries->items[index].name == entries->items[index - 1].name;
}

/* Namesakes are surveyed together, so they belong to the turn that has the first of them. */
static void find_some_other_builds(void *context, struct turn turn)
{
    const struct kernel_writer *writer = context;
    const struct program *program = writer->report->outcome->plan->program;
    while (turn.first < turn.end && continues_name(&program->entries, turn.first))
        turn.first++;
    while (turn.first < turn.end && continues_name(&program->entries, turn.end))
        turn.end++;
    struct builds *builds = builds_create(program);
    for (size_t i = turn.first; i < turn.end; i++)
        if (writer->has_row[i])
            writer->other_builds[i] = archs_of_other_builds(builds, program, i);
    builds_destroy(builds);
}

/* For each entry that has a row, in the order in which the model answers quickly. */
static void find_other_builds(struct kernel_writer *writer, const struct page_rows *rows)
{
    enum { ENTRIES_PER_TURN = 2048 };
    const struct result_list *results = &writer->report->outcome->results;
    writer->has_row = allocate(results->count, sizeof *writer->has_row);
    writer->other_builds = allocate(results->count, sizeof *writer->other_builds);
    FOR_EACH (const struct row, row, *rows)
        writer->has_row[row->build - results->items] = true;
    run_relay_on(
        report_threads(writer->report),
        (struct relay){results->count, ENTRIES_PER_TURN, writer, .work = find_some_other_builds});
}

/* Its GPU, or else its target. Beside GPUs, which may have a target's name, it says which it is. */
static int64_t share_label(struct kernel_writer *writer, const struct row *row)
{
    bool is_beside_gpus = !row->gpu && writer->report->outcome->gpus.count > 0;
    buffer_truncate(&writer->text, 0);
    buffer_add(&writer->text, row->gpu ? row->gpu->name : row_label(row->build));
    buffer_add(&writer->text, is_beside_gpus ? " build" : "");
    return share_text(writer->lists, writer->text.text);
}

static int64_t share_figures_of(struct kernel_writer *writer, const struct row *row)
{
    if (!row->figures)
        return UNKNOWN;
    arch_set others = writer->other_builds[row->build - writer->report->outcome->results.items];
    return share_figures(writer->lists, writer->copies,
                         kernel_facts_of(row->figures, others, &writer->report->demangler));
}

static void add_kernel(struct kernel_writer *writer, const struct row *row, const char *shortened)
{
    const struct entry *entry = row->build->entry;
    struct json_output json = list_add(&writer->lists[LIST_KERNELS]);
    out_open(&json, NULL, '[');
    out_integer(&json, NULL, share_name(writer, (struct listed_name){entry->name, shortened}));
    out_integer(&json, NULL, share_label(writer, row));
    out_bool(&json, NULL, row->gpu != NULL);
    out_integer(&json, NULL, row->status);
    out_integer(&json, NULL, share_origin(writer, entry));
    out_figure(&json, NULL, share_figures_of(writer, row));
    out_close(&json, ']');
}

void add_kernels(struct item_list *lists, struct report *report, const struct page_rows *rows)
{
    struct kernel_writer writer = {report, lists, .copies = pool_create()};
    find_other_builds(&writer, rows);
    struct result_refs builds = {0};
    FOR_EACH (const struct row, row, *rows)
        APPEND(builds, row->build);
    struct short_names names = short_names_of(&builds, report, SHORT_NAME_WIDTH);
    for (size_t i = 0; i < builds.count; i++) {
        prefetch_results(&builds, i);
        add_kernel(&writer, &rows->items[i], names.items[i]);
    }
    render_in_order((struct rendering){writer.names.count, render_names, &writer, take_name,
                                       &lists[LIST_NAMES]},
                    report_threads(report));
    add_figures(lists, report_threads(report));

    short_names_release(&names);
    free(builds.items);
    free(writer.has_row);
    free(writer.other_builds);
    free(writer.names.items);
    free(writer.text.text);
    pool_destroy(writer.copies);
}
