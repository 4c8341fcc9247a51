extends CharacterBody2D
# The figure that you steer. Nothing here is Wits.

const KEYS := preload("../common/keys.gd")
const SPEED := 200.0
const JUMP_HEIGHT := 124.0

@export var tiles: TileMapLayer

var _climbing := false


func _physics_process(delta: float) -> void:
	var keys := KEYS.direction()
	var tile := tiles.get_cell_tile_data(
		tiles.local_to_map(position + Vector2(0, 14) - tiles.position)
	)
	_climbing = tile != null and tile.get_custom_data("ladder") and (_climbing or keys.y != 0.0)
	velocity.x = keys.x * SPEED
	velocity.y = keys.y * SPEED if _climbing else velocity.y + get_gravity().y * delta
	if Input.is_physical_key_pressed(KEY_SPACE) and (is_on_floor() or _climbing):
		velocity.y = -sqrt(2.0 * get_gravity().y * JUMP_HEIGHT)
		_climbing = false
	elif keys.y > 0.0 and is_on_floor():
		position.y += 2.0  # Drops through a one-way platform.
	if keys.x:
		$Sprite.flip_h = keys.x < 0.0
	move_and_slide()
