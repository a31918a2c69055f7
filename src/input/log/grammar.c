/* Every form of line that ptxstat knows, as patterns of tokens (see lexer.h). In each table the
 * first match wins. */
#include "input/log/grammar.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/keywords.h"
#include "input/log/lexer.h"
#include "input/log/message.h"

#include <assert.h>
#include <string.h>

struct form {
    const char *pattern; /* NULL ends a list of forms */
    enum message_kind kind;
    enum tool tool;
};

#define FORMS(...) ((const struct form[]){__VA_ARGS__, {0}})

/* A message is looked for around a keyword, which is a rare part of its pattern. */
static const struct {
    const char *keyword;
    const struct form *forms;
} keyword_forms[] = {
    {"ptxas", FORMS({"ptxas", MESSAGE_HEADER, TOOL_PTXAS})},
    {"nvlink", FORMS({"nvlink", MESSAGE_HEADER, TOOL_NVLINK})},
    {"nvcc ", FORMS({"nvcc", MESSAGE_HEADER, TOOL_BUILD})},
    {" bytes stack frame", FORMS({"", MESSAGE_FRAME, TOOL_PTXAS})},
    /* The driver's linker names no tool. */
    {"info ", FORMS({"", MESSAGE_HEADER, TOOL_NVLINK})},
    {"error   :", FORMS({"", MESSAGE_HEADER, TOOL_NVLINK})},
    {"fatal   :", FORMS({"", MESSAGE_HEADER, TOOL_NVLINK})},
    /* Limit errors whose header is unusual or lost. */
    {"Entry function", FORMS({"Entry function ' uses too much", MESSAGE_DIAGNOSTIC, TOOL_PTXAS})},
    {"Formal parameter",
     FORMS({"Formal parameter space overflowed", MESSAGE_DIAGNOSTIC, TOOL_BUILD})},
    {"Const space", FORMS({"Const space overflowed", MESSAGE_DIAGNOSTIC, TOOL_BUILD})},

    {"Fatbin ", FORMS({"Fatbin % code:", MESSAGE_DUMP_SECTION, TOOL_CUOBJDUMP})},
    {"arch = sm_", FORMS({"arch = @", MESSAGE_DUMP_TARGET, TOOL_CUOBJDUMP})},
    /* The whole word would start with the keyword "ptxas". */
    {"Options =", FORMS({"ptxasOptions =", MESSAGE_DUMP_OPTIONS, TOOL_CUOBJDUMP})},
    {"compressed", FORMS({"compressed", MESSAGE_DUMP_COMPRESSED, TOOL_CUOBJDUMP})},
    {"Resource usage:", FORMS({"Resource usage:", MESSAGE_DUMP_USAGE, TOOL_CUOBJDUMP})},
    {"GLOBAL:", FORMS({"GLOBAL:#0", MESSAGE_DUMP_COMMON, TOOL_CUOBJDUMP})},
    {"Function ", FORMS({"Function @:", MESSAGE_DUMP_FUNCTION, TOOL_CUOBJDUMP})},
    {" STACK:", FORMS({"REG:#0", MESSAGE_DUMP_FIGURES, TOOL_CUOBJDUMP})},

    {" {sm_", FORMS({"architecture {@}", MESSAGE_CUBIN_TARGET, TOOL_TEXT_CUBIN})},
    {"code {", FORMS({"code {", MESSAGE_CUBIN_CODE, TOOL_TEXT_CUBIN})},
    {"code  {", FORMS({"code {", MESSAGE_CUBIN_CODE, TOOL_TEXT_CUBIN})},
    {"name =", FORMS({"name = @", MESSAGE_CUBIN_NAME, TOOL_TEXT_CUBIN})},
    {"lmem =", FORMS({"lmem = #0", MESSAGE_CUBIN_LMEM, TOOL_TEXT_CUBIN})},
    {"smem =", FORMS({"smem = #0", MESSAGE_CUBIN_SMEM, TOOL_TEXT_CUBIN})},
    {"reg =", FORMS({"reg = #0", MESSAGE_CUBIN_REGISTERS, TOOL_TEXT_CUBIN})},
    {"reg  =", FORMS({"reg = #0", MESSAGE_CUBIN_REGISTERS, TOOL_TEXT_CUBIN})},
    {"bar =", FORMS({"bar = #0", MESSAGE_CUBIN_BARRIERS, TOOL_TEXT_CUBIN})},
    {"bar  =", FORMS({"bar = #0", MESSAGE_CUBIN_BARRIERS, TOOL_TEXT_CUBIN})},
    {"segnum", FORMS({"segnum = #0", MESSAGE_CUBIN_BANK, TOOL_TEXT_CUBIN})},
    {"bytes   =", FORMS({"bytes = #0", MESSAGE_CUBIN_BANK_BYTES, TOOL_TEXT_CUBIN})},
    {"bytes =", FORMS({"bytes = #0", MESSAGE_CUBIN_BANK_BYTES, TOOL_TEXT_CUBIN})},

    {"nvcc:", FORMS({"nvcc: not found", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                    {"nvcc: command not found", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                    {"nvcc: No such file", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"bytes smem", FORMS({", #0 bytes smem", MESSAGE_STRAY_FIELD, TOOL_BUILD})},
    {"nvcc_wrapper", FORMS({"nvcc_wrapper", MESSAGE_COMMAND, TOOL_BUILD})},
    {"nvcc.exe", FORMS({"nvcc.exe", MESSAGE_COMMAND, TOOL_BUILD})},
    {"nvcc\"", FORMS({"nvcc", MESSAGE_COMMAND, TOOL_BUILD})},
    {"-gpu-arch=", FORMS({"--cuda-gpu-arch=", MESSAGE_CLANG_OPTION, TOOL_BUILD})},
    {"offload-arch=sm", FORMS({"--offload-arch=", MESSAGE_CLANG_OPTION, TOOL_BUILD})},
    /* The steps of nvcc that name neither ptxas nor nvlink. */
    {"fatbinary", FORMS({"fatbinary", MESSAGE_STEP, TOOL_BUILD})},
    {"cudafe1.c", FORMS({"cudafe1.", MESSAGE_STEP, TOOL_BUILD})},
    {"CUDA object", FORMS({"Building CUDA object", MESSAGE_BUILDING, TOOL_BUILD})},
    {"Linking ", FORMS({"Linking % ~cmake_device_link.", MESSAGE_DEVICE_LINK, TOOL_BUILD})},
    {": error", FORMS({"(#0) : error", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"(#0,#1) : error", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {".%:#0: error", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {".%:#0:#1: error", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"gcc: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"cc: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"++: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"cc1plus: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"clang: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"clang-#0: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"clang-#0.#1: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"clang-%: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"-wrapper: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"gcc-#0: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"++-#0: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"++-#0.#1: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {".exe: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"ld: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"lld: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"ccache: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"sccache: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"collect2: error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"slurmstepd: error: Detected", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ninja: error:", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {": Error", FORMS({"(#0) : Error", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {".s:#0: Error:", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {": fatal error", FORMS({": fatal error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"catastrophic error", FORMS({": catastrophic error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"internal error", FORMS({"): internal error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"Fatal error", FORMS({"Fatal error: can~t", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"Compiler Error", FORMS({"): Internal Compiler Error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"Command-line error", FORMS({"Command-line error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"LLVM ERROR", FORMS({"LLVM ERROR:", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"Segmentation", FORMS({"Segmentation fault", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"CMake Error", FORMS({"CMake Error", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"detected in",
     FORMS({"#0 % detected in the compilation of", MESSAGE_BUILD_ABORTED, TOOL_BUILD})},
    {"FAILED", FORMS({"FAILED: ", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"Build FAILED.", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"ninja: ", FORMS({"ninja: build stopped", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ninja: fatal:", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {": *** ", FORMS({"%[#0]: ***", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"make: ***", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"gmake: ***", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"make.exe: ***", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"scons: ***", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"NOT complete",
     FORMS({"Build did NOT complete successfully", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"error: command", FORMS({"error: command ' failed", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"exited-with-error",
     FORMS({"subprocess-exited-with-error", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"zero exit", FORMS({"returned non-zero exit status", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"could not compile", FORMS({"error: could not compile", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"custom build",
     FORMS({"error: failed to run custom build", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"--error 0x", FORMS({"--error #0 --", MESSAGE_BUILD_ABORTED, TOOL_BUILD})},
    /* NVIDIA's HPC compilers. */
    {"aborted", FORMS({": compilation aborted", MESSAGE_BUILD_ABORTED, TOOL_BUILD})},
    {"with severe",
     FORMS({"compilation completed with severe", MESSAGE_BUILD_ABORTED, TOOL_BUILD})},
    {"-Fatal-", FORMS({"-Fatal-", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    {"-Error-", FORMS({"++-Error-", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"nvc-Error-", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"nvfortran-Error-", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
    /* A process that a signal ended. */
    {"Killed", FORMS({": #0 Killed", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                     {"Killed", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"Aborted", FORMS({": #0 Aborted", MESSAGE_COMPILE_ERROR, TOOL_BUILD},
                      {"Aborted", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"Terminated", FORMS({"Terminated", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"Bus error", FORMS({"Bus error", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"Illegal", FORMS({"Illegal instruction", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"KeyboardInterrupt", FORMS({"KeyboardInterrupt", MESSAGE_SIGNAL, TOOL_BUILD})},
    /* CI services, container builds and batch systems. */
    {"[error]",
     FORMS({"[error]The operation was canceled", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"[error]The job", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"[error]The runner", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"[error]The action", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"[error]% exited with code", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"[error]Process completed with exit code", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"Error: ",
     FORMS({"Error: The operation was canceled", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"Error: Process completed with exit code", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
           {"RuntimeError: Error building extension", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"ERROR: ", FORMS({"ERROR: Job failed", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ERROR: failed to solve", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ERROR: failed to build", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ERROR: process", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                      {"ERROR: Operation cancelled", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"Finished: ", FORMS({"Finished: FAILURE", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                         {"Finished: ABORTED", MESSAGE_BUILD_STOPPED, TOOL_BUILD})},
    {"CANCEL", FORMS({"CANCELLED AT", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"CANCELED", MESSAGE_SIGNAL, TOOL_BUILD})},
    {"clipped", FORMS({"[output clipped", MESSAGE_CLIPPED, TOOL_BUILD})},
    {"exceed", FORMS({"Job~log exceeded limit", MESSAGE_CLIPPED, TOOL_BUILD},
                     {"exceeded the maximum log length", MESSAGE_CLIPPED, TOOL_BUILD},
                     {"exceeded the maximum % time", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"exceeded the maximum time", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"with no output (exceeded", MESSAGE_BUILD_STOPPED, TOOL_BUILD},
                     {"exceeds maximum size of --experimental_ui", MESSAGE_CLIPPED, TOOL_BUILD})},
    {"been truncated", FORMS({"step has been truncated", MESSAGE_CLIPPED, TOOL_BUILD},
                             {"log has been truncated", MESSAGE_CLIPPED, TOOL_BUILD})},
    /* Triton's exception. Its autotuner also prints the bare message, and goes on. */
    {"OutOfResources",
     FORMS({"OutOfResources: out of resource: shared memory, Required: #0, Hardware limit: #1",
            MESSAGE_OUT_OF_SMEM, TOOL_BUILD},
           {"OutOfResources: out of resource", MESSAGE_COMPILE_ERROR, TOOL_BUILD})},
};

static_assert(COUNT(keyword_forms) <= MAX_KEYWORDS, "the keyword finder has no room for them all");

/* What can follow `ptxas info :`. The last rows match only the start of a message, and so catch
 * one that was cut or torn. */
static const struct {
    const char *pattern;
    enum message_kind kind;
} info_forms[] = {
    {"Used", MESSAGE_USED},
    {"Function properties for @", MESSAGE_PROPERTIES},
    {"Compile time =", MESSAGE_TIMING},
    {"Compiling entry function '", MESSAGE_KERNEL},
    {"used", MESSAGE_LINKED_USED},
    {"#0 bytes gmem", MESSAGE_MODULE},
    {"Compiling", MESSAGE_DAMAGED},
    {"Function properties", MESSAGE_DAMAGED},
};

/* #0 is the amount used, #1 the limit, and #2 the system's bytes. */
static const struct {
    const char *pattern;
    enum diagnostic_kind kind;
} diagnostic_forms[] = {
    {"Entry function ' uses too much shared data (#0 bytes + #2 bytes system, #1 max)",
     DIAGNOSTIC_SMEM},
    {"Entry function ' uses too much shared data (#0 bytes, #1 max)", DIAGNOSTIC_SMEM},
    {"Entry function ' uses too much shared", DIAGNOSTIC_SMEM},
    {"Entry function ' uses too much local data (#0 bytes + #2 bytes system, #1 max)",
     DIAGNOSTIC_LMEM},
    {"Entry function ' uses too much local data (#0 bytes, #1 max)", DIAGNOSTIC_LMEM},
    {"Entry function ' uses too much local", DIAGNOSTIC_LMEM},
    {"Function ' uses #0 bytes stack but limited to #1", DIAGNOSTIC_LMEM},
    {"Entry function ' uses too much constant data (bank #3, #0 bytes, #1 max)", DIAGNOSTIC_CMEM},
    {"Entry function ' uses too much constant data (#0 bytes, #1 max)", DIAGNOSTIC_CMEM},
    {"Entry function ' uses too much constant", DIAGNOSTIC_CMEM},
    {"Entry function ' uses too much data for compiler", DIAGNOSTIC_CMEM},
    {"File uses too much global constant data (#0 bytes, #1 max)", DIAGNOSTIC_CMEM},
    {"File uses too much global constant", DIAGNOSTIC_CMEM},
    {"Const space overflowed", DIAGNOSTIC_CMEM},
    {"Entry function ' uses too much parameter space (#0 bytes, #1 max)", DIAGNOSTIC_PARAMS},
    {"Entry function ' uses too much parameter", DIAGNOSTIC_PARAMS},
    {"Formal parameter space overflowed (#0 bytes required, max #1 bytes allowed) in function @",
     DIAGNOSTIC_PARAMS},
    {"Formal parameter space overflowed (#1 bytes max) in function @", DIAGNOSTIC_PARAMS},
    {"Formal parameter space overflowed", DIAGNOSTIC_PARAMS},
    {"% function ' with max regcount of #1 calls function ' with regcount of #0",
     DIAGNOSTIC_REGISTERS},
    {"Insufficient registers (#1) ~in function @ ~target of #0", DIAGNOSTIC_REGISTERS},
    {"Insufficient registers", DIAGNOSTIC_REGISTERS},
    {"Register allocation failed", DIAGNOSTIC_REGISTERS},
    {"Registers are spilled to local memory in function ', #0 bytes spill stores, #1 bytes spill "
     "loads",
     DIAGNOSTIC_SPILL},
    {"Double is not supported", DIAGNOSTIC_DOUBLE_DEMOTED},
    {"Potential Performance Loss: ~function '", DIAGNOSTIC_PERFORMANCE_LOSS},
    {"Potential Performance Loss", DIAGNOSTIC_PERFORMANCE_LOSS},
    {"Stack size for entry function ' cannot be statically determined", DIAGNOSTIC_UNBOUNDED_STACK},
    {"Ptx assembly aborted", DIAGNOSTIC_ABORTED},
    {"~function '", DIAGNOSTIC_OTHER},
    {"~for entry @", DIAGNOSTIC_OTHER},
};

enum message_level { LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR, LEVEL_NONE };

static const struct {
    const char *word;
    enum message_level level;
} levels[] = {{"info", LEVEL_INFO},
              {"warning", LEVEL_WARNING},
              {"error", LEVEL_ERROR},
              {"fatal", LEVEL_ERROR}};

/* How nearly every line of a large log starts. */
#define USUAL_PTXAS "ptxas info    : "
#define USUAL_NVLINK "nvlink info    : "
#define USUAL_FRAME "    0 bytes stack frame"

/* How far before its keyword a pattern can start. */
enum { LONGEST_LEAD = 40 };

void grammar_list_keywords(struct keywords *keywords)
{
    for (size_t i = 0; i < COUNT(keyword_forms); i++)
        keywords_add(keywords, keyword_forms[i].keyword, i);
}

enum message_kind grammar_first_kind(struct keyword_hit hit)
{
    return keyword_forms[hit.tag].forms->kind;
}

struct slice grammar_target_suffix(struct lexer rest)
{
    struct captures captures;
    if (lex_at_end(&rest))
        return slice_of("");
    /* It nearly always comes next, and then needs no search. */
    struct lexer next = rest;
    bool is_found = (lex_pattern(&next, "(target: @", &captures) && lex_char(&next, ')')) ||
                    lex_pattern(&rest, "~(target: @)", &captures);
    return is_found ? captures.name : slice_of("");
}

/* level: "info" | "warning" | ("error" | "fatal") [WORD] */
static enum message_level parse_level(struct lexer *lexer)
{
    const char *start = lexer->at;
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT(levels); i++) {
        if (!lex_phrase(lexer, levels[i].word))
            continue;
        if (lex_char(lexer, ':') ||
            (levels[i].level == LEVEL_ERROR && lex_word(lexer) && lex_char(lexer, ':')))
            return levels[i].level;
        break;
    }
    lexer->at = start;
    return LEVEL_NONE;
}

static void parse_diagnostic(struct message *message)
{
    message->kind = MESSAGE_DIAGNOSTIC;
    lex_blanks(&message->rest);
    const char *code = message->rest.at + 1;
    message->code = lex_phrase(&message->rest, "(C#0)") ? slice_between(code, message->rest.at - 1)
                                                        : slice_of("");
    for (size_t i = 0; i < COUNT(diagnostic_forms); i++) {
        message->captures = NO_CAPTURES;
        if (lex_pattern(&message->rest, diagnostic_forms[i].pattern, &message->captures)) {
            message->diagnostic = diagnostic_forms[i].kind;
            return;
        }
    }
    message->diagnostic = DIAGNOSTIC_OTHER;
    message->captures = NO_CAPTURES;
}

static bool parse_info(struct message *message)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT(info_forms); i++) {
        if (lex_pattern(&message->rest, info_forms[i].pattern, &message->captures)) {
            message->kind = info_forms[i].kind;
            return true;
        }
    }
    parse_diagnostic(message);
    return message->diagnostic != DIAGNOSTIC_OTHER;
}

/* header: TOOL [":"] [FILE ", line" N ";"] LEVEL ":"
 * A tool's name with no level after it may be a command instead. */
static bool parse_header(struct message *message, bool names_tool)
{
    struct lexer after_tool = message->rest;
    lex_char(&message->rest, ':');
    enum message_level level = parse_level(&message->rest);
    if (level == LEVEL_NONE && names_tool && lex_phrase(&message->rest, "~, line #0;"))
        level = parse_level(&message->rest);
    if (level == LEVEL_NONE) {
        bool ends_early = after_tool.end - after_tool.at < (ptrdiff_t)sizeof " warning :";
        message->rest = after_tool;
        message->kind = message->unterminated && ends_early && message->tool != TOOL_BUILD
                            ? MESSAGE_DAMAGED
                            : MESSAGE_COMMAND;
        return names_tool;
    }
    message->body = message->rest.at;
    message->is_error = level == LEVEL_ERROR;
    /* nvcc's own warnings are about its options, never about a kernel. */
    if (message->tool == TOOL_BUILD && !message->is_error)
        return false;
    if (level != LEVEL_INFO) {
        parse_diagnostic(message);
        return true;
    }
    if (parse_info(message))
        return names_tool || message->kind != MESSAGE_DAMAGED;
    message->kind = MESSAGE_DAMAGED;
    return message->unterminated && names_tool;
}

static bool match_around(const struct form *form, const char *keyword, struct message *message)
{
    size_t reach = (size_t)MIN(keyword - message->rest.at, LONGEST_LEAD);
    for (size_t lead = 0; lead <= reach; lead++) {
        const char *start = message->start = message->rest.at = keyword - lead;
        bool could_start = *start == *form->pattern ||
                           (*form->pattern == '#' && is_digit(*start)) || *form->pattern == '%';
        if (could_start && !(start > message->line.text && is_inside_word(&message->rest)) &&
            lex_pattern(&message->rest, form->pattern, &message->captures) &&
            message->rest.at >= keyword)
            return true;
    }
    return false;
}

/* This line has no header, and starts at the number before its keyword. */
static bool match_frame(const char *keyword, struct message *message)
{
    const char *start = keyword;
    while (start > message->rest.at && is_digit(start[-1]))
        start--;
    message->start = message->rest.at = start;
    return start < keyword;
}

static bool match_form(const struct form *form, const char *keyword, struct message *message)
{
    if (form->kind == MESSAGE_FRAME)
        return match_frame(keyword, message);
    if (form->kind != MESSAGE_HEADER)
        return match_around(form, keyword, message);
    message->start = keyword;
    message->rest.at = keyword + strlen(form->pattern);
    return parse_header(message, form->pattern[0] != '\0');
}

bool grammar_match_usual(struct message *message)
{
    const char *start = message->line.text;
    if (slice_starts_with(message->line, USUAL_FRAME)) {
        message->start = message->rest.at = start + strspn(USUAL_FRAME, " ");
        message->kind = MESSAGE_FRAME;
        return true;
    }
    bool is_ptxas = slice_starts_with(message->line, USUAL_PTXAS);
    if (!is_ptxas && !slice_starts_with(message->line, USUAL_NVLINK))
        return false;
    message->tool = is_ptxas ? TOOL_PTXAS : TOOL_NVLINK;
    message->start = start;
    message->body = message->rest.at =
        start + (is_ptxas ? strlen(USUAL_PTXAS) : strlen(USUAL_NVLINK));
    return parse_info(message);
}

bool grammar_match(struct keyword_hit hit, struct message *message)
{
    const char *unread = message->rest.at;
    for (const struct form *form = keyword_forms[hit.tag].forms; form->pattern; form++) {
        message->kind = form->kind;
        message->tool = form->tool;
        if (match_form(form, hit.at, message)) {
            if (form->kind == MESSAGE_DIAGNOSTIC) {
                message->rest.at = message->body = message->start;
                message->is_error = true;
                parse_diagnostic(message);
            }
            return true;
        }
        message->rest.at = unread;
    }
    return false;
}
