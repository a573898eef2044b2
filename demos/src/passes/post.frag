#version 300 es
precision highp float;
uniform sampler2D colors;
uniform sampler2D normals;
uniform float swipe;
uniform float pixelRatio;
in vec2 clip;
out vec4 fragColor;

// The average of a pixel's neighbourhood: each linear sample on a corner blends four pixels.
vec3 blurred(sampler2D image, vec2 uv, vec2 size) {
    vec2 corner = 0.5 / size;
    vec2 other = vec2(corner.x, -corner.y);
    vec4 sum = texture(image, uv + corner) + texture(image, uv - corner);
    return (sum + texture(image, uv + other) + texture(image, uv - other)).rgb / 4.0;
}

// The swipe's line and knob, at an offset in CSS pixels from its middle.
float handle(vec2 offset) {
    float knob = length(offset) - 9.0;
    float line = abs(offset.x) - 0.75;
    return clamp(0.5 - min(knob, line) * pixelRatio, 0.0, 1.0);
}

void main() {
    vec2 uv = clip * 0.5 + 0.5;
    vec2 size = vec2(textureSize(colors, 0));
    float edge = smoothstep(0.01, 0.04, distance(texture(normals, uv).rgb, blurred(normals, uv, size)));
    vec3 color = mix(texture(colors, uv).rgb, blurred(colors, uv, size), edge);

    if (clip.x > swipe) color = vec3(dot(color, vec3(0.2126, 0.7152, 0.0722)));

    vec2 fromSwipe = (clip - vec2(swipe, 0.0)) * 0.5 * size / pixelRatio;
    fragColor = vec4(mix(color, vec3(0.95), handle(fromSwipe)), 1.0);
}
