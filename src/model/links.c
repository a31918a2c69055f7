/* One name can stand for different kernels in different programs. So a compile of the same CMake
 * target is preferred, then one that no link has taken, and then the nearest before the link.
 *
 * The compiles of one name are sorted onto shelves by all that a link can ask for. Links are
 * visited in the order of the input, so each shelf's cursors only move forward, and the time stays
 * in step with the number of records. */
#include "model/links.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "base/slice.h"
#include "base/threads.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "model/record_index.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ANY_FIGURES = 0 };

enum { NAMES_PER_TURN = 1024 };

struct shelf_key {
    const struct atom *product; /* NULL on the shelves for every product */
    uint64_t figures;           /* ANY_FIGURES, twin_key() or outline_key() */
    const struct atom *target;
    bool is_whole; /* it is known to be final, so the linker has nothing to finish */
};

/* A compile on one shelf. */
struct posting {
    struct shelf_key key;
    const struct record *compile;
    const struct posting *earlier_free;
};

struct shelf {
    struct posting *first, *end;
    struct posting *after;           /* the first that comes after the link at hand */
    const struct posting *last_free; /* before that; it heads a chain by `earlier_free` */
    const struct posting *next_free; /* from `after` on */
    const struct posting *unclaimed; /* all before it have a counterpart */
};

/* What pairing one name shows about a run. Other names lie in that run too, so threads only note
 * it. */
struct run_news {
    uint32_t run;
    struct run_link link;
};

struct pairer {
    struct links *links;
    const struct batch *batch;
    ARRAY(struct posting) postings; /* of the name at hand, like the rest */
    ARRAY(struct shelf) shelves;
    struct pool *figures;
    ARRAY(struct run_news) news; /* of the turn at hand */
    bool has_marked_unclear;
    bool has_binary; /* some input is a compiled file */
};

struct search {
    const struct record *linked;
    const struct atom *product;
    const struct atom *target; /* NULL while unknown */
    uint64_t figures;
    bool is_by_linker;
    bool is_by_binary;
};

struct nearest {
    const struct record *compile; /* NULL if there is none */
    int closeness;
    bool is_same_product;
    bool target_is_clear; /* all that are as close have its target */
};

struct record_link link_of(const struct links *links, const struct record *record)
{
    return links->of_record ? links->of_record[record_number(links->index, record)]
                            : (struct record_link){0};
}

bool is_linked_record(const struct links *links, const struct record *record)
{
    enum tool tool = run_of(links->index->batch, record)->tool;
    if (tool == TOOL_NVLINK)
        return true;
    bool is_final = record->finality == FINALITY_FINAL ||
                    (record->finality == FINALITY_UNSHOWN && !links->assumed.relocatable);
    return is_final && (tool == TOOL_CUOBJDUMP || tool == TOOL_BINARY);
}

const struct atom *target_of(const struct links *links, const struct record *record)
{
    const struct atom *target = run_of(links->index->batch, record)->target;
    if (!target)
        target = link_of(links, record).target;
    return target ? target : links->assumed.target;
}

int target_number_of(const struct links *links, const struct record *record)
{
    return target_parse(atom_text(target_of(links, record))).number;
}

static struct record_link *link_for(struct pairer *pairer, const struct record *record)
{
    return &pairer->links->of_record[record_number(pairer->links->index, record)];
}

static void note_about_run(struct pairer *pairer, uint32_t run, struct run_link link)
{
    APPEND(pairer->news, (struct run_news){run, link});
}

static int by_product_and_figures(const struct shelf_key *one, const struct shelf_key *other)
{
    if (one->product != other->product)
        return ORDER((uintptr_t)one->product, (uintptr_t)other->product);
    return ORDER(one->figures, other->figures);
}

static int by_shelf(const struct shelf_key *one, const struct shelf_key *other)
{
    int order = by_product_and_figures(one, other);
    if (order == 0)
        order = ORDER((uintptr_t)one->target, (uintptr_t)other->target);
    return order != 0 ? order : ORDER(one->is_whole, other->is_whole);
}

static int by_shelf_and_place(const void *a, const void *b)
{
    const struct posting *one = a, *other = b;
    int order = by_shelf(&one->key, &other->key);
    return order != 0 ? order : ORDER(one->compile, other->compile);
}

