#version 300 es
precision highp float;
uniform sampler2D albedo;
uniform float gloss;
uniform vec3 eye;
uniform vec3 lightPosition;
uniform vec3 background;
uniform bool useAmbient;
uniform bool useDiffuse;
uniform bool useSpecular;
in vec3 worldPosition;
in vec3 worldNormal;
in vec2 tiledUv;
out vec4 fragColor;

const vec3 AMBIENT_COLOR = vec3(0.24, 0.26, 0.36);
const vec3 LIGHT_COLOR = vec3(0.88, 0.84, 0.76);

void main() {
    vec3 normal = normalize(worldNormal);
    vec3 toLight = normalize(lightPosition - worldPosition);
    vec3 halfway = normalize(toLight + normalize(eye - worldPosition));
    float facing = max(dot(normal, toLight), 0.0);
    float highlight = pow(max(dot(normal, halfway), 0.0), 70.0) * smoothstep(0.0, 0.1, facing);

    vec3 surface = texture(albedo, tiledUv).rgb;
    vec3 color = vec3(0.0);
    if (useAmbient) color += surface * AMBIENT_COLOR;
    if (useDiffuse) color += surface * LIGHT_COLOR * facing;
    if (useSpecular) color += gloss * LIGHT_COLOR * highlight;

    float fog = smoothstep(2.8, 7.5, length(worldPosition.xz));
    fragColor = vec4(mix(color, background, fog), 1.0);
}
