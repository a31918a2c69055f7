#include "input/log/parser.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/build_line.h"
#include "input/log/channels.h"
#include "input/log/cuobjdump.h"
#include "input/log/diagnostics.h"
#include "input/log/grammar.h"
#include "input/log/jobs.h"
#include "input/log/keywords.h"
#include "input/log/ledger.h"
#include "input/log/lexer.h"
#include "input/log/link_images.h"
#include "input/log/listing.h"
#include "input/log/message.h"
#include "input/log/nvlink.h"
#include "input/log/overlap.h"
#include "input/log/ptxas.h"
#include "input/log/scan.h"
#include "input/log/step_jobs.h"
#include "input/log/text_cubin.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

struct parser {
    struct batch *batch;
    const struct keywords *keywords;
    struct overlap overlap;
    struct channels channels;
    struct build_state build;
    struct cuobjdump cuobjdump;
    struct text_cubin cubin;
};

struct parser *parser_create(struct batch *batch, const struct keywords *keywords)
{
    struct parser *parser = allocate(1, sizeof *parser);
    parser->batch = batch;
    assert(batch->jobs.count == 0);
    APPEND(batch->jobs, (struct job){0});
    parser->keywords = keywords;
    overlap_start(&parser->overlap);
    channels_start(&parser->channels, &parser->overlap);
    cuobjdump_start(&parser->cuobjdump);
    text_cubin_start(&parser->cubin);
    return parser;
}

/* Returns false if the text turns out to be no listing after all. */
static bool read_listing(struct parser *parser, const struct listing *listing)
{
    struct batch *batch = parser->batch;
    struct channel *channel = parser->channels.current;
    switch (listing->kind) {
    case LISTING_NOTHING:
        break;
    case LISTING_MODULE:
        ptxas_module(&channel->ptxas, batch, listing);
        break;
    case LISTING_KERNEL:
        ptxas_kernel(&channel->ptxas, batch, listing);
        break;
    case LISTING_PROPERTIES:
        ptxas_properties(&channel->ptxas, batch, listing);
        break;
    case LISTING_FRAME:
        ptxas_frame(&channel->ptxas, batch, listing);
        break;
    case LISTING_USED:
        ptxas_used(&channel->ptxas, batch, listing);
        break;
    case LISTING_LINKED_MODULE:
        nvlink_module(&channel->nvlink, batch, listing);
        break;
    case LISTING_LINKED_PROPERTIES:
        nvlink_properties(&channel->nvlink, batch, listing);
        break;
    case LISTING_LINKED_USED:
        return nvlink_used(&channel->nvlink, batch, listing);
    }
    return true;
}

/* The same for the toolchain's other messages. */
static bool dispatch(struct parser *parser, struct message *message)
{
    struct batch *batch = parser->batch;
    switch (message->kind) {
    case MESSAGE_DIAGNOSTIC:
        return diagnostics_toolchain(batch, message);
    case MESSAGE_DAMAGED:
        return damaged_line(batch, message);
    case MESSAGE_DUMP_SECTION:
        return cuobjdump_section(&parser->cuobjdump, message);
    case MESSAGE_DUMP_TARGET:
        return cuobjdump_target(&parser->cuobjdump, batch, message);
    case MESSAGE_DUMP_OPTIONS:
        return cuobjdump_options(&parser->cuobjdump, message);
    case MESSAGE_DUMP_COMPRESSED:
        return cuobjdump_compressed(&parser->cuobjdump);
    case MESSAGE_DUMP_USAGE:
        return cuobjdump_usage(&parser->cuobjdump, batch);
    case MESSAGE_DUMP_COMMON:
        return cuobjdump_common(&parser->cuobjdump, batch, message);
    case MESSAGE_DUMP_FUNCTION:
        return cuobjdump_function(&parser->cuobjdump, batch, message);
    case MESSAGE_DUMP_FIGURES:
        return cuobjdump_figures(&parser->cuobjdump, batch, message);
    case MESSAGE_CUBIN_TARGET:
        return text_cubin_target(&parser->cubin, batch, message);
    case MESSAGE_CUBIN_CODE:
        return text_cubin_code(&parser->cubin, batch);
    case MESSAGE_CUBIN_NAME:
        return text_cubin_name(&parser->cubin, batch, message);
    case MESSAGE_CUBIN_LMEM:
    case MESSAGE_CUBIN_SMEM:
    case MESSAGE_CUBIN_REGISTERS:
    case MESSAGE_CUBIN_BARRIERS:
        return text_cubin_figure(&parser->cubin, batch, message);
    case MESSAGE_CUBIN_BANK:
        return text_cubin_bank(&parser->cubin, message);
    case MESSAGE_CUBIN_BANK_BYTES:
        return text_cubin_bank_bytes(&parser->cubin, batch, message);
    default:
        abort(); /* Each kind that the grammar returns has a case above. */
    }
}

