#extension GL_EXT_draw_buffers : require
#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif
precision highp float;
varying vec2 uv;
uniform sampler2D image;
void main() {
  gl_FragData[0] = texture2D(image, uv); //? gl_FragData[0] => 0 0 1 1
  gl_FragData[1] = vec4(dFdx(uv.x), -3.5, 1e20, 1); //? gl_FragData[1].xy => 0.125 -3.5
  if (uv.x < 0.5) {
    discard; //? uv => 0.3125 0.8125
  }
}
