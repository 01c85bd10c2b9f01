#include "core/operations/garment/GarmentOperations.h"

#include "core/assets/ExportLoss.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/garment/FittedModel.h"
#include "core/garment/Inpainting.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"

namespace rigtailor::operations {
namespace {

using namespace garment;

template <class Owner>
Field<Owner> describeObjectKey(std::string Owner::* member) {
    return describeArgument(member, "object", "An object of that garment, by name").required();
}

/// Describes an argument with the type and ranges of the stored setting that has the same key.
template <class Owner>
Field<Owner> copyConstraints(Field<Owner> field, const Schema& settings) {
    const Schema& setting = *settings.findChild(field.schema.key);
    field.schema.allowedValues = setting.allowedValues;
    field.schema.children = setting.children;
    return field;
}

/// Loads all project models. Fails if any file is unreadable, since it may belong to the setup.
Result<GarmentSetup> loadGarmentSetup(Context& context) {
    std::optional<Diagnostic> failure;
    Result<GarmentSetup> setup = resolveGarmentSetup(context.session.project, [&](const ProjectModel& model) {
        const auto asset = context.assets.get(model.path, context.job.createSubrange(0, 0.1));
        if (!asset && !failure) {
            failure = asset.error();
        }
        return asset ? *asset : nullptr;
    });
    if (failure) {
        return *failure;
    }
    return setup;
}

Status applyFitOptions(const FitOptionArguments& arguments, std::span<const BodyShape> shapes, FitOptions& options) {
    for (const auto& [name, text] : arguments.shape) {
        const std::optional<double> weight = text ? parseNumber(trimWhitespace(*text)) : 0;
        if (!weight || std::abs(*weight) > maxShapeWeight) {
            return makeError("command.bad-argument", {}, "The weight of '{}' must be a number from {} to {}, not '{}'.",
                             name, -maxShapeWeight, maxShapeWeight, text.value_or(""));
        }
        RT_TRY(const BodyShape* shape, findShape(shapes, name));
        options.shape[shape->name] = static_cast<float>(*weight);
        if (!text || options.shape[shape->name] == shape->defaultWeight) {
            options.shape.erase(shape->name);
        }
    }
    options.rigidWeights = arguments.rigidWeights.value_or(options.rigidWeights);
    options.inpaints = !arguments.skipsInpainting.value_or(!options.inpaints);
    options.scalesOffsets = arguments.scalesOffsets.value_or(options.scalesOffsets);
    return {};
}

Result<SetupModel> loadSetupModel(Context& context, const fs::path& path) {
    RT_TRY(auto asset, context.assets.get(path, context.job.createSubrange(0, 0.1)));
    return SetupModel{{.path = path}, std::move(asset)};
}

Result<GarmentSetup> resolveFitSetup(Context& context, const FitGarmentsArguments& arguments) {
    GarmentSetup setup;
    if (arguments.bodyPath.empty() && arguments.garmentPaths.empty()) {
        RT_TRY(setup, loadGarmentSetup(context));
    }
    for (const fs::path& other : setup.otherBodies) {
        context.diagnostics.push_back(
            makeInfo("garment.left-out", {other},
                     "This model was detected as another body and is excluded. Use garment.set_role to include it."));
    }
    if (!arguments.bodyPath.empty()) {
        RT_TRY(setup.body, loadSetupModel(context, arguments.bodyPath));
    }
    if (!arguments.targetPath.empty()) {
        RT_TRY(setup.target, loadSetupModel(context, arguments.targetPath));
    }
    for (const fs::path& path : arguments.garmentPaths) {
        RT_TRY(SetupModel garment, loadSetupModel(context, path));
        context.diagnostics.append_range(garment.asset->diagnostics);
        setup.garments.push_back(std::move(garment));
    }
    for (const auto& [key, text] : arguments.rigidByObject) {
        RT_TRY(const auto garments, findGarmentsWithObject(setup.garments, key));
        const std::optional<RigidValue> value = text.transform(parseRigidValue);
        RT_CHECK(validateRigidValue(value));
        for (SetupModel* garment : garments) {
            garment->section.edits[key].rigid = value;
        }
    }
    return setup;
}

Status checkFitOutput(const GarmentSetup& setup, const fs::path& output) {
    RT_CHECK(requireModelExtension(output, "garment.unknown-format"));
    for (const SetupModel& garment : setup.garments) {
        RT_CHECK(checkNotInputFile(*garment.asset, output));
    }
    for (const auto* body : {&setup.body, &setup.target}) {
        RT_CHECK(body->has_value() ? checkNotInputFile(*(*body)->asset, output) : Status());
    }
    return {};
}

/// Plans the export of `fitted`, with the metadata of the garments and the spring bones of the body. The rigs of the
/// garments are replaced by the body's, so whatever is attached to them is dropped.
Result<FilePlan> planFittedModel(Context& context, Model fitted, const GarmentSetup& setup,
                                 const FitGarmentsArguments& arguments) {
    const SetupModel& body = setup.target ? *setup.target : *setup.body;
    fitted.springRig = body.asset->model->springRig;
    fitted.metadata = setup.garments.front().asset->model->metadata;
    const auto addRestrictions = [&](const ModelMetadata& metadata) {
        fitted.metadata.forbidsRedistribution |= metadata.forbidsRedistribution;
        fitted.metadata.forbidsModification |= metadata.forbidsModification;
    };
    addRestrictions(body.asset->model->metadata);
    for (const SetupModel& garment : setup.garments) {
        const Model& model = *garment.asset->model;
        const bool hasOtherTerms =
            model.metadata.copyright != fitted.metadata.copyright || model.metadata.license != fitted.metadata.license;
        const Model remainder{.sceneObjects = model.sceneObjects,
                              .springRig = model.springRig,
                              .expressions = model.expressions,
                              .metadata = hasOtherTerms ? model.metadata : ModelMetadata(),
                              .formatData = model.formatData,
                              .unreadFeatures = model.unreadFeatures};
        addFeatureCounts(fitted.unreadFeatures, countUnsupportedFeatures(remainder, FileFormat::None));
        addRestrictions(model.metadata);
    }
    return planModelExport(context, fitted, body.settings, arguments.output, arguments.exportOptions);
}

/// Fails if `diagnostics` report that the inputs use different coordinate systems, which invalidates the fit.
Status checkCoordinateSystemsMatch(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.code == "garment.other-units" || diagnostic.code == "garment.other-facing") {
            return makeError("export.unsafe", diagnostic.location,
                             diagnostic.message + " To export regardless on the command line, add --force.");
        }
    }
    return {};
}

