#include "input/log/listing.h"

#include "base/figure.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/fields.h"
#include "input/log/grammar.h"
#include "input/log/lexer.h"
#include "input/log/message.h"

static bool keep_if_sound(struct listing *listing, enum listing_kind kind, bool is_sound)
{
    listing->kind = is_sound ? kind : LISTING_NOTHING;
    return is_sound;
}

static void take_name(struct listing *listing, struct slice name)
{
    listing->name = name;
    listing->name_hash = hash_bytes(name.text, name.length);
}

static bool parse_module(struct listing *listing, struct message *message)
{
    message->rest.at = message->body;
    bool is_sound = parse_fields(&message->rest, &listing->fields) && !message->unterminated;
    if (message->tool == TOOL_PTXAS)
        return keep_if_sound(listing, LISTING_MODULE, is_sound);
    listing->target = grammar_target_suffix(message->rest);
    return keep_if_sound(listing, LISTING_LINKED_MODULE, is_sound);
}

static bool parse_kernel(struct listing *listing, struct message *message)
{
    struct captures target;
    listing->kind = LISTING_KERNEL;
    take_name(listing, message->captures.name);
    bool has_target = lex_pattern(&message->rest, "for '", &target);
    listing->target = has_target ? target.name : slice_of("");
    return has_target || !lex_phrase(&message->rest, "for");
}

static bool parse_properties(struct listing *listing, struct message *message)
{
    struct slice name = message->captures.name;
    if (message->tool == TOOL_NVLINK && lex_char(&message->rest, ':')) {
        take_name(listing, name);
        listing->target = grammar_target_suffix(message->rest);
        return keep_if_sound(listing, LISTING_LINKED_PROPERTIES, !message->unterminated);
    }
    listing->name = name; /* It is nearly always the latest kernel's, and then needs no hash. */
    return keep_if_sound(listing, LISTING_PROPERTIES,
                         !(message->unterminated && lex_at_end(&message->rest)));
}

static bool parse_frame(struct listing *listing, struct message *message)
{
    /* Most functions have just this, and it takes one comparison. */
    static const char empty[] = "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads";
    if (slice_equals(slice_between(message->rest.at, message->rest.end), empty)) {
        message->rest.at = message->rest.end;
        listing->fields.frame = (struct frame){0};
        return keep_if_sound(listing, LISTING_FRAME, true);
    }
    struct fields *fields = &listing->fields;
    bool is_parsed = parse_fields(&message->rest, fields);
    bool is_cut = (message->unterminated || fields->frame.spill_stores != UNKNOWN) &&
                  fields->frame.spill_loads == UNKNOWN;
    return keep_if_sound(listing, LISTING_FRAME, is_parsed && !is_cut);
}

/* A list that is not whole still ends its kernel, which is then reported as cut off. */
static void parse_used(struct listing *listing, struct message *message)
{
    struct fields *fields = &listing->fields;
    listing->is_whole = parse_fields(&message->rest, fields) && !message->unterminated &&
                        fields->figures.registers != UNKNOWN;
    if (message->kind == MESSAGE_LINKED_USED) {
        listing->kind = LISTING_LINKED_USED;
        listing->is_whole &= fields->figures.smem != UNKNOWN;
        listing->target = grammar_target_suffix(message->rest);
        return;
    }
    listing->kind = LISTING_USED;
    /* ptxas leaves out what is zero. */
    fields->figures.smem = MAX(fields->figures.smem, 0);
    fields->figures.lmem = MAX(fields->figures.lmem, 0);
}

bool parse_listing(struct listing *listing, struct message *message)
{
    listing->starts_something = message->kind == MESSAGE_MODULE || message->kind == MESSAGE_KERNEL;
    switch (message->kind) {
    case MESSAGE_MODULE:
        return parse_module(listing, message);
    case MESSAGE_KERNEL:
        return parse_kernel(listing, message);
    case MESSAGE_PROPERTIES:
        return parse_properties(listing, message);
    case MESSAGE_FRAME:
        return parse_frame(listing, message);
    case MESSAGE_USED:
    case MESSAGE_LINKED_USED:
        parse_used(listing, message);
        return true;
    default:
        listing->kind = LISTING_NOTHING;
        return true;
    }
}

const struct atom *keep_listed_target(struct batch *batch, const struct listing *listing,
                                      const struct run *latest)
{
    return latest && atom_equals(latest->target, listing->target)
               ? latest->target
               : batch_keep_label(batch, listing->target);
}

const struct figures *keep_listed_figures(struct batch *batch, const struct listing *listing)
{
    const struct fields *fields = &listing->fields;
    return listing->is_whole ? batch_keep_figures(batch, fields->figures, &fields->banks) : NULL;
}
