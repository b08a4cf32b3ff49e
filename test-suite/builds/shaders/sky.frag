#version 450
layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) uniform Sky { vec3 tint; float haze; };

void main() {
    color = vec4(tint * max(direction.y, haze), 1.0);
}
