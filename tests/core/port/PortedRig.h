#pragma once

#include "core/source/audit/SourceAudit.h"
#include "core/source/port/PortPlan.h"
#include "tests/support/HumanoidBuilder.h"

namespace rigtailor::test {

/// Returns `rig` with the mannequin mesh added.
LabeledRig addProxyMesh(LabeledRig rig);

/// Adds `copies` meshes named "patch", each a triangle of 1 cm at the joint of `bone` and fully weighted to it.
void addBoneMesh(Model& model, BoneIndex bone, int copies = 1);

/// Adds `count` bones, each `offset` from the previous one, and returns them. All but the last have a patch.
std::vector<BoneIndex> addBoneChain(Model& model, const std::string& name, BoneIndex parent, const Vector3f& start,
                                    const Vector3f& offset, int count);

/// Returns `model`, which has ValveBiped bones, with their roles.
LabeledRig labelValveBones(Model model);

humanoid::HumanoidMap createLabeledMap(const LabeledRig& rig);

/// Plans a port in memory and reads the planned files back as studiomdl would.
struct PortedRig {
    explicit PortedRig(const LabeledRig& rig, source::PortOptions options = {});

    /// Looks up a bone by `name`: "L_Foot" for ValveBiped.Bip01_L_Foot, or the full name of a custom bone.
    const source::PortBone& getBone(std::string_view name) const;
    const std::string& getFileBytes(std::string_view fileName) const;

    /// Returns the model that studiomdl would compile from `qc`, which is one of the planned files.
    studio::StudioModel compileQc(const fs::path& qc);
    std::string joinReport() const;

    FileSource files;
    Diagnostics diagnostics;
    source::PortPlan plan;
    studio::StudioModel compiled;
    Diagnostics audit;
};

}  // namespace rigtailor::test
