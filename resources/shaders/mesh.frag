#version 330 core
// Compiled once for each combination of the defines below: branches are slow on a software renderer.
// ui/render/PixelShader.cpp must compute the same colors.

in vec3 normalInView;
in vec3 positionInView;
in vec4 tangentInView;
in vec2 baseCoordinates;
in vec2 normalCoordinates;
in vec2 emissiveCoordinates;
in vec2 shadeCoordinates;
in float weight;
in vec3 vertexColor;

uniform vec4 color;
uniform sampler2D baseImage;
uniform sampler2D normalImage;
uniform sampler2D emissiveImage;
uniform sampler2D shadeImage;
uniform sampler2D rampImage;
uniform sampler2D sphereImage;
uniform float normalScale;
uniform vec2 specular;
uniform vec3 emissiveColor;
uniform vec3 shadeColor;
uniform vec2 shadeRange;
uniform vec3 sphereColor;
uniform vec3 outlineColor;
uniform float alphaCutoff;
uniform vec3 weightRamp[5];

out vec4 fragmentColor;

// Lights that move with the camera.
vec3 applyLighting(vec3 base, vec3 n) {
    float key = max(dot(n, vec3(-0.38, 0.5, 0.57)) + 0.15, 0.0);
    float fill = max(dot(n, vec3(0.17, -0.02, 0.03)), 0.0);
    float gloss = max(dot(n, vec3(-0.246, 0.324, 0.913)), 0.0);
#ifdef GLOSSY
    gloss = specular.x * pow(gloss, specular.y);
#else
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    gloss *= 0.09 * gloss;
#endif
    float rim = 1.0 - abs(n.z);
    return base * (0.42 + 0.06 * n.y + 0.6 * key + fill) + gloss + 0.14 * rim * rim * rim;
}

#ifdef NORMAL_MAP
// Returns the direction of increasing U, and the handedness for which the bitangent points to the image's top.
vec4 deriveTangent(vec3 n) {
    vec2 first = dFdx(normalCoordinates);
    vec2 second = dFdy(normalCoordinates);
    float orientation = sign(first.x * second.y - second.x * first.y);
    vec3 right = orientation * (dFdx(positionInView) * second.y - dFdy(positionInView) * first.y);
    vec3 up = orientation * (dFdx(positionInView) * second.x - dFdy(positionInView) * first.x);
    return vec4(right, dot(cross(n, right), up) < 0.0 ? -1.0 : 1.0);
}

vec3 applyNormalMap(vec3 n) {
#ifdef TANGENTS
    vec4 tangent = tangentInView;
#else
    vec4 tangent = deriveTangent(n);
#endif
    vec3 right = tangent.xyz - n * dot(n, tangent.xyz);
    right *= inversesqrt(max(dot(right, right), 1e-36));
    vec3 up = cross(n, right) * (tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 texel = 2.0 * texture(normalImage, normalCoordinates).rgb - 1.0;
    return normalize(normalScale * (texel.x * right + texel.y * up) + texel.z * n);
}
#endif

// Returns the view-space normal of the visible side.
vec3 computeNormal() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef FLAT_NORMALS
    vec3 n = side * normalize(cross(dFdx(positionInView), dFdy(positionInView)));
#else
    vec3 n = normalize(normalInView);
#endif
#ifdef NORMAL_MAP
    n = applyNormalMap(n);
#endif
    return side * n;
}

#ifdef TOON
vec3 applyToon(vec3 base, vec3 n) {
    float cosine = dot(n, vec3(-0.448, 0.59, 0.672));
#ifdef RAMP_MAP
    return base * textureLod(rampImage, vec2(0.5, 0.5 - 0.5 * cosine), 0.0).rgb;
#else
    vec3 shade = shadeColor;
#ifdef SHADE_MAP
    shade *= texture(shadeImage, shadeCoordinates).rgb;
#endif
    return mix(shade, base, clamp((cosine - shadeRange.x) / (shadeRange.y - shadeRange.x), 0.0, 1.0));
#endif
}
#endif

vec3 computeColor(vec3 base) {
    vec3 n = computeNormal();
#if defined(OUTLINE)
    vec3 result = outlineColor;
#elif defined(UNLIT)
    vec3 result = base;
#elif defined(TOON)
    vec3 result = applyToon(base, n);
#else
    vec3 result = applyLighting(base, n);
#endif
#ifdef SPHERE_MAP
    vec3 sphere = sphereColor * texture(sphereImage, vec2(0.5 + 0.5 * n.x, 0.5 - 0.5 * n.y)).rgb;
#ifdef SPHERE_MULTIPLY
    result *= sphere;
#else
    result += sphere;
#endif
#endif
#ifdef EMISSIVE
    vec3 emission = emissiveColor;
#ifdef EMISSIVE_MAP
    emission *= pow(texture(emissiveImage, emissiveCoordinates).rgb, vec3(2.2));
#endif
    result = pow(pow(max(result, 0.0), vec3(2.2)) + emission, vec3(1.0 / 2.2));
#endif
    return min(result, 1.0);
}

void main() {
    vec4 base = color;
#ifdef TEXTURED
    base *= texture(baseImage, baseCoordinates);
#endif
#ifdef COLORS
    base.rgb = vertexColor;
#endif
#ifdef WEIGHTS
    base.rgb = weightRamp[0];
    for (int stop = 1; stop < 5; ++stop) {
        base.rgb = mix(base.rgb, weightRamp[stop], clamp(4.0 * weight - float(stop - 1), 0.0, 1.0));
    }
#endif
    fragmentColor = vec4(computeColor(base.rgb), base.a);
#ifdef CUT_OUT
    // Last, because derivatives are undefined after a discard.
    if (base.a < alphaCutoff) {
        discard;
    }
#endif
}
