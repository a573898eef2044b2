#version 300 es
precision highp float;
uniform float gain;
uniform float weights[3];
out vec4 color;
float total = 0.0;

float twice(float x) {
  float y = x * 2.0; //? y => 6 | 8
  return y; //? x => 3 | 4
}
vec2 twice(vec2 x) { return x + x; } //? x => 1 2 | 2 4

float early(int n) {
  if (n == 0) return -1.0; //? n => 0 | 1 | 2
  if (n == 1) {
    return -2.0; //? n => 1
  }
  return -3.0; //? n => 2
}

void split(float x, out float whole, inout float sum) {
  whole = floor(x); //? vec2(whole, sum) => 2 10
  sum += x - whole; //? sum => 10.5
}

void never() {
  total = 9.0; //? total =>
}

void main() {
  float a = twice(3.0) + twice(gain * 2.0); //? a => 14
  vec2 b = twice(vec2(1, gain)); //? twice(b.y) => 8
  for (int i = 0; i < 3; i++) { //? i => 0 | 1 | 2
    total += weights[i] * early(i); //? total => -1 | -21 | -321
  }
  float whole, sum = 10.0;
  split(gl_FragCoord.x, whole, sum); //? vec2(whole, sum) => 2 10.5
  a = 1.0; a += gain; a *= a; //? a => 9
  int n = 0;
  while (true) {
    n++;
    if (n == 2) continue; //? n => 1 | 2 | 3 | 4
    if (n == 4) break;
    a += 1.0; //? a => 10 | 11
  }
  do {
    n -= 3; //? n => 1 | -2
  } while (n > 0);
  for (int i = 0; i < 2; i++)
    for (int j = i; j < 2; j++)
      n += i + j; //? ivec3(i, j, n) => 0 0 -2 | 0 1 -1 | 1 1 1
  switch (n) {
    case 0: a = 0.0; break; //? a =>
    case 1: a = 5.0; //? a => 5
    default:
      a += 1.0; //? a => 6
  }
  if (a < 0.0) never();
  else if (a < 7.0)
    a = -a; //? a => -6
  else a = 0.0;
  b = vec2(a,
    twice(b).x * 0.0 + 1.0 > 0.0 && false ? 1.0 : 2.0);
  {
    int a = 7; //? a => 7
  }
  if (gl_FragCoord.x < 4.0) discard; //? b => -6 2
  color = vec4(a, b, total); //? color =>
}
