#include "report/short_names.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/relay.h"
#include "base/rendering.h"
#include "base/slice.h"
#include "base/sort.h"
#include "model/program.h"
#include "names/demangle.h"
#include "names/short_name.h"
#include "names/signature.h"
#include "report/report.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ELISION ".."

/* Deeper than this, template arguments are shown whole or not at all. */
enum { MAX_DEPTH = 24 };
enum { NARROWEST_FOR_LEAVES = 16 };

/* One distinct name. */
struct name {
    const struct atom *mangled;
    const char *plain; /* without namespaces and parameters */
    const char *finished;
    bool may_show_whole; /* if another has the same plain name */
};

/* A plain name while it is being shortened. */
struct candidate {
    struct slice plain;
    struct buffer text;
    struct buffer leaves; /* only the innermost arguments that differ within the family */
};

/* The names of one template. */
struct family {
    struct slice head; /* up to its arguments */
    struct candidate *members;
    size_t count;
};

struct shortener {
    size_t width;
    ARRAY(struct name) names;
    ARRAY(struct sorted_text) sorted; /* the plain names, numbered as the names are */
    ARRAY(size_t) family_starts;      /* among the sorted, and then their end */
    ARRAY(struct name *) overloaded;
    struct arena plain_names;
    struct arena *finished_names;
};

static bool all_equal(const struct slice *slices, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (slices[i].length != slices[0].length ||
            memcmp(slices[i].text, slices[0].text, slices[0].length) != 0)
            return false;
    return true;
}

static struct slice tail_of(struct slice term, struct slice list)
{
    return slice_between(slice_end(list), slice_end(term));
}

/* Splits each `head<list>tail`. False unless all have the same head and tail. */
static bool split_alike(const struct slice *terms, size_t count, struct slice *heads,
                        struct slice *lists)
{
    for (size_t i = 0; i < count; i++) {
        const char *open = memchr(terms[i].text, '<', terms[i].length),
                   *close = memrchr(terms[i].text, '>', terms[i].length);
        if (!open || !close || close < open + 2)
            return false;
        heads[i] = slice_between(terms[i].text, open);
        lists[i] = slice_between(open + 1, close);
        if (!all_equal((struct slice[]){tail_of(terms[0], lists[0]), tail_of(terms[i], lists[i])},
                       2))
            return false;
    }
    return all_equal(heads, count);
}

/* Takes the next item off each list, or all the rest where some list has no more after it. */
static void take_items(struct slice *lists, struct slice *items, size_t count)
{
    bool any_ends = false;
    for (size_t i = 0; i < count; i++) {
        take_list_item(&lists[i], &items[i]);
        any_ends |= lists[i].length == 0;
    }
    for (size_t i = 0; i < count && any_ends; i++) {
        if (lists[i].length > 0)
            items[i] = slice_between(items[i].text, slice_end(lists[i]));
        lists[i].length = 0;
    }
}

static void add_to_all(struct family family, struct slice text)
{
    for (size_t i = 0; i < family.count; i++)
        buffer_append(&family.members[i].text, text);
}

static void append_leaf(struct candidate *candidate, struct slice term, bool is_argument)
{
    struct buffer *leaves = &candidate->leaves;
    buffer_append(&candidate->text, term);
    if (!is_argument ||
        (leaves->length > 0 && memmem(leaves->text, leaves->length, term.text, term.length)))
        return;
    buffer_add(leaves, leaves->length > 0 ? "," : "");
    buffer_append(leaves, term);
}

