class_name Effect
extends Node3D
## A burst of particles that removes itself.


## Puts a copy of [param scene] into the level where [param source] stands.
static func spawn(scene: PackedScene, source: Node3D) -> Node3D:
	var copy: Node3D = scene.instantiate()
	copy.position = source.position
	source.add_sibling(copy)
	return copy


func _ready() -> void:
	create_tween().tween_callback(queue_free).set_delay(1.0)
