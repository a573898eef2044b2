#version 300 es
precision highp float;
precision highp int;

struct Blob {
    vec2 centre;
    float radius;
    vec3 color;
};

const int BLOB_COUNT = 5;
const vec3 DARK = vec3(0.05, 0.063, 0.1);

uniform Blob blobs[BLOB_COUNT];
uniform vec2 extent;
uniform vec2 probe;
uniform bool printing;
in vec2 clip;
out vec4 fragColor;

// Two results, through `out` parameters. The field is 1 on the edge of a lone blob, and more inside it.
void measure(vec2 point, out float field, out vec3 color) {
    field = 0.0;
    color = vec3(0.0);
    float weights = 0.0;
    for (int i = 0; i < BLOB_COUNT; i++) {
        vec2 offset = (point - blobs[i].centre) / blobs[i].radius;
        float pull = 1.0 / max(dot(offset, offset), 0.001);
        field += pull;
        color += blobs[i].color * pull * pull;
        weights += pull * pull;
    }
    color /= weights;
}

// A float's four bytes, lowest first, as a colour.
vec4 bytesOf(float value) {
    uvec4 bytes = (uvec4(floatBitsToUint(value)) >> uvec4(0, 8, 16, 24)) & 255u;
    return vec4(bytes) / 255.0;
}

// 1 within a pixel or so of where `value` is zero.
float line(float value) {
    return 1.0 - smoothstep(0.0, 1.5, abs(value) / max(fwidth(value), 1e-6));
}

void main() {
    vec2 point = printing ? probe : clip * extent;
    float field;
    vec3 color;
    measure(point, field, color);
    if (printing) {
        fragColor = bytesOf(field);
        return;
    }

    float level = log2(field);
    float body = smoothstep(0.0, 1.5 * fwidth(level) + 1e-6, level) * (0.7 + 0.3 * smoothstep(0.0, 2.0, level));
    float contour = line(sin(level * 9.4248)) * smoothstep(-2.2, 0.0, level);
    float marker = line(distance(point, probe) - 0.035);
    float coverage = max(body, contour * float(level < 0.1));
    if (max(coverage, marker) < 0.01) discard;
    fragColor = vec4(mix(mix(DARK, color, coverage), vec3(1.0), marker), 1.0);
}