/* Writes each member's term, less the template arguments that all of them share. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void append_differences_of(struct family family, const struct slice *terms, int depth)
{
    struct slice *items = allocate(2 * family.count, sizeof *items), *lists = items + family.count;
    if (depth == MAX_DEPTH || !split_alike(terms, family.count, items, lists)) {
        for (size_t i = 0; i < family.count; i++)
            append_leaf(&family.members[i], terms[i], depth > 0);
        free(items);
        return;
    }
    add_to_all(family, items[0]);
    add_to_all(family, slice_of("<"));
    for (bool is_first = true, was_shared = false; lists[0].length > 0; is_first = false) {
        take_items(lists, items, family.count);
        bool is_shared = all_equal(items, family.count);
        if (!is_first && !(is_shared && was_shared))
            add_to_all(family, slice_of(","));
        if (!is_shared)
            append_differences_of(family, items, depth + 1);
        else if (!was_shared)
            add_to_all(family, slice_of(ELISION));
        was_shared = is_shared;
    }
    add_to_all(family, slice_of(">"));
    free(items);
}

static void shorten_family(struct family family, size_t width)
{
    struct slice *terms = allocate(family.count, sizeof *terms);
    bool all_fit = true;
    for (size_t i = 0; i < family.count; i++) {
        terms[i] = family.members[i].plain;
        all_fit &= terms[i].length <= width;
    }
    if (!all_fit && !all_equal(terms, family.count))
        append_differences_of(family, terms, 0);
    else
        for (size_t i = 0; i < family.count; i++)
            append_leaf(&family.members[i], terms[i], false);
    free(terms);
}

/* With too little room, what tells the family apart gets up to half of it. */
static void append_leaves_only(struct buffer *text, struct slice head, struct slice leaves,
                               size_t width)
{
    size_t room = width - strlen("<" ELISION ">");
    size_t for_leaves = MAX(MIN(leaves.length, room / 2), room - MIN(head.length, room));
    struct slice shown = text_prefix(head, room - for_leaves);
    buffer_append(text, shown);
    buffer_add(text, shown.length < head.length ? ELISION "<" : "<" ELISION);
    buffer_append_clipped(text, leaves, for_leaves);
    buffer_add(text, ">");
}

static void append_finished(struct buffer *text, const struct candidate *candidate,
                            struct slice head, size_t width)
{
    if (candidate->text.length > width && candidate->leaves.length > 0 &&
        width >= NARROWEST_FOR_LEAVES)
        append_leaves_only(text, head, buffer_slice(&candidate->leaves), width);
    else
        append_clipped_name(text, buffer_slice(&candidate->text), width);
}

static struct slice head_of(const char *plain)
{
    return slice_between(plain, strchrnul(plain, '<'));
}

static struct family family_at(const struct shortener *shortener, size_t index)
{
    const size_t *start = &shortener->family_starts.items[index];
    const struct sorted_text *sorted = shortener->sorted.items;
    ARRAY(struct candidate) members = {0};
    for (size_t i = start[0]; i < start[1]; i++)
        if (!sorted[i].is_repeat)
            APPEND(members, (struct candidate){.plain = slice_of(sorted[i].text)});
    return (struct family){head_of(sorted[start[0]].text), members.items, members.count};
}

/* A family's text is the names of its members, with a zero byte after each. */
static void render_families(const void *source, struct portion *portion, struct buffer *text)
{
    const struct shortener *shortener = source;
    for (size_t index; next_item(portion, &index);) {
        struct family family = family_at(shortener, index);
        shorten_family(family, shortener->width);
        for (size_t i = 0; i < family.count; i++) {
            append_finished(text, &family.members[i], family.head, shortener->width);
            buffer_add_char(text, '\0');
            free(family.members[i].text.text);
            free(family.members[i].leaves.text);
        }
        free(family.members);
    }
}

static bool take_family(void *target, size_t index, struct slice text)
{
    struct shortener *shortener = target;
    const size_t *start = &shortener->family_starts.items[index];
    const struct sorted_text *sorted = shortener->sorted.items;
    const char *kept = arena_copy(shortener->finished_names, text);
    for (size_t i = start[0]; i < start[1]; i++) {
        if (i > start[0] && !sorted[i].is_repeat)
            kept += strlen(kept) + 1;
        struct name *name = &shortener->names.items[sorted[i].number];
        bool is_overloaded = sorted[i].is_repeat || (i + 1 < start[1] && sorted[i + 1].is_repeat);
        name->finished = kept;
        if (is_overloaded && name->may_show_whole)
            APPEND(shortener->overloaded, name);
    }
    return true;
}

static bool is_template(const char *plain)
{
    return strchr(plain, '<');
}

/* Where only the namespace or the parameters tell two apart, they come back. */
static void render_overloaded(const void *source, struct portion *portion, struct buffer *text)
{
    const struct shortener *shortener = source;
    struct demangler demangler = {0};
    for (size_t i; next_item(portion, &i);) {
        const struct name *name = shortener->overloaded.items[i];
        struct slice whole = without_return_type(demangle(&demangler, name->mangled));
        if (whole.length <= shortener->width || !is_template(name->plain))
            append_clipped_name(text, whole, shortener->width);
    }
    demangler_release(&demangler);
}

