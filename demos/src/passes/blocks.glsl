#version 300 es
precision highp float;

layout(std140) uniform World {
    mat4 cameraMatrix;
    mat4 sunMatrix;
    vec3 toSun;
    vec3 eye;
    vec3 background;
};

layout(std140) uniform Object {
    mat4 model;
    vec3 albedo;
};
