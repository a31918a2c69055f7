/* Turns `cuobjdump -res-usage` into records:
 *
 *     section: [SECTION TARGET [RELOCATABLE]] START COMMON {FUNCTION FIGURES}
 */
#include "fields.h"
#include "parser.h"

bool dump_section(struct parser *parser, struct message *message)
{
    (void)message;
    parser->dump = (struct dump_state){.listing = {NO_INDEX, NO_INDEX}, .in_header = true};
    return true;
}

bool dump_target(struct parser *parser, struct message *message)
{
    if (parser->dump.in_header)
        parser->dump.target = keep_label(parser, message->captures.name);
    return parser->dump.in_header;
}

bool dump_relocatable(struct parser *parser, struct message *message)
{
    (void)message;
    parser->dump.relocatable = true;
    return true;
}

bool dump_start(struct parser *parser, struct message *message)
{
    (void)message;
    struct dump_state *state = &parser->dump;
    uint32_t run = add_run(parser, TOOL_CUOBJDUMP, state->target);
    parser->log->runs.items[run].relocatable = state->relocatable;
    *state = (struct dump_state){.listing = {run, NO_INDEX}};
    return true;
}

bool dump_common(struct parser *parser, struct message *message)
{
    struct fields fields;
    if (parser->dump.listing.run == NO_INDEX)
        return false;
    message->rest.at = message->start;
    if (!parse_dump_fields(&message->rest, &fields) || message->unterminated)
        return damaged_line(parser, message);
    struct run *run = &parser->log->runs.items[parser->dump.listing.run];
    run->has_header = true;
    run->banks = fields.figures.banks;
    return true;
}

/* Other programs print "Function f:" too, so it is remembered and not yet believed. */
bool dump_function(struct parser *parser, struct message *message)
{
    struct dump_state *state = &parser->dump;
    state->function = pool_text(parser->log->names, message->captures.name);
    if (state->listing.run == NO_INDEX || !parser->log->runs.items[state->listing.run].has_header)
        return false;
    state->listing.record = add_record(parser, state->listing.run, state->function);
    return true;
}

bool dump_figures(struct parser *parser, struct message *message)
{
    struct dump_state *state = &parser->dump;
    struct fields fields;
    message->rest.at = message->start;
    bool whole = parse_dump_fields(&message->rest, &fields) && fields.figures.smem != UNKNOWN &&
                 fields.figures.lmem != UNKNOWN && !message->unterminated;
    if (state->listing.run == NO_INDEX)
        state->listing.run = add_run(parser, TOOL_CUOBJDUMP, state->target);
    if (state->listing.record == NO_INDEX)
        state->listing.record = add_record(
            parser, state->listing.run,
            state->function ? state->function : pool_text(parser->log->names, slice_of("")));
    struct record *record = &parser->log->records.items[state->listing.record];
    if (whole) {
        record->figures = keep_figures(parser, &fields.figures);
        record->is_kernel = banks_get(&fields.figures.banks, 0) != UNKNOWN;
        record->cut_off = false;
    }
    parser->log->kernel_count += record->is_kernel;
    state->listing.record = NO_INDEX;
    state->function = NULL;
    return true;
}