static bool take_overloaded(void *target, size_t index, struct slice text)
{
    struct shortener *shortener = target;
    if (text.length > 0)
        shortener->overloaded.items[index]->finished = arena_copy(shortener->finished_names, text);
    return true;
}

/* What one runner needs for making plain names. */
struct simplifier {
    struct buffer qualified, plain;
    struct arena plain_names;
};

static void simplify_names(void *context, struct turn turn)
{
    const struct shortener *shortener = context;
    struct simplifier *desk = turn.desk;
    for (size_t i = turn.first; i < turn.end; i++) {
        struct name *name = &shortener->names.items[i];
        __builtin_prefetch(shortener->names.items[MIN(i + 2, turn.end - 1)].mangled);
        buffer_truncate(&desk->plain, 0);
        append_short_name_of(&desk->plain, &desk->qualified, name->mangled);
        name->plain = arena_copy(&desk->plain_names, buffer_slice(&desk->plain));
        name->may_show_whole =
            desk->qualified.length < shortener->width || !is_template(name->plain);
        shortener->sorted.items[i] = (struct sorted_text){name->plain, .number = (uint32_t)i};
    }
}

static void keep_plain_names(void *context, void *desk)
{
    struct simplifier *simplifier = desk;
    arena_adopt(&((struct shortener *)context)->plain_names, simplifier->plain_names);
    free(simplifier->qualified.text);
    free(simplifier->plain.text);
}

static void shorten_names(struct shortener *shortener, size_t threads)
{
    enum { NAMES_PER_TURN = 256 };
    shortener->sorted.count = shortener->names.count;
    shortener->sorted.items = allocate(shortener->sorted.count, sizeof *shortener->sorted.items);
    run_relay_on(threads, (struct relay){shortener->names.count, NAMES_PER_TURN, shortener,
                                         sizeof(struct simplifier), .work = simplify_names,
                                         .clear_up = keep_plain_names});
    sort_texts(shortener->sorted.items, shortener->sorted.count, threads);
    const struct sorted_text *sorted = shortener->sorted.items;
    for (size_t i = 0; i < shortener->sorted.count; i++)
        if (i == 0 ||
            (!sorted[i].is_repeat &&
             !all_equal((struct slice[]){head_of(sorted[i - 1].text), head_of(sorted[i].text)}, 2)))
            APPEND(shortener->family_starts, i);
    APPEND(shortener->family_starts, shortener->sorted.count);
    render_in_order((struct rendering){shortener->family_starts.count - 1, render_families,
                                       shortener, take_family, shortener},
                    threads);
    render_in_order((struct rendering){shortener->overloaded.count, render_overloaded, shortener,
                                       take_overloaded, shortener},
                    threads);
}

/* Returns each kernel's place among the names. */
static uint32_t *list_names(struct shortener *shortener, const struct result_refs *kernels,
                            const struct program *program)
{
    uint32_t *places = allocate(kernels->count, sizeof *places);
    uint32_t *place_of = allocate(program_name_count(program), sizeof *place_of); /* from 1 */
    for (size_t i = 0; i < kernels->count; i++) {
        prefetch_results(kernels, i);
        const struct atom *mangled = kernels->items[i]->entry->name;
        if (place_of[mangled->id] == 0) {
            APPEND(shortener->names, (struct name){.mangled = mangled});
            place_of[mangled->id] = (uint32_t)shortener->names.count;
        }
        places[i] = place_of[mangled->id] - 1;
    }
    free(place_of);
    return places;
}

struct short_names short_names_of(const struct result_refs *kernels, const struct report *report,
                                  size_t width)
{
    struct short_names names = {.items = allocate(kernels->count, sizeof *names.items)};
    struct shortener shortener = {.width = width, .finished_names = &names.texts};
    uint32_t *places = list_names(&shortener, kernels, report->outcome->plan->program);
    shorten_names(&shortener, report_threads(report));
    FOR_EACH (const struct name, name, shortener.names)
        if (names.widest < width)
            names.widest = MAX(names.widest, text_width(slice_of(name->finished)));
    for (size_t i = 0; i < kernels->count && shortener.names.items; i++)
        names.items[i] = shortener.names.items[places[i]].finished;
    free(places);
    free(shortener.names.items);
    free(shortener.sorted.items);
    free(shortener.family_starts.items);
    free(shortener.overloaded.items);
    arena_release(&shortener.plain_names);
    return names;
}

void short_names_release(struct short_names *names)
{
    free(names->items);
    arena_release(&names->texts);
}