/// Requests a project edit that stores the sections of `models`, as one undo step named `label`.
void storeGarmentSections(Context& context, std::span<const SetupModel> models, std::string label) {
    Project project = context.session.project;
    for (const SetupModel& model : models) {
        GarmentSettings settings = model.section;
        std::erase_if(settings.edits, [](const auto& entry) { return entry.second == ObjectEdits{}; });
        project.find(model.settings.id)->garment.set(std::move(settings));
    }
    context.change = change::Edit{std::move(project), std::move(label)};
}

Result<SetupModel> loadEditedModel(Context& context, AssetId assetId) {
    RT_TRY(LoadedModel loaded, context.loadModel(assetId));
    RT_TRY(GarmentSettings section, getGarmentSettings(loaded.settings));
    return SetupModel{std::move(loaded.settings), std::move(loaded.asset), std::move(section)};
}

}  // namespace

RT_SCHEMA(
    FitOptionArguments,
    describeArgument(&T::shape, "shape", "A morph of the body and its weight, such as heavy=1", "--shape MORPH=W"),
    copyConstraints(describeArgument(&T::rigidWeights, "rigid_weights",
                                     "Whether a rigid part uses its average bone weights or only the dominant bone",
                                     "--rigid-weights RULE"),
                    FitOptions::getSchema()),
    describeArgument(&T::skipsInpainting, "no_inpaint", "Give cloth the weights of the nearest skin, unsmoothed",
                     "--no-inpaint"),
    describeArgument(&T::scalesOffsets, "scale_offsets", "Scale the offset between garment and skin with body height",
                     "--scale-offsets"))
RT_SCHEMA(FitGarmentsArguments,
          describeArgument(&T::bodyPath, "path", "The body that the garments were made for (default: the project's)",
                           "BODY"),
          describeArgument(&T::garmentPaths, "garments", "The garments' files (default: the project's)", "GARMENT"),
          describeArgument(&T::targetPath, "target", "Fit to this other body, of the same topology", "--target BODY2"),
          flattenFields(&T::options),
          describeArgument(&T::rigidByObject, "rigid",
                           "An object and its setting: true, false, 0 to 1, parts, paint or a group's name",
                           "--rigid OBJECT=SETTING"),
          describeArgument(&T::resolvesPenetration, "grow",
                           "Scale each penetrating rigid part until it is no deeper than authored", "--grow"),
          describeArgument(&T::output, "out", "The file to write: .glb, .gltf, .vrm, .fbx, .bvh or .smd", "--out FILE"),
          describeArgument(&T::isForced, "force", "Write the file even if the inputs seem to differ in units or facing",
                           "--force"),
          describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))
