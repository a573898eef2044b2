#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
uniform mat4 transform;
out vec2 faceUv;

void main() {
    faceUv = uv;
    gl_Position = transform * vec4(position, 1.0);
}
