// A dashed circle on the ground, with the radius that its node is scaled to.
shader_type spatial;
render_mode unshaded, depth_test_disabled;

uniform vec3 color : source_color;

varying float radius;

void vertex() {
	radius = length(MODEL_MATRIX[0].xyz);
}

void fragment() {
	vec2 spot = UV * 2.0 - 1.0;
	float inset = (1.0 - length(spot)) * radius;
	bool dash = fract(atan(spot.x, spot.y) / TAU * round(radius * 6.0)) < 0.65;
	ALBEDO = color;
	ALPHA = dash && inset > 0.0 && inset < 0.12 ? 0.9 : 0.0;
}
