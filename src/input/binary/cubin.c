/* Cubins come in two versions. ABI 7 is that of CUDA 12 and before, up to sm_90; ABI 8 is that of
 * later targets, and of every target from CUDA 13. */
#include "input/binary/cubin.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/bounds.h"
#include "gpu/target.h"
#include "input/batch.h"
#include "input/binary/attributes.h"
#include "input/binary/bytes.h"
#include "input/binary/cubin_layout.h"
#include "input/binary/elf_file.h"
#include "input/binary/line_table.h"
#include "input/binary/spills.h"

#include <elf.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { OLD_ABI = 7, NEW_ABI = 8 };

/* From sm_90, a linked kernel's section of shared memory starts with the system's bytes. */
enum { FIRST_TARGET_WITH_SYSTEM_SMEM = 90, SYSTEM_SMEM = KIB };

/* An `extern __shared__` array gives that section at least this alignment. */
enum { DYNAMIC_SMEM_ALIGNMENT = 16 };

static const int64_t unbounded_stack = UINT32_MAX;

struct reading {
    struct cubin *cubin;
    struct cubin_layout layout;
    struct line_table lines;
    const struct atom **paths; /* for each file of the line table, once it is needed */
    struct spill_list spills;  /* of the body at hand */
    bool saw_impossible_figure;
};

/* What a function's own .nv.info says. */
struct own_info {
    uint32_t toolkit;
    int32_t barriers;
    struct bounds bounds;
    struct slice listed_spills;
};

bool is_cubin(struct slice start)
{
    return is_elf(start) && number_at(start, offsetof(Elf64_Ehdr, e_machine), 2) == EM_CUDA;
}

static int abi_of(const struct elf_file *file)
{
    return file->header.e_ident[EI_ABIVERSION];
}

static int target_number(const struct elf_file *file)
{
    return (int)(file->header.e_flags >> (abi_of(file) == OLD_ABI ? 0 : 8) & 0xff);
}

static bool has_known_form(const struct elf_file *file, struct error *error)
{
    if (abi_of(file) != OLD_ABI && abi_of(file) != NEW_ABI)
        return fail(error, "this cubin has ABI version %d, and ptxstat reads %d and %d",
                    abi_of(file), OLD_ABI, NEW_ABI);
    return (target_number(file) >= 10 && file->sections.count > 0) ||
           fail(error, "this cubin is damaged: its header names no target or no sections");
}

/* The note names each tool that made the cubin, and its options. */
static bool toolkit_note_has(const struct elf_file *file, const char *text)
{
    const struct section *note = section_named(file, ".note.nv.tkinfo");
    return note && slice_find(note->bytes, text);
}

/* The only sign of a family target is among the options that the toolchain noted. */
static char target_suffix(const struct elf_file *file)
{
    enum { OLD_FLAG_A = 0x800, NEW_FLAG_A = 0x8 };
    if (file->header.e_flags & (abi_of(file) == OLD_ABI ? OLD_FLAG_A : NEW_FLAG_A))
        return 'a';
    const struct section *compat = section_named(file, ".nv.compat");
    struct cursor records = {.rest = compat ? compat->bytes : slice_of("")};
    for (struct attribute attribute; take_attribute(&records, &attribute);)
        if (attribute.code == ATTRIBUTE_ONE_GPU_ONLY && attribute.value == 1)
            return 'a';
    struct target family = {target_number(file), 'f'};
    return toolkit_note_has(file, target_text(family).text) ? 'f' : '\0';
}

bool read_cubin_target(struct slice bytes, struct target *target, struct error *error)
{
    struct elf_file file;
    bool ok = elf_file_open(&file, bytes, error) && has_known_form(&file, error);
    if (ok)
        *target = (struct target){target_number(&file), target_suffix(&file)};
    elf_file_close(&file);
    return ok;
}

static int32_t as_figure(struct reading *reading, int64_t number)
{
    reading->saw_impossible_figure |= number > LARGEST_FIGURE;
    return (int32_t)MIN(number, LARGEST_FIGURE);
}

static struct shape as_shape(struct reading *reading, struct slice data)
{
    struct shape shape = {as_figure(reading, u32_at(data, 0)), as_figure(reading, u32_at(data, 4)),
                          as_figure(reading, u32_at(data, 8))};
    reading->saw_impossible_figure |= shape_size(shape) == 0;
    return shape;
}

