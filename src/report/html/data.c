#include "report/html/data.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/json_output.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/wording.h"
#include "baseline/comparison.h"
#include "check/catalogue.h"
#include "check/outcome.h"
#include "input/batch.h"
#include "model/program.h"
#include "names/short_name.h"
#include "report/groups.h"
#include "report/html/kernels.h"
#include "report/html/lists.h"
#include "report/html/rows.h"
#include "report/ranking.h"
#include "report/report.h"
#include "report/sentences.h"
#include "report/style.h"
#include "report/trend.h"

#include <stdio.h>
#include <stdlib.h>

struct page {
    struct report *report;
    const struct page_rows *rows;
    struct item_list *lists;
    struct buffer text;
};

static struct buffer *fresh_text(struct page *page)
{
    buffer_truncate(&page->text, 0);
    return &page->text;
}

static void put_text(struct page *page, struct json_output *json, const char *text)
{
    out_figure(json, NULL, share_text(page->lists, text));
}

/* null if the page's text is empty. */
static void put_fresh_text(struct page *page, struct json_output *json)
{
    put_text(page, json, page->text.length > 0 ? page->text.text : NULL);
}

/* What has a name and no row, such as a device function, gets a label in place of a link. */
static void put_label(struct page *page, struct json_output *json, bool has_rows,
                      const struct atom *name, bool is_function)
{
    fresh_text(page);
    if (name && !has_rows) {
        buffer_add(&page->text, is_function ? "device function " : "");
        append_label(&page->text, &page->report->demangler, name, SHORT_NAME_WIDTH);
    }
    put_fresh_text(page, json);
}

/* "4,000 bytes over", or nothing if the finding is not about bytes above a limit. */
static void append_excess(struct buffer *text, const struct finding *finding)
{
    enum resource resource = finding->resource;
    bool is_in_bytes = resource != RESOURCE_NONE && resource != RESOURCE_REGISTERS &&
                       resource != RESOURCE_OCCUPANCY;
    if (is_in_bytes && finding->rule != RULE_REGRESSION && finding->limit > 0 &&
        finding->used > finding->limit)
        buffer_printf(text, "%s over", counted(finding->used - finding->limit, "byte").text);
}

static void append_whereabouts(struct buffer *text, const struct finding *finding)
{
    if (spill_sites_of(finding)) {
        buffer_add(text, "at ");
        append_spill_sites(text, spill_sites_of(finding), LISTED_SITES);
    } else if (finding->source) {
        buffer_printf(text, "in %s", finding->source);
        if (finding->line > 0)
            buffer_printf(text, ":%s", decimal(finding->line).text);
    }
}

static void put_finding(struct page *page, struct json_output *json, const struct finding *finding)
{
    const struct outcome *outcome = page->report->outcome;
    out_open(json, NULL, '[');
    put_label(page, json, put_rows_of_finding(json, page->rows, outcome, finding), finding->name,
              finding->result && finding->result->is_function);
    out_integer(json, NULL, finding->rule);
    out_integer(json, NULL, finding->severity);
    put_text(page, json, finding->target);
    append_gpu_of(fresh_text(page), outcome, finding);
    put_fresh_text(page, json);
    put_text(page, json, finding->problem);
    append_excess(fresh_text(page), finding);
    put_fresh_text(page, json);
    put_text(page, json, finding->detail);
    append_whereabouts(fresh_text(page), finding);
    put_fresh_text(page, json);
    put_text(page, json, finding->help);
    out_close(json, ']');
}

/* The findings of one cause stand together, with the worst first. The others get only the room
 * that the worst of every cause leaves. */
static void add_findings(struct page *page)
{
    struct finding_groups causes = group_findings(page->report, MERGE_CAUSES);
    size_t listed = MIN(causes.count, MAX_LISTED), room = MAX_LISTED - listed;
    for (size_t i = 0; i < listed; i++) {
        const struct finding_group *cause = &causes.items[i];
        struct json_output json = list_add(&page->lists[LIST_CAUSES]);
        out_open(&json, NULL, '[');
        put_finding(page, &json, cause->worst);
        for (size_t member = 0; member < cause->count && room > 0; member++) {
            if (cause->members[member] != cause->worst) {
                put_finding(page, &json, cause->members[member]);
                room--;
            }
        }
        out_close(&json, ']');
    }
    finding_groups_release(&causes);
}

