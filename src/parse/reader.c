/* Gathers decoded text into whole lines for the parser. */
#include "ptxstat/reader.h"

#include "clean.h"
#include "parser.h"

#include <string.h>

struct reader {
    struct decoder decoder;
    struct buffer pending; /* the start of a line */
    struct buffer scratch;
    echo_function *echo;
    void *echo_context;
    bool hid_carriage_return;
    struct parser parser;
};

static bool parse(struct reader *reader, char *lines, size_t length)
{
    struct slice cleaned = {lines, clean_lines(lines, length)};
    struct log *log = reader->parser.log;
    log->saw_text = log->saw_text || slice_trimmed(cleaned).length > 0;
    return parser_read(&reader->parser, cleaned);
}

static bool parse_copy(struct reader *reader, struct slice line)
{
    buffer_truncate(&reader->scratch, 0);
    buffer_append(&reader->scratch, line);
    return parse(reader, reader->scratch.text, reader->scratch.length);
}

static void parse_and_echo(struct reader *reader, struct slice lines)
{
    for (const char *start = lines.text, *end = slice_end(lines); start < end;) {
        const char *stop = start + strcspn(start, "\r\n");
        while (stop < end && *stop == '\0')
            stop += 1 + strcspn(stop + 1, "\r\n");
        struct slice line = slice_between(start, MIN(stop + 1, end));
        bool hidden = (reader->hid_carriage_return && *start == '\n') || parse_copy(reader, line);
        reader->hid_carriage_return = hidden && slice_end(line)[-1] == '\r';
        if (!hidden)
            reader->echo(reader->echo_context, line);
        start = slice_end(line);
    }
}

static void consume(struct reader *reader, size_t length)
{
    struct buffer *pending = &reader->pending;
    if (reader->echo)
        parse_and_echo(reader, (struct slice){pending->text, length});
    else
        parse(reader, pending->text, length);
    memmove(pending->text, pending->text + length, pending->length - length);
    buffer_truncate(pending, pending->length - length);
}

static bool take_text(void *context, struct slice text, struct error *error)
{
    struct reader *reader = context;
    size_t unfinished = 0;
    while (unfinished < text.length && slice_end(text)[-1 - (ptrdiff_t)unfinished] != '\n' &&
           slice_end(text)[-1 - (ptrdiff_t)unfinished] != '\r')
        unfinished++;
    buffer_append(&reader->pending, text);
    if (unfinished < text.length)
        consume(reader, reader->pending.length - unfinished);
    if (reader->pending.length > MAX_LINE_LENGTH)
        return fail(error, "a line is longer than the limit of %d MiB; is this a build log?",
                    MAX_LINE_LENGTH >> 20);
    return true;
}

struct reader *reader_create(struct log *log)
{
    struct reader *reader = allocate(1, sizeof *reader);
    reader->decoder = (struct decoder){.sink = take_text, .context = reader};
    parser_start(&reader->parser, log);
    return reader;
}

void reader_echo_to(struct reader *reader, echo_function *echo, void *context)
{
    reader->echo = echo;
    reader->echo_context = context;
}

bool reader_feed(void *context, struct slice piece, struct error *error)
{
    struct reader *reader = context;
    return decoder_feed(&reader->decoder, piece, error);
}

void reader_add_line(struct reader *reader, struct slice line)
{
    bool saw_text = reader->parser.log->saw_text;
    parse_copy(reader, line);
    reader->parser.log->saw_text = saw_text;
}

bool reader_finish(struct reader *reader, struct error *error)
{
    if (!decoder_finish(&reader->decoder, error))
        return false;
    if (reader->pending.length > 0)
        consume(reader, reader->pending.length);
    parser_finish(&reader->parser);
    return true;
}

void reader_destroy(struct reader *reader)
{
    decoder_release(&reader->decoder);
    parser_release(&reader->parser);
    free(reader->pending.text);
    free(reader->scratch.text);
    free(reader);
}
