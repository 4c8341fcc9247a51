// Courses of stone in world space, so that a wall or floor of any size needs no UVs.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 dark : source_color;
uniform vec3 light : source_color;
uniform vec3 mortar : source_color;
uniform vec2 stone_size = vec2(1.0, 0.5);

varying vec3 place;
varying vec3 facing;

float hash(vec2 cell) {
	return fract(sin(dot(cell, vec2(12.99, 78.23))) * 437.585);
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(normalize(mat3(MODEL_MATRIX) * NORMAL));
}

void fragment() {
	vec2 plane = facing.y > 0.7 ? place.xz : (facing.x > 0.7 ? place.zy : place.xy);
	vec2 stones = plane / stone_size;
	stones.x += 0.5 * floor(stones.y);
	vec2 inset = (0.5 - abs(fract(stones) - 0.5)) * stone_size;
	vec3 stone = mix(dark, light, hash(floor(stones)));
	ALBEDO = mix(mortar, stone, smoothstep(0.01, 0.045, min(inset.x, inset.y)));
}
