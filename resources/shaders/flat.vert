#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

uniform mat4 clipFromWorld;

out vec4 vertexColor;

void main() {
    gl_Position = clipFromWorld * vec4(position, 1.0);
    vertexColor = color;
}
