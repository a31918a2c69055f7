#include "report/kernel_sentences.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/wording.h"
#include "check/outcome.h"
#include "gpu/arch.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/launch.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "gpu/smem.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/program.h"
#include "names/demangle.h"
#include "names/signature.h"
#include "report/fits.h"

#include <string.h>

struct kernel_facts kernel_facts_of(const struct result *kernel, arch_set other_builds,
                                    struct demangler *demangler)
{
    const struct entry *entry = kernel->entry;
    struct kernel_facts facts = {
        .usage = entry->usage,
        .gpu = placement_of(kernel).gpu,
        .launches = kernel->launches,
        .other_builds = other_builds,
        .narrow_arguments = UNKNOWN,
        .wide_arguments = UNKNOWN,
        .is_refused = entry->refused != 0,
        .is_file_refused = entry_was_refused(entry, DIAGNOSTIC_CMEM),
        .is_from_log = !entry->usage->is_compiled && !entry->is_for_every_gpu,
        .is_final = entry->is_final,
        .is_cut_off = entry->is_cut_off,
        .is_ambiguous = entry->least != NULL,
        .is_dropped = entry->is_dropped,
        .stands_in = kernel->stands_in,
    };
    if (arch_is_sm_1x(facts.gpu)) {
        struct signature signature = signature_of(demangle(demangler, entry->name));
        facts.narrow_arguments = argument_bytes(&signature, 4);
        facts.wide_arguments = argument_bytes(&signature, 8);
    }
    return facts;
}

struct placement placement_of_facts(const struct kernel_facts *facts)
{
    struct placement placement = placement_at_home(facts->usage, shown_launch(facts->launches));
    placement.gpu = facts->gpu;
    return placement;
}

/* Before any item but the first of the text, or of its last line. */
static void separate(struct buffer *text, const char *separator)
{
    if (text->length > 0 && text->text[text->length - 1] != '\n')
        buffer_add(text, separator);
}

static void explain_refusal(struct buffer *text, const struct kernel_facts *facts)
{
    if (facts->is_file_refused)
        buffer_printf(text,
                      "its file does not build, as it needs more than the %s bytes of constant "
                      "memory that a file can have",
                      grouped(CMEM_LIMIT).text);
    else if (facts->is_refused)
        buffer_add(text, "it does not build, as it breaks a limit of the toolchain");
}

/* Why its figures may not be the ones that run. */
static void explain_doubts(struct buffer *text, const struct kernel_facts *facts)
{
    const struct {
        bool applies;
        const char *text;
    } doubts[] = {
        {facts->is_cut_off, "the log cuts its figures off"},
        {facts->is_ambiguous,
         "the log is interleaved, and these are the worst figures that could be its own"},
        {facts->is_dropped, "the linker dropped it, as the program never launches it"},
        {!facts->is_final && !facts->is_dropped,
         "its figures are not final before the device link"},
        {facts->stands_in, "this GPU compiles its PTX, and the nearest build's figures stand in"},
    };
    for (size_t i = 0; i < COUNT(doubts); i++) {
        if (doubts[i].applies) {
            separate(text, "\n");
            buffer_add(text, doubts[i].text);
        }
    }
}

static void explain_printed(struct buffer *text, const struct kernel_facts *facts)
{
    const struct usage *usage = facts->usage;
    if (usage->smem_user == UNKNOWN || !facts->is_from_log)
        return;
    int first = usage->printed_smem, second = usage->printed_smem_second;
    switch ((enum smem_form)usage->smem_form) {
    case SMEM_EARLY_PAIR:
        buffer_printf(text,
                      "`%d+%d bytes smem` means %s bytes, not %s: in toolkits before CUDA 3.0 the "
                      "first number is the total, and the second lies inside it",
                      first, second, grouped(first).text, grouped((int64_t)first + second).text);
        break;
    case SMEM_LATER_PAIR:
        buffer_printf(text,
                      "`%d+%d bytes smem` is a sum here, %s bytes: yours, and then the system's",
                      first, second, grouped((int64_t)first + second).text);
        break;
    case SMEM_UNDECIDED_PAIR:
        buffer_printf(text,
                      "`%d+16 bytes smem` is %s bytes from CUDA 3.0 on, and %s before; the log "
                      "does not tell which, so the larger is used",
                      first, grouped((int64_t)first + 16).text, grouped(first).text);
        break;
    case SMEM_WITH_SYSTEM:
        buffer_printf(text, "%s bytes of shared memory, which include the system's %s",
                      grouped(first).text, grouped(usage->arch->smem_system).text);
        break;
    case SMEM_MAYBE_SYSTEM:
        buffer_printf(text,
                      "%s bytes of shared memory, which on some targets include the system's 1,024",
                      grouped(first).text);
        break;
    case SMEM_FROM_ERROR:
        buffer_printf(text, "%s bytes of shared memory, in the error message", grouped(first).text);
        break;
    case SMEM_PLAIN:
        buffer_printf(text, "%s bytes of shared memory%s", grouped(first).text,
                      first > 0 ? ", all of them your __shared__ variables" : "");
        break;
    }
}

