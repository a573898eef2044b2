#version 300 es
precision highp float;
layout(std140) uniform Palette { vec4 tint; };
uniform float gain;
out vec4 color;
void main() {
  color = vec4(tint.rgb * gain * 0.4, 1);
}
