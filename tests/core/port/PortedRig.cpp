#include "tests/core/port/PortedRig.h"

#include "core/builtin/Mannequin.h"
#include "core/builtin/StockClips.h"
#include "core/source/compiler/QcModel.h"
#include "core/source/repair/ValveAxes.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

LabeledRig addProxyMesh(LabeledRig rig) {
    builtin::addMannequin(rig.model);
    return rig;
}

void addBoneMesh(Model& model, BoneIndex bone, int copies) {
    Mesh mesh{.name = "patch",
              .positions = {{0, 0, 0}, {0.01F, 0, 0}, {0, 0.01F, 0}},
              .normals = std::vector<Vector3f>(3, Vector3f::UnitZ()),
              .indices = {0, 1, 2},
              .parts = {{0, 3, -1}},
              .skin = {{{bone}}, 1, {0, 0, 0}, {1, 1, 1}, true}};
    model.meshes.insert(model.meshes.end(), copies, mesh);
}

std::vector<BoneIndex> addBoneChain(Model& model, const std::string& name, BoneIndex parent, const Vector3f& start,
                                    const Vector3f& offset, int count) {
    std::vector<BoneIndex> bones;
    for (int index = 0; index < count; ++index) {
        parent = model.skeleton.add({std::format("{}{}", name, index + 1), parent},
                                    {.translation = index == 0 ? start : offset});
        bones.push_back(parent);
        addBoneMesh(model, parent, index + 1 < count ? 1 : 0);
    }
    return bones;
}

LabeledRig labelValveBones(Model model) {
    LabeledRig rig{std::move(model)};
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (const std::optional<BoneIndex> bone = rig.model.skeleton.find(source::getValveBoneName(role))) {
            rig.roles[std::string(humanoid::getRoleName(role))] = *bone;
        }
    }
    return rig;
}

humanoid::HumanoidMap createLabeledMap(const LabeledRig& rig) {
    humanoid::HumanoidMap map;
    for (const auto& [role, bone] : rig.roles) {
        map[*humanoid::parseRole(role)] = bone;
    }
    return map;
}

PortedRig::PortedRig(const LabeledRig& rig, source::PortOptions options) {
    const TemporaryDirectory directory;
    options.directory = directory.getPath("out");
    options.name = options.name.empty() ? "hero" : options.name;
    ReadContext context{files, diagnostics};
    plan = unwrap(source::planPort(rig.model, createLabeledMap(rig), options, builtin::createBuiltInClips, context));
    for (const PlannedFile& file : plan.files) {
        files.addOverlay(file.path, file.joinChunks());
    }
    compiled = compileQc(plan.paths.qc);
    audit = unwrap(source::auditQc(plan.paths.qc, std::nullopt, files, {})).diagnostics;
}

studio::StudioModel PortedRig::compileQc(const fs::path& qc) {
    ReadContext context{files, diagnostics};
    return unwrap(source::readQcModel(qc, context));
}

std::string PortedRig::joinReport() const {
    return source::formatPortReport(plan.report);
}

const source::PortBone& PortedRig::getBone(std::string_view name) const {
    const auto isNamed = [&](const source::PortBone& bone) { return source::getShortBoneName(bone.name) == name; };
    return plan.bones.at(std::ranges::find_if(plan.bones, isNamed) - plan.bones.begin());
}

const std::string& PortedRig::getFileBytes(std::string_view fileName) const {
    const auto isNamed = [&](const PlannedFile& file) { return file.path.filename() == fileName; };
    return plan.files.at(std::ranges::find_if(plan.files, isNamed) - plan.files.begin()).bytes;
}

}  // namespace rigtailor::test
