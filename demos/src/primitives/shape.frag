#version 300 es
precision mediump float;
uniform vec3 topColor;
uniform vec3 bottomColor;
in float descent;
out vec4 fragColor;

void main() {
    fragColor = vec4(mix(topColor, bottomColor, descent), 1.0);
}
