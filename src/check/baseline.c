/* Opens a baseline, and tells a report from a log by how it starts. */
#include "ptxstat/baseline.h"

#include "json_input.h"
#include "ptxstat/reader.h"

#include <string.h>

enum { SNIFF_LENGTH = 4096 };

/* Any of these can come first, as a formatter may sort the keys. */
static const char *const report_keys[] = {"\"schema_version\"", "\"kernels\"",    "\"functions\"",
                                          "\"findings\"",       "\"file_notes\"", "\"changes\"",
                                          "\"summary\""};

struct intake {
    struct buffer text;
    struct log *log;
    struct reader *reader; /* NULL until the text is known to be a log */
    bool is_report;
};

static bool starts_as_report(struct slice text)
{
    struct json_input input = {text, text.text};
    if (!json_take(&input, '{'))
        return false;
    struct slice rest = slice_trimmed(slice_between(input.at, slice_end(text)));
    for (size_t i = 0; i < COUNT(report_keys); i++)
        if (slice_starts_with(rest, report_keys[i]))
            return true;
    return false;
}

static bool decide(struct intake *intake, struct error *error)
{
    intake->is_report = starts_as_report(buffer_slice(&intake->text));
    if (intake->is_report)
        return true;
    intake->reader = reader_create(intake->log);
    return reader_feed(intake->reader, buffer_slice(&intake->text), error);
}

static bool take_piece(void *context, struct slice piece, struct error *error)
{
    struct intake *intake = context;
    if (intake->reader)
        return reader_feed(intake->reader, piece, error);
    if (intake->text.length + piece.length > MAX_REPORT_SIZE)
        return fail(error,
                    "it is larger than the limit of %d MiB for a report; use the build's log as "
                    "the baseline",
                    MAX_REPORT_SIZE >> 20);
    buffer_append(&intake->text, piece);
    return intake->is_report || intake->text.length < SNIFF_LENGTH || decide(intake, error);
}

static bool take_log(struct baseline *baseline, struct intake *intake,
                     const struct assumptions *assumptions, struct error *error)
{
    if (!reader_finish(intake->reader, error))
        return false;
    program_build(&baseline->program, intake->log, assumptions);
    intake->log = NULL;
    FOR_EACH (const struct note, note, baseline->program.notes)
        if (!note->kernel && note->diagnostic->kind == DIAGNOSTIC_PERFORMANCE_LOSS)
            APPEND(baseline->file_notes, note->diagnostic->text);
    if (!baseline->program.log->saw_text)
        return fail(error, "it is empty; the shell's `> FILE` empties a file first, so write a "
                           "baseline with --report json=FILE");
    return baseline->program.log->kernel_count > 0 ||
           fail(error, "it is neither a JSON report of ptxstat nor a log with kernels");
}

bool baseline_read(struct baseline *baseline, const char *path,
                   const struct assumptions *assumptions, struct error *error)
{
    struct intake intake = {.log = log_create()};
    bool ok = read_text_file(path, take_piece, &intake, error) &&
              (intake.is_report || intake.reader || decide(&intake, error));
    if (ok)
        ok = intake.is_report ? baseline_parse_report(baseline, buffer_slice(&intake.text), error)
                              : take_log(baseline, &intake, assumptions, error);
    if (intake.reader)
        reader_destroy(intake.reader);
    log_destroy(intake.log);
    free(intake.text.text);
    return ok || fail_at(error, "baseline %s", path);
}

void baseline_release(struct baseline *baseline)
{
    program_release(&baseline->program);
    free(baseline->file_notes.items);
}
