#version 300 es
layout(location = 0) in vec2 position;
uniform mat3 transform;
uniform vec2 extent;
uniform vec2 repeats;
out vec2 uv;

void main() {
    // The third coordinate, 1, is what lets a 3 x 3 matrix translate.
    vec3 moved = transform * vec3(position, 1.0);
    gl_Position = vec4(moved.xy / extent, 0.0, 1.0);
    uv = 0.5 + 0.5 * position * repeats;
}