RT_SCHEMA(SetGarmentRoleArguments, describeAssetId(&T::assetId),
          copyConstraints(describeArgument(&T::role, "role", "The model's role in fitting").required(),
                          GarmentSettings::getSchema()))
RT_SCHEMA(SetFitOptionsArguments, describeAssetId(&T::assetId), flattenFields(&T::options))
RT_SCHEMA(SetRigidityArguments, describeAssetId(&T::assetId), describeObjectKey(&T::objectKey),
          copyConstraints(describeArgument(&T::rigid, "rigid",
                                           "true, false, 0 to 1, parts, paint or a group's name; null for the file's"),
                          ObjectEdits::getSchema()))
RT_SCHEMA(PaintRigidityArguments, describeAssetId(&T::assetId), describeObjectKey(&T::objectKey),
          describeArgument(&T::stroke, "stroke",
                           "An object with points (in the garment's rest space), radius (meters) and dial (rigidity: 0 "
                           "is cloth, 1 is rigid)"),
          describeArgument(&T::clearsStrokes, "clear", "Remove the earlier strokes"))
RT_SCHEMA(AdjustPartsArguments,
          describeArgument(&T::groupName, "group",
                           "A part's name, as returned by garment.fit (default: all penetrating parts)"),
          describeArgument(&T::isReset, "reset", "Reset the adjustment instead"))

Result<FittedGarments> fitGarments(Context& context, const FitGarmentsArguments& arguments) {
    RT_TRY(GarmentSetup setup, resolveFitSetup(context, arguments));
    const fs::path& output = arguments.output;
    RT_CHECK(output.empty() ? Status() : checkFitOutput(setup, output));
    RT_TRY(auto bound, bindGarmentSetup(setup, context.diagnostics, context.job.createSubrange(0.1, 0.25)));
    auto& [binding, bodyMesh] = bound;
    RT_CHECK(output.empty() || arguments.isForced ? Status() : checkCoordinateSystemsMatch(context.diagnostics));
    FitOptions& options = setup.body->section.options;
    RT_CHECK(applyFitOptions(arguments.options, bodyMesh->shapes, options));
    if (arguments.resolvesPenetration) {
        RT_CHECK(resolvePenetrations(bound, {}, setup, context.diagnostics, context.job.createSubrange(0.25, 0.35)));
    }
    Rigidity rigidity = computeRigidity(binding, setup.collectEdits(), context.diagnostics);
    if (options.inpaints) {
        RT_TRY(binding.clothWeights,
               inpaintWeights(binding, rigidity.values, context.diagnostics, context.job.createSubrange(0.35, 0.7)));
    }
    RT_TRY(auto metrics, measureFit(binding, rigidity, *bodyMesh, options, context.job.createSubrange(0.7, 0.85)));
    if (!arguments.resolvesPenetration) {
        context.diagnostics.append_range(checkPenetration(rigidity, metrics));
    }
    if (metrics.hasClothPenetration()) {
        context.diagnostics.push_back(makeWarning("garment.sunk-cloth", {},
                                                  "Cloth penetrates the skin by up to {} mm. Check that the garment "
                                                  "was made on this body, in its bind pose and facing as it does.",
                                                  formatFixed(1000 * metrics.clothDepth, 0)));
    }
    const FitFormat format = getLowerExtension(output) == ".smd" ? FitFormat::Source : FitFormat::Gltf;
    if (!output.empty()) {
        RT_TRY(Model model,
               buildFittedModel(binding, rigidity, *bodyMesh, options, format, context.job.createSubrange(0.85, 1)));
        RT_TRY(const FilePlan plan, planFittedModel(context, std::move(model), setup, arguments));
        RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    }
    auto fit = computeGarmentFit(binding, rigidity, applyShapes(*bodyMesh, options.shape), options.scalesOffsets);
    GarmentWeights weights = computeSkinWeights(binding, rigidity, options.rigidWeights, getMaxInfluences(format));
    return FittedGarments{std::move(binding), std::move(rigidity), std::move(metrics), std::move(fit.transforms),
                          std::move(weights.perGroup)};
}

