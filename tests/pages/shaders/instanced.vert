#version 300 es
in vec3 position;
uniform float weights[3];
out vec2 uv;
void main() {
  float sum = 0.0; //? ivec2(gl_VertexID, gl_InstanceID) => 2 1
  for (int i = 0; i <= gl_VertexID % 3; i++) {
    sum += weights[i]; //? sum => 1 | 11 | 111
  }
  uv = position.xy * sum; //? uv => -111 333
  gl_Position = vec4(position, 1); //? gl_Position => -1 3 0.5 1
}
