#version 300 es
precision highp float;
uniform sampler2D image;
uniform vec4 tint;
in vec2 uv;
out vec4 fragColor;

void main() {
    fragColor = texture(image, uv) * tint;
}
