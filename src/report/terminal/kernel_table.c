#include "report/terminal/kernel_table.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/printable.h"
#include "base/relay.h"
#include "base/rendering.h"
#include "base/slice.h"
#include "base/wording.h"
#include "check/outcome.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"
#include "model/status.h"
#include "names/normalise.h"
#include "report/ranking.h"
#include "report/report.h"
#include "report/sentences.h"
#include "report/short_names.h"
#include "report/style.h"
#include "report/terminal/terminal.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum column_id {
    ID,
    TARGET,
    REGISTERS,
    STACK,
    SPILL,
    USER,
    SYSTEM,
    DYNAMIC,
    HEADROOM,
    BLOCKS,
    OCCUPANCY,
    BAR,
    STATUS,
    COLUMN_COUNT
};

static const struct {
    const char *heading;
    int importance;
    bool is_left_aligned, hides_when_blank;
} columns[COLUMN_COUNT] = {
    [ID] = {"id", 6, true, false},
    [TARGET] = {"target", 12, true, false},
    [REGISTERS] = {"regs", 8, false, false},
    [STACK] = {"stack", 2, false, true},
    [SPILL] = {"spill", 7, false, true},
    [USER] = {"user", 11, false, false},
    [SYSTEM] = {"system", 1, false, false},
    [DYNAMIC] = {"dynamic", 7, false, true},
    [HEADROOM] = {"headroom", 9, false, false},
    [BLOCKS] = {"blocks", 5, false, true},
    [OCCUPANCY] = {"occupancy", 7, false, true},
    [BAR] = {"smem", 4, true, false},
    [STATUS] = {"", 10, true, true},
};

enum { GAP = 2, BAR_CELLS = 10, LONGEST_TARGET = 20 };

/* A column that is not essential is dropped to give names their room. The others are dropped only
 * if names would be cramped. */
enum { ESSENTIAL = 5, ROOMY_NAME = 40, CRAMPED_NAME = 16 };

/* A figure is not spelled out until it is written, as most rows are first only measured. */
struct cell {
    const char *text; /* NULL for a figure */
    int64_t figure;
    size_t length, width;
};

struct table_row {
    struct cell cells[COLUMN_COUNT];
    /* The texts that are made for this row. */
    struct number_text id, occupancy;
    char bar[BAR_CELLS + sizeof "[]"];
};

ALWAYS_INLINE struct cell text_cell(const char *text)
{
    return (struct cell){text, .length = strlen(text), .width = strlen(text)};
}

static struct cell target_cell(const char *text)
{
    struct slice shown = text_prefix(slice_of(text), LONGEST_TARGET);
    return (struct cell){text, .length = shown.length, .width = text_width(shown)};
}

static struct cell number_cell(int64_t number, int64_t absent)
{
    return number == absent ? text_cell("?")
                            : (struct cell){.figure = number, .width = grouped_length(number)};
}

static struct cell figure_cell(int64_t figure)
{
    return number_cell(figure, UNKNOWN);
}

/* A part that is not empty gets a cell, however small. `!` in place of `]` marks an overrun. */
static struct cell bar_cell(char *bar, const struct smem_split *smem)
{
    if (smem->headroom == NO_HEADROOM)
        return text_cell("");
    const int64_t parts[] = {MAX(smem->system, 0), smem->user, MAX(smem->dynamic, 0)};
    int64_t scale = parts[0] + parts[1] + parts[2] + MAX(smem->headroom, 0), sum = 0;
    size_t ends[COUNT(parts)], filled = 0;
    for (size_t i = 0; i < COUNT(parts); i++) {
        sum += parts[i];
        size_t end = (size_t)((sum * BAR_CELLS + scale / 2) / MAX(scale, 1));
        ends[i] = filled = MAX(end, filled + (parts[i] > 0 && i > 0));
    }
    bar[0] = '[';
    for (size_t i = 0; i < BAR_CELLS; i++)
        bar[1 + i] = "+#=."[(i >= ends[0]) + (i >= ends[1]) + (i >= ends[2])];
    bar[1 + BAR_CELLS] = smem->headroom < 0 ? '!' : ']';
    return (struct cell){bar, .length = BAR_CELLS + 2, .width = BAR_CELLS + 2};
}

static const char *status_word(const struct result *kernel)
{
    if (kernel->status != STATUS_OK)
        return status_name(kernel->status);
    return kernel->entry->is_dropped ? "dropped" : "";
}

/* With no block size known, it is the best that any would reach. */
static struct cell occupancy_cell(struct number_text *room, const struct placement *placement,
                                  int percent, const struct style *style)
{
    bool shows_best = is_by_occupancy(style->sort) && block_size_of(placement) == UNKNOWN;
    if (shows_best)
        percent = best_block_of(placement).percent;
    if (percent == UNKNOWN)
        return text_cell("?");
    stpcpy(stpcpy(stpcpy(room->text, shows_best ? "<=" : ""), decimal(percent).text), "%");
    return text_cell(room->text);
}