/* Compiles with equal figures share it, as do all that were cut off and have none. It is even,
 * and never ANY_FIGURES. */
static uint64_t twin_key(struct pairer *pairer, const struct record *compile)
{
    const struct figures *figures = compile->figures;
    uint64_t id = pool_atom(pairer->figures, figures, figures ? sizeof *figures : 0)->id;
    return 2 * (id + 1);
}

/* A log and a compiled file list different figures, but agree in these two. It is odd. */
static uint64_t outline_key(const struct record *record)
{
    const struct figures *figures = record->figures;
    return figures ? (uint64_t)(uint32_t)figures->registers << 33 |
                         (uint64_t)(uint32_t)figures->smem << 1 | 1
                   : 1;
}

static void post_compile(struct pairer *pairer, const struct record *compile)
{
    const struct job *job = job_of(pairer->batch, compile);
    const struct atom *products[] = {NULL, job->doubtful ? NULL : job->product};
    const uint64_t figures[] = {ANY_FIGURES, twin_key(pairer, compile), outline_key(compile)};
    struct posting posting = {.compile = compile};
    posting.key.target = target_of(pairer->links, compile);
    posting.key.is_whole = compile->finality == FINALITY_FINAL && !job->doubtful &&
                           !pairer->links->assumed.relocatable;
    for (size_t i = 0; i < (products[1] ? 2 : 1); i++) {
        posting.key.product = products[i];
        for (size_t j = 0; j < COUNT(figures) - !pairer->has_binary; j++) {
            posting.key.figures = figures[j];
            APPEND(pairer->postings, posting);
        }
    }
}

static bool is_unlinked_object(const struct pairer *pairer, const struct record *record)
{
    return record->finality == FINALITY_NOT_FINAL &&
           run_of(pairer->batch, record)->tool == TOOL_BINARY;
}

static void shelve_compiles(struct pairer *pairer, struct record_range records, bool with_objects)
{
    pairer->postings.count = pairer->shelves.count = 0;
    pool_clear(pairer->figures);
    pairer->has_marked_unclear = false;
    FOR_EACH (const struct record *const, record, records)
        if ((*record)->is_kernel && (run_of(pairer->batch, *record)->tool == TOOL_PTXAS ||
                                     (with_objects && is_unlinked_object(pairer, *record))))
            post_compile(pairer, *record);
    SORT(pairer->postings, by_shelf_and_place);
    FOR_EACH (struct posting, posting, pairer->postings) {
        if (posting == pairer->postings.items || by_shelf(&posting[-1].key, &posting->key) != 0)
            APPEND(pairer->shelves,
                   (struct shelf){posting, posting, posting, NULL, posting, posting});
        LAST(pairer->shelves).end++;
    }
}

/* The shelves for one product and set of figures. There is one or two for each target. */
struct shelf_range {
    struct shelf *items;
    size_t count;
};