/* Follows each call that may have started a job. A kernel that a complete job left open must not
 * take the figures of the next. */
static void end_complete_job(struct parser *parser, size_t job_count_before)
{
    if (parser->batch->jobs.count > job_count_before && jobs_previous_is_complete(parser->batch))
        ptxas_end_run(&parser->channels.current->ptxas, parser->batch);
}

static void pass_over(struct parser *parser, struct slice text)
{
    size_t job_count = parser->batch->jobs.count;
    jobs_pass_over(parser->batch, text);
    end_complete_job(parser, job_count);
}

static void read_build_line(struct parser *parser, struct message *message)
{
    size_t job_count = parser->batch->jobs.count;
    if (!build_read_line(&parser->build, parser->batch, message))
        jobs_pass_over(parser->batch, message->line);
    end_complete_job(parser, job_count);
}

static void select_channel(struct parser *parser, struct slice prefix,
                           const struct listing *listing)
{
    if (prefix.length > 0)
        channels_select(&parser->channels, prefix, listing->starts_something);
}

/* Returns false if the text turns out to be no listing after all. Only a line's first listing has
 * the prefix that tells its channel. */
static bool parse_and_read_listing(struct parser *parser, struct message *message, bool is_first)
{
    struct listing listing;
    if (!parse_listing(&listing, message))
        damaged_line(parser->batch, message);
    if (is_first)
        select_channel(parser, slice_between(message->line.text, message->start), &listing);
    return read_listing(parser, &listing);
}

/* A line can hold several messages, where a paste has joined them. */
static bool read_line(struct parser *parser, struct slice line, bool unterminated)
{
    struct message message = {.line = line, .unterminated = unterminated};
    const char *unread = line.text, *end = slice_end(line);
    bool lists_resources = false;
    size_t listings = 0;
    parser->build.hits.count = 0;
    for (struct keyword_hit hit = keywords_find(parser->keywords, line); hit.at;
         hit = keywords_find(parser->keywords, slice_between(MAX(unread, hit.at + 1), end))) {
        message.rest =
            (struct lexer){unread, end, atom_slice(parser->channels.current->ptxas.latest_name)};
        enum message_kind kind = grammar_first_kind(hit);
        bool is_out_of_place = is_inside_cubin(kind) && parser->cubin.run == NO_INDEX;
        bool matched = !is_of_the_build(kind) && !is_out_of_place && grammar_match(hit, &message);
        if (matched)
            kind = message.kind;
        if (is_of_the_build(kind)) {
            APPEND(parser->build.hits, hit);
        } else if (matched &&
                   (is_listing(kind) ? parse_and_read_listing(parser, &message, listings++ == 0)
                                     : dispatch(parser, &message))) {
            lists_resources |= is_listing(kind);
            unread = message.rest.at;
        }
    }
    if (unread == line.text)
        read_build_line(parser, &message);
    return lists_resources;
}

static bool read_scanned_listing(struct parser *parser, const struct scanned_line *line)
{
    select_channel(parser, slice_between(line->start, line->listing_start), &line->listing);
    return read_listing(parser, &line->listing);
}

