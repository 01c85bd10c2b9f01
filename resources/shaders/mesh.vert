#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in float paintedWeight;
layout(location = 4) in vec3 paintedColor;
layout(location = 5) in vec2 baseUv;
layout(location = 6) in vec2 normalUv;
layout(location = 7) in vec2 emissiveUv;
layout(location = 8) in vec2 shadeUv;

uniform samplerBuffer joints;      // Three rows of worldFromMesh for each joint.
uniform samplerBuffer influences;  // Two (joint, weight) pairs per texel, by descending weight.
uniform int texelsPerVertex;
uniform mat4 clipFromWorld;
uniform mat3 viewFromWorld;
uniform mat3 baseTransform;
uniform mat3 normalTransform;
uniform mat3 emissiveTransform;
uniform mat3 shadeTransform;
uniform float outlineWidth;

out vec3 normalInView;
out vec3 positionInView;  // Without the camera's translation; only its derivatives are used.
out vec4 tangentInView;
out vec2 baseCoordinates;
out vec2 normalCoordinates;
out vec2 emissiveCoordinates;
out vec2 shadeCoordinates;
out float weight;
out vec3 vertexColor;

mat3x4 fetchJointRows(float joint) {
    int first = 3 * int(joint);
    return mat3x4(texelFetch(joints, first), texelFetch(joints, first + 1), texelFetch(joints, first + 2));
}

void main() {
    mat3x4 rows = mat3x4(0.0);
    for (int texel = 0; texel < texelsPerVertex; ++texel) {
        vec4 pairs = texelFetch(influences, gl_VertexID * texelsPerVertex + texel);
        if (pairs.y == 0.0) {
            break;
        }
        rows += pairs.y * fetchJointRows(pairs.x) + pairs.w * fetchJointRows(pairs.z);
    }
    vec3 positionInWorld = vec4(position, 1.0) * rows;
    vec3 normalInWorld = normalize(vec4(normal, 0.0) * rows);
#ifdef OUTLINE
    positionInWorld += outlineWidth * normalInWorld;
#endif
    gl_Position = clipFromWorld * vec4(positionInWorld, 1.0);
    normalInView = viewFromWorld * normalInWorld;
    // The linker removes the outputs that the fragment shader's variant does not read.
    positionInView = viewFromWorld * positionInWorld;
    float handedness = determinant(mat3(rows)) < 0.0 ? -tangent.w : tangent.w;
    tangentInView = vec4(viewFromWorld * (vec4(tangent.xyz, 0.0) * rows), handedness);
    baseCoordinates = (baseTransform * vec3(baseUv, 1.0)).xy;
    normalCoordinates = (normalTransform * vec3(normalUv, 1.0)).xy;
    emissiveCoordinates = (emissiveTransform * vec3(emissiveUv, 1.0)).xy;
    shadeCoordinates = (shadeTransform * vec3(shadeUv, 1.0)).xy;
    weight = paintedWeight;
    vertexColor = paintedColor;
}
