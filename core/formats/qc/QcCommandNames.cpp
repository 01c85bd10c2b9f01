#include "core/formats/qc/QcCommandNames.h"

#include "core/base/Text.h"

#include <algorithm>
#include <vector>

namespace rigtailor::qc {
namespace {

constexpr std::string_view knownQcCommandList =
    // Directives, which the expander evaluates. They are listed for spelling suggestions.
    "definemacro definevariable redefinevariable include if ifdef ifndef elif elseif eldef else endif "
    // The 2006 SDK.
    "alwayscollapse ambientboost animation animblocksize append attachment autocenter bbox body bodygroup bonemerge "
    "bonesaveframe calctransitions cbox cd cdmaterials cliptotextures cmdlist collapsebones collisionjoints "
    "collisionmodel collisiontext constantdirectionallight contents continue controller declareanimation "
    "declaresequence defaultweightlist definebone externaltextures eyeposition fakevta forcephonemecrossfade "
    "forcerealign gamma hbox hboxset heirarchy hgroup hierarchy ikautoplaylock ikchain illumposition includemodel "
    "insertbone jointcontents jointsurfaceprop keyvalues limitrotation lockbonelengths lockdefinebones lod minlod "
    "model modelname mostlyopaque noforcedfade obsolete opaque origin platform popd poseparameter prepend "
    "proceduralbones pushd realignbones renamebone renamematerial root scale screenalign sequence shadowlod "
    "skipboneinbbox skiptransition staticprop surfaceprop texturegroup upaxis weightlist zbrush "
    // Valve's later branches (2007, 2013, Left 4 Dead 2, Source Filmmaker, CS:GO), Garry's Mod and Strata.
    "addsearchdir allowactivityname allowrootlods appendsource bodygrouppreset boneflexdriver casttextureshadows "
    "centerbonesonverts checkuv cloth clothplanecollision collapsebonesaggressive collisionprecision "
    "contentrootrelative decal defaultfadein defaultfadeout donotcastshadows erroronsequenceremap fadedistance "
    "forcecapsules internalname jigglebone lcaseallsequences maxbones maxeyedeflection maxverts motionrollback "
    "overridematerial phyname prefer_fbx preservetriangleorder qcassert renamebonesubstr renamematerialsubstr "
    "sectionframes skinnedlods stripboneprefix subd unlockdefinebones "
    // NekoMDL.
    "discardvertexanimationnormals filebuffersize fps jigglebonerealign msg nekodriverbone nekomodel nofastgltf "
    "prerenamematerial renamemorph reversejigglebonerotation undefinevariable "
    // StudioMDL++ and StudioMDL-CE.
    "allowcollapsevertexbone alwayscollapsebyprefix anioutputbuffersize cebonerules collisionbindtoonebone "
    "computenormalsandwrinkles dontdestroy hboxignorechild mdloutputbuffersize outdir outputbuffersize pushdinclude "
    "pushdprocedural remapflextoglobal setvariable "
    // PulseMDL.
    "break deltaproportions donotcollapse driveraimat driverbone driverlookat modelbudget movebone print rendermesh "
    "return rotatebone staticproppose switch transformbindposebone "
    // GoldSrc commands, which identify a GoldSrc QC in diagnostics.
    "cdtexture flags mirrorbone sequencegroup sequencegroupsize texrendermode";

}  // namespace

std::span<const std::string> getKnownQcCommands() {
    static const std::vector<std::string> commands = [] {
        std::vector<std::string> names;
        for (const std::string_view name : split(knownQcCommandList, ' ')) {
            names.push_back("$" + std::string(name));
        }
        std::ranges::sort(names);
        return names;
    }();
    return commands;
}

}  // namespace rigtailor::qc