/* The log does not say how wide the host's pointers were. */
static void explain_sm_1x_user(struct buffer *text, const struct kernel_facts *facts)
{
    int user = facts->usage->smem_user, narrow = facts->narrow_arguments,
        wide = facts->wide_arguments;
    buffer_printf(
        text,
        "\nthe system takes 16 bytes for the block's and the grid's sizes. The other %s are the "
        "kernel's arguments, which sm_1x passes in shared memory, and its __shared__ variables",
        grouped(user).text);
    if (narrow == UNKNOWN || narrow > user)
        return;
    if (narrow == wide || wide > user)
        buffer_printf(text, ": %d and %s bytes", narrow, grouped(user - narrow).text);
    else
        buffer_printf(text,
                      ": the arguments take %d bytes on a 64-bit host, and %d on a 32-bit one",
                      wide, narrow);
}

static void explain_split(struct buffer *text, const struct kernel_facts *facts)
{
    struct placement placement = placement_of_facts(facts);
    struct smem_split smem = smem_split_of(&placement);
    if (smem.user == UNKNOWN)
        return;
    buffer_printf(text, "user %s + system %s", grouped(smem.user).text,
                  figure_text(smem.system).text);
    if (smem.dynamic != UNKNOWN)
        buffer_printf(text, " + dynamic %s", grouped(smem.dynamic).text);
    if (smem.total != UNKNOWN)
        buffer_printf(text, " = %s bytes", grouped(smem.total).text);
    if (smem.total > smem.needed)
        buffer_add(text,
                   "; the system's bytes lower occupancy, but take nothing from a block's limit");
    if (arch_is_sm_1x(facts->gpu))
        explain_sm_1x_user(text, facts);
}

static void explain_headroom(struct buffer *text, const struct kernel_facts *facts)
{
    struct placement placement = placement_of_facts(facts);
    struct smem_split smem = smem_split_of(&placement);
    if (smem.headroom == NO_HEADROOM)
        return;
    buffer_printf(text, "a block gets %s, so ", grouped(smem.limit).text);
    if (smem.headroom < 0)
        buffer_printf(text, "it is %s over", counted(-smem.headroom, "byte").text);
    else
        buffer_printf(text, "you may still use %s", counted(smem.headroom, "byte").text);
    if (smem.headroom_opt_in > MAX(smem.headroom, -1))
        buffer_printf(text, "; after opting in%s, %s are free",
                      placement.launch.opt_in ? " to the most" : "",
                      grouped(smem.headroom_opt_in).text);
}

static const char *purpose_of_bank(const struct bank_layout *layout, int number)
{
    const struct {
        int number;
        const char *purpose;
    } banks[] = {
        {layout->params, ": system bytes and launch parameters"},
        {layout->user, ": your __constant__ data"},
        {layout->compiler, ": the compiler's constants"},
        {layout->addresses, ": the compiler's table of addresses"},
    };
    for (size_t i = 0; i < COUNT(banks); i++)
        if (banks[i].number == number)
            return banks[i].purpose;
    return "";
}

static void explain_bank(struct buffer *text, const struct usage *usage, int number, int32_t bytes)
{
    const struct bank_layout *layout = usage->arch->banks;
    buffer_printf(text, "%scmem[%d] %s", text->length > 0 ? "; " : "", number, grouped(bytes).text);
    if (number == layout->params && usage->cmem_params != UNKNOWN)
        buffer_printf(text, " = system %d + launch parameters %s", usage->cmem_system,
                      grouped(usage->cmem_params).text);
    else
        buffer_add(text, purpose_of_bank(layout, number));
}

