#include "report/html/figures.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/json_output.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "gpu/arch.h"
#include "gpu/launch.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"
#include "report/fits.h"
#include "report/html/curves.h"
#include "report/html/lists.h"
#include "report/kernel_sentences.h"

#include <stdlib.h>
#include <string.h>

enum { SHEETS_PER_TURN = 64 };

/* GPUs that allow a block the same shared memory. */
struct gpu_class {
    const struct arch *example;
    arch_set members;
};

/* What takes long to work out about one set of facts, and needs no list. */
struct sheet {
    struct fit_answers fits;
    struct occupancy_sheet occupancy;
    struct buffer topics; /* headings and texts in turn, each with a zero byte after it */
};

struct figure_writer {
    struct item_list *lists;
    ARRAY(struct gpu_class) classes;
};

static bool is_same_class(const struct arch *one, const struct arch *other)
{
    return one->smem_default == other->smem_default && one->smem_opt_in == other->smem_opt_in &&
           arch_smem_overhead(one) == arch_smem_overhead(other);
}

static int by_opt_in_limit(const void *a, const void *b)
{
    const struct gpu_class *one = a, *other = b;
    return ORDER(one->example->smem_opt_in, other->example->smem_opt_in);
}

static void find_classes(struct figure_writer *writer)
{
    size_t count;
    const struct arch *table = arch_table(&count);
    for (size_t row = 0; row < count; row++) {
        size_t place = 0;
        while (place < writer->classes.count &&
               !is_same_class(writer->classes.items[place].example, &table[row]))
            place++;
        if (place == writer->classes.count)
            APPEND(writer->classes, (struct gpu_class){&table[row], 0});
        writer->classes.items[place].members |= (arch_set)1 << row;
    }
    SORT(writer->classes, by_opt_in_limit);
}

static void add_class(struct item_list *list, const struct gpu_class *class)
{
    size_t count;
    const struct arch *table = arch_table(&count);
    struct json_output json = list_add(list);
    out_open(&json, NULL, '{');
    out_open(&json, "gpus", '[');
    for (size_t row = 0; row < count; row++)
        if (class->members >> row & 1)
            out_string(&json, NULL, table[row].name);
    out_close(&json, ']');
    out_integer(&json, "defaultLimit", class->example->smem_default);
    out_integer(&json, "limit", class->example->smem_opt_in);
    out_close(&json, '}');
}

static void add_headings(const struct figure_writer *writer)
{
    size_t count;
    const struct usage_field *fields = usage_fields(&count);
    for (size_t i = 0; i < count; i++) {
        struct json_output json = list_add(&writer->lists[LIST_LABELS]);
        out_string(&json, NULL, fields[i].label);
    }
    FOR_EACH (const struct gpu_class, class, writer->classes)
        add_class(&writer->lists[LIST_GPU_CLASSES], class);
}

/* `only` is empty if the answer holds for the whole class. */
static void add_fit(struct item_list *list, enum fit_answer answer, arch_set only)
{
    static const char *const words[ANSWER_COUNT] = {
        [ANSWER_FITS] = "fits",
        [ANSWER_NEEDS_OPT_IN] = "needs opt-in",
        [ANSWER_ONLY_AS_DYNAMIC] = "as dynamic",
        [ANSWER_CANNOT_FIT] = "cannot fit",
        [ANSWER_UNKNOWN] = "unknown",
        [ANSWER_OTHER_BUILD] = "other build",
        [ANSWER_OTHER_LAUNCH] = "other launch",
    };
    size_t count;
    const struct arch *table = arch_table(&count);
    struct buffer names = {0};
    for (size_t row = 0; row < count; row++)
        if (only >> row & 1)
            buffer_printf(&names, "%s%d", names.length > 0 ? ", " : "sm_", table[row].number);
    struct json_output json = list_add(list);
    out_open(&json, NULL, '{');
    out_string(&json, "answer", words[answer]);
    out_string(&json, "only", names.text);
    out_close(&json, '}');
    free(names.text);
}

/* The members of a class have one answer, but this build may speak for only some of them. */
static uint32_t share_fit(struct item_list *list, arch_set members, const struct fit_answers *fits)
{
    enum fit_answer best = ANSWER_FITS;
    while (best + 1 < ANSWER_COUNT && !(fits->archs[best] & members))
        best++;
    bool is_unanimous = (fits->archs[best] & members) == members;
    arch_set answered =
        members & ~fits->archs[ANSWER_OTHER_BUILD] & ~fits->archs[ANSWER_OTHER_LAUNCH];
    const arch_set key[] = {best, is_unanimous ? 0 : answered};
    struct item_place place = list_place(list, key, sizeof key);
    if (place.is_new)
        add_fit(list, best, key[1]);
    return place.index;
}

