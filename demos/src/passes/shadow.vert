layout(location = 0) in vec3 position;

void main() {
    gl_Position = sunMatrix * model * vec4(position, 1.0);
}
