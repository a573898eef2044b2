#version 300 es
precision highp float;
precision highp int;
struct Light { vec2 place; float power[2]; bool on; };
layout(std140) uniform Palette { vec4 tint; } palette;
uniform float gain;
uniform sampler2D image;
in vec2 uv;
out vec4 color;

vec4 fetch(sampler2D source, vec2 place) {
  return texture(source, place);
}

void main() {
  vec2 place = uv; //? place => 0.3125 0.8125
  float slope = dFdx(uv.x * gain); //? vec3(slope, dFdy(gl_FragCoord.y * 3.0), fwidth(uv.y)) => 0.25 3 0.125
  float third = gain / 6.0 * 0.0 + uintBitsToFloat(0x3eaaaaabu); //? third => 0.3333333432674408
  int large = 2147483645 + int(gain); //? ivec2(large, -large - 1) => 2147483647 -2147483648
  uint bits = 0xfffffffdu + uint(gain); //? bits => 4294967295
  bvec2 flags = greaterThan(uv, vec2(0.5)); //? flags => 0 1
  mat2x3 shear = mat2x3(1, 2, 3, 4, 5, 6) * gain; //? shear => 2 4 6 8 10 12
  const int COUNT = 1 + 1;
  Light lights[COUNT];
  lights[1] = Light(vec2(1, 2), float[](3.0, 4.0), true); //? lights[1] => 1 2 3 4 1
  lights[int(gain) - 1].power[1] *= gain; //? lights[1].power => 3 8
  vec4 texel = fetch(image, uv); //? texel => 0 0 1 1
  float zero = gain - 2.0; //? gl_FragCoord.z => 0.25
  float endless = -1.0 / zero; //? endless => -Infinity
  float lost = sqrt(zero - 1.0); //? lost => NaN
  float whole, part = modf(gain + 0.5, whole); //? vec2(whole, part) => 2 0.5
  color = palette.tint * texel.a * (gain / 2.0); //? color => 0.25 0.5 0.75 1
}
