// The crescent that a blade leaves behind.
shader_type spatial;
render_mode unshaded, depth_draw_never, cull_disabled;

uniform vec3 color : source_color = vec3(1.0);
uniform float degrees = 150.0;
uniform float progress = 0.5;

void fragment() {
	vec2 spot = UV * 2.0 - 1.0;
	float along = 0.5 - atan(spot.x, -spot.y) / radians(degrees);
	float behind = progress * 2.2 - along;
	float trail = behind > 0.0 ? clamp(1.0 - behind / 1.2, 0.0, 1.0) : 0.0;
	float inner = 1.0 - 0.5 * trail * sqrt(max(sin(along * PI), 0.0));
	bool inside = along > 0.0 && along < 1.0 && length(spot) > inner && length(spot) < 1.0;
	ALBEDO = color;
	ALPHA = inside ? min(trail * 1.6, 0.92) : 0.0;
}
