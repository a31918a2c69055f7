#include "input/log/scan.h"

#include "base/memory.h"
#include "base/printable.h"
#include "base/slice.h"
#include "input/log/grammar.h"
#include "input/log/keywords.h"
#include "input/log/lexer.h"
#include "input/log/listing.h"
#include "input/log/message.h"

#include <string.h>

/* Where a name without quotes ends can depend on the latest kernel of its channel. A scan knows
 * that only from the line before. It does not matter for a word that ends its line. */
static bool is_name_certain(const struct message *message)
{
    struct slice name = message->captures.name, expected = message->rest.expected_name;
    return expected.length > 0 ||
           (slice_end(name) == message->rest.end && !memchr(name.text, '(', name.length));
}

static bool has_more(const struct keywords *keywords, struct lexer rest)
{
    return rest.end - rest.at >= SHORTEST_KEYWORD &&
           keywords_find(keywords, slice_between(rest.at, rest.end)).at;
}

static bool parse_whole_line(struct listing *listing, struct message *message,
                             const struct keywords *keywords)
{
    return is_listing(message->kind) && parse_listing(listing, message) &&
           (listing->kind != LISTING_PROPERTIES || is_name_certain(message)) &&
           !has_more(keywords, message->rest);
}

static void take_line(struct message *message, const char *start, const char *end)
{
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    message->line.text = message->rest.at = start;
    message->rest.end = newline ? newline : end;
    message->line.length = (size_t)(message->rest.end - start);
    message->unterminated = !newline;
}

enum search { NO_LINE, UNMATCHED_LINE, MATCHED_LINE };

/* Moves the message to the next line with a keyword, and matches that if it may be a listing. */
static enum search find_line(struct message *message, const struct keywords *keywords,
                             const char *at, const char *end)
{
    take_line(message, at, end);
    if (grammar_match_usual(message))
        return MATCHED_LINE;
    struct keyword_hit hit = keywords_find(keywords, slice_between(at, end - (end[-1] == '\n')));
    if (!hit.at)
        return NO_LINE;
    message->rest.at = at;
    if (hit.at > message->rest.end)
        take_line(message, (const char *)memrchr(at, '\n', (size_t)(hit.at - at)) + 1, end);
    return may_be_listing(grammar_first_kind(hit)) && grammar_match(hit, message) ? MATCHED_LINE
                                                                                  : UNMATCHED_LINE;
}

/* It is filled in place, as most of it stays unset. */
static struct scanned_line *add_line(struct scanned_text *scan)
{
    if (scan->lines.count == scan->lines.capacity)
        scan->lines.items = grow(scan->lines.items, scan->lines.count + 1, &scan->lines.capacity,
                                 sizeof *scan->lines.items);
    return &scan->lines.items[scan->lines.count++];
}

void scan_lines(struct scanned_text *scan, const struct keywords *keywords, struct slice text)
{
    const char *at = text.text, *end = slice_end(text);
    struct message message = {0};
    scan->text = text;
    scan->read_until = text.text;
    scan->lines.count = scan->lines_read = 0;
    for (enum search found;
         at < end && (found = find_line(&message, keywords, at, end)) != NO_LINE;) {
        struct scanned_line *line = add_line(scan);
        bool is_parsed =
            found == MATCHED_LINE && parse_whole_line(&line->listing, &message, keywords);
        line->start = message.line.text;
        line->listing_start = is_parsed ? message.start : NULL;
        line->end = message.rest.end;
        /* After a kernel's line the parser expects its name, made printable. */
        bool is_expected = is_parsed && line->listing.kind == LISTING_KERNEL &&
                           is_printable_ascii(line->listing.name);
        message.rest.expected_name = is_expected ? line->listing.name : slice_of("");
        at = line->end + !message.unterminated;
    }
}
