#version 300 es
layout(location = 0) in vec4 star;
uniform mat4 viewProjection;
uniform int perInstance;
uniform float time;
uniform float starSize;
out vec3 light;

const float TAU = 6.2831853;
const float ARMS = 3.0;
const vec3 CORE_COLOR = vec3(1.0, 0.6, 0.3);

// The next number between 0 and 1 in a sequence. Integer arithmetic gives the same one on every GPU.
float random(inout uint seed) {
    seed = seed * 1664525u + 1013904223u;
    seed = (seed ^ (seed >> 15)) * 2654435761u;
    return float(seed >> 8) / 16777216.0;
}

void main() {
    uint seed = uint(gl_InstanceID * perInstance + gl_VertexID);
    float reach = random(seed);
    float arm = floor(random(seed) * ARMS) / ARMS;
    float angle = arm * TAU + reach * 5.5 - time * 0.12;
    vec3 spine = vec3(cos(angle), 0.0, sin(angle)) * reach * 2.6;

    // Each star circles its own point on an arm.
    float stray = random(seed);
    float phase = random(seed) * TAU + time * 0.5;
    float height = (random(seed) - 0.5) * (0.9 - 0.6 * reach);
    vec3 position = spine + vec3(cos(phase), height, sin(phase)) * (0.3 * sqrt(stray) + 0.6 * stray * stray * stray);
    gl_Position = viewProjection * vec4(position, 1.0);

    // A point covers whole pixels, so its brightness makes up for the rounding.
    gl_PointSize = max(round(starSize), 1.0);
    float share = starSize / gl_PointSize;
    light = mix(CORE_COLOR, star.rgb, smoothstep(0.05, 0.45, reach)) * star.a * share * share * 0.42;
}
