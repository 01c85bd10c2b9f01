#include "tests/support/SampleSettings.h"

#include "core/base/SchemaTable.h"

namespace rigtailor::test {

RT_SCHEMA(SampleSettings::Link, describeField(&T::bone, "bone", "Bone").as(ValueType::Bone).required(),
          describeField(&T::share, "share", "Weight").range(0, 1))
RT_SCHEMA(SampleSettings::Look, describeField(&T::yaw, "yaw", "Max yaw").range(0, 180, "degrees"),
          describeField(&T::chain, "chain", "Chain").count(0, 2))
RT_SCHEMA(SampleSettings::Sound, describeField(&T::file, "file", "File").required())
RT_SCHEMA(SampleSettings, describeField(&T::weight, "weight", "Weight", "The blend factor").range(0, 1),
          describeField(&T::smoothing, "smoothing", "Smoothing").range(0.1, 100, "/s"),
          describeField(&T::count, "count", "Controls").range(2, 64),
          describeField(&T::stretches, "stretch", "Stretch"),
          describeField(&T::mask, "mask", "Mask").values({"full", "upper"}),
          describeField(&T::offset, "offset", "Offset").range(-5, 5, "m"),
          describeField(&T::pole, "pole", "Pole").range(-5, 5, "m"), describeField(&T::clip, "clip", "Clip"),
          describeField(&T::target, "target", "Target").childLabels({"Point", "Name"}),
          describeField(&T::look, "look", "Look at"), describeField(&T::sounds, "sounds", "Sounds").count(0, 8),
          describeField(&T::other, "other", "Other"))

}  // namespace rigtailor::test
