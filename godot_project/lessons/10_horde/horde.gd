extends Node3D
## Keeps as many enemies in the level as the slider asks for. Each is a scene of its own.

## Making thousands in one frame would stall it.
const MOST_PER_TICK := 100

@export var enemy_scene: PackedScene
@export var count := 1000
@export var grid: WitsNavGrid3D


func _physics_process(_delta: float) -> void:
	if not grid.is_baked():
		return
	for i: int in mini(count - get_child_count(), MOST_PER_TICK):
		var enemy: Node3D = enemy_scene.instantiate()
		enemy.position = grid.get_closest_point(pick_spot(), 0.3)
		add_child(enemy)
	for i: int in mini(get_child_count() - count, MOST_PER_TICK):
		get_child(-1 - i).queue_free()


func pick_spot() -> Vector3:
	var x := randf_range(grid.bounds.position.x, grid.bounds.end.x)
	var z := randf_range(grid.bounds.position.y, grid.bounds.end.y)
	return Vector3(x, 0.0, z)
