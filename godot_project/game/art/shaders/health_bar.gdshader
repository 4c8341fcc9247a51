// A bar that always faces the camera.
shader_type spatial;
render_mode unshaded, depth_test_disabled;

uniform float fill = 1.0;
uniform vec3 full : source_color = vec3(0.95, 0.3, 0.27);
uniform vec3 empty : source_color = vec3(0.12, 0.1, 0.19);

void vertex() {
	MODELVIEW_MATRIX = mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), MODELVIEW_MATRIX[3]);
}

void fragment() {
	vec2 inner = (UV - vec2(0.03, 0.2)) / vec2(0.94, 0.6);
	bool filled = inner.x > 0.0 && inner.x < fill && inner.y > 0.0 && inner.y < 1.0;
	ALBEDO = filled ? full : empty;
	ALPHA = 0.95;
}
