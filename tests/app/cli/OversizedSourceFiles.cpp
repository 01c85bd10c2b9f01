#include "tests/app/cli/OversizedInputs.h"
#include "tests/core/formats/mdl/MdlBuilder.h"
#include "tests/core/formats/studio/DmxBuilder.h"

#include <format>

namespace rigtailor::test {
namespace {

constexpr const char* sampleLimit = "16000000 samples";
constexpr const char* expansionLimit = "67108864 bytes of expanded QC";

std::string buildSmd(const std::string& extraNodes, int frameCount = 1) {
    return "version 1\nnodes\n0 \"root\" -1\n" + extraNodes + "end\nskeleton\n" +
           repeatWithIndex("time {0}\n", frameCount) + "end\n";
}

/// Adds `count` joints below the knee, as a chain if `isChain` and otherwise as siblings.
DmxBuilder buildDmxHierarchy(int count, bool isChain) {
    DmxBuilder builder = createKneeDmx(false);
    std::vector<double> children;
    for (int joint = 0; joint < count; ++joint) {
        TestElement element{"DmeJoint", "more"};
        if (isChain) {
            element.attributes["children"] = {TestValue::Element, std::exchange(children, {}), true};
        }
        children.push_back(builder.addElement(std::move(element)));
    }
    for (TestElement& element : builder.elements) {
        if (element.type == "DmeJoint" && element.name == "knee") {
            element.attributes["children"] = {TestValue::Element, children, true};
        }
    }
    return builder;
}

/// References one three-frame clip 6,000 times, which exceeds the sample limit.
DmxBuilder buildRepeatedClipDmx() {
    DmxBuilder builder = buildDmxHierarchy(1000, false);
    std::vector<double>& clips = builder.getAttributes("list")["animations"].numbers;
    clips = std::vector(6000, clips.front());
    return builder;
}

DmxBuilder buildInstancedDmx() {
    using enum TestValue::Type;
    DmxBuilder builder{{{"DmElement", "root"}}};
    const double faces = builder.addElement({"DmeFaceSet", "set", {{"faces", {Int, std::vector(10'000, 0.0), true}}}});
    const double points = builder.addElement({"DmeVertexData", "bind"});
    const double mesh = builder.addElement(
        {"DmeMesh", "mesh", {{"bindState", {Element, {points}}}, {"faceSets", {Element, {faces}, true}}}});
    std::vector<double> nodes(5000);
    std::ranges::generate(nodes, [&] { return builder.addElement({"DmeDag", "dag", {{"shape", {Element, {mesh}}}}}); });
    const double model = builder.addElement({"DmeModel", "model", {{"children", {Element, nodes, true}}}});
    builder.getAttributes("root")["model"] = {Element, {model}};
    return builder;
}

std::string buildChainMdl(int count) {
    ByteBuilder mdl = MdlBuilder().mdl;
    const int first = mdl.addTable(0, 156, 160, count, 216);
    for (int bone = 0; bone < count; ++bone) {
        mdl.set(first + 216 * bone + 4, {bone - 1});
        mdl.set(first + 216 * bone + 56, {1.0F});
    }
    return mdl.bytes;
}

/// Each of the `count` files includes the next one `repeatCount` times.
std::map<std::string, std::string> createIncludeChain(int count, int repeatCount) {
    std::map<std::string, std::string> files;
    for (int file = 0; file < count; ++file) {
        files[std::format("{}.qci", file)] = repeatText(std::format("$include {}.qci\n", file + 1), repeatCount);
    }
    return files;
}

}  // namespace

std::string repeatWithIndex(std::string_view pattern, int count) {
    std::string text;
    for (int index = 0; index < count; ++index) {
        const int nextIndex = index + 1;
        text += std::vformat(pattern, std::make_format_args(index, nextIndex));
    }
    return text;
}

std::string repeatText(std::string_view text, int count) {
    std::string result;
    result.reserve(text.size() * count);
    for (int index = 0; index < count; ++index) {
        result += text;
    }
    return result;
}

std::vector<OversizedInput> createOversizedSourceFiles() {
    const auto createRootQc = [] { return std::string("$include 0.qci\n"); };
    const std::string triangle = "m\n" + repeatText("0 0 0 0 0 0 0 0 0\n", 3);
    const std::string rootBone = "$definebone b0 \"\" 0 0 0 0 0 0\n";
    std::vector<OversizedInput> inputs{
        {"bones.smd", boneLimit, [] { return buildSmd(repeatWithIndex("{1} \"b\" 0\n", 16'384)); }},
        {"depth.smd", depthLimit, [] { return buildSmd(repeatWithIndex("{1} \"b\" {0}\n", 1024)); }},
        {"samples.smd", sampleLimit, [] { return buildSmd(repeatWithIndex("{1} \"b\" 0\n", 1000), 100'000); }},
        {"wide-letters.qc", expansionLimit,
         [] { return std::string("\xFF\xFE\0\0", 4) + repeatText(std::string(" \0\0\0", 4), 34'000'000); }},
        {"vertices.smd", vertexLimit, [=] { return buildSmd("") + "triangles\n" + repeatText(triangle, 6'666'667); }},
        {"bones.qc", boneLimit, [] { return repeatWithIndex("$definebone b{0} \"\" 0 0 0 0 0 0\n", 16'385); }},
        {"depth.qc", depthLimit,
         [=] { return rootBone + repeatWithIndex("$definebone b{1} b{0} 0 0 0 0 0 0\n", 1024); }},
        {"nested-includes.qc", "64 nested includes", createRootQc, createIncludeChain(70, 1)},
        {"doubling-includes.qc", expansionLimit, createRootQc, createIncludeChain(40, 2)},
        {"nested-macros.qc", "64 nested includes or macros",
         [] { return repeatWithIndex("$definemacro m{0} \\\\\n$m{1}\n", 70) + "$m0\n"; }},
        {"doubling-macros.qc", expansionLimit,
         [] { return repeatWithIndex("$definemacro m{0} \\\\\n$m{1} $m{1}\n", 40) + "$m0\n"; }},
        {"doubling-variables.qc", expansionLimit,
         [] { return "$definevariable v0 a\n" + repeatWithIndex("$definevariable v{1} $v{0}$$v{0}$\n", 60); }},
        {"braces.qc", expansionLimit, [] { return "$keyvalues " + repeatText("{ ", 2'500'000); }},
        {"bones.mdl", boneLimit, [] { return buildChainMdl(16'385); }},
        {"depth.mdl", depthLimit, [] { return buildChainMdl(1025); }}};
    for (const int version : {0, 5}) {
        const std::string suffix = version == 0 ? "-text.dmx" : "-binary.dmx";
        inputs.insert(inputs.end(),
                      {{"bones" + suffix, boneLimit, [=] { return buildDmxHierarchy(16'384, false).toBytes(version); }},
                       {"depth" + suffix, depthLimit, [=] { return buildDmxHierarchy(1024, true).toBytes(version); }},
                       {"samples" + suffix, sampleLimit, [=] { return buildRepeatedClipDmx().toBytes(version); }},
                       {"instances" + suffix, vertexLimit, [=] { return buildInstancedDmx().toBytes(version); }}});
    }
    return inputs;
}

}  // namespace rigtailor::test