static uint32_t share_smem(struct item_list *list, struct placement placement)
{
    struct smem_split split = smem_split_of(&placement);
    const int64_t key[] = {split.user,   split.system, split.dynamic,
                           split.needed, split.limit,  split.headroom_opt_in};
    struct item_place place = list_place(list, key, sizeof key);
    if (!place.is_new)
        return place.index;
    bool gains_by_opt_in = split.headroom_opt_in > split.headroom;
    struct json_output json = list_add(list);
    out_open(&json, NULL, '{');
    out_figure(&json, "user", split.user);
    out_figure(&json, "system", split.system);
    out_figure(&json, "dynamic", split.dynamic);
    out_figure(&json, "needed", split.needed);
    out_integer(&json, "exempt", split.total == UNKNOWN ? 0 : split.total - split.needed);
    out_figure(&json, "limit", split.limit);
    out_figure(&json, "optInLimit",
               gains_by_opt_in ? split.needed + split.headroom_opt_in : UNKNOWN);
    out_integer_unless(&json, "headroom", split.headroom, NO_HEADROOM);
    out_close(&json, '}');
    return place.index;
}

static void put_usage(struct json_output *json, const struct usage *usage)
{
    size_t count;
    const struct usage_field *fields = usage_fields(&count);
    out_figure(json, "registers", usage->registers);
    out_figure(json, "stack", usage_local(usage));
    out_figure(json, "spill", usage_spill(usage));
    out_open(json, "usage", '[');
    for (size_t i = 0; i < count; i++)
        out_figure(json, NULL, usage_get(usage, &fields[i]));
    out_close(json, ']');
}

static void put_topics(struct json_output *json, struct item_list *lists,
                       const struct buffer *topics)
{
    out_open(json, "topics", '[');
    for (const char *heading = topics->text; heading < topics->text + topics->length;) {
        const char *text = heading + strlen(heading) + 1;
        put_topic(json, lists, heading, text);
        heading = text + strlen(text) + 1;
    }
    out_close(json, ']');
}

static void add_item(const struct figure_writer *writer, const struct kernel_facts *facts,
                     const struct sheet *sheet)
{
    struct item_list *lists = writer->lists;
    struct json_output json = list_add(&lists[LIST_FIGURES]);
    out_open(&json, NULL, '{');
    out_string(&json, "target", atom_text(facts->usage->target));
    out_string(&json, "gpu", facts->gpu->name);
    out_bool(&json, "standsIn", facts->stands_in);
    put_usage(&json, facts->usage);
    out_integer(&json, "smem", share_smem(&lists[LIST_SMEM], placement_of_facts(facts)));
    out_open(&json, "fits", '[');
    FOR_EACH (const struct gpu_class, class, writer->classes)
        out_integer(&json, NULL, share_fit(&lists[LIST_FITS], class->members, &sheet->fits));
    out_close(&json, ']');
    out_figure(&json, "occupancy", share_occupancy(lists, &sheet->occupancy));
    put_topics(&json, lists, &sheet->topics);
    out_close(&json, '}');
}

static const struct kernel_facts *facts_at(const struct figure_writer *writer, size_t index)
{
    return (const void *)pool_at(writer->lists[LIST_FIGURES].keys, index)->text;
}

static void fill_sheets(void *context, struct turn turn)
{
    const struct figure_writer *writer = context;
    struct buffer text = {0};
    for (size_t i = turn.first; i < turn.end; i++) {
        const struct kernel_facts *facts = facts_at(writer, i);
        struct sheet *sheet = (struct sheet *)turn.desk + (i - turn.first);
        sheet->fits = fit_on_each(placement_of_facts(facts), facts->other_builds);
        fill_occupancy_sheet(&sheet->occupancy, placement_of_facts(facts));
        buffer_truncate(&sheet->topics, 0);
        const char *heading;
        for (size_t position = 0; (heading = next_figures_topic(&text, facts, &position));) {
            buffer_append(&sheet->topics, (struct slice){heading, strlen(heading) + 1});
            buffer_append(&sheet->topics, (struct slice){text.text, text.length + 1});
        }
    }
    free(text.text);
}

static void add_items(void *context, struct turn turn)
{
    const struct figure_writer *writer = context;
    for (size_t i = turn.first; i < turn.end; i++)
        add_item(writer, facts_at(writer, i), (struct sheet *)turn.desk + (i - turn.first));
}

static void release_sheets(void *context, void *desk)
{
    (void)context;
    struct sheet *sheets = desk;
    for (size_t i = 0; i < SHEETS_PER_TURN; i++) {
        free(sheets[i].occupancy.block_curve.items);
        free(sheets[i].topics.text);
    }
}

uint32_t share_figures(struct item_list *lists, struct pool *copies, struct kernel_facts facts)
{
    struct usage usage = *facts.usage;
    usage.performance_notes = NULL; /* Findings show them. */
    usage.bounds = pool_value(copies, usage.bounds, sizeof *usage.bounds);
    facts.usage = pool_value(copies, &usage, sizeof usage);
    if (facts.launches)
        facts.launches = pool_array(copies, facts.launches->items, facts.launches->count,
                                    sizeof *facts.launches->items);
    return list_place(&lists[LIST_FIGURES], &facts, sizeof facts).index;
}

void add_figures(struct item_list *lists, size_t thread_count)
{
    struct figure_writer writer = {.lists = lists};
    find_classes(&writer);
    add_headings(&writer);
    run_relay_on(thread_count,
                 (struct relay){pool_count(lists[LIST_FIGURES].keys), SHEETS_PER_TURN, &writer,
                                SHEETS_PER_TURN * sizeof(struct sheet), .work = fill_sheets,
                                .use = add_items, .clear_up = release_sheets});
    free(writer.classes.items);
}
