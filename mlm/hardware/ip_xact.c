/* The IP-XACT description (IEEE 1685-2014). */
#include "mlm/hardware/accelerator.h"

#include <string.h>

static void put_stream(GString *text, const char *name, const char *mode)
{
    g_string_append_printf(
        text,
        "    <busInterface>\n      <name>%s</name>\n"
        "      <busType vendor=\"amba.com\" library=\"AMBA4\" name=\"AXI4Stream\" version=\"r0p0_1\"/>\n"
        "      <abstractionTypes><abstractionType>\n"
        "        <abstractionRef vendor=\"amba.com\" library=\"AMBA4\" name=\"AXI4Stream_rtl\" "
        "version=\"r0p0_1\"/>\n"
        "        <portMaps>\n",
        name);
    for (size_t i = 0; i < PORTS; i++) {
        bool is_own = g_str_has_prefix(ports[i].name, name);
        g_autofree char *signal = is_own ? g_ascii_strup(ports[i].name + strlen(name) + 1, -1) : NULL;
        if (is_own || g_str_equal(ports[i].name, "clock"))
            g_string_append_printf(text,
                                   "          <portMap><logicalPort><name>%s</name></logicalPort>"
                                   "<physicalPort><name>%s</name></physicalPort></portMap>\n",
                                   is_own ? signal : "ACLK", ports[i].name);
    }
    g_string_append_printf(text,
                           "        </portMaps>\n      </abstractionType></abstractionTypes>\n      <%s/>\n  "
                           "  </busInterface>\n",
                           mode);
}

static gboolean put_file(void *name, G_GNUC_UNUSED void *contents, void *text)
{
    g_string_append_printf(text, "      <file><name>%s</name><fileType>%s</fileType></file>\n",
                           (const char *)name,
                           g_str_has_suffix(name, ".v") ? "verilogSource-2001" : "unknown");
    return FALSE;
}

GString *component_description(const Model *model, GTree *files)
{
    GString *text = g_string_new(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<component xmlns=\"http://www.accellera.org/XMLSchema/IPXACT/1685-2014\">\n"
        "  <vendor>loopjury</vendor>\n  <library>models</library>\n  <name>" TOP_MODULE "</name>\n"
        "  <version>" LOOPJURY_VERSION "</version>\n  <busInterfaces>\n");
    put_stream(text, "tokens", "slave");
    put_stream(text, "scores", "master");
    g_string_append(
        text, "  </busInterfaces>\n  <model>\n"
              "    "
              "<views><view><name>rtl</name><componentInstantiationRef>verilog</"
              "componentInstantiationRef></view></views>\n"
              "    <instantiations><componentInstantiation>\n"
              "      <name>verilog</name>\n      <language>verilog</language>\n      <moduleName>" TOP_MODULE
              "</moduleName>\n"
              "      <fileSetRef><localName>design</localName></fileSetRef>\n"
              "    </componentInstantiation></instantiations>\n    <ports>\n");
    for (size_t i = 0; i < PORTS; i++) {
        g_string_append_printf(text, "      <port><name>%s</name><wire><direction>%s</direction>",
                               ports[i].name, ports[i].is_input ? "in" : "out");
        if (ports[i].bits > 1)
            g_string_append_printf(text,
                                   "<vectors><vector><left>%u</left><right>0</right></vector></vectors>",
                                   ports[i].bits - 1);
        g_string_append(text, "</wire></port>\n");
    }
    g_string_append(text,
                    "    </ports>\n  </model>\n  <fileSets>\n    <fileSet>\n      <name>design</name>\n");
    g_tree_foreach(files, put_file, text);
    g_string_append_printf(text,
                           "    </fileSet>\n  </fileSets>\n  <description>Scores the labels of a C loop, by "
                           "the model %s</description>\n</component>\n",
                           model->checksum);
    return text;
}