static struct shelf_range shelves_for(const struct pairer *pairer, const struct atom *product,
                                      uint64_t figures)
{
    const struct shelf_key key = {.product = product, .figures = figures};
    struct shelf *shelves = pairer->shelves.items;
    size_t first = 0, end = pairer->shelves.count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (by_product_and_figures(&shelves[middle].first->key, &key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < pairer->shelves.count &&
           by_product_and_figures(&shelves[end].first->key, &key) == 0)
        end++;
    return (struct shelf_range){end > first ? shelves + first : NULL, end - first};
}

static bool suits(const struct shelf *shelf, const struct search *search)
{
    const struct shelf_key *key = &shelf->first->key;
    /* A compile that is final by itself has no link, and a file that holds it has its figures. */
    bool may_be_whole =
        search->is_by_binary ? search->figures != ANY_FIGURES : !search->is_by_linker;
    return (!key->is_whole || may_be_whole) &&
           (!search->target || !key->target || key->target == search->target);
}

static bool is_free(const struct pairer *pairer, const struct record *compile)
{
    return !link_of(pairer->links, compile).counterpart;
}

/* A free compile before the link, or else after it; and failing those, one that is taken. */
static const struct record *nearest_on_shelf(const struct pairer *pairer, struct shelf *shelf,
                                             const struct record *linked)
{
    for (; shelf->after < shelf->end && shelf->after->compile < linked; shelf->after++) {
        shelf->after->earlier_free = shelf->last_free;
        shelf->last_free = shelf->after;
    }
    while (shelf->last_free && !is_free(pairer, shelf->last_free->compile))
        shelf->last_free = shelf->last_free->earlier_free;
    if (shelf->last_free)
        return shelf->last_free->compile;
    while (shelf->next_free < shelf->end && !is_free(pairer, shelf->next_free->compile))
        shelf->next_free++;
    if (shelf->next_free < shelf->end)
        return shelf->next_free->compile;
    return shelf->after > shelf->first ? shelf->after[-1].compile : shelf->after->compile;
}

static struct nearest nearest_of_product(const struct pairer *pairer, const struct search *search,
                                         const struct atom *product)
{
    struct nearest nearest = {.closeness = -1, .is_same_product = product != NULL};
    struct shelf_range shelves = shelves_for(pairer, product, search->figures);
    FOR_EACH (struct shelf, shelf, shelves) {
        if (!suits(shelf, search))
            continue;
        const struct record *compile = nearest_on_shelf(pairer, shelf, search->linked);
        enum { IS_BEFORE = 1, IS_FREE = 2 };
        int closeness = IS_FREE * is_free(pairer, compile) + IS_BEFORE * (compile < search->linked);
        if (closeness > nearest.closeness) {
            nearest = (struct nearest){compile, closeness, product != NULL, true};
        } else if (closeness == nearest.closeness) {
            nearest.target_is_clear &=
                shelf->first->key.target == target_of(pairer->links, nearest.compile);
            if (llabs(compile - search->linked) < llabs(nearest.compile - search->linked))
                nearest.compile = compile;
        }
    }
    return nearest;
}

static struct nearest nearest_compile(const struct pairer *pairer, const struct search *search)
{
    struct nearest nearest = nearest_of_product(pairer, search, search->product);
    return nearest.compile || !search->product ? nearest : nearest_of_product(pairer, search, NULL);
}

static void mark_unclear(struct pairer *pairer)
{
    if (pairer->has_marked_unclear)
        return;
    FOR_EACH (const struct posting, posting, pairer->postings)
        if (!posting->key.is_whole)
            note_about_run(pairer, posting->compile->run,
                           (struct run_link){.has_unclear_link = true});
    pairer->has_marked_unclear = true;
}

/* nvlink names its target only when it links several. Settles `search->target` where it can. */
static struct nearest find_compile(struct pairer *pairer, struct search *search)
{
    const struct link_assumptions *assumed = &pairer->links->assumed;
    struct nearest nearest = nearest_compile(pairer, search);
    if (search->target)
        return nearest;
    if (nearest.compile && nearest.target_is_clear) {
        search->target = target_of(pairer->links, nearest.compile);
    } else if (nearest.compile) {
        search->target = assumed->target;
        nearest = search->target ? nearest_compile(pairer, search) : (struct nearest){0};
        if (!nearest.compile && search->is_by_linker)
            mark_unclear(pairer);
    } else if (search->is_by_linker) {
        search->target = assumed->target ? assumed->target : assumed->link_target;
    }
    return nearest;
}

/* Every file that instantiates a template compiles it. The linker keeps one of these twins. */
static void claim_twins(struct pairer *pairer, const struct search *search, struct nearest nearest)
{
    bool wants_own_product =
        job_of(pairer->batch, search->linked)->is_device_link && nearest.is_same_product;
    struct shelf_range shelves = shelves_for(
        pairer, wants_own_product ? search->product : NULL,
        search->is_by_binary ? outline_key(nearest.compile) : twin_key(pairer, nearest.compile));
    FOR_EACH (struct shelf, shelf, shelves) {
        for (; suits(shelf, search) && shelf->unclaimed < shelf->end; shelf->unclaimed++) {
            const struct record *twin = shelf->unclaimed->compile;
            if (twin > search->linked && nearest.compile < search->linked)
                break;
            if (!is_free(pairer, twin))
                continue;
            link_for(pairer, twin)->counterpart = search->linked;
            link_for(pairer, search->linked)->is_claimed = true;
            if (search->is_by_linker || (search->linked->finality == FINALITY_FINAL &&
                                         twin->finality == FINALITY_NOT_FINAL))
                note_about_run(pairer, twin->run, (struct run_link){.has_linked_kernel = true});
        }
    }
}

static struct search search_for(const struct pairer *pairer, const struct record *linked)
{
    const struct run *run = run_of(pairer->batch, linked);
    const struct job *job = job_of(pairer->batch, linked);
    return (struct search){.linked = linked,
                           .product = job->product,
                           .target = run->target ? run->target : job->target,
                           .figures = run->tool == TOOL_BINARY ? outline_key(linked) : ANY_FIGURES,
                           .is_by_linker = run->tool == TOOL_NVLINK,
                           .is_by_binary = run->tool == TOOL_BINARY};
}

/* Returns whether it found a compile. */
static bool pair(struct pairer *pairer, struct search search)
{
    struct nearest nearest = find_compile(pairer, &search);
    if (search.target)
        note_about_run(pairer, search.linked->run,
                       (struct run_link){.inferred_target = search.target});
    *link_for(pairer, search.linked) =
        (struct record_link){.counterpart = nearest.compile, .target = search.target};
    if (nearest.compile)
        claim_twins(pairer, &search, nearest);
    return nearest.compile != NULL;
}

/* Whether a compiled file may hold this compile, though with other figures. If not, one of the two
 * is of an older build, and it must not hide the other. */
static bool may_differ(const struct pairer *pairer, const struct record *linked,
                       const struct record *compile)
{
    return !run_of(pairer->batch, linked)->is_as_compiled ||
           compile->finality == FINALITY_NOT_FINAL || !compile->figures || compile->least ||
           compile->cut_off;
}

/* A compiled file may hold a compile as it was, or as its link has changed it. */
static void pair_linked(struct pairer *pairer, const struct record *linked)
{
    struct search search = search_for(pairer, linked);
    if (pair(pairer, search) || search.figures == ANY_FIGURES)
        return;
    search.figures = ANY_FIGURES;
    const struct record *compile = nearest_compile(pairer, &search).compile;
    if (compile && may_differ(pairer, linked, compile))
        pair(pairer, search);
}

static bool is_copy(const struct batch *batch, const struct record *one, const struct record *other)
{
    return figures_are_equal(one->figures, other->figures) && one->traits == other->traits &&
           memcmp(&one->frame, &other->frame, sizeof one->frame) == 0 &&
           run_of(batch, one)->images == run_of(batch, other)->images;
}

/* An object that nothing links is still one with the compile that its log shows. It may be in the
 * input twice, as in two static libraries. */
static void pair_object(struct pairer *pairer, const struct record *object)
{
    struct search search = search_for(pairer, object);
    struct nearest nearest = nearest_compile(pairer, &search);
    if (!nearest.compile)
        return;
    const struct record *owner = link_of(pairer->links, nearest.compile).counterpart;
    if (owner && is_copy(pairer->batch, object, owner))
        link_for(pairer, object)->original = owner;
    else
        claim_twins(pairer, &search, nearest);
}

static void pair_namesakes(struct pairer *pairer, struct record_range records)
{
    if (records.count == 0 || records.items[0]->name->length == 0)
        return;
    size_t linked = 0, objects = 0;
    FOR_EACH (const struct record *const, record, records) {
        if (!(*record)->is_kernel || !is_linked_record(pairer->links, *record))
            continue;
        if (linked++ == 0)
            shelve_compiles(pairer, records, true);
        pair_linked(pairer, *record);
    }
    FOR_EACH (const struct record *const, record, records) {
        if (!(*record)->is_kernel || !is_unlinked_object(pairer, *record) ||
            !is_free(pairer, *record))
            continue;
        if (objects++ == 0)
            shelve_compiles(pairer, records, false);
        pair_object(pairer, *record);
    }
}

/* The context is the pairer that each runner's starts as. */
static void start_pairer(void *context, void *desk)
{
    struct pairer *pairer = desk;
    *pairer = *(const struct pairer *)context;
    pairer->figures = pool_create();
}

static void release_pairer(void *context, void *desk)
{
    (void)context;
    struct pairer *pairer = desk;
    pool_destroy(pairer->figures);
    free(pairer->postings.items);
    free(pairer->shelves.items);
    free(pairer->news.items);
}

static void pair_names(void *context, struct turn turn)
{
    (void)context;
    struct pairer *pairer = turn.desk;
    pairer->news.count = 0;
    for (size_t name = turn.first; name < turn.end; name++)
        pair_namesakes(pairer, records_named(pairer->links->index, name));
}

static void tell_runs(void *context, struct turn turn)
{
    (void)context;
    const struct pairer *pairer = turn.desk;
    FOR_EACH (const struct run_news, news, pairer->news) {
        struct run_link *link = &pairer->links->of_run[news->run];
        link->has_linked_kernel |= news->link.has_linked_kernel;
        link->has_unclear_link |= news->link.has_unclear_link;
        if (news->link.inferred_target)
            link->inferred_target = news->link.inferred_target;
    }
}

BEGIN_UNPADDED

/* What a compiled file and the linker's output for it have in common. */
struct linked_kernel {
    const struct atom *name;
    int32_t target, registers;
};

END_UNPADDED

static bool is_linked_kernel(const struct links *links, const struct record *record)
{
    return record->is_kernel && record->figures && is_linked_record(links, record);
}

static struct linked_kernel linked_kernel_of(const struct links *links, const struct record *record)
{
    return (struct linked_kernel){record->name, target_number_of(links, record),
                                  record->figures->registers};
}

/* On some targets the printed size includes the system's 1,024 bytes. */
static bool repeats(const struct figures *printed, const struct figures *compiled)
{
    return (printed->smem == compiled->smem || printed->smem == compiled->smem + KIB) &&
           (printed->stack == compiled->stack || compiled->stack == UNKNOWN);
}

/* A link may be in the input twice: as the linker printed it, and as the file that it made. The
 * file shows more, so it takes over the compiles. */
static void prefer_compiled_files(struct pairer *pairer)
{
    const struct batch *batch = pairer->batch;
    const struct links *links = pairer->links;
    struct pool *kernels = pool_create();
    const struct record **compiled = allocate(batch->records.count, sizeof *compiled); /* by id */
    FOR_EACH (const struct record, record, batch->records) {
        if (run_of(batch, record)->tool != TOOL_BINARY || !is_linked_kernel(links, record))
            continue;
        const struct linked_kernel kernel = linked_kernel_of(links, record);
        compiled[pool_atom(kernels, &kernel, sizeof kernel)->id] = record;
    }
    FOR_EACH (const struct record, record, batch->records) {
        if (run_of(batch, record)->tool == TOOL_BINARY || !is_linked_kernel(links, record))
            continue;
        const struct linked_kernel kernel = linked_kernel_of(links, record);
        const struct atom *key =
            pool_find(kernels, (struct slice){(const char *)&kernel, sizeof kernel});
        if (key && repeats(record->figures, compiled[key->id]->figures))
            link_for(pairer, record)->original = compiled[key->id];
    }
    FOR_EACH (const struct record, record, batch->records) {
        struct record_link *link = link_for(pairer, record);
        const struct record *original =
            link->counterpart ? link_of(links, link->counterpart).original : NULL;
        if (original) {
            link->counterpart = original;
            link_for(pairer, original)->is_claimed = true;
        }
    }
    free(compiled);
    pool_destroy(kernels);
}

struct links links_find(const struct record_index *index, struct link_assumptions assumed,
                        struct threads *threads)
{
    const struct batch *batch = index->batch;
    struct links links = {index, assumed, NULL, allocate(batch->runs.count, sizeof *links.of_run)};
    struct pairer pairer = {.links = &links, .batch = batch};
    bool has_printed_link = false;
    FOR_EACH (const struct run, run, batch->runs) {
        has_printed_link |= run->tool == TOOL_NVLINK || run->tool == TOOL_CUOBJDUMP;
        pairer.has_binary |= run->tool == TOOL_BINARY;
    }
    if (!has_printed_link && !pairer.has_binary)
        return links;
    links.of_record = allocate(batch->records.count, sizeof *links.of_record);
    run_relay(threads, (struct relay){pool_count(batch->names), NAMES_PER_TURN, &pairer,
                                      sizeof pairer, start_pairer, .work = pair_names,
                                      .use = tell_runs, .clear_up = release_pairer});
    if (has_printed_link && pairer.has_binary)
        prefer_compiled_files(&pairer);
    return links;
}

void links_release(struct links *links)
{
    free(links->of_record);
    free(links->of_run);
}
