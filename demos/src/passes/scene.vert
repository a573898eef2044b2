layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 worldPosition;
out vec3 worldNormal;
out vec3 shadowPosition;

void main() {
    worldPosition = (model * vec4(position, 1.0)).xyz;
    worldNormal = normalize(mat3(model) * normal);
    // Looking the shadow up a little above the surface stops it from shadowing itself.
    shadowPosition = (sunMatrix * vec4(worldPosition + worldNormal * 0.04, 1.0)).xyz * 0.5 + 0.5;
    gl_Position = cameraMatrix * vec4(worldPosition, 1.0);
}
