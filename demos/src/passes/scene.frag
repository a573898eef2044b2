uniform highp sampler2DShadow shadowMap;
in vec3 worldPosition;
in vec3 worldNormal;
in vec3 shadowPosition;
layout(location = 0) out vec4 colorTarget;
layout(location = 1) out vec4 normalTarget;

// How much of the sun this point sees. Four samples soften the shadow's edge.
float sunlight() {
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i % 2, i / 2) - 0.5) * texel;
        lit += texture(shadowMap, shadowPosition + vec3(offset, 0.0));
    }
    return lit / 4.0;
}

void main() {
    vec3 normal = normalize(worldNormal);
    float sun = sunlight() * max(dot(normal, toSun), 0.0);
    float highlight = pow(max(dot(normal, normalize(toSun + normalize(eye - worldPosition))), 0.0), 60.0);
    vec3 sky = vec3(0.36, 0.37, 0.48) + 0.07 * normal.y;
    vec3 color = albedo * (sky + vec3(0.72, 0.66, 0.54) * sun) + 0.45 * highlight * sun;

    float fog = smoothstep(2.6, 7.0, length(worldPosition.xz));
    colorTarget = vec4(mix(color, background, fog), 1.0);
    normalTarget = vec4(normal * 0.5 + 0.5, 1.0);
}
