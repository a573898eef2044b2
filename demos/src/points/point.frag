precision mediump float;
uniform vec3 color;
uniform vec3 background;

void main() {
    float radius = length(gl_PointCoord * 2.0 - 1.0);
    if (radius > 1.0) discard;
    // Blending would thicken the rim each time a point is redrawn, so it fades to the background's colour instead.
    gl_FragColor = vec4(mix(color, background, smoothstep(0.85, 1.0, radius)), 1.0);
}
