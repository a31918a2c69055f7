#include "baseline/open.h"

#include "base/error.h"
#include "base/memory.h"
#include "baseline/baseline.h"
#include "baseline/stored_report.h"
#include "input/batch.h"
#include "input/folder.h"
#include "input/loader.h"
#include "input/loaders.h"
#include "input/reconcile.h"
#include "input/stream.h"
#include "model/model.h"
#include "model/program.h"

#include <errno.h>
#include <unistd.h>

static bool load_file(struct baseline *baseline, struct batch *batch, const char *path,
                      const struct load_options *options, struct error *error)
{
    struct stream stream;
    if (!stream_open_path(&stream, path, error))
        return false;
    bool ok;
    if (stream_head(&stream).length == 0)
        ok = fail(error,
                  "%s: it is empty; the shell's `> FILE` empties a file first, so write a baseline "
                  "with --report json=FILE",
                  path);
    else if (is_stored_report(&stream))
        ok = read_stored_report(baseline, &stream, error);
    else
        ok = load_stream(batch, &stream, options, error);
    stream_close(&stream);
    return ok;
}

static bool has_kernels(const struct program *program, const char *path, struct error *error)
{
    return program->kernel_count > 0 ||
           fail(error, "%s: it is neither a JSON report of ptxstat nor an input with kernels",
                path);
}

static bool has_failed(const struct program *program)
{
    FOR_EACH (const struct note, note, program->notes)
        if (note->diagnostic.is_error && note->entry == NO_INDEX &&
            note->diagnostic.kind != DIAGNOSTIC_UNCHECKED_CODE)
            return true;
    FOR_EACH (const struct entry, entry, program->entries)
        if (entry->is_cut_off)
            return true;
    return false;
}

bool baseline_open(struct baseline *baseline, const char *path, const struct load_options *options,
                   const struct assumptions *assumptions, struct error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return fail(error,
                    "baseline %s: there is no such file; write the first one from a full build, "
                    "with `--no-baseline --report json=%s`",
                    path, path);
    struct batch *batch = batch_create();
    bool ok = is_folder(path) ? load_path(batch, path, options, error)
                              : load_file(baseline, batch, path, options, error);
    if (ok && !baseline->is_report) {
        reconcile_inputs(batch, options->folder);
        program_build(&baseline->program, batch, assumptions, options->threads);
        ok = has_kernels(&baseline->program, path, error);
        baseline->is_of_failed_build = has_failed(&baseline->program);
    } else {
        batch_destroy(batch);
    }
    return ok || fail(error, "baseline %s", error->text);
}