/* A large table of names is not in the processor's cache, and waiting for it took a sixth of the
 * time. */
static void prefetch_name(const struct parser *parser, const struct scanned_text *scan)
{
    enum { LINES_AHEAD = 40 };
    if (scan->lines_read + LINES_AHEAD >= scan->lines.count)
        return;
    const struct scanned_line *line = &scan->lines.items[scan->lines_read + LINES_AHEAD];
    if (line->listing_start && names_a_kernel(&line->listing))
        pool_prefetch(parser->batch->names, line->listing.name_hash);
}

static void pass_over_until(struct parser *parser, struct scanned_text *scan, const char *until)
{
    if (scan->read_until < until)
        pass_over(parser, slice_between(scan->read_until, until));
    scan->read_until = until;
}

bool parser_read(struct parser *parser, struct scanned_text *scan, const char *until)
{
    bool lists_resources = false;
    for (; scan->lines_read < scan->lines.count; scan->lines_read++) {
        const struct scanned_line *line = &scan->lines.items[scan->lines_read];
        if (line->start >= until)
            break;
        prefetch_name(parser, scan);
        pass_over_until(parser, scan, line->start);
        bool unterminated = line->end == slice_end(scan->text);
        lists_resources |= (line->listing_start && read_scanned_listing(parser, line)) ||
                           read_line(parser, slice_between(line->start, line->end), unterminated);
        scan->read_until = line->end + !unterminated;
    }
    pass_over_until(parser, scan, until);
    return lists_resources;
}

bool parser_saw_verbose_command(const struct parser *parser)
{
    return parser->build.asks_for_steps;
}

/* ptxas's own lines never show whether its figures are final, but the command of its job may.
 * Where only a part of a program is optimised at its link, nvlink still has the last word. */
static enum finality finality_of(const struct batch *batch, const struct run *run)
{
    static const enum finality by_code[] = {[CODE_UNKNOWN] = FINALITY_UNSHOWN,
                                            [CODE_WHOLE_PROGRAM] = FINALITY_FINAL,
                                            [CODE_RELOCATABLE] = FINALITY_NOT_FINAL};
    const struct job *job = &batch->jobs.items[run->job];
    if (run->tool == TOOL_PTXAS)
        return job->is_lto_link && job->link_end > 0 ? FINALITY_NOT_FINAL : by_code[job->code];
    return run->tool == TOOL_CUOBJDUMP ? by_code[run->dumped_code] : FINALITY_FINAL;
}

static bool has_error(const struct batch *batch)
{
    FOR_EACH (const struct diagnostic, diagnostic, batch->diagnostics)
        if (diagnostic->is_error)
            return true;
    return false;
}

void parser_finish(struct parser *parser, const char *name)
{
    struct batch *batch = parser->batch;
    struct build_state *build = &parser->build;
    channels_finish(&parser->channels, batch);
    text_cubin_end_kernel(&parser->cubin, batch);
    /* A failure explains the figures that are missing, so they are not reported as well. */
    const struct atom *log_name = has_error(batch) ? NULL : batch_keep_label(batch, slice_of(name));
    cuobjdump_finish(&parser->cuobjdump, batch, log_name);
    size_t announced_jobs = batch->jobs.count;
    add_jobs_of_steps(batch, &build->steps, &build->compiles, log_name);
    jobs_find_lto_links(batch, announced_jobs);
    overlap_finish(&parser->overlap, batch, announced_jobs);
    ledger_settle(batch, &build->compiles, log_name);
    narrow_images_to_links(batch);
    FOR_EACH (struct record, record, batch->records)
        record->finality = (uint8_t)finality_of(batch, run_of(batch, record));
}

void parser_destroy(struct parser *parser)
{
    channels_release(&parser->channels);
    build_release(&parser->build);
    cuobjdump_release(&parser->cuobjdump);
    overlap_release(&parser->overlap);
    free(parser);
}