/* All but the id. */
static void fill_row(struct table_row *row, const struct result *kernel, const struct style *style)
{
    const struct usage *usage = kernel->entry->usage;
    struct placement placement = placement_of(kernel);
    struct smem_split smem = smem_split_of(&placement);
    struct occupancy occupancy = occupancy_of(&placement);
    row->cells[TARGET] = target_cell(kernel->gpu || usage->target ? row_label(kernel) : "?");
    row->cells[REGISTERS] = figure_cell(usage->registers);
    row->cells[STACK] = figure_cell(usage_local(usage));
    row->cells[SPILL] = figure_cell(usage_spill(usage));
    row->cells[USER] = figure_cell(smem.user);
    row->cells[SYSTEM] = figure_cell(smem.system);
    row->cells[DYNAMIC] = figure_cell(smem.dynamic);
    row->cells[HEADROOM] = number_cell(smem.headroom, NO_HEADROOM);
    row->cells[BLOCKS] = figure_cell(occupancy.blocks_per_sm);
    row->cells[OCCUPANCY] = occupancy_cell(&row->occupancy, &placement, occupancy.percent, style);
    row->cells[BAR] = bar_cell(row->bar, &smem);
    row->cells[STATUS] = text_cell(status_word(kernel));
}

struct column_sizes {
    size_t widths[COLUMN_COUNT];
    bool has_content[COLUMN_COUNT];
};

struct table {
    const struct terminal *terminal;
    const struct result_refs *kernels;
    struct short_names names;
    size_t name_width;
    struct column_sizes sizes; /* a width of 0 hides a column */
};

static bool has_content(const struct cell *cell, bool zero_counts)
{
    return cell->text ? cell->length > 0 && cell->text[0] != '?' : cell->figure != 0 || zero_counts;
}

static void measure_rows(void *context, struct turn turn)
{
    const struct table *table = context;
    struct column_sizes *sizes = turn.desk;
    struct table_row row = {.cells[ID].width = NAME_ID_LENGTH};
    for (size_t index = turn.first; index < turn.end; index++) {
        const struct result *kernel = table->kernels->items[index];
        prefetch_results(table->kernels, index);
        fill_row(&row, kernel, table->terminal->style);
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            sizes->widths[i] = MAX(sizes->widths[i], row.cells[i].width);
            if (columns[i].hides_when_blank)
                sizes->has_content[i] |=
                    has_content(&row.cells[i], i == BLOCKS || (i == DYNAMIC && kernel->launches));
        }
    }
}

static void add_sizes(void *context, void *desk)
{
    struct column_sizes *all = &((struct table *)context)->sizes;
    const struct column_sizes *some = desk;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        all->widths[i] = MAX(all->widths[i], some->widths[i]);
        all->has_content[i] |= some->has_content[i];
    }
}

static void measure_columns(struct table *table, size_t threads)
{
    enum { ROWS_PER_TURN = 4096 };
    struct column_sizes *sizes = &table->sizes;
    run_relay_on(threads, (struct relay){table->kernels->count, ROWS_PER_TURN, table, sizeof *sizes,
                                         .work = measure_rows, .clear_up = add_sizes});
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        sizes->widths[i] = columns[i].hides_when_blank && !sizes->has_content[i]
                               ? 0
                               : MAX(sizes->widths[i], strlen(columns[i].heading));
}

/* Returns the width that is left for names. */
static size_t drop_columns(size_t *widths, size_t total, size_t name_width)
{
    for (;;) {
        size_t used = 0, least = COLUMN_COUNT;
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            used += widths[i] > 0 ? widths[i] + GAP : 0;
            if (widths[i] > 0 &&
                (least == COLUMN_COUNT || columns[i].importance < columns[least].importance))
                least = i;
        }
        if (least == COLUMN_COUNT ||
            used + (columns[least].importance < ESSENTIAL ? name_width
                                                          : MIN(name_width, CRAMPED_NAME)) <=
                total)
            return total - used;
        widths[least] = 0;
    }
}

static enum color cell_color(char cell)
{
    static const struct {
        char cell;
        enum color color;
    } colors[] = {{'#', BLUE}, {'+', MAGENTA}, {'=', CYAN}, {'!', RED}};
    for (size_t i = 0; i < COUNT(colors); i++)
        if (colors[i].cell == cell)
            return colors[i].color;
    return DIM;
}

static void append_bar(struct buffer *line, const struct terminal *terminal, const struct cell *bar)
{
    for (size_t i = 0; i < bar->length; i++) {
        if (i == 0 || bar->text[i] != bar->text[i - 1]) {
            buffer_add(line, paint(terminal, PLAIN));
            buffer_add(line, paint(terminal, cell_color(bar->text[i])));
        }
        buffer_add_char(line, bar->text[i]);
    }
    buffer_add(line, paint(terminal, PLAIN));
}