static bool read_own_info(struct reading *reading, const struct body *body, struct own_info *info)
{
    struct cursor records = {.rest = body->info ? body->info->bytes : slice_of("")};
    *info = (struct own_info){0};
    if (abi_of(&reading->layout.file) == OLD_ABI)
        info->barriers = (int32_t)(body->code->header.sh_flags >> 20 & 31);
    for (struct attribute attribute; take_attribute(&records, &attribute);) {
        switch (attribute.code) {
        case ATTRIBUTE_TOOLKIT:
            info->toolkit = u32_at(attribute.data, 0);
            break;
        case ATTRIBUTE_BARRIERS:
            info->barriers = attribute.value & UINT8_MAX;
            break;
        case ATTRIBUTE_MAX_THREADS:
            info->bounds.max_threads = shape_size(as_shape(reading, attribute.data));
            break;
        case ATTRIBUTE_REQUIRED_BLOCK:
            info->bounds.required_block = as_shape(reading, attribute.data);
            break;
        case ATTRIBUTE_CLUSTER:
            info->bounds.cluster = as_shape(reading, attribute.data);
            break;
        case ATTRIBUTE_SPILLS:
            info->listed_spills = attribute.data;
            break;
        default:
            break;
        }
    }
    return !records.ran_out;
}

static struct place place_of(struct reading *reading, const struct line_row *row)
{
    if (!row)
        return (struct place){0};
    if (!reading->paths[row->file]) {
        const struct source_file *file = &reading->lines.files.items[row->file];
        struct buffer path = {0};
        buffer_append(&path, file->folder);
        buffer_add(&path, path.length == 0 || slice_ends_with(file->folder, "/") ? "" : "/");
        buffer_append(&path, file->name);
        reading->paths[row->file] = pool_text(reading->cubin->pool, buffer_slice(&path));
        free(path.text);
    }
    return (struct place){reading->paths[row->file], row->line};
}

static int by_place(const void *a, const void *b)
{
    return place_order(((const struct spill_site *)a)->place,
                       ((const struct spill_site *)b)->place);
}

/* The function's sites are the last of the cubin's, and so far there is one for each spill. */
static void add_up_sites(struct cubin *cubin, struct cubin_function *function)
{
    size_t count = cubin->sites.count - function->first_site;
    if (count == 0)
        return;
    struct spill_site *sites = cubin->sites.items + function->first_site, *last = sites;
    qsort(sites, count, sizeof *sites, by_place);
    for (const struct spill_site *site = sites + 1; site < sites + count; site++) {
        if (by_place(last, site) != 0) {
            *++last = *site;
        } else {
            last->stores += site->stores;
            last->loads += site->loads;
        }
    }
    function->site_count = (size_t)(last - sites) + 1;
    cubin->sites.count = function->first_site + function->site_count;
}

/* A spill with no known line goes on the function's own, so that the sites add up. */
static void add_spills(struct reading *reading, struct cubin_function *function,
                       const struct symbol *symbol, struct spill_list spills)
{
    struct cubin *cubin = reading->cubin;
    function->frame.spill_stores = function->frame.spill_loads = 0;
    function->first_site = cubin->sites.count;
    FOR_EACH (const struct spill, spill, spills) {
        function->frame.spill_stores += spill->stores;
        function->frame.spill_loads += spill->loads;
        if (!function->place.file)
            continue;
        const struct line_row *row =
            line_of_instruction(&reading->lines, symbol->section, spill->address);
        APPEND(cubin->sites, (struct spill_site){row ? place_of(reading, row) : function->place,
                                                 spill->stores, spill->loads});
    }
    add_up_sites(cubin, function);
}

static struct cubin_function start_function(struct reading *reading, const struct symbol *symbol,
                                            struct slice name)
{
    return (struct cubin_function){
        .name = pool_text(reading->cubin->pool, name),
        .frame = {as_figure(reading, facts_of(&reading->layout, symbol)->frame), UNKNOWN, UNKNOWN},
        .place = place_of(reading, line_of_function(&reading->lines, symbol)),
    };
}

static int by_address(const void *a, const void *b)
{
    return ORDER(((const struct spill *)a)->address, ((const struct spill *)b)->address);
}

/* Moves the spills inside each callee to a function of its own, and leaves the body's. */
static void add_callees(struct reading *reading, const struct body *body)
{
    struct spill_list *spills = &reading->spills;
    size_t next = 0, kept = 0;
    SORT(*spills, by_address);
    FOR_EACH (const struct callee, callee, body->callees) {
        const struct symbol *symbol = callee->symbol;
        while (next < spills->count && spills->items[next].address < symbol->value)
            spills->items[kept++] = spills->items[next++];
        size_t first = next;
        while (next < spills->count && spills->items[next].address - symbol->value < symbol->size)
            next++;
        if (next == first)
            continue;
        struct cubin_function function = start_function(reading, symbol, callee->name);
        function.frame.size = UNKNOWN; /* the file gives its caller's */
        function.is_in_last_kernel = is_kernel_symbol(body->symbol);
        add_spills(reading, &function, symbol,
                   (struct spill_list){.items = spills->items + first, .count = next - first});
        APPEND(reading->cubin->functions, function);
    }
    while (next < spills->count)
        spills->items[kept++] = spills->items[next++];
    spills->count = kept;
}

