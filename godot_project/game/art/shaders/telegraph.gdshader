// Marks the ground that an attack will hit, and fills up as the attack nears.
shader_type spatial;
render_mode unshaded, depth_draw_never;

uniform vec3 color : source_color = vec3(1.0, 0.2, 0.15);
// The width of the fan. At 0 the whole mesh is marked, as a lane.
uniform float degrees = 120.0;
uniform float progress = 0.5;

void fragment() {
	vec2 spot = UV * 2.0 - 1.0;
	float reach = degrees > 0.0 ? length(spot) : 1.0 - UV.y;
	bool outside = degrees > 0.0 && abs(atan(spot.x, -spot.y)) > radians(degrees) / 2.0;
	float strength = reach > 0.95 ? 0.9 : (reach < progress ? 0.6 : 0.22);
	ALBEDO = color;
	ALPHA = outside || reach > 1.0 ? 0.0 : strength;
}
