// Triangles in shades between two colours, laid out in world space.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 dark : source_color;
uniform vec3 light : source_color;

varying vec2 ground;

float hash(vec2 cell) {
	return fract(sin(dot(cell, vec2(12.99, 78.23))) * 437.585);
}

void vertex() {
	ground = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 skewed = mat2(vec2(0.55, 0.14), vec2(0.16, 0.6)) * ground;
	vec2 cell = floor(skewed);
	float half_cell = step(1.0, fract(skewed.x) + fract(skewed.y));
	float drift = 0.5 + 0.5 * sin(cell.x * 0.7 + sin(cell.y * 0.9) * 2.0);
	ALBEDO = mix(dark, light, 0.55 * hash(cell + half_cell * 0.37) + 0.45 * drift);
}
