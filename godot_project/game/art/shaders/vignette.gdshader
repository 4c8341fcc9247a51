// Tints the edges of the screen.
shader_type canvas_item;

void fragment() {
	COLOR.a *= smoothstep(0.35, 0.85, length(UV - 0.5));
}
