#version 300 es
precision mediump float;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
void main() {
  albedo = vec4(0.5, 0.25, 0, 1); //? albedo => 0.5 0.25 0 1
  normal = albedo.wzyx * 4.0; //? normal => 4 0 1 2
}
