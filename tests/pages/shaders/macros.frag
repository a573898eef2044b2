precision highp float;
uniform float gain;
#define SQUARE(x) ((x) * (x))
#define BUMP(v) v += 1.0; \
  v *= 2.0
#define LEVEL 2
#define color gl_FragColor
#define END }
// A comment that names main() { and /* opens nothing
#line 500
float sample(float buffer) { float shared = buffer + 1.0; return shared; } //? shared => 3
float uint = 4.0, layout = 5.0;
void main() {
#if LEVEL > 2 || defined(MISSING) || !defined GL_ES
  float a = 100.0; this is never compiled {
#elif __VERSION__ == 100 && __LINE__ == 505
  float a = SQUARE(gain + 1.0); //? a => 9
#else
  float a = -1.0;
#endif
  BUMP(a); //? SQUARE(a) => 400
  /* over
     two lines */ int here = __LINE__; //? here => 512
#undef LEVEL
#define LEVEL 7
  float patch = sample(gain) + uint + layout; //? patch + float(LEVEL) => 19
  int large = 16777217 * int(-gain); //? large => -33554434
  for (int i = 0; i < 3; i++) {
    a += SQUARE(
      float(i)); //? a => 20 | 21 | 25
  }
  color = vec4(a / 100.0, 0.1, gain > 1.0, 1); //? color.gba => 0.10000000149011612 1 1
END
