#include "core/builtin/PoseSample.h"

#include "core/builtin/RetargetSample.h"
#include "core/builtin/RifleClips.h"
#include "core/humanoid/Matcher.h"

namespace rigtailor::builtin {

Model buildPoseSampleModel() {
    Model model = buildSampleSource();
    const pose::PoseRig rig(std::make_shared<const Model>(model), humanoid::matchHumanoid(model).map);
    model.clips.insert(model.clips.begin(), {*buildAimClip(rig), *buildReloadClip(rig)});
    return model;
}

}  // namespace rigtailor::builtin
