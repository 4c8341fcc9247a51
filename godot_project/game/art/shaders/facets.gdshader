// Gives any mesh flat faces, for the low-poly look.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 color : source_color;
uniform float glow = 0.0;

void fragment() {
	vec3 face = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = dot(face, VERTEX) > 0.0 ? -face : face;
	ALBEDO = color * (1.0 - glow);
	EMISSION = color * glow;
}
