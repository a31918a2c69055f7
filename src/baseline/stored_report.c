#include "baseline/stored_report.h"

#include "base/error.h"
#include "base/json_input.h"
#include "base/json_value.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "baseline/baseline.h"
#include "baseline/stored_entry.h"
#include "input/stream.h"
#include "model/program.h"

#include <string.h>

/* One of a report's arrays. */
struct list {
    const char *key;
    bool (*read)(struct baseline *baseline, const struct list *list, const struct json_value *item,
                 struct error *error);
    bool holds_functions, is_carried;
};

static bool read_entry(struct baseline *baseline, const struct list *list,
                       const struct json_value *item, struct error *error)
{
    return read_stored_entry(baseline, item, list->holds_functions, list->is_carried, error);
}

/* A budget on a figure that was not shown is an incomplete-log too, but it names that resource. */
static bool read_finding(struct baseline *baseline, const struct list *list,
                         const struct json_value *item, struct error *error)
{
    (void)list;
    (void)error;
    const char *rule = json_text(json_member(item, "rule"));
    baseline->is_of_failed_build |=
        rule && (strcmp(rule, "compile-error") == 0 ||
                 (strcmp(rule, "incomplete-log") == 0 &&
                  !json_is(json_member(item, "resource"), JSON_STRING)));
    return true;
}

/* It is stored as "C7508", or as "C7508 in a.cu". */
static bool read_file_note(struct baseline *baseline, const struct list *list,
                           const struct json_value *item, struct error *error)
{
    (void)list;
    if (!json_is(item, JSON_STRING))
        return fail(error, "\"file_notes\" holds something other than strings");
    struct pool *pool = baseline->program.pools.values;
    struct slice text = json_slice(item);
    const char *in = slice_find(text, " in ");
    struct file_note note = {.code = pool_text(pool, in ? slice_between(text.text, in) : text)};
    if (in)
        note.file = pool_text(pool, slice_between(in + strlen(" in "), slice_end(text)));
    APPEND(baseline->program.file_notes, note);
    return true;
}

static const struct list lists[] = {
    {"kernels", read_entry, false, false},        {"functions", read_entry, true, false},
    {"carried_kernels", read_entry, false, true}, {"carried_functions", read_entry, true, true},
    {"file_notes", read_file_note, false, false}, {"findings", read_finding, false, false},
};

struct reading {
    struct baseline *baseline;
    const struct list *list; /* the one at hand */
    bool has_version, has_kernels;
};

static bool read_element(void *context, struct json_input *input, const char *key,
                         struct error *error)
{
    (void)key;
    const struct reading *reading = context;
    const struct json_value *item = json_take_value(input, error);
    return item && reading->list->read(reading->baseline, reading->list, item, error);
}

static bool read_version(struct json_input *input, struct error *error)
{
    const struct json_value *value = json_take_value(input, error);
    return value &&
           (json_number(value) == SCHEMA_VERSION ||
            fail(error,
                 "its schema_version is not %d; a newer ptxstat wrote it, so upgrade this one",
                 SCHEMA_VERSION));
}

static bool read_member(void *context, struct json_input *input, const char *key,
                        struct error *error)
{
    struct reading *reading = context;
    if (strcmp(key, "schema_version") == 0) {
        reading->has_version = true;
        return read_version(input, error);
    }
    for (reading->list = lists; reading->list < lists + COUNT(lists); reading->list++) {
        if (strcmp(key, reading->list->key) == 0 && json_is_next(input, '[')) {
            reading->has_kernels |= strcmp(key, "kernels") == 0;
            return json_read_array(input, read_element, reading, error);
        }
    }
    return json_skip(NULL, input, key, error);
}

bool is_stored_report(const struct stream *stream)
{
    /* Any of these can come first, as a formatter may sort the keys. */
    static const char *const keys[] = {"schema_version\"", "kernels\"",    "functions\"",
                                       "findings\"",       "file_notes\"", "changes\"",
                                       "gpus\"",           "carried_",     "summary\""};
    return stream_opens_with_key(stream, keys, COUNT(keys));
}

bool read_stored_report(struct baseline *baseline, struct stream *stream, struct error *error)
{
    baseline->is_report = true;
    baseline->program.pools.names = pool_create();
    baseline->program.pools.values = pool_create();
    APPEND(baseline->program.usage_stores, (struct usage_store){0});
    struct reading reading = {.baseline = baseline};
    struct json_input *input = json_open(stream_read, stream);
    bool ok =
        json_read_document(input, read_member, &reading, error) &&
        ((reading.has_version && reading.has_kernels) ||
         fail(error, "it lacks \"schema_version\" or \"kernels\", so it is no report of ptxstat"));
    json_close(input);
    return ok || fail_at(error, "%s", stream->name);
}
