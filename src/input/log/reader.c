/* Takes each piece of a log through its scan to the parser. A file or a pipe does that on several
 * threads. A live build does it on one, as its lines are shown as they come. */
#include "input/log/reader.h"

#include "base/buffer.h"
#include "base/decoder.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/relay.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/loader.h"
#include "input/log/clean.h"
#include "input/log/diagnostics.h"
#include "input/log/grammar.h"
#include "input/log/keywords.h"
#include "input/log/parser.h"
#include "input/log/pieces.h"
#include "input/log/record_stamp.h"
#include "input/log/scan.h"
#include "input/log/steps.h"
#include "input/log/unchecked.h"
#include "input/stream.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A read of less than this has emptied its pipe. */
enum { SHORT_READ = 4096 };

/* Whole lines, on their way from the input to the parser. */
struct piece {
    struct buffer text;
    bool is_clean, has_utf16;
    bool ran_dry; /* no more input was ready */
    struct scanned_text scan;
};

struct reader {
    struct cutter cutter;
    struct keywords keywords;
    struct piece piece;
    struct piece line; /* one that is cleaned apart, so that it can be shown as it was */
    const struct load_options *options;
    size_t records_told, kernels_told, diagnostics_told; /* to the callback for progress */
    bool hid_carriage_return, hides_steps, saw_utf16;
    bool has_given_up;    /* the rest is only shown */
    struct error refusal; /* the reason for that */
    struct batch *batch;
    struct parser *parser;
};

static void inspect(struct piece *piece)
{
    piece->is_clean = is_clean(buffer_slice(&piece->text));
    piece->has_utf16 = !piece->is_clean && holds_utf16(buffer_slice(&piece->text));
}

static void clean_and_scan(const struct reader *reader, struct piece *piece)
{
    if (!piece->is_clean)
        buffer_truncate(&piece->text, clean_lines(piece->text.text, piece->text.length));
    scan_lines(&piece->scan, &reader->keywords, buffer_slice(&piece->text));
}

static bool parse_until(struct reader *reader, struct piece *piece, const char *until)
{
    struct batch *batch = reader->batch;
    batch->saw_text =
        batch->saw_text || slice_trimmed(slice_between(piece->scan.read_until, until)).length > 0;
    return parser_read(reader->parser, &piece->scan, until);
}

static bool parse_all(struct reader *reader, struct piece *piece)
{
    return parse_until(reader, piece, slice_end(piece->scan.text));
}

static bool parse_apart(struct reader *reader, struct slice line)
{
    buffer_truncate(&reader->line.text, 0);
    buffer_append(&reader->line.text, line);
    clean_and_scan(reader, &reader->line);
    return parse_all(reader, &reader->line);
}

static size_t first_line_length(struct slice text, bool is_known_clean)
{
    const char *newline = is_known_clean ? memchr(text.text, '\n', text.length) : NULL;
    size_t length = newline ? (size_t)(newline - text.text) : 0;
    while (length < text.length && !ends_line(text.text[length]))
        length++;
    return MIN(length + 1, text.length);
}

static bool is_hidden_step(const struct reader *reader, struct slice line)
{
    return reader->hides_steps && !parser_saw_verbose_command(reader->parser) &&
           is_verbose_line(line);
}

static void parse_and_echo(struct reader *reader, struct piece *piece)
{
    if (piece->is_clean)
        clean_and_scan(reader, piece);
    for (struct slice lines = buffer_slice(&piece->text); lines.length > 0;) {
        struct slice line = {lines.text, first_line_length(lines, piece->is_clean)};
        bool hidden = (reader->hid_carriage_return && line.text[0] == '\n') ||
                      (piece->is_clean ? parse_until(reader, piece, slice_end(line))
                                       : parse_apart(reader, line)) ||
                      is_hidden_step(reader, line);
        reader->hid_carriage_return = hidden && slice_end(line)[-1] == '\r';
        if (!hidden)
            reader->options->echo(reader->options->context, line);
        lines = slice_between(slice_end(line), slice_end(lines));
    }
}

/* All on the caller's thread. */
static void read_piece(struct reader *reader)
{
    struct piece *piece = &reader->piece;
    inspect(piece);
    reader->saw_utf16 |= piece->has_utf16;
    if (reader->options->echo) {
        parse_and_echo(reader, piece);
    } else {
        clean_and_scan(reader, piece);
        parse_all(reader, piece);
    }
}

struct reader *reader_create(struct batch *batch, const struct load_options *options)
{
    struct reader *reader = allocate(1, sizeof *reader);
    grammar_list_keywords(&reader->keywords);
    reader->batch = batch;
    reader->options = options;
    reader->parser = parser_create(batch, &reader->keywords);
    return reader;
}

