#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 model;
uniform mat4 viewProjection;
uniform float repeats;
out vec3 worldPosition;
out vec3 worldNormal;
out vec2 tiledUv;

void main() {
    worldPosition = (model * vec4(position, 1.0)).xyz;
    // The inverse transpose keeps normals square to a surface that is scaled unevenly.
    worldNormal = transpose(inverse(mat3(model))) * normal;
    tiledUv = uv * repeats;
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}
