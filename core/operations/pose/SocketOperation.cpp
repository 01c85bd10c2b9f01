#include "core/base/SchemaTable.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/pose/PoseExport.h"
#include "core/source/ModelConversion.h"
#include "core/source/compiler/QcModel.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

/// studiomdl multiplies an attachment offset by `$scale`, and interprets it in the bone's space before any fix-up.
Status invertStudiomdlTransforms(const Context& context, const Asset& asset,
                                 std::vector<studio::StudioAttachment>& attachments) {
    FileSource files;
    Diagnostics ignoredDiagnostics;
    ReadContext readContext{files, ignoredDiagnostics, context.job};
    RT_TRY(const source::QcDescription qc, source::readQc(asset.path, readContext));
    RT_TRY(const source::MeshSources sources, source::readMeshSources(qc, studio::StudioDetail::Full, readContext));
    RT_TRY(const source::BoneTable table, source::buildBoneTable(qc, sources, readContext));
    for (studio::StudioAttachment& attachment : attachments) {
        if (const auto bone = studio::findBone(table.bones, asset.model->skeleton.bones[attachment.bone].name)) {
            attachment.boneFromAttachment = table.fixups[*bone] * attachment.boneFromAttachment;
        }
        attachment.boneFromAttachment.translation() /= qc.getFinalState().scale;
    }
    return {};
}

Result<std::string> formatAttachmentLines(Context& context, const Asset& asset, const PoseRig& rig,
                                          std::span<const Socket> sockets) {
    // An attachment is X-forward, Z-up; a socket is Z-forward, Y-up.
    const Quaternionf socketFromAttachment(0.5F, -0.5F, -0.5F, -0.5F);
    Model skeletonModel{.skeleton = rig.skeleton()};
    for (const Socket& socket : sockets) {
        const Affine3f boneFromAttachment = socket.getAnchor(rig).boneFromAnchor * socketFromAttachment;
        skeletonModel.attachments.push_back({socket.name, socket.bone, Transform::fromMatrix(boneFromAttachment)});
        const auto hasSameName = [&](const Attachment& other) { return equalsIgnoringCase(other.name, socket.name); };
        if (std::ranges::any_of(rig.model->attachments, hasSameName)) {
            context.diagnostics.push_back(
                makeInfo("pose.attachment-exists", {asset.path},
                         "The model has an attachment '{}' already. Keep only one of the two lines.", socket.name));
        }
    }
    Diagnostics ignoredDiagnostics;
    RT_TRY(studio::StudioModel studio, source::fromModel(skeletonModel, ignoredDiagnostics));
    if (asset.model->format == FileFormat::Qc) {
        RT_CHECK(invertStudiomdlTransforms(context, asset, studio.attachments));
    }
    std::string lines;
    for (const studio::StudioAttachment& attachment : studio.attachments) {
        const std::string numbers = studio::formatQcTransform(attachment.boneFromAttachment);
        const std::vector<std::string_view> components = split(numbers, ' ');
        lines += std::format("$attachment \"{}\" \"{}\" {} rotate {}\n", studio::toSmdBoneName(attachment.name),
                             studio.bones[attachment.bone].name, joinText(std::span(components).first(3), " "),
                             joinText(std::span(components).last(3), " "));
    }
    return lines;
}

Model addSocketNodes(Model model, const PoseRig& rig, std::span<const Socket> sockets) {
    for (const Socket& socket : sockets) {
        std::string name = socket.name;
        while (std::ranges::contains(model.skeleton.bones, name, &Bone::name)) {
            name += "_socket";
        }
        model.skeleton.add({name, socket.bone, false, {{"socket_size", double{socket.size}}}},
                           Transform::fromMatrix(socket.getAnchor(rig).boneFromAnchor));
    }
    return model;
}

}  // namespace

RT_SCHEMA(ExportSocketsArguments, flattenFields(&T::input),
          describeArgument(
              &T::output, "out",
              "A .glb, .gltf, .vrm, .fbx or .bvh for the model with a node for each, or a .qci for $attachment lines",
              "--out FILE"),
          flattenFields(&T::exportOptions))

Result<ExportedSockets> exportSockets(Context& context, const ExportSocketsArguments& arguments) {
    const fs::path& output = arguments.output;
    RT_CHECK(output.empty()
                 ? Status()
                 : requireExtension(output, "pose.unknown-format", {".glb", ".gltf", ".vrm", ".fbx", ".bvh", ".qci"}));
    RT_TRY(const PoseInput input, loadPoseInput(context, arguments.input));
    const PoseRig& rig = input.library.rig();
    RT_TRY(auto sockets, applySocketOverrides(rig, input.library.measuredSockets(), input.settings.sockets));
    if (sockets.empty()) {
        return makeError("pose.no-sockets", {input.model.asset->path},
                         "This model has no head or feet to measure. Map them, or add custom 'sockets'.");
    }
    RT_TRY(const std::string lines, formatAttachmentLines(context, *input.model.asset, rig, sockets));
    if (!output.empty()) {
        FilePlan plan{{output, lines}};
        if (getLowerExtension(output) != ".qci") {
            RT_TRY(plan, planModelExport(context, addSocketNodes(*rig.model, rig, sockets), input.model.settings,
                                         output, arguments.exportOptions));
        }
        RT_CHECK(writePoseOutput(context, arguments.input, input, plan));
    }
    return ExportedSockets{rig, std::move(sockets), toValidUtf8(lines)};
}

}  // namespace rigtailor::operations
