#include "core/formats/vmt/VmtWriter.h"

namespace rigtailor::vmt {

std::string serializeVmt(const Vmt& vmt) {
    std::string text = std::format("\"{}\"\n{{\n", vmt.shader);
    for (const auto& [name, value] : vmt.parameters) {
        text += std::format("    \"{}\" \"{}\"\n", name, value);
    }
    if (!vmt.proxies.empty()) {
        text += std::format("    \"Proxies\"\n    {{\n{}    }}\n", vmt.proxies);
    }
    return text + "}\n";
}

}  // namespace rigtailor::vmt
