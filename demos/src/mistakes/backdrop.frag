#version 300 es
precision mediump float;
in vec2 clip;
out vec4 fragColor;

// Lighter than the clear colour, so that a black card or a small viewport stands out.
void main() {
    fragColor = vec4(mix(vec3(0.17, 0.2, 0.33), vec3(0.08, 0.1, 0.17), length(clip) * 0.7), 1.0);
}
