#include "core/operations/pose/PoseLibrary.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/builtin/Props.h"
#include "core/builtin/RifleClips.h"
#include "core/formats/gltf/NodeTransforms.h"
#include "core/operations/ClipLookup.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

std::shared_ptr<const PlayableClip> createPlayableClip(const Skeleton& skeleton, const Clip& clip) {
    return std::make_shared<const PlayableClip>(PlayableClip{clip.name, clip.duration, clip.framesPerSecond,
                                                             animation::PreparedClip(skeleton, clip), clip.morphs});
}

Result<PropModel> createPropModel(const Asset& asset) {
    const Model& model = *asset.model;
    PropModel prop{asset.model};
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        prop.propFromNode.emplace(toLowerCase(model.skeleton.bones[bone].name), modelFromBone[bone]);
    }
    for (const Attachment& attachment : model.attachments) {
        prop.propFromNode.emplace(toLowerCase(attachment.name),
                                  modelFromBone[attachment.bone] * attachment.boneFromAttachment.matrix());
    }
    FileSource files;
    if (detectFileFormat(asset.path, files) == FileFormat::Gltf) {
        Diagnostics ignoredDiagnostics;
        ReadContext readContext{files, ignoredDiagnostics};
        RT_TRY(const auto transforms, gltf::readGltfNodeTransforms(asset.path, readContext));
        for (const auto& [name, transform] : transforms) {
            prop.propFromNode.emplace(toLowerCase(name), transform);
        }
    }
    return prop;
}

}  // namespace

PoseLibrary::PoseLibrary(std::shared_ptr<const Model> model, const humanoid::HumanoidMap& map,
                         const BodyGroupSelection& selection, std::vector<fs::path> textureDirectories)
    : m_rig(std::make_shared<const PoseRig>(std::move(model), map)),
      m_measuredSockets(measureSockets(*m_rig, selection)), m_textureDirectories(std::move(textureDirectories)) {}

std::shared_ptr<const PoseStack> PoseLibrary::createStack(PoseSettings settings,
                                                          std::shared_ptr<const PlayableClip> baseClip) {
    return std::make_shared<const PoseStack>(m_rig, std::move(settings), m_measuredSockets, std::move(baseClip), *this);
}

Result<std::shared_ptr<const PlayableClip>> PoseLibrary::loadClip(const std::string& name) {
    if (name != builtInAimClip && name != builtInReloadClip) {
        RT_TRY(const size_t index, findClip(*m_rig->model, name));
        if (!m_clips.contains(index)) {
            m_clips[index] = createPlayableClip(m_rig->skeleton(), m_rig->model->clips[index]);
        }
        return m_clips[index];
    }
    if (!m_builtInClips.contains(name)) {
        RT_TRY(auto clip, name == builtInAimClip ? builtin::buildAimClip(rig()) : builtin::buildReloadClip(rig()));
        m_builtInClips[name] = createPlayableClip(m_rig->skeleton(), clip);
    }
    return m_builtInClips[name];
}

std::string PoseLibrary::getClipKey(size_t index) const {
    const std::string name = toValidUtf8(m_rig->model->clips[index].name);
    const Result<size_t> found = findClip(*m_rig->model, name);
    return !name.empty() && found && *found == index ? name : std::to_string(index);
}

Result<std::shared_ptr<const Asset>> PoseLibrary::loadAsset(const std::string& file) {
    if (!m_assets.contains(file)) {
        m_sourcePaths.insert(parsePath(file));
        RT_TRY(Asset opened, openAsset(parsePath(file), {}, m_textureDirectories));
        m_sourcePaths.insert_range(opened.sourcePaths);
        m_assets[file] = std::make_shared<const Asset>(std::move(opened));
    }
    return m_assets[file];
}

Result<std::shared_ptr<const PropModel>> PoseLibrary::loadProp(const std::string& name) {
    if (!m_props.contains(name)) {
        std::optional<PropModel> created = builtin::createBuiltInProp(name);
        if (const fs::path file = parsePath(name); !created && getLowerExtension(file).size() < 2) {
            return makeError("pose.unknown-prop", {}, "There is no prop '{}'. Name a model's file, or one of {}.",
                             formatPath(file.filename()),
                             formatList(builtin::getBuiltInPropNames(), builtin::getBuiltInPropNames().size()));
        }
        if (!created) {
            RT_TRY(const std::shared_ptr<const Asset> opened, loadAsset(name));
            RT_TRY(created, createPropModel(*opened));
        }
        m_props[name] = std::make_shared<const PropModel>(*std::move(created));
    }
    return m_props[name];
}

Result<std::shared_ptr<const GroundMesh>> PoseLibrary::loadGround(const std::string& file) {
    if (!m_grounds.contains(file)) {
        RT_TRY(const std::shared_ptr<const Asset> opened, loadAsset(file));
        m_grounds[file] = std::make_shared<const GroundMesh>(*opened->model);
    }
    if (m_grounds[file]->isEmpty()) {
        return makeError("pose.no-ground", {parsePath(file)},
                         "This file has no face that is level enough to stand on. Choose a mesh with Y up.");
    }
    return m_grounds[file];
}

}  // namespace rigtailor::operations
