attribute vec3 position;
uniform float gain;
void main() {
  gl_PointSize = gain * position.y; //? gl_PointSize => 6
  gl_Position = vec4(position, 1);
}
