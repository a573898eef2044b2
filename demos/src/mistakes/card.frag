#version 300 es
precision mediump float;
uniform sampler2D face;
in vec2 faceUv;
out vec4 fragColor;

void main() {
    fragColor = texture(face, faceUv);
}
