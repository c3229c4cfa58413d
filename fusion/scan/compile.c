#include "fusion/scan/compile.h"

#include "fusion/io/escape.h"

static void list_inputs(Arena *arena, const Program *program, GPtrArray *inputs)
{
    for (unsigned i = 0; i < program->inputs->len; i++) {
        const Input *input = program->inputs->pdata[i];
        Input copy = {arena_printf(arena, "%s", input->path), valid_text(arena, input->digest)};
        g_ptr_array_add(inputs, arena_copy(arena, &copy, sizeof copy));
    }
}

Compiled compile_source(Arena *arena, const loopjury_scanner *scanner, const Source *source, bool is_alone,
                        GPtrArray *inputs)
{
    Compiled compiled = {ARENA_NEW(arena, FileReport, 1), true, NULL};
    g_autoptr(Program) program = parse_for_scan(arena, scanner, source, inputs != NULL, compiled.file);
    if (!program)
        return compiled;
    if (inputs)
        list_inputs(arena, program, inputs);
    compiled.is_finished =
        is_alone || program->is_fragment ||
        (program->directives->len == 0 && (scanner->only_directed || program->loops->len == 0));
    compiled.object_file =
        is_alone || program->is_fragment ? NULL : object_file_new(program, !compiled.is_finished);
    if (compiled.is_finished)
        scan_program(arena, scanner, program, compiled.file);
    return compiled;
}

int64_t compiled_store(Arena *arena, Compiled *compiled, Archive *archive)
{
    g_autoptr(GBytes) object_file = g_steal_pointer(&compiled->object_file);
    g_autoptr(GError) error = NULL;
    int64_t place = object_file ? archive_store(archive, object_file, &error) : 0;
    if (error) {
        *compiled->file = file_report_failed(arena, file_on_disk(compiled->file), error->message);
        compiled->is_finished = true;
    }
    return place;
}

Program *linked_program(Arena *arena, const loopjury_scanner *scanner, const Source *source,
                        const Archive *archive, const LinkPlan *plan, FileReport *report)
{
    Program *program = archive ? archive_program(archive, source) : NULL;
    if (program)
        *report = report_of_parse(arena, source, program);
    else
        program = parse_for_scan(arena, scanner, source, false, report);
    if (program)
        program_link(program, plan);
    return program;
}

FileReport *scan_linked(Arena *arena, const loopjury_scanner *scanner, const Source *source,
                        const Archive *archive, const LinkPlan *plan)
{
    FileReport *report = ARENA_NEW(arena, FileReport, 1);
    g_autoptr(Program) program = linked_program(arena, scanner, source, archive, plan, report);
    if (program)
        scan_program(arena, scanner, program, report);
    return report;
}
