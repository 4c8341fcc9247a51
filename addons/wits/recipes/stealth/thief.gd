extends CharacterBody2D
# The player. It tells the guards' senses how visible and how loud it is.

signal made_noise(at: Vector2, loudness: float)

const KEYS := preload("../common/keys.gd")

@export var tiles: TileMapLayer


func _physics_process(delta: float) -> void:
	var speed := 165.0 if Input.is_key_pressed(KEY_SHIFT) else 90.0
	velocity = KEYS.direction().normalized() * speed
	if velocity:
		rotation = rotate_toward(rotation, velocity.angle(), 14.0 * delta)
	move_and_slide()

	var tile := tiles.get_cell_tile_data(tiles.local_to_map(position - tiles.position))
	set_meta("wits_visibility", 0.05 if tile.get_custom_data("shadow") else 1.0)


func _unhandled_input(event: InputEvent) -> void:
	var click := tiles.get_parent().make_input_local(event) as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		make_noise(position + (click.position - position).limit_length(300.0), 220.0)


func make_noise(at: Vector2, loudness: float) -> void:
	WitsHearingSensor2D.make_noise(self, at, loudness)
	made_noise.emit(at, loudness)


func _on_steps_timeout() -> void:
	if velocity.length() > 100.0:
		make_noise(position, 150.0)