Status setGarmentRole(Context& context, const SetGarmentRoleArguments& arguments) {
    RT_TRY(const ProjectModel selected, context.findModel(arguments.assetId));
    const GarmentRole role = arguments.role;
    const bool isUniqueRole = role == GarmentRole::Body || role == GarmentRole::Target;
    std::vector<SetupModel> models;
    for (const ProjectModel& model : context.session.project.models) {
        RT_TRY(GarmentSettings section, getGarmentSettings(model));
        if (model.id == selected.id) {
            section.role = role;
        } else if (isUniqueRole && section.role == role) {
            section.role = GarmentRole::Automatic;
        }
        models.push_back({model, nullptr, std::move(section)});
    }
    storeGarmentSections(context, models, "Change the role of " + formatPath(selected.path.filename()));
    return {};
}

Status setFitOptions(Context& context, const SetFitOptionsArguments& arguments) {
    RT_TRY(SetupModel body, loadEditedModel(context, arguments.assetId));
    const bool changesShape = !arguments.options.shape.empty();
    std::shared_ptr<const Asset> shapeAsset = body.asset;
    for (const ProjectModel& model : context.session.project.models) {
        RT_TRY(const GarmentSettings section, getGarmentSettings(model));
        if (section.role == GarmentRole::Target && changesShape) {
            RT_TRY(shapeAsset, context.assets.get(model.path, context.job));
        }
    }
    std::vector<BodyShape> shapes;
    for (const Mesh& mesh : shapeAsset->model->meshes) {
        for (const Morph& morph : mesh.morphs) {
            if (const std::string name = toValidUtf8(morph.name);
                !std::ranges::contains(shapes, name, &BodyShape::name)) {
                shapes.push_back({name, morph.defaultWeight});
            }
        }
    }
    RT_CHECK(applyFitOptions(arguments.options, shapes, body.section.options));
    storeGarmentSections(context, {&body, 1}, changesShape ? "Change the body's shape" : "Change how garments fit");
    return {};
}

Status setObjectRigidity(Context& context, const SetRigidityArguments& arguments) {
    RT_TRY(SetupModel garment, loadEditedModel(context, arguments.assetId));
    const std::string& key = arguments.objectKey;
    RT_CHECK(findGarmentsWithObject({&garment, 1}, key));
    RT_CHECK(validateRigidValue(arguments.rigid));
    garment.section.edits[key].rigid = arguments.rigid;
    storeGarmentSections(context, {&garment, 1}, "Change the rigidity of " + key);
    return {};
}

Status paintObjectRigidity(Context& context, const PaintRigidityArguments& arguments) {
    RT_TRY(SetupModel garment, loadEditedModel(context, arguments.assetId));
    const std::string& key = arguments.objectKey;
    RT_CHECK(findGarmentsWithObject({&garment, 1}, key));
    std::vector<RigidityStroke>& strokes = garment.section.edits[key].strokes;
    if (arguments.clearsStrokes) {
        strokes.clear();
    } else if (!arguments.stroke) {
        return makeError("settings.missing-key", {}, "'stroke' is missing. It is required unless 'clear' is true.");
    }
    if (arguments.stroke) {
        strokes.push_back(*arguments.stroke);
    }
    storeGarmentSections(context, {&garment, 1}, (strokes.empty() ? "Clear the paint of " : "Paint ") + key);
    return {};
}

Result<std::vector<std::string>> adjustGarmentParts(Context& context, const AdjustPartsArguments& arguments) {
    RT_TRY(GarmentSetup setup, loadGarmentSetup(context));
    Diagnostics bindDiagnostics;
    RT_TRY(const auto bound, bindGarmentSetup(setup, bindDiagnostics, context.job.createSubrange(0.1, 0.4)));
    const auto& [group, isReset] = arguments;
    RT_TRY(std::vector<std::string> names,
           isReset ? resetPartAdjustments(bound.binding, group, setup)
                   : resolvePenetrations(bound, group, setup, context.diagnostics, context.job.createSubrange(0.4, 1)));
    if (!names.empty()) {
        storeGarmentSections(context, setup.garments,
                             (isReset ? "Reset the scale of " : "Resolve penetration of ") + formatList(names, 2));
    }
    return names;
}

}  // namespace rigtailor::operations
