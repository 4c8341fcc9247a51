# Reads WASD and the arrow keys, so that the recipes need nothing in the project's input map.

static func direction() -> Vector2:
	var x := _either(KEY_D, KEY_RIGHT) - _either(KEY_A, KEY_LEFT)
	var y := _either(KEY_S, KEY_DOWN) - _either(KEY_W, KEY_UP)
	return Vector2(x, y)


static func _either(letter: Key, arrow: Key) -> int:
	return int(Input.is_physical_key_pressed(letter) or Input.is_physical_key_pressed(arrow))
