#version 300 es
layout(location = 0) in vec2 position;
uniform vec2 centre;
uniform vec2 radius;
uniform float pointSize;
out float descent;

void main() {
    gl_Position = vec4(centre + position * radius, 0.0, 1.0);
    gl_PointSize = pointSize;
    descent = 0.5 - 0.5 * position.y;
}
