#version 300 es
precision highp float;
uniform float gain;
out vec4 color;
void main() {
  float sum = 0.0;
  for (int i = 0; i < int(gain) * 20000; i++) {
    sum += 1.0;
  }
  color = vec4(sum); //? sum => 40000
}