/* Whole blocks of them are written, and cut back, as that needs no call. */
static void append_spaces(struct buffer *text, size_t count)
{
    size_t end = text->length + count;
    while (text->length < end)
        buffer_add(text, "                ");
    text->length = end;
}

static void append_cell(struct buffer *line, const struct terminal *terminal,
                        const struct cell *cell, enum column_id column, const struct result *kernel)
{
    bool is_painted = kernel && terminal->style->color;
    if (!cell->text)
        append_grouped(line, cell->figure);
    else if (is_painted && column == BAR)
        append_bar(line, terminal, cell);
    else if (is_painted && (column == STATUS || column == ID))
        buffer_printf(line, "%s%s%s",
                      paint(terminal, column == ID || kernel->status == STATUS_OK
                                          ? DIM
                                          : status_color(kernel->status)),
                      cell->text, paint(terminal, PLAIN));
    else
        buffer_append(line, (struct slice){cell->text, cell->length});
}

/* `kernel` is NULL for the headings. Spaces are owed until text follows, so none ends a line. */
static void append_row(struct buffer *line, const struct table *table, const struct table_row *row,
                       const struct result *kernel, struct slice name)
{
    const struct terminal *terminal = table->terminal;
    if (!kernel)
        buffer_add(line, paint(terminal, BOLD));
    buffer_append(line, name);
    size_t owed = table->name_width - text_width(name);
    for (enum column_id i = 0; i < COLUMN_COUNT; i++) {
        const struct cell *cell = &row->cells[i];
        if (table->sizes.widths[i] == 0)
            continue;
        size_t padding = table->sizes.widths[i] - cell->width;
        owed += GAP + (columns[i].is_left_aligned ? 0 : padding);
        if (cell->width > 0) {
            append_spaces(line, owed);
            owed = 0;
            append_cell(line, terminal, cell, i, kernel);
        }
        owed += columns[i].is_left_aligned ? padding : 0;
    }
    if (!kernel)
        buffer_add(line, paint(terminal, PLAIN));
    buffer_add(line, "\n");
}

static void render_rows(const void *source, struct portion *portion, struct buffer *text)
{
    const struct table *table = source;
    const struct atom *previous = NULL;
    struct table_row row;
    row.cells[ID] = (struct cell){row.id.text, .length = NAME_ID_LENGTH, .width = NAME_ID_LENGTH};
    for (size_t i; next_item(portion, &i);) {
        const struct result *kernel = table->kernels->items[i];
        prefetch_results(table->kernels, i);
        __builtin_prefetch(table->names.items[i]);
        if (kernel->entry->name != previous)
            row.id = name_id(kernel->entry->name->text);
        previous = kernel->entry->name;
        fill_row(&row, kernel, table->terminal->style);
        append_row(text, table, &row, kernel, slice_of(table->names.items[i]));
    }
}

static void write_headings(FILE *out, const struct table *table)
{
    struct table_row row;
    struct buffer line = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        row.cells[i] = text_cell(columns[i].heading);
    if (table->kernels->count > 0 && table->kernels->items[0]->gpu)
        row.cells[TARGET] = text_cell("GPU");
    append_row(&line, table, &row, NULL, slice_of("kernel"));
    fputs(line.text, out);
    free(line.text);
}

static size_t name_column_width(const struct short_names *names)
{
    return MAX(names->widest, strlen("kernel"));
}

/* How wide names would like to be, judged by the first few. */
static size_t wanted_name_width(struct report *report, struct result_refs kernels, size_t total)
{
    kernels.count = MIN(kernels.count, 100);
    struct short_names names = short_names_of(&kernels, report, MIN(ROOMY_NAME, total / 3));
    size_t width = name_column_width(&names);
    short_names_release(&names);
    return width;
}

void write_kernel_table(struct terminal *terminal, struct report *report,
                        const struct result_refs *kernels)
{
    struct table table = {.terminal = terminal, .kernels = kernels};
    size_t total = terminal->style->width;
    measure_columns(&table, report_threads(report));
    table.names = short_names_of(
        kernels, report,
        drop_columns(table.sizes.widths, total, wanted_name_width(report, *kernels, total)));
    table.name_width = name_column_width(&table.names);
    write_headings(terminal->out, &table);
    render_in_order(
        (struct rendering){kernels->count, render_rows, &table, .target = terminal->out},
        report_threads(report));
    short_names_release(&table.names);
    if (table.sizes.widths[BAR] > 0) {
        buffer_add(&terminal->text,
                   "shared memory in bytes; bars: + system, # user, = dynamic, . free");
        flush_paragraph(terminal, PLAIN, "", 0);
    }
}