static void add_rules(struct page *page)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        struct json_output json = list_add(&page->lists[LIST_RULES]);
        out_open(&json, NULL, '{');
        out_string(&json, "name", rule_info(rule)->name);
        out_string(&json, "summary", rule_info(rule)->summary);
        out_close(&json, '}');
    }
}

static uint32_t share_measure(struct item_list *list, const struct measure *measure)
{
    const int64_t key[] = {(intptr_t)measure->label, measure->before, measure->after,
                           direction_of(measure)};
    struct item_place place = list_place(list, key, sizeof key);
    if (place.is_new) {
        struct json_output json = list_add(list);
        out_open(&json, NULL, '{');
        out_string(&json, "label", measure->label);
        out_string(&json, "unit", measure->unit);
        out_figure(&json, "before", measure->before);
        out_figure(&json, "after", measure->after);
        out_string(&json, "trend", trend_name(direction_of(measure)));
        out_close(&json, '}');
    }
    return place.index;
}

/* Those that either side shows; none unless the change has both. */
static void put_measures(struct page *page, struct json_output *json, const struct change *change)
{
    out_open(json, NULL, '[');
    if (change->kind == CHANGE_CHANGED) {
        struct measures measures = measures_of(change);
        for (size_t i = 0; i < MEASURE_COUNT; i++)
            if (measures.items[i].before != UNKNOWN || measures.items[i].after != UNKNOWN)
                out_integer(json, NULL,
                            share_measure(&page->lists[LIST_MEASURES], &measures.items[i]));
    }
    out_close(json, ']');
}

static void add_change(struct page *page, const struct change *change)
{
    const struct outcome *outcome = page->report->outcome;
    const struct entry *subject = change_subject(change);
    const struct result *build =
        change->index == NO_INDEX ? NULL : &outcome->results.items[change->index];
    struct json_output json = list_add(&page->lists[LIST_CHANGES]);
    out_open(&json, NULL, '[');
    put_label(page, &json, put_rows_of_build(&json, page->rows, outcome, build), subject->name,
              subject->is_function);
    put_text(page, &json, trend_name(trend_of(outcome, change)));
    put_text(page, &json, target_label(atom_text(subject->usage->target)));
    buffer_add(fresh_text(page), change->kind == CHANGE_ADDED ? "new, with " : "");
    append_change_text(&page->text, change, "→");
    put_text(page, &json, page->text.text);
    put_measures(page, &json, change);
    out_close(&json, ']');
}

static void add_changes(struct page *page)
{
    struct change_refs changes = changes_by_trend(page->report);
    for (size_t i = 0; i < MIN(changes.count, MAX_LISTED); i++)
        add_change(page, changes.items[i]);
    free(changes.items);
}

static void add_run(struct page *page, const struct style *style)
{
    const struct outcome *outcome = page->report->outcome;
    struct json_output json = list_add(&page->lists[LIST_RUN]);
    out_open(&json, NULL, '{');
    out_bool(&json, "isStrict", outcome->plan->policy->strict);
    out_bool(&json, "namesGpus", outcome->gpus.count > 0);
    out_string(&json, "sort", sort_key_name(style->sort));
    out_close(&json, '}');
}

void write_page_data(FILE *out, struct report *report, const struct page_rows *rows,
                     const struct style *style)
{
    struct page page = {report, rows, lists_create(), {0}};
    add_run(&page, style);
    add_kernels(page.lists, report, rows);
    add_rules(&page);
    add_findings(&page);
    add_changes(&page);
    lists_write(out, page.lists);
    lists_destroy(page.lists);
    free(page.text.text);
}
