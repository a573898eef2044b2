#version 300 es
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
uniform float angle;
uniform vec2 extent;
out vec3 vertexColor;

void main() {
    mat2 rotation = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    gl_Position = vec4(rotation * position / extent, 0.0, 1.0);
    vertexColor = color;
}
