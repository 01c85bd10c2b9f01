#include "core/formats/mdl/MdlAppearance.h"

#include <numeric>

namespace rigtailor::mdl {
namespace {

void readSkins(RecordReader& mdl, ModelAppearance& appearance) {
    const size_t materialCount = appearance.model.materials.size();
    const std::int64_t slotCount = std::max(mdl.readInt(220), 0);
    const std::int64_t skinCount = slotCount == 0 ? 0 : std::max(mdl.readInt(224), 1);
    if (!checkLimit(skinEntryLimit, skinCount * materialCount, {})) {
        mdl.setError("The skin table is too large");
        return;
    }
    const std::vector<FileOffset> slots = mdl.readTable(mdl.resolveOffset(0, 228), slotCount * skinCount, 2);
    const auto readMaterial = [&](size_t slot) {
        return mdl.checkIndex(mdl.readValue<std::int16_t>(slots[slot]), materialCount, "A skin's material");
    };
    for (size_t slot = 0; slot < slots.size() && materialCount > 0; ++slot) {
        if (slot % slotCount == 0) {
            std::ranges::iota(appearance.skins.emplace_back(materialCount), 0);
        }
        appearance.skins.back()[readMaterial(slot % slotCount)] = readMaterial(slot);
    }
}

Eyeball readEyeball(RecordReader& mdl, FileOffset record, const ModelAppearance& appearance) {
    Eyeball eyeball{.name = mdl.readName(record, 0),
                    .bone = mdl.checkIndex(mdl.readInt(record + 4), appearance.model.bones.size(), "An eyeball's bone"),
                    .center = mdl.readVector(record + 8),
                    .up = mdl.readVector(record + 28),
                    .forward = mdl.readVector(record + 40),
                    .radius = mdl.readFloat(record + 24),
                    .outwardSlope = mdl.readFloat(record + 20),
                    .irisSize = 1 / std::max(mdl.readFloat(record + 60), 1e-6)};
    const size_t flexCount = appearance.flexRules.flexNames.size();
    for (int lid = 0; lid < 2; ++lid) {
        // An eyeball without eyelids has zeros in these fields.
        const Vector3d heights = mdl.readVector(record + 92 + 12 * lid);
        if (const int flex = mdl.readInt(record + 116 + 4 * lid); flex >= 0 && !heights.isZero()) {
            Eyelid& eyelid = eyeball.eyelids.emplace_back(mdl.checkIndex(flex, flexCount, "An eyelid's flex"));
            for (int control = 0; control < 3; ++control) {
                eyelid.controlFlexes[control] =
                    mdl.checkIndex(mdl.readInt(record + 68 + 12 * lid + 4 * control), flexCount, "An eyelid's flex");
                eyelid.heights[control] = heights[control];
            }
        }
    }
    return eyeball;
}

void readSubmodelEyeballs(RecordReader& mdl, FileOffset record, const Submodel& submodel, ModelAppearance& appearance) {
    constexpr int eyeballMeshType = 1;
    const std::vector<FileOffset> eyeballs = mdl.readTable(record, 100, 104, 172);
    for (const FileOffset mesh : mdl.readTable(record, 72, 76, 116)) {
        const int index = mdl.readInt(mesh + 28);
        if (mdl.readInt(mesh + 24) == eyeballMeshType && index >= 0 && index < std::ssize(eyeballs)) {
            Eyeball& eyeball = appearance.eyeballs.emplace_back(readEyeball(mdl, eyeballs[index], appearance));
            eyeball.material =
                mdl.readValue<std::int16_t>(mdl.resolveOffset(0, 228) + 2 * FileOffset{mdl.readInt(mesh)});
            eyeball.meshes = submodel.meshes;
        }
    }
}

}  // namespace

FlexRules readMdlFlexRules(RecordReader& mdl) {
    FlexRules result;
    for (const FileOffset record : mdl.readTable(0, 260, 264, 4)) {
        result.flexNames.push_back(mdl.readName(record, 0));
    }
    for (const FileOffset record : mdl.readTable(0, 268, 272, 20)) {
        result.controllers.push_back(
            {mdl.readName(record, 4), mdl.readName(record, 0), mdl.readFloat(record + 12), mdl.readFloat(record + 16)});
    }
    for (const FileOffset record : mdl.readTable(0, 276, 280, 12)) {
        FlexRule rule{mdl.checkIndex(mdl.readInt(record), result.flexNames.size(), "A flex rule's flex")};
        for (const FileOffset operation : mdl.readTable(record, 4, 8, 8)) {
            const auto opcode = static_cast<FlexOpcode>(mdl.readInt(operation));
            rule.operations.push_back(
                {opcode, opcode == FlexOpcode::Constant ? mdl.readFloat(operation + 4) : mdl.readInt(operation + 4)});
        }
        result.rules.push_back(std::move(rule));
    }
    return result;
}

void readMdlSkinsAndEyeballs(RecordReader& mdl, ModelAppearance& appearance) {
    readSkins(mdl, appearance);
    for (const auto& [part, group] : std::views::zip(mdl.readTable(0, 232, 236, 16), appearance.model.bodyGroups)) {
        for (const auto& [record, submodel] : std::views::zip(mdl.readTable(part, 4, 12, 148), group.submodels)) {
            readSubmodelEyeballs(mdl, record, submodel, appearance);
        }
    }
}

}  // namespace rigtailor::mdl