/* Only what the log itself says can be counted this early: its diagnostics and spills. */
static void tell_progress(struct reader *reader, bool is_waiting)
{
    if (!reader->options->on_progress)
        return;
    const struct batch *batch = reader->batch;
    struct load_progress progress = {batch->kernel_count - reader->kernels_told,
                                     batch->diagnostics.count - reader->diagnostics_told,
                                     is_waiting};
    for (; reader->records_told < batch->records.count &&
           !batch->records.items[reader->records_told].cut_off;
         reader->records_told++)
        progress.findings += batch->records.items[reader->records_told].frame.spill_stores > 0;
    reader->kernels_told = batch->kernel_count;
    reader->diagnostics_told = batch->diagnostics.count;
    reader->options->on_progress(reader->options->context, progress);
}

/* A build goes on whatever it prints, and the user still wants to see the rest. */
static void give_up(struct reader *reader, const struct error *error)
{
    reader->has_given_up = true;
    reader->refusal = *error;
    reader->options->echo(reader->options->context, buffer_slice(&reader->cutter.unfinished));
    reader->options->echo(reader->options->context, buffer_slice(&reader->cutter.decoder.held));
}

static bool take_bytes(struct reader *reader, struct slice bytes, struct error *error)
{
    bool ok = cut_bytes(&reader->cutter, &reader->piece.text, bytes, error);
    read_piece(reader);
    return ok;
}

bool reader_feed(void *context, struct slice bytes, struct error *error)
{
    struct reader *reader = context;
    const struct load_options *options = reader->options;
    if (reader->has_given_up) {
        options->echo(options->context, bytes);
    } else if (!take_bytes(reader, bytes, error)) {
        if (!options->echo)
            return false;
        give_up(reader, error);
    }
    tell_progress(reader, bytes.length < SHORT_READ);
    return true;
}

void reader_hide_steps(struct reader *reader)
{
    reader->hides_steps = true;
}

void reader_add_command(struct reader *reader, struct slice line)
{
    bool saw_text = reader->batch->saw_text;
    parse_apart(reader, line);
    reader->batch->saw_text = saw_text;
    reader->batch->is_from_command = true;
}

bool reader_finish(struct reader *reader, const char *name, const char *failure,
                   struct error *error)
{
    if (reader->has_given_up) {
        *error = reader->refusal;
        return false;
    }
    if (!cut_rest(&reader->cutter, &reader->piece.text, error))
        return false;
    read_piece(reader);
    if (reader->saw_utf16)
        return fail(error, MIXED_ENCODINGS);
    if (failure)
        diagnostics_add_failure(reader->batch, failure);
    parser_finish(reader->parser, name);
    return true;
}

static void release_piece(struct piece *piece)
{
    free(piece->text.text);
    free(piece->scan.lines.items);
}

void reader_destroy(struct reader *reader)
{
    cutter_release(&reader->cutter);
    parser_destroy(reader->parser);
    release_piece(&reader->piece);
    release_piece(&reader->line);
    free(reader);
}

/* A stream is read in order, its pieces are scanned side by side, and they are parsed in order. */
struct streaming {
    struct reader *reader;
    struct stream *stream;
    bool has_failed;
    struct error *error;
};

static bool fetch_piece(void *context, struct turn turn)
{
    struct streaming *streaming = context;
    struct piece *piece = turn.desk;
    ssize_t length = cut_from_source(&streaming->reader->cutter, &piece->text, stream_read,
                                     streaming->stream, streaming->error);
    streaming->has_failed = length < 0;
    piece->ran_dry = length < SHORT_READ;
    return length > 0;
}

static void scan_piece(void *context, struct turn turn)
{
    inspect(turn.desk);
    clean_and_scan(((const struct streaming *)context)->reader, turn.desk);
}

static void parse_piece(void *context, struct turn turn)
{
    struct reader *reader = ((const struct streaming *)context)->reader;
    struct piece *piece = turn.desk;
    reader->saw_utf16 |= piece->has_utf16;
    parse_all(reader, piece);
    tell_progress(reader, piece->ran_dry);
}

static void clear_desk(void *context, void *desk)
{
    (void)context;
    release_piece(desk);
}

static bool read_on_threads(struct reader *reader, struct stream *stream, struct error *error)
{
    struct streaming streaming = {reader, stream, .error = error};
    run_relay(reader->options->threads,
              (struct relay){SIZE_MAX, 1, &streaming, sizeof(struct piece), .fetch = fetch_piece,
                             .work = scan_piece, .use = parse_piece, .clear_up = clear_desk});
    return !streaming.has_failed;
}

bool load_log(struct batch *batch, struct stream *stream, const struct load_options *options,
              struct error *error)
{
    struct reader *reader = reader_create(batch, options);
    bool ok = (options->echo ? stream_drain(stream, reader_feed, reader, error)
                             : read_on_threads(reader, stream, error)) &&
              reader_finish(reader, stream->name, NULL, error) && check_record_stamp(stream, error);
    reader_destroy(reader);
    batch->has_log = true;
    if (ok && !batch->saw_text && stream->standing == NAMED)
        add_unchecked_code(batch, batch_keep_label(batch, slice_of(stream->name)), 0,
                           SILENCE_EMPTY_INPUT);
    return ok;
}
