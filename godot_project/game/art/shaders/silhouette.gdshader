// Shows a character through whatever hides it.
shader_type spatial;
render_mode unshaded, depth_test_inverted, depth_draw_never, skip_vertex_transform;

uniform vec3 color : source_color = vec3(0.5, 0.8, 1.0);

void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	// Nearer to the camera, so that the character's own parts do not count as hiding it.
	VERTEX -= normalize(VERTEX) * 1.6;
}

void fragment() {
	ALBEDO = color;
	ALPHA = 0.4;
}
