#version 300 es
precision mediump float;
in vec3 light;
out vec4 fragColor;

void main() {
    fragColor = vec4(light, 1.0);
}