static void explain_cmem(struct buffer *text, const struct kernel_facts *facts)
{
    const struct usage *usage = facts->usage;
    const struct bank_layout *layout = usage->arch->banks;
    for (size_t i = 0; i < usage->banks->count; i++)
        explain_bank(text, usage, usage->banks->number[i], usage->banks->bytes[i]);
    int32_t addresses = usage->cmem_compiler - MAX(banks_get(usage->banks, layout->compiler), 0);
    if (usage->cmem_user > 0 && banks_get(usage->banks, layout->user) == UNKNOWN)
        explain_bank(text, usage, layout->user, usage->cmem_user);
    if (addresses > 0 && banks_get(usage->banks, layout->addresses) == UNKNOWN)
        explain_bank(text, usage, layout->addresses, addresses);
    if (text->length == 0 && facts->is_from_log && usage->arch->number >= 90)
        buffer_add(text,
                   "unknown: from sm_90 on ptxas prints none, but the compiled file shows them");
}

static void explain_thread(struct buffer *text, const struct kernel_facts *facts)
{
    const struct usage *usage = facts->usage;
    if (usage->registers == UNKNOWN)
        return;
    buffer_add(text, counted(usage->registers, "register").text);
    if (largest_block_at_home(usage) != UNKNOWN)
        buffer_printf(text, ", enough for blocks of %s threads",
                      grouped(largest_block_by_registers(usage, facts->gpu)).text);
    if (usage_local(usage) > 0)
        buffer_printf(text, "; %s bytes of stack and local memory",
                      grouped(usage_local(usage)).text);
    if (usage_spill(usage) > 0)
        buffer_printf(text, "; spills %s bytes and reloads %s",
                      figure_text(usage->spill_stores).text, figure_text(usage->spill_loads).text);
}

static void explain_bounds(struct buffer *text, const struct kernel_facts *facts)
{
    const struct bounds *bounds = facts->usage->bounds;
    struct placement placement = placement_of_facts(facts);
    if (shape_size(bounds->required_block) > 0)
        buffer_printf(text, "a block must have %s threads",
                      shape_text(bounds->required_block).text);
    else if (bound_of(&placement) > 0)
        buffer_printf(text, "its __launch_bounds__ allow %s a block",
                      counted(bound_of(&placement), "thread").text);
    else if (facts->usage->is_compiled)
        buffer_add(text, "no __launch_bounds__");
    if (shape_size(bounds->cluster) > 0) {
        separate(text, "; ");
        buffer_printf(text, "a cluster has %s blocks", shape_text(bounds->cluster).text);
    }
}

static void explain_launch(struct buffer *text, const struct launch *launch)
{
    if (shape_size(launch->block) > launch->block.x)
        buffer_printf(text, "%s threads", shape_text(launch->block).text);
    else if (launch->block_size != UNKNOWN)
        buffer_add(text, counted(launch->block_size, "thread").text);
    if (launch->dynamic_smem != UNKNOWN) {
        separate(text, ", ");
        buffer_add(text, counted(launch->dynamic_smem, "dynamic byte").text);
    }
    if (launch->opt_in) {
        separate(text, ", ");
        buffer_add(text, "opted in");
    }
    if (launch->carveout != UNKNOWN)
        buffer_printf(text, ", a carveout of %s%s", grouped(launch->carveout).text,
                      launch->carveout_is_percent ? "%" : " bytes");
    buffer_add(text, "; ");
    append_launch_origin(text, launch);
}

static void explain_launches(struct buffer *text, const struct kernel_facts *facts)
{
    const struct launch_set *launches = facts->launches;
    for (size_t i = 0; launches && i < launches->count; i++) {
        if (!launch_says_anything(&launches->items[i]))
            continue;
        separate(text, "\n");
        explain_launch(text, &launches->items[i]);
        if (i == 0 && launches->count > 1)
            buffer_add(text, "; the figures here are for this one");
    }
}

const char *limiter_words(enum limiter limiter)
{
    static const char *const words[LIMITER_COUNT] = {
        [LIMITED_BY_SMEM] = "shared memory", [LIMITED_BY_BOUNDS] = "launch bounds"};
    return words[limiter] ? words[limiter] : limiter_name(limiter);
}

static void explain_best_occupancy(struct buffer *text, const struct placement *placement)
{
    struct best_block best = best_block_of(placement);
    if (best.percent > 0)
        buffer_printf(text, "no block size is known; at best %d%%, with blocks of %s threads",
                      best.percent, grouped(best.threads).text);
}