static void describe_smem(const struct elf_file *file, const struct section *shared,
                          struct cubin_function *kernel)
{
    bool is_linked = file->header.e_type == ET_EXEC;
    int32_t size = shared ? (int32_t)shared->header.sh_size : 0;
    bool has_system_bytes =
        is_linked && target_number(file) >= FIRST_TARGET_WITH_SYSTEM_SMEM && size >= SYSTEM_SMEM;
    kernel->figures.smem = size - (has_system_bytes ? SYSTEM_SMEM : 0);
    kernel->may_use_dynamic_smem =
        !is_linked || (shared && shared->header.sh_addralign >= DYNAMIC_SMEM_ALIGNMENT);
}

static void describe_kernel(struct reading *reading, const struct body *body,
                            const struct own_info *info, struct cubin_function *kernel)
{
    const struct symbol_facts *facts = facts_of(&reading->layout, body->symbol);
    /* Code that ptxas did not write may have its registers only in its section's header. */
    int64_t registers =
        facts->registers != UNKNOWN ? facts->registers : body->code->header.sh_info >> 24;
    reading->saw_impossible_figure |= registers == 0;
    kernel->is_kernel = true;
    kernel->bounds = info->bounds;
    kernel->has_unbounded_stack = facts->stack == unbounded_stack;
    kernel->figures = (struct figures){
        .registers = as_figure(reading, registers),
        .barriers = info->barriers,
        .lmem = body->local ? (int32_t)body->local->header.sh_size : 0,
        .stack = kernel->has_unbounded_stack ? UNKNOWN : as_figure(reading, facts->stack),
        .smem_second = UNKNOWN,
    };
    kernel->banks = body->banks;
    describe_smem(&reading->layout.file, body->shared, kernel);
}

static bool read_body(struct reading *reading, const struct body *body, struct error *error)
{
    const struct symbol *symbol = body->symbol;
    struct own_info info;
    if (!read_own_info(reading, body, &info))
        return fail(error, "this cubin is damaged: the attributes of %s are cut short",
                    symbol->name);
    reading->spills.count = 0;
    bool lists_spills = info.toolkit >= FIRST_TOOLKIT_TO_LIST_SPILLS;
    bool shows_spills =
        lists_spills && find_spills(&reading->spills, info.listed_spills, body->code->bytes,
                                    target_number(&reading->layout.file));
    struct cubin *cubin = reading->cubin;
    size_t own_place = cubin->functions.count;
    if (shows_spills && body->callees.count > 0)
        add_callees(reading, body);
    bool may_spill = lists_spills && (!shows_spills || reading->spills.count > 0);
    if (is_kernel_symbol(symbol) || may_spill) {
        struct cubin_function function = start_function(reading, symbol, slice_of(symbol->name));
        if (shows_spills)
            add_spills(reading, &function, symbol, reading->spills);
        if (is_kernel_symbol(symbol))
            describe_kernel(reading, body, &info, &function);
        /* It goes before its callees, as in a log. */
        APPEND(cubin->functions, function);
        LAST(cubin->functions) = cubin->functions.items[own_place];
        cubin->functions.items[own_place] = function;
    }
    return !reading->saw_impossible_figure ||
           fail(error, "this cubin is damaged: %s has an impossible figure", symbol->name);
}

bool read_cubin(struct cubin *cubin, struct slice bytes, struct error *error)
{
    if (!is_cubin(bytes))
        return fail(error, "what should be a cubin is not one");
    struct reading reading = {.cubin = cubin};
    const struct cubin_layout *layout = &reading.layout;
    bool ok = cubin_layout_read(&reading.layout, bytes, error) &&
              has_known_form(&layout->file, error) &&
              line_table_read(&reading.lines, &layout->file, &layout->symbols, error);
    reading.paths = allocate(reading.lines.files.count, sizeof *reading.paths);
    cubin->pool = pool_create();
    cubin->banks = layout->common_banks;
    cubin->is_relocatable = layout->file.header.e_type == ET_REL;
    cubin->names_only_ptxas = ok && toolkit_note_has(&layout->file, "ptxas") &&
                              !toolkit_note_has(&layout->file, "nvlink");
    FOR_EACH (const struct body, body, layout->bodies)
        ok = ok && read_body(&reading, body, error);
    free(reading.spills.items);
    free(reading.paths);
    line_table_release(&reading.lines);
    cubin_layout_release(&reading.layout);
    return ok;
}

void cubin_release(struct cubin *cubin)
{
    pool_destroy(cubin->pool);
    free(cubin->functions.items);
    free(cubin->sites.items);
    *cubin = (struct cubin){0};
}