static void explain_occupancy(struct buffer *text, const struct kernel_facts *facts)
{
    struct placement placement = placement_of_facts(facts);
    struct occupancy occupancy = occupancy_of(&placement);
    if (occupancy.blocks_per_sm == UNKNOWN) {
        explain_best_occupancy(text, &placement);
        return;
    }
    buffer_printf(text, "%s of %s on an SM (%d%%), limited by %s",
                  counted(occupancy.blocks_per_sm, "block").text,
                  counted(block_size_of(&placement), "thread").text, occupancy.percent,
                  limiter_words(occupancy.limited_by));
    size_t length = text->length;
    buffer_add(text, "; ");
    append_occupancy_advice(text, &placement);
    if (text->length == length + strlen("; "))
        buffer_truncate(text, length);
}

/* "sm_20 to sm_62, sm_75" after the lead, or nothing for an empty set. */
static void list_archs(struct buffer *text, arch_set archs, const char *lead)
{
    size_t count, start = text->length;
    const struct arch *table = arch_table(&count);
    for (size_t first = 0; first < count; first++) {
        size_t end = first;
        while (end < count && archs >> end & 1)
            end++;
        if (end == first)
            continue;
        bool is_first = text->length == start;
        separate(text, is_first ? "; " : ", ");
        buffer_add(text, is_first ? lead : "");
        buffer_add(text, table[first].name);
        if (end - first > 1) {
            buffer_add(text, " to ");
            buffer_add(text, table[end - 1].name);
        }
        first = end;
    }
}

static void explain_fit(struct buffer *text, const struct kernel_facts *facts)
{
    static const char *const leads[ANSWER_COUNT] = {
        [ANSWER_FITS] = "",
        [ANSWER_NEEDS_OPT_IN] = "with an opt-in ",
        [ANSWER_ONLY_AS_DYNAMIC] = "only as dynamic memory ",
        [ANSWER_CANNOT_FIT] = "not ",
        [ANSWER_OTHER_BUILD] = "see its other builds for ",
        [ANSWER_OTHER_LAUNCH] = "this launch is not for ",
    };
    if (facts->usage->smem_user == UNKNOWN)
        return;
    struct fit_answers answers = fit_on_each(placement_of_facts(facts), facts->other_builds);
    for (enum fit_answer answer = 0; answer < ANSWER_COUNT; answer++)
        if (leads[answer] && answers.archs[answer])
            list_archs(text, answers.archs[answer], leads[answer]);
}

const char *next_figures_topic(struct buffer *text, const struct kernel_facts *facts,
                               size_t *position)
{
    static const struct {
        const char *heading;
        void (*explain)(struct buffer *text, const struct kernel_facts *facts);
    } topics[] = {
        {"refused", explain_refusal},   {"note", explain_doubts},
        {"printed", explain_printed},   {"shared", explain_split},
        {"headroom", explain_headroom}, {"constant", explain_cmem},
        {"a thread", explain_thread},   {"bounds", explain_bounds},
        {"launch", explain_launches},   {"occupancy", explain_occupancy},
        {"smem fit", explain_fit},
    };
    buffer_truncate(text, 0);
    while (*position < COUNT(topics) && text->length == 0)
        topics[(*position)++].explain(text, facts);
    return text->length > 0 ? topics[*position - 1].heading : NULL;
}

static void append_place(struct buffer *text, struct place place)
{
    buffer_add(text, place.file->text);
    if (place.line > 0)
        buffer_printf(text, ":%s", decimal(place.line).text);
}

static void explain_place(struct buffer *text, const struct traits *traits)
{
    if (traits->place.file)
        append_place(text, traits->place);
}

static void explain_spill_sites(struct buffer *text, const struct traits *traits)
{
    for (size_t i = 0; traits->spill_sites && i < traits->spill_sites->count; i++) {
        const struct spill_site *site = &traits->spill_sites->items[i];
        separate(text, "\n");
        if (site->place.file)
            append_place(text, site->place);
        else
            buffer_add(text, "code with no line");
        buffer_printf(text, " stores %s and loads %s", counted(site->stores, "byte").text,
                      grouped(site->loads).text);
    }
}

const char *next_source_topic(struct buffer *text, const struct traits *traits, size_t *position)
{
    static const struct {
        const char *heading;
        void (*explain)(struct buffer *text, const struct traits *traits);
    } topics[] = {{"place", explain_place}, {"spills", explain_spill_sites}};
    buffer_truncate(text, 0);
    while (traits && *position < COUNT(topics) && text->length == 0)
        topics[(*position)++].explain(text, traits);
    return text->length > 0 ? topics[*position - 1].heading : NULL;
}
